"""Sizes up a plan's open conditions, and decides which to work on next."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kb_agent.planning.ground.goals import Goal, highest_bit
from kb_agent.planning.ground.reachability import NEVER
from kb_agent.planning.tuned.ground_plan import GroundPlan
from kb_agent.planning.tuned.heuristics import Heuristic


@dataclass(slots=True)
class Flaw:
    """An open condition, with what is known of the ways to close it."""

    goal: Goal
    step: int
    repairs: int  # how many ways there are
    cost: int  # the steps that it is expected to take
    state: int | None = None  # what holds just before its step, if the plan has been rehearsed


def open_conditions(node: GroundPlan, heuristic: Heuristic) -> list[Flaw] | None:
    """A plan's open conditions, newest first. None if one of them cannot be closed."""
    task, flaws = node.task, []
    claimed: dict[Goal, int] = {}  # the producers that earlier conditions here would use up
    charged = set()
    for goal, step in node.agenda:
        if goal in task.choices:
            costs = [cost for cost, _ in heuristic.alternatives(node, goal, step)]
            repairs, cost = len(costs), min(costs, default=NEVER)
        else:
            free = node.producers(goal, step)
            repairs = free.bit_count() + len(task.achievers[goal])
            uses_up = node.table[goal] >> step & 1
            if free and uses_up and task.achievers[goal]:  # one producer serves one such step
                free &= ~claimed.get(goal, 0)
                claimed[goal] = claimed.get(goal, 0) | highest_bit(free)
            if free:
                cost = heuristic.of_reuse(node, goal, free)
            elif goal in charged and not uses_up:  # one new step can serve them all
                cost = 0
            else:
                cost = heuristic.from_plan(node, goal, step)
                charged.add(goal)
        if not repairs or cost >= NEVER:
            return None
        flaws.append(Flaw(goal, step, repairs, cost))
    return flaws[::-1]


def rehearse(node: GroundPlan, flaws: list[Flaw], heuristic: Heuristic) -> None:
    """Estimate the open conditions anew, by walking through the steps in one allowed order.

    Each condition is then priced from the state that the steps before it leave behind. This sees
    what the additive heuristic cannot: that one agent must travel from each job to the next.
    """
    task, steps, earlier = node.task, node.table.steps, node.orderings.earlier
    waiting = defaultdict(list)
    for flaw in reversed(flaws):
        if flaw.goal not in task.choices:
            waiting[flaw.step].append(flaw)
    state, depths = task.initial, [before.bit_count() for before in earlier]
    for step in sorted(range(len(steps)), key=depths.__getitem__):
        for flaw in waiting.get(step, ()):
            flaw.state = state
            flaw.cost = heuristic.from_state(state, flaw.goal)
            if flaw.cost:
                state = state & ~task.mutex[flaw.goal] | 1 << flaw.goal
        known = steps[step]
        state = (state | known.needs) & ~known.breaks | known.given


# A flaw order picks one open condition. Among equals, `min` and `max` take the newest.
Hardness = Sequence[float]  # for each goal, roughly how far it is from the initial state
FlawOrder = Callable[[GroundPlan, list[Flaw], Hardness], Flaw]


def earliest(node: GroundPlan, flaws: list[Flaw], hardness: Hardness) -> Flaw:
    """The costliest condition of the step that most others wait for: plan from the start onward."""
    later = node.orderings.later
    return max(flaws, key=lambda flaw: (later[flaw.step].bit_count(), flaw.cost, -flaw.repairs))


def hardest(node: GroundPlan, flaws: list[Flaw], hardness: Hardness) -> Flaw:
    """The hardest condition of all: outline the whole plan, then fill it in."""
    return max(flaws, key=lambda flaw: (hardness[flaw.goal], -flaw.repairs))


def newest(node: GroundPlan, flaws: list[Flaw], hardness: Hardness) -> Flaw:
    """The hardest condition of the newest step: finish one job before the next."""
    return max(flaws, key=lambda flaw: (flaw.step, hardness[flaw.goal]))


def tightest(node: GroundPlan, flaws: list[Flaw], hardness: Hardness) -> Flaw:
    """The condition with the fewest repairs: meet the dead ends early."""
    return min(flaws, key=lambda flaw: flaw.repairs)
