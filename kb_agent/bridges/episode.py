"""The loop of percept and action (Russell and Norvig, figure 2.1), here and in the dungeon.

>>> from kb_agent.bridges import Executive, Map, Schedule, World
>>> moat = Map.from_text("1=>")
>>> world = World(moat, (1, 1), Schedule(moat, rate=0, seed=0))
>>> episode = play_out(world, Executive(moat, rate=0).act, most_turns=10)
>>> [action.kind for _, action in episode.history]
['think', 'step', 'step']
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from kb_agent.bridges.agent.metered_search import LimitReached
from kb_agent.bridges.world import GIVE_UP, Action
from kb_agent.trace import Trace

Seen = TypeVar("Seen")  # a world's kind of percept


class Environment(Protocol[Seen]):
    """What the loop needs of a world."""

    percept: Seen

    @property
    def finished(self) -> bool:
        """Whether the world has ended the run."""

    def step(self, action: Action) -> Seen:
        """Do an action."""


@dataclass
class Episode(Generic[Seen]):
    """Each turn's percept and action, and what stopped them if the world did not."""

    history: list[tuple[Seen, Action]] = field(default_factory=list)
    gave_up: bool = False
    limit: str = ""  # the bound that was reached, as a sentence

    def turns_spent(self, action: Action) -> int:
        """How many turns went on an action."""
        return sum(done.kind == action.kind for _, done in self.history)


def play_out(
    world: Environment[Seen],
    act: Callable[[Seen], Action],
    most_turns: int,
    note: Callable[[Seen, Action], None] | None = None,
) -> Episode[Seen]:
    """Let an agent act until the run ends. `note` is told of each action before it is done."""
    history: list[tuple[Seen, Action]] = []
    while not world.finished:
        if len(history) >= most_turns:
            return Episode(history, limit=f"Stopped at the limit of {most_turns:,} turns")
        try:
            action = act(world.percept)
        except LimitReached as limit:
            return Episode(history, limit=f"Stopped: {limit}")
        if action == GIVE_UP:
            return Episode(history, gave_up=True)
        if note:
            note(world.percept, action)
        history.append((world.percept, action))
        world.step(action)
    return Episode(history)


@dataclass(frozen=True, repr=False, kw_only=True)
class Totals:
    """What a run reports in either world."""

    seed: int
    verdict: str  # the outcome, as a sentence
    turns: int
    planning_turns: int
    waiting_turns: int
    optimal_turns: int | None  # the clairvoyant bound
    plans: int
    failed_plans: int  # those given up before the end
    trace: Trace | None = field(compare=False)  # None if it was not recorded

    def _report(self, where: str, who: str, more: str) -> str:
        thinking, waiting = self.planning_turns, self.waiting_turns
        acting = self.turns - thinking - waiting
        spent = f"acting {acting:,}, waiting {waiting:,}, thinking {thinking:,}"
        bound = "" if self.optimal_turns is None else f"; clairvoyant: {self.optimal_turns:,}"
        return (
            f"{where}, {who}, seed {self.seed}: {self.verdict}\n"
            f"Turns: {self.turns:,} ({spent}){bound}\n"
            f"Plans: {self.plans:,} ({self.failed_plans:,} failed); {more}"
        )
