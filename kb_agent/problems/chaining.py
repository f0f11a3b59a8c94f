"""Derive a goal from definite clauses by modus ponens (Russell and Norvig, section 7.5.4)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from kb_agent.drawing import Box, Drawing, Edge, draw_graph
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import ARROW, Line, name_among
from kb_agent.problems.support.writing import listed, numbered, paragraphs, pretty

Rule = tuple[list[str], str]  # its premises, and its conclusion

_CITATION = r"(?i)[(\[]? ?\b(?:(?:by|from|using) )?(?:rule |r)?(\d{1,3})\b[.:)\]]*"
_FILLER = r"\b(and|then|so|gives?|derive|modus ponens)\b"


class Step(NamedTuple):
    """A symbol that is derived, and the number of the rule for it, if that is given."""

    symbol: str
    rule: int | None = None
    line: int = 0

    def __str__(self) -> str:
        return f"{self.symbol} by {self.rule}"


@dataclass(frozen=True, repr=False)
class Chaining(Problem[list[Step]]):
    """Among the `clauses` are blind alleys, which need a symbol that nothing derives."""

    facts: list[str]
    clauses: list[Rule]
    goal: str

    kind = "chaining"
    title = "Chaining rules"
    lesson = "ex5"
    rules = (
        "Write a line for each symbol that you derive, with its rule's number, as in `Q by 3`. All "
        "of a rule's premises must be facts, or come on earlier lines. You may search forward or "
        "backward, but write the lines so that the goal is last."
    )
    marking = (
        "Any order that works earns full marks. Otherwise each needed symbol that is derived "
        "before the first wrong line earns its share."
    )
    many_answers = True
    has_closed_form = True
    WORK = {1: range(3, 4), 2: range(5, 6), 3: range(8, 9)}  # rules that the goal needs
    LINES = {1: 5, 2: 8, 3: 11}
    SLIPS = {
        "one premise": "A rule fires only when all of its premises are known.",
        "affirmed consequent": "A rule does not run backward: its conclusion proves no premise.",
        "too early": "Its premises can be derived, but they must come first.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        letters = dice.shuffled("ABCDEGHJKLMNPQSUWXYZ")
        facts = [letters.pop() for _ in range(2 + (level > 1))]
        unknowable = [letters.pop() for _ in range(2)]
        known, unused, clauses = list(facts), list[str](), list[Rule]()
        for _ in range(cls.WORK[level][0]):
            premises = (
                {*unused[:2], dice.pick(known)} if dice.chance(0.7) else {*dice.sample(known, 2)}
            )
            clauses.append((sorted(premises), letters.pop()))
            known.append(clauses[-1][1])
            unused = [symbol for symbol in unused if symbol not in premises] + known[-1:]
        *middle, goal = known[len(facts) :]
        for conclusion in [goal, *dice.sample(middle, level - 1)]:  # blind alleys
            other = dice.pick([symbol for symbol in known[:-1] if symbol != conclusion])
            clauses.append((sorted([other, dice.pick(unknowable)]), conclusion))
        for one, other in [unknowable, unknowable[::-1]][:level]:  # a circle, with no way in
            clauses.append((sorted([one, dice.pick(known[:-1])]), other))
        clauses.append(([dice.pick(unknowable)], dice.pick(known[:-1])))  # tempting in reverse
        clauses.append(([dice.pick(known[:-1])], letters.pop()))  # true, and of no use
        return cls(level, sorted(facts), dice.shuffled(clauses), goal)

    @cached_property
    def derivable(self) -> dict[str, int]:
        """Forward chaining: each symbol that follows, in order, with the number of its rule."""
        derived: dict[str, int] = {}
        while True:
            known, before = {*self.facts, *derived}, len(derived)
            for number, (premises, conclusion) in enumerate(self.clauses, 1):
                if conclusion not in known and known.issuperset(premises):
                    derived.setdefault(conclusion, number)
            if len(derived) == before:
                return derived

    @cached_property
    def proof(self) -> list[Step]:
        """Those that the goal needs, found by going backward from it."""
        needed = {self.goal}
        for symbol, number in reversed(self.derivable.items()):
            if symbol in needed:
                needed.update(self._premises(number))
        return [Step(symbol, rule) for symbol, rule in self.derivable.items() if symbol in needed]

    def _premises(self, number: int | None) -> list[str]:
        return self.clauses[number - 1][0] if number else []

    def _shown(self, number: int) -> str:
        premises, conclusion = self.clauses[number - 1]
        return pretty(f"{' & '.join(premises)} => {conclusion}")

    @property
    def work(self) -> int:
        return len(self.proof)

    @property
    def question(self) -> str:
        return paragraphs(
            f"The facts are {listed(self.facts)}. Derive **{self.goal}** by these rules.",
            numbered(self._shown(number) for number in range(1, len(self.clauses) + 1)),
        )

    @property
    def solution(self) -> str:
        return _typed(self.proof)

    @property
    def working(self) -> str:
        never = [s for s in self._symbols if s not in self.facts and s not in self.derivable]
        return paragraphs(
            f"Nothing derives {listed(never, 'or')}, so a rule that needs one is a blind alley.",
            numbered(
                f"From {listed(self._premises(rule))}, rule {rule} gives **{symbol}**."
                for symbol, rule, _ in self.proof
            ),
        )

    @property
    def working_picture(self) -> Drawing:
        boxes = {step.symbol: Box(step.symbol, f"rule {step.rule}") for step in self.proof}
        edges = []
        for step in self.proof:
            for premise in self._premises(step.rule):
                # A fact is drawn again at each use, or its arrows would cross all the others.
                key = f"{premise} for {step.symbol}" if premise in self.facts else premise
                boxes.setdefault(key, Box(premise, "fact", tone="accent"))
                edges.append(Edge(key, step.symbol))
        return draw_graph(boxes, edges, title=f"The proof of {self.goal}")

    @cached_property
    def _symbols(self) -> list[str]:
        return sorted({*self.facts, *(s for body, head in self.clauses for s in [*body, head])})

    def parse(self, lines: list[Line]) -> list[Step]:
        steps = []
        for line in lines:
            for text in re.split(r";|,(?= ?\w by)", line.text):
                steps += self._steps_in(text, line)
        return steps

    def _steps_in(self, text: str, line: Line) -> list[Step]:
        """Such text as "Q by 3", "3: Q", "A & B => Q", "Q from A and B" or "Q, R, S"."""
        text = re.sub(r"^\d+[.):]", "", text.strip())  # it may be the line's number, not a rule's
        cited = [int(number) for number in re.findall(_CITATION, text)][-1:]
        text = re.sub(_CITATION, " ", text)
        cited = cited or self._written_out(text)
        text = re.split(ARROW, text)[-1]
        text = re.split(r"(?i)\b(?:by|from|since|because)\b|\(", text)[0]
        letters = re.findall(r"[^\W_]", re.sub(_FILLER, " ", text))
        if cited and not 1 <= cited[0] <= len(self.clauses):
            raise line.error(f"the rules are numbered from 1 to {len(self.clauses)}")
        if not letters or (cited and len(letters) > 1):
            raise line.error("write one symbol and its rule's number, as in Q by 3")
        rule = cited[0] if cited else None
        return [Step(name_among(self._symbols, each, line), rule, line.number) for each in letters]

    def _written_out(self, text: str) -> list[int]:
        """The number of the rule that such text as "A & B => Q" spells, if it spells one."""
        sides = [sorted(re.findall(r"\b\w\b", side.upper())) for side in re.split(ARROW, text)]
        return [n for n, (body, head) in enumerate(self.clauses, 1) if sides == [body, [head]]][:1]

    def judge(self, given: list[Step]) -> Mark:
        known, fault = self._follow(given)
        if fault is None and self.goal in known:
            return RIGHT
        done = min(sum(step.symbol in known for step in self.proof), self.work - 1)
        unfinished = Mark(0, f"Each line follows, but {self.goal} is not derived yet.")
        return (fault or unfinished)._replace(score=done / self.work)

    def advise(self, given: list[Step]) -> str:
        known, fault = self._follow(given)
        if fault:
            return fault.message
        step = next(step for step in self.proof if step.symbol not in known)
        return f"Look for a rule that needs just {listed(self._premises(step.rule))}."

    def _follow(self, steps: list[Step]) -> tuple[set[str], Mark | None]:
        """What is known before the first line that does not follow, and what is wrong with that."""
        known = set(self.facts)
        for step in steps:
            if step.symbol not in self.facts and (fault := self._fault(step, known)):
                return known, fault._replace(message=f"Line {step.line}: {fault.message}.")
            known.add(step.symbol)
        return known, None

    def _fault(self, step: Step, known: set[str]) -> Mark | None:
        cited = {n: rule for n, rule in enumerate(self.clauses, 1) if step.rule in (None, n)}
        lacking = {
            number: [premise for premise in premises if premise not in known]
            for number, (premises, conclusion) in cited.items()
            if conclusion == step.symbol
        }
        if not lacking:
            is_reversed = any(
                step.symbol in body and head in known for body, head in cited.values()
            )
            rule = f"rule {step.rule} does not conclude" if step.rule else "no rule concludes"
            return Mark(0, f"{rule} {step.symbol}", "affirmed consequent" if is_reversed else None)
        if not all(lacking.values()):
            return None
        number = min(lacking, key=lambda number: number != self.derivable.get(step.symbol))
        message = (
            f"rule {number} ({self._shown(number)}) needs {listed(lacking[number])}, not known yet"
        )
        if all(premise in self.derivable for premise in lacking[number]):
            return Mark(0, message, "too early")
        return Mark(0, message, "one premise" if known & {*self._premises(number)} else None)

    def mistakes(self) -> Iterator[Slip]:
        yield Slip("too early", _typed(self.proof[::-1]))
        *before, last = self.proof
        known = {*self.facts, *(step.symbol for step in before)}
        for number, (premises, conclusion) in enumerate(self.clauses, 1):
            if conclusion == self.goal and number != last.rule and known & {*premises}:
                yield Slip("one premise", _typed([*before, Step(self.goal, number)]))
            if len(premises) == 1 and conclusion in known and premises[0] not in known:
                yield Slip(
                    "affirmed consequent", _typed([*before, Step(premises[0], number), last])
                )

    def closed_form(self) -> Choices:
        return self.one_choice(
            "Each choice gives symbols, and the rules for them. Which is a proof?"
        )


def _typed(steps: list[Step]) -> str:
    return "\n".join(map(str, steps))
