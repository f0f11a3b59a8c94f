"""The whole agent, played in dungeons that are chosen for what it takes to get out of them."""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, NoReturn

from kb_agent.bridges.picture import draw_map
from kb_agent.checks import Exam, check, show
from kb_agent.checks.ex7.judge import kind_of
from kb_agent.checks.ex7.knowing import LIBRARY
from kb_agent.checks.ex7.mazes import dead_ends, random_maze
from kb_agent.checks.ex7.watching import MOST_TURNS, RATE, SECONDS
from kb_agent.checks.exam import namespace_of
from kb_agent.checks.guards import replaced
from kb_agent.checks.replays import to_watch
from kb_agent.dungeon import Action, Dungeon, DungeonKnowledge, World
from kb_agent.planning import build_problem, plan

SHARES = {"care": 0.1, "giving up": 0.05, "hope": 0.2, "inference": 0.5, "an arrow": 0.15}
FIXED = [
    "1.>",
    "a.1.A>",
    "1.=.=.=.=.>",
    "1..*.>\n......\n......",
    "a..*..\n......\n1.....\n###A##\n.....>",
    "..=#\n1..>\n.*##",  # only from the bridge can the way be seen to be safe
    "1.*>",
    "1.&>\narrows 0",
    "1.&#.\n.....\n..#.>\narrows 0",
    "1..*.\n..&#.\n....>\narrows 0",
    "1.&..\n.....\n#.&.>\narrows 0",
    "1....\n..&#.\n&...>\narrows 0",
    "1.&>",
    "*.1.&>.",
    "1..#>\n...&.\n...#.",
    "1...*#\n.#####\n..&..>",
]


class Game(NamedTuple):
    """A dungeon, and what it takes."""

    dungeon: Dungeon
    kind: str
    seed: int  # of the bridges


@check
def check_hero(exam: Exam, hero: Callable[..., Any]) -> None:
    """It never risks its life, gets out where that can be proven safe, and else gives up."""
    exam.seconds, exam.forbidden = SECONDS, LIBRARY
    lost: dict[str, list[str]] = {kind: [] for kind in SHARES}
    games = [*_fixed_games(), *(game for rng in exam.draws(1, 2) for game in random_games(rng))]
    games += [Game(random_maze(rng), "hope", 0) for rng in exam.draws(2, 1)]
    names = namespace_of(hero) or {}
    given = [each for each in (plan, build_problem) if names.get(each.__name__) is each]
    with replaced(names, {each.__name__: partial(_unwatched, each) for each in given}):
        for game in games[len(FIXED) if exam.passed else 0 :]:
            if fault := _play(exam, hero, game):
                lost[game.kind].append(f"{fault}.\n{_to_watch(hero, game)}")
    if len(lost["care"]) == sum(game.kind == "care" for game in games):
        exam.fail(f"it got out of no dungeon at all. In the first, {lost['care'][0]}")
    for kind, faults in lost.items():
        if faults:
            played = sum(game.kind == kind for game in games)
            count = f"It failed in {len(faults)} of the {played} dungeons that take {kind}"
            exam.deduct(SHARES[kind] * len(faults) / played, f"{count}. In the first, {faults[0]}")


def _unwatched(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """The planner has limits of its own, and watching its every call makes it six times slower."""
    arguments = tuple(list(each) if isinstance(each, Iterator) else each for each in arguments)
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        return function(*arguments, **options)
    finally:
        sys.settrace(tracer)


def _fixed_games() -> Iterator[Game]:
    for text in FIXED:
        dungeon = Dungeon.from_text(text)
        yield Game(dungeon, str(kind_of(dungeon)), 0)


def random_games(rng: random.Random) -> Iterator[Game]:
    """Dungeons with hazards, of each kind. Those that take inference have no arrow to help."""
    wanted = ["care", "giving up", "inference", "inference", "an arrow"]
    while wanted:
        seed = rng.randrange(10**6)
        dungeon = Dungeon.random((9, 7), seed, pit_rate=0.03, wumpuses=2)
        if (kind := kind_of(dungeon)) in wanted:
            wanted.remove(kind)
            yield Game(replace(dungeon, arrows=int(kind != "inference")), kind, seed)


def _play(exam: Exam, hero: Callable[..., Any], game: Game) -> str:
    """What went wrong, or "". A crash or a step that is not proven safe ends the whole check."""
    dungeon, world = game.dungeon, World(game.dungeon, RATE, game.seed)
    referee, last = DungeonKnowledge(dungeon.map, len(dungeon.wumpuses)), None

    def fail(message: str, hint: str = "") -> NoReturn:
        exam.fail(f"{message}.\n{_to_watch(hero, game)}", hint, draw_map(dungeon.revealed()))

    def call(doing: str, function: Callable[..., Any], argument: object) -> Any:
        hint = _to_watch(hero, game)
        return exam.call(doing, function, argument, hint=hint)

    needless = dead_ends(dungeon) if game.kind == "hope" else set()
    agent = call("making your agent", hero, world.briefing)
    while not world.outcome:
        percept = world.percept
        when = f"on turn {percept.turn}, at {percept.square},"
        if percept.turn == MOST_TURNS:
            return f"it was still inside, at {percept.square}, after {MOST_TURNS} turns"
        referee.observe(percept, last)
        last = call(f"{when} act", lambda percept: agent.act(percept), percept)
        match last:
            case Action("give up"):
                return (
                    ""
                    if game.kind == "giving up"
                    else f"{when} it gave up, but there is a safe way"
                )
            case Action("step" | "open" | "shoot", (int(x), int(y))):
                last = Action(last.kind, (x, y))
            case Action("pick up" | "wait"):
                pass
            case _:
                fail(f"{when} act gave {show(last)}, which is no action that it can do")
        there = world.step(last).square
        if there != percept.square and not referee.is_safe(there):
            fate = {"fell": "fell into a pit", "eaten": "was eaten"}.get(world.outcome or "")
            step = f"it stepped to {there}, which was not proven safe"
            fail(f"{when} {step}, and {fate or 'was lucky'}")
        if there in needless:
            return f"{when} it stepped to {there}, in a dead end that no plan for the exit enters"
    return ""


def _to_watch(hero: Callable[..., Any], game: Game) -> str:
    return to_watch("ex7", hero, f"Dungeon.from_text({str(game.dungeon)!r}), seed={game.seed}")
