"""`course export`: results as CSV, plain or filled into the gradebook that a system exported."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from os import PathLike
from typing import NamedTuple

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.intake.class_lists import ClassList, Listed
from kb_agent.grading.intake.identities import PARTICIPANT, Identity, differ, match
from kb_agent.grading.intake.lms_names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from kb_agent.grading.intake.tables import Table, heading
from kb_agent.grading.roster import identity_of
from kb_agent.grading.scores import Result

_COLUMNS = (
    *("assignment", "student", "status", "score", "max_score", "late_penalty", "awaiting_manual"),
    *("last_name", "first_name", "email", "lms_user_id", "notes"),
)
# The columns that say who a student is. They go back with the scores, and no other column does.
_WHO = {
    CANVAS: "student lastname firstname id sisuserid sisloginid integrationid rootaccount section",
    BLACKBOARD: "lastname firstname username studentid lastaccess availability childcourseid",
    BRIGHTSPACE: "orgdefinedid username lastname firstname email endoflineindicator",
}
# How each system heads a column of scores.
_SCORES = {
    CANVAS: r"(?!notes$|.*(current|final|override) (score|points|grade|status)$)"
    r"(?P<title>.+?)( \(\d+\))?",
    BLACKBOARD: r"(?P<title>.+?) ?(\[total pts: (?P<most>[\d.,]+)? ?(?P<shown>.*?)\])? ?(\| ?\d+)?",
    BRIGHTSPACE: r"(?P<title>.+?) points grade( ?<(.*maxpoints: ?(?P<most>[\d.,]+))?.*>)?",
}
_EXCUSED = ("ex", "na", "excused", "exempt", "exempted")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?")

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
    """What Canvas, Moodle, Blackboard or Brightspace exported, filled in and ready to import.

    Other assignments' columns are left out, as importing them would undo newer grades.
    """
    if system and (system := system.capitalize()) not in (MOODLE, *_WHO):
        raise InputError(f"{excerpt(system)} is not one of {', '.join([MOODLE, *_WHO])}")
    listing = ClassList.read(gradebook, assignment, system)
    if (system := listing.system) is None:
        raise InputError("cannot tell which system this gradebook is from", gradebook)
    table, ours = listing.table, _column(listing, system, column or assignment)
    most, factor = results[0].max_score if results else 0.0, 1.0
    if scale:
        if not ours.most or not most:
            raise InputError("--scale needs the assignment's points, which are not here", gradebook)
        factor = ours.most / most
    elif ours.most is not None and most and abs(ours.most - most) > 0.005:
        warn(f"{system} has {ours.most:g} points possible, and we have {most:g}; see --scale")
    rows, decimal = _rows_of(listing, assignment, results), _decimal_mark(table)
    graded = [each for each in results if each.score is not None]
    scores = {rows[e.student.id].row.line: e.score for e in graded if e.student.id in rows}
    locked, kept, left = table.place(["gradecanbechanged"]), [], []
    for each in listing.students:
        cells, score = each.row.cells, scores.get(each.row.line)
        name = excerpt(str(each.who))
        if score is None:
            left.append(name)
        elif heading(cells[ours.at]) in _EXCUSED:
            kept.append(f"{name} ({cells[ours.at].strip()})")
        elif locked is not None and heading(cells[locked]) == "no":
            kept.append(f"{name} (locked)")
        else:
            cells[ours.at] = figure(round(score * factor, 2)).replace(".", decimal)
    shared = {each.shared_from for each in graded if each.student.id in rows}
    if absent := [e.student.id for e in graded if e.student.id not in rows.keys() | shared]:
        warn(f"graded, but not in {system}'s gradebook: {first_few(absent, 20)}")
    if kept:
        warn(f"graded, but left as {system} has them: {first_few(kept, 20)}")
    if left:
        warn(f"no score, so left as they were: {first_few(left, 20)}")
    wanted = [
        at
        for at, title in enumerate(table.header)
        if at == ours.at or system == MOODLE or heading(title) in _WHO[system].split()
    ]
    lines = [table.header, *(row.cells for row in table.rows)]
    return csv_text([[cells[at] for at in wanted] for cells in lines], table.delimiter)


class _Column(NamedTuple):
    at: int
    most: float | None  # the points that the system has for the assignment


def _column(listing: ClassList, system: str, name: str) -> _Column:
    """The one column that has this name, with or without the system's additions or a subtitle."""
    table = listing.table
    if system == MOODLE:  # a worksheet is of one assignment
        at, most = table.place(["grade"]), table.place(["maximumgrade"])
        if at is None or table.place(["scale"]) is not None:
            raise InputError("this worksheet has no column for a grade in points", table.file)
        points = (_number(row.cells[most]) for row in table.rows if most is not None)
        return _Column(at, next(points, None))
    choices = {
        at: found
        for at, title in enumerate(table.header)
        if heading(title) not in ("", *_WHO[system].split())
        and (found := re.fullmatch(_SCORES[system], _plain(title)[:500]))
    }
    words = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", _plain(name))))
    fits = [at for at, found in choices.items() if found[0] == _plain(name)]
    for pattern in (words, rf"(.*\W)?{words}(?![.,]\d)(\W.*)?"):
        fits = fits or [
            at for at, found in choices.items() if re.fullmatch(pattern, found["title"])
        ]
    if len(fits) != 1:
        titles = first_few([repr(table.header[at]) for at in fits or choices], 12) or "none"
        problem = "several columns are" if fits else "no column is"
        cause = f"{problem} called {excerpt(name)}; choose with --column from: {titles}"
        raise InputError(cause, table.file)
    facts = choices[at := fits[0]].groupdict()
    if facts.get("shown") not in (None, "", "score"):
        cause = f"{table.header[at]!r} does not hold points; set its primary display to Score"
        raise InputError(cause, table.file)
    possible = (r.cells[at] for r in table.rows if "pointspossible" in map(heading, r.cells))
    return _Column(at, _number(facts.get("most") or next(possible, "")))


def _rows_of(listing: ClassList, assignment: str, results: list[Result]) -> dict[str, Listed]:
    """Each student's row. There must be no doubt about those who have a score."""
    file, rows = listing.table.file, listing.students
    people = {each.student.id: each.known_as or identity_of(each.student) for each in results}
    graded = {each.student.id for each in results if each.score is not None}
    claims = [each.who for each in rows]
    known, doubts = match(claims, people)
    for at, students in doubts.items():
        if not (scored := graded.intersection(students)):
            continue
        if len(students) > 1:
            cause = f"{' and '.join(map(repr, students))} fit the same row"
        else:
            rivals = [*known.values(), *(s for each in doubts.values() for s in each)]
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
    if listing.system == MOODLE:
        _check_worksheet(
            listing, assignment, [people[e.student.id] for e in results if not e.group]
        )
    return {student: rows[at] for at, student in known.items()}


def _check_worksheet(listing: ClassList, assignment: str, people: list[Identity]) -> None:
    """A worksheet does not name its assignment, but it numbers the students as its download did."""
    kind = PARTICIPANT + assignment
    rows = {each.who.keys.get(kind): each.who for each in listing.students}
    senders = [who for who in people if kind in who.keys]
    same = [
        who
        for who in senders
        if (row := rows.get(who.keys[kind])) and match([row], {who.id: who}).students
    ]
    if 2 * len(same) < len(senders):
        cause = f"these are not the participants who handed in {assignment}: is this its worksheet?"
        raise InputError(cause, listing.table.file)


def _number(text: str) -> float | None:
    text = re.sub(r"[.,](?=\d{3}[.,])", "", text.strip())  # 1,000.00
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _decimal_mark(table: Table) -> str:
    """The mark that the file's numbers have, or else the one that its delimiter implies."""
    numbers = [cell for row in table.rows for cell in row.cells if _NUMBER.fullmatch(cell.strip())]
    commas, points = (sum(mark in number for number in numbers) for mark in ",.")
    return "," if commas > points or (not points and table.delimiter == ";") else "."


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").split()).casefold()


def csv_text(rows: list[list[str]], delimiter: str) -> str:
    """Rows as CSV that a spreadsheet opens with every text as text."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([_inert(cell) for cell in row] for row in rows)
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text  # or Excel would misread the names


def _inert(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    harmless = _NUMBER.fullmatch(cell.strip()) or cell == "-"  # Moodle's mark for nothing
    return "'" + cell if formula and not harmless else cell
