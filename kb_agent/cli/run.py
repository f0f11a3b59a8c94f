"""`kb-agent run`: play one cave."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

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
from kb_agent.cli._output import printable, warn
from kb_agent.files import InputError


class Rules(StrEnum):
    """Whose game to play."""

    TEXTBOOK = "textbook"
    EXERCISE = "exercise"


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command(rich_help_panel="Wumpus World")(run)


def run(
    cave: Annotated[
        str | None, typer.Argument(help="A cave file, aima or ex0. By default a random cave.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="A random cave's size.", show_default="4x4")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="A random cave's seed.")] = None,
    pit_rate: PitRate = None,
    wumpuses: Wumpuses = None,
    arrows: Arrows = None,
    policy: PolicyOption = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="FILE[:Class]", help="Play with your own agent, in this .py file or notebook."
        ),
    ] = None,
    tell_size: TellSize = False,
    time_limit: TimeLimit = 10,
    rules: Annotated[
        Rules, typer.Option(help="exercise plays the first assignment's game, with its own tree.")
    ] = Rules.TEXTBOOK,
    trace: Annotated[Path | None, typer.Option(help="Write the run to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Play one cave, showing each step with its reason."""
    from kb_agent.wumpus import Cave, ExerciseRun, Run, play_exercise, terminal
    from kb_agent.wumpus.cave import PIT_RATE, read_cave
    from kb_agent.wumpus.policies import DEFAULT_POLICY
    from kb_agent.wumpus.tournament import Entrant

    pit_rate = PIT_RATE if pit_rate is None else pit_rate
    if cave:
        refuse_for_files(size=size, wumpuses=wumpuses, arrows=arrows)
    if sum([bool(policy), bool(agent), rules is Rules.EXERCISE]) > 1:
        raise InputError("give only one of --policy, --agent and --rules exercise")
    if cave:
        world, warning = read_cave(cave)
        if warning:
            warn(warning)
    else:
        shape, lairs, shots = parse_size(size or "4x4"), one_unless(wumpuses), one_unless(arrows)
        world = Cave.random(shape, seed, pit_rate=pit_rate, wumpuses=lairs, arrows=shots)

    played: Run | ExerciseRun
    if rules is Rules.EXERCISE:
        played = play_exercise(world)
    else:
        entrant = Entrant.named(agent or policy or DEFAULT_POLICY, tell_size, time_limit, pit_rate)
        entrant.check()
        played = entrant.play(world, record=bool(trace) or not as_json, beliefs=bool(trace))

    if trace and played.trace:
        played.trace.save(trace)
    if as_json:
        print(json.dumps(terminal.run_summary(world, played)))
    else:
        print("\n".join(map(printable, terminal.run_lines(world, played))))
