"""What `course exam` and `course quiz` have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from kb_agent.files import InputError

Title = Annotated[str, typer.Argument(metavar="NAME", help="Such as Midterm.")]
Points = Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="For each question.")]


@contextmanager
def needs_the_extra() -> Iterator[None]:
    """Say what to install, if an import fails for lack of it."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = 'in a clone of kb-agent, run: pip install ".[exams]"'
        raise InputError(f"{error.name} is not installed; {advice}") from None
