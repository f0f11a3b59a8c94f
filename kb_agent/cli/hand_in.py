"""`kb-agent hand-in`: the student's zip."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import printable, warn


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command("hand-in")(hand_in)


def hand_in(
    assignment: Annotated[str, typer.Argument(help="Such as ex0.")],
    folder: Annotated[
        Path, typer.Option("--from", metavar="DIR", help="Where your notebooks are.")
    ] = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="By default, such as Ex0.zip.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Go on even if a notebook is absent.")
    ] = False,
    run: Annotated[bool, typer.Option(help="Try the zip on the visible tests.")] = True,
) -> None:
    """Build the zip to upload, and check it."""
    from kb_agent.notebook import handing_in

    made = handing_in.hand_in(assignment, folder, out, partial=partial, run=run)
    for note in made.notes:
        warn(note)
    for line in [*made.verdicts(), made.ending()]:
        print(printable(line))
