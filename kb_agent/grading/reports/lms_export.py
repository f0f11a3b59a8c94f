"""Fills in the gradebook that a system exported: final scores only, and never over a person's."""

from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from os import PathLike
from pathlib import Path

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.course import Course
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.lms import system_called
from kb_agent.grading.lms.class_lists import ClassList, Listed
from kb_agent.grading.lms.identities import Identity, differ, match
from kb_agent.grading.lms.system import ScoreColumn, System
from kb_agent.grading.lms.tables import NUMBER, Table, heading, number_in
from kb_agent.grading.reports.spreadsheets import csv_text, figure, inert
from kb_agent.grading.reports.wording import list_of_holds
from kb_agent.grading.roster import identity_of
from kb_agent.grading.scores import Result
from kb_agent.grading.storage.decisions import EVERYONE, Decisions, Exported
from kb_agent.grading.storage.secrecy import write_private

Say = Callable[[str], None]

_EXCUSED = ("ex", "na", "excused", "exempt", "exempted")
_NOISE = 0.005  # points


def fill_gradebook(
    gradebook: str | PathLike[str],
    assignment: str,
    results: list[Result],
    *,
    course: Course | None = None,
    system: str | None = None,
    column: str | None = None,
    scale: bool | None = None,
    overwrite: Collection[str] = (),
    out: str | PathLike[str] | None = None,
    warn: Say = lambda message: None,
    say: Say = lambda message: None,
) -> str:
    """What a system exported, filled in and ready to import. `say` is told of each changed cell.

    A cell changes only if it is empty, or holds what was last written there for this `course`, or
    its student is in `overwrite`, which may hold "all". The other rows and assignments are left
    out, as importing them would undo newer grades. The text is also written to any file `out`.
    """
    listing = ClassList.read(gradebook, assignment, system_called(system) if system else None)
    if (lms := listing.system) is None:
        raise InputError("cannot tell which system this gradebook is from", gradebook)
    table, ours = listing.table, lms.score_column(listing.table, column or assignment)
    factor = _factor(lms, table, ours, results[0].max_score if results else 0.0, scale)
    rows = _rows_of(listing, lms, assignment, results)
    results = _with_holds_from(listing, rows, results, course)
    with course.lock() if course else nullcontext():
        decisions = Decisions.load(course.root, assignment) if course else Decisions()
        sent = decisions.exported.setdefault(f"{lms}: {heading(column or assignment)}", {})
        filler = _Filler(lms, table, ours, sent, _named(overwrite, results))
        for each in results:
            if (row := rows.get(each.student.id)) and not each.is_final and not each.holds:
                filler.withdraw(each.student.id, row)
            elif row and each.is_final:
                filler.fill(
                    each.student.id, row, None if each.score is None else each.score * factor
                )
        text = _text(lms, table, ours, {each.row.line for each in listing.students} - filler.lines)
        if out is not None:  # first: an export that did not come about must not be on record
            write_private(out, text)
        if course and not course.is_read_only:
            decisions.save(course.root, assignment)
    for line in filler.changes:
        say(line)
    for line in [*filler.warnings(), *_unmatched(lms, listing, rows, results)]:
        warn(line)
    for line in list_of_holds(assignment, results):
        warn(line)
    return text


@dataclass
class _Filler:
    """Writes the cells of one column, and keeps what there is to say of them."""

    lms: System
    table: Table
    column: ScoreColumn
    sent: dict[str, Exported]
    overwrite: set[str]
    changes: list[str] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)  # of the rows that were changed
    _typed: list[str] = field(default_factory=list)
    _fixed: list[str] = field(default_factory=list)
    _to_excuse: list[str] = field(default_factory=list)
    _withdrawn: list[str] = field(default_factory=list)
    _behind: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._saved = datetime.fromtimestamp(Path(self.table.file).stat().st_mtime, UTC)
        self._decimal = _decimal_mark(self.table)

    def fill(self, student: str, listed: Listed, score: float | None) -> None:
        """Enter a score, or with None an excuse."""
        cells, at, last = listed.row.cells, self.column.at, self.sent.get(student)
        found, remark = self.lms.grade_in(cells[at]), ""
        if score is not None and self.lms.has_ceiling and score > (self.column.most or score):
            remark = f" (it is {figure(round(score, 2))}, but {self.lms} takes no more)"
            score = self.column.most
        new = self.lms.excused if score is None else figure(round(score, 2))
        is_ours = last is not None and _is_same(found, last.wrote)
        if last and not is_ours and self._saved < last.when:
            cause = "this file is older than the last export, and would undo grades typed in "
            raise InputError(f"{cause}{self.lms} since; download it again", self.table.file)
        if score is None and heading(found) in _EXCUSED:
            return
        if not new:
            self._to_excuse.append(student)
        elif self.lms.is_locked(self.table, listed.row):
            self._fixed += [] if _is_same(found, new) else [f"{student} (locked)"]
        elif not found or is_ours or self._is_told(student, found):
            if last and not found:
                self._behind.append(student)
            self.sent[student] = Exported(new, datetime.now(UTC))
            if not _is_same(found, new):
                cells[at] = new.replace(".", self._decimal)
                self.lines.add(listed.row.line)
                self.changes.append(f"{student}: {found or 'empty'} -> {cells[at]}{remark}")
        elif heading(found) in _EXCUSED:
            self._fixed.append(f"{student} ({found})")
        elif not _is_same(found, new):
            self._typed.append(f"{student} (has {found}, would get {new})")

    def withdraw(self, student: str, listed: Listed) -> None:
        """Take back what we wrote for a student who turns out to have no work."""
        cells, at, last = listed.row.cells, self.column.at, self.sent.get(student)
        if last and _is_same(found := self.lms.grade_in(cells[at]), last.wrote):
            cells[at] = ""
            self.lines.add(listed.row.line)
            self.changes.append(f"{student}: {found} -> empty")
            self._withdrawn.append(student)

    def _is_told(self, student: str, found: str) -> bool:
        is_excused = heading(found) in _EXCUSED
        return student in self.overwrite or (EVERYONE in self.overwrite and not is_excused)

    def warnings(self) -> list[str]:
        """What the instructor must know of the cells that stayed."""
        lms = self.lms
        lines = [
            (
                f"kept, since this is not what export last wrote: {', '.join(self._typed)}; "
                "to replace them, download it again and give --overwrite STUDENT or all",
                self._typed,
            ),
            (
                f"the score that was exported for {', '.join(self._withdrawn)} is no longer "
                f"theirs; if the import does not empty the cell, empty it in {lms}",
                self._withdrawn,
            ),
            (f"graded, but left as {lms} has them: {', '.join(self._fixed)}", self._fixed),
            (
                f"{lms} cannot import an excuse, so enter it there: {', '.join(self._to_excuse)}",
                self._to_excuse,
            ),
            (
                f"this file lacks the last export's scores for {first_few(self._behind)}; if you "
                f"imported those, download it again, or you will undo grades typed in {lms} since",
                self._behind,
            ),
        ]
        return [line for line, students in lines if students]


def _is_same(one: str, other: str) -> bool:
    a, b = number_in(one), number_in(other)
    return heading(one) == heading(other) if a is None or b is None else abs(a - b) < _NOISE


def _factor(lms: System, table: Table, ours: ScoreColumn, most: float, scale: bool | None) -> float:
    """What turns our points into the system's."""
    if scale:
        if not ours.most or not most:
            raise InputError(
                "--scale needs the assignment's points, which are not here", table.file
            )
        return ours.most / most
    if scale is None and ours.most is not None and most and abs(ours.most - most) > _NOISE:
        cause = f"{lms} has {ours.most:g} points possible, and we have {most:g}; "
        raise InputError(cause + "--scale converts the scores, and --no-scale does not", table.file)
    return 1.0


def _person(result: Result) -> Identity:
    return result.known_as or identity_of(result.student)


def _named(names: Collection[str], results: list[Result]) -> set[str]:
    """The students whom --overwrite names."""
    people, students = {each.student.id: _person(each) for each in results}, set()
    for name in [names] if isinstance(names, str) else names:
        if name.casefold() == "all" and name not in people:
            students.add(EVERYONE)
        elif found := match([Identity(name)], people).students:
            students.add(found[0])
        else:
            raise InputError(f"--overwrite: {excerpt(name)} is not one student of the course")
    return students


def _rows_of(
    listing: ClassList, lms: System, assignment: str, results: list[Result]
) -> dict[str, Listed]:
    """Each student's row. There must be no doubt about those whose score is final."""
    file, rows = listing.table.file, listing.students
    people = {each.student.id: _person(each) for each in results}
    final = {each.student.id for each in results if each.is_final}
    claims = [each.who for each in rows]
    known, ambiguous = match(claims, people)
    for at, students in ambiguous.items():
        if not (scored := final.intersection(students)):
            continue
        if len(students) > 1:
            cause = f"{' and '.join(map(repr, students))} fit the same row"
        else:
            rivals = [*known.values(), *(s for each in ambiguous.values() for s in each)]
            cause = f"{rivals.count(students[0])} rows are for {excerpt(min(scored))}"
        cause += "; give this file to `kb-agent course roster`"
        raise InputError(cause, file, rows[at].row.line)
    others = {student: people[student] for student in final - set(known.values())}
    for at, twin in match(claims, others).students.items():  # one student with two entries
        if at in known and differ(people[known[at]], people[twin]):
            continue
        if known.get(at) in final:
            cause = f"{known[at]!r} and {twin!r} fit the same row; if they are one student, run "
            cause += f"`kb-agent course roster --join {known[at]} {twin}`"
            raise InputError(cause, file, rows[at].row.line)
        known[at] = twin
    try:
        lms.check_assignment(claims, [_person(e) for e in results if not e.group], assignment)
    except InputError as error:
        raise InputError(error.cause, file) from None
    return {student: rows[at] for at, student in known.items()}


def _with_holds_from(
    listing: ClassList, rows: dict[str, Listed], results: list[Result], course: Course | None
) -> list[Result]:
    """The file may know what the course does not: of a namesake, or of an extension."""
    by_line = {str(each.row.line): each.who for each in listing.students}
    guessed = {e.submitter: e.uploader for e in results if e.uploader and e.submitter in rows}
    sure, unsure = match(list(guessed.values()), by_line)
    holds = {}
    for at, student in enumerate(guessed):
        lines = unsure.get(at, [sure[at]] if at in sure else [])
        if others := [line for line in lines if line != str(rows[student].row.line)]:
            cause = f"only a name ties the work to this student, and line {others[0]} has it too"
            holds[student] = Hold(Reason.NAMESAKE, cause)
    if course and any(each.late_penalty for each in results):
        dates = listing.due_dates(course.timezone)
        for each in results:
            own = dates.get(rows[each.student.id].row.line) if each.student.id in rows else None
            if each.late_penalty and each.due and own and own > each.due + timedelta(minutes=1):
                cause = "this file gives an extension that the course lacks; use it as TIMES.csv"
                holds.setdefault(each.submitter, Hold(Reason.LATENESS, cause))
    return [
        replace(each, holds=[holds[each.submitter]])
        if each.submitter in holds and each.is_final and not each.is_given
        else each
        for each in results
    ]


def _unmatched(
    lms: System, listing: ClassList, rows: dict[str, Listed], results: list[Result]
) -> list[str]:
    """What to say of scores without a row, and of rows without a score."""
    shared = {each.shared_from for each in results if each.student.id in rows}
    final = [each.student.id for each in results if each.is_final]
    absent = [student for student in final if student not in rows.keys() | shared]
    told = [each.student.id for each in results if each.is_final or each.holds]
    lines = {rows[student].row.line for student in told if student in rows}
    left = [excerpt(str(each.who)) for each in listing.students if each.row.line not in lines]
    return [
        f"{what}: {first_few(students, 20)}"
        for what, students in (
            (f"graded, but not in {lms}'s {lms.gradebook}", absent),
            ("no score, so left as they were", left),
        )
        if students
    ]


def _text(lms: System, table: Table, ours: ScoreColumn, left_out: set[int]) -> str:
    wanted = [at for at, title in enumerate(table.header) if at == ours.at or lms.goes_back(title)]
    exact = {at for at in wanted if lms.is_imported_as_is(table.header[at])}
    lines = [[inert(table.header[at]) for at in wanted]]
    for row in (row for row in table.rows if row.line not in left_out):
        lines.append([row.as_saved[at] if at in exact else inert(row.cells[at]) for at in wanted])
    return csv_text(lines, table.delimiter, as_is=True)


def _decimal_mark(table: Table) -> str:
    """The mark that the file's numbers have, or else the one that its delimiter implies."""
    numbers = [cell for row in table.rows for cell in row.cells if NUMBER.fullmatch(cell.strip())]
    commas, points = (sum(mark in number for number in numbers) for mark in ",.")
    return "," if commas > points or (not points and table.delimiter == ";") else "."
