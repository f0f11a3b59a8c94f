"""Resolution: PL-RESOLVE and PL-RESOLUTION, of Russell and Norvig's Figure 7.13.

Resolve every pair of clauses, add what is new, and go round again. The empty clause appears just
when the clauses have no model. This version also notes each resolvent's parents, to give the proof.

It suits clauses over a few symbols, such as the problems to do by hand. With many, it drowns in
resolvents, so `derive` chooses its pairs by conflict-driven clause learning: see
steps/clause_learning.py.

>>> rain, wet = 2, 3
>>> for clause, parents in pl_resolution([{-rain, wet}, {rain}, {-wet}]):
...     print(sorted(clause), parents)
[-2, 3] ()
[-3] ()
[-2] (0, 1)
[2] ()
[] (2, 3)
"""

from collections.abc import Iterable
from itertools import combinations

from kb_agent.logic.literals import Literal

Clause = frozenset[Literal]
Parents = dict[Clause, tuple[Clause, ...]]  # the two that each comes from, or none if it was given
Line = tuple[Clause, tuple[int, ...]]  # a clause of a proof, and the places of its parents

EMPTY: Clause = frozenset()


def resolve(one: Clause, other: Clause, literal: Literal) -> Clause:
    """The resolvent of a clause that has `literal` and another that has its negation."""
    return (one - {literal}) | (other - {-literal})


def pl_resolve(one: Clause, other: Clause) -> list[Clause]:
    """All the resolvents of two clauses: one for each symbol on which they clash."""
    return [resolve(one, other, literal) for literal in sorted(one) if -literal in other]


def is_tautology(clause: Clause) -> bool:
    """Whether it has a literal and its negation. Then it is always true, and helps no proof."""
    return any(-literal in clause for literal in clause)


def pl_resolution(given: Iterable[Iterable[Literal]]) -> list[Line] | None:
    """A proof of the empty clause from some clauses, or None if they have a model."""
    clauses: Parents = {frozenset(clause): () for clause in given}
    while EMPTY not in clauses:
        new: Parents = {}
        for one, other in combinations(clauses, 2):
            for resolvent in pl_resolve(one, other):
                if resolvent not in clauses and not is_tautology(resolvent):
                    new.setdefault(resolvent, (one, other))
        if not new:
            return None
        clauses |= new
    return proof_from(clauses)


def proof_from(parents: Parents) -> list[Line]:
    """The clauses that the empty one comes from, each just after its parents."""
    places: dict[Clause, int] = {}
    stack = [EMPTY]
    while stack:
        waiting = [parent for parent in parents[stack[-1]] if parent not in places]
        derived = [parent for parent in waiting if parents[parent]]
        if derived:  # these go first, so that a given clause stands just before its use
            stack.append(derived[0])
        elif waiting:
            stack.append(waiting[0])
        else:
            places[stack.pop()] = len(places)
    return [(clause, tuple(sorted(places[p] for p in parents[clause]))) for clause in places]
