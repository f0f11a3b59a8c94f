"""`kb-agent course init`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import say


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course is to be.")],
    course_id: Annotated[
        str | None, typer.Option("--id", help="The course id; by default, the folder's name.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="For due dates, such as Europe/Paris.")
    ] = None,
) -> None:
    """Make a ready nbgrader course. Nothing that is already there is overwritten."""
    from kb_agent import grading
    from kb_agent.grading.setup.releasing import not_as_released

    released = grading.init_course(folder, course_id, timezone=timezone)
    course = grading.Course(folder)
    if course_id not in (None, course.layout.course_id):
        warn("--id was not used, because nbgrader_config.py was already there")
    if timezone not in (None, course.config.Term.get("timezone")):
        warn("--timezone was not used; set c.Term.timezone in nbgrader_config.py")
    say(f"The course {course.layout.course_id} is ready in {course.root}")
    if released:
        say(f"Released: {', '.join(released)}")
    for name, why in not_as_released(
        course, [n for n in course.assignments() if n not in released]
    ):
        say(f"{name}: {why}; see `kb-agent course release {name}`")
    say("Start `jupyter lab` or `nbgrader` in that folder. Keep its seed.txt to yourself.")
