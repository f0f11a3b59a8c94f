"""A component as a decision-DNNF circuit: the record of a DPLL search for all its models.

The search gives a variable each value in turn, propagates, and splits what is left into
components, each of which is searched only once (Huang and Darwiche, "DPLL with a Trace", 2005).
Unlike the sweep of exact.py, it never guesses at a variable that others have determined.
"""

from functools import lru_cache
from typing import NamedTuple

from kb_agent.logic.counting.components import Shape, propagate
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
    found: dict[Residue, list[tuple[list[Literal], list[Residue]]]] = {}
    agenda: list[Residue] = [((1 << size + 1) - 2, frozenset(shape))]
    while agenda:
        if (residue := agenda.pop()) in found:
            continue
        variables, clauses = residue
        if (budget := budget - len(clauses)) < 0:
            return None
        variable = next(v for v in order if variables >> v & 1)
        found[residue] = []
        for literal in (-variable, variable):
            forced = {literal}
            if (left := propagate(map(list, clauses), forced)) is not None:
                children = _split(left, variables ^ _bits(forced))
                found[residue].append((sorted(forced), children))
                agenda += children
    ranked = sorted(found, key=lambda residue: -residue[0].bit_count())
    place = {residue: n for n, residue in enumerate(ranked)}
    return [
        [Branch(literals, [place[c] for c in children]) for literals, children in found[residue]]
        for residue in ranked
    ]


def _split(clauses: list[list[Literal]], variables: int) -> list[Residue]:
    """The components, among which is each variable that no clause mentions any more."""
    groups: dict[int, list[tuple[Literal, ...]]] = {}
    for clause in clauses:
        mentioned, members = _bits(clause), [tuple(clause)]
        variables &= ~mentioned
        for other in [bits for bits in groups if bits & mentioned]:
            mentioned |= other
            members += groups.pop(other)
        groups[mentioned] = members
    groups |= {1 << v: [] for v in range(variables.bit_length()) if variables >> v & 1}
    return [(bits, frozenset(groups[bits])) for bits in sorted(groups)]


def _bits(literals: list[Literal] | set[Literal]) -> int:
    return sum({1 << abs(literal) for literal in literals})
