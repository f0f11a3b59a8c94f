"""Carry out DPLL by hand, as ex2 has it: unit clauses first, then a guess, and back at a dead end.

The rule for guessing is fixed, or a lucky guess would make one student's problem shorter.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.literals import (
    some_literals,
    some_symbols,
    symbols_of,
    typed,
)
from kb_agent.problems.support.reading import Line, literals_in
from kb_agent.problems.support.search import Move, Search, missteps
from kb_agent.problems.support.writing import listed, numbered, paragraphs, pretty, table

_WORDS = {
    "unit": r"units?(?: clause| propagation)?|propagate|forced?",
    "guess": r"guess|decide|decision|choose|try|split(?: on)?|branch(?: on)?|assume",
    "backtrack": r"back ?track(?: to| on)?|back up(?: to)?|flip",
    "conflict": r"conflict|dead end|contradiction|fail(?:ure)?",
    "unsatisfiable": r"unsat(?:isfiable)?|not satisfiable|no model",
    "satisfiable": r"sat(?:isfiable|isfied)?|success|model",
}
_ANY_WORD = "|".join(_WORDS.values())
_METHOD = (
    "If a clause is false, backtrack: undo everything from the latest guess that has not been "
    "reversed, and reverse it. Otherwise, if a clause that is not yet true has one literal left, "
    "make that true; such units may go in any order. Otherwise guess: of the symbols with no value "
    "in the clauses not yet true, make the first in the alphabet true. Stop when every clause is "
    "true, or when one is false with no guess left to reverse. Do not look for pure symbols."
)


@dataclass(frozen=True, repr=False)
class Dpll(Problem[list[Move]]):
    """Level 1 has no dead end, level 2 has one guess to reverse, and level 3 has two or three."""

    clauses: list[list[str]]

    kind = "dpll"
    title = "DPLL by hand"
    lesson = "ex2"
    rules = paragraphs(
        _METHOD,
        "Write a line for each step: `unit ~Q`, `guess P`, or `backtrack ~P` to reverse the guess "
        "P. End with `satisfiable` or `unsatisfiable`.",
    )
    marking = "The steps before the first wrong one earn their share of the whole run."
    many_answers = True
    has_closed_form = True
    WORK = {1: range(5, 7), 2: range(9, 11), 3: range(13, 16)}  # steps
    LINES = {1: 7, 2: 12, 3: 17}
    SLIPS = {
        "missed unit": "DPLL guesses only when there is no unit clause.",
        "missed conflict": "Once a clause is false, no more values can mend it: backtrack.",
        "wrong sign": "A unit clause makes its literal true, sign and all.",
        "no unit": "A clause forces a literal only when all its other literals are false.",
        "gave up early": "A dead end refutes only the guesses that led to it.",
        "wrong way back": "Backtracking reverses the latest guess not yet reversed, never a unit.",
        "stopped early": "The clauses are satisfied only when each has a true literal.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        symbols = some_symbols({1: 5, 2: 5, 3: 6}[level], dice)
        sizes = {1: [1, 2, 2, 2, 3], 2: [2, 2, 2, 2, 2, 3, 3], 3: [2] * 6 + [3] * 4}[level]
        clauses = [some_literals(symbols, size, dice) for size in dice.shuffled(sizes)]
        if any(sum(set(one) <= set(other) for other in clauses) > 1 for one in clauses):
            return None
        made = cls(level, clauses)
        words = [move.word for _, move in made.run]
        is_fit = "guess" in words and words.count("backtrack") in {1: [0], 2: [1], 3: [2, 3]}[level]
        return made if is_fit else None

    @cached_property
    def run(self) -> list[tuple[Search, Move]]:
        """The model answer's moves, each with the search just before it."""
        return Search(self.clauses).to_the_end()

    @property
    def work(self) -> int:
        return len(self.run)

    @property
    def question(self) -> str:
        clauses = numbered(pretty(typed(clause)) for clause in self.clauses)
        return paragraphs("Run DPLL on these clauses, and give each step.", clauses)

    @property
    def solution(self) -> str:
        return "\n".join(str(move) for _, move in self.run)

    @property
    def working(self) -> str:
        rows = [
            [pretty(move), search.reason(move), pretty(", ".join(search.after(move).true))]
            for search, move in self.run
        ]
        return table(["Step", "Why", "Then true"], rows)

    def trail(self, answer: str) -> list[str]:
        """The literals that are true after an answer's steps, right or wrong."""
        search = Search(self.clauses)
        for move in self.read(answer):
            search = search.after(move)
        return list(search.true)

    def parse(self, lines: list[Line]) -> list[Move]:
        moves: list[Move] = []
        for line in lines:
            _, text = line.without_number()
            for part in re.split(rf"(?i)[,;:] ?(?:so |then )?(?=(?:{_ANY_WORD})\b)", text):
                moves += self._moves_in(part, line)
        for place, (before, move) in enumerate(pairwise(moves), 1):
            if (before.word, move.word) == ("conflict", "guess") and move.literal.startswith("~"):
                moves[place] = move._replace(word="backtrack")  # as in "dead end, so try ~P"
        return moves

    def _moves_in(self, text: str, line: Line) -> list[Move]:
        for word, spellings in _WORDS.items():
            if found := re.fullmatch(rf"(?i)(?:{spellings})\b[ :,]*(.*)", text):
                if word not in ("unit", "guess", "backtrack"):
                    return [Move(word, "", line.number)]
                said = re.sub(r"(?i)(\(\d|\b(by|from|in|because|since|clause)\b).*", "", found[1])
                literals = literals_in(said, symbols_of(self.clauses), line)
                if literals or word == "backtrack":
                    return [Move(word, literal, line.number) for literal in literals or [""]]
        raise line.error("write unit ~Q, guess P, backtrack ~P, satisfiable or unsatisfiable")

    def judge(self, given: list[Move]) -> Mark:
        search, done, verdict = self._follow(given)
        if verdict is RIGHT:
            return RIGHT
        unfinished = Mark(0, "Each step is right, but the run does not end with its verdict.")
        return (verdict or unfinished)._replace(score=done / (done + len(search.to_the_end())))

    def advise(self, given: list[Move]) -> str:
        search, _, fault = self._follow(given)
        if fault:
            return fault.message
        so_far = f"So far you have {pretty(listed(search.true))}. " if search.true else ""
        if number := search.false_clause() or min(search.units().values(), default=None):
            return f"{so_far}What is left of {search.named(number)}?"
        if left := search.left():
            return f"{so_far}No clause is a unit. Those not yet true are {listed(left)}."
        return f"{so_far}Is any clause not yet true?"

    def _follow(self, moves: list[Move]) -> tuple[Search, int, Mark | None]:
        """The search after the moves that are right, how many they are, and any end to them."""
        search, done = Search(self.clauses), 0
        for before, move in pairwise([Move("start"), *moves]):
            if (
                str(before) == "backtrack"
                and move.word != "backtrack"
                and move.literal in search.true[-1:]
            ):
                continue  # it only spells out what the backtracking made true
            if objection := search.objection(move):
                why, slip = objection
                return search, done, Mark(0, f"Line {move.line}, {pretty(move)}: {why}.", slip)
            if move.word.endswith("satisfiable"):
                return search, done, RIGHT
            done += search.after(move) != search
            search = search.after(move)
        return search, done, None

    def mistakes(self) -> Iterator[Slip]:
        made: dict[str, list[Move]] = {}
        for done, (search, move) in enumerate(self.run):
            before = [earlier for _, earlier in self.run[:done]]
            for name, wrong, then in missteps(search, move):
                if name not in made and search.objection(wrong):
                    rest = then.to_the_end() if wrong.literal else []
                    made[name] = [*before, wrong, *(later for _, later in rest)]
        return (Slip(name, "\n".join(map(str, moves))) for name, moves in made.items())

    def closed_form(self) -> Choices:
        return self.one_choice(paragraphs(_METHOD, "Which run is right? A tilde means *not*."))
