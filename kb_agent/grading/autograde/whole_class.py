"""`course grade`: grades a whole class, and keeps the books so that it can resume."""

import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from nbgrader.api import Gradebook
from nbgrader.utils import rmtree

from kb_agent.files import InputError, first_few, read_bytes, write_whole
from kb_agent.grading.attempts import earlier_uploads, shelf_of
from kb_agent.grading.autograde.merge import SUPERSEDED
from kb_agent.grading.autograde.sandbox import sandbox_for
from kb_agent.grading.autograde.submission import Autograder, Failures, Marked
from kb_agent.grading.course import Course
from kb_agent.grading.digests import digest_of, is_same_work, tests_digest, work_digest
from kb_agent.grading.gradebook import Ledger, enroll
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.registering import register
from kb_agent.grading.records import Attempt, Marks, Record, load_record, save_record
from kb_agent.grading.roster import Roster
from kb_agent.grading.scores import Result, results_in
from kb_agent.grading.storage.archives import SUBMISSION_SIZE
from kb_agent.grading.storage.receipts import arrival_in
from kb_agent.grading.storage.seed import insist_on_seed
from kb_agent.grading.storage.transaction import transaction
from kb_agent.notebook.cells import Master, read_cells
from kb_agent.notebook.matching.answers import find_answers
from kb_agent.parallel import cores, with_progress


class Graded(NamedTuple):
    """Everyone's result, and whose work this run had to look at."""

    results: list[Result]
    fresh: list[str]


class _Outcome(NamedTuple):
    student: str
    submitted: str  # the digest of the work
    marked: Marked
    shelved: dict[Path, Marks]  # the marks of the student's earlier uploads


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
        insist_on_seed(course.root)
        register(course, task.name, task.blanks)
        ledger = Ledger(book, task.name)
        books = _Books(course, task, ledger, f"{time_limit:g} s, {memory_limit} MB")
        students = _students(course, task.name, book, warn)
        fresh = [student for student in students if force or not books.is_current(student)]
        if fresh:
            box = sandbox_for(course, task.seed, sandbox, warn)
            autograder = Autograder(task, box, time_limit, memory_limit)
            holds = _of_the_master(autograder.rehearse(warn))

            def mark(student: str) -> _Outcome:
                folder = books.folder("submitted", student)
                digest, marked = work_digest(folder), autograder.mark(folder)
                marked.holds += holds
                return _Outcome(student, digest, marked, books.mark_shelved(student, autograder))

            with closing(box.each(mark, fresh, jobs or cores())) as outcomes:
                for outcome in with_progress(outcomes, len(fresh), f"Grading {task.name}"):
                    books.enter(outcome)
        return Graded(results_in(course, task.name, book), fresh)


def _students(
    course: Course, assignment: str, book: Gradebook, warn: Callable[[str], None]
) -> list[str]:
    """Those who have work or once had, less any who were dropped and are in no group."""
    roster, submitters = Roster(course, book), set(course.submitters(assignment))
    entries = {entry for team in roster.teams(assignment) for entry in team.entries}
    if left_out := sorted(submitters - entries):
        how = "`kb-agent course roster --restore ID` brings one back"
        warn(f"dropped from the course, so not graded: {first_few(left_out, 20)}; {how}")
    with transaction(course.root, book) as changes:
        roster.save(changes)
        for student in submitters & entries:
            enroll(book, student)
    return sorted(s for s in entries if s in submitters or load_record(course, assignment, s))


def _of_the_master(failures: Failures) -> list[Hold]:
    tests = [test for failed in failures.values() for test in failed]
    cause = f"the master itself fails {first_few(tests)}"
    return [Hold(Reason.MASTER_FAILS, cause, " ".join(tests))] if tests else []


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
        if any(hold.reason in (Reason.MASTER_FAILS, Reason.LACKING) for hold in record.holds):
            return False  # the cause may lie outside the course, and have been mended
        if {each.name for each in self._shelved(student)} - {a.shelf for a in record.earlier}:
            return False
        sheet = self._ledger.sheet(student)
        return not record.marks or (
            sheet is not None and sheet.automatic == self._ledger.automatic(record.marks)
        )

    def _shelved(self, student: str) -> list[Path]:
        has_work = self.folder("submitted", student).is_dir()
        return earlier_uploads(self._course, self._name, student) if has_work else []

    def mark_shelved(self, student: str, autograder: Autograder) -> dict[Path, Marks]:
        """Grade a student's earlier uploads, unless that was done with these very tests."""
        record = load_record(self._course, self._name, student) or Record("missing")
        known = {each.work: each.marks for each in record.earlier if each.tests == self._tests}
        if record.status == "graded" and record.tests == self._tests:
            known[record.submitted] = record.marks
        found = {}
        for folder in self._shelved(student):
            if (work := work_digest(folder)) in known:
                found[folder] = known[work]
            elif (marked := autograder.mark(folder)).status != "error":
                found[folder] = known[work] = marked.marks
        return found

    def _earlier(self, outcome: _Outcome, before: Record) -> list[Attempt]:
        """The attempts on the shelf, and those that were replaced in submitted/ itself."""
        if not (submitted := self.folder("submitted", outcome.student)).is_dir():
            return []
        known = before.attempts_before(submitted, self._ledger.sheet(outcome.student))
        attempts = [each for each in known if not each.shelf]
        for folder in sorted(shelf_of(self._course, self._name, outcome.student).glob("*/")):
            same = [each for each in known if is_same_work(each.work, folder)]
            attempts = [each for each in attempts if each.shelf or each not in same]
            if (marks := outcome.shelved.get(folder)) is not None:
                arrival = arrival_in(folder, self._course.timezone)
                attempt = Attempt(
                    work_digest(folder), self._tests, marks, arrival, shelf=folder.name
                )
                attempts.append(replace(attempt, by_hand=same[-1].by_hand if same else {}))
        return attempts

    def enter(self, outcome: _Outcome) -> None:
        """Write a result. Until the last line, the record says that there is none."""
        student, submitted, marked, _ = outcome
        before = load_record(self._course, self._name, student) or Record("missing")
        is_new, earlier = self._is_new(student, before, marked), self._earlier(outcome, before)
        arrival = arrival_in(self.folder("submitted", student), self._course.timezone)
        if marked.answers == before.answers:
            arrival = arrival.unless_resent(before.arrival)
        notes = ["grading was interrupted"]
        pending = replace(before, status="error", notes=notes, marks={}, earlier=earlier)
        save_record(self._course, self._name, student, pending := replace(pending, finished=False))
        self._ledger.write(student, marked.marks, resubmitted=is_new)
        self._ledger.flag(student, marked.altered)
        self._ledger.commit()
        pending = replace(pending, submitted=submitted, answers=marked.answers, arrival=arrival)
        save_record(self._course, self._name, student, pending)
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
        record = replace(
            pending,
            status=marked.status,
            notes=marked.notes,
            marks=marked.marks,
            holds=marked.holds,
            master=self._master,
            tests=self._tests,
            limits=self._limits,
            autograded=digest_of(folder, ".ipynb"),
            finished=True,
        )
        save_record(self._course, self._name, student, record)

    def _is_new(self, student: str, before: Record, marked: Marked) -> bool:
        """Whether the work is not what a person had in front of them in Formgrader."""
        if is_same_work(before.submitted, self.folder("submitted", student)):
            return False
        folder = self.folder("autograded", student)
        if before.autograded == digest_of(folder, ".ipynb"):
            return not before.answers or before.answers != marked.answers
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
