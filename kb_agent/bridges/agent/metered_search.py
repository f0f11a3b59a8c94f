"""Thinking, and its price. Every search that an agent makes goes through here, and is charged."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, NoReturn

from kb_agent.bridges.agent.domain import DOMAINS, Facts, Objects, landmarks, objects_of, problem_of
from kb_agent.bridges.agent.places import Places
from kb_agent.bridges.agent.reach import reach_facts
from kb_agent.bridges.grid import Square, beside, manhattan
from kb_agent.files import InputError, excerpt
from kb_agent.planning import PartialPlan, PathResult, plan, sma_star

PLANS_PER_TURN = 20  # partial plans; a call of the planner is charged for at least this many
NODES_PER_TURN = 200  # path nodes
DEAREST = 1000


@dataclass(frozen=True)
class Bounds:
    """How far a run, and one search in it, may go. They are the same for every strategy."""

    turns: int = 20_000
    partial_plans: int = 20_000
    path_memory: int = 10_000  # nodes
    path_depth: int = 2_000  # steps


class LimitReached(Exception):
    """A search came to one of its bounds with no answer."""


class Answer(NamedTuple):
    """What the planner said."""

    status: str
    plan: PartialPlan | None
    expanded: int


def check_price(price: float) -> None:
    """Refuse a price that makes no sense."""
    if not 0 <= price <= DEAREST:
        raise InputError(f"the price of thinking is from 0 to {DEAREST}, not {price}")


def check_search(search: str) -> None:
    """Refuse a search of the planner's that has no domain here."""
    if search not in DOMAINS:
        choices = " or ".join(DOMAINS)
        raise InputError(
            f"the dynamic world has no search {excerpt(str(search))}; choose {choices}"
        )


class MeteredSearch:
    """Searches, and the bill for them. `price` multiplies the standard charges; 0 is free.

    `planner` is the search that makes plans: "tuned", or "textbook" for UCPOP.
    """

    def __init__(
        self, places: Places, price: float, bounds: Bounds, planner: str = "tuned"
    ) -> None:
        check_price(price)
        check_search(planner)
        self.places, self.price, self.bounds = places, price, bounds
        self.partial_plans = self.path_nodes = 0  # expanded so far
        self.turns_paid = 0
        self.planner = planner
        self._bill = 0  # in path nodes
        self._paths: dict[tuple[Square, Square], tuple[Square, ...]] = {}

    @property
    def owes_a_turn(self) -> bool:
        """Whether a whole turn of thinking is unpaid. Less than that is carried forward."""
        return self._bill * self.price >= (self.turns_paid + 1) * NODES_PER_TURN

    def charge_path_nodes(self, nodes: int) -> None:
        """Add a search over squares or places to the bill."""
        self.path_nodes += nodes
        self._bill += nodes

    def plan(self, now: Facts, ways: Facts, start: PartialPlan | None = None) -> PartialPlan | None:
        """A plan for getting out by some `ways`, built on `start` if given; or else None."""
        facts = now | ways | landmarks(self.places)
        if self.planner == "textbook":
            facts, nodes = reach_facts(self.places, facts)
            self.charge_path_nodes(nodes)
        question = _Question(self.planner, objects_of(self.places), facts)
        if start and _is_plainly_hopeless(question):
            answer = Answer("no plan", None, 0)
        else:
            answer = _ask_planner(question, start and _Remnant(start), self.bounds.partial_plans)
        self.partial_plans += answer.expanded
        self._bill += max(answer.expanded, PLANS_PER_TURN) * NODES_PER_TURN // PLANS_PER_TURN
        if answer.status == "limit":
            raise LimitReached(f"no plan within {self.bounds.partial_plans:,} partial plans")
        return answer.plan

    def path(self, start: Square, end: Square) -> tuple[Square, ...]:
        """The squares of a shortest walk over ground, both ends included. It is remembered."""
        if (start, end) not in self._paths:
            result = _find_path(self.places.map.ground, start, end, self.bounds)
            self.charge_path_nodes(result.expanded)
            self._paths[start, end], self._paths[end, start] = result.path, result.path[::-1]
        return self._paths[start, end] or self.out_of_bounds(f"from {start} to {end}")

    def path_over(self, deck: tuple[Square, ...], start: Square, end: Square) -> tuple[Square, ...]:
        """The squares of a walk that steps onto a gate, and off it at `end`."""
        result = _find_path(frozenset([*deck, end]), start, end, self.bounds)
        self.charge_path_nodes(result.expanded)
        return result.path or self.out_of_bounds(f"from {start} to {end}")

    def distance(self, start: Square, end: Square) -> int:
        """The length of a walk if its path has been found, and else a guess that costs nothing."""
        known = self._paths.get((start, end))
        return len(known) - 1 if known else manhattan(start, end)

    def out_of_bounds(self, walk: str) -> NoReturn:
        """Raise LimitReached for a path that was not found."""
        bounds = f"{self.bounds.path_depth:,} steps and {self.bounds.path_memory:,} nodes"
        raise LimitReached(f"no path {walk} was found within {bounds}")


# A study asks the same questions thousands of times. Remembering the answers spares the computer,
# and not the agent, which is charged for the whole search every time.


class _Question(NamedTuple):
    search: str
    objects: Objects
    facts: Facts


@dataclass(frozen=True)
class _Remnant:
    """What is left of a plan, as a key. Its old problem has no bearing on its repair."""

    plan: PartialPlan

    def _parts(self) -> object:
        steps = tuple((step.name, step.args) for step in self.plan.steps)
        return steps, self.plan.links, tuple(self.plan.orderings.pairs())

    def __hash__(self) -> int:
        return hash(self._parts())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Remnant) and self._parts() == other._parts()


@lru_cache(maxsize=16_384)
def _is_plainly_hopeless(question: _Question) -> bool:
    """Whether the planner says no before it expands anything, as it then would with any start."""
    return _ask_planner.__wrapped__(question, None, 0).status == "no plan"


@lru_cache(maxsize=2048)
def _ask_planner(question: _Question, start: _Remnant | None, node_limit: int) -> Answer:
    result = plan(
        problem_of(*question),
        search=question.search,
        start=start.plan if start else None,
        time_limit=None,  # clock time and memory differ between machines; a count of nodes does not
        memory_limit=None,
        node_limit=node_limit,
    )
    return Answer(result.status, result.plan, result.statistics.expanded)


@lru_cache(maxsize=4096)
def _find_path(
    ground: frozenset[Square], start: Square, end: Square, bounds: Bounds
) -> PathResult[Square]:
    return sma_star(
        start,
        lambda square: square == end,
        lambda square: [(each, 1) for each in beside(square) if each in ground],
        lambda square: manhattan(square, end),
        memory=bounds.path_memory,
        depth=bounds.path_depth,
        node_limit=200_000,
    )
