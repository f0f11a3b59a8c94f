"""What the planner answers.

A solution is what step 1 of UCPOP returns: a partial plan with no flaw, so that every order of its
steps that it allows will work. A limit that runs out proves nothing, so it is not "no plan".

>>> from kb_agent.planning import example, plan
>>> result = plan(example("breakfast"))
>>> result.status, result.summary()
('solved', 'A plan of 6 steps and 6 causal links')
"""

from dataclasses import dataclass
from typing import Literal

from kb_agent.planning.control.budget import Statistics
from kb_agent.planning.partial_plan import PartialPlan, Refinement, Step
from kb_agent.planning.problem import Problem


@dataclass(frozen=True, repr=False)
class Result:
    """A plan, a proof that there is none, or word that a limit ran out first."""

    problem: Problem
    search: str  # the one that found the plan, or ran last: "forward", "tuned" or "textbook"
    status: Literal["solved", "no plan", "limit"]
    reason: str  # why there is no plan, or which limit ran out
    statistics: Statistics
    plan: PartialPlan | None = None
    refinements: tuple[Refinement, ...] = ()  # those that lead from the empty plan to `plan`
    optimal: bool = False  # whether it is proven that no plan is cheaper

    @property
    def solved(self) -> bool:
        """Whether a plan was found."""
        return self.plan is not None

    @property
    def steps(self) -> list[Step]:
        """The plan's steps in one order that works. Empty if there is no plan."""
        return self.plan.linearization() if self.plan else []

    @property
    def cost(self) -> float | None:
        """The plan's `total-cost`, or its length if the problem has no such metric."""
        if self.plan is None:
            return None
        problem = self.problem
        total = sum(
            problem.cost(problem.domain.actions[s.name], s.args) for s in self.plan.steps[2:]
        )
        return int(total) if total.denominator == 1 else float(total)

    def summary(self) -> str:
        """The answer in one line."""
        if self.plan:
            steps, links = len(self.plan.steps) - 2, len(self.plan.links)
            has_costs = self.problem.has_costs
            kind = ("cheapest " if has_costs else "shortest ") if self.optimal else ""
            size = f"{counted(steps, 'step')} and {counted(links, 'causal link')}"
            cost = f", at a cost of {self.cost:,}" if has_costs else ""
            return f"A {kind}plan of {size}{cost}"
        verdict = "No plan exists" if self.status == "no plan" else "No answer"
        return f"{verdict}: {self.reason}"

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *(f"  {step}" for step in self.steps)])

    def _repr_svg_(self) -> str | None:
        return self.plan._repr_svg_() if self.plan else None


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 step", "2 steps"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
