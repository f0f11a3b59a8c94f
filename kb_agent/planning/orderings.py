"""The ordering constraints of a partial plan: a partial order on its steps.

This is the set O of Weld's POP algorithm. Steps 3 and 5 add to it, if it stays consistent.

>>> order = Orderings.empty().with_step().with_step().with_order(2, 3)
>>> order.before(START, 3), order.before(2, 3), order.allows(3, 2)
(True, True, False)
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

START, FINISH = 0, 1  # the two steps that every plan has


def members(bits: int) -> Iterator[int]:
    """The numbers in a set that is kept as the bits of an integer, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class Orderings(NamedTuple):
    """A partial order, closed under transitivity, so that a question is one look at one bit.

    It is never changed: a plan and its refinements can share it.
    """

    earlier: list[int]  # for each step, the set of itself and all that must come before it
    later: list[int]  # for each step, the set of itself and all that must come after it

    @classmethod
    def empty(cls) -> Orderings:
        """Start before Finish, and nothing else."""
        return cls([0b01, 0b11], [0b11, 0b10])

    def before(self, a: int, b: int) -> bool:
        """Whether step `a` must come before step `b`."""
        return a != b and bool(self.later[a] >> b & 1)

    def allows(self, a: int, b: int) -> bool:
        """Whether step `a` may come before step `b`."""
        return not self.later[b] >> a & 1

    def with_step(self) -> Orderings:
        """This order with one more step, somewhere between Start and Finish."""
        new = 1 << len(self.later)
        earlier, later = [*self.earlier, new | 1 << START], [*self.later, new | 1 << FINISH]
        earlier[FINISH] |= new
        later[START] |= new
        return Orderings(earlier, later)

    def with_order(self, a: int, b: int) -> Orderings:
        """This order with `a` before `b`, which it must allow."""
        if self.later[a] >> b & 1:
            return self
        bit_a, bit_b, up_to_a, from_b = 1 << a, 1 << b, self.earlier[a], self.later[b]
        return Orderings(
            [steps | up_to_a if steps & bit_b else steps for steps in self.earlier],
            [steps | from_b if steps & bit_a else steps for steps in self.later],
        )

    def pairs(self) -> list[tuple[int, int]]:
        """The fewest pairs from which the whole order follows: its transitive reduction."""
        return [(a, b) for a in range(len(self.later)) for b in self.next_after(a)]

    def next_after(self, a: int) -> list[int]:
        """The steps that must come after `a`, with no step that must come between."""
        found, rest = [], self.later[a] ^ (1 << a)
        while rest:
            b = next(members(rest))
            while sooner := (rest & self.earlier[b]) ^ (1 << b):
                b = next(members(sooner))
            found.append(b)
            rest &= ~self.later[b]
        return sorted(found)

    def ready(self, done: int) -> list[int]:
        """The steps that may come next, after the set of steps `done`."""
        return [step for step, earlier in enumerate(self.earlier) if earlier & ~done == 1 << step]
