"""The judges and stand-ins of ex3. Each puts the lesson's plain data to the library's planner."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache

from kb_agent import planning
from kb_agent.bridges import Monitor, Percept
from kb_agent.planning import Literal, PartialPlan, Step, conflicts, parse_pddl
from kb_agent.planning.formulas import Effect

Pair = tuple[str, str]
Link = tuple[str, str, str]


def precedes(a: str, b: str, orderings: Iterable[Pair]) -> bool:
    """As the library's orderings have it."""
    plan, ids = _ordered((a, b), tuple(map(tuple, orderings)))
    return plan.orderings.before(ids[a], ids[b])


def threats(
    deletes: Mapping[str, list[str]], links: list[Link], orderings: list[Pair]
) -> list[tuple[str, Link]]:
    """Those that UCPOP finds."""
    return list(_threats(deletes, links, orderings)[1])


def resolutions(step: str, link: Link, orderings: list[Pair]) -> list[Pair]:
    """The orderings that UCPOP would try, for a step that threatens a link."""
    plan, found = _threats({step: [link[1]]}, [link], orderings)
    ways = [way.ordering for way in conflicts.resolutions(plan, found[step, link])]
    return [(plan.steps[a].name, plan.steps[b].name) for a, b in filter(None, reversed(ways))]


def broken_links(links: Iterable[Link], done: Collection[str], state: Iterable[str]) -> list[Link]:
    """Those that the library's plan monitoring finds."""
    links = list(links)
    plan, ids = _ordered(tuple(step for a, _, b in links for step in (a, b)), ())
    named = _linked(links, ids)
    facts, past = frozenset((fact,) for fact in state), [ids[step] for step in done if step in ids]
    return [named[link] for link in plan._replace(links=tuple(named)).broken_links(facts, past)]


class NextBridgeMonitor(Monitor):
    """The library's `monitor`, to which the bridges after its plan's first all look down."""

    @property
    def trusted(self) -> Percept:
        ahead = self.intention.ahead if self.intention else []
        bridges = list(dict.fromkeys(waypoint.bridge for waypoint in ahead if waypoint.bridge))
        return self.percept._replace(down=self.percept.down.union(bridges[1:]))


def _threats(
    deletes: Mapping[str, list[str]], links: list[Link], orderings: list[Pair]
) -> tuple[PartialPlan, dict[tuple[str, Link], planning.Threat]]:
    plan, ids = _ordered(tuple(deletes), tuple(orderings))
    named = _linked(links, ids)

    def with_effects(step: Step) -> Step:
        gone = (Literal((fact,)).negated() for fact in deletes.get(step.name, ()))
        return step._replace(effects=tuple(map(Effect, gone)))

    plan = plan._replace(steps=tuple(map(with_effects, plan.steps)), links=tuple(named))
    return plan, {(plan.steps[t.step].name, named[t.link]): t for t in conflicts.threats(plan)}


@lru_cache(maxsize=64)
def _ordered(
    steps: tuple[str, ...], orderings: tuple[tuple[str, ...], ...]
) -> tuple[PartialPlan, dict[str, int]]:
    """A partial plan with these steps and orderings, and each step's number in it."""
    plan, ids = _null_plan(), dict[str, int]()
    order = plan.orderings
    for name in dict.fromkeys([*steps, *(step for pair in orderings for step in pair)]):
        ids[name], order = len(plan.steps) + len(ids), order.with_step()
    for a, b in orderings:
        order = order.with_order(ids[a], ids[b])
    added = (Step(number, name) for name, number in ids.items())
    return plan._replace(steps=(*plan.steps, *added), orderings=order), ids


def _linked(links: list[Link], ids: dict[str, int]) -> dict[planning.Link, Link]:
    return {planning.Link(ids[k[0]], Literal((k[1],)), ids[k[2]]): k for k in links}


@cache
def _null_plan() -> PartialPlan:
    nothing = parse_pddl("(define (domain d))", "(define (problem p) (:domain d) (:goal (and)))")
    return PartialPlan.empty(nothing)
