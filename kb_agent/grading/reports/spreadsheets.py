"""`course export`: results as CSV, plain or filled into the gradebook that a system exported."""

import csv
import io
from collections.abc import Callable, Iterable
from os import PathLike

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.lms import system_called
from kb_agent.grading.lms.class_lists import ClassList, Listed
from kb_agent.grading.lms.identities import differ, match
from kb_agent.grading.lms.tables import NUMBER, Table, heading
from kb_agent.grading.roster import identity_of
from kb_agent.grading.scores import Result

_COLUMNS = (
    *("assignment", "student", "status", "score", "max_score", "late_penalty", "awaiting_manual"),
    *("last_name", "first_name", "email", "lms_user_id", "notes"),
)
_EXCUSED = ("ex", "na", "excused", "exempt", "exempted")

Warn = Callable[[str], None]


def as_csv(assignment: str, results: Iterable[Result]) -> str:
    """One row a student. The score is empty, and never 0, unless the work was graded."""
    rows: list[list[str]] = [list(_COLUMNS)]
    for each in results:
        numbers = map(figure, (each.score, each.max_score, each.late_penalty, each.awaiting_manual))
        person = [fact or "" for fact in each.student[1:]]
        rows.append(
            [assignment, each.student.id, each.status, *numbers, *person, "; ".join(each.notes)]
        )
    return csv_text(rows, ",")


def figure(number: float | None) -> str:
    """A score, without the noise that adding floats leaves."""
    return "" if number is None else f"{number:.4f}".rstrip("0").rstrip(".")


def fill_gradebook(
    gradebook: str | PathLike[str],
    assignment: str,
    results: list[Result],
    *,
    system: str | None = None,
    column: str | None = None,
    scale: bool = False,
    warn: Warn = lambda message: None,
) -> str:
    """What a system exported, filled in and ready to import.

    Other assignments' columns are left out, as importing them would undo newer grades.
    """
    listing = ClassList.read(gradebook, assignment, system_called(system) if system else None)
    if (lms := listing.system) is None:
        raise InputError("cannot tell which system this gradebook is from", gradebook)
    table, ours = listing.table, lms.score_column(listing.table, column or assignment)
    most, factor = results[0].max_score if results else 0.0, 1.0
    if scale:
        if not ours.most or not most:
            raise InputError("--scale needs the assignment's points, which are not here", gradebook)
        factor = ours.most / most
    elif ours.most is not None and most and abs(ours.most - most) > 0.005:
        warn(f"{lms} has {ours.most:g} points possible, and we have {most:g}; see --scale")
    rows, decimal = _rows_of(listing, assignment, results), _decimal_mark(table)
    graded = [each for each in results if each.score is not None]
    scores = {rows[e.student.id].row.line: e.score for e in graded if e.student.id in rows}
    kept, left = [], []
    for each in listing.students:
        cells, score = each.row.cells, scores.get(each.row.line)
        name = excerpt(str(each.who))
        if score is None:
            left.append(name)
        elif heading(cells[ours.at]) in _EXCUSED:
            kept.append(f"{name} ({cells[ours.at].strip()})")
        elif lms.is_locked(table, each.row):
            kept.append(f"{name} (locked)")
        else:
            cells[ours.at] = figure(round(score * factor, 2)).replace(".", decimal)
    shared = {each.shared_from for each in graded if each.student.id in rows}
    if absent := [e.student.id for e in graded if e.student.id not in rows.keys() | shared]:
        warn(f"graded, but not in {lms}'s gradebook: {first_few(absent, 20)}")
    if kept:
        warn(f"graded, but left as {lms} has them: {first_few(kept, 20)}")
    if left:
        warn(f"no score, so left as they were: {first_few(left, 20)}")
    wanted = [at for at, title in enumerate(table.header) if at == ours.at or lms.goes_back(title)]
    lines = [table.header, *(row.cells for row in table.rows)]
    return csv_text([[cells[at] for at in wanted] for cells in lines], table.delimiter)


def _rows_of(listing: ClassList, assignment: str, results: list[Result]) -> dict[str, Listed]:
    """Each student's row. There must be no doubt about those who have a score."""
    file, rows = listing.table.file, listing.students
    people = {each.student.id: each.known_as or identity_of(each.student) for each in results}
    graded = {each.student.id for each in results if each.score is not None}
    claims = [each.who for each in rows]
    known, ambiguous = match(claims, people)
    for at, students in ambiguous.items():
        if not (scored := graded.intersection(students)):
            continue
        if len(students) > 1:
            cause = f"{' and '.join(map(repr, students))} fit the same row"
        else:
            rivals = [*known.values(), *(s for each in ambiguous.values() for s in each)]
            cause = f"{rivals.count(students[0])} rows are for {excerpt(min(scored))}"
        raise InputError(
            f"{cause}; `kb-agent course roster` can tell us more", file, rows[at].row.line
        )
    others = {student: people[student] for student in graded - set(known.values())}
    for at, twin in match(claims, others).students.items():  # one student with two entries
        if at in known and differ(people[known[at]], people[twin]):
            continue
        if known.get(at) in graded:
            cause = f"{known[at]!r} and {twin!r} fit the same row"
            raise InputError(cause, file, rows[at].row.line)
        known[at] = twin
    if listing.system:
        alone = [people[each.student.id] for each in results if not each.group]
        try:
            listing.system.check_assignment(claims, alone, assignment)
        except InputError as error:
            raise InputError(error.cause, file) from None
    return {student: rows[at] for at, student in known.items()}


def _decimal_mark(table: Table) -> str:
    """The mark that the file's numbers have, or else the one that its delimiter implies."""
    numbers = [cell for row in table.rows for cell in row.cells if NUMBER.fullmatch(cell.strip())]
    commas, points = (sum(mark in number for number in numbers) for mark in ",.")
    return "," if commas > points or (not points and table.delimiter == ";") else "."


def csv_text(rows: list[list[str]], delimiter: str) -> str:
    """Rows as CSV that a spreadsheet opens with every text as text."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([_inert(cell) for cell in row] for row in rows)
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text  # or Excel would misread the names


def _inert(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    harmless = NUMBER.fullmatch(cell.strip()) or cell == "-"  # a common mark for nothing
    return "'" + cell if formula and not harmless else cell
