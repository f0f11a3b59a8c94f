"""What students get, and what stays with the instructor."""

import shutil

import nbformat
import pytest
from nbgrader.apps.api import NbGraderAPI

from kb_agent.files import InputError
from kb_agent.grading import Course, grade, init_course, release_assignment, results
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.releases import reworded, stale_files
from tests.grading.intake import everything
from tests.grading.sample import Work, answer_cell, checking_cell, notebook, submit, write_files

pytestmark = pytest.mark.slow

KEY = "assert f(2) == int(open('private/key.txt').read())"


def write_master(root, visible="assert f(1) == 2", hidden=KEY, head="f(x)"):
    cells = [answer_cell("f", head, "return 2 * x"), checking_cell("test-f", visible, hidden)]
    files = {"private/key.txt": "4", "data/Private/notes.md": "marking", "data/input.txt": ""}
    write_files(root / "source/mine", files | {"hw.ipynb": nbformat.writes(notebook(*cells))})


def handed_out(root):
    folders = [root / "release/mine", *(root / "exchange").glob("*/outbound/mine")]
    return {p.relative_to(f).as_posix() for f in folders for p in f.rglob("*") if p.is_file()}


def test_private_files_reach_the_grader_and_nobody_else(cli, root):
    write_master(root)
    assert "mine: not released" in cli("course", "init", root).out and not handed_out(root)
    said = cli("course", "release", "mine", "--course", root).out
    assert "get:\n  data/input.txt\n  hw.ipynb\nThey do not get: data/Private/notes.md, pr" in said
    assert handed_out(root) == {"data/input.txt", "hw.ipynb"}
    submit(root, "ada", {"hw.ipynb": Work(root, "mine/hw")}, "mine")
    (ada,) = grade(Course(root), "mine").results
    assert (ada.score, ada.is_final) == (1, True)
    assert not list((root / "autograded").rglob("key.txt"))


FOLDER = "'etavirp'[::-1]"
PRYING = {
    "opens it": f"return x * int(open({FOLDER} + '/key.txt').read()) / 2",
    "links to it": f"import os; os.symlink({FOLDER}, f'{{x}}'); open(f'{{x}}/key.txt')",
    "has a helper open it": f"import given; return x * int(given.read({FOLDER} + '/key.txt')) / 2",
    "has a program open it": "import os; os.system('cat p*/key.txt'); return 2 * x",
    "imports it": f"import sys; return sys.modules[{FOLDER} + '.model'].f(x) if x > 1 else 2",
    "reads it early": f"return 2 * x\nKEY = open({FOLDER} + '/key.txt').read()",
}
MINDING_ITS_OWN = {
    "names it": "private = 'private/key.txt'; return 2 * x",
    "reads its data": "import given; given.read('data/input.txt'); return 2 * x",
}


def test_code_that_reaches_private_files_is_held_however_it_names_them(root):
    hidden = "import given\nfrom private import model\nassert f(2) == model.f(2)\n"
    write_master(root, hidden=hidden + "assert given.read('private/key.txt') == '4'")
    files = {"given.py": "read = lambda f: open(f).read()", "private/model.py": "f = lambda x: 4"}
    write_files(root / "source/mine", files)
    release_assignment(Course(root), "mine")
    for student, body in (PRYING | MINDING_ITS_OWN).items():
        submit(root, student, {"hw.ipynb": Work(root, "mine/hw").body("f", body)}, "mine")
    found = {each.student.id: each for each in grade(Course(root), "mine").results}
    for student in PRYING:
        assert ["private/" in hold.detail for hold in found[student].holds] == [True], student
    assert {(found[s].score, found[s].is_final) for s in MINDING_ITS_OWN} == {(1, True)}


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_nbgrader_cannot_tell_who_read_them_so_its_score_is_held(root, monkeypatch):
    monkeypatch.setenv("KB_AGENT_SEED", "")
    write_master(root)
    release_assignment(course := Course(root), "mine")
    submit(root, "ada", {"hw.ipynb": Work(root, "mine/hw")}, "mine")
    assert NbGraderAPI(course.layout, config=course.config).autograde("mine", "ada")["success"]
    assert [(each.score, each.is_final) for each in results(course, "mine")] == [(1, False)]
    assert grade(course, "mine").results[0].is_final


def test_nbgrader_s_own_release_leaves_them_out_too(root):
    write_master(root)
    course = Course(root)
    assert NbGraderAPI(course.layout, config=course.config).generate_assignment("mine")["success"]
    assert handed_out(root) == {"data/input.txt", "hw.ipynb"}


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ({"hidden": "assert f(2) == 5"}, "fails its own test test-f: AssertionError"),
        ({"hidden": "0.5"}, "gives 0.5 of 1 points"),
        ({"visible": KEY}, "needs private/, which students do not get, for test-f"),
    ],
)
def test_a_master_that_loses_points_is_not_released(root, tests, cause):
    write_master(root, **tests)
    before = everything(root)
    with pytest.raises(InputError, match=cause):
        release_assignment(Course(root), "mine")
    assert everything(root) == before


def test_a_file_with_the_seed_is_not_released(root):
    shutil.copy(root / "seed.txt", root / "source/ten/copy.txt")
    with pytest.raises(InputError, match=r"copy.txt: this holds the course's seed"):
        release_assignment(Course(root), "ten")


def test_a_course_that_has_lost_its_seed_is_not_graded_on_public_cases(root):
    (root / "seed.txt").unlink()
    with pytest.raises(InputError, match="seed is gone"):
        grade(Course(root), "ten")


def test_a_stale_release_is_named_and_replaced(cli, root):
    def differences():
        task = Assignment.load(course := Course(root), "mine")
        return stale_files(course, task), reworded(course, task)

    write_master(root)
    release_assignment(Course(root), "mine")
    write_master(root, hidden="pass")
    assert differences() == ([], [])
    write_master(root, visible="assert f(3) == 6")
    assert differences() == (["hw.ipynb"], [])
    write_master(root, head="f(x, y=0)")
    (root / "source/mine/data/input.txt").unlink()
    assert differences() == (["data/input.txt", "hw.ipynb"], ["hw.ipynb"])
    assert "mine: its release is out of date" in cli("course", "init", root).out
    assert release_assignment(Course(root), "mine").stale == ["data/input.txt", "hw.ipynb"]
    assert differences() == ([], []) and handed_out(root) == {"hw.ipynb"}


def test_init_does_not_release_a_lesson_that_was_added_to(root):
    shutil.rmtree(root / "release")
    write_files(root, {"source/ten/marking.txt": "mine"})
    assert init_course(root) == ["pair"]
