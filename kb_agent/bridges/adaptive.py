"""The `adaptive` strategy: it puts a price on every wait, and rethinks only when that may pay.

A bridge that is up is not a wall but a delay. forecast.py works out how long, and finds the route
that should be quickest. This strategy drops its plan only for a route that saves more than a new
plan costs.

Only part of its gain is adaptation. The other strategies' planner counts steps and not squares, so
the forecast's route is shorter even when no bridge moves.

>>> from kb_agent.bridges import play
>>> adaptive, replan = (play("marsh-medium-east", each, seed=4) for each in ("adaptive", "replan"))
>>> adaptive.turns < replan.turns
True
"""

from functools import cached_property

from kb_agent.behavior import Behavior, Condition, Selector, Sequence, Task
from kb_agent.bridges.executive import Executive
from kb_agent.bridges.forecast import Forecaster
from kb_agent.planning import PartialPlan


class Adaptive(Executive):
    """Weighs waiting for a bridge against a detour, and both against the cost of thinking."""

    name = "adaptive"

    @cached_property
    def forecaster(self) -> Forecaster:
        """What reckons the routes."""
        return Forecaster(self.follower, self.rate)

    def doubts(self) -> list[Behavior]:
        return [
            Selector(
                "Still the best bet",
                Condition("Little to gain?", self.forecaster.has_little_to_gain),
                Sequence(
                    "Compare routes",
                    Task("Forecast", self.weigh_a_detour),
                    Condition("No quicker way?", self.forecaster.is_quickest),
                ),
            )
        ]

    def weigh_a_detour(self) -> None:
        """Forecast, and keep the route if it is worth a new plan."""
        self.forecaster.weigh(self.forecaster.forecast())

    def abandon_plan(self) -> None:
        if self.intention and self.forecaster.better:
            self.forecaster.drop_for_better()
        else:
            super().abandon_plan()

    def find_plan(self) -> PartialPlan | None:
        """A plan for the quickest route: the one just found, or else a new forecast's."""
        return self.forecaster.plan_along(self.forecaster.better or self.forecaster.forecast())
