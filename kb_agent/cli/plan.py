"""`kb-agent plan`: solve a PDDL problem."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb_agent.cli._output import LIMIT_RAN_OUT, NO_PLAN, complain
from kb_agent.files import InputError, write_whole

if TYPE_CHECKING:
    from kb_agent.planning import Result, Statistics
    from kb_agent.trace import Trace

QUIET_FOR, LOG_EVERY = 2, 5  # seconds before progress is shown, and between lines in a log
LEAST_DRAWING, MOST_DRAWING = 0.5, 1e6  # seconds; a timer takes no infinite time


class Search(StrEnum):
    """The choices for --search."""

    auto = "auto"
    forward = "forward"
    tuned = "tuned"
    textbook = "textbook"


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command(rich_help_panel="Planning")(plan)


def _list_examples(asked: bool) -> None:
    if asked:
        from kb_agent.planning import EXAMPLES, example_files

        for name in EXAMPLES:
            print(f"{name:12} {example_files(name)[0].parent}")
        raise typer.Exit


def plan(
    domain: Annotated[Path, typer.Argument(help="A PDDL domain, or the name of an example.")],
    problem: Annotated[Path | None, typer.Argument(help="A PDDL problem.")] = None,
    search: Annotated[
        Search,
        typer.Option(
            help="auto is whatever suits, forward searches states, tuned searches ground plans, "
            "and textbook is UCPOP as published."
        ),
    ] = Search.auto,
    optimal: Annotated[
        bool, typer.Option("--optimal", help="Give a cheapest plan, or none.")
    ] = False,
    time_limit: Annotated[float, typer.Option(metavar="S", help="In CPU seconds.")] = 60,
    node_limit: Annotated[
        int | None, typer.Option(metavar="N", help="In partial plans or states expanded.")
    ] = None,
    memory_limit: Annotated[float, typer.Option(metavar="MB", help="In megabytes.")] = 2000,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the plan, one action a line.")
    ] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw the partial order.")
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record the refinements, for `replay`.")
    ] = None,
    links: Annotated[
        bool, typer.Option("--links", help="Also print the causal links and orderings.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    examples: Annotated[
        bool, typer.Option("--examples", callback=_list_examples, help="List the examples.")
    ] = False,
) -> None:
    """Find a partial-order plan. Exit status 3: none exists. 4: a limit ran out."""
    from kb_agent import planning
    from kb_agent.planning.display import report

    files = _files(domain, problem)
    for target in filter(None, (out, picture, trace)):
        if target.exists() and any(file.exists() and target.samefile(file) for file in files):
            raise InputError("this is one of the PDDL files; choose another name to write", target)
    task = planning.read_pddl(*files)
    with _progress("partial plans" if search in ("tuned", "textbook") else "nodes") as progress:
        result = planning.plan(
            task,
            search=search.value,
            optimal=optimal,
            time_limit=time_limit,
            node_limit=node_limit,
            memory_limit=memory_limit,
            progress=progress,
        )
    print(json.dumps(report.as_data(result)) if as_json else report.as_text(result, links)[:-1])
    for warning in result.warnings:
        complain(f"warning: {warning}")
    _write(result, out, picture, trace)
    if not result.solved:
        raise typer.Exit(NO_PLAN if result.status == "no plan" else LIMIT_RAN_OUT)


def _files(domain: Path, problem: Path | None) -> tuple[Path, Path]:
    """The two files to read. One alone may hold both definitions."""
    from kb_agent.planning import example_files

    if problem is None and not domain.is_file() and str(domain) == domain.stem:
        return example_files(domain.name)
    return domain, problem or domain


def _write(result: "Result", out: Path | None, picture: Path | None, trace: Path | None) -> None:
    from kb_agent.planning.display import report

    if out and result.plan:
        write_whole(out, report.plan_file(result))
    if picture or trace:
        _draw(result, picture, trace)


def _draw(result: "Result", picture: Path | None, trace: Path | None) -> None:
    """A long plan's picture and trace take longer than finding it, so they get the time left."""
    from kb_agent.checks.guards import within
    from kb_agent.checks.wording import OutOfTime
    from kb_agent.planning import draw_plan
    from kb_agent.playback.sources import as_trace

    def draw() -> tuple[str, "Trace | None"]:
        svg = draw_plan(result.plan).unthemed() if picture and result.plan else ""
        return svg, as_trace(result) if trace else None

    left = min(max(result.seconds_left, LEAST_DRAWING), MOST_DRAWING)
    try:
        svg, recorded = within(left, draw) if result.plan else draw()
    except OutOfTime:
        names = " or ".join(str(path) for path in (picture, trace) if path)
        complain(f"the time limit of {result.time_limit:g} s ran out, so there is no {names}")
        raise typer.Exit(LIMIT_RAN_OUT) from None
    if picture and svg:
        write_whole(picture, svg)
    if trace and recorded is not None:
        recorded.save(trace)


@contextlib.contextmanager
def _progress(nodes: str) -> Iterator[Callable[["Statistics"], None]]:
    """Reports on a long search: on one line of a terminal, or now and then to a log."""
    due, width = float(QUIET_FOR), 0

    def show(spent: "Statistics") -> None:
        nonlocal due, width
        if spent.seconds >= due:
            doing = f"{spent.expanded:,} {nodes} expanded" if spent.expanded else "grounding"
            line = f"planning: {spent.seconds:.0f} s, {doing}"
            if sys.stderr.isatty():
                print(line, end="\r", file=sys.stderr, flush=True)
                due, width = spent.seconds + 0.25, len(line)
            else:
                complain(line)
                due += LOG_EVERY

    try:
        yield show
    finally:
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)
