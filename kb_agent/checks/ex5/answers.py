"""The judges and the stand-ins. They lean on the library, and an answer may not call them."""

import sys
from collections.abc import Callable, Collection, Iterable
from itertools import combinations
from typing import Any

import pysat
import pysolvers

from kb_agent import logic
from kb_agent.checks.ex5.clauses import Clause, Numbering, opposite
from kb_agent.logic import KnowledgeBase, Symbol, exactly, resolution
from kb_agent.logic.counting.components import propagate

Rule = tuple[list[str], str]
Model = set[str]
READY_MADE = (sys.modules[__name__], logic, "kb_agent.problems.", pysat, pysolvers, "sympy.")

# Chaining is unit propagation, on the rules as clauses.


def forward_chain(facts: set[str], rules: list[Rule]) -> set[str]:
    """The symbols that are entailed."""
    numbering = Numbering()
    forced = set(numbering.of(facts))
    propagate((numbering.of([*map(opposite, given), then]) for given, then in rules), forced)
    return set(numbering.back(forced))


def modus_ponens(facts: set[str], rules: list[Rule]) -> set[str]:
    """One round. A conclusion gets a prime, so that no rule can take it as a premise."""
    primed = forward_chain(facts, [(given, f"{then}'") for given, then in rules]) - facts
    return {symbol.removesuffix("'") for symbol in primed} - facts


# Resolution


def cancellings(a: Clause, b: Clause) -> set[Clause]:
    """The resolvents of two clauses, tautologies too."""
    numbering = Numbering()
    made = resolution.pl_resolve(frozenset(numbering.of(a)), frozenset(numbering.of(b)))
    return set(map(numbering.back, made))


def is_tautology(clause: Clause) -> bool:
    """Whether a clause is true in every model."""
    return resolution.is_tautology(frozenset(Numbering().of(clause)))


def resolvents(a: Clause, b: Clause) -> set[Clause]:
    """The resolvents of two clauses that say something."""
    return {each for each in cancellings(a, b) if not is_tautology(each)}


def is_derived(goal: Clause, premises: Iterable[Clause]) -> bool:
    """Whether resolution ever makes a clause."""
    known = set(premises)
    while new := {each for pair in combinations(known, 2) for each in resolvents(*pair)} - known:
        known |= new
    return goal in known


def units_refute(clauses: Iterable[Clause]) -> bool:
    """Whether unit resolution reaches the empty clause."""
    return propagate(map(Numbering().of, clauses), set()) is None


# Local search


def flipped(model: Model, literal: str) -> Model:
    """The model with a literal in place of its opposite."""
    return {literal if each == opposite(literal) else each for each in model}


def true_after(literal: str, clauses: list[Clause], model: Model) -> int:
    """How many of the clauses a flip leaves true."""
    numbering = Numbering()
    true = set(numbering.of(flipped(model, literal)))
    return sum(propagate([numbering.of(each)], true) is not None for each in clauses)


# Puzzles


def claims(puzzle: str, is_true: Callable[[str], bool]) -> dict[str, bool]:
    """Whether each speaker's claim is true, in a world where these symbols are."""
    ada, bo, cy, di, left = map(is_true, ("Ada", "Bo", "Cy", "Di", "Left"))
    if puzzle == "ferry":
        return {"Ada": cy or not bo, "Bo": ada != cy, "Cy": not (bo and cy)}
    if puzzle == "fork":
        return {"Ada": left if bo else not left, "Bo": not cy, "Cy": ada}
    knights = [ada, bo, cy, di].count(True)
    return {"Ada": knights == 2, "Bo": ada != bo, "Cy": not (ada or di), "Di": cy or not bo}


def forced_by(sums: Collection[tuple[int, list[Any]]]) -> dict[Any, bool]:
    """The unknowns, each 0 or 1, that have the same value in every solution of some sums."""
    symbols = {unknown: Symbol(f"X{unknown}") for _, unknowns in sums for unknown in unknowns}
    kb = KnowledgeBase(*(exactly(total, map(symbols.__getitem__, each)) for total, each in sums))
    values = zip(symbols, kb.ask_all(symbols.values()), strict=True)
    return {unknown: value for unknown, value in values if value is not None}
