"""Give the chance of a pit, by weighing the worlds that fit (Russell and Norvig, section 12.7)."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from kb_agent.drawing import Drawing
from kb_agent.logic import KnowledgeBase, any_of
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.caves import around, draw_known, frontier, is_beside, senses, wander
from kb_agent.problems.support.closed_forms import Number
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import Line
from kb_agent.problems.support.writing import listed, paragraphs, table
from kb_agent.wumpus.axioms import pit
from kb_agent.wumpus.grid import Size, Square, distance, named, squares

World = list[Square]  # the suspects that have pits

TOLERANCE = 0.01
_NUMBER = r"(\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})"
_FRACTION = rf"{_NUMBER} ?[/÷⁄] ?{_NUMBER}"
_WORLD = (
    "A square has a breeze just when a pit is beside it; diagonals do not count. Visited squares "
    "have no pit."
)


class Chance(NamedTuple):
    """The probability that an answer comes to, and the top and bottom of any fraction in it."""

    value: float | None
    fraction: tuple[float, float] | None = None


@dataclass(frozen=True, repr=False)
class Odds(Problem[Chance]):
    """Each row of `visited` is x, y, and whether there is a breeze."""

    size: Size
    visited: list[tuple[int, int, bool]]
    prior: float
    asked: Square

    kind = "odds"
    title = "The chance of a pit"
    lesson = "ex4"
    rules = paragraphs(
        _WORLD,
        "Give the probability to two decimal places. For part marks, show it first as a fraction, "
        "as in `0.072 / 0.232 = 0.31`: the weight of the worlds with that pit, over that of all "
        "the worlds that fit. Count only the squares beside a breeze that may have a pit.",
    )
    marking = (
        f"An answer within {TOLERANCE} earns full marks. Otherwise the right top of the fraction "
        "earns a third, and so does the right bottom."
    )
    has_closed_form = True
    WORK = {1: range(5, 6), 2: range(8, 9), 3: range(11, 12)}  # worlds that fit
    LINES = {1: 7, 2: 10, 3: 13}
    SLIPS = {
        "counted worlds": "Worlds are not equally likely: weigh each by its pits.",
        "not normalized": "Divide by the weight of all the worlds that fit.",
        "prior": "Yours is the chance before any percept. A breeze changes it.",
        "fewest pits": "A breeze says at least one pit, so worlds with pits to spare fit too.",
        "pits only": "A world's weight also has a factor for each square that has no pit.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        size = dice.between(4, 5), dice.between(4, 5)
        visited, others = wander(size, dice.between(5, 10), dice, dice.pick(squares(size)))
        exposed = [at for at in visited if sum(s in others for s in around(at, size)) > 1]
        middle = dice.pick(frontier(visited, size))
        breezy = sorted(exposed, key=lambda at: distance(at, middle))[: 2 + (level == 2)]
        rows = [(*at, at in breezy) for at in visited]
        prior = dice.pick([0.1, 0.2, 0.3, 0.4])  # one digit, so that the arithmetic is alike
        survey = cls(level, size, rows, prior, middle)
        if len(survey.suspects) != (3 if level == 1 else 4):
            return None
        if min(map(len, survey.clues)) < 2 or not _hang_together(survey.clues):
            return None  # a part of the sum could then be left out
        made = cls(level, size, rows, prior, dice.pick(survey.suspects))
        return made if made.chance > prior + 2 * TOLERANCE else None

    @cached_property
    def suspects(self) -> list[Square]:
        """The squares beside a breeze that may have a pit."""
        calm = [(x, y) for x, y, breezy in self.visited if not breezy]
        edge = frontier([(x, y) for x, y, _ in self.visited], self.size)
        return [square for square in edge if not is_beside(square, calm)]

    @cached_property
    def clues(self) -> list[list[Square]]:
        """For each breeze, the suspects that could explain it."""
        breezy = [(x, y) for x, y, breezy in self.visited if breezy]
        return [[s for s in around(at, self.size) if s in self.suspects] for at in breezy]

    @cached_property
    def worlds(self) -> list[World]:
        """Each way to put pits among the suspects that explains every breeze."""
        kb = KnowledgeBase(*(any_of(map(pit, clue)) for clue in self.clues))
        worlds = [[s for s in self.suspects if model[pit(s).name]] for model in kb.each_model()]
        return sorted(worlds, key=lambda world: (len(world), world))

    def weight(self, world: World) -> float:
        """A world's prior probability."""
        return self.prior ** len(world) * (1 - self.prior) ** (len(self.suspects) - len(world))

    def _fraction(self, weigh: Callable[[World], float]) -> tuple[float, float]:
        with_pit = [world for world in self.worlds if self.asked in world]
        return sum(map(weigh, with_pit)), sum(map(weigh, self.worlds))

    @property
    def chance(self) -> float:
        """The answer."""
        top, bottom = self._fraction(self.weight)
        return top / bottom

    @property
    def work(self) -> int:
        return len(self.worlds)

    @property
    def question(self) -> str:
        breezy, calm = ([named((x, y)) for x, y, b in self.visited if b == felt] for felt in (1, 0))
        return (
            f"A cave is {self.size[0]} squares wide and {self.size[1]} high, with (1,1) at the "
            "bottom left. Before any percept, each square has a pit with probability "
            f"{self.prior}, independently. An explorer has felt a breeze in {listed(breezy)}"
            + (f", and none in {listed(calm)}" if calm else "")
            + f". What is the probability of a pit in **{named(self.asked)}**?"
        )

    @property
    def picture(self) -> Drawing:
        percepts = {(x, y): senses(breezy) for x, y, breezy in self.visited}
        return draw_known(self.size, percepts, {self.asked: "?"}, "What the explorer has felt")

    @property
    def solution(self) -> str:
        top, bottom = self._fraction(self.weight)
        return f"{top:.4g} / {bottom:.4g} = {self.chance:.2f}"

    @property
    def working(self) -> str:
        rows = []
        for world in self.worlds:
            factors = [
                self.prior if square in world else 1 - self.prior for square in self.suspects
            ]
            product = (
                f"{' × '.join(f'{factor:g}' for factor in factors)} = {self.weight(world):.4g}"
            )
            rows.append(
                [listed(map(named, world)), product, "yes" if self.asked in world else "no"]
            )
        return paragraphs(
            f"{self._only_suspects} These worlds explain every breeze.",
            table(["Pits", "Weight", f"Pit in {named(self.asked)}"], rows),
            f"The weight of those with the pit, over the weight of all, is {self.solution}.",
        )

    @property
    def _only_suspects(self) -> str:
        return (
            f"Only {listed(map(named, self.suspects))} matter: any other square has no pit, or is "
            "beside no visited square."
        )

    def parse(self, lines: list[Line]) -> Chance:
        """The last line that ends in a number has the answer, so working may come before it."""
        fraction = None
        for line in lines:
            for over, under in re.findall(_FRACTION, line.text):
                fraction = _number(over), _number(under)
        for line in reversed(lines):
            text = re.split(r"(?i)[=≈~:]|\b(?:is|about)\b", line.text)[-1].strip()
            if found := re.fullmatch(rf"(?i){_NUMBER} ?(%|per ?cent)?|{_FRACTION}", text):
                top = _number(found[1] or found[3])
                bottom = 100 if found[2] else _number(found[4] or "1")
                if not 0 < bottom >= top:
                    raise line.error("a probability is from 0 to 1, such as 0.31 or 31%")
                return Chance(top / bottom, fraction)
        if lines:
            raise lines[-1].error("end with the probability, such as 0.31, 31% or 9/29")
        return Chance(None)

    def judge(self, given: Chance) -> Mark:
        if _is_near(given.value, self.chance):
            return RIGHT
        right = self._fraction(self.weight)
        pairs = zip(given.fraction or (0, 0), right, strict=True)
        score = sum(abs(said - part) <= 0.01 * part for said, part in pairs) / 3
        worlds = [f"{listed(map(named, world))}: {self.weight(world):.4g}" for world in self.worlds]
        share = f"Those with a pit in {named(self.asked)} give {self.solution}."
        message = "\n".join(["The worlds that fit have these pits and weights.", *worlds, share])
        slips = (name for name, value in self._slipped().items() if _is_near(given.value, value))
        return Mark(score, message, next(slips, None))

    def advise(self, given: Chance) -> str:
        if given.value is None:
            return (
                f"{self._only_suspects} List the ways to put pits there that explain every breeze."
            )
        return (
            f"{len(self.worlds)} worlds fit. Weigh each by {self.prior:g} for a pit, and "
            f"{1 - self.prior:g} for each of the {len(self.suspects)} squares that has none."
        )

    def _slipped(self) -> dict[str, float]:
        """The number that each slip gives, unless it could be mistaken for an earlier one."""

        def share(weigh: Callable[[World], float]) -> float:
            top, bottom = self._fraction(weigh)
            return top / bottom

        def is_least(world: World) -> bool:
            return not any(set(other) < set(world) for other in self.worlds)

        values = {
            "prior": self.prior,
            "counted worlds": share(lambda _: 1),
            "not normalized": self._fraction(self.weight)[0],
            "fewest pits": share(lambda world: self.weight(world) * is_least(world)),
            "pits only": share(lambda world: self.prior ** len(world)),
        }
        apart: dict[str, float] = {}
        for name, value in values.items():
            if all(
                abs(value - other) > 1.2 * TOLERANCE for other in [self.chance, *apart.values()]
            ):
                apart[name] = value
        return apart

    def mistakes(self) -> Iterator[Slip]:
        return (Slip(name, f"{value:.3f}") for name, value in self._slipped().items())

    def closed_form(self) -> Number:
        prompt = f"{_WORLD} Give a number from 0 to 1, to two decimal places."
        return Number(prompt, self.chance, TOLERANCE)


def _hang_together(clues: list[list[Square]]) -> bool:
    """Whether shared suspects lead from any clue to any other."""
    reached = set(clues[0])
    for _ in clues:
        reached.update(*(clue for clue in clues if reached.intersection(clue)))
    return all(reached.issuperset(clue) for clue in clues)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _is_near(said: float | None, value: float) -> bool:
    return said is not None and abs(said - value) <= TOLERANCE + 1e-9
