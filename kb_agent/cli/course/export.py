"""`kb-agent course export`."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import complain, warn
from kb_agent.cli.course._shared import Folder, say, statuses, warn_of_holds
from kb_agent.files import InputError
from kb_agent.grading.lms import SYSTEMS, system_called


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
    assignment: Annotated[
        str | None,
        typer.Argument(
            metavar="[ASSIGNMENT]", help="Such as ex0. Without one, a table of them all."
        ),
    ] = None,
    course: Folder = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="By default, standard output.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The system's name for the assignment, if it is another.")
    ] = None,
    scale: Annotated[
        bool | None, typer.Option(help="Convert scores to the system's points, if those differ.")
    ] = None,
    overwrite: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Replace a grade that a person typed. May be all."),
    ] = None,
    **gradebooks: Path | None,
) -> None:
    """Write the scores as CSV. A system's file gets only those that are final."""
    from kb_agent.grading.course import Course
    from kb_agent.grading.reports.lms_export import fill_gradebook
    from kb_agent.grading.reports.spreadsheets import term_as_csv
    from kb_agent.grading.scores import results, term_results
    from kb_agent.grading.storage.secrecy import write_private

    given = [(system, file) for system, file in gradebooks.items() if file is not None]
    if len(given) > 1:
        raise InputError(f"give only one of --{' and --'.join(dict(given))}")
    if not given and (column or scale or overwrite):
        raise InputError("--column, --scale and --overwrite need a system's gradebook")
    if given and assignment is None:
        raise InputError(f"--{given[0][0]} fills in one assignment's column: name the assignment")
    if out and any(out.exists() and file.exists() and out.samefile(file) for _, file in given):
        raise InputError(
            "--out would replace the download with a part of it; give another name", out
        )
    home = Course(course)
    name = home.assignment_called(assignment) if assignment else ""
    term = {name: results(home, name)} if name else term_results(home)
    text, changes = term_as_csv(term), list[str]()
    for system, file in given:
        text = fill_gradebook(
            *(file, name, term[name]),
            course=home,
            system=system,
            column=column,
            scale=scale,
            overwrite=overwrite or (),
            out=out,
            warn=warn,
            say=changes.append,
        )
    if out is None:
        print(text.removeprefix("\ufeff").replace("\r\n", "\n"), end="")
    elif not given:
        write_private(out, text)
    tell = complain if out is None else say  # standard output may hold the table
    for line in changes:
        tell(line)
    if out is not None:
        everyone = [each for results in term.values() for each in results]
        say(f"Wrote {out}: {f'{len(changes)} changed' if given else statuses(everyone)}.")
    for system, _ in given:
        if advice := system_called(system).import_advice if changes else "Nothing needs importing.":
            tell(advice)
    for name in () if given else term:
        warn_of_holds(name, term[name], named=len(term) > 1)
