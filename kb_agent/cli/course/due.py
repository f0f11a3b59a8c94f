"""`kb-agent course due`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, say


def due(
    assignment: Name,
    when: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WHEN]",
            help="Such as 2030-01-31 23:59, or none. Leave it out to see the dates.",
        ),
    ] = None,
    course: Folder = Path(),
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Give this student an extension until WHEN.")
    ] = None,
) -> None:
    """Set the due date, or one student's, in the course's time zone."""
    from kb_agent import grading
    from kb_agent.grading.storage.times import written

    home, text = grading.Course(course), " ".join(when or [])
    name, zone = home.assignment_called(assignment), home.timezone
    if when:
        dates = grading.set_due(home, name, None if text.lower() == "none" else text, student)
    else:
        dates = grading.due_dates(home, name)
    everyone = f"is due {written(dates.everyone, zone)}" if dates.everyone else "has no due date"
    say(f"{name} {everyone}.")
    for who, own in dates.extensions.items():
        say(f"{who} has until {written(own, zone)}.")
    if when and zone.key == "UTC" and not home.config.Term.get("timezone"):
        warn("the course has no time zone, so it uses UTC; set c.Term.timezone in its settings")
