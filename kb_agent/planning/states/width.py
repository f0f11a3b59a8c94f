"""The heuristic that makes greedy search a best-first width search (Lipovetzky and Geffner, 2017).

The most novel state goes first, and of those the nearest to the goal. A state's novelty is judged
among the states that have made the same progress: they are as far from the goal, and have made as
many facts of the last relaxed plan true. That plan is made anew only when the distance falls, so
most states cost little to rank.
"""

from collections.abc import Callable
from typing import NamedTuple

from kb_agent.planning.forward import Rank
from kb_agent.planning.states.novelty import Novelty
from kb_agent.planning.states.relaxation import Relaxation
from kb_agent.planning.states.space import State, StateSpace

Distance = Callable[[State, State], int]  # from a state, given the facts that were true on the way


class _Progress(NamedTuple):
    """What the path to a state has done."""

    distance: int
    is_nearer: bool  # than the state's parent
    passed: State  # the facts that were true at some time on the path
    planned: State  # the facts that the last relaxed plan makes true
    achieved: State  # those of them that have been true since it was made


class Width:
    """Ranks states by novelty, and then by `distance`. Without a relaxation, it makes no plans."""

    def __init__(
        self, space: StateSpace, distance: Distance, relaxation: Relaxation | None = None
    ) -> None:
        self.space, self.distance, self.relaxation = space, distance, relaxation
        self.novelty = Novelty()
        self.waiting: dict[State, _Progress] = {}  # for each state on the frontier
        self.expanding: _Progress  # for the state whose children are being ranked

    def is_dead_end(self, state: State) -> bool:
        """Turn to a state. If it is nearer than its parent, make a relaxed plan from it."""
        is_initial = state == self.space.initial
        self.expanding = self._at_the_start() if is_initial else self.waiting.pop(state)
        if self.relaxation and self.expanding.is_nearer:
            relaxed = self.relaxation.plan(state)
            if relaxed is None:
                return True
            self.expanding = self.expanding._replace(planned=relaxed.facts, achieved=0)
        return False

    def rank(self, state: State, parent: State) -> Rank:
        """The novelty and the distance of a child of the state that is being expanded."""
        before = self.expanding
        passed = before.passed | state
        achieved = before.achieved | (state & before.planned)
        distance = self.distance(state, passed)
        is_nearer = distance < before.distance
        self.waiting[state] = _Progress(distance, is_nearer, passed, before.planned, achieved)
        self.space.budget.work += 3

        # A nearer state will get a new relaxed plan, of which it has achieved nothing yet.
        peers = distance, 0 if is_nearer else achieved.bit_count()
        return self.novelty(state, state & ~parent, peers), distance

    def _at_the_start(self) -> _Progress:
        initial = self.space.initial
        distance = self.distance(initial, initial)
        return _Progress(distance, is_nearer=True, passed=initial, planned=0, achieved=0)
