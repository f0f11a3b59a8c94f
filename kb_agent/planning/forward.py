"""Forward search: begin at the initial state, and apply actions until the goal holds.

This is the progression of Russell and Norvig's section 11.2.1. Greedy search finds some plan
quickly, and A* finds a cheapest one. Their heuristics are in states/.

Each search returns a path, or None if there is none. It pauses at every `yield`, so that searches
with different heuristics can take turns: each is quick where another is slow.

>>> from kb_agent.planning import example, plan
>>> result = plan(example("river"), optimal=True)
>>> result.search, len(result.steps)
('forward', 7)
"""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from typing import NamedTuple, Protocol

from kb_agent.planning.control.portfolio import Search
from kb_agent.planning.states.space import Parents, Path, State, StateSpace, path_to

Rank = tuple[int, ...]  # lower is better, and each number breaks the ties of those before it


class GreedyHeuristic(Protocol):
    """What greedy search asks of its heuristic."""

    def is_dead_end(self, state: State) -> bool:
        """Whether the goal is proven out of reach. Asked just before a state is expanded."""

    def rank(self, state: State, parent: State) -> Rank:
        """How far from the goal a new state seems."""


class GreedyNode(NamedTuple):
    """A state on the frontier of greedy search. Nodes are compared field by field."""

    rank: Rank
    number: int  # of two that rank alike, the one that was reached first is expanded first
    state: State


def greedy_search(space: StateSpace, heuristic: GreedyHeuristic) -> Search[Path]:
    """Greedy best-first search (section 3.5.1): expand the state that seems nearest the goal."""
    if space.is_goal(space.initial):
        return []
    parents: Parents = {space.initial: None}
    frontier = [GreedyNode(rank=(), number=0, state=space.initial)]
    while frontier:
        state = heappop(frontier).state
        space.budget.expand()
        if heuristic.is_dead_end(state):
            continue
        for operator, child in space.successors(state):
            if child in parents:
                continue  # it was reached before, and any path to it will do
            parents[child] = state, operator
            if space.is_goal(child):
                return path_to(child, parents)
            rank = heuristic.rank(child, parent=state)
            heappush(frontier, GreedyNode(rank, len(parents), child))
        yield
    return None


class AStarNode(NamedTuple):
    """A state on the frontier of A*. The lowest f goes first, and then the lowest h."""

    f: float  # g + h: no plan that begins with this path costs less
    h: float  # at least this much is still to pay
    g: int  # the cost of the path to the state
    state: State


def a_star(space: StateSpace, heuristic: Callable[[State], float]) -> Search[Path]:
    """A* search (section 3.5.2): a cheapest path, if the heuristic never overestimates.

    The heuristic is slow to compute, and most states are never expanded. So a new state borrows
    its parent's f, and gets its own estimate only when it comes to the front.
    """
    parents: Parents = {space.initial: None}
    cheapest = {space.initial: 0}  # the lowest g so far, for each state
    estimates: dict[State, float] = {}
    frontier = [AStarNode(f=0, h=0, g=0, state=space.initial)]
    while frontier:
        f, _, g, state = heappop(frontier)
        if g > cheapest[state]:
            continue  # a cheaper path to this state has been found since
        if space.is_goal(state):
            return path_to(state, parents)

        if state not in estimates:
            estimates[state] = heuristic(state)
            yield
        h = estimates[state]
        if h == math.inf:
            continue  # a dead end
        if g + h > f:
            heappush(frontier, AStarNode(g + h, h, g, state))
            continue  # the borrowed f was too low, so the state waits again

        space.budget.expand()
        for operator, child in space.successors(state):
            child_g = g + space.costs[operator]
            if child_g < cheapest.get(child, math.inf):
                cheapest[child] = child_g
                parents[child] = state, operator
                child_f = max(f, child_g)
                heappush(frontier, AStarNode(child_f, child_f - child_g, child_g, child))
    return None
