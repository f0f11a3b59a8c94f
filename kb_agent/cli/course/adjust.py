"""`kb-agent course adjust`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli.course._shared import Folder, Name, list_results, say, warn_of_holds


def adjust(
    assignment: Name,
    student: Annotated[
        str, typer.Argument(help="An id, an email address or a name; or all, to accept or undo.")
    ],
    decision: Annotated[
        str, typer.Argument(help="A score such as 85 or 85%, excuse, accept, or undo.")
    ],
    why: Annotated[
        str, typer.Option(metavar="TEXT", help="Kept in the plain table. Students do not see it.")
    ] = "",
    reason: Annotated[
        str | None, typer.Option(metavar="WORD", help="Accept only this hold, such as lateness.")
    ] = None,
    course: Folder = Path(),
) -> None:
    """Give a score, excuse a student, or accept a score that is held. It outlasts regrading."""
    from kb_agent.grading import adjustments
    from kb_agent.grading.course import Course

    home = Course(course)
    changed = adjustments.adjust(home, assignment, student, decision, why, reason=reason)
    list_results(changed)
    say(f"Results changed: {len(changed)}.")
    if len(changed) == 1 and changed[0].group and changed[0].is_given:
        say(f"This is for {changed[0].student.id} alone, and not for the rest of the group.")
    warn_of_holds(home.assignment_called(assignment), changed)
