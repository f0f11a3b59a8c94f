"""The arguments and the output that the instructor's commands have in common."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb_agent.cli._output import printable, warn

if TYPE_CHECKING:
    from kb_agent.grading.scores import Result

Name = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="Such as ex0.")]
Folder = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course's folder.")]
Questions = Annotated[
    str, typer.Option(metavar="LIST", help="Kinds and levels, such as safe-squares:2,entails:1.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would happen; change nothing.")]


def say(line: str) -> None:
    """Print one line, whatever a student put in it."""
    print(printable(line))


def tally(words: Iterable[str]) -> str:
    """Such as "3 new, 1 refused"."""
    return ", ".join(f"{count} {word}" for word, count in Counter(words).most_common())


def statuses(results: "list[Result]") -> str:
    """How many students have each status, and how many are held."""
    held = sum(bool(each.holds) for each in results)
    return (tally(each.status for each in results) or "No students") + f"; {held} held" * (held > 0)


def list_results(results: "list[Result]") -> None:
    """A line for each student."""
    from kb_agent.grading.reports.spreadsheets import figure

    width = min(40, max((len(each.student.id) for each in results), default=0))
    for each in results:
        score = "" if each.score is None else f"{figure(each.score)}/{figure(each.max_score)}"
        held = [f"held ({', '.join(dict.fromkeys(h.reason for h in each.holds))})"] * any(
            each.holds
        )
        notes = "; ".join([*held, *each.adjusted, *each.notes])
        say(f"{each.student.id:{width}}  {each.status:10}  {score:>9}  {notes}".rstrip())


def warn_of_holds(assignment: str, results: "list[Result]", *, named: bool = False) -> None:
    """Say whose scores are not final, why, and what settles that."""
    from kb_agent.grading.reports.wording import list_of_holds

    for line in list_of_holds(assignment, results):
        warn(f"{assignment}: {line}" if named else line)
