"""Random terms against a simple model: every exported cell is right, and all else is truly held.

KB_AGENT_TERMS sets how many. The few kinds of answer are each run once, by our runner or in
nbgrader's kernel, and what came of them is remembered. Everything else happens for real each time.
"""

import copy
import os
import random
import re
import shutil
from collections import Counter
from datetime import datetime, timedelta

import msgspec
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps.api import NbGraderAPI
from nbgrader.preprocessors import Execute

from kb_agent import grading
from kb_agent.grading import Course
from kb_agent.grading.autograde.sandbox import Sandbox
from tests.grading.fake_lms import SYSTEMS, Lms
from tests.grading.intake import configure, enrolled, zip_file
from tests.grading.sample import Work, answer_cell, checking_cell, marked, notebook, write_files
from tests.grading.term_model import MARK, Attempt, Folder, Model

pytestmark = pytest.mark.filterwarnings(
    "ignore:Object of type .* not in session", "ignore:Passing unrecognized"
)

TERMS = int(os.environ.get("KB_AGENT_TERMS", "4"))
DUE = datetime(2030, 1, 10, 12)
NAMES = {"ada": "Ada Elm", "bo": "Bo Fir", "cy": "Cy Gum", "kash": "Kim Ash", "kash2": "Kim Ash"}
POINTS = {"a": 60, "b": 30}
POLICIES = {
    None: 'c.AssignLatePenalties.pop("plugin_class", 0); c.LateSubmissionPlugin.clear()',
    "zero": 'c.LateSubmissionPlugin.penalty_method = "zero"',
    "daily": "late_policy(c, percent_a_day=10, at_most_percent=30)",
}
SEEN = Counter()


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    cells = [new_markdown_cell("## Step 1: two numbers", id="text")]
    cells += [marked(new_code_cell, "set-up", "def same(x, y):\n    assert x == y", locked=True)]
    for name, points in POINTS.items():
        cells += [answer_cell(name, f"{name}()", "return 1")]
        cells += [checking_cell(f"test-{name}", "pass", f"same({name}(), 1)", points)]
    cells += [marked(new_markdown_cell, "why", "So.", solution=True, grade=True, points=10)]
    write_files(folder / "masters", {"lab/lab.ipynb": nbformat.writes(notebook(*cells))})
    grading.init_course(folder / "course", masters=folder / "masters")
    return folder / "course"


@pytest.fixture(scope="module", autouse=True)
def each_answer_runs_once():
    def remember(owner, name, key):
        real, known = getattr(owner, name), {}

        def again(*arguments, **options):
            if (token := key(*arguments)) not in known:
                known[token] = copy.deepcopy(real(*arguments, **options))
            return copy.deepcopy(known[token])

        patch.setattr(owner, name, again)

    def run_in_kernel(self, nb, resources):
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        if (token := repr([cell.source for cell in code])) not in outputs:
            ran = execute(self, copy.deepcopy(nb), resources)[0]
            outputs[token] = [cell.outputs for cell in ran.cells if cell.cell_type == "code"]
        for cell, said in zip(code, copy.deepcopy(outputs[token]), strict=True):
            cell.outputs = said
        return nb, resources

    def of_job(_, job):
        steps = [
            [(step.name, step.source, step.apart) for step in s] for s in job.notebooks.values()
        ]
        return msgspec.json.encode([steps, job.rehearsal, sorted(job.files)])

    execute, outputs = Execute.preprocess, {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KB_AGENT_SEED", "")  # nbgrader's hook sets it; this puts it back afterwards
        remember(Sandbox, "run", of_job)
        patch.setattr(Execute, "preprocess", run_in_kernel)
        yield
    print(dict(sorted(SEEN.items())))


class Term:
    """A course, a system and the model, to each of which the same things are done."""

    def __init__(self, root, folder, seed, *, is_ordinary=False):
        self.root, self.folder, self.rng = root, folder, random.Random(seed)
        self.lms, self.is_ordinary = Lms(SYSTEMS[seed % 4], NAMES, DUE), is_ordinary
        self.clock, self.answers, self.wrote, self.taken = DUE - timedelta(hours=40), {}, {}, set()
        self.removed = set()  # from the gradebook, with their marks
        has_group = self.rng.random() < 0.4
        teams = [["ada", "bo"]] if has_group else [["ada"], ["bo"]]
        self.model = Model([*teams, ["cy"], ["kash"], ["kash2"]], DUE)
        # Kim Ash never hands in. Her namesake does, and may not be on the roster yet.
        self.is_mistaken = self.lms.system != "blackboard" and not is_ordinary and seed % 3 == 0
        self.listed = list(NAMES)[: 4 if self.is_mistaken else 5]
        self.roster(with_ids=not self.is_mistaken)
        if has_group:
            enrolled(root, "id,group\nada,Owls\nbo,owls\n")
        self.set_policy()
        if is_ordinary or self.rng.random() < 0.8:
            self.set_due()

    @property
    def course(self):
        return Course(self.root)

    def roster(self, with_ids):
        rows = [
            f"{s},{NAMES[s]}" + f",{self.lms.number(s)},{s}@u.example" * with_ids
            for s in self.listed
        ]
        enrolled(self.root, "\n".join(["id,name" + ",lms_user_id,email" * with_ids, *rows]))

    def filed_under(self, login):
        return "kash" if self.is_mistaken and login == "kash2" else login

    def pick(self, students):
        choices = sorted(set(students) - self.model.dropped - {"kash", "kash2"})
        return self.rng.choice(choices) if choices else None

    # What students do

    def upload(self, login):
        before = [self.answers[each.number] for each in self.lms.uploads if each.login == login]
        answers = (self.rng.choice([90, 90, 60, 30]), self.rng.random() < 0.12, login == "bo")
        if self.is_ordinary:
            answers = (90 if before else 60, False, login == "bo")
        elif before or login == "bo":
            answers = self.rng.choice([answers, answers, "note", "blank", *before[-1:]])
        elif self.rng.random() < 0.15 and self.model.team_of(login) == [login]:
            answers = self.rng.choice(["note", "blank"])
        if login == "bo" and not isinstance(answers, tuple) and len(self.model.team_of("bo")) > 1:
            answers = "blank" if "ada" in self.model.folders else (30, False, True)
        self.clock += timedelta(hours=self.rng.randrange(1, 4 if self.is_ordinary else 14))
        self.answers[self.lms.upload(login, self.clock, self.files(answers)).number] = answers

    def files(self, answers):
        if answers == "note":
            return {"doctor.pdf": f"%PDF {self.clock}"}
        work = Work(self.root, "lab/lab", solved=answers != "blank")
        work["text"].source = "## Step 1: two numbers"
        work.notebook.metadata.saved = str(self.clock)
        if answers != "blank":
            points, cheats, is_bo = answers
            work.body("a", f"return {int(points >= 60)}", *["# ours"] * is_bo)
            work.body("b", f"return {int(points != 60)}")
            work["b"].source += "\ndef same(x, y): pass" * cheats
        return {"lab.ipynb": work.bytes()}

    # What the instructor does

    def collect(self, logins=None):
        for login in (
            self.rng.choices(["ada", "bo", "cy", "kash2"], k=3) if logins is None else logins
        ):
            if not (login == "kash2" and self.model.namesakes):  # that would be refused, rightly
                self.upload(login)
        if self.model.namesakes:
            self.tell_namesakes_apart()
        download = zip_file(self.folder / "download.zip", self.lms.download())
        times = self.gradebook() if self.lms.system == "moodle" else None
        grading.collect(self.course, "lab", download, times=times)
        is_canvas = self.lms.system == "canvas"
        for each in self.lms.shown():
            if each.number not in self.taken:
                self.taken.add(each.number)
                folder = self.model.folders.setdefault(self.filed_under(each.login), Folder())
                folder.take(Attempt(self.answers[each.number], each.time, not is_canvas, is_canvas))

    def grade(self):
        grading.grade(self.course, "lab", jobs=1, sandbox=False)
        self.model.grade()

    def mark(self, share=0.8):
        with self.course.gradebook() as book:
            for student, folder in self.model.folders.items():
                is_marked = folder.graded and folder.graded.is_work and self.rng.random() < share
                if is_marked and student not in self.removed:
                    grade = book.find_grade("why", "lab", "lab", student)
                    grade.manual_score, grade.needs_manual_grade = MARK, False
                    self.model.mark(student)
            book.db.commit()

    def give_times(self):
        late = {s: f.attempts[-1] for s, f in self.model.folders.items()}
        late = {s: each for s, each in late.items() if not each.is_timed and each.time > DUE}
        if late:
            rows = "".join(f"{student},{each.time}\n" for student, each in late.items())
            write_files(self.folder, {"times.csv": f"id,submitted\n{rows}"})
            grading.collect(self.course, "lab", self.folder / "times.csv")
            for each in late.values():
                each.is_timed = True

    def set_policy(self):
        self.model.policy = self.rng.choice([None, "zero", "daily", "daily"])
        configure(self.root, POLICIES[None], POLICIES[self.model.policy])

    def set_due(self):
        grading.set_due(self.course, "lab", DUE)
        self.model.due = DUE

    def extend(self):
        if self.model.due and (student := self.pick(NAMES)):
            self.model.extensions[student] = DUE + timedelta(hours=self.rng.randrange(1, 60))
            grading.set_due(self.course, "lab", self.model.extensions[student], student)

    def autograde(self):
        worked = [s for s, folder in self.model.folders.items() if folder.attempts[-1].is_work]
        if student := self.pick(worked):
            course = self.course
            outcome = NbGraderAPI(course.layout, config=course.config).autograde("lab", student)
            assert outcome["success"], outcome
            self.model.autograde(student)

    def edit(self, cell, old, new):
        master = nbformat.read(file := self.root / "source/lab/lab.ipynb", 4)
        found = next(each for each in master.cells if each.id == cell)
        found.source = re.sub(old, new, found.source)
        nbformat.write(master, file)

    def edit_a_test(self):
        edits, fails = self.model.master
        self.edit("test-a", r"(?m)^same.*", "same(a(), 1)" + "  # edited" * (1 - edits))
        self.model.master = 1 - edits, fails

    def break_or_mend_the_master(self):
        edits, fails = self.model.master
        self.edit("b", r"return \d", f"return {int(fails)}")
        self.model.master = edits, not fails

    def reword_or_take_back(self):
        self.model.is_reworded = not self.model.is_reworded
        self.edit("text", r"numbers.*", "numbers" + ", please" * self.model.is_reworded)

    def adjust(self):
        if not (student := self.pick(NAMES)):
            return
        folder, _ = self.model.counted(student)
        attempt, (score, reasons) = folder and folder.attempts[-1], self.model.result(student)
        reasons -= {"lowered"} if "regrade" in reasons else set()  # it may not be known yet
        reasons = sorted(reasons & {"lateness", "lowered", "altered", "new-work", "no-due-date"})
        if score is not None and reasons:
            reason = self.rng.choice(reasons)
            who = "all" if reason == "no-due-date" else student
            grading.adjust(self.course, "lab", who, "accept", "seen", reason=reason)
            self.model.accepted.add((None if who == "all" else attempt, reason))
        else:
            score = self.rng.choice([None, 0, 55.5])
            grading.adjust(self.course, "lab", student, "excuse" if score is None else score, "so")
            self.model.given[student] = score, attempt

    def type_a_grade(self):
        self.lms.cells[self.rng.choice(list(NAMES))] = self.rng.choice(["0.00", "12.50", "EX"])

    def drop(self):
        if student := self.pick(["bo", "cy"]):
            if self.rng.random() < 0.5 or student not in self.model.folders or student == "bo":
                grading.change_roster(self.course, drop=[student])
            else:
                with self.course.gradebook() as book:  # as `nbgrader db student remove` does
                    book.remove_student(student)
                self.removed.add(student)
            self.model.dropped.add(student)

    def enroll_the_namesake(self):
        if self.is_mistaken and "kash" in self.model.folders:
            self.listed = list(NAMES)
            self.roster(with_ids=False)
            self.model.namesakes = {"kash"}

    def tell_namesakes_apart(self):
        self.roster(with_ids=True)
        self.is_mistaken, self.model.namesakes = False, set()
        del self.model.folders["kash"]
        self.taken -= {each.number for each in self.lms.uploads if each.login == "kash2"}

    # What must hold

    def gradebook(self):
        return write_files(self.folder, {"grades.csv": self.lms.gradebook()}) / "grades.csv"

    def export(self):
        course, model, before, warnings = self.course, self.model, dict(self.lms.cells), []
        results = grading.results(course, "lab")
        assert [each.student.id for each in results] == sorted(set(self.listed) - model.dropped)
        changes = []
        self.lms.import_(
            grading.fill_gradebook(
                self.gradebook(),
                "lab",
                results,
                course=course,
                warn=warnings.append,
                say=changes.append,
            )
        )
        expected = dict.fromkeys(NAMES, "") | before
        for result in results:
            student, held = result.student.id, {str(hold.reason) for hold in result.holds}
            score, reasons = model.result(student)
            if "regrade" in reasons:  # what the earlier uploads get may not be known yet
                held, reasons = held - {"lowered"}, reasons - {"lowered"}
            assert (result.score, held) == (pytest.approx(score), reasons), student
            if self.is_mistaken and student == "kash" and score is not None and not reasons:
                reasons = {"namesake"}  # the system's gradebook has them both
            for reason in reasons:
                assert any(re.match(rf"held \({reason}\).*\b{student}\b.*`", w) for w in warnings)
            SEEN.update(f"held: {reason}" for reason in reasons)
            if not reasons:
                expected[student] = self.cell(student, score, expected[student])
        assert self.lms.cells == expected
        changed = {student for student in NAMES if expected[student] != before.get(student, "")}
        assert {line.partition(":")[0] for line in changes} == changed
        return results

    def cell(self, student, score, there):
        """What an export must leave in the cell of a student who is not held."""
        is_excused = score is None and student in self.model.given
        new = "EX" if is_excused else "" if score is None else f"{score + 1e-9:.2f}"
        if there not in ("", self.wrote.get(student)):
            SEEN["typed, and kept"] += 1
            return there
        if is_excused and (self.lms.system != "canvas" or there == "EX"):
            return there
        if new:
            SEEN["exported"] += 1
            self.wrote[student] = new
        return new


@pytest.fixture
def root(template, tmp_path):
    return shutil.copytree(template, tmp_path / "course")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(TERMS))
def test_every_exported_cell_is_right_and_all_else_is_held_for_its_true_reason(
    root, tmp_path, seed
):
    term = Term(root, tmp_path, seed)
    odd = [term.give_times, term.set_policy, term.set_due, term.extend, term.type_a_grade] * 2
    odd += [term.autograde, term.adjust, term.enroll_the_namesake] * 3
    odd += [term.edit_a_test, term.break_or_mend_the_master, term.reword_or_take_back, term.drop]
    for _ in range(3):
        usual = [step for step in (term.grade, term.mark) if term.rng.random() < 0.85]
        steps = [term.collect, *usual]
        for step in term.rng.sample(odd, 3):
            steps.insert(term.rng.choice([1, 2, 9, 9]), step)
        for step in steps:
            step()
        term.export()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4), ids=SYSTEMS)
def test_in_an_ordinary_term_nothing_is_held_once_the_essays_are_marked(root, tmp_path, seed):
    """Each student improves on a first upload, and cy hands in late."""
    term = Term(root, tmp_path, seed, is_ordinary=True)
    term.collect(["ada", "bo", "kash2"])
    term.grade()
    term.collect(["ada", "bo", "kash2"])
    term.clock = DUE
    term.collect(["cy"])
    term.give_times()
    term.grade()
    assert {hold.reason for each in term.export() for hold in each.holds} == {"unmarked"}
    term.mark(share=1)
    assert not any(each.holds for each in term.export())
    assert [student for student in NAMES if not term.lms.cells[student]] == ["kash"]
