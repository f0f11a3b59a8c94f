"""What nbgrader's gradebook has no place for: a student's status, and the notes that explain it.

A record also says what its score was drawn from, so that no score outlives the work or the tests.

>>> Record("unreadable", ["logic.ipynb: this file is empty"]).marks
{}
"""

from pathlib import Path
from typing import Literal

import msgspec

from kb_agent.files import write_whole
from kb_agent.grading.course import Course
from kb_agent.grading.digests import EXCHANGE_FILES, digest_of, is_same_work, tests_digest
from kb_agent.grading.gradebook import Sheet
from kb_agent.grading.storage.marks import Mark
from kb_agent.grading.storage.receipts import RECEIPT, load_json

_CHANGED = "the submission has changed since it was graded"
_REPOINTED = "the tests or their points have changed since it was graded; grade again"
REGRADE = "needs regrading: the master or its checks have changed since it was graded"

Status = Literal["graded", "unreadable", "missing", "error"]


class Record(msgspec.Struct, frozen=True):
    """The result of grading one student, and the digests of all that it was drawn from."""

    status: Status
    notes: list[str] = []
    marks: dict[str, dict[str, Mark]] = {}  # by notebook and cell
    submitted: str = ""
    master: str = ""
    limits: str = ""
    autograded: str = ""
    finished: bool = True  # false while the gradebook and autograded/ are being written
    tests: str = ""
    altered: bool = False  # the student's code tried to alter the tests


def load_record(course: Course, assignment: str, student: str) -> Record | None:
    """A student's record, if there is one."""
    return load_json(record_file(course, assignment, student), Record)


def save_record(course: Course, assignment: str, student: str, record: Record) -> None:
    """Write a student's record."""
    write_whole(record_file(course, assignment, student), msgspec.json.encode(record))


def record_file(course: Course, assignment: str, student: str) -> Path:
    """Where a student's record is kept."""
    return course.root / "results" / assignment / f"{student}.json"


def standing(
    course: Course, assignment: str, student: str, sheet: Sheet | None, tests: str | None = None
) -> tuple[Status, list[str]]:
    """The status of the work that is in submitted/ now, and the notes that explain it.

    `tests` is the assignment's `tests_digest`, which saves finding it again for each student.
    """
    submitted = course.folder("submitted", assignment, student)
    if not submitted.is_dir():
        return "missing", ["nothing was handed in"]
    record = load_record(course, assignment, student)
    graded = course.folder("autograded", assignment, student)
    autograded = digest_of(graded, ".ipynb")
    if record is not None and not record.finished:
        return record.status, record.notes
    if autograded and sheet is not None and (record is None or record.autograded != autograded):
        if _last_change(submitted) > _last_change(graded):  # nbgrader keeps no digest of the work
            return "error", [_CHANGED]
        if _is_out_of_other_points(sheet, {}):
            return "error", [_REPOINTED]
        return "graded", ["graded by nbgrader autograde", *_above_points(sheet)]
    if record is None:
        return "error", ["not graded yet"]
    if not is_same_work(record.submitted, submitted):
        return "error", [_CHANGED]
    if record.status == "graded" and (sheet is None or not autograded):
        return "error", ["its results are gone from the gradebook or autograded/; grade again"]
    if record.status != "graded" or sheet is None:
        return record.status, record.notes
    if _is_out_of_other_points(sheet, record.marks):
        return "error", [_REPOINTED]
    is_stale = record.tests and record.tests != (tests or tests_digest(course, assignment))
    return "graded", [*record.notes, *_above_points(sheet), *([REGRADE] if is_stale else [])]


def _is_out_of_other_points(sheet: Sheet, marks: dict[str, dict[str, Mark]]) -> bool:
    """Whether the automatic scores are for other cells or points than the gradebook has now."""
    for (notebook, cell), points in sheet.points.items():
        mark = marks[notebook].get(cell) if notebook in marks else Mark()
        if mark is None or mark.points not in (None, points):
            return True
        if (sheet.automatic.get((notebook, cell)) or 0.0) > points:
            return True
    return False


def _above_points(sheet: Sheet) -> list[str]:
    return [
        f"{cell} is marked {mark:g} but is now worth {sheet.points[name, cell]:g}: mark it again"
        for (name, cell), mark in sheet.above_points.items()
    ]


def _last_change(folder: Path) -> float:
    work = [path for path in folder.rglob("*") if path.name not in (RECEIPT, *EXCHANGE_FILES)]
    return max((path.lstat().st_mtime for path in work), default=0.0)
