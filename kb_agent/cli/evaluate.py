"""`kb-agent evaluate`: play many caves, with one agent or several."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb_agent.cli._cave_options import (
    Arrows,
    Json,
    PitRate,
    PolicyOption,
    TellSize,
    TimeLimit,
    Wumpuses,
    one_unless,
    parse_size,
    refuse_for_files,
)
from kb_agent.cli._output import complain, printable, warn

if TYPE_CHECKING:
    from kb_agent.wumpus.tournament import Standings


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command(rich_help_panel="Wumpus World")(evaluate)


def evaluate(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Cave files and folders. By default random caves."
        ),
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=1, help="How many caves.", show_default="all, or 1000 random")
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="The random caves' size.", show_default="4x4 to 7x7"),
    ] = None,
    seed: Annotated[int, typer.Option(help="The first random cave's seed.")] = 0,
    pit_rate: PitRate = None,
    wumpuses: Wumpuses = None,
    arrows: Arrows = None,
    policy: PolicyOption = None,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent",
            metavar="FILE[:Class]",
            help="Enter a policy, or your own agent in a .py file or notebook. Repeatable.",
        ),
    ] = None,
    tell_size: TellSize = False,
    time_limit: TimeLimit = 10,
    worst: Annotated[int, typer.Option(min=0, max=1000, help="How many worst caves to list.")] = 3,
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a replay page of each worst cave.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes.", show_default="one a core")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play many caves, and print the mean score or a leaderboard."""
    from kb_agent.wumpus import terminal, tournament
    from kb_agent.wumpus.cave import PIT_RATE
    from kb_agent.wumpus.policies import DEFAULT_POLICY

    pit_rate = PIT_RATE if pit_rate is None else pit_rate
    names = [*(agents or []), *([policy] if policy else [])] or [DEFAULT_POLICY]
    entrants = [tournament.Entrant.named(name, tell_size, time_limit, pit_rate) for name in names]
    tournament.check_entrants(entrants, lambda error: warn(f"{error}; it forfeits every cave"))
    caves: Iterable[tournament.Source | str]
    if paths:
        refuse_for_files(size=size, wumpuses=wumpuses, arrows=arrows)
        caves = tournament.find_caves(paths)[:count]
        total = len(caves)
    else:
        total = count or 1000
        shape, numbers = parse_size(size) if size else None, map(one_unless, (wumpuses, arrows))
        caves = tournament.seeded_caves(total, seed, shape, pit_rate, *numbers)

    standings = tournament.evaluate(
        caves,
        entrants,
        total=total,
        jobs=jobs,
        scheduler=scheduler,
        worst=worst,
        on_unreadable=lambda error: warn(f"not played: {error}"),
    )
    if standings.first_warning:
        others = f" (and in {standings.warned - 1:,} more files)" if standings.warned > 1 else ""
        warn(standings.first_warning + others)
    summary = standings.summary()
    print(
        json.dumps(summary) if as_json else "\n".join(map(printable, terminal.leaderboard(summary)))
    )
    if replays:
        _write_replays(standings, replays)


def _write_replays(standings: "Standings", folder: Path) -> None:
    from kb_agent.files import write_whole
    from kb_agent.playback import page

    for name, run in standings.worst_runs():
        write_whole(folder / f"{name}.html", page(run))
    complain(f"The replay pages are in {folder}")
