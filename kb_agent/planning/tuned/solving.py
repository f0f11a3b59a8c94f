"""The tuned search from end to end: analyze the problem, and let the strategies take turns."""

from kb_agent.planning.control.budget import Budget, NoPlan
from kb_agent.planning.control.portfolio import Portfolio, take_turns
from kb_agent.planning.ground.grounding import Grounder
from kb_agent.planning.ground.task import GroundTask
from kb_agent.planning.partial_plan import PartialPlan
from kb_agent.planning.tuned.ground_plan import GroundPlan
from kb_agent.planning.tuned.heuristics import Heuristic
from kb_agent.planning.tuned.search import STRATEGIES, Searcher
from kb_agent.planning.tuned.unsolvability import exhaust
from kb_agent.planning.tuned.warm_start import WarmStart


def portfolio(
    grounder: Grounder, start: PartialPlan | None, budget: Budget
) -> Portfolio[GroundPlan]:
    """The strategies, taking turns until one has a solution. Raises NoPlan if there is none."""
    task = GroundTask(grounder, budget)
    empty, heuristic = GroundPlan.empty(task), Heuristic(task)
    if empty is None:
        raise NoPlan("the goal contradicts itself")
    searchers = [Searcher(strategy, heuristic, budget) for strategy in STRATEGIES]
    repairs = [searchers[0].search(WarmStart(empty, start, budget).resumed())] if start else []
    afresh = [searcher.search(empty) for searcher in searchers]
    return take_turns(repairs, afresh, [exhaust(task, budget)])
