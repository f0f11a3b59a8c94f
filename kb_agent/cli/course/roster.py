"""`kb-agent course roster`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, say


def roster(
    file: Annotated[Path, typer.Argument(help="A class list, or a system's gradebook, as CSV.")],
    course: Folder = Path(),
    assignment: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The file's groups are for this one only. May repeat."),
    ] = None,
) -> None:
    """Take in the class, and its groups. Students who are already there are not added again."""
    from kb_agent import grading

    done = grading.import_roster(grading.Course(course), file, assignment or ())
    for group, members in done.groups.items():
        say(f"Group {group}: {', '.join(members)}")
    source = f"{done.system}'s gradebook" if done.system else "a class list"
    say(f"Read {source}: {len(done.added)} added, {len(done.joined)} already known.")
    if not done.encoding.startswith("utf"):
        warn(
            f"{file.name} is not Unicode, and was read as {done.encoding} (Western European); "
            'if any name looks wrong, save it as "CSV UTF-8" and take it in again'
        )
    if done.groups:
        scope = ", ".join(assignment or ["every assignment (--assignment narrows that)"])
        say(f"Each group has one submission and one score in {scope}.")
    if done.individual:
        names = ", ".join(done.individual)
        warn(f"work is already in for {names}, so these groups hold there only with --assignment")
    if done.unlisted:
        warn(f"handed in work, but on no class list: {', '.join(done.unlisted)}")
