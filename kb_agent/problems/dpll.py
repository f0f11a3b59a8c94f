"""Carry out DPLL by hand, as ex2 has it: unit clauses first, then a guess, and back at a dead end.

The rule for guessing is fixed, or a lucky guess would make one student's problem shorter.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.literals import (
    opposite,
    some_literals,
    some_symbols,
    symbol_of,
    symbols_of,
    typed,
)
from kb_agent.problems.support.reading import Line, literals_in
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


class Move(NamedTuple):
    """One of the _WORDS, and the literal that it makes true, if it names one."""

    word: str
    literal: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.word} {self.literal}".strip()


class Search(NamedTuple):
    """Where DPLL has got to: the literals that are true, and the guesses not yet reversed."""

    clauses: list[list[str]]
    true: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()

    def left(self) -> dict[int, list[str]]:
        """Each clause that is not yet true, by its number, without its false literals."""
        return {
            number: [literal for literal in clause if opposite(literal) not in self.true]
            for number, clause in enumerate(self.clauses, 1)
            if not any(literal in self.true for literal in clause)
        }

    def false_clause(self) -> int | None:
        """The number of a clause with no literal left."""
        return next((number for number, rest in self.left().items() if not rest), None)

    def units(self) -> dict[str, int]:
        """Each literal that is the last one left in a clause, and that clause's number."""
        units: dict[str, int] = {}
        for number, rest in self.left().items():
            if len(rest) == 1:
                units.setdefault(rest[0], number)
        return units

    def next_move(self) -> Move:
        """DPLL itself."""
        if self.false_clause():
            if self.guesses:
                return Move("backtrack", opposite(self.guesses[-1]))
            return Move("unsatisfiable")
        if units := self.units():
            return Move("unit", next(iter(units)))
        if left := self.left():
            return Move("guess", symbols_of(left.values())[0])
        return Move("satisfiable")

    def after(self, move: Move) -> "Search":
        """Where a move leads, whether or not it is right."""
        clauses, true, guesses = self
        if move.word == "backtrack" and guesses:
            kept = true[: true.index(guesses[-1])]
            return Search(clauses, (*kept, opposite(guesses[-1])), guesses[:-1])
        if move.word not in ("unit", "guess") or {move.literal, opposite(move.literal)} & {*true}:
            return self
        guessed = (move.literal,) if move.word == "guess" else ()
        return Search(clauses, (*true, move.literal), guesses + guessed)

    def to_the_end(self) -> list[tuple["Search", Move]]:
        """Each move from here on, with the search just before it."""
        run = [(self, self.next_move())]
        while run[-1][1].literal:
            search = run[-1][0].after(run[-1][1])
            run.append((search, search.next_move()))
        return run

    def objection(self, move: Move) -> tuple[str, str | None] | None:
        """Why a move is wrong here, and the slip that it shows. None if it is right."""
        false, units, right = self.false_clause(), self.units(), self.next_move()
        # Two opposite units are a dead end too, which a student may see a step early.
        is_dead_end = false or any(opposite(unit) in units for unit in units)
        if move.word in ("conflict", "backtrack", "unsatisfiable"):
            return self._objection_to_retreat(move) if is_dead_end else ("no clause is false", None)
        if false:
            return f"{self.named(false)} is already false", "missed conflict"
        if (move.word, move.literal) == (right.word, right.literal):
            return None
        if right.word == "satisfiable":
            return "every clause is true already", None
        if move.word == "satisfiable":
            return f"{self.named(min(self.left()))} is not true yet", "stopped early"
        if move.word == "unit":
            if move.literal in units:
                return None
            if number := units.get(opposite(move.literal)):
                return f"{self.named(number)} needs {pretty(opposite(move.literal))}", "wrong sign"
            return f"no clause that is not yet true has only {pretty(move.literal)} left", "no unit"
        if units:
            unit = f"{self.named(units[right.literal])} has only {pretty(right.literal)} left"
            return unit, "missed unit"
        return f"the rule's guess is {right.literal}", None

    def _objection_to_retreat(self, move: Move) -> tuple[str, str | None] | None:
        if move.word == "unsatisfiable" and self.guesses:
            return f"the guess {self.guesses[-1]} has not been reversed", "gave up early"
        if move.word == "backtrack" and move.literal:
            if not self.guesses:
                return "there is no guess left to reverse", None
            if symbol_of(move.literal) != self.guesses[-1]:
                return f"the guess to reverse is {self.guesses[-1]}", "wrong way back"
        return None

    def named(self, number: int) -> str:
        """A clause, for a message."""
        return f"clause {number} ({pretty(typed(self.clauses[number - 1]))})"

    def reason(self, move: Move) -> str:
        """Why the next move is what it is."""
        if false := self.false_clause():
            then = f"reverse {self.guesses[-1]}" if self.guesses else "no guess is left to reverse"
            return f"Clause {false} is false: {then}"
        if move.word == "unit":
            return f"It is all that is left of clause {self.units()[move.literal]}"
        return "There is no unit" if move.word == "guess" else "Every clause is true"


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
                for move in self._moves_in(part, line):
                    is_reversal = move.word == "guess" and move.literal.startswith("~")
                    if is_reversal and moves and str(moves[-1]) in ("backtrack", "conflict"):
                        moves[-1] = move._replace(word="backtrack")  # one step, on two lines
                    else:
                        moves.append(move)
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
        for move in moves:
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
            for name, wrong, then in _missteps(search, move):
                if name not in made and search.objection(wrong):
                    rest = then.to_the_end() if wrong.literal else []
                    made[name] = [*before, wrong, *(later for _, later in rest)]
        return (Slip(name, "\n".join(map(str, moves))) for name, moves in made.items())

    def closed_form(self) -> Choices:
        return self.one_choice(paragraphs(_METHOD, "Which run is right? A tilde means *not*."))


def _missteps(search: Search, right: Move) -> Iterator[tuple[str, Move, Search]]:
    """Each slip that can be made in place of the right move, and the search that it leads to."""
    clauses, true, guesses = search
    left, wrong = search.left(), {}
    if right.word == "unit":
        wrong["missed unit"] = Move("guess", symbols_of(left.values())[0])
        wrong["wrong sign"] = Move("unit", opposite(right.literal))
    if right.word == "guess":
        wrong["no unit"] = Move("unit", left[min(left)][-1])
    if right.word in ("unit", "guess") and len(left) == 1:
        wrong["stopped early"] = Move("satisfiable")
    if right.word == "backtrack":
        wrong["gave up early"] = Move("unsatisfiable")
        if true[-1] != guesses[-1]:
            flipped = Search(clauses, (*true[:-1], opposite(true[-1])), guesses)
            yield "wrong way back", Move("backtrack", opposite(true[-1])), flipped
    if search.false_clause():
        free = symbols_of(left.values())
        wrong["missed conflict"] = Move("guess", free[0]) if free else Move("satisfiable")
    for name, move in wrong.items():
        yield name, move, search.after(move)
