"""How long a route should take, when a bridge that is up is not a wall but a delay.

Each bridge is a Markov chain of two states (Russell and Norvig, section 14.2), so the likely wait
follows from the rate. Dijkstra's algorithm chooses the route that should be quickest, waits
included. The planner is offered just that route's crossings, and adds the keys, the doors and the
causal links.

>>> expected_wait(up_now=True, rate=1 / 10, turns=0)
10.0
>>> round(expected_wait(up_now=True, rate=1 / 10, turns=20), 1)  # by then, it is even odds
5.1
"""

from collections.abc import Iterator
from typing import NamedTuple

from kb_agent.bridges.agent.dijkstra import Position, Route, quickest_route
from kb_agent.bridges.agent.domain import Atom, all_ways, changing_facts, crossing_fact
from kb_agent.bridges.agent.execution import Intention
from kb_agent.bridges.agent.metered_search import NODES_PER_TURN
from kb_agent.bridges.follower import PlanFollower
from kb_agent.bridges.grid import manhattan
from kb_agent.planning import PartialPlan

# Both were chosen on the seeds from 1000 to 1029.
WORTH_A_NEW_PLAN = 2  # turns that a route must save, at the standard price of thinking
CAUTION = 20  # a forecast seldom saves much, so this many times its cost must be at stake
FORECAST_NODES = 2000  # each key may double the number of positions


def chance_up(up_now: bool, rate: float, turns: float) -> float:
    """The chance that a bridge is up some turns from now. What is seen fades toward even odds."""
    return 0.5 + (0.5 if up_now else -0.5) * _fading(rate, turns)


def expected_wait(up_now: bool, rate: float, turns: float) -> float:
    """At a bridge reached some turns from now. If it is up then, the wait averages 1 / rate."""
    return chance_up(up_now, rate, turns) / rate if rate else 0


def _fading(rate: float, turns: float) -> float:
    return float(max(0.0, 1 - 2 * rate) ** turns)


class Outlook(NamedTuple):
    """What the rest of a plan is expected to take."""

    turns: float
    at_stake: float  # the part of it that is due to bridges which are up now


class _Situation(NamedTuple):
    down: frozenset[str]
    keys: frozenset[str]
    area: str


class Forecaster:
    """Compares a follower's plan with the quickest route, and has that route planned."""

    def __init__(self, follower: PlanFollower[Intention], rate: float) -> None:
        self.follower, self.search, self.rate = follower, follower.search, rate
        self.better: Route | None = None  # found by the last forecast, and not yet planned
        self.saving: float = 0  # the turns that it would save
        self._weighed: _Situation | None = None  # at the last forecast
        self._can_forecast = True
        self._forecast_nodes = 0  # that the last one took

    def has_little_to_gain(self) -> bool:
        """Whether nothing is new since the last forecast, or too little waiting is at stake."""
        if self._situation() == self._weighed:
            return True
        elsewhere = self._waits_now_spared() / 2  # those bridges may be out of the way
        at_stake = max(self.outlook().at_stake, elsewhere)
        cost = 0.5 + self._forecast_nodes / NODES_PER_TURN  # some forecasts lead to a new plan too
        return not self._can_forecast or at_stake <= CAUTION * cost * self.search.price

    def is_quickest(self) -> bool:
        """Whether the forecast found no route that would save more than a new plan costs."""
        return self.better is None

    def forecast(self) -> Route | None:
        """The route that is expected to be quickest. Its nodes are charged as path nodes.

        It guesses the length of each walk that it has not searched. So it then searches those on
        the route, and forecasts again if the guesses were far out.
        """
        self._weighed = self._situation()
        search, follower = self.search, self.follower
        doors = frozenset(door.name for door in search.places.map.doors)  # opening is a mere turn
        here = Position(follower.here, follower.percept.keys, doors)
        while self._can_forecast:
            route = quickest_route(
                search.places, here, search.distance, self._entry, FORECAST_NODES
            )
            search.charge_path_nodes(route.expanded)
            self._forecast_nodes = route.expanded
            if route.turns is None:
                self._can_forecast = False
            elif (surprise := self._measure(route)) <= WORTH_A_NEW_PLAN * search.price:
                return route._replace(turns=route.turns + surprise)
        return None

    def weigh(self, route: Route | None) -> None:
        """Keep a forecast route as `better`, if it saves more than a new plan costs."""
        self.follower.reason = "Weighing a wait against a detour"
        self.saving = round(self.outlook().turns - route.turns, 6) if route and route.turns else 0
        self.better = route if self.saving > WORTH_A_NEW_PLAN * self.search.price else None

    def drop_for_better(self) -> None:
        """Have the follower give up its plan for the better route, and say what has changed."""
        follower = self.follower
        assert follower.intention
        assert self.better
        planned = [waypoint.bridge for waypoint in follower.intention.ahead if waypoint.bridge]
        gates = [leg.crossing.gate.name for leg in self.better.legs if leg.crossing]
        down = follower.percept.down
        raised = [bridge for bridge in planned if bridge not in down]
        avoided = [bridge for bridge in raised if bridge not in gates]
        taken = [gate for gate in gates if gate in down and gate not in planned]
        named = (avoided or raised or taken)[:1]
        news = [f"{bridge} is {'down' if bridge in down else 'up'}" for bridge in named]
        words = ", and ".join([*news, f"another way looks {self.saving:.0f} turns quicker"])
        follower.drop_plan(words.replace("bridge", "bridge ").capitalize())

    def plan_along(self, route: Route | None) -> PartialPlan | None:
        """A plan that counts on bridges being down when they are needed, whatever they are now."""
        self.better, self._weighed = None, self._situation()
        places, follower = self.search.places, self.follower
        facts = changing_facts(places.areas[follower.here], follower.percept)
        hoped = {("down", bridge.name) for bridge in places.map.bridges}
        ways = frozenset(self._ways_of(route)) if route else all_ways(places)
        return self.search.plan(facts | hoped, ways, start=follower.remnant())

    def outlook(self) -> Outlook:
        """The present plan, reckoned as a forecast reckons a route."""
        follower = self.follower
        assert follower.intention
        turns, at_stake, square = 0.0, 0.0, follower.here
        for waypoint in follower.intention.ahead:
            step, place, crossing = waypoint
            if place is None or step.name == "open":
                continue
            turns += self.search.distance(square, place) + (step.name == "pick-up")
            if waypoint.bridge:
                if waypoint.bridge not in follower.percept.down:
                    at_stake += _fading(self.rate, turns) / self.rate
                turns = self._entry(waypoint.bridge, turns)
            turns += crossing.steps if crossing else 0
            square = crossing.end if crossing else place
        return Outlook(turns, at_stake)

    def _waits_now_spared(self) -> float:
        """The waiting that the last forecast saw at bridges off the plan, which are now down."""
        follower = self.follower
        assert follower.intention
        assert self._weighed
        planned = {waypoint.bridge for waypoint in follower.intention.ahead}
        fallen = follower.percept.down - self._weighed.down - planned
        decks = [each.squares[0] for each in self.search.places.map.bridges if each.name in fallen]
        return sum(_fading(self.rate, manhattan(follower.here, at)) / self.rate for at in decks)

    def _measure(self, route: Route) -> int:
        """Search a route's walks, and say how much longer they are than was guessed."""
        square, surprise = self.follower.here, 0
        for place, _, crossing in route.legs:
            guess = self.search.distance(square, place)
            surprise += len(self.search.path(square, place)) - 1 - guess
            square = crossing.end if crossing else place
        return surprise

    def _entry(self, bridge: str, turns: float) -> float:
        return turns + expected_wait(bridge not in self.follower.percept.down, self.rate, turns)

    def _situation(self) -> _Situation:
        now = self.follower.percept
        return _Situation(now.down, now.keys, self.search.places.areas[self.follower.here])

    def _ways_of(self, route: Route) -> Iterator[Atom]:
        """Each bridge is offered only from the key on after which the route counts on it."""
        places, square, last_key = self.search.places, self.follower.here, None
        for place, key, crossing in route.legs:
            if places.areas[square] != places.areas[place]:
                yield "adjoins", places.areas[square], places.areas[place]
            if crossing:
                yield crossing_fact(places, crossing, last_key)
            square, last_key = crossing.end if crossing else place, key or last_key
