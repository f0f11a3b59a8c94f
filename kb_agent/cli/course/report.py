"""`kb-agent course report`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli.course._shared import Folder, Name, say, statuses


def report(
    assignment: Name,
    course: Folder = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write it as a page.")
    ] = None,
    names: Annotated[bool, typer.Option(help="List on the page who has no final score.")] = True,
) -> None:
    """Show the spread of scores, and the tests that most students failed."""
    from kb_agent.grading.course import Course
    from kb_agent.grading.reports.class_report import class_report
    from kb_agent.grading.storage.secrecy import write_private

    made = class_report(Course(course), assignment)
    say(f"{statuses(made.results)}. {made.spread}")
    for tenth, count in enumerate(made.histogram if made.scores else []):
        bar = "#" * -(-40 * count // max(made.histogram))
        say(f"{10 * tenth:3}% up {count:5} {bar}".rstrip())
    for test in made.hardest[:10]:
        message = textwrap.shorten(test.message, 120, placeholder=" ...")
        step = f"{test.step} in {test.notebook}"
        say(f"{test.failed} of {test.taken} lost points on {step}: {message}")
    if out is not None:
        write_private(out, made.html(names=names))
        say(f"Wrote {out}")
