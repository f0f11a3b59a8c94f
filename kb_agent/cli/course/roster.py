"""`kb-agent course roster`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, say
from kb_agent.files import InputError, first_few

if TYPE_CHECKING:
    from kb_agent.grading.intake.enroll import Enrolled


def roster(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A class list, or a system's gradebook, as CSV."),
    ] = None,
    course: Folder = Path(),
    assignment: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The file's groups are for this one only. May repeat."),
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="This student has left. May repeat.")
    ] = None,
    join: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="ID OTHER", help="These two entries are one student: the first."),
    ] = None,
    restore: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Undo --drop or --join. May repeat.")
    ] = None,
) -> None:
    """Take in the class and its groups, drop a student, or join two entries."""
    from kb_agent.grading.course import Course
    from kb_agent.grading.intake.enroll import change_roster, import_roster

    if (file is None) != bool(drop or join or restore):
        raise InputError("give either a class list, or --drop, --join or --restore")
    home = Course(course)
    if file is None:
        for line in change_roster(home, drop=drop or (), restore=restore or (), join=join):
            say(line)
    else:
        _report(import_roster(home, file, assignment or ()), file, assignment)


def _report(done: "Enrolled", file: Path, assignments: list[str] | None) -> None:
    for group, members in done.groups.items():
        say(f"Group {group}: {', '.join(members)}")
    source = f"{done.system}'s gradebook" if done.system else "a class list"
    say(f"Read {source}: {len(done.added)} added, {len(done.joined)} already known.")
    if done.groups:
        scope = ", ".join(assignments or ["every assignment that has no work yet"])
        say(f"Each group has one submission and one score in {scope}.")
    if not done.encoding.startswith("utf"):
        warn(
            f"{file.name} is not Unicode, and was read as {done.encoding} (Western European); "
            'if any name looks wrong, save it as "CSV UTF-8" and take it in again'
        )
    if done.nameless and not done.groups:
        warn("no names were read; head their columns name, or first name and last name")
    if done.individual:
        names = ", ".join(done.individual)
        warn(f"work is already in for {names}, so these groups hold there only with --assignment")
    if done.left:
        warn(f"no longer on the list: {first_few(done.left, 30)}; if they have left, --drop them")
    if done.dropped:
        warn(f"on the list, but dropped: {', '.join(done.dropped)}; --restore brings them back")
    if done.unlisted:
        names = ", ".join(done.unlisted)
        warn(f"handed in work, but on no class list: {names}; --join or --drop settles that")
