"""`kb-agent quagents`: the Wumpus World in rooms and real time, over TCP."""

import contextlib
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb_agent.cli._cave_options import Json, PitRate, PolicyOption, parse_size
from kb_agent.cli._output import complain, printable, warn
from kb_agent.files import InputError, excerpt, write_whole

if TYPE_CHECKING:
    from kb_agent.trace import Trace
    from kb_agent.wumpus import Cave

# Named here too, so that `--help` need not load the explorer.
HOST, PORT, ROOM_SIZE = "127.0.0.1", 6000, 256

Source = Annotated[
    str | None, typer.Argument(help="A cave file, a .map, aima or ex0. By default a random cave.")
]
Size = Annotated[
    str | None, typer.Option(metavar="WxH", help="A random cave's size.", show_default="4x4")
]
Wumpuses = Annotated[int, typer.Option(help="The number of Wumpuses in a random cave.")]
RoomSize = Annotated[
    int | None,
    typer.Option(metavar="U", help="Units across a room.", show_default="256, or a map's own"),
]


def register(app: typer.Typer) -> None:
    """Add the group of commands."""
    group = typer.Typer(no_args_is_help=True, help="Play in rooms and real time, over TCP.")
    for command in (serve, play, export_map):
        group.command()(command)
    app.add_typer(group, name="quagents", rich_help_panel="Wumpus World")


def serve(
    cave: Source = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = HOST,
    port: Annotated[int, typer.Option(help="Events use the next. 0 finds a free pair.")] = PORT,
    room_size: RoomSize = None,
    speed_up: Annotated[float, typer.Option(help="Move this many times as fast.")] = 1,
    noise: Annotated[float, typer.Option(help="Put moves off by up to this fraction.")] = 0,
    size: Size = None,
    seed: Annotated[int | None, typer.Option(help="Seeds a random cave, and the noise.")] = None,
    pit_rate: PitRate = None,
    wumpuses: Wumpuses = 1,
) -> None:
    """Serve a cave, a copy for each connection, until Ctrl-C. Prints how each bot fares."""
    from kb_agent.quagents import Server
    from kb_agent.quagents.server.hosting import News, allow_many_files, play_command

    world, room_size = _world(cave, room_size, size, seed, pit_rate, wumpuses)
    news = News()
    allow_many_files()
    server = Server(
        world,
        host=host,
        port=port,
        room_size=room_size,
        speed_up=speed_up,
        noise=noise,
        seed=seed or 0,
        on_news=news.add,
    )
    with server:
        _say(f"Serving {world.name} on {host}:{server.port}, with events on {server.port + 1}")
        complain(f"To play it: {play_command(server, room_size)}")
        while True:
            _say(news.wait())


def play(
    host: Annotated[str, typer.Option(help="The server's address.")] = HOST,
    port: Annotated[int, typer.Option(help="Its command port.")] = PORT,
    room_size: Annotated[int, typer.Option(metavar="U", help="Units across a room.")] = ROOM_SIZE,
    policy: PolicyOption = None,
    killable: Annotated[
        bool, typer.Option("--killable", help="The server's Wumpuses die when shot, as ours do.")
    ] = False,
    arrows: Annotated[int, typer.Option(help="How many it has, with --killable.")] = 1,
    wumpuses: Annotated[int, typer.Option(help="How many the cave has.")] = 1,
    start: Annotated[str, typer.Option(metavar="X,Y", help="The room it starts in.")] = "1,1",
    size: Annotated[str | None, typer.Option(metavar="WxH", help="Tell it the size.")] = None,
    name: Annotated[str, typer.Option(help="The bot's name.")] = "explorer",
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds to await an answer.")] = 10,
    trace: Annotated[
        Path | None, typer.Option(help="Write the run to this file, even if it is cut short.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a server's cave with the explorer, showing each step as it is taken."""
    from kb_agent import quagents
    from kb_agent.wumpus import Explorer, Outcome
    from kb_agent.wumpus.policies import DEFAULT_POLICY
    from kb_agent.wumpus.terminal import step_row

    explorer = Explorer(
        parse_size(size) if size else None,
        policy or DEFAULT_POLICY,
        start=_parse_start(start),
        wumpuses=wumpuses,
        arrows=arrows,
    )
    so_far: Trace | None = None

    def on_step(grown: "Trace") -> None:
        nonlocal so_far
        so_far = grown
        if not as_json and grown.result is None:
            _say("{:>4}  {:7} {:6} {:15} {:11} {}".format(*step_row(grown, len(grown.steps) - 1)))

    try:
        with _plain_warnings():
            run = quagents.play(
                explorer,
                host=host,
                port=port,
                room_size=room_size,
                killable=killable,
                name=name,
                timeout=timeout,
                on_step=on_step,
            )
    finally:
        if trace and so_far:
            so_far.save(trace)
    if as_json:
        print(json.dumps({"score": run.score, "outcome": run.outcome, "actions": run.actions}))
    else:
        words = run.outcome.words if isinstance(run.outcome, Outcome) else run.outcome
        _say(f"The agent {words}. Score: {run.score}")


def export_map(
    cave: Source = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.map", help="By default, standard output.")
    ] = None,
    room_size: RoomSize = None,
    size: Size = None,
    seed: Annotated[int | None, typer.Option(help="A random cave's seed.")] = None,
    pit_rate: PitRate = None,
    wumpuses: Wumpuses = 1,
) -> None:
    """Write a cave as a Quake III .map."""
    from kb_agent import quagents

    world, room_size = _world(cave, room_size, size, seed, pit_rate, wumpuses)
    if cave and out and out.exists() and Path(cave).exists() and out.samefile(cave):
        raise InputError("the map would overwrite its own cave; give another --out", out)
    with _plain_warnings():
        text = quagents.export_map(world, room_size)
    if out is None:
        print(text, end="")
    else:
        write_whole(out, text)
        complain(f"Wrote {out}: {world.name}, in rooms of {room_size} units")


def _world(
    source: str | None,
    room_size: int | None,
    size: str | None,
    seed: int | None,
    pit_rate: float | None,
    wumpuses: int,
) -> "tuple[Cave, int]":
    """The cave that the options ask for, and the size of its rooms."""
    from kb_agent.quagents.maps.loading import load_cave_or_map
    from kb_agent.wumpus.cave import PIT_RATE, Cave

    pit_rate = PIT_RATE if pit_rate is None else pit_rate
    usual = ROOM_SIZE if room_size is None else room_size
    if source is None:
        shape = parse_size(size or "4x4")
        return Cave.random(shape, seed, pit_rate=pit_rate, wumpuses=wumpuses), usual
    if size or (pit_rate, wumpuses) != (PIT_RATE, 1):
        raise InputError("--size, --pit-rate and --wumpuses are for a random cave, not a given one")
    with _plain_warnings():
        cave, its_own = load_cave_or_map(source, usual)
    return cave, its_own if room_size is None else room_size


def _parse_start(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?", text):
        return int(found[1]), int(found[2])
    raise InputError(f"--start is a room, such as 1,1, not {excerpt(text)}")


@contextlib.contextmanager
def _plain_warnings() -> Iterator[None]:
    """Show the library's warnings as the command's own."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        yield


def _say(line: str) -> None:
    print(printable(line), flush=True)
