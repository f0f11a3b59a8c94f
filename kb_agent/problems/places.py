"""Say where a lost explorer may be: ex6's belief state (Russell and Norvig, section 4.4.4).

Move every place where it might be by each action, and keep those that fit the next percept.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from kb_agent.drawing import Cell, Drawing, draw_grid
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.caves import is_beside, senses
from kb_agent.problems.support.closed_forms import Choice, Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import SQUARE, Line, each_match
from kb_agent.problems.support.writing import listed, paragraphs, table
from kb_agent.wumpus.grid import (
    COMPASS,
    LEFT_OF,
    RIGHT_OF,
    Pose,
    Size,
    Square,
    ahead,
    inside,
    named,
    squares,
)

_FACINGS = {name: facing for facing, name in COMPASS.items()}
_ARROWS = dict(zip("→↑←↓", COMPASS, strict=True))
_SPELLINGS = _FACINGS | _ARROWS | {name[0]: facing for name, facing in _FACINGS.items()}
_SPELLINGS |= dict(zip(["right", "up", "left", "down"], COMPASS, strict=True))
WAKE = "wake up"
_TURNS = {"turn left": LEFT_OF, "turn right": RIGHT_OF}
_WORLD = (
    "North is up. A square has a breeze just when a pit is beside it, and a stench just when the "
    "Wumpus is; diagonals do not count. Going forward into a wall gives a bump, and the explorer "
    "stays where it is. It is alive, so it has never been in a square with a pit or the Wumpus."
)


class Walk(NamedTuple):
    """The explorer's place at each time from one start, and what it would sense there."""

    places: list[Pose]
    percepts: list[list[str]]  # "death" where it would not have lived


@dataclass(frozen=True, repr=False)
class Places(Problem[set[Pose]]):
    """`percepts` has one more entry than `actions`. `facing` is the first one, if that is known."""

    size: Size
    pits: list[Square]
    wumpuses: list[Square]
    facing: str | None
    actions: list[str]
    percepts: list[list[str]]

    kind = "places"
    title = "The lost explorer"
    lesson = "ex6"
    rules = paragraphs(
        _WORLD, "Write a line for each place, which is a square and a facing, as in `(2,3) north`."
    )
    marking = "Each place has an equal share. A wrong one counts as one more, which earns nothing."
    has_closed_form = True
    WORK = {1: range(8, 12), 2: range(18, 25), 3: range(26, 36)}  # places in all the belief states
    LINES = {1: 4, 2: 5, 3: 6}
    SLIPS = {
        "starts": "You gave the places where it may have begun, and not where it is now.",
        "last percept": "Every percept counts, not just the last.",
        "ignored absence": "Sensing nothing rules places out too.",
        "mirrored": "Left and right are the explorer's own: facing north, a left turn faces west.",
        "walked on": "It is alive, so a walk through a pit or the Wumpus is ruled out.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        small, large = [(3, 3), (4, 3), (3, 4)], [(4, 4), (5, 3)]
        size = dice.pick({1: small, 2: small + large, 3: large}[level])
        start, *dangers = dice.sample(squares(size), dice.between(2 + (level > 1), 3 + (level > 1)))
        wumpuses = dangers[:1] if len(dangers) > 1 else []
        pits, facing = sorted(dangers[len(wumpuses) :]), dice.pick(list(_FACINGS))
        actions = ["forward"] * (2 + (level == 3))
        actions.insert(dice.between(1, len(actions) - 1), dice.pick(list(_TURNS)))
        told = facing if level == 1 else None
        truth = cls(level, size, pits, wumpuses, told, actions, [])._walk((start, _FACINGS[facing]))
        if ["death"] in truth.percepts:
            return None
        made = cls(level, size, pits, wumpuses, told, actions, truth.percepts)
        return made if 1 + (level > 1) <= len(made.beliefs[-1]) <= 4 else None

    def _result(self, place: Pose, action: str) -> tuple[Pose, list[str]]:
        """Where an action leads, and what is sensed there."""
        square, facing = place
        bump = action == "forward" and not inside(ahead(square, facing), self.size)
        if action in _TURNS:
            facing = _TURNS[action][facing]
        elif action == "forward" and not bump:
            square = ahead(square, facing)
        return (square, facing), self._sensed(square, bump)

    def _walk(self, place: Pose) -> Walk:
        walk = Walk([], [])
        for action in [WAKE, *self.actions]:
            place, percept = self._result(place, action)
            walk.places.append(place)
            walk.percepts.append(percept)
        return walk

    def _sensed(self, square: Square, bump: bool) -> list[str]:
        if square in self.pits or square in self.wumpuses:
            return ["death"]
        felt = senses(is_beside(square, self.pits), is_beside(square, self.wumpuses))
        return [*felt, *["bump"] * bump]

    @property
    def starts(self) -> list[Pose]:
        """Where it may be before any percept."""
        facings = [_FACINGS[self.facing]] if self.facing else list(COMPASS)
        return [(square, facing) for square in squares(self.size) for facing in facings]

    @cached_property
    def walks(self) -> list[Walk]:
        """The walk from every start, whether or not it fits."""
        return [self._walk(start) for start in self.starts]

    def _fits_until(self, walk: Walk) -> int:
        """The first time at which a walk would have had another percept, or one past the last."""
        same = [a == b for a, b in zip(walk.percepts, self.percepts, strict=True)]
        return [*same, False].index(False)

    @cached_property
    def beliefs(self) -> list[set[Pose]]:
        """The belief state at each time."""
        beliefs = [set(self.starts)]
        for action, percept in zip([WAKE, *self.actions], self.percepts, strict=True):
            results = (self._result(place, action) for place in beliefs[-1])
            beliefs.append({place for place, sensed in results if sensed == percept})
        return beliefs[1:]

    @property
    def work(self) -> int:
        return sum(map(len, self.beliefs))

    @property
    def question(self) -> str:
        holes = f"{'a pit' if len(self.pits) == 1 else 'pits'} in {listed(map(named, self.pits))}"
        beast = f"the Wumpus is in {named(self.wumpuses[0])}" if self.wumpuses else "no Wumpus"
        start = f"facing {self.facing}, but does not know its square" if self.facing else None
        return paragraphs(
            f"A cave is {self.size[0]} squares wide and {self.size[1]} high, with (1,1) at the "
            f"bottom left. It has {holes}, and {beast}. An explorer wakes up in it, "
            f"{start or 'and knows neither its square nor its facing'}.",
            table(["Time", "Action", "Then it senses"], self._history()),
            f"In which places may it be at time {len(self.actions)}?",
        )

    def _history(self) -> list[list[object]]:
        steps = enumerate(zip([WAKE, *self.actions], self.percepts, strict=True))
        return [[time, action, _felt(percept)] for time, (action, percept) in steps]

    @property
    def picture(self) -> Drawing:
        return self._draw(set(), "The cave's map")

    def _draw(self, places: set[Pose], title: str) -> Drawing:
        cells = {}
        for square in squares(self.size):
            icons = ("pit",) * (square in self.pits) + ("wumpus",) * (square in self.wumpuses)
            marks = () if icons else tuple(self._sensed(square, bump=False))
            arrows = "".join(sign for sign, facing in _ARROWS.items() if (square, facing) in places)
            cells[square] = Cell(icons, marks, arrows, "good-soft" if arrows else "floor")
        return draw_grid(*self.size, cells, title=title)

    @property
    def solution(self) -> str:
        return _typed(self.beliefs[-1])

    @property
    def working(self) -> str:
        rows = [
            [*row, _briefly(now)] for row, now in zip(self._history(), self.beliefs, strict=True)
        ]
        return paragraphs(
            "Start from every place that fits the first percept. After each action, move them all, "
            "and keep those that fit the next.",
            table(["Time", "Action", "It senses", "So it may be in"], rows),
        )

    @property
    def working_picture(self) -> Drawing:
        return self._draw(self.beliefs[-1], "Where the explorer may be")

    def parse(self, lines: list[Line]) -> set[Pose]:
        places = set()
        facing = rf"[\s:,=/'\"-]*(?:facing |or |and )?({'|'.join(_SPELLINGS)})(?![a-z])"
        for line in lines:
            hint = "write a square and then north, south, east or west, as in (2,3) north"
            for found in each_match(rf"{SQUARE}((?:{facing})+)", line, hint):
                square = int(found[1]), int(found[2])
                if not inside(square, self.size):
                    raise line.error(f"the cave goes from (1,1) to {named(self.size)}")
                words = re.findall(facing, found[3].lower())
                places |= {(square, _SPELLINGS[word]) for word in words}
        return places

    def judge(self, given: set[Pose]) -> Mark:
        right = self.beliefs[-1]
        if given == right:
            return RIGHT
        faults = [*sorted(given - right)[:2], *sorted(right - given)[:2]]
        message = "\n".join(self._verdict(place) for place in faults)
        return Mark(len(given & right) / len(given | right), message)

    def _verdict(self, place: Pose) -> str:
        """A walk that ends in a place, or else the percept that rules out the best one."""
        if not (walks := [walk for walk in self.walks if walk.places[-1] == place]):
            return f"It cannot be in {_place(place)}: from no start do these actions end there."
        walk = max(walks, key=self._fits_until)
        if (time := self._fits_until(walk)) == len(self.percepts):
            return f"It may be in {_place(place)}, by {' → '.join(map(_place, walk.places))}."
        would = f"sensed {_felt(walk.percepts[time])}, but it sensed {_felt(self.percepts[time])}"
        return (
            f"It cannot be in {_place(place)}: to end there from {_place(walk.places[0])}, it "
            f"would have been in {named(walk.places[time][0])} at time {time}, and "
            f"{'died' if walk.percepts[time] == ['death'] else would}."
        )

    def advise(self, given: set[Pose]) -> str:
        if wrong := sorted(given - self.beliefs[-1]):
            return f"Walk backward from {_place(wrong[0])}. Does every percept fit?"
        lead = "Those all fit, but there is more. " if given else ""
        return f"{lead}At time 0 it may be in {_briefly(self.beliefs[0])}. Follow each from there."

    def mistakes(self) -> Iterator[Slip]:
        def ends(walks: list[Walk], fits: Callable[[list[str], list[str]], bool]) -> str:
            kept = [walk for walk in walks if all(map(fits, walk.percepts, self.percepts))]
            return _typed({walk.places[-1] for walk in kept})

        alive = [walk for walk in self.walks if ["death"] not in walk.percepts]
        yield Slip("starts", _typed({w.places[0] for w in alive if w.percepts == self.percepts}))
        last = {walk.places[-1] for walk in alive if walk.percepts[-1] == self.percepts[-1]}
        yield Slip("last percept", _typed(last))
        yield Slip("ignored absence", ends(alive, lambda would, did: {*did} <= {*would}))
        other_way = {"turn left": "turn right", "turn right": "turn left"}
        mirrored = replace(self, actions=[other_way.get(each, each) for each in self.actions]).walks
        yield Slip("mirrored", ends(mirrored, lambda would, did: would == did))
        yield Slip("walked on", ends(self.walks, lambda would, did: would in (did, ["death"])))

    def closed_form(self) -> Choices:
        right, dice = self.beliefs[-1], self.own_dice()
        tempting = {place for slip in self.slips() for place in self.read(slip.answer)} - right
        others = {walk.places[-1] for walk in self.walks} - right - tempting
        wrong = [*dice.shuffled(sorted(tempting)), *dice.shuffled(sorted(others))]
        places = sorted([*right, *wrong[: 7 - len(right)]])
        choices = [Choice(_place(each), each in right, _place(each), "") for each in places]
        return Choices(paragraphs(_WORLD, "Choose every such place."), choices, several=True)


def _felt(percept: list[str]) -> str:
    return listed(f"a {sense}" for sense in percept) if percept else "nothing"


def _place(place: Pose) -> str:
    return f"{named(place[0])} {COMPASS[place[1]]}"


def _briefly(places: set[Pose]) -> str:
    parts = []
    for square in sorted({square for square, _ in places}):
        facings = [name for facing, name in COMPASS.items() if (square, facing) in places]
        parts.append(f"{named(square)} {'any way' if len(facings) == 4 else listed(facings, 'or')}")
    return "; ".join(parts)


def _typed(places: set[Pose]) -> str:
    return "\n".join(map(_place, sorted(places)))
