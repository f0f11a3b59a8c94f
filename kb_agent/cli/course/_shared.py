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
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would happen; change nothing.")]


def say(line: str) -> None:
    """Print one line, whatever a student put in it."""
    print(printable(line))


def tally(words: Iterable[str]) -> str:
    """Such as "3 new, 1 refused"."""
    return ", ".join(f"{count} {word}" for word, count in Counter(words).most_common())


def statuses(results: "list[Result]") -> str:
    """How many students have each status."""
    return tally(each.status for each in results) or "No students"


def warn_of_manual_work(results: "list[Result]") -> None:
    """Say so if a person has still to grade something, or to say when some work came."""
    if waiting := sum(each.awaiting_manual for each in results if not each.shared_from):
        warn(f"written answers to grade in Formgrader: {waiting}; the scores are not final")
    if untimed := [each.student.id for each in results if each.awaiting_time]:
        names = ", ".join(untimed[:10]) + " and others" * (len(untimed) > 10)
        warn(
            f"no late penalty was worked out for {names}, for lack of a time; "
            "`kb-agent course collect ASSIGNMENT TIMES.csv` gives the times"
        )
