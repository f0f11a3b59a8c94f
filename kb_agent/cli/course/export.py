"""`kb-agent course export`."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, say, statuses, warn_of_manual_work
from kb_agent.files import InputError, write_whole
from kb_agent.grading.lms import SYSTEMS


def _with_each_system(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each system, in place of its `**gradebooks`."""
    *plain, _ = signature(command).parameters.values()
    options = [
        Parameter(
            system.name.lower(),
            Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                Path | None,
                typer.Option(
                    metavar="FILE.csv", help=f"Fill in this {system.gradebook} from {system}."
                ),
            ],
        )
        for system in sorted(SYSTEMS, key=str)
    ]
    vars(command)["__signature__"] = Signature([*plain, *options])
    return command


@_with_each_system
def export(
    assignment: Name,
    course: Folder = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="By default, standard output.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The system's name for the assignment, if it is another.")
    ] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Convert scores to the system's points.")
    ] = False,
    **gradebooks: Path | None,
) -> None:
    """Write each student's status and score as CSV."""
    from kb_agent import grading

    given = [(system, file) for system, file in gradebooks.items() if file is not None]
    if len(given) > 1:
        raise InputError(f"give only one of --{' and --'.join(dict(given))}")
    if not given and (column or scale):
        raise InputError("--column and --scale need a system's gradebook")
    home = grading.Course(course)
    assignment = home.assignment_called(assignment)
    results = grading.results(home, assignment)
    text = grading.as_csv(assignment, results)
    for system, file in given:
        text = grading.fill_gradebook(
            file, assignment, results, system=system, column=column, scale=scale, warn=warn
        )
    if out is None:
        print(text.removeprefix("\ufeff").replace("\r\n", "\n"), end="")
    else:
        write_whole(out, text)
        say(f"Wrote {out}: {statuses(results)}.")
    if any(each.status == "error" for each in results):
        warn("some work has the status error, and no score; run `kb-agent course grade`")
    warn_of_manual_work(results)
