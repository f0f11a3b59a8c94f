"""An agent and a dungeon, brought together: `play`, and the `Run` that it returns.

An agent of your own is a class that takes a Briefing, and has a method `act`:

>>> class Eastward:
...     def __init__(self, briefing):
...         pass
...     def act(self, percept):
...         x, y = percept.square
...         return Action("step", (x + 1, y))
>>> corridor = Dungeon.from_text("1.*>")
>>> play(corridor, Eastward).verdict, play(corridor).verdict
('Fell into the pit at (3,1)', 'Nothing more can be proven safe')
"""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from os import PathLike
from typing import Protocol, cast

from kb_agent.bridges import Action, Bounds, clairvoyant_turns
from kb_agent.bridges.agent.metered_search import check_price
from kb_agent.bridges.agent.places import places_of
from kb_agent.bridges.episode import Episode, Totals, play_out
from kb_agent.bridges.follower import follower_of
from kb_agent.bridges.grid import WALL, Square
from kb_agent.bridges.recording import name_of
from kb_agent.bridges.world import GIVE_UP, THINK, WAIT
from kb_agent.dungeon.agent import Adventurer
from kb_agent.dungeon.knowledge import DungeonKnowledge
from kb_agent.dungeon.layout import Dungeon
from kb_agent.dungeon.recording import DungeonRecorder
from kb_agent.dungeon.world import Briefing, Outcome, Percept, World
from kb_agent.files import InputError, excerpt
from kb_agent.wumpus.grid import named

Turn = tuple[Percept, Action]


class Agent(Protocol):
    """Anything that chooses actions. A playback shows its `reason` and `tree`, if it has them."""

    def act(self, percept: Percept) -> Action:
        """This turn's action. If it also takes an `observer`, that is for its tree's `tick`."""


@dataclass(frozen=True, repr=False)
class Run(Totals):
    """How a run went."""

    dungeon: Dungeon
    agent: str
    outcome: Outcome
    path: tuple[Square, ...]  # every square that it stood on, in order
    shots: int

    @property
    def escaped(self) -> bool:
        """Whether the agent got out."""
        return self.outcome is Outcome.ESCAPED

    def summary(self) -> dict[str, object]:
        """What `--json` prints: every field but the trace, with the dungeon by its name."""
        names = "agent seed outcome verdict turns planning_turns waiting_turns optimal_turns"
        names += " path shots plans failed_plans"
        return {"dungeon": self.dungeon.name} | {name: vars(self)[name] for name in names.split()}

    def __repr__(self) -> str:
        return self._report(self.dungeon.name, self.agent, f"arrows shot: {self.shots}")


def play(
    dungeon: Dungeon | str | PathLike[str],
    agent: Callable[[Briefing], Agent] | Agent = Adventurer,
    seed: int = 0,
    *,
    rate: float | str = "medium",
    start: str | None = None,
    price: float = 1,
    bounds: Bounds | None = None,
    record: bool = True,
) -> Run:
    """Play a dungeon to the end. `seed` decides when the bridges move, and rate 0 holds them down.

    `agent` is a class, which is called with the Briefing, or an agent that is already made.
    """
    check_price(price)
    dungeon = dungeon if isinstance(dungeon, Dungeon) else Dungeon.load(dungeon)
    world = World(dungeon, rate, seed, start)
    briefing = world.briefing._replace(price=price, bounds=bounds or Bounds())
    player = _made(agent, briefing)
    optimal = _clairvoyant_turns(world)
    recorder = DungeonRecorder(world, player, seed, price) if record else None
    if places_of(dungeon.map).can_be_finished(world.percept.square):
        episode = _play_out(world, player, briefing.bounds, recorder)
        outcome, verdict = _ending(world, episode)
    else:
        episode = Episode()
        outcome, verdict = Outcome.NO_WAY_OUT, "There is no way to the exit, even with no hazards"
    if recorder:
        recorder.finish(world.percept.sight, outcome, verdict, optimal)
    squares = [*(percept.square for percept, _ in episode.history), world.percept.square]
    counts = follower.counts if (follower := follower_of(player)) else Counter()
    return Run(
        dungeon,
        name_of(player),
        outcome,
        path=tuple(square for square, _ in groupby(squares)),
        shots=dungeon.arrows - world.percept.arrows,
        seed=seed,
        verdict=verdict,
        turns=world.percept.turn,
        planning_turns=episode.turns_spent(THINK),
        waiting_turns=episode.turns_spent(WAIT),
        optimal_turns=optimal,
        plans=counts["plans"],
        failed_plans=counts["failed_plans"],
        trace=recorder.trace if recorder else None,
    )


def _made(agent: Callable[[Briefing], Agent] | Agent, briefing: Briefing) -> Agent:
    is_made = hasattr(agent, "act") and not isinstance(agent, type)
    made = agent(briefing) if callable(agent) and not is_made else agent
    if not callable(getattr(made, "act", None)):
        raise InputError(f"an agent needs a method act(percept), which {excerpt(repr(made))} lacks")
    return cast(Agent, made)


def _play_out(
    world: World, agent: Agent, bounds: Bounds, recorder: DungeonRecorder | None
) -> Episode[Percept]:
    act: Callable[..., Action] = agent.act
    if recorder and "observer" in inspect.signature(act).parameters:
        act = partial(act, observer=recorder.ticks)
    return play_out(
        world,
        lambda percept: _checked(act(percept), percept),
        bounds.turns,
        (lambda percept, action: recorder.note(percept.sight, action)) if recorder else None,
    )


def _ending(world: World, episode: Episode[Percept]) -> tuple[Outcome, str]:
    if episode.limit:
        return Outcome.LIMIT, episode.limit
    if (outcome := world.outcome) is None:
        return _judge(world.briefing, [*episode.history, (world.percept, GIVE_UP)])
    at = named(world.percept.square)
    deaths = {Outcome.FELL: "Fell into the pit", Outcome.EATEN: "Was eaten by the Wumpus"}
    return outcome, f"{deaths[outcome]} at {at}" if outcome in deaths else "Reached the exit"


def _checked(action: object, percept: Percept) -> Action:
    match action:
        case Action("step" | "open" | "shoot" as kind, (int(x), int(y))):
            return Action(kind, (x, y))
        case Action("pick up" | "wait" | "think" | "give up" as kind):
            return Action(kind)
    raise InputError(
        f"on turn {percept.turn} the agent chose {excerpt(repr(action), 60)}; an action is"
        ' Action("step", square), Action("open", square), Action("shoot", square),'
        ' Action("pick up"), Action("wait") or Action("give up")'
    )


def _judge(briefing: Briefing, history: list[Turn]) -> tuple[Outcome, str]:
    """An agent's word that there is no safe way is not taken: its percepts are gone through."""
    terrain, held = briefing.map, history[-1][0].keys
    knowledge, last = DungeonKnowledge(terrain, briefing.wumpuses), None
    for percept, action in history:
        knowledge.observe(percept, last)
        last = action
    keys = held | {key for square, key in terrain.keys.items() if square in knowledge.visited}
    for square in knowledge.frontier:
        if terrain.admits(square, keys) and knowledge.is_safe(square):
            return Outcome.GAVE_UP, f"Gave up, though {named(square)} is safe and not yet visited"
    return Outcome.NO_SAFE_WAY, "Nothing more can be proven safe"


def _clairvoyant_turns(world: World) -> int | None:
    """With the pits and the bridges' future known. Given an arrow, no Wumpus counts at all."""
    dungeon = world.dungeon
    deadly = dungeon.pits if dungeon.arrows else dungeon.pits | dungeon.wumpuses
    return clairvoyant_turns(
        dungeon.map.redrawn(deadly, WALL), world.percept.square, world.schedule
    )
