"""`kb-agent course upgrade`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli.course._shared import DryRun, Folder, say


def upgrade(
    course: Folder = Path(),
    take: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take the package's, even over your edits. May repeat."),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Bring in this release's lessons. Masters that you have edited stay as they are."""
    from kb_agent import grading
    from kb_agent.files import first_few
    from kb_agent.files.bundled import bundled

    done = grading.upgrade_course(grading.Course(course), take=take or (), dry_run=dry_run)
    plain = {
        "current": "up to date",
        "added": "added, unreleased; `kb-agent course release` hands it out",
        "deleted": "you deleted it; --take brings it back",
    }
    for each in done:
        if each.state in plain:
            say(f"{each.name}: {plain[each.state]}")
        if each.updated:
            files = sorted(each.updated, key=lambda file: not file.endswith(".ipynb"))
            say(f"{each.name}: out of date, and updated: {first_few(files, 3)}")
        for file, why in each.kept.items():
            say(f"{each.name}: out of date, but kept: {file}, as {why}")
        if each.to_regrade:
            command = f"`kb-agent course grade {each.name}`"
            say(f"{each.name}: scores from older tests: {each.to_regrade}; {command} regrades them")
    if any(each.kept for each in done):
        say(f"The new masters are in {bundled('course') / 'source'}; --take NAME takes them.")
    if dry_run:
        say("This was a dry run: nothing was changed.")
