"""Random terms against a simple model, with kills, a full disk and commands that run at once.

Each command runs in a forked process. A kill ends it dead before one of its writes, renames or
commits, and a full disk fails every write and commit from one of those on.
"""

import json
import multiprocessing
import os
import random
import sys
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count

import pytest

from kb_agent.cli import main
from kb_agent.grading import Course
from tests.grading.intake import by_student, configure, disk_full, each_step, zip_file
from tests.grading.sample import Work

STUDENTS = ("ada", "bo", "cy")
DUE = datetime(2030, 1, 10, 12)
KILLED = 9


@dataclass(frozen=True)
class Upload:
    student: str
    assignment: str
    time: datetime
    right: bool

    def files(self, root):
        """In "pair", the triple is right or wrong. In "ten", one answer is."""
        names = ["ten/adding"] if self.assignment == "ten" else ["pair/first", "pair/second"]
        works = {name.partition("/")[2]: Work(root, name) for name in names}
        for name, work in works.items():
            if not self.right and name != "first":
                work.body("add-0" if name == "adding" else "triple", "return None")
            answer = next(cell for cell in work.cells if cell.id in ("base", "double", "triple"))
            answer.source += f"\n# {self.student} {self.time}"
        return {f"{name}.ipynb": work.bytes() for name, work in works.items()}


@dataclass
class Model:
    """What must be true of the course."""

    uploads: list = field(default_factory=list)  # all that the system has
    current: dict = field(default_factory=dict)  # by assignment and student
    collected: set = field(default_factory=set)
    marks: dict = field(default_factory=dict)  # for the essay in "pair"
    extensions: dict = field(default_factory=dict)
    points: list = field(default_factory=lambda: [3])  # of the triple, since it was last graded

    def after_collecting(self, uploads):
        current = dict(self.current)
        for upload in uploads:
            place = upload.assignment, upload.student
            current[place] = max(current.get(place, upload), upload, key=lambda each: each.time)
        return current

    def score(self, assignment, student, points):
        upload = self.current[assignment, student]
        earned = 9 + upload.right
        if assignment == "pair":
            earned = 5 + points * upload.right + self.marks.get(student, 0)
        late = upload.time - self.extensions.get((assignment, student), DUE)
        days = max(0, -(-late // timedelta(days=1)))
        return earned * (1 - min(days, 3) / 10)


def command(arguments, fault, at):
    steps = count()

    def act(step):
        is_due = next(steps) >= at
        if is_due and fault == "kill":
            os._exit(KILLED)
        if is_due and fault == "full" and step != "rename":
            raise disk_full(step)

    each_step(pytest.MonkeyPatch(), act)
    main(["course", *map(str, arguments)])


class Term:
    def __init__(self, root, folder, seed):
        self.root, self.folder, self.rng, self.model = root, folder, random.Random(seed), Model()
        self.clock, self.seen, self.names = DUE - timedelta(days=2), Counter(), count()
        configure(root, "late_policy(c, percent_a_day=10, at_most_percent=30)")
        for assignment in ("pair", "ten"):
            assert self.run([["due", assignment, DUE]], faults=False) == [0]

    def run(self, commands, faults=True):
        """Run commands at once, and give their exit statuses."""
        processes = []
        for arguments in commands:
            fault = self.rng.choice([None, None, "kill", "full"]) if faults else None
            details = [*arguments, "--course", self.root], fault, self.rng.randrange(14)
            process = multiprocessing.get_context("fork").Process(target=command, args=details)
            process.start()
            processes.append((process, fault))
        for process, fault in processes:
            process.join()
            assert process.exitcode in (0, {"kill": KILLED, "full": 2}.get(fault))
            self.seen[fault if process.exitcode else "finished"] += 1
        self.seen["at once"] += len(commands) > 1
        return [process.exitcode for process, _ in processes]

    def upload(self):
        for student in self.rng.sample(STUDENTS, 2):
            self.clock += timedelta(hours=self.rng.randrange(1, 12))
            assignment = self.rng.choice(["pair", "pair", "ten"])
            self.model.uploads.append(
                Upload(student, assignment, self.clock, self.rng.random() < 0.6)
            )

    def download(self):
        """A command that collects what the system has now, or had some time ago."""
        known = (
            self.model.uploads[: self.rng.choice([None, None, -2]) or None] or self.model.uploads
        )
        assignment = self.rng.choice(known).assignment
        latest = {each.student: each for each in known if each.assignment == assignment}.values()
        files = {
            f"Lab_{each.student}_attempt_{each.time:%Y-%m-%d-%H-%M-%S}_{name}": content
            for each in latest
            for name, content in each.files(self.root).items()
        }
        return [
            "collect",
            assignment,
            zip_file(self.folder / f"{next(self.names)}.zip", files),
        ], latest

    def collect(self):
        self.upload()
        downloads = [self.download() for _ in range(self.rng.choice([1, 2]))]
        also = [["grade", "pair", "--jobs", 1]] * (self.rng.random() < 0.25)
        statuses = self.run([arguments for arguments, _ in downloads] + also)
        for (_, uploads), status in zip(downloads, statuses, strict=False):
            if status == 0:  # any other must have changed nothing
                self.model.current = self.model.after_collecting(uploads)
        self.model.collected.update(self.model.current.values())

    def grade(self, faults=True, assignments=None):
        assignments = assignments or self.rng.choices(
            ["pair", "pair", "ten"], k=self.rng.choice([1, 2])
        )
        statuses = self.run([["grade", name, "--jobs", 1] for name in assignments], faults)
        done = {name for name, status in zip(assignments, statuses, strict=True) if status == 0}
        if "pair" in done:
            del self.model.points[:-1]
        return done

    def mark(self):
        """As in Formgrader, which lists whoever has been graded."""
        pick = random.Random(self.rng.random())  # so that a race does not change the later steps
        with Course(self.root).gradebook() as book:
            if students := sorted(
                each.student_id for each in book.find_assignment("pair").submissions
            ):
                student, mark = pick.choice(students), pick.choice([0.5, 1, 2])
                grade = book.find_grade("why", "first", "pair", student)
                grade.manual_score, grade.needs_manual_grade = mark, False
                book.db.commit()
                self.model.marks[student] = mark
                self.seen["marked"] += 1

    def edit(self):
        master = self.root / "source/pair/second.ipynb"
        notebook = json.loads(master.read_text())
        self.model.points.append(points := self.rng.randrange(1, 9))
        notebook["cells"][-1]["metadata"]["nbgrader"]["points"] = points
        master.write_text(json.dumps(notebook))

    def extend(self):
        if self.model.current:
            place = assignment, student = self.rng.choice(sorted(self.model.current))
            until = DUE + timedelta(hours=self.rng.randrange(1, 72))
            if self.run([["due", assignment, until, "--student", student]]) == [0]:
                self.model.extensions[place] = until

    def check(self, graded):
        """`graded` are the assignments of which everyone who handed in must have a score."""
        model = self.model
        for assignment in ("pair", "ten"):
            results = by_student(self.root, assignment)
            for student, result in results.items():
                if (assignment, student) not in model.current:
                    assert result.status == "missing"
                elif result.score is None:
                    assert result.status == "error" and assignment not in graded
                else:
                    is_stale = any("needs regrading" in note for note in result.notes)
                    points = model.points if is_stale else model.points[-1:]
                    right = [pytest.approx(model.score(assignment, student, p)) for p in points]
                    assert result.score in right and not (is_stale and assignment in graded)
                    self.seen["scores"] += 1
        for (assignment, student), upload in model.current.items():
            for name, content in upload.files(self.root).items():
                assert (
                    self.root / "submitted" / student / assignment / name
                ).read_bytes() == content
        kept = {file.read_bytes() for file in self.root.glob("su*ed/**/*.ipynb")}
        assert all(kept >= set(each.files(self.root).values()) for each in model.collected)
        with Course(self.root).gradebook() as book:
            for student, mark in model.marks.items():
                assert book.find_grade("why", "first", "pair", student).manual_score == mark


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("KB_AGENT_TERMS", "2"))))
def test_no_work_or_mark_is_lost_and_every_score_is_the_models(root, tmp_path, seed):
    term = Term(root, tmp_path, seed)
    steps = [term.collect, term.grade] * 3 + [term.mark, term.edit, term.extend]
    for _ in range(2):
        for step in term.rng.sample(steps, len(steps)):
            term.check(step() or ())
        term.check(term.grade(faults=False, assignments=["pair", "ten"]))
        term.mark()
    term.check(["pair", "ten"])
    print(dict(term.seen))
    assert term.seen["kill"] + term.seen["full"] and term.seen["at once"] and term.seen["scores"]
