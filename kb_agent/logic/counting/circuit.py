"""A component as a decision-DNNF circuit: the record of a DPLL search for all its models.

The search gives a variable each value in turn, propagates, and splits what is left into
components, each of which is searched only once (Huang and Darwiche, "DPLL with a Trace", 2005).
Unlike the sweep of exact.py, it never guesses at a variable that others have determined.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kb_agent.logic.counting.components import Shape, connected, propagate
from kb_agent.logic.counting.variable_order import order_variables
from kb_agent.logic.literals import Literal

Residue = tuple[int, frozenset[tuple[Literal, ...]]]  # its variables, a bit each, and its clauses


class Branch(NamedTuple):
    """The literals that hold, and the nodes for the other variables, which are independent."""

    literals: list[Literal]
    children: list[int]


Node = list[Branch]  # no two of which share a model


@lru_cache(maxsize=256)
def compiled(shape: Shape, size: int, budget: int) -> list[Node] | None:
    """The nodes, each before its children; None if more than `budget` clauses must be looked at."""
    order = [step.variable for step in order_variables(shape, size)]
    return search(shape, size, lambda part: next(v for v in order if part[0] >> v & 1), budget)


def search(
    shape: Shape,
    size: int,
    choose: Callable[[Residue], int | None],
    budget: float,
    may_hold: Callable[[Residue, list[Literal]], bool] = lambda residue, guesses: True,
) -> list[Node] | None:
    """The same, with a rule to `choose` each variable, and a test that cuts off hopeless guesses.

    A residue in which there is nothing to choose counts as one model.
    """
    found: dict[Residue, list[tuple[list[Literal], list[Residue]]]] = {}
    whole = (1 << size + 1) - 2, frozenset(shape)
    agenda: list[tuple[Residue, list[Literal]]] = [(whole, [])]  # with the guesses that left each
    while agenda:
        residue, earlier = agenda.pop()
        if residue in found:
            continue
        variables, clauses = residue
        if (budget := budget - len(clauses)) < 0:
            return None
        if (variable := choose(residue)) is None:
            found[residue] = [([], [])]
            continue
        found[residue] = []
        for literal in (-variable, variable):
            forced, guesses = {literal}, [*earlier, literal]
            left = propagate(map(list, clauses), forced) if may_hold(residue, guesses) else None
            if left is not None:
                children = _split(left, variables ^ _bits(forced))
                found[residue].append((sorted(forced), children))
                agenda += [(child, guesses) for child in children]
    ranked = sorted(found, key=lambda residue: -residue[0].bit_count())
    place = {residue: n for n, residue in enumerate(ranked)}
    return [
        [Branch(literals, [place[c] for c in children]) for literals, children in found[residue]]
        for residue in ranked
    ]


def _split(clauses: list[list[Literal]], variables: int) -> list[Residue]:
    """The components, among which is each variable that no clause mentions any more."""
    parts = []
    for members, mentioned in connected(clauses):
        parts.append((_bits(mentioned), frozenset(map(tuple, members))))
        variables ^= parts[-1][0]
    while variables:
        lowest = variables & -variables
        parts.append((lowest, frozenset()))
        variables ^= lowest
    return sorted(parts, key=lambda part: part[0])


def _bits(literals: list[Literal] | set[Literal]) -> int:
    return sum({1 << abs(literal) for literal in literals})
