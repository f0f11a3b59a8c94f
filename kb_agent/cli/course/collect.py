"""`kb-agent course collect`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import DryRun, Folder, Name, say, tally


def collect(
    assignment: Name,
    path: Annotated[
        Path, typer.Argument(help="A system's download, a folder of work, or a CSV of times.")
    ],
    course: Folder = Path(),
    times: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv", help="When each student handed in, or the system's worksheet."
        ),
    ] = None,
    pattern: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="How to read the names, as in '(?P<student>\\w+)-'."),
    ] = None,
    dry_run: DryRun = False,
    new_students: Annotated[
        bool, typer.Option("--new-students", help="Go on even if most are not on the roster.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Take work that seems older than what is there.")
    ] = False,
) -> None:
    """Take a download of the class's work into submitted/."""
    from kb_agent import grading
    from kb_agent.grading.storage.times import written

    home = grading.Course(course)
    collected = grading.collect(
        *(home, assignment, path),
        times=times,
        pattern=pattern,
        dry_run=dry_run,
        new_students=new_students,
        force=force,
    )
    for each in collected:
        facts = [f"from {', '.join(each.sources)}"] if dry_run and each.sources else []
        facts += [written(each.time, home.timezone)] if dry_run and each.time else []
        line = f"{each.name}: {each.change}: {'; '.join(facts + each.notes)}"
        if each.has_warning or each.change in ("refused", "skipped"):
            warn(line)
        elif facts or each.notes:
            say(line)
    counts = tally(each.change for each in collected) or "nothing"
    say(f"A dry run, so nothing was changed: {counts}." if dry_run else f"Collected: {counts}.")
