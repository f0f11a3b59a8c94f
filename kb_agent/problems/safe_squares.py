"""Say what the percepts prove of some squares (Russell and Norvig, sections 7.2 and 7.4.3).

The verdicts come from a knowledge base with the explorer's own axioms, and a cave that refutes a
claim is one of its countermodels.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from kb_agent.drawing import Drawing
from kb_agent.logic import KnowledgeBase, Sentence, exactly
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.caves import around, draw_known, frontier, is_beside, senses, wander
from kb_agent.problems.support.closed_forms import Choice, Choices
from kb_agent.problems.support.clues import Clues
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import SQUARE, Line, each_match
from kb_agent.problems.support.writing import bullets, listed, paragraphs, table
from kb_agent.wumpus.axioms import breeze, breeze_axiom, pit, stench, stench_axiom, wumpus
from kb_agent.wumpus.grid import Size, Square, named, squares

Verdicts = dict[Square, str]

_SPELLINGS = {
    "safe": r"safe|ok",
    "pit": r"pit|p",
    "wumpus": r"wumpus|w",
    "unknown": r"unknown|undecided|unsure|uncertain|maybe|can'?(?:no)?t tell|\?",
}
_VERDICT = "|".join(f"(?P<{verdict}>{words})" for verdict, words in _SPELLINGS.items())
_CLAIMS = {
    "safe": "is proven safe",
    "pit": "is proven to hold a pit",
    "wumpus": "is proven to hold the Wumpus",
    "unknown": "is not proven safe, and not proven to hold a pit or the Wumpus",
}
_WORLD = (
    "A square has a breeze just when a pit is beside it, and a stench just when the Wumpus is "
    "beside it; diagonals do not count. There may be any number of pits. There is exactly one "
    "Wumpus, which may be in a pit. Visited squares hold neither."
)


def claim(verdict: str, square: Square) -> Sentence:
    """What a verdict other than "unknown" says is proven."""
    if verdict == "safe":
        return ~pit(square) & ~wumpus(square)
    return pit(square) if verdict == "pit" else wumpus(square)


@dataclass(frozen=True, repr=False)
class SafeSquares(Problem[Verdicts]):
    """Each row of `visited` is x, y, whether there is a breeze, and whether there is a stench."""

    size: Size
    visited: list[tuple[int, int, bool, bool]]
    asked: list[Square]

    kind = "safe-squares"
    title = "Safe squares"
    lesson = "ex2"
    rules = paragraphs(
        _WORLD,
        "Write a line for each square, such as `(2,2) safe`. Say `safe`, `pit` or `wumpus` only "
        "if the percepts prove it, and otherwise `unknown`.",
    )
    marking = (
        "Each square has an equal share. A wrong one also takes away a third of a share, so that "
        "guessing earns nothing."
    )
    has_closed_form = True
    WORK = {1: range(12, 16), 2: range(16, 20), 3: range(20, 25)}  # squares read, and inferences
    LINES = {1: 4, 2: 5, 3: 6}
    SLIPS = {
        "unproven is safe": "A square is safe only if both dangers are ruled out there.",
        "possible is proven": "A danger is proven only if no other square can explain a percept.",
        "missed elimination": "If only one square can explain a percept, the danger is there.",
        "forgot one Wumpus": "There is only one Wumpus, so it is beside every stench.",
        "ignored calm": "One neighbor without a percept clears a square, whatever the others have.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        size = dice.between(4, 5), dice.between(4, 5)
        visited, others = wander(size, 2 * level + dice.between(3, 4), dice)
        edge = frontier(visited, size)
        pits, lair = [square for square in others if dice.chance(0.2)], dice.pick(edge)
        rows = [(*at, is_beside(at, pits), is_beside(at, [lair])) for at in visited]
        if not any(is_beside(at, pits) for at in visited):
            return None
        survey, asked, spread = cls(level, size, rows, edge), list[Square](), Counter[str]()
        for square in dice.shuffled(edge):
            verdict = survey.verdicts[square]
            has_both = survey.kb.entails(pit(square) & wumpus(square))
            if len(asked) < level + 3 and spread[verdict] < 2 and not has_both:
                asked.append(square)
                spread[verdict] += 1
        is_varied = len(asked) == level + 3 and len(spread) >= 3
        return cls(level, size, rows, sorted(asked)) if is_varied else None

    @cached_property
    def percepts(self) -> dict[Square, tuple[str, ...]]:
        """What was sensed in each visited square."""
        return {(x, y): senses(breezy, smelly) for x, y, breezy, smelly in self.visited}

    @cached_property
    def kb(self) -> KnowledgeBase:
        """All that the explorer knows."""
        kb = KnowledgeBase(exactly(1, map(wumpus, squares(self.size))))
        for x, y, breezy, smelly in self.visited:
            at, beside = (x, y), around((x, y), self.size)
            kb.tell(claim("safe", at))
            kb.tell(breeze_axiom(breeze(at), *map(pit, beside)))
            kb.tell(stench_axiom(stench(at), *map(wumpus, [at, *beside])))
            kb.tell(breeze(at) if breezy else ~breeze(at))
            kb.tell(stench(at) if smelly else ~stench(at))
        return kb

    @cached_property
    def verdicts(self) -> Verdicts:
        """What is proven of each square that is asked about."""
        verdicts = dict.fromkeys(self.asked, "unknown")
        for square in self.asked:
            for verdict in ("safe", "pit", "wumpus"):
                if self.kb.entails(claim(verdict, square)):
                    verdicts[square] = verdict
        return verdicts

    @property
    def work(self) -> int:
        return len(self.visited) + sum(len(self._reasons(square)) for square in self.asked)

    @property
    def question(self) -> str:
        rows = [
            [named(at), listed(felt) if felt else "nothing"] for at, felt in self.percepts.items()
        ]
        return paragraphs(
            f"A cave is {self.size[0]} squares wide and {self.size[1]} high, with (1,1) at the "
            "bottom left. An explorer has visited these squares.",
            table(["Square", "Percepts"], rows),
            f"What do the percepts prove of {listed(map(named, self.asked))}?",
        )

    @property
    def picture(self) -> Drawing:
        labels = dict.fromkeys(self.asked, "?")
        return draw_known(self.size, self.percepts, labels, "What the explorer knows of the cave")

    @property
    def solution(self) -> str:
        return _typed(self.verdicts)

    @property
    def working(self) -> str:
        return bullets(
            f"**{named(square)} {verdict}.** {' '.join(self._reasons(square))}"
            for square, verdict in self.verdicts.items()
        )

    @property
    def working_picture(self) -> Drawing:
        return draw_known(self.size, self.percepts, self.verdicts, "What the percepts prove")

    def parse(self, lines: list[Line]) -> Verdicts:
        said: Verdicts = {}
        pattern = rf"{SQUARE}[\s:=,>→|–—-]*(?:is |has )?(?:a |the )?(?:{_VERDICT})(?!\w)"
        for line in lines:
            hint = "write a square and then safe, pit, wumpus or unknown, as in (2,2) safe"
            for found in each_match(pattern, line, hint):
                square = int(found[1]), int(found[2])
                if square not in self.asked:
                    raise line.error(f"the squares asked are {listed(map(named, self.asked))}")
                if said.setdefault(square, str(found.lastgroup)) != found.lastgroup:
                    raise line.error(f"{named(square)} has an answer already: keep only one")
        return said

    def judge(self, given: Verdicts) -> Mark:
        if given == self.verdicts:
            return RIGHT
        wrong = [at for at in self.asked if at in given and given[at] != self.verdicts[at]]
        faults = [
            self._fault(at, given[at])._replace(slip=self._slip(at, given[at])) for at in wrong
        ]
        if missing := [named(square) for square in self.asked if square not in given]:
            faults.append(Mark(0, f"There is no answer for {listed(missing)}."))
        earned = len(given) - len(wrong) - len(wrong) / 3
        return self.together(max(0.0, earned / len(self.asked)), faults)

    def advise(self, given: Verdicts) -> str:
        square = next(at for at in self.asked if given.get(at) != self.verdicts[at])
        beside = [named(at) for at in around(square, self.size) if at in self.percepts]
        return (
            f"{'Think again about' if square in given else 'Next take'} {named(square)}. What was "
            f"sensed in {listed(beside)}, and what was not? Which other squares could explain it?"
        )

    def mistakes(self) -> Iterator[Slip]:
        for name in self.SLIPS:
            slipped = {
                square: verdict
                for square in self.asked
                for verdict in _CLAIMS
                if self._slip(square, verdict) == name
            }
            yield Slip(name, _typed(self.verdicts | slipped))

    def closed_form(self) -> Choices:
        dice, choices = self.own_dice(), []
        true = dice.sample(self.asked, dice.between(1, len(self.asked) - 1))
        for square, right in self.verdicts.items():
            others = [verdict for verdict in _CLAIMS if verdict != right]
            wrong = dice.pick([each for each in others if self._slip(square, each)] or others)
            said, unsaid = (right, wrong) if square in true else (wrong, right)
            lines = _typed({square: said}), _typed({square: unsaid})
            choices.append(Choice(f"{named(square)} {_CLAIMS[said]}.", square in true, *lines))
        return Choices(paragraphs(_WORLD, "Choose every true statement."), choices, several=True)

    def _fault(self, square: Square, said: str) -> Mark:
        """The proof that was missed, or a cave that fits the percepts and refutes the claim."""
        right, reasons = self.verdicts[square], " ".join(self._reasons(square))
        proof = "" if right == "unknown" else f"{named(square)} {_CLAIMS[right]}. {reasons}"
        if said == "unknown":
            return Mark(0, proof)
        model = self.kb.countermodel(claim(said, square)) or {}
        pits = [at for at in frontier(self.percepts, self.size) if model[pit(at).name]]
        [lair] = [at for at in squares(self.size) if model[wumpus(at).name]]
        holes = f"{'a pit' if len(pits) == 1 else 'pits'} in {listed(map(named, pits))}"
        cave = f"the Wumpus in {named(lair)} and {holes if pits else 'no pit'}"
        title = f"A cave that fits the percepts, with {cave}"
        picture = draw_known(self.size, self.percepts, {square: ""}, title, pits, [lair])
        unproven = _CLAIMS[said].replace("is proven", "is not proven")
        refutation = f"{named(square)} {unproven}: a cave with {cave} fits every percept."
        return Mark(0, f"{refutation} {proof}".strip(), picture=picture)

    def _slip(self, square: Square, said: str) -> str | None:
        """The slip that leads to this verdict on this square."""
        sensed = {sense for at in around(square, self.size) for sense in self.percepts.get(at, ())}
        explains = {"pit": "breeze", "wumpus": "stench"}.get(said) in sensed
        match self.verdicts[square], said:
            case "unknown", "safe":
                return "unproven is safe"
            case "unknown", _ if explains:
                return "possible is proven"
            case "pit" | "wumpus", "unknown":
                return "missed elimination"
            case "safe", "unknown" if not Clues(self.size, self.percepts).calm(square, "stench"):
                return "forgot one Wumpus"
            case "safe", "unknown" if sensed:
                return "ignored calm"
        return None

    def _reasons(self, square: Square) -> list[str]:
        return Clues(self.size, self.percepts).reasons(square, self.verdicts[square])


def _typed(verdicts: Verdicts) -> str:
    return "\n".join(f"{named(square)} {verdict}" for square, verdict in verdicts.items())
