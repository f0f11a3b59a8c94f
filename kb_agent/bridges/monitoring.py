"""Two strategies that watch their plan's causal links: `monitor` and `repair`.

This is plan monitoring (Russell and Norvig, section 11.5.3). It learns of trouble sooner than
`replan` does, but also drops plans for a far bridge that would have come down again in time.

>>> from kb_agent.bridges import play
>>> [play("meadow-fast-west", each, seed=3).failed_plans for each in ("replan", "monitor")]
[2, 5]
"""

from kb_agent.behavior import Behavior, Condition
from kb_agent.bridges.agent.domain import all_ways
from kb_agent.bridges.executive import Executive
from kb_agent.planning import PartialPlan


class Monitor(Executive):
    """Drops a plan as soon as any link breaks, however far ahead, and then plans afresh."""

    name = "monitor"

    def doubts(self) -> list[Behavior]:
        return [Condition("Do its links hold?", self.no_link_is_broken)]

    def no_link_is_broken(self) -> bool:
        """Whether every link that should hold now does."""
        return not (self.intention and self.intention.broken_links(self.trusted))

    def abandon_plan(self) -> None:
        self._drop_for_a_link()


class Repair(Monitor):
    """Watches the links too, but has the planner build on what still holds of the old plan."""

    name = "repair"

    def find_plan(self) -> PartialPlan | None:
        return self.search.plan(self.facts(), all_ways(self.places), start=self.follower.remnant())
