"""`kb-agent course`: the instructor's commands. The module NAME has the function NAME."""

import pkgutil
from importlib import import_module

import typer

_TERM = (
    "init",
    "roster",
    "release",
    "due",
    "collect",
    "grade",
    "adjust",
    "export",
    "feedback",
    "report",
)


def register(app: typer.Typer) -> None:
    """Add the group of commands: those of every term in their order, and then the others."""
    group = typer.Typer(no_args_is_help=True, help="Set up a course, and grade a class.")
    names = [each.name for each in pkgutil.iter_modules(__path__) if not each.name.startswith("_")]
    for name in sorted(names, key=lambda name: (*_TERM, name).index(name)):
        group.command()(getattr(import_module(f"{__name__}.{name}"), name))
    app.add_typer(group, name="course")
