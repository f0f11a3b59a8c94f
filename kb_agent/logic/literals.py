"""Variables, literals and clauses as a SAT solver takes them: whole numbers, and lists of them.

>>> variables = Variables()
>>> rain, wet = variables.named("Rain"), variables.named("Wet")
>>> [-rain, wet]  # the clause ¬Rain ∨ Wet
[-2, 3]
"""

from collections.abc import Iterable
from itertools import chain

Literal = int  # a variable's number, negative if it is negated
Clause = list[Literal]

YES, NO = 1, -1  # variable 1 is always true


def variables_in(clauses: Iterable[Clause]) -> set[int]:
    """The variables that some clauses mention."""
    return set(map(abs, chain.from_iterable(clauses))) - {YES}


class Variables:
    """Numbers the symbols, and the helper variables that have no name."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.last = YES

    def named(self, name: str) -> int:
        """The variable for a symbol."""
        number = self.numbers.get(name)
        if number is None:
            number = self.numbers[name] = self.last = self.last + 1
        return number

    def copy(self) -> "Variables":
        """The same numbers, to be added to apart from these."""
        twin = Variables()
        twin.numbers, twin.last = dict(self.numbers), self.last
        return twin

    def helper(self) -> int:
        """A new variable."""
        self.last += 1
        return self.last
