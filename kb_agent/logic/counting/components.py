"""Clauses made ready for counting: forced literals taken out, and the rest split into parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kb_agent.logic.literals import Clause, Literal

Shape = tuple[tuple[Literal, ...], ...]


class Component(NamedTuple):
    """Clauses that share no variable with any others. In `shape`, variable n is `variables[n-1]`.

    Renumbering makes parts of the same shape equal, so that one count serves for all.
    """

    shape: Shape
    variables: list[int]


def propagate(clauses: Iterable[Clause], forced: set[Literal]) -> list[Clause] | None:
    """Unit propagation. Adds to `forced`, and returns what is left, or None on a conflict."""
    left: list[Clause | None] = []
    waiting: dict[int, list[int]] = defaultdict(list)  # variable -> places in `left`
    agenda = list(clauses)[::-1]
    while agenda:
        clause = agenda.pop()
        if not forced.isdisjoint(clause):
            continue
        clause = [literal for literal in clause if -literal not in forced]
        if not clause:
            return None
        if len(clause) == 1:
            forced.add(clause[0])
            for place in waiting.pop(abs(clause[0]), ()):
                if affected := left[place]:
                    agenda.append(affected)
                    left[place] = None
        else:
            for literal in clause:
                waiting[abs(literal)].append(len(left))
            left.append(clause)
    return [clause for clause in left if clause]


def split(clauses: list[Clause]) -> Iterator[Component]:
    """The connected components of the clauses."""
    for members, variables in connected(clauses):
        yield _renumbered(members, sorted(variables))


def connected(clauses: list[Clause]) -> Iterator[tuple[list[Clause], list[int]]]:
    """The clauses and the variables of each component, as they are numbered now."""
    mentions: dict[int, list[int]] = defaultdict(list)
    for place, clause in enumerate(clauses):
        for literal in clause:
            mentions[abs(literal)].append(place)
    for first in sorted(mentions):
        places: set[int] = set()
        variables, stack = [], [first]
        while stack:
            if (variable := stack.pop()) in mentions:
                variables.append(variable)
                for place in mentions.pop(variable):
                    if place not in places:
                        places.add(place)
                        stack += map(abs, clauses[place])
        if variables:
            yield [clauses[place] for place in places], variables


def _renumbered(clauses: list[Clause], variables: list[int]) -> Component:
    number = {sign * v: sign * n for n, v in enumerate(variables, 1) for sign in (1, -1)}
    shape = {tuple(sorted({number[literal] for literal in clause})) for clause in clauses}
    return Component(tuple(sorted(shape)), variables)
