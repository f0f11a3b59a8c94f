"""Clauses for "at least", "at most" and "exactly": a sequential counter (Sinz, 2005).

Written plainly, "at most 6 of 20" forbids each set of 7, with a clause apiece. Instead, count the
literals one at a time, as on your fingers. After each, there is a helper variable for "at least 1
so far", for "at least 2 so far", and so on, up to the highest number that matters.

>>> from kb_agent.logic import exactly
>>> from kb_agent.logic.clauses import encode
>>> from kb_agent.logic.literals import Variables
>>> len(encode([exactly(6, [f"P{n}" for n in range(20)])], Variables()))
457
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from kb_agent.files import Limit
from kb_agent.logic.literals import NO, YES, Literal

if TYPE_CHECKING:
    from kb_agent.logic.clauses import Encoder

Counter = list[Literal]  # at place k, the literal for "at least k of those so far are true"

COUNT_SIZE = Limit("a count's size (sentences times bound)", 1_000_000, "counters")


def between(encoder: Encoder, low: int, high: int, literals: list[Literal]) -> Literal:
    """A literal that is true just when from `low` to `high` of the `literals` are."""
    size = len(literals)
    high = min(high, size)
    if low > high:
        return NO
    top = _highest_that_matters(low, high, size)
    if _highest_that_matters(size - high, size - low, size) < top:
        # "At least 18 of 20 are true" takes a shorter counter as "at most 2 are false".
        return between(encoder, size - high, size - low, [-literal for literal in literals])
    COUNT_SIZE.check(size * top)

    at_least = [YES] + [NO] * top
    for literal in literals:
        at_least = count_one_more(encoder, at_least, literal)
    too_few = -at_least[low]
    too_many = at_least[high + 1] if high < size else NO
    return -encoder.or_([too_few, too_many])


def count_one_more(encoder: Encoder, at_least: Counter, another: Literal) -> Counter:
    """The counter, once it has also seen `another`."""
    return [YES] + [
        _reaches(encoder, already, one_short, another) for one_short, already in pairwise(at_least)
    ]


def _reaches(encoder: Encoder, already: Literal, one_short: Literal, another: Literal) -> Literal:
    """A number is reached if it was `already`, or if the count was `one_short` and gets one."""
    if one_short == NO:
        return already
    if one_short == YES:
        return encoder.or_([already, another])
    now = encoder.variables.helper()
    # now ⇔ already ∨ (one_short ∧ another), first from right to left, and then from left to right
    encoder.clauses += [[now, -already], [now, -one_short, -another]]
    encoder.clauses += [[-now, already, one_short], [-now, already, another]]
    return now


def _highest_that_matters(low: int, high: int, size: int) -> int:
    """Count to one too many, if there can be too many. If not, it is enough to count to `low`."""
    return high + 1 if high < size else low
