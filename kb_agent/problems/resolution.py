"""Refute a set of clauses by resolution (Russell and Norvig, section 7.5.2).

A problem is grown backward from the empty clause, by undoing one resolution after another. Any
proof must use every clause that was grown, so none can be shorter than the model answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

from kb_agent.drawing import Box, Drawing, Edge, draw_graph
from kb_agent.logic.steps.picture import in_order
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.literals import (
    opposite,
    some_literals,
    some_symbols,
    symbol_of,
    symbols_of,
    typed,
)
from kb_agent.problems.support.reading import ARROW, Line, literals_in
from kb_agent.problems.support.refutations import (
    Clause,
    clashes,
    grow,
    has_model,
    misresolved,
    refutation,
    resolvents,
)
from kb_agent.problems.support.writing import listed, numbered, paragraphs, pretty, table

_PAIR = r"(?:res\w* ?)?[(\[]? ?(?P<one>\d{1,3}) ?(?:[,+&/ ]|and|with) ?(?P<other>\d{1,3}) ?[)\]]?"
_PIVOT = r"(?:,? on \S+?)?"
_OWN_NUMBER = r"(?:\(?(?P<number>\d{1,3}) ?[.):] ?)?"
_STEPS = (  # "7. 1, 3: P | Q", and "7. P | Q from 1 and 3"
    rf"{_OWN_NUMBER}{_PAIR}{_PIVOT} ?(?:{ARROW}|[:=⊢ ]|gives?) ?(?P<clause>\D*)",
    rf"{_OWN_NUMBER}(?P<clause>\D+?)[ ,:]*[(\[]?(?:from|by)? ?{_PAIR}{_PIVOT}[)\]]?",
)
_EMPTY = r"[(\[{]? ?(?:(?:the )?empty(?: clause)?|false|nil|box|\\bot|[□◻☐⊥∅])? ?[)\]}]?"


class Step(NamedTuple):
    """A line of a proof: the numbers of two clauses, and what they are said to give."""

    line: int
    parents: tuple[int, int]
    clause: Clause

    def __str__(self) -> str:
        return f"{self.parents[0]}, {self.parents[1]}: {typed(self.clause)}"


@dataclass(frozen=True, repr=False)
class Resolution(Problem[list[Step]]):
    """The last of the `clauses` is the negated query."""

    clauses: list[list[str]]

    kind = "resolution"
    title = "Proof by resolution"
    lesson = "ex5"
    rules = (
        "Write a line for each step: the numbers of two clauses, and their resolvent, as in "
        "`1, 3: P | ~Q`. Each resolvent takes the next number, so that later steps can use it. A "
        "step cancels one symbol. End with the empty clause, as in `5, 6: (empty)`. You may not "
        "need every clause."
    )
    marking = (
        "Any correct proof earns full marks. Otherwise the steps before the first wrong one earn "
        "the share of the shortest proof that they save."
    )
    many_answers = True
    WORK = {1: range(3, 4), 2: range(5, 6), 3: range(7, 8)}  # resolutions
    LINES = {1: 5, 2: 8, 3: 11}
    SLIPS = {
        "two at once": "A step cancels one symbol, never two: α ∨ β and ¬α ∨ ¬β can both be true.",
        "lost literal": "A resolvent keeps all the other literals of both its parents.",
        "same sign": "A symbol cancels only if it is negated in one clause and not in the other.",
        "kept pivot": "The symbol that is resolved on leaves both clauses.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        steps = cls.WORK[level][0]
        *symbols, spare = some_symbols({1: 4, 2: 5, 3: 7}[level], dice)
        [query] = some_literals(symbols, 1, dice)
        grown = grow(query, symbols, steps, dice)
        if grown is None or sum(len(clause) == 1 for clause in grown) > (level < 3):
            return None
        decoys = [some_literals([*symbols, spare], 2, dice) for _ in range(1 + (level > 1))]
        told = dice.shuffled([*map(in_order, grown), *decoys])
        made = cls(level, [*told, [opposite(query)]])
        for needed in [*grown, frozenset([opposite(query)])]:
            if not has_model([clause for clause in made.given if clause != needed]):
                return None
        return made if len(set(made.given)) == len(made.given) else None

    @cached_property
    def given(self) -> list[Clause]:
        """Clause n, at place n - 1."""
        return [frozenset(clause) for clause in self.clauses]

    @cached_property
    def proof(self) -> list[Step]:
        """The model answer's steps."""
        return self._finish(self.given)

    @property
    def work(self) -> int:
        return len(self.proof)

    @property
    def question(self) -> str:
        query = pretty(opposite(self.clauses[-1][0]))
        return paragraphs(
            f"Prove {query} by resolution. The last of these clauses is its negation, so derive "
            "the empty clause from them.",
            numbered(pretty(typed(clause)) for clause in self.clauses),
        )

    @property
    def solution(self) -> str:
        return "\n".join(map(str, self.proof))

    @property
    def working(self) -> str:
        known = self.given + [step.clause for step in self.proof]
        rows = []
        for number, (_, (one, other), clause) in enumerate(self.proof, len(self.given) + 1):
            pivot = symbol_of(clashes(known[one - 1], known[other - 1])[0])
            rows.append([number, f"{one} and {other}", pivot, pretty(typed(clause))])
        return paragraphs(
            table(["Clause", "From", "Cancels", "Resolvent"], rows),
            "No model makes the empty clause true, so none makes all the given clauses true. "
            "Whenever the others hold, the negated query is false, and so the query is true.",
        )

    @property
    def working_picture(self) -> Drawing:
        return self.draw(self.solution)

    def draw(self, answer: str) -> Drawing:
        """The tree of an answer's steps, right or wrong, from the given clauses that they use."""
        steps = self.read(answer)
        used = {number for step in steps for number in step.parents}
        boxes = {
            number: Box(pretty(typed(clause)), f"{number}: given", tone="accent")
            for number, clause in enumerate(self.given, 1)
            if number in used or not steps
        }
        edges = []
        for number, step in enumerate(steps, len(self.given) + 1):
            edges += [Edge(parent, number) for parent in step.parents if parent in boxes]
            label = pretty(typed(step.clause))
            boxes[number] = Box(label, str(number), tone="plain" if step.clause else "bad")
        return draw_graph(boxes, edges, direction="down", title="A proof by resolution")

    def parse(self, lines: list[Line]) -> list[Step]:
        steps: list[Step] = []
        for number, line in enumerate(lines, len(self.given) + 1):
            tries = (re.fullmatch(pattern, line.text, re.IGNORECASE) for pattern in _STEPS)
            if not (found := next(filter(None, tries), None)):
                raise line.error("write two clauses' numbers and their resolvent: 1, 3: P | ~Q")
            if found["number"] and int(found["number"]) not in (number, len(steps) + 1):
                raise line.error(
                    f"this resolvent is clause {number}, as each takes the next number"
                )
            literals = []
            if not re.fullmatch(_EMPTY, found["clause"], re.IGNORECASE):
                if re.search(r"(?i)[&∧^]|\band\b", found["clause"]):
                    raise line.error("a resolvent is one clause: join its literals with |")
                text = re.sub(r"(?i)\\lor|\\vee|\\/|[|∨]|\bor\b|v", " ", found["clause"])
                literals = literals_in(text, symbols_of(self.clauses), line)
            parents = int(found["one"]), int(found["other"])
            steps.append(Step(line.number, parents, frozenset(literals)))
        return steps

    def judge(self, given: list[Step]) -> Mark:
        known, fault = self._follow(given)
        if fault is None and frozenset() in known:
            return RIGHT
        left = min(max(len(self._finish(known)), 1), self.work)
        unfinished = Mark(0, "Each step follows, but the empty clause is not reached yet.")
        return (fault or unfinished)._replace(score=1 - left / self.work)

    def advise(self, given: list[Step]) -> str:
        known, fault = self._follow(given)
        if fault:
            return fault.message
        one, other = self._finish(known)[0].parents
        pivot = symbol_of(clashes(known[one - 1], known[other - 1])[0])
        return f"Look for a clause that clashes with clause {other} on {pivot}."

    def mistakes(self) -> Iterator[Slip]:
        known = list(self.given)
        made: dict[str, str] = {}
        for done, step in enumerate(self.proof):
            for (m, one), (n, other) in combinations(enumerate(known, 1), 2):
                for name, clause in misresolved(one, other):
                    if name not in made and clause not in resolvents(one, other):
                        steps = [*self.proof[:done], Step(0, (m, n), clause)]
                        made[name] = "\n".join(map(str, steps))
            known.append(step.clause)
        return (Slip(name, answer) for name, answer in made.items())

    def _follow(self, steps: list[Step]) -> tuple[list[Clause], Mark | None]:
        """The clauses up to the first step that does not follow, and what is wrong with that."""
        known = list(self.given)
        for line, (m, n), clause in steps:
            if not (1 <= m <= len(known) and 1 <= n <= len(known)):
                return known, Mark(0, f"Line {line}: only clauses 1 to {len(known)} exist so far.")
            one, other = known[m - 1], known[n - 1]
            if clause not in (right := resolvents(one, other)):
                pair = f"clause {m} ({pretty(typed(one))}) and clause {n} ({pretty(typed(other))})"
                gives = listed((pretty(typed(each)) for each in right), "or else")
                why = f"give {gives}, not {pretty(typed(clause))}" if right else "do not clash"
                slips = (name for name, wrong in misresolved(one, other) if wrong == clause)
                return known, Mark(0, f"Line {line}: {pair} {why}.", next(slips, None))
            known.append(clause)
        return known, None

    def _finish(self, known: list[Clause]) -> list[Step]:
        """Steps from here to the empty clause."""
        # The student's own resolvents are dropped last, so that the way on starts from them.
        spare_first = sorted(known, key=lambda clause: (clause not in self.given, -len(clause)))
        known, steps = list(known), []
        for clause, parents in refutation(list(dict.fromkeys(spare_first))):
            if clause not in known:
                one, other = sorted(known.index(parent) + 1 for parent in parents)
                steps.append(Step(0, (one, other), clause))
                known.append(clause)
        return steps
