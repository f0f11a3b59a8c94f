"""The lower bound for a run: the fewest turns, with the whole schedule known and thinking free."""

from functools import lru_cache

from kb_agent.bridges.agent.dijkstra import Position, quickest_route
from kb_agent.bridges.agent.places import Places, places_of
from kb_agent.bridges.grid import Square, flood
from kb_agent.bridges.terrain import Map
from kb_agent.bridges.world import Schedule

NODE_LIMIT = 100_000  # each key may double the number of positions


def clairvoyant_turns(terrain: Map, start: Square, schedule: Schedule) -> int | None:
    """None if the map cannot be finished, or has too many keys for the bound to be worked out."""
    places = places_of(terrain)
    if not places.can_be_finished(start):
        return None
    route = quickest_route(
        places,
        Position(start),
        lambda square, place: _distances(places)[place][square],
        lambda bridge, turn: schedule.next_down(bridge, int(turn)),
        NODE_LIMIT,
    )
    return None if route.turns is None else int(route.turns)


@lru_cache(maxsize=4)
def _distances(places: Places) -> dict[Square, dict[Square, int]]:
    """From each place to each square of its ground."""
    return {place: flood(place, places.map.ground.__contains__) for place in places.names}
