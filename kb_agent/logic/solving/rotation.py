"""Recursive model rotation (Belov and Marques-Silva, 2011): many needed premises from one model.

Some premises have no model together. If an assignment satisfies all of them but one, then that one
is needed. Flip one of its variables: if again just one premise fails, that one is needed too. So
one call of the solver can show that every rule of a long chain is needed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kb_agent.logic.counting.components import propagate
from kb_agent.logic.literals import YES, Clause, Literal, variables_in

MOST_CHECKED = 400  # literals in the premises that one flip touches; past that it is not tried


class Rotation:
    """Premises, each a list of clauses under its own number, that have no model together."""

    def __init__(self, premises: Mapping[int, list[Clause]]) -> None:
        self._premises = premises
        mentions = defaultdict(list)
        for key, clauses in premises.items():
            for variable in variables_in(clauses):
                mentions[variable].append(key)
        # A variable of just one premise, such as a helper, is left to unit propagation.
        self._shared = {
            key: sorted(v for v in variables_in(clauses) if len(mentions[v]) > 1)
            for key, clauses in premises.items()
        }
        sizes = {key: sum(map(len, clauses)) for key, clauses in premises.items()}
        self._touched = {
            variable: keys
            for variable, keys in mentions.items()
            if sum(map(sizes.__getitem__, keys)) <= MOST_CHECKED
        }
        self.dropped: set[int] = set()  # premises that the others have no model even without

    def extend(self, needed: set[int], failing: int, true: set[Literal]) -> None:
        """Add to the `needed` premises, given the literals of a model of all but one of them."""
        stack = [self._flips(failing, true)]
        while stack:
            key = next(stack[-1], None)
            if key is None:
                stack.pop()
            elif key not in needed:
                needed.add(key)
                stack.append(self._flips(key, true))

    def _flips(self, failing: int, true: set[Literal]) -> Iterator[int]:
        """Flip each variable of a premise in turn, and pause wherever just one premise fails."""
        for variable in filter(self._touched.__contains__, self._shared[failing]):
            true ^= {variable}
            touched = (key for key in self._touched[variable] if key not in self.dropped)
            failures = [key for key in touched if not self._holds(key, true)]
            if len(failures) == 1:
                yield failures[0]
            true ^= {variable}

    def _holds(self, key: int, true: set[Literal]) -> bool:
        forced = {YES, *(v if v in true else -v for v in self._shared[key])}
        return propagate(self._premises[key], forced) == []
