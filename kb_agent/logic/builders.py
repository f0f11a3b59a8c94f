"""Making sentences: from text, from sympy, and from other sentences.

`any_of` and `all_of` are the long disjunctions and conjunctions that Russell and Norvig write with
dots in section 7.7.1, and `exactly(1, ...)` is their "exactly one Wumpus".

>>> iff("B11", any_of(["P12", "P21"]))
B11 <=> (P12 | P21)
>>> exactly(1, (f"W{x}1" for x in (1, 2, 3)))
exactly(1, W11, W21, W31)
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from kb_agent.files import InputError
from kb_agent.logic.parser import parse
from kb_agent.logic.sentences import FALSE, TRUE, Compound, Connective, Sentence, Symbol

if TYPE_CHECKING:
    from sympy.logic.boolalg import Boolean

SentenceLike: TypeAlias = "Sentence | str | bool | Boolean"


def sentence(given: SentenceLike) -> Sentence:
    """A Sentence from text, a sympy Boolean, True or False."""
    if isinstance(given, Sentence):
        return given
    if isinstance(given, str):
        return _parse_short(given) if len(given) < 200 else _parse_long(given)
    if isinstance(given, bool):
        return TRUE if given else FALSE
    if any(kind.__module__.startswith("sympy.") for kind in type(given).__mro__):
        from kb_agent.logic.from_sympy import from_sympy

        return from_sympy(given)
    raise TypeError(f"a sentence is text or a sympy Boolean, not {type(given).__name__}")


def symbol_name(symbol: SentenceLike, use: str = "stand here") -> str:
    """The name of what must be a symbol."""
    if not isinstance(named := sentence(symbol), Symbol):
        raise InputError(f"only a symbol can {use}, not {named}")
    return named.name


def implies(premise: SentenceLike, conclusion: SentenceLike) -> Sentence:
    """premise ⇒ conclusion"""
    return _compound("=>", (premise, conclusion))


def iff(left: SentenceLike, right: SentenceLike) -> Sentence:
    """left ⇔ right"""
    return _compound("<=>", (left, right))


def all_of(sentences: Iterable[SentenceLike]) -> Sentence:
    """Their conjunction, which is true if there are none."""
    return _compound("&", sentences)


def any_of(sentences: Iterable[SentenceLike]) -> Sentence:
    """Their disjunction, which is false if there are none."""
    return _compound("|", sentences)


def at_most(bound: int, sentences: Iterable[SentenceLike]) -> Sentence:
    """No more than `bound` of them are true."""
    return _compound("at_most", sentences, bound)


def at_least(bound: int, sentences: Iterable[SentenceLike]) -> Sentence:
    """No fewer than `bound` of them are true."""
    return _compound("at_least", sentences, bound)


def exactly(bound: int, sentences: Iterable[SentenceLike]) -> Sentence:
    """Just `bound` of them are true."""
    return _compound("exactly", sentences, bound)


def _compound(connective: Connective, parts: Iterable[SentenceLike], bound: int = 0) -> Sentence:
    if isinstance(parts, str):
        raise TypeError(f"give a list of sentences, not the one text {parts!r}")
    if not isinstance(bound, int) or bound < 0:
        raise ValueError(f"a count's bound is a whole number from 0, not {bound!r}")
    return Compound(connective, tuple(map(sentence, parts)), bound)


# A knowledge base keeps its sentences as they were told, so it reads each of them again and again.
_parse_short = lru_cache(maxsize=4096)(parse)
_parse_long = lru_cache(maxsize=8)(parse)
