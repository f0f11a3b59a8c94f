"""`kb-agent learn`: the learner's notebooks."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import printable


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command(context_settings={"allow_extra_args": True})(learn)


def learn(
    context: typer.Context,
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="The folder for your work; by default, kb-agent-notebooks."
        ),
    ] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Start JupyterLab.")] = True,
) -> None:
    """Copy the notebooks to a folder, keeping any work there, and open them.

    Your answers are carried over into a notebook that has been corrected.
    Options after DIR and "--" go to JupyterLab.
    """
    from kb_agent.notebook.learning import (
        copy_notebooks,
        correct_notebooks,
        notebooks_folder,
        open_lab,
    )

    folder = notebooks_folder(folder)
    copied = copy_notebooks(folder)
    news = f"Files added: {len(copied)}." if copied else "Nothing was added."
    print(printable(f"Your notebooks are in {folder.resolve()}. {news}"))
    for correction in correct_notebooks(folder):
        print(printable(correction))
    if launch:
        raise typer.Exit(open_lab(folder, context.args))
