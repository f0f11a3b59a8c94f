"""`course problems`: who gets which problems, what students can learn, and how it is graded."""

import base64
import html
import json
import shutil
import subprocess
import sys
import zlib

import msgspec
import pytest

from kb_agent.checks import CheckFailed
from kb_agent.checks.problem_sets import ProblemSet
from kb_agent.files import InputError
from kb_agent.grading import Course, grade, import_roster, results, write_autograder, write_feedback
from kb_agent.grading.holds import Reason
from kb_agent.grading.setup import dealing
from kb_agent.grading.setup.problem_set import make_problem_set
from kb_agent.grading.storage.seed import seed_for
from kb_agent.notebook.handing_in import hand_in
from kb_agent.problems import KINDS
from tests.grading.sample import submit
from tests.grading.solvers import deck_in, worked
from tests.grading.test_gradescope import unpack, with_our_libraries

pytestmark = pytest.mark.slow

CLASS = ["right", "shouts", "by_mail", "slips", "blank", "copies", "borrows", "typo", "no_id"]
CLASS += ["unquoted", "switches", "other_set", "stripped"]


@pytest.fixture(scope="module", autouse=True)
def small_piles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dealing, "_MOST", 30)
        yield


def released(root, name="set1"):
    return (root / "release" / name / f"{name}.ipynb").read_text(encoding="utf-8")


def with_cells(text, change):
    notebook = json.loads(text)
    return json.dumps(notebook | {"cells": change(notebook["cells"])})


@pytest.fixture(scope="module")
def root(new_course):
    """A class that has handed in, each student in the way that their id says."""
    root = new_course()
    (root / "seed.txt").write_text("the same problems at every run\n")
    rows = [f"{student},{student}.mail@example.edu\n" for student in CLASS]
    (root / "class.csv").write_text("".join(["id,email\n", *rows]))
    import_roster(Course(root), root / "class.csv")
    make_problem_set(Course(root), "set1", "traversal:2,resolution:1")
    make_problem_set(Course(root), "set2", "traversal:2,resolution:1")
    text = released(root)
    switch = {"cell_type": "code", "metadata": {}, "source": 'student_id = "right"', "outputs": []}
    work = {
        "right": worked(text, "right"),
        "shouts": worked(text, " SHOUTS "),
        "by_mail": worked(text, "by_mail.mail@example.edu"),
        "slips": worked(text, "slips", lambda problem: problem.slips()[0].answer),
        "blank": text,
        "copies": worked(text, "copies", problems_of="right"),
        "borrows": worked(text, "right"),
        "typo": worked(text, "tpyo"),
        "no_id": worked(text, "", problems_of="no_id"),
        "unquoted": worked(text, "unquoted").replace('\\"unquoted\\"', "unquoted"),
        "switches": with_cells(
            worked(text, "switches", problems_of="right"), lambda c: [*c[:4], switch, *c[4:]]
        ),
        "other_set": worked(released(root, "set2"), "other_set"),
        "stripped": with_cells(
            worked(text, "stripped"),
            lambda cells: [{**c, "metadata": {}, "id": f"c{n}"} for n, c in enumerate(cells)],
        ),
    }
    for student, notebook in work.items():
        submit(root, student, {"set1.ipynb": notebook}, "set1")
    return root


@pytest.fixture(scope="module")
def graded(root):
    return {each.student.id: each for each in grade(Course(root), "set1").results}


def reasons(result):
    return [hold.reason for hold in result.holds]


def test_students_get_no_seed_no_classmates_id_and_no_solution(root):
    text = released(root)
    everything = text + msgspec.json.encode(deck_in(text)).decode()
    secrets = [(root / "seed.txt").read_text().strip(), seed_for(root, "set1"), "by_mail"]
    secrets += ["hidden=True", "YOUR CODE HERE", deck_in(text).deal("example", 1).solution]
    assert [secret for secret in secrets if secret in everything] == []


def test_a_student_hears_the_same_of_a_right_answer_and_a_wrong_one(root, capsys):
    deck = deck_in(released(root))
    problems, problem = ProblemSet(deck.to_text()), deck.deal("kash", 2)

    def heard(answer):
        return problems.check(2, "kash", answer, points=50), capsys.readouterr()

    assert heard(problem.solution) == heard(problem.slips()[0].answer)
    with pytest.raises(CheckFailed, match="line 2"):
        heard(f"\n{problem.solution.splitlines()[0]}\nand so on\n")
    with pytest.raises(CheckFailed, match="type your id"):
        problems.show(1, " ")


def test_a_student_who_mends_a_typo_is_told_that_the_problem_has_changed(root):
    problems = ProblemSet((deck := deck_in(released(root))).to_text())
    problems.show(1, "kahs")
    with pytest.raises(CheckFailed, match="'kahs'"):
        problems.check(1, "kash", deck.deal("kahs", 1).solution, points=50)


def test_a_damaged_or_newer_set_is_refused_in_words(root):
    with pytest.raises(CheckFailed, match="damaged"):
        ProblemSet(deck_in(released(root)).to_text()[:-40])
    with pytest.raises(CheckFailed, match="newer kb-agent"):
        ProblemSet(base64.b64encode(zlib.compress(b'{"version": 2}')).decode())


def test_handing_in_names_the_answer_that_cannot_be_read(root, tmp_path):
    (tmp_path / "set1").mkdir()
    text = worked(released(root), "kash", lambda p: "?" if p.kind == "resolution" else p.solution)
    (tmp_path / "set1" / "set1.ipynb").write_text(text)
    [trial] = hand_in("set1", tmp_path, tmp_path / "Set1.zip").trials
    assert (trial.tests, [failure[:9] for failure in trial.failures]) == (2, ["Problem 2"])


@pytest.mark.parametrize("student", ["right", "shouts", "by_mail", "stripped"])
def test_right_answers_under_any_id_of_ones_own_are_final(graded, student):
    assert (graded[student].score, reasons(graded[student])) == (100, [])


@pytest.mark.parametrize(("student", "whose"), [("slips", None), ("copies", "right")])
def test_wrong_and_copied_answers_get_what_marking_gives_them(root, graded, student, whose):
    deck, score = deck_in(released(root)), 0
    for number in (1, 2):
        own = deck.deal(student, number)
        answer = deck.deal(whose, number).solution if whose else own.slips()[0].answer
        score += 50 * own.mark(answer).score
    assert graded[student].score == pytest.approx(score, abs=0.02)
    assert score < 100
    assert graded[student].is_final


def test_an_untouched_notebook_is_a_final_zero(graded):
    assert (graded["blank"].score, reasons(graded["blank"])) == (0, [])


@pytest.mark.parametrize("student", ["borrows", "typo", "no_id", "unquoted", "switches"])
def test_work_under_another_id_or_none_is_held(graded, student):
    assert reasons(graded[student]) == [Reason.WRONG_ID]


def test_a_mistyped_id_keeps_the_score_of_its_problems_for_the_instructor_to_accept(
    root, graded, cli, tmp_path
):
    assert graded["typo"].score == 100
    assert "'tpyo'" in graded["typo"].holds[0].detail
    copy = shutil.copytree(root, tmp_path / "course")
    accept = ("adjust", "set1", "typo", "accept", "--why", "a typo", "--course", copy)
    assert cli("course", *accept).status == 0
    assert [r.score for r in results(Course(copy), "set1") if r.student.id == "typo" and r.is_final]


def test_ones_own_work_is_not_lowered_from_what_anothers_problems_earned(root, graded, tmp_path):
    copy = shutil.copytree(root, tmp_path / "course")
    own = worked(released(root), "borrows", lambda problem: problem.slips()[0].answer)
    (copy / "submitted/borrows/set1/set1.ipynb").write_text(own)
    (now,) = (each for each in grade(Course(copy), "set1").results if each.student.id == "borrows")
    assert now.score < graded["borrows"].score and now.is_final


def test_work_on_another_set_gets_no_final_score(graded):
    assert not graded["other_set"].is_final


@pytest.mark.parametrize(
    ("name", "questions", "cause"),
    [
        ("SET1", "odds", "already"),
        ("../up", "odds", "a name has"),
        ("new", "odds,resolutoin:2", "question 2.*did you mean resolution"),
        ("new", "odds:4", "levels"),
        ("new", " ", "no questions"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_made(root, name, questions, cause):
    before = sorted(root.glob("source/*")), released(root)
    with pytest.raises(InputError, match=cause):
        make_problem_set(Course(root), name, questions)
    assert (sorted(root.glob("source/*")), released(root)) == before


OWN_KIND = """\
from dataclasses import dataclass

from kb_agent.problems import Mark, Problem, add_kind


@add_kind
@dataclass(frozen=True, repr=False)
class Doubling(Problem):
    number: int
    kind, title, rules, marking = "doubling", "Doubling", "Write a number.", "All or nothing."
    WORK, work, working = {2: range(2)}, 1, "Add it to itself."
    question = property(lambda self: f"Double {self.number}.")
    solution = property(lambda self: str(2 * self.number))

    @classmethod
    def invent(cls, level, dice):
        return cls(level, dice.pick(range(1000)))

    def parse(self, lines):
        return [line.text for line in lines]

    def judge(self, given):
        return Mark(float(given == [self.solution]), "Marked.")
"""


def test_an_instructors_own_kind_travels_in_the_notebook(new_course, cli, request):
    request.addfinalizer(lambda: KINDS.pop("doubling"))
    root = new_course()
    (root / "kinds.py").write_text(OWN_KIND)
    command = ("course", "problems", "own", "--questions", "doubling", "--course", root)
    refused = cli(*command)
    assert refused.status == 2 and "no roster" in refused.err and not (root / "source/own").exists()
    (root / "class.csv").write_text("id\nada\n")
    import_roster(Course(root), root / "class.csv")
    done = cli(*command)
    assert (done.status, "all of your kinds.py" in done.out) == (0, True)
    (root / "kinds.py").unlink()
    submit(root, "ada", {"own.ipynb": worked(released(root, "own"), "ada")}, "own")
    assert [(r.score, r.is_final) for r in grade(Course(root), "own").results] == [(100, True)]


def test_feedback_has_the_problem_the_explanation_and_the_worked_solution(root, graded):
    write_feedback(Course(root), "set1")
    for student in ("slips", "right"):
        page = (root / "feedback" / student / "set1" / "set1.html").read_text(encoding="utf-8")
        assert page.count("<strong>Worked solution.</strong>") == 2
        assert deck_in(released(root)).deal(student, 1).solution in page
        assert "<img" in page
    slipped = deck_in(released(root)).deal("slips", 1)
    why = slipped.mark(slipped.slips()[0].answer).message
    page = html.unescape((root / "feedback/slips/set1/set1.html").read_text(encoding="utf-8"))
    assert page.index("You wrote") < page.index(why) < page.index("Worked solution")
    assert not (root / "feedback" / "borrows" / "set1").exists()  # it has a classmate's problems


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")
@pytest.mark.parametrize("student", ["slips", "borrows"])
def test_gradescope_scores_a_students_own_problems_and_no_others(root, graded, tmp_path, student):
    write_autograder(Course(root), "set1", root / "autograder.zip")
    home = unpack(root, tmp_path)
    shutil.copytree(root / "submitted" / student / "set1", home / "submission")
    user = {"email": f"{student}.mail@example.edu", "id": 1234, "name": "A Student"}
    (home / "submission_metadata.json").write_text(json.dumps({"users": [user]}))
    subprocess.run(["bash", "run_autograder"], cwd=home, env=with_our_libraries())
    written = json.loads((home / "results" / "results.json").read_text())
    if student == "borrows":
        assert ("score" in written, "'right'" in written["output"]) == (False, True)
        return
    assert written["score"] == pytest.approx(graded[student].score)
    for test in written["tests"]:
        is_seen_at_once = test["visibility"] == "visible"
        assert ("Worked solution" in test["output"]) != is_seen_at_once
        assert test["status"] == "passed" or not is_seen_at_once


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_stock_nbgrader_releases_the_same_and_gives_the_same_scores_and_holds(
    root, graded, tmp_path, monkeypatch
):
    from nbgrader.apps.api import NbGraderAPI

    monkeypatch.setenv("KB_AGENT_SEED", "")  # nbgrader's hook sets it; this puts it back
    course = Course(shutil.copytree(root, tmp_path / "course"))
    stock = NbGraderAPI(course.layout, config=course.config)
    assert stock.generate_assignment("set1")["success"]
    ours, theirs = (json.loads(released(each))["cells"] for each in (root, course.root))
    assert [cell["source"] for cell in theirs] == [cell["source"] for cell in ours]
    for student in ("slips", "borrows"):
        assert stock.autograde("set1", student)["success"]
        [again] = [r for r in results(course, "set1") if r.student.id == student]
        assert "graded by nbgrader autograde" in again.notes
        assert (again.score, reasons(again)) == (graded[student].score, reasons(graded[student]))
    assert stock.generate_feedback("set1", "slips")["success"]
    page = course.folder("feedback", "set1", "slips") / "set1.html"
    assert "Worked solution" in page.read_text(encoding="utf-8")
