"""The walking that reach.pddl leaves to the path search: it finds one way to each area."""

from collections.abc import Iterator

from kb_agent.bridges.agent.domain import Atom, Facts, whenever
from kb_agent.bridges.agent.places import Places

WAYS = "spans", "leads", "adjoins"  # each such fact ends with the two areas that it joins


def reach_facts(places: Places, facts: Facts) -> tuple[Facts, int]:
    """The facts for reach.pddl, from those for domain.pddl, and the nodes that they took to find.

    A breadth-first search over the areas keeps only the first way that it finds to each.
    """
    ordered = sorted(map(whenever, facts))
    areas = [fact[1] for fact in ordered if fact[0] == "in"]
    keys = {fact[1] for fact in ordered if fact[0] == "has"}
    locks = {door.name: str(door.key) for door in places.map.doors}
    kept = {fact for fact in facts if fact[0] in ("has", "opened", "down", "way-out")}
    kept.add(("reached", areas[0]))

    def ways_on(area: str) -> Iterator[Atom]:
        for fact in ordered:
            if fact[0] in WAYS and fact[-2] == area and fact[-1] not in areas:
                kind, gate = fact[:2]
                if kind == "adjoins" or ("down", gate) in facts or locks.get(gate) in keys:
                    yield fact

    queue = areas.copy()
    for area in queue:
        for fact in ordered:
            if fact[0] == "lies" and fact[3] == area and fact[1] not in keys:
                kept.add(fact)
                keys.add(fact[1])
                queue += areas  # a door in any of them may open now
        for way in ways_on(area):
            kept.add(way)
            if way[0] == "leads":
                kept.add(("unlocks", locks[way[1]], way[1], way[2], area))
            areas.append(way[-1])
            queue.append(way[-1])
    return frozenset(kept), len(queue)
