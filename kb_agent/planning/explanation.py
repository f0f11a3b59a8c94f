"""Why a problem has no plan, and which of its actions can never run.

If a goal cannot be reached even when nothing is ever deleted, then some fact is missing, and the
explanation follows the goal down to it. Otherwise the steps get in each other's way, and the
explanation names goals that cannot hold together, and a change that would let them.

>>> from dataclasses import replace
>>> from kb_agent.planning import example, plan
>>> problem = example("night-watch")
>>> plan(replace(problem, init=problem.init - {("door", "hall", "lab")}))
No plan exists: nothing can make (not (lit lab)) true.
  (not (lit lab)) comes from (flip-switch lab), which needs (in lab).
  (in lab) comes from (walk hall lab), which needs (door hall lab) or (door lab hall).
  No action adds (door hall lab), and :init lacks it.
  Nor does :init give (door lab hall), which would also open a way.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from kb_agent.planning.control.budget import Budget
from kb_agent.planning.diagnosis.causes import Causes
from kb_agent.planning.diagnosis.reach import Reach
from kb_agent.planning.diagnosis.regression import Regression
from kb_agent.planning.diagnosis.trials import conflicting_goals, excuses
from kb_agent.planning.diagnosis.wording import change, listed, never_together, said
from kb_agent.planning.formulas import (
    FALSE,
    TRUE,
    ForAll,
    Formula,
    Literal,
    all_of,
    conjuncts,
    literals,
)
from kb_agent.planning.problem import Action, Problem

LONGEST_PATH = 8  # sentences; the middle of a longer one is left out


def why_no_plan(problem: Problem, budget: Budget) -> Iterator[str]:
    """Sentences about a problem that is known to have no plan. The first is the verdict."""
    reach = Reach(problem, budget)
    regression = Regression(reach)
    lacks = regression.unmet(problem.goal)
    if lacks == TRUE:
        yield from _conflict(problem, reach)
    elif lacks != FALSE:  # no fact can mend a false equality
        path, blamed, ending, alternatives = Causes(regression).trail(lacks)
        first = path[0][0] if path else blamed
        goal = next(part for part in conjuncts(lacks) if first in literals(part))
        yield never_together([goal])
        steps = [cause.sentence(literal) for literal, cause in path]
        if len(steps) > LONGEST_PATH:
            steps[3:-3] = [f"So it goes on, for {len(steps) - 6:,} more steps."]
        yield from steps
        yield ending
        if alternatives:
            yield f"Nor does :init give {listed(alternatives, 'or')}, which would also open a way."


def idle_actions(problem: Problem, actions: Iterable[Action], budget: Budget) -> Iterator[str]:
    """A warning for each of some actions that is proven never to apply, with the reason."""
    causes = Causes(Regression(Reach(problem, budget)))
    for action in actions:
        if reason := _why_idle(action, causes):
            yield f"{action.name} can never run: {reason}"


def _conflict(problem: Problem, reach: Reach) -> Iterator[str]:
    """Each goal seems within reach, so find a few that cannot all be reached."""
    goals: Sequence[Formula] = reach.clash(reach.grounder.condition(problem.goal, {}) or ())
    if not goals:
        goals = conflicting_goals(problem, _each_goal(problem.goal, problem), reach.budget)
    yield never_together(goals)
    if interference := next(_interferences(goals, reach), None):
        yield interference
    yield from excuses(replace(problem, goal=all_of(goals)), reach.budget)


def _each_goal(goal: Formula, problem: Problem) -> list[Formula]:
    """A goal's parts, with a `forall` written out."""
    goals = []
    for part in conjuncts(goal):
        if isinstance(part, ForAll):
            for case in problem.assignments(part.variables):
                goals += _each_goal(part.body.substitute(case), problem)
        else:
            goals.append(part)
    return goals


def _interferences(goals: Sequence[Formula], reach: Reach) -> Iterator[str]:
    """A sentence for each step that gives one goal and undoes another."""
    plain = [goal for goal in goals if isinstance(goal, Literal)]
    for given, undone in permutations(plain, 2):
        gives, undoes = reach.goals.literal(*given), reach.goals.literal(*undone.negated())
        for way in reach.budget.counted(reach.ways):
            if gives in way.gives and way.operator and undoes in way.operator.effects:
                condition = way.operator.effects[undoes]
                when = f" when {said(reach.goals.formula(*condition))}" if condition else ""
                yield f"{way.operator} {change(given)}, but {change(undone.negated())}{when}."


def _why_idle(action: Action, causes: Causes) -> str:
    """Why no step of an action ever applies. Empty if one might."""
    reach = causes.regression.reach
    for parameter in action.parameters:
        if not causes.problem.range(parameter):
            return f"there is no object for {parameter}."
    needs = conjuncts(action.precondition)
    for need in needs:
        if isinstance(need, Literal) and need.negated() in needs:
            return f"it needs both {need} and {need.negated()}."

    operators = (each for each in reach.grounder.operators if each.name == action.name)
    if reached := [each for each in operators if reach.allows(each.precondition)]:
        if not all(reach.clash(each.precondition) for each in reached):
            return ""
        clash = reach.clash(reached[0].precondition)
        never = "is never true" if len(clash) == 1 else "can never be true together"
        return f"{reached[0]} needs {listed(clash)}, which {never}."

    nearest = causes.regression.nearest_step(action)
    if nearest is None:
        return "no objects fit its precondition."
    if nearest.lacks == TRUE:
        return ""  # it can run, though it changes nothing or has no cost
    return f"{nearest.step} needs {said(nearest.lacks)}. {causes.trail(nearest.lacks).ending}"
