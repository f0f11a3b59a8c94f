"""DPLL, one move at a time: the move that comes next, and what is wrong with any other."""

from collections.abc import Iterator
from typing import NamedTuple

from kb_agent.problems.support.literals import opposite, symbol_of, symbols_of, typed
from kb_agent.problems.support.writing import pretty


class Move(NamedTuple):
    """A word such as "unit" or "guess", and the literal that it makes true, if it names one."""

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


def missteps(search: Search, right: Move) -> Iterator[tuple[str, Move, Search]]:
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
