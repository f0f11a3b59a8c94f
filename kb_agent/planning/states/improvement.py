"""Makes a path cheaper, in the two ways of Nakhost and Müller (2010)."""

import math
from collections import deque
from heapq import heappop, heappush

from kb_agent.planning.states.space import Parents, Path, State, StateSpace, path_to

Graph = dict[State, list[tuple[int, State]]]  # the successors of the states that are expanded

ELIMINATION_WORK = 3_000_000
FIRST_NEIGHBORHOOD = 4  # states that are expanded around each state of the path


def improved(space: StateSpace, path: Path, work: float) -> Path:
    """The best path that some work can make of one that reaches the goal. It never costs more."""
    budget, path = space.budget, without_useless_steps(space, path)
    until, size = budget.work + work, FIRST_NEIGHBORHOOD
    graph: Graph = {}
    with budget.optional():
        while path and budget.work < until:
            is_whole = _widen(space, graph, path, size, until)
            shorter = without_useless_steps(space, _cheapest(space, graph))
            path = min(path, shorter, key=lambda each: (space.cost(each), len(each)))
            if is_whole:
                break
            size *= 3
    return path


def without_useless_steps(space: StateSpace, path: Path) -> Path:
    """Action elimination: leave out a step and all that then fail, if the goal is still reached."""
    budget, length = space.budget, math.inf
    until = budget.work + ELIMINATION_WORK
    with budget.optional():
        while len(path) < length:
            length, place, state = len(path), 0, space.initial
            while place < len(path) and budget.work < until:
                budget.check()
                rest, end = space.attempt(state, path[place + 1 :])
                if space.is_goal(end):
                    path = path[:place] + rest
                else:
                    place, state = place + 1, space.result(state, path[place])
    return path


def _widen(space: StateSpace, graph: Graph, path: Path, size: int, until: float) -> bool:
    """Expand the states nearest to each on a path. True if that reached all there are."""
    budget = space.budget
    for center in space.trajectory(path):
        seen, queue = {center}, deque([center])
        for _ in range(size):
            if not queue:
                break
            budget.tick()
            if (state := queue.popleft()) not in graph:
                graph[state] = space.successors(state)
            news = [child for _, child in graph[state] if child not in seen]
            seen.update(news)
            queue += news
            budget.work += 2 + len(graph[state])  # which also pays for the search of the graph
            if budget.work >= until:
                break
        if not queue and center == space.initial:
            return True
    return False


def _cheapest(space: StateSpace, graph: Graph) -> Path:
    """Dijkstra's algorithm, in a graph that is known to hold a path to the goal."""
    frontier, costs = [(0, 0, space.initial)], space.costs
    best = {space.initial: 0}
    parents: Parents = {space.initial: None}
    while not space.is_goal(state := frontier[0][2]):
        space.budget.tick()
        g, steps, _ = heappop(frontier)
        if g == best[state]:
            for operator, child in graph.get(state, ()):
                leads_on = child in graph or space.is_goal(child)
                if leads_on and (total := g + costs[operator]) < best.get(child, math.inf):
                    best[child], parents[child] = total, (state, operator)
                    heappush(frontier, (total, steps + 1, child))
    return path_to(state, parents)
