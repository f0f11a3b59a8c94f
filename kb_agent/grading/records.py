"""What nbgrader's gradebook has no place for: a student's status, and the notes that explain it.

A record also says what its score was drawn from, so that no score outlives the work or the tests.

>>> Record("unreadable", ["logic.ipynb: this file is empty"]).marks
{}
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from kb_agent.files import write_whole
from kb_agent.grading.course import Course
from kb_agent.grading.digests import is_same_work
from kb_agent.grading.gradebook import Place, Sheet
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.storage.marks import Mark
from kb_agent.grading.storage.receipts import Arrival, load_json

Status = Literal["graded", "unreadable", "missing", "error", "excused"]
Marks = dict[str, dict[str, Mark]]  # by notebook and cell

_ALTERED_IN_0_1 = "the code tried to alter the tests"  # that release kept only this note


class Attempt(msgspec.Struct, frozen=True, omit_defaults=True):
    """How an upload did that a later one has replaced."""

    work: str  # its digest
    tests: str  # that of the tests that gave the marks
    marks: Marks
    arrival: Arrival
    by_hand: dict[str, dict[str, float]] = {}  # what a person had given it
    shelf: str = ""  # its folder in superseded/, if `course collect` replaced it

    @property
    def made_for(self) -> set[str]:
        """If it is of a problem set, the ids whose problems it answered."""
        return {m.made_for for marks in self.marks.values() for m in marks.values() if m.made_for}

    def scores(self, now: Sheet) -> dict[Place, float]:
        """What it would get now. An answer that nobody marked is taken to be as good as today's."""
        return {place: self._score(place, now) for place in now.points}

    def _score(self, place: Place, now: Sheet) -> float:
        (notebook, cell), points = place, now.points[place]
        mark = self.marks.get(notebook, {}).get(cell, Mark(0.0))
        is_written = now.automatic.get(place) is None  # and so for a person to mark
        if cell in self.by_hand.get(notebook, {}) and not (is_written and place in now.waiting):
            return min(points, self.by_hand[notebook][cell])
        if mark.score is None:
            return now.scores.get(place, 0.0) if is_written else points
        score = mark.score * points / mark.points if mark.points else mark.score
        return min(score, now.manual.get(place, score))  # a person's deduction is not the upload's


class Record(msgspec.Struct, frozen=True):
    """The result of grading one student, and the digests of all that it was drawn from."""

    status: Status
    notes: list[str] = []
    marks: Marks = {}
    submitted: str = ""
    master: str = ""
    limits: str = ""
    autograded: str = ""
    finished: bool = True  # false while the gradebook and autograded/ are being written
    tests: str = ""
    holds: list[Hold] = []  # what grading found that keeps the score from being final
    answers: str = ""  # the digest of just the answers
    arrival: Arrival = Arrival()
    earlier: list[Attempt] = []

    def attempts_before(self, folder: Path, sheet: Sheet | None) -> list[Attempt]:
        """Those before the work in `folder`. This record is of one, if that work is new."""
        if not self.marks or is_same_work(self.submitted, folder):
            return self.earlier
        by_hand = sheet.settled_marks() if sheet else {}
        last = Attempt(self.submitted, self.tests, self.marks, self.arrival, by_hand)
        return [*self.earlier, last]


def load_record(course: Course, assignment: str, student: str) -> Record | None:
    """A student's record, unless it is absent or damaged."""
    record = load_json(record_file(course, assignment, student), Record)
    if record and not record.holds and not record.answers:
        notes = [note for note in record.notes if _ALTERED_IN_0_1 in note]
        return replace(record, holds=[Hold(Reason.ALTERED, note) for note in notes])
    return record


def save_record(course: Course, assignment: str, student: str, record: Record) -> None:
    """Write a student's record."""
    write_whole(record_file(course, assignment, student), msgspec.json.encode(record))


def record_file(course: Course, assignment: str, student: str) -> Path:
    """Where a student's record is kept."""
    return course.root / "results" / assignment / f"{student}.json"
