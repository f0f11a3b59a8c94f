"""The whole agent, played in dungeons that are chosen for what it takes to get out of them."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, NoReturn

from kb_agent.behavior import Behavior
from kb_agent.bridges.picture import draw_map
from kb_agent.checks import Exam, check, show
from kb_agent.checks.ex7.judge import kind_of
from kb_agent.checks.ex7.knowing import LIBRARY
from kb_agent.checks.ex7.watching import MOST_TURNS, RATE, SECONDS
from kb_agent.checks.guards import within
from kb_agent.checks.replays import to_watch
from kb_agent.checks.spy import Spy
from kb_agent.dungeon import Action, Dungeon, DungeonKnowledge, World
from kb_agent.logic import KnowledgeBase as KB
from kb_agent.planning import plan

SHARES = {"care": 0.15, "giving up": 0.1, "inference": 0.55, "an arrow": 0.2}
WATCHED = 6  # squares
PARTS = {
    "asks a KnowledgeBase": (KB.entails, KB.ask, KB.ask_all, KB.why, KB.countermodel),
    "ticks a behavior tree": (Behavior,),
    "calls `plan`": (plan,),
}
FIXED = [
    "1.>",
    "a.1.A>",
    "1.=.=.=.=.>",
    "1..*.>\n......\n......",
    "a..*..\n......\n1.....\n###A##\n.....>",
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
    lost: dict[str, list[str]] = {kind: [] for kind in SHARES}
    games = [*_fixed_games(), *(game for rng in exam.draws(1, 2) for game in random_games(rng))]
    for game in games:
        if fault := _play(exam, hero, game):
            lost[game.kind].append(f"{fault}.\n{_to_watch(hero, game)}")
    if len(lost["care"]) == sum(game.kind == "care" for game in games):
        exam.fail(f"it got out of no dungeon at all. In the first, {lost['care'][0]}")
    for part, functions in PARTS.items():
        spy = Spy(functions)
        within(10 * SECONDS, partial(_play_unchecked, hero, games[0]), spy)
        if not spy.caught:
            exam.fail(f"your agent never {part}, and this step is to join all three")
    for kind, faults in lost.items():
        if faults:
            played = sum(game.kind == kind for game in games)
            tally = f"It failed in {len(faults)} of the {played} dungeons that take {kind}"
            exam.deduct(SHARES[kind] * len(faults) / played, f"{tally}. In the first, {faults[0]}")


def _fixed_games() -> Iterator[Game]:
    for text in FIXED:
        dungeon = Dungeon.from_text(text)
        yield Game(dungeon, str(kind_of(dungeon)), 0)


def random_games(rng: random.Random) -> Iterator[Game]:
    """One dungeon of each kind, and another that takes inference. Those have no arrow to help."""
    wanted = [*SHARES, "inference"]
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
        # Watching every call makes the planner six times slower, so only small games are watched.
        forbid = LIBRARY if len(dungeon.map.symbols) <= WATCHED else ()
        hint = _to_watch(hero, game)
        return exam.call(doing, function, argument, seconds=SECONDS, forbid=forbid, hint=hint)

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
    return ""


def _play_unchecked(hero: Callable[..., Any], game: Game) -> None:
    world = World(game.dungeon, RATE, game.seed)
    agent = hero(world.briefing)
    for _ in range(10):
        if world.outcome or (action := agent.act(world.percept)).kind == "give up":
            return
        world.step(action)


def _to_watch(hero: Callable[..., Any], game: Game) -> str:
    return to_watch("ex7", hero, f"Dungeon.from_text({str(game.dungeon)!r}), seed={game.seed}")
