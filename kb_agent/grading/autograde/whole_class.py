"""`course grade`: grades a whole class, and keeps the books so that it can resume."""

import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from nbgrader.utils import rmtree

from kb_agent.files import InputError, read_bytes, write_whole
from kb_agent.grading.autograde.merge import SUPERSEDED
from kb_agent.grading.autograde.sandbox import sandbox_for
from kb_agent.grading.autograde.submission import ALTERED, Autograder, Marked
from kb_agent.grading.course import Course
from kb_agent.grading.digests import digest_of, is_same_work, tests_digest, work_digest
from kb_agent.grading.gradebook import Ledger, roster
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.registering import register
from kb_agent.grading.records import Record, load_record, save_record
from kb_agent.grading.scores import Result, results_in
from kb_agent.grading.storage.archives import SUBMISSION_SIZE
from kb_agent.notebook.cells import Master, read_cells
from kb_agent.notebook.matching.answers import find_answers
from kb_agent.parallel import cores, with_progress


class Graded(NamedTuple):
    """Everyone's result, and whose work this run had to look at."""

    results: list[Result]
    fresh: list[str]


def grade(
    course: Course,
    assignment: str,
    *,
    jobs: int | None = None,
    time_limit: float = 5.0,
    memory_limit: int = 1024,
    force: bool = False,
    sandbox: bool = True,
    warn: Callable[[str], None] = lambda message: None,
) -> Graded:
    """Grade whatever in submitted/ is new or has changed, `jobs` students at a time.

    Each cell gets `time_limit` seconds and `memory_limit` megabytes.
    """
    with course.lock(), course.gradebook() as book:
        task = Assignment.load(course, assignment)
        task.insist_on_current_checks()
        register(course, task.name, task.blanks)
        ledger = Ledger(book, task.name)
        books = _Books(course, task, ledger, f"{time_limit:g} s, {memory_limit} MB")
        enrolled = [s for s in roster(book) if load_record(course, task.name, s)]
        students = sorted({*course.submitters(task.name), *enrolled})
        fresh = [student for student in students if force or not books.is_current(student)]
        if fresh:
            box = sandbox_for(course, task.seed, sandbox, warn)
            autograder = Autograder(task, box, time_limit, memory_limit)
            autograder.rehearse(warn)

            def mark(student: str) -> tuple[str, str, Marked]:
                folder = books.folder("submitted", student)
                return student, work_digest(folder), autograder.mark(folder)

            with closing(box.each(mark, fresh, jobs or cores())) as outcomes:
                for outcome in with_progress(outcomes, len(fresh), f"Grading {task.name}"):
                    books.enter(*outcome)
        records = {student: load_record(course, task.name, student) for student in students}
        if suspects := [student for student, each in records.items() if each and each.altered]:
            warn(f"{ALTERED} in the work of {', '.join(suspects)}; it is flagged in Formgrader")
        return Graded(results_in(course, task.name, book), fresh)


class _Books:
    """The three places that a result goes: its record, autograded/ and the gradebook."""

    def __init__(self, course: Course, task: Assignment, ledger: Ledger, limits: str) -> None:
        self._course, self._name, self._ledger = course, task.name, ledger
        self._master, self._limits = task.digest(), limits
        self._tests, self._masters = tests_digest(course, task.name), task.masters

    def folder(self, step: str, student: str) -> Path:
        return self._course.folder(step, self._name, student)

    def is_current(self, student: str) -> bool:
        """Whether all three still hold the result of this very work, master and limits."""
        record = load_record(self._course, self._name, student)
        if record is None or record.status == "error":
            return False
        if (record.master, record.tests, record.limits) != (
            self._master,
            self._tests,
            self._limits,
        ):
            return False
        if not is_same_work(record.submitted, self.folder("submitted", student)):
            return False
        if record.autograded != digest_of(self.folder("autograded", student), ".ipynb"):
            return False
        sheet = self._ledger.sheet(student)
        return not record.marks or (
            sheet is not None and sheet.automatic == self._ledger.automatic(record.marks)
        )

    def enter(self, student: str, submitted: str, marked: Marked) -> None:
        """Write a result. Until the last line, the record says that there is none."""
        before = load_record(self._course, self._name, student) or Record("missing")
        is_new = self._is_new(student, before, marked)
        pending = Record("error", ["grading was interrupted"], finished=False)
        save_record(self._course, self._name, student, replace(pending, submitted=before.submitted))
        self._ledger.write(student, marked.marks, resubmitted=is_new)
        self._ledger.flag(student, marked.altered)
        self._ledger.commit()
        save_record(self._course, self._name, student, replace(pending, submitted=submitted))
        for step in ("autograded", "feedback"):
            if self.folder(step, student).is_dir():
                rmtree(str(self.folder(step, student)))
        folder = self.folder("autograded", student)
        for name, notebook in marked.notebooks.items():
            write_whole(folder / f"{name}.ipynb", json.dumps(notebook, indent=1, sort_keys=True))
        for name, content in marked.files.items():
            try:
                write_whole(folder / name, content)
            except InputError:  # a student's odd file name is no reason to stop, but a full disk is
                write_whole(folder / ".room", content)
                (folder / ".room").unlink()
        digests = (submitted, self._master, self._limits, digest_of(folder, ".ipynb"))
        record = Record(marked.status, marked.notes, marked.marks, *digests, tests=self._tests)
        save_record(self._course, self._name, student, replace(record, altered=any(marked.altered)))

    def _is_new(self, student: str, before: Record, marked: Marked) -> bool:
        """Whether the work is not what a person had in front of them in Formgrader."""
        if is_same_work(before.submitted, self.folder("submitted", student)):
            return False
        folder = self.folder("autograded", student)
        if before.autograded == digest_of(folder, ".ipynb"):
            return True
        try:  # nbgrader's Autograde wrote these, and it keeps no digest of the work
            then = {f.stem: read_bytes(f, SUBMISSION_SIZE) for f in folder.glob("*.ipynb")}
            now = {name: json.dumps(each).encode() for name, each in marked.notebooks.items()}
            return any(
                _answers(m, then.get(m.name)) != _answers(m, now.get(m.name)) for m in self._masters
            )
        except InputError:
            return True


def _answers(master: Master, notebook: bytes | None) -> dict[str, str]:
    written = find_answers(master, read_cells(notebook, master.file)).written if notebook else {}
    return {slot.name: cell.gist for slot, cell in written.items() if cell.source != SUPERSEDED}
