"""The quickest route from place to place, for anyone who can say when a bridge will let them on.

Waiting is always allowed, so arriving earlier is never worse, and Dijkstra's algorithm applies.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from kb_agent.bridges.agent.places import Crossing, Places
from kb_agent.bridges.grid import Square

Distance = Callable[[Square, Square], int]
Entry = Callable[[str, float], float]  # a bridge and when one gets to it -> when one gets on it


class Position(NamedTuple):
    """How far an agent has got."""

    square: Square
    keys: frozenset[str] = frozenset()
    opened: frozenset[str] = frozenset()


class Leg(NamedTuple):
    """A walk to a place, and then a key to pick up or a crossing to make there, if either."""

    place: Square
    key: str | None = None
    crossing: Crossing | None = None


class Route(NamedTuple):
    """The way to the exit. `turns` is None if there is none, or the search was cut short."""

    turns: float | None
    legs: tuple[Leg, ...]
    expanded: int


def quickest_route(
    places: Places, start: Position, distance: Distance, entry: Entry, node_limit: int
) -> Route:
    """The route that reaches the exit soonest, with time counted from now.

    The search gives up once it holds more than `node_limit` positions.
    """
    tie = count()
    frontier: list[tuple[float, int, Position, tuple[Leg, ...]]] = [(0, next(tie), start, ())]
    best: dict[Position, float] = {start: 0}
    expanded = 0
    while frontier and len(best) <= node_limit:
        time, _, position, legs = heapq.heappop(frontier)
        if position.square == places.map.exit:
            return Route(time, legs, expanded)
        if time == best[position]:
            expanded += 1
            for later, reached, leg in _next_legs(places, position, time, distance, entry):
                if reached not in best or later < best[reached]:
                    best[reached] = later
                    heapq.heappush(frontier, (later, next(tie), reached, (*legs, leg)))
    return Route(None, (), expanded)


def _next_legs(
    places: Places, position: Position, time: float, distance: Distance, entry: Entry
) -> Iterator[tuple[float, Position, Leg]]:
    square, keys, opened = position
    for place in places.in_reach[square]:
        arrival, key = time + distance(square, place), places.map.keys.get(place)
        if place == places.map.exit:
            yield arrival, Position(place, keys, opened), Leg(place)
        if key in places.map.locks and key not in keys:
            yield arrival + 1, Position(place, keys | {key}, opened), Leg(place, key)
        for way in places.crossings[place]:
            gate, beyond = way.gate, Position(way.end, keys, opened)
            if gate.key is None:
                yield entry(gate.name, arrival) + way.steps, beyond, Leg(place, None, way)
            elif gate.key in keys and gate.name in opened:
                yield arrival + way.steps, beyond, Leg(place, None, way)
            elif gate.key in keys:  # a leg of its own, for it may fill a wait before the door's use
                yield arrival + 1, Position(place, keys, opened | {gate.name}), Leg(place)
