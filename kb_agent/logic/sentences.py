"""Sentences of propositional logic, as small immutable trees.

This is the syntax of Russell and Norvig's Figure 7.7, with exclusive or and counts added.

>>> rain, wet = Symbol("Rain"), Symbol("Wet")
>>> rule = ~wet >> ~rain
>>> rule
~Wet => ~Rain
>>> rule.connective, rule.operands
('=>', (~Wet, ~Rain))
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from kb_agent.files import Limit

NESTING = Limit("a sentence's nesting", 200, "levels")

Connective = Literal["~", "&", "|", "^", "=>", "<=>", "at_most", "at_least", "exactly"]
COUNTS: tuple[Connective, ...] = ("at_most", "at_least", "exactly")


class Sentence:
    """Something that is true or false in a model. Combine them with `~`, `&`, `|`, `^`, `>>`."""

    __slots__ = ()

    def plain(self) -> Symbol | Compound:
        """This sentence written out, if it is shorthand for another."""
        raise NotImplementedError

    def __invert__(self) -> Sentence:
        return Compound("~", (self,))

    def __and__(self, other: Sentence) -> Sentence:
        return _join("&", self, other)

    def __or__(self, other: Sentence) -> Sentence:
        return _join("|", self, other)

    def __xor__(self, other: Sentence) -> Sentence:
        return _join("^", self, other)

    def __rshift__(self, other: Sentence) -> Sentence:
        return Compound("=>", (self, other))

    def __bool__(self) -> bool:
        raise TypeError("a sentence is not True or False by itself: use ~ & |, not `not and or`")

    def __repr__(self) -> str:
        return _write(self, _TEXT, str)

    def _repr_latex_(self) -> str:
        return f"${as_latex(self)}$"


@dataclass(frozen=True, slots=True, repr=False)
class Symbol(Sentence):
    """A proposition, such as `Rain`, `P12` or `P[1,2]`."""

    name: str

    def plain(self) -> Symbol:
        return self

    def __invert__(self) -> Sentence:
        return _negated(self.name)


@dataclass(frozen=True, slots=True, repr=False)
class Compound(Sentence):
    """A connective and its operands. `bound` is the number in a count, such as "at most 2"."""

    connective: Connective
    operands: tuple[Sentence, ...]
    bound: int = 0
    depth: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        depth = 0
        for operand in self.operands:
            if not isinstance(operand, Sentence):
                raise TypeError(f"{operand!r} is not a Sentence; sentence() makes one of it")
            if isinstance(operand, Compound):
                depth = max(depth, operand.depth)
        NESTING.check(depth + 1)
        object.__setattr__(self, "depth", depth + 1)

    def plain(self) -> Compound:
        return self


TRUE, FALSE = Compound("&", ()), Compound("|", ())


def symbols_in(sentences: Iterable[Sentence]) -> list[str]:
    """The names of the symbols in some sentences, in the order in which they first appear."""
    names: dict[str, None] = {}
    seen: dict[int, Sentence] = {}  # by identity, as a part may be shared many times over
    stack = list(sentences)[::-1]
    while stack:
        if id(part := stack.pop()) not in seen:
            seen[id(part)] = part
            if isinstance(plain := part.plain(), Symbol):
                names[plain.name] = None
            else:
                stack += reversed(plain.operands)
    return list(names)


@lru_cache(maxsize=4096)
def _negated(name: str) -> Sentence:
    """An agent tells and asks the same few literals over and over."""
    return Compound("~", (Symbol(name),))


def _join(connective: Connective, left: Sentence, right: Sentence) -> Sentence:
    """`a & b & c` is one conjunction of three, so that a long chain does not nest."""
    if isinstance(left, Compound) and left.connective == connective:
        return Compound(connective, (*left.operands, right))
    return Compound(connective, (left, right))


# Printing: as text that reads back the same, and as LaTeX.

_TEXT: dict[str, str] = {word: word for word in ("~", "true", "false", *COUNTS)}
_TEXT |= {connective: f" {connective} " for connective in ("&", "|", "=>", "<=>")} | {"^": " xor "}
_LATEX = {
    "~": r"\neg ",
    "&": r" \land ",
    "|": r" \lor ",
    "^": r" \oplus ",
    "=>": r" \Rightarrow ",
    "<=>": r" \Leftrightarrow ",
    "true": r"\mathit{True}",
    "false": r"\mathit{False}",
    "at_most": r"\mathrm{AtMost}",
    "at_least": r"\mathrm{AtLeast}",
    "exactly": r"\mathrm{Exactly}",
}


def as_latex(sentence: Sentence) -> str:
    """LaTeX for math mode, with the textbook's connectives and subscripts."""
    return _write(sentence, _LATEX, _latex_name)


def _write(
    sentence: Sentence, signs: Mapping[str, str], name: Callable[[str], str], inner: bool = False
) -> str:
    plain = sentence.plain()
    if isinstance(plain, Symbol):
        return name(plain.name)
    is_count = plain.connective in COUNTS
    parts = [_write(operand, signs, name, inner=not is_count) for operand in plain.operands]
    match plain:
        case Compound("~"):
            return signs["~"] + parts[0]
        case Compound(count) if is_count:
            return f"{signs[count]}({', '.join([str(plain.bound), *parts])})"
        case Compound(connective, ()):
            return signs["true" if connective == "&" else "false"]
    joined = signs[plain.connective].join(parts)
    return f"({joined})" if inner and len(parts) > 1 else joined


def _latex_name(name: str) -> str:
    if indexed := re.fullmatch(r"([^\W\d_]+)(?:\[([\d,-]+)\]|_?(\d+(?:,\d+)*))", name):
        return f"{_latex_name(indexed[1])}_{{{indexed[2] or indexed[3]}}}"
    # A sympy symbol may be named anything, and must not be able to end the formula.
    safe = re.sub(r"[^\w\[\],'.-]", "?", name).replace("_", r"\_")
    return safe if len(name) == 1 else rf"\mathit{{{safe}}}"
