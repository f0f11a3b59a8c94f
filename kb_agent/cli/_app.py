"""Gathers the commands, and turns bad input into one line and exit status 2."""

import gc
import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from kb_agent import __version__
from kb_agent.cli._interrupts import end_if_interrupted, stop_on_ctrl_c
from kb_agent.cli._output import BAD_INPUT, WORKER_DIED, complain
from kb_agent.files import InputError


def build() -> typer.Typer:
    """The application, with every command in this package."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            importlib.import_module(f"kb_agent.cli.{module.name}").register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run one command. Always ends by raising SystemExit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    if arguments is None:  # the process is ours, and not that of a program which called us
        stop_on_ctrl_c()
        gc.set_threshold(100_000)  # or collecting takes a second while nbgrader is imported
    try:
        try:
            command = typer.main.get_command(build())
            _unlabel_flags(command)
            command(arguments, prog_name="kb-agent")
        finally:
            end_if_interrupted()
    except (InputError, OSError) as error:
        complain(f"error: {error}")
        sys.exit(WORKER_DIED if isinstance(error, ChildProcessError) else BAD_INPUT)


def _unlabel_flags(command: Any) -> None:
    """A flag takes no value, but Typer's help would show <bool> after it."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _unlabel_flags(subcommand)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"kb-agent {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Learn and teach knowledge-based agents: logic, behavior trees and planning."""
