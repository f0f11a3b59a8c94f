"""A plan follower: it holds the plan, takes its next action each turn, and pays for thinking.

This is the execution half of Russell and Norvig's online planning agent (section 11.5.3). When to
doubt a plan and how to make the next are left to the agent that has the follower: the executive
here, and the adventurer in the dungeon. Its conditions and tasks are leaves for their trees.

>>> from kb_agent.bridges import Executive, Map, Schedule, World
>>> moat = Map.from_text("1=>")
>>> world, agent = World(moat, (1, 1), Schedule(moat, rate=0, seed=0)), Executive(moat, rate=0)
>>> agent.act(world.percept).kind
'think'
>>> agent.follower.follow_plan(), agent.follower.action, agent.follower.reason
(Status.RUNNING, Action(kind='step', square=(2, 1)), 'Going to cross bridge1')
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from kb_agent.behavior import Status
from kb_agent.bridges.agent.execution import Intention
from kb_agent.bridges.agent.metered_search import MeteredSearch
from kb_agent.bridges.grid import Square
from kb_agent.bridges.world import THINK, WAIT, Action, Percept
from kb_agent.planning import Link, PartialPlan

Plan_co = TypeVar("Plan_co", bound=Intention, covariant=True)


@dataclass
class Dropped:
    """A plan that was given up, and the links that had broken."""

    intention: Intention
    links: list[Link]

    @cached_property
    def remnant(self) -> PartialPlan:
        """The part of it that was not done."""
        return self.intention.plan.without(self.intention.done_ids())


class PlanFollower(Generic[Plan_co]):
    """Carries out one plan at a time. `intend` makes a plan ready to be carried out."""

    percept: Percept
    here: Square  # the last square of ground that it stood on, where plans start from

    def __init__(
        self, search: MeteredSearch, intend: Callable[[PartialPlan, MeteredSearch, Square], Plan_co]
    ) -> None:
        self.search, self._intend = search, intend
        self.intention: Plan_co | None = None
        self.dropped: Dropped | None = None  # the latest
        self.stuck_with: frozenset[str] | None = None  # the bridges, if they left no plan
        self.action, self.reason = WAIT, ""
        self.counts: Counter[str] = Counter()  # of plans and their parts, for the run's report

    def begin_turn(self, percept: Percept) -> None:
        """Take in a percept. The turn's action is to wait, until a task chooses another."""
        self.percept, self.action = percept, WAIT
        if not self.is_crossing():
            self.here = percept.square

    def choose(self, action: Action, reason: str) -> Status:
        """Settle the turn's action. The task that does so is left running."""
        self.action, self.reason = action, reason
        return Status.RUNNING

    def remnant(self) -> PartialPlan | None:
        """What was left to do of the plan that was last dropped."""
        return self.dropped.remnant if self.dropped else None

    # The conditions, which ask.

    def has_plan(self) -> bool:
        """Whether a plan is under way."""
        return self.intention is not None

    def is_crossing(self) -> bool:
        """Whether the agent is on a bridge or in a doorway."""
        return self.percept.square in self.search.places.map.gates

    # The tasks, which act.

    def think(self) -> Status:
        """Pay for a turn of thinking, if one is owed."""
        if not self.search.owes_a_turn:
            return Status.SUCCESS
        self.search.turns_paid += 1
        self.action = THINK
        return Status.RUNNING

    def adopt(self, plan: PartialPlan | None) -> Status:
        """Take up the planner's answer, and start to pay for its work. Fails if it had no plan."""
        if self.stuck_with is not None or not self.dropped:  # else keep the reason for dropping
            self.reason = "Planning"
        self.stuck_with = None if plan else self.percept.down
        if plan:
            self.intention = self._intend(plan, self.search, self.here)
            self.counts.update(plans=1, steps=len(plan.steps) - 2, links=len(plan.links))
            self.counts.update(orderings=len(plan.orderings.pairs()))
        else:
            self.counts.update(fruitless_calls=1)
        if self.think() is Status.RUNNING:
            return Status.RUNNING
        return Status.SUCCESS if plan else Status.FAILURE

    def follow_plan(self) -> Status:
        """Take the plan's next action, once its path is found and paid for."""
        assert self.intention, "the tree must see to a plan first"
        if self.think() is Status.RUNNING:  # checking the plan may have taken thought
            return Status.RUNNING
        if bridge := self.intention.barred_by(self.percept):
            return self.choose(WAIT, f"Waiting for {bridge} to come down")
        if not self.intention.actions:
            self.intention.prepare(self.percept.square)
            self.reason = "Finding a path"
        if self.think() is Status.RUNNING:
            return Status.RUNNING
        reason = f"Going to {self.intention.ahead[0]}"
        return self.choose(self.intention.take_action(), reason)

    def drop_plan(self, reason: str, bridge: str | None = None) -> None:
        """Give the plan up, noting its broken links: all of them, or those of one bridge."""
        assert self.intention, "there is no plan to drop"
        links = self.intention.broken_links(self.percept)
        links = [link for link in links if bridge is None or bridge in link.literal.atom]
        self.dropped, self.intention, self.reason = Dropped(self.intention, links), None, reason
        self.counts.update(failed_plans=1)


def follower_of(agent: object) -> PlanFollower[Intention] | None:
    """An agent's plan follower, if it has one."""
    follower = getattr(agent, "follower", None)
    return follower if isinstance(follower, PlanFollower) else None
