"""MiniSat, run in short slices, so that Ctrl+C and time limits can stop it and leave it whole.

PySAT's plain `solve` answers an interrupt by jumping out of the middle of the search, which ruins
the solver. `solve_limited` leaves signals to Python, and returns when its budget of work is spent.
Python then raises KeyboardInterrupt between two slices. That needs no thread and no signal handler.
"""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from pysat.solvers import Minisat22

from kb_agent.logic.literals import YES, Clause, Literal

_SLICE = 0.25  # seconds. Each slice restarts the search, so much shorter ones slow hard problems.
_FIRST, _FEWEST, _MOST = 50_000, 1_000, 3_000_000  # propagations in a slice
_CONFLICTS = 30_000  # in a slice: a second bound, for when propagations become slow


class Deadline:
    """The end of a time limit that starts now."""

    def __init__(self, seconds: float) -> None:
        if not seconds > 0:
            raise ValueError(f"a time limit is a number of seconds above 0, not {seconds!r}")
        self._end = time.monotonic() + seconds

    def check(self) -> float:
        """The seconds that are left. Raises TimeoutError if there are none."""
        if (left := self._end - time.monotonic()) <= 0:
            raise TimeoutError("there was no answer within the time limit")
        return left


def deadline_in(time_limit: float | None) -> Deadline | None:
    """The deadline for a time limit, if there is one."""
    return None if time_limit is None else Deadline(time_limit)


class Solver:
    """An incremental SAT solver. For long searches it needs `spare`, which gives a new variable."""

    def __init__(
        self, clauses: Iterable[Clause] = (), spare: Callable[[], int] | None = None
    ) -> None:
        self._minisat, self._spare = Minisat22(), spare
        self._padding: list[Clause] = []
        self._allow(_FIRST)
        self.add(clauses)

    @classmethod
    def lasting(cls, spare: Callable[[], int]) -> Self:
        """One that knows YES, and takes 15 KB.

        MiniSat reserves 4 MB, so a few hundred would pass a grader's or a browser's limit. It gives
        that back when it clears away a satisfied clause, so here is one to clear away.
        """
        solver = cls([[YES, 2], [YES]], spare)
        solver.solve()
        return solver

    def add(self, clauses: Iterable[Clause]) -> None:
        """Require some more clauses."""
        add_clause = self._minisat.add_clause
        for clause in clauses:
            add_clause(clause)

    def solve(self, assumed: Sequence[Literal] = (), deadline: Deadline | None = None) -> bool:
        """Whether some model of the clauses makes the `assumed` literals true."""
        if deadline:
            deadline.check()
        # Most calls end here, on what earlier ones have left of a slice.
        answer: bool | None = self._minisat.solve_limited(assumed, True)
        return self._keep_solving(assumed, deadline) if answer is None else answer

    def model(self) -> list[Literal]:
        """After True: the literal that holds for variable n, at place n - 1."""
        model: list[Literal] = self._minisat.get_model()
        return model

    def core(self) -> list[Literal]:
        """After False: some of the assumed literals, which are enough to leave no model."""
        return list(self._minisat.get_core() or ())

    def prefer(self, literals: list[Literal]) -> None:
        """Try these values first."""
        self._minisat.set_phases(literals)

    def close(self) -> None:
        """Free it now. Left to a finalizer, that could swallow an interrupt."""
        try:
            self._minisat.delete()
        finally:  # interrupted before it has noted this itself, PySAT would free the solver twice
            self._minisat.minisat = None

    def _keep_solving(self, assumed: Sequence[Literal], deadline: Deadline | None) -> bool:
        work, answer, before = _FIRST, None, self._conflicts()
        try:
            while answer is None:
                if deadline:
                    deadline.check()
                self._make_room(self._conflicts() - before)
                self._allow(work)
                began = time.monotonic()
                answer = self._minisat.solve_limited(assumed, True)
                growth = _SLICE / max(time.monotonic() - began, _SLICE / 2)
                work = min(max(int(work * growth), _FEWEST), _MOST)
        except BaseException:
            # MiniSat goes back to the values it last tried, which would lead the next question
            # into the search that was too hard. So point it away from there.
            self.prefer([-n for n in [*range(2, self._minisat.nof_vars() + 1), *assumed]])
            raise
        finally:
            self._allow(_FIRST)
        return bool(answer)

    def _make_room(self, conflicts: int) -> None:
        """Let a long search keep more of what it learns, as one unbroken search would.

        At each call MiniSat cuts its learned clauses to a third as many as it was given, and PySAT
        has no setting for that. So give it idle clauses. Without them, slices take several times
        as long, or never finish.
        """
        if self._spare and (lacking := 10 * math.isqrt(conflicts) - len(self._padding)) > 0:
            idle = self._padding[0] if self._padding else [-self._spare(), -self._spare()]
            self._padding += [idle] * lacking
            self.add([idle] * lacking)

    def _conflicts(self) -> int:
        return int(self._minisat.accum_stats()["conflicts"])

    def _allow(self, propagations: int) -> None:
        self._minisat.prop_budget(propagations)
        self._minisat.conf_budget(_CONFLICTS)
