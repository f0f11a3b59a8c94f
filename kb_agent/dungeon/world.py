"""The rules: those of the dynamic world, and the senses and arrow of the Wumpus World.

The senses are as in Russell and Norvig's section 7.2, but there is no facing.

>>> world = World(Dungeon.from_text("1.&>"))
>>> world.step(Action("step", (2, 1))).stench
True
>>> world.step(Action("shoot", (3, 1))).scream
True
>>> world.step(Action("step", (3, 1))).square, world.outcome
((3, 1), None)
"""

from enum import StrEnum
from typing import NamedTuple

from kb_agent import bridges
from kb_agent.bridges import Action, Bounds, Map, Scenario, Schedule
from kb_agent.bridges.grid import WALL, Square, beside
from kb_agent.bridges.scenario import parse_rate
from kb_agent.dungeon.layout import Dungeon
from kb_agent.wumpus.grid import Facing, ahead


class Briefing(NamedTuple):
    """All that an agent is told beforehand."""

    map: Map  # with its hazards shown as floor
    wumpuses: int  # how many
    arrows: int
    rate: float  # each bridge's chance of flipping, each turn
    price: float = 1  # of thinking, as in the dynamic world
    bounds: Bounds = Bounds()


class Percept(NamedTuple):
    """What an agent sees in the dynamic world, and then what it senses here."""

    turn: int
    square: Square
    keys: frozenset[str] = frozenset()  # the letters of those it holds
    opened: frozenset[str] = frozenset()  # the names of the doors that are open
    down: frozenset[str] = frozenset()  # the names of the bridges that can be entered
    breeze: bool = False
    stench: bool = False
    scream: bool = False  # the last turn's arrow killed
    arrows: int = 0  # that are left

    @property
    def sight(self) -> bridges.Percept:
        """The part that the dynamic world gives."""
        return bridges.Percept(self.turn, self.square, self.keys, self.opened, self.down)


class Outcome(StrEnum):
    """How a run ends."""

    ESCAPED = "escaped"
    NO_SAFE_WAY = "no safe way"  # nothing more can be proven safe, even with every bridge down
    GAVE_UP = "gave up"  # though there was still somewhere safe to go
    FELL = "fell"
    EATEN = "eaten"
    NO_WAY_OUT = "no way out"  # proven, even with no hazards
    LIMIT = "limit"


def direction(origin: Square, target: Square | None) -> Facing | None:
    """The step that leads from one square toward another, if they are in a straight line."""
    dx, dy = (target[0] - origin[0], target[1] - origin[1]) if target else (0, 0)
    return ((dx > 0) - (dx < 0), (dy > 0) - (dy < 0)) if (dx == 0) != (dy == 0) else None


def flight(terrain: Map, origin: Square, facing: Facing, opened: frozenset[str]) -> list[Square]:
    """The squares that an arrow may pass: all those before a wall or a closed door."""
    squares, square = [], origin
    while terrain.symbols.get(square := ahead(square, facing), WALL) != WALL:
        if (gate := terrain.gates.get(square)) and gate.key and gate.name not in opened:
            break
        squares.append(square)
    return squares


class World:
    """A dungeon in motion. Every action takes a turn; one that cannot be done does nothing else."""

    def __init__(
        self, dungeon: Dungeon, rate: float | str = 0, seed: int = 0, start: str | None = None
    ) -> None:
        self.dungeon, self.scenario = dungeon, Scenario(dungeon.map, parse_rate(rate), start or "")
        self.alive = set(dungeon.wumpuses)
        self.schedule = Schedule(dungeon.map, self.scenario.rate, seed)
        square = dungeon.map.starts[self.scenario.start]
        self._walking = bridges.World(dungeon.map, square, self.schedule)
        self.percept = self._sense(self._walking.percept, False, dungeon.arrows)

    @property
    def briefing(self) -> Briefing:
        """What an agent may know."""
        dungeon = self.dungeon
        return Briefing(dungeon.map, len(dungeon.wumpuses), dungeon.arrows, self.scenario.rate)

    @property
    def outcome(self) -> Outcome | None:
        """How the agent's square ends the run, if it does."""
        if self.percept.square in self.dungeon.pits:
            return Outcome.FELL
        if self.percept.square in self.alive:
            return Outcome.EATEN
        return Outcome.ESCAPED if self._walking.finished else None

    @property
    def finished(self) -> bool:
        """Whether the agent is out, or dead."""
        return self.outcome is not None

    def step(self, action: Action) -> Percept:
        """Do an action, let the bridges move, and return what is then perceived."""
        now, victim = self.percept, None
        facing = direction(now.square, action.square) if action.kind == "shoot" else None
        arrows = now.arrows
        if facing and arrows:
            arrows -= 1
            path = flight(self.dungeon.map, now.square, facing, now.opened)
            victim = next((square for square in path if square in self.alive), None)
            self.alive -= {victim}
        self.percept = self._sense(self._walking.step(action), victim is not None, arrows)
        return self.percept

    def _sense(self, sight: bridges.Percept, scream: bool, arrows: int) -> Percept:
        around = beside(sight.square)
        breeze = not self.dungeon.pits.isdisjoint(around)
        stench = not self.dungeon.wumpuses.isdisjoint([sight.square, *around])
        return Percept(*sight, breeze, stench, scream, arrows)
