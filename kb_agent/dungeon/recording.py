"""Writes a run down turn by turn, as the trace that trace/kinds/dungeon.py describes.

It adds the Wumpus World's beliefs and proofs to the dynamic world's record. It has a knowledge
base of its own, so it shows what could be proven whoever the agent is. An agent that has a method
`claims()` has its own beliefs shown beside those.

>>> from kb_agent.dungeon import Dungeon, play
>>> trace = play(Dungeon.from_text("1.*>")).trace
>>> [(belief["square"], belief["pit"]) for belief in trace.steps[-1]["beliefs"]]
[((2, 1), 'no'), ((3, 1), 'yes')]
"""

from itertools import count

from kb_agent import bridges
from kb_agent.bridges import Action
from kb_agent.bridges.agent.places import Places
from kb_agent.bridges.recording import Recorder, name_of
from kb_agent.dungeon.agent import Adventurer
from kb_agent.dungeon.knowledge import DungeonKnowledge
from kb_agent.dungeon.world import Outcome, World
from kb_agent.trace.kinds.dungeon import Area
from kb_agent.wumpus.recording.beliefs import BeliefWatcher
from kb_agent.wumpus.recording.claims import ClaimWatcher


class DungeonRecorder(Recorder):
    """Watches a world and the agent in it."""

    kind = "dungeon"

    def __init__(self, world: World, agent: object, seed: int, price: float) -> None:
        super().__init__(world.scenario, agent, seed, price)
        dungeon = world.dungeon
        self.trace.setting |= {"pits": sorted(dungeon.pits), "wumpuses": sorted(dungeon.wumpuses)}
        self.trace.title = f"{dungeon.name}, {name_of(agent)}, seed {seed}"
        self._world, self._alive = world, set(world.alive)
        self._knowledge = DungeonKnowledge(dungeon.map, len(dungeon.wumpuses))
        self._beliefs = BeliefWatcher(self._knowledge, self.trace, self._knowledge.built)
        self._claims = ClaimWatcher()
        self._action: Action | None = None
        self._arrows: int | None = None
        self._places: Places | None = None
        self._way: tuple[object, ...] = ()

    def note(
        self, percept: bridges.Percept, action: Action | None, reason: str | None = None
    ) -> None:
        super().note(percept, action, reason)
        world, step = self._world, self.trace.steps[-1]
        senses = world.percept
        step["percept"] = [name for name in ("stench", "breeze", "scream") if getattr(senses, name)]
        if world.outcome not in (Outcome.FELL, Outcome.EATEN):  # the dead learn nothing
            self._knowledge.observe(senses, self._action)
            if beliefs := self._beliefs.changes(senses.square):
                step["beliefs"] = beliefs
            if (regions := self._beliefs.regions()) is not None:
                step["regions"] = regions
        if senses.arrows != self._arrows:
            step["arrows"] = self._arrows = senses.arrows
        if world.alive != self._alive:
            step["killed"], self._alive = sorted(self._alive - world.alive), set(world.alive)
        if action and action.kind == "shoot":
            step["target"] = action.square
        if action and isinstance(self.agent, Adventurer):
            way = self.agent.account.way
            if way != self._way[len(self._way) - len(way) :] or (self._way and not way):
                step["way"] = self._way = way
            if (places := self.agent.follower.search.places) is not self._places:
                step["areas"], self._places = _areas(places), places
            if self.agent.account.about:
                step["about"] = self.agent.account.about
        if "broke" in step and isinstance(self.agent, Adventurer):
            step["cause"] = dict(zip(("text", "square"), self.agent.account.cause, strict=True))
        if action and (claims := self._new_claims()):
            step["claims"] = claims
        self._action = action

    def finish(
        self, percept: bridges.Percept, outcome: str, verdict: str, optimal: int | None
    ) -> None:
        super().finish(percept, outcome, verdict, optimal)
        gave_up = outcome in (Outcome.GAVE_UP, Outcome.NO_SAFE_WAY)  # so it was asked once more
        if gave_up and (claims := self._new_claims()) is not None:
            self.trace.steps[-1]["claims"] = claims

    def _new_claims(self) -> list[dict[str, object]] | None:
        claims = getattr(self.agent, "claims", None)
        return self._claims.changes(claims()) if callable(claims) else None


def _areas(places: Places) -> list[Area]:
    """Each area's squares, with those that follow one another along a row as one run."""
    runs: dict[str, list[tuple[int, int, int]]] = {}
    for (x, y), name in places.areas.items():
        if places.areas.get((x - 1, y)) != name:
            length = next(n for n in count(1) if places.areas.get((x + n, y)) != name)
            runs.setdefault(name, []).append((x, y, length))
    return [Area(name=name, runs=sorted(each)) for name, each in runs.items()]
