"""The facts of domain.pddl, and a planning problem for each moment."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from kb_agent.bridges.agent.places import Crossing, Places
from kb_agent.bridges.world import Percept
from kb_agent.files import read_text
from kb_agent.planning import Domain, Problem, build_problem, parse_domain

Atom = tuple[str, ...]
Facts = frozenset[Atom]
Objects = tuple[tuple[str, tuple[str, ...]], ...]  # each type, with the names of that type

DOMAINS = {"tuned": "domain.pddl", "textbook": "reach.pddl"}  # for each of the planner's searches


@cache
def domain(search: str) -> Domain:
    """The domain that suits a search, parsed once."""
    return parse_domain(read_text(Path(__file__).with_name(DOMAINS[search])))


def changing_facts(area: str, percept: Percept) -> Facts:
    """What is true now, and may not be later."""
    keys = [("has", key) for key in percept.keys]
    doors = [("opened", door) for door in percept.opened]
    return frozenset([("in", area), *keys, *doors, *[("down", each) for each in percept.down]])


@lru_cache(maxsize=8)
def landmarks(places: Places) -> Facts:
    """Where the keys, the locks and the exit are."""
    terrain, areas = places.map, places.areas
    facts: list[Atom] = [("way-out", "exit", areas[terrain.exit])]
    facts += [("lies", key, places.names[at], areas[at]) for at, key in terrain.keys.items()]
    for door in terrain.doors:
        key, sides = str(door.key), places.sides[door]
        facts += [("unlocks", key, door.name, places.names[at], areas[at]) for at in sides]
    return frozenset(facts)


@lru_cache(maxsize=8)
def all_ways(places: Places) -> Facts:
    """Every way from one area to another."""
    areas = places.areas
    gates = [crossing_fact(places, way) for each in places.crossings.values() for way in each]
    walks = [(areas[a], areas[b]) for a in places.names for b in places.in_reach[a]]
    return frozenset([*gates, *(("adjoins", a, b) for a, b in walks if a != b)])


def crossing_fact(places: Places, way: Crossing, after_key: str | None = None) -> Atom:
    """The fact that offers the planner a crossing: of a bridge, perhaps only after a key."""
    ends = way.start, way.end
    terms = way.gate.name, *(places.names[at] for at in ends), *(places.areas[at] for at in ends)
    if way.gate.key:
        return "leads", *terms
    return ("spans-later", *terms, after_key) if after_key else ("spans", *terms)


def whenever(fact: Atom) -> Atom:
    """A fact, without the key that a crossing may be put off for."""
    return ("spans", *fact[1:-1]) if fact[0] == "spans-later" else fact


def problem_of(search: str, objects: Objects, facts: Facts) -> Problem:
    """The problem of getting out, given some facts."""
    return replace(_bare_problem(search, objects), init=facts)


@lru_cache(maxsize=8)
def _bare_problem(search: str, objects: Objects) -> Problem:
    return build_problem(domain(search), dict(objects), goal="(out)", name="escape")


@lru_cache(maxsize=8)
def objects_of(places: Places) -> Objects:
    """The names of each type."""
    terrain = places.map
    objects = {
        "area": places.area_names,
        "place": list(places.squares),
        "key": sorted({*terrain.keys.values(), *terrain.locks}),
        "door": [door.name for door in terrain.doors],
        "bridge": [bridge.name for bridge in terrain.bridges],
    }
    return tuple((kind, tuple(names)) for kind, names in objects.items() if names)
