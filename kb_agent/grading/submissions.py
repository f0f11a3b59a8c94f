"""What is known of the work in submitted/: whether its marks still belong to it, and if several
members of a group handed in, whose work counts.

>>> Submission("ada", Path("submitted/ada/ex0"), "error").is_graded
False
"""

from dataclasses import dataclass, field, replace
from datetime import UTC
from functools import cached_property
from pathlib import Path

from kb_agent.files import InputError, first_few, read_bytes
from kb_agent.grading.attempts import Substance, earlier_uploads, is_answered
from kb_agent.grading.course import Course
from kb_agent.grading.digests import (
    EXCHANGE_FILES,
    digest_of,
    is_same_work,
    tests_digest,
    work_digest,
)
from kb_agent.grading.gradebook import Ledger, Sheet
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.records import Attempt, Marks, Record, Status, load_record, record_file
from kb_agent.grading.storage.archives import SUBMISSION_SIZE, list_folder, unpack
from kb_agent.grading.storage.marks import Mark
from kb_agent.grading.storage.receipts import RECEIPT, TIMESTAMP, Arrival, arrival_in, receipt_in
from kb_agent.notebook.cells import read_cells, read_notebook
from kb_agent.notebook.matching.match_files import choose

REGRADE = "needs regrading: the master or its checks have changed since it was graded"
_CHANGED = "the submission has changed since it was graded"
_REPOINTED = "the tests or their points have changed since it was graded; grade again"


@dataclass(frozen=True)
class Submission:
    """One student's folder in submitted/. Only if it is graded does it have a sheet."""

    student: str
    folder: Path
    status: Status
    notes: list[str] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)
    sheet: Sheet | None = None
    record: Record | None = None
    arrival: Arrival = field(default_factory=Arrival)
    earlier: list[Attempt] = field(default_factory=list)
    has_unseen_attempts: bool = False  # earlier ones that have not been graded

    @property
    def is_graded(self) -> bool:
        """Whether it has marks that belong to it."""
        return self.sheet is not None


class Submissions:
    """Reads the submissions of one assignment."""

    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self._course, self._name, self._ledger = course, assignment, ledger

    @cached_property
    def task(self) -> Assignment | None:
        """The masters, unless they are of a kind that only nbgrader can grade."""
        try:
            return Assignment.load(self._course, self._name)
        except InputError:
            return None

    @cached_property
    def _tests(self) -> str:
        return tests_digest(self._course, self._name)

    def of(self, student: str) -> Submission | None:
        """A student's own, if there is one."""
        folder = self._course.folder("submitted", self._name, student)
        if not folder.is_dir():
            return None
        record, sheet = load_record(self._course, self._name, student), self._ledger.sheet(student)
        work = Submission(student, folder, "error", record=record)
        work = self._checked(replace(work, arrival=self._arrival(work, sheet)), sheet)
        if record and work.is_graded:
            work = replace(work, earlier=record.attempts_before(folder, None))
        shelved = {each.name for each in earlier_uploads(self._course, self._name, student)}
        earlier = [each for each in work.earlier if not each.shelf or each.shelf in shelved]
        unseen = shelved - {each.shelf for each in earlier}
        return replace(work, earlier=earlier, has_unseen_attempts=bool(unseen))

    def _arrival(self, work: Submission, sheet: Sheet | None) -> Arrival:
        arrival = arrival_in(work.folder, self._course.timezone)
        files = (work.folder / RECEIPT, work.folder / TIMESTAMP, self._graded(work) / TIMESTAMP)
        if sheet and sheet.timestamp and not any(file.exists() for file in files):
            return Arrival(sheet.timestamp.replace(tzinfo=UTC))  # it was entered in the gradebook
        return arrival

    def _checked(self, work: Submission, sheet: Sheet | None) -> Submission:
        """The submission, with its marks if they are of this very work."""
        record = work.record
        autograded = digest_of(self._graded(work), ".ipynb")
        if record is not None and not record.finished:
            return _ungraded(work, *record.notes)
        if autograded and sheet is not None and (record is None or record.autograded != autograded):
            return self._by_nbgrader(work, sheet)
        if record is None:
            return _ungraded(work, "not graded yet")
        if not is_same_work(record.submitted, work.folder):
            return _ungraded(work, _CHANGED)
        if record.status == "error":
            return _ungraded(work, *record.notes)
        if record.status != "graded":
            cause = "what was handed in holds no notebook that can be graded"
            holds = [Hold(Reason.UNREADABLE, cause)]
            return replace(work, status=record.status, notes=record.notes, holds=holds)
        if sheet is None or not autograded:
            gone = "its results are gone from the gradebook or autograded/; grade again"
            return replace(work, notes=[gone], holds=[Hold(Reason.DAMAGED, gone)])
        if _is_out_of_other_points(sheet, record.marks):
            return replace(work, notes=[_REPOINTED], holds=[Hold(Reason.REGRADE, _REPOINTED)])
        notes, holds = [*record.notes], [*record.holds]
        if record.tests and record.tests != self._tests:
            notes.append(REGRADE)
            holds.append(Hold(Reason.REGRADE, REGRADE, self._tests))
        if sheet.automatic != self._ledger.automatic(record.marks):
            holds.append(Hold(Reason.DAMAGED, "the gradebook's scores are not those it was given"))
        arrival = work.arrival.unless_resent(record.arrival)
        return replace(
            work, status="graded", notes=notes, holds=holds, sheet=sheet, arrival=arrival
        )

    def _by_nbgrader(self, work: Submission, sheet: Sheet) -> Submission:
        """Marks that `course grade` did not leave as they are. What it found last still holds."""
        if _last_change(work.folder) > _last_change(self._graded(work)):  # there is no digest
            return _ungraded(work, _CHANGED)
        if _is_out_of_other_points(sheet, {}):
            return replace(work, notes=[_REPOINTED], holds=[Hold(Reason.REGRADE, _REPOINTED)])
        notes, holds = ["graded by nbgrader autograde"], [*work.record.holds] if work.record else []
        has_file = record_file(self._course, self._name, work.student).exists()
        if (has_file and not work.record) or not self._is_nbgraders(work):
            notes = []
            holds.append(Hold(Reason.DAMAGED, "its files in results/ or autograded/ are damaged"))
        elif self._had_other_tests(work):
            notes.append(REGRADE)
            holds.append(Hold(Reason.REGRADE, REGRADE, self._tests))
        elif self.task and self.task.support != self.task.public_files:
            holds.append(Hold(Reason.REGRADE, "nbgrader cannot tell if the code read private/"))
        return replace(work, status="graded", notes=notes, holds=holds, sheet=sheet)

    def _is_nbgraders(self, work: Submission) -> bool:
        """Whether the graded notebooks are whole, and not ours, which must agree with a record.

        nbgrader writes a cell's source as a list of lines, and we write it as one text.
        """
        try:
            return all(
                isinstance(cell["source"], list)
                for file in self._graded(work).glob("*.ipynb")
                for cell in read_notebook(read_bytes(file, SUBMISSION_SIZE), file)["cells"]
            )
        except (InputError, LookupError, TypeError):
            return False

    def _had_other_tests(self, work: Submission) -> bool:
        """Whether a graded notebook lacks one of its master's tests, as that stands now."""
        for master in self.task.masters if self.task else ():
            if (file := self._graded(work) / master.file).is_file():
                cells = read_cells(read_bytes(file, SUBMISSION_SIZE), master.file)
                ran = {cell.name: cell.source.strip() for cell in cells}
                if any(ran.get(t.name) != t.whole["source"].strip() for t in master.having("test")):
                    return True
        return False

    def _graded(self, work: Submission) -> Path:
        return self._course.folder("autograded", self._name, work.student)

    def counted(self, works: list[Submission]) -> Submission:
        """Of a group's submissions, the last that changed an answer. The rest are its attempts."""
        if len(works) == 1:
            return works[0]
        versions: dict[str, list[Submission]] = {}
        for work in works:
            versions.setdefault(self._answers(work), []).append(work)
        if len(versions) > 1:  # blank work never displaces answered work
            versions.pop("", None)
        rivals = [_best_copy(copies) for copies in versions.values()]
        names = first_few([work.student for work in works])
        if (last := _latest([each for each in rivals if each])) is None or None in rivals:
            cause = f"{names} each handed in, and we cannot tell whose work or marks count"
            return Submission(
                works[0].student, works[0].folder, "error", [cause], [Hold(Reason.GROUP, cause)]
            )
        others = [each for each in rivals if each and each is not last]
        holds = [*last.holds]
        if len(rivals) > 2:
            cause = f"{names} handed in different work, "
            cause += "so their group may be a section of the class"
            holds.append(Hold(Reason.SECTION, cause))
        return replace(
            last,
            holds=holds,
            notes=[f"{names} each handed in, and {last.student}'s counts", *last.notes],
            earlier=[
                *(attempt for each in works for attempt in each.earlier),
                *(_as_attempt(each, each.sheet) for each in others if each.sheet),
            ],
            has_unseen_attempts=any(each.has_unseen_attempts for each in works)
            or any(each.status == "error" for each in others),
        )

    def _answers(self, work: Submission) -> str:
        """The same for the same answers, and empty if there are none."""
        try:
            if self.task and not receipt_in(work.folder).refused:
                files = unpack(e for e in list_folder(work.folder) if e.path not in EXCHANGE_FILES)
                choice = choose(self.task.masters, files)
                is_blank = not choice.damaged and not any(map(is_answered, choice.answers.values()))
                return "" if is_blank else Substance.of(choice, files, self.task.support).answers
        except InputError:
            pass
        return work_digest(work.folder)


def _ungraded(work: Submission, *notes: str) -> Submission:
    return replace(work, notes=list(notes), holds=[Hold(Reason.UNGRADED, "; ".join(notes))])


def _best_copy(copies: list[Submission]) -> Submission | None:
    """Of the same answers sent by several, the copy that is marked, as of when the first came."""
    sheets = {each.student: each.sheet for each in copies if each.sheet}
    fewest = min((len(sheet.waiting) for sheet in sheets.values()), default=0)
    marked = [e for e in copies if e.sheet and len(e.sheet.waiting) == fewest] or copies[:1]
    by_hand = [each for each in marked if each.sheet and each.sheet.manual]
    if len({round(sum(sheets[each.student].scores.values()), 6) for each in by_hand}) > 1:
        return None
    return replace((by_hand or marked)[0], arrival=Arrival.first([e.arrival for e in copies]))


def _latest(works: list[Submission]) -> Submission | None:
    """The one that came last, if the times or the system's numbers tell."""
    times = [work.arrival.time.timestamp() if work.arrival.time else 0.0 for work in works]
    for clock in (times, [float(work.arrival.upload) for work in works]):
        if len(works) == 1 or (works and all(clock) and clock.count(max(clock)) == 1):
            return works[clock.index(max(clock))]
    return None


def _as_attempt(work: Submission, sheet: Sheet) -> Attempt:
    marks: Marks = {notebook: {} for notebook in sheet.penalties}
    for (notebook, cell), score in sheet.automatic.items():
        own = work.record.marks.get(notebook, {}).get(cell) if work.record else None
        marks[notebook][cell] = Mark(score, made_for=own.made_for if own else None)
    return Attempt("", "", marks, work.arrival, sheet.settled_marks())


def _is_out_of_other_points(sheet: Sheet, marks: Marks) -> bool:
    """Whether the automatic scores are for other cells or points than the gradebook has now."""
    for (notebook, cell), points in sheet.points.items():
        mark = marks[notebook].get(cell) if notebook in marks else Mark()
        if mark is None or mark.points not in (None, points):
            return True
        if (sheet.automatic.get((notebook, cell)) or 0.0) > points:
            return True
    return False


def _last_change(folder: Path) -> float:
    work = [path for path in folder.rglob("*") if path.name not in (RECEIPT, *EXCHANGE_FILES)]
    return max((path.lstat().st_mtime for path in work), default=0.0)
