"""`kb-agent course feedback`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, say, warn_of_holds
from kb_agent.cli.course.grade import Walled


def feedback(
    assignment: Name,
    course: Folder = Path(),
    bundle: Annotated[
        Path | None,
        typer.Option("--zip", metavar="FILE.zip", help="Also bundle the pages for the LMS."),
    ] = None,
    sandbox: Walled = True,
) -> None:
    """Write each student's feedback: why each point was lost, and nothing of a hidden test."""
    from kb_agent.grading.course import Course
    from kb_agent.grading.lms import SYSTEMS
    from kb_agent.grading.reports.feedback import write_feedback
    from kb_agent.grading.scores import results

    home = Course(course)
    students = write_feedback(home, assignment, bundle, sandbox=sandbox, warn=warn)
    say(f"Wrote feedback in {home.root / home.layout.feedback_directory}: {len(students)} graded.")
    if bundle is not None:
        routes = [f"{each}'s {each.feedback_route}" for each in SYSTEMS if each.feedback_route]
        say(f"Wrote {bundle}, for {', or '.join(routes)}.")
    name = home.assignment_called(assignment)
    warn_of_holds(name, results(home, name))
