"""What the planner answers.

A solution is what step 1 of UCPOP returns: a partial plan with no flaw, so that every order of its
steps that it allows will work. A limit that runs out proves nothing, so it is not "no plan".

>>> from kb_agent.planning import example, plan
>>> result = plan(example("breakfast"))
>>> result.status, result.summary()
('solved', 'A plan of 6 steps and 6 causal links')
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from kb_agent.files import InputError
from kb_agent.planning.control.budget import Budget, LimitReached, Statistics
from kb_agent.planning.explanation import idle_actions, why_no_plan
from kb_agent.planning.ground.grounding import TooLargeToGround
from kb_agent.planning.partial_plan import PartialPlan, Refinement, Step
from kb_agent.planning.problem import Problem

MOST_EXPLAINING, MOST_WARNING = 3, 1  # CPU seconds


@dataclass(frozen=True, repr=False)
class Result:
    """A plan, a proof that there is none, or word that a limit ran out first."""

    problem: Problem
    search: str  # the one that found the plan, or ran last: "forward", "tuned" or "textbook"
    status: Literal["solved", "no plan", "limit"]
    verdict: str  # how the search proved that there is no plan, or which limit ran out
    statistics: Statistics
    plan: PartialPlan | None = None
    refinements: tuple[Refinement, ...] = ()  # those that lead from the empty plan to `plan`
    optimal: bool = False  # whether it is proven that no plan is cheaper
    time_limit: float | None = None
    memory_limit: float | None = None

    @property
    def solved(self) -> bool:
        """Whether a plan was found."""
        return self.plan is not None

    @property
    def reason(self) -> str:
        """Why there is no plan, or which limit ran out."""
        return " ".join(self.explanation)

    @cached_property
    def explanation(self) -> list[str]:
        """The reason, a sentence at a time. It is worked out only when it is first asked for."""
        if self.status != "no plan":
            return [self.verdict] if self.verdict else []
        sentences = self._within_limits(partial(why_no_plan, self.problem), MOST_EXPLAINING)
        return sentences or [f"{self.verdict}."]

    @cached_property
    def warnings(self) -> list[str]:
        """A line for each action that can never run, with the reason."""
        used = {step.name for step in self.plan.steps} if self.plan else set()
        unused = [each for each in self.problem.domain.actions.values() if each.name not in used]
        if not unused:
            return []
        return self._within_limits(partial(idle_actions, self.problem, unused), MOST_WARNING)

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

    @property
    def seconds_left(self) -> float:
        """Of the time limit, when the search ended."""
        return math.inf if self.time_limit is None else self.time_limit - self.statistics.seconds

    def summary(self) -> str:
        """The answer in one line."""
        return " ".join(self.sentences())

    def sentences(self) -> list[str]:
        """The answer, and then the rest of its explanation."""
        if self.plan is None:
            first, *rest = self.explanation
            opening = "No plan exists" if self.status == "no plan" else "No answer"
            return [f"{opening}: {first}", *rest]
        steps, links = len(self.plan.steps) - 2, len(self.plan.links)
        has_costs = self.problem.has_costs
        kind = ("cheapest " if has_costs else "shortest ") if self.optimal else ""
        size = f"{counted(steps, 'step')} and {counted(links, 'causal link')}"
        cost = f", at a cost of {self.cost:,}" if has_costs else ""
        return [f"A {kind}plan of {size}{cost}"]

    def _within_limits(self, work: Callable[[Budget], Iterator[str]], most: float) -> list[str]:
        """What some work can say in `most` seconds, and half of what the search left over."""
        budget, said = Budget(min(self.seconds_left / 2, most), None, self.memory_limit), []
        # A trial may come upon a step that the search never did, and whose cost is bad input.
        with suppress(LimitReached, TooLargeToGround, RecursionError, InputError):
            for sentence in work(budget):
                said.append(sentence)
        return said

    def __repr__(self) -> str:
        return "\n  ".join([*self.sentences(), *map(str, self.steps)])

    def _repr_svg_(self) -> str | None:
        return self.plan._repr_svg_() if self.plan else None


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 step", "2 steps"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
