"""Results as a plain table, in CSV that a spreadsheet opens with every text as text."""

import csv
import io
from collections.abc import Iterable, Mapping

from kb_agent.grading.lms.tables import NUMBER
from kb_agent.grading.scores import Result

_COLUMNS = (
    *("assignment", "student", "status", "score", "max_score", "late_penalty", "awaiting_manual"),
    *("last_name", "first_name", "email", "lms_user_id", "notes", "held", "adjusted"),
)


def as_csv(assignment: str, results: Iterable[Result]) -> str:
    """One row a student. The score is empty, and never 0, unless the work was graded."""
    return term_as_csv({assignment: results})


def term_as_csv(term: Mapping[str, Iterable[Result]]) -> str:
    """The same for several assignments, one below the other."""
    rows = [_row(assignment, each) for assignment, results in term.items() for each in results]
    return csv_text([list(_COLUMNS), *rows], ",")


def _row(assignment: str, result: Result) -> list[str]:
    numbers = (result.score, result.max_score, result.late_penalty, result.awaiting_manual)
    return [
        *(assignment, result.student.id, result.status),
        *map(figure, numbers),
        *(fact or "" for fact in result.student[1:]),
        *("; ".join(map(str, texts)) for texts in (result.notes, result.holds, result.adjusted)),
    ]


def figure(number: float | None) -> str:
    """A score, without the noise that adding floats leaves."""
    return "" if number is None else f"{number:.4f}".rstrip("0").rstrip(".")


def csv_text(rows: list[list[str]], delimiter: str, *, as_is: bool = False) -> str:
    """Rows as CSV. Each cell is made `inert`, unless the caller has seen to that."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        row if as_is else map(inert, row) for row in rows
    )
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text  # or Excel would misread the names


def inert(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    harmless = NUMBER.fullmatch(cell.strip()) or cell == "-"  # a common mark for nothing
    return "'" + cell if formula and not harmless else cell
