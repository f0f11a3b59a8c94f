"""The physics of the Wumpus World, as sentences (Russell and Norvig, sections 7.4.3 and 7.7.1).

P[x,y]   there is a pit in the square
W[x,y]   there is a Wumpus, alive or dead
B[x,y]   the square is breezy
S[x,y]   the square is smelly
Lk[x,y]  there is a live Wumpus in it after arrow number k

>>> breeze_axiom(breeze((1, 1)), pit((1, 2)), pit((2, 1)))
B[1,1] <=> (P[1,2] | P[2,1])
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kb_agent.logic import Sentence, Symbol, any_of, iff, schema
from kb_agent.wumpus.grid import Facing, Square


class Fact(NamedTuple):
    """The note on a told sentence: words for it, with {} for the square where it was learned."""

    words: str
    square: Square | None = None
    arrow: int = 0  # how many had been shot by then
    walls: tuple[Facing, ...] = ()  # those that the sentence takes for granted


def _family(letter: str) -> Callable[[Square], Symbol]:
    @lru_cache(maxsize=4096)
    def symbol(square: Square) -> Symbol:
        return Symbol(f"{letter}[{square[0]},{square[1]}]")

    return symbol


pit, wumpus, breeze, stench = _family("P"), _family("W"), _family("B"), _family("S")


def alive_after(arrow: int, square: Square) -> Symbol:
    """There is a live Wumpus in the square after that arrow."""
    return Symbol(f"L{arrow}[{square[0]},{square[1]}]")


@schema
def breeze_axiom(breezy: Symbol, *pits_beside: Symbol) -> Sentence:
    """A square is breezy just when there is a pit beside it."""
    return iff(breezy, any_of(pits_beside))


@schema
def stench_axiom(smelly: Symbol, *wumpuses_on_or_beside: Symbol) -> Sentence:
    """A square is smelly just when there is a Wumpus, alive or dead, on it or beside it."""
    return iff(smelly, any_of(wumpuses_on_or_beside))


def safe(a_pit: Sentence, a_live_wumpus: Sentence) -> Sentence:
    """A square is safe when it has neither."""
    return ~a_pit & ~a_live_wumpus


def arrow_axiom(alive_now: Symbol, alive_before: Symbol, *alive_in_front: Symbol) -> Sentence:
    """A Wumpus in an arrow's path survives just when another stood in front of it."""
    return iff(alive_now, alive_before & any_of(alive_in_front))
