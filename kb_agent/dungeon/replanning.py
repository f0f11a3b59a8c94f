"""The leaves that plan in hope, and repair the plan as proofs come in.

This is Russell and Norvig's online replanning (section 11.5.3), in which the surprises are proofs.
A plan's causal links say in which area each key, gate and exit lies. When a hazard leaves a walk
with no way, the map is cut into areas again. Those links are then false, and the plan is repaired.

>>> from kb_agent.dungeon import Adventurer, Dungeon, World
>>> world = World(Dungeon.from_text("1.*>"))
>>> agent = Adventurer(world.briefing)
>>> while not agent.follower.dropped:
...     _ = world.step(agent.act(world.percept))
>>> [str(link.literal) for link in agent.follower.dropped.links]
['(way-out exit area1)']
>>> agent.account.cause
('The way to the exit crosses (3,1), a proven pit', (3, 1))
"""

from collections.abc import Callable

from kb_agent.behavior import Status
from kb_agent.bridges.agent.dijkstra import Route
from kb_agent.bridges.follower import PlanFollower
from kb_agent.bridges.forecast import Forecaster
from kb_agent.bridges.grid import Square
from kb_agent.bridges.world import THINK
from kb_agent.dungeon.navigation import reasons
from kb_agent.dungeon.navigation.intention import HopefulIntention
from kb_agent.dungeon.navigation.ways import Cut, HopefulSearch
from kb_agent.planning import PartialPlan
from kb_agent.wumpus.grid import named

WORTH_A_FORECAST = 6  # steps that the plan's ways must grow by, at the standard price of thinking


class Replanner:
    """Keeps a follower supplied with a plan whose every walk still has a hopeful way."""

    def __init__(
        self, follower: PlanFollower[HopefulIntention], search: HopefulSearch, rate: float
    ) -> None:
        self.follower, self.search, self.knowledge = follower, search, search.knowledge
        self.forecaster = Forecaster(follower, rate)
        self.account = reasons.Account()
        self._remark = ""  # a reason that stands until the next new square
        self._has_hope = True  # of the exit, with the barred squares left out

    def no_way_is_cut(self) -> bool:
        """Whether all that the plan goes to is still in the area where its links say it is."""
        return not (self.follower.intention and self.follower.intention.cut)

    def find_ways(self) -> None:
        """Search again for each walk that is no longer hopeful. If one has no way, links break."""
        assert self.follower.intention
        walks = self.follower.intention.walks(self.follower.percept.square)
        for number, (start, place, goal) in enumerate(walks):
            old = self.search.known_way(start, place)
            try:
                if number == 0:
                    self._set_out(goal, self.search.obstacle(old))
                elif any(map(self.search.is_deadly, old)):
                    self.search.path(start, place)
            except Cut as cut:
                self._survey()
                self._blame(cut.square, goal)
                return

    def weigh_a_detour(self) -> None:
        """Forecast, if bridges have moved or ways have grown enough to be worth the thought."""
        if self.follower.is_crossing():
            return
        has_grown = self.search.delay > WORTH_A_FORECAST * self.search.price
        if has_grown or not self.forecaster.has_little_to_gain():
            self.forecaster.weigh(self._forecast())

    def abandon_plan(self) -> None:
        """Drop the plan, if there is one: a way is cut, or another is quicker."""
        follower, account = self.follower, self.account
        if not follower.intention:
            return
        if follower.intention.cut:
            follower.drop_plan(account.cause[0])
        else:
            self.forecaster.drop_for_better()
            account.cause = follower.reason, None
        self._remark, account.about = account.cause

    def find_plan(self) -> PartialPlan | None:
        """A plan for the quickest hopeful route, built on what is left of the last plan."""
        return self.forecaster.plan_along(self.forecaster.better or self._forecast())

    def make_plan(self, find_plan: Callable[[], PartialPlan | None]) -> Status:
        """Plan or repair, unless the squares that are barred leave no hope of the exit."""
        follower = self.follower
        cause, remark = self.account.cause, self._remark
        has_new_hazards = not self.knowledge.hazards.keys() <= self.search.barred
        if self.search.reconsider(follower.percept.square) or (self._has_hope and has_new_hazards):
            self._survey()
        while self._has_hope:
            follower.adopt(find_plan())
            if not follower.intention:
                break
            self.find_ways()
            self.account.cause = cause
            if self.no_way_is_cut():
                self._explain_new_plan(follower.intention, remark)
                return Status.RUNNING if follower.action == THINK else Status.SUCCESS
            follower.intention = None  # cut before it began, so try again on the new survey
        self._remark = ""
        return Status.RUNNING if follower.action == THINK else Status.FAILURE

    def follow_plan(self) -> Status:
        """Have the follower take its next action, and say what proof that rests on."""
        follower = self.follower
        status = follower.follow_plan()
        kind, square = follower.action
        is_news = square is not None and square not in self.knowledge.visited
        if self._remark and kind in ("step", "think"):
            follower.reason = self._remark
        elif kind == "step" and square and is_news:
            follower.reason += f": {named(square)} is proven safe"
            self.account.about = square
        else:
            self.account.about = None
        if is_news or kind not in ("step", "think"):
            self._remark = ""
        return status

    def _forecast(self) -> Route | None:
        """Measuring a route may show that it is cut. Then the next best is measured."""
        route = None
        while self._has_hope:
            try:
                route = self.forecaster.forecast()
                break
            except Cut as cut:
                self._survey()
                if not self.no_way_is_cut():
                    self._blame(cut.square, "the exit")
        self.search.delay = 0
        return route

    def _set_out(self, goal: str, obstacle: Square | None) -> None:
        """Work out the actions up to the next waypoint, and say so if they avoid an obstacle."""
        intention, here = self.follower.intention, self.follower.percept.square
        assert intention
        intention.actions.clear()
        intention.prepare(here)
        steps = (square for kind, square in intention.actions if kind == "step" and square)
        self.account.way = (here, *steps)
        if obstacle:
            remedy = reasons.way_around(self.account.way, obstacle, self.knowledge)
            self._remark = f"{reasons.crosses(goal, obstacle, self.knowledge)}, {remedy}"
            self.account.about = obstacle

    def _survey(self) -> None:
        """Take the barred squares out of the planner's map, and see what that does to the plan."""
        follower = self.follower
        self.search.survey(follower.here)
        self.forecaster.better = None
        self._has_hope = self.search.places.can_be_finished(follower.here, follower.percept.keys)
        if follower.intention:
            follower.intention.check_against_survey(follower.here)

    def _blame(self, square: Square, goal: str) -> None:
        self.account.cause = reasons.crosses(goal, square, self.knowledge), square

    def _explain_new_plan(self, new: HopefulIntention, remark: str) -> None:
        follower = self.follower
        if remark and follower.dropped:
            route = reasons.new_route(follower.dropped.intention, new)
            follower.reason = self._remark = f"{remark}, {route}"
            self.account.about = self.account.cause[1]
        elif follower.dropped:
            follower.reason = "A barred square is now proven safe, so it plans again"
