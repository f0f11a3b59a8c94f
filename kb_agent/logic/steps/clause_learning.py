"""A search for the empty clause by conflict-driven clause learning (CDCL), as SAT solvers do.

PL-RESOLUTION resolves every pair of clauses. This search resolves only pairs that are known to lead
somewhere. It follows unit clauses as DPLL does, and guesses when they run out. When a clause fails,
the clauses that made it fail are resolved together into a new one, which keeps that guess from
being made again. In the end a clause fails with no guess at all, and resolving gives the empty one.

>>> rain, wet = 2, 3
>>> for clause, parents in refute([{-rain, wet}, {rain}, {-wet}], budget=10):
...     print(sorted(clause), parents)
[-2, 3] ()
[2] ()
[3] (0, 1)
[-3] ()
[] (2, 3)
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from kb_agent.logic.literals import Literal
from kb_agent.logic.resolution import EMPTY, Clause, Line, Parents, proof_from, resolve
from kb_agent.logic.solving import Deadline

Reasons = dict[Literal, Clause | None]  # each true literal in turn: what forced it, or None

_EFFORT = 4  # resolvents that may be tried for each one that the budget allows


def refute(
    clauses: Iterable[Iterable[Literal]], budget: int, deadline: Deadline | None = None
) -> list[Line] | None:
    """Lines that end in the empty clause, or None if none are found with `budget` resolvents.

    The clauses must have no model. Of the unit clauses, the earlier ones are followed first.
    """
    search = _Search(map(frozenset, clauses))
    most = len(search.parents) + _EFFORT * budget
    while EMPTY not in search.parents:
        if len(search.parents) > most:
            return None
        if deadline:
            deadline.check()
        failed, reasons = search.run_into_conflict()
        if None in reasons.values():
            search.learn(failed, reasons)
        else:
            search.resolve_units(failed, reasons)
    lines = proof_from(search.parents)
    return lines if sum(bool(parents) for _, parents in lines) <= budget else None


class _Search:
    """Conflict-driven clause learning that writes down every resolution."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.parents: Parents = dict.fromkeys(clauses, ())
        self._units: list[Clause] = []
        self._clauses_with: dict[Literal, list[Clause]] = defaultdict(list)
        for clause in self.parents:
            self._keep(clause)
        self._commonest = Counter(chain.from_iterable(self.parents)).most_common()

    def run_into_conflict(self) -> tuple[Clause, Reasons]:
        """Make literals true until some clause has only false ones."""
        reasons: Reasons = {}
        for unit in self._units:
            (literal,) = unit
            if literal not in reasons and (failed := self._propagate(literal, unit, reasons)):
                return failed, reasons
        for literal, _ in self._commonest:
            undecided = literal not in reasons and -literal not in reasons
            if undecided and (failed := self._propagate(-literal, None, reasons)):
                return failed, reasons
        raise ValueError("these clauses have a model, so they have no refutation")

    def learn(self, clause: Clause, reasons: Reasons) -> None:
        """Resolve a failed clause backward, until one literal is left from after the last guess."""
        trail = list(reasons)
        last_guess = max(n for n, literal in enumerate(trail) if reasons[literal] is None)
        recent = {-literal for literal in trail[last_guess:]}
        for literal in reversed(trail):
            if len(clause & recent) == 1:
                break
            if -literal in clause and (reason := reasons[literal]):
                clause = self._resolve(reason, clause, literal)
        self._keep(clause)

    def resolve_units(self, failed: Clause, reasons: Reasons) -> None:
        """Unit resolution: prove each forced literal in turn, and then the empty clause."""
        order = {-literal: place for place, literal in enumerate(reasons)}
        for proven, clause in [*reasons.items(), (None, failed)]:
            assert clause is not None
            for false in sorted(clause - {proven}, key=order.__getitem__):
                clause = self._resolve(clause, frozenset([-false]), false)

    def _propagate(self, first: Literal, reason: Clause | None, reasons: Reasons) -> Clause | None:
        """Make a literal true, and all that it forces. Returns the clause that fails, if any."""
        reasons[first], agenda = reason, [first]
        for literal in agenda:
            for clause in self._clauses_with[-literal]:
                left = [other for other in clause if -other not in reasons]
                if not left:
                    return clause
                if len(left) == 1 and left[0] not in reasons:
                    reasons[left[0]] = clause
                    agenda.append(left[0])
        return None

    def _resolve(self, one: Clause, other: Clause, literal: Literal) -> Clause:
        resolvent = resolve(one, other, literal)
        self.parents.setdefault(resolvent, (one, other))
        return resolvent

    def _keep(self, clause: Clause) -> None:
        if len(clause) == 1:
            self._units.append(clause)
        for literal in clause:
            self._clauses_with[literal].append(clause)
