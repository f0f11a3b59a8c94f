"""Greedy best-first search as in LAMA (Richter and Westphal, 2010), with novelty added.

It differs from the greedy search of forward.py in three ways.

Alternation: three rankings take turns, each with its own queue. They are by the relaxed plan's
length, by the landmarks to go, and by novelty.

Preferred operators: those of the relaxed plan are tried first, and each ranking has a second queue
that holds only them.

Deferred evaluation: a queue holds a parent with its untried operators. A child is made, and its
heuristics are computed, only when its turn comes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import NamedTuple

from kb_agent.planning.control.portfolio import Search
from kb_agent.planning.forward import Rank
from kb_agent.planning.states.landmarks import Landmarks
from kb_agent.planning.states.novelty import Novelty
from kb_agent.planning.states.relaxation import Relaxation
from kb_agent.planning.states.space import Parents, Path, State, StateSpace, path_to

BOOST = 1000  # extra turns for each queue of preferred operators, when a heuristic hits a new low


class _Node(NamedTuple):
    rank: Rank
    number: int  # of two that rank alike, the older goes first
    state: State
    passed: State  # the facts that were true at some time on the path to the state
    untried: Iterator[int]  # operators


@dataclass
class _Queue:
    ranking: str
    only_preferred: bool
    turns: int = 0  # that it has had, less its boosts
    nodes: list[_Node] = field(default_factory=list)


def lama_search(
    space: StateSpace, relaxation: Relaxation, landmarks: Landmarks, root: State
) -> Search[Path]:
    """A path from `root` to the goal, or None if there is none."""
    frontier = _Frontier(space, relaxation, landmarks)
    parents: Parents = {root: None}
    parent, state, passed = 0, root, root
    while not space.is_goal(state):
        space.budget.expand()
        frontier.add(state, parent, passed, number=len(parents))
        yield
        found = frontier.next_child(reached=parents)
        if found is None:
            return None
        node, operator, state = found
        parent, passed = node.state, node.passed | state
        parents[state] = parent, operator
    return path_to(state, parents)


class _Frontier:
    """The six queues."""

    def __init__(self, space: StateSpace, relaxation: Relaxation, landmarks: Landmarks) -> None:
        self.space, self.relaxation, self.landmarks = space, relaxation, landmarks
        self.novelty = Novelty()
        self.least_length = self.fewest_landmarks = math.inf
        self.queues = [
            _Queue(ranking, only_preferred)
            for ranking in ("length", "landmarks", "novelty")
            for only_preferred in (False, True)
        ]

    def add(self, state: State, parent: State, passed: State, number: int) -> None:
        """Evaluate a state, and put it in every queue unless it is a dead end."""
        relaxed = self.relaxation.plan(state)
        if relaxed is None:
            return
        length, landmarks = len(relaxed.operators), self.landmarks.remaining(state, passed)
        self._boost_if_nearer(length, landmarks)
        novelty = self.novelty(state, state & ~parent, (length, landmarks))
        ranks: dict[str, Rank] = {
            "length": (length,),
            "landmarks": (landmarks,),
            "novelty": (novelty, landmarks, length),
        }
        applicable = self.space.applicable(state)
        preferred = [operator for operator in applicable if operator in relaxed.operators]
        for queue in self.queues:
            untried = iter(preferred if queue.only_preferred else preferred + applicable)
            heappush(queue.nodes, _Node(ranks[queue.ranking], number, state, passed, untried))
        self.space.budget.work += 25

    def next_child(self, reached: Parents) -> tuple[_Node, int, State] | None:
        """A node, an operator and a new state, from the queue that has had the fewest turns."""
        while self.queues[0].nodes:  # it gets every operator, so when it is empty all were tried
            queue = min((each for each in self.queues if each.nodes), key=lambda each: each.turns)
            node = queue.nodes[0]
            for operator in node.untried:
                child = self.space.result(node.state, operator)
                if child not in reached:
                    queue.turns += 1
                    return node, operator, child
            heappop(queue.nodes)
        return None

    def _boost_if_nearer(self, length: int, landmarks: int) -> None:
        if length < self.least_length or landmarks < self.fewest_landmarks:
            self.least_length = min(length, self.least_length)
            self.fewest_landmarks = min(landmarks, self.fewest_landmarks)
            for queue in self.queues:
                if queue.only_preferred:
                    queue.turns -= BOOST
