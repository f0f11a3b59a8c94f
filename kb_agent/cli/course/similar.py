"""`kb-agent course similar`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, say
from kb_agent.files import InputError


def similar(
    assignment: Name,
    course: Folder = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A page (.html), or a table (.csv).")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many pairs the page shows.")] = 50,
) -> None:
    """List answers that are like a classmate's, the master's or the library's. No score changes."""
    from kb_agent.grading.course import Course
    from kb_agent.grading.similarity.report import find_similar
    from kb_agent.grading.storage.secrecy import write_private

    if out is not None and out.suffix.lower() not in (".html", ".csv"):
        raise InputError("the name must end in .html or .csv", out)
    found = find_similar(Course(course), assignment, warn=warn)
    for pair in found.pairs[: min(top, 10)]:
        say(f"{pair.similarity:4.0%}  {pair.student} and {pair.other} ({pair.summary})")
    say(f"Submissions compared: {found.students}. A likeness is no proof: read the answers.")
    if out is not None:
        write_private(out, found.csv() if out.suffix.lower() == ".csv" else found.html(top))
        say(f"Wrote {out}")
