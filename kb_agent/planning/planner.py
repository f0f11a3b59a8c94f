"""`plan`: the way in to every search.

Russell and Norvig's section 11.2 compares the kinds of search. "textbook" is ucpop.py, "tuned" is
the ground search of plan space in tuned/, and "forward" is forward.py. The default, "auto", gives
the tuned search a short turn at a small problem, and otherwise searches forward. It turns to
ucpop.py only if a problem is very large to ground.

>>> from kb_agent.planning import example
>>> plan(example("sussman")).search, plan(example("courier")).search
('tuned', 'forward')
>>> plan(example("river"), search="textbook", node_limit=100)
No answer: the limit of 100 partial plans ran out
"""

import contextlib
import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from kb_agent.files import InputError, excerpt
from kb_agent.planning import ucpop
from kb_agent.planning.control.budget import Budget, LimitReached, NoPlan, Statistics
from kb_agent.planning.control.portfolio import Portfolio, finish, run, take_turns
from kb_agent.planning.control.warm_start import resumed
from kb_agent.planning.deordering import deorder
from kb_agent.planning.ground.grounding import Grounder, TooLargeToGround
from kb_agent.planning.ground.to_partial_plan import refinements
from kb_agent.planning.partial_plan import PartialPlan, Refinement, replay
from kb_agent.planning.problem import Problem
from kb_agent.planning.result import Result
from kb_agent.planning.states.improvement import without_useless_steps
from kb_agent.planning.states.solving import any_path, cheapest_path, state_space
from kb_agent.planning.tuned import solving as tuned

SEARCHES = "auto", "forward", "tuned", "textbook"

FEW_INSTANCES, MOST_INSTANCES = 30_000, 300_000  # of actions, to ground
LIFTED_TRIAL = 500  # expansions; fewer if each has many initial facts to look through
SMALL = 1500  # operators and their conditional effects, up to which the tuned search gets a turn
TUNED_TRIAL, REPAIR_TRIAL = 200, 1500  # expansions


def plan(
    problem: Problem,
    *,
    search: str = "auto",
    optimal: bool = False,
    start: PartialPlan | None = None,
    time_limit: float | None = 60,
    node_limit: int | None = None,
    memory_limit: float | None = 2000,
    progress: Callable[[Statistics], None] | None = None,
) -> Result:
    """Search for a partial-order plan that solves a problem.

    `search` is "auto", "forward", "tuned" or "textbook". With `optimal`, the answer is a cheapest
    plan or none. Otherwise, with `start`, it first builds on what still holds of that plan, which
    may have been made for another problem. The limits are in CPU seconds, nodes expanded, and
    megabytes of added memory; None lifts one. `progress` is called now and then.
    """
    _check(search, optimal)
    for what, limit in ("time", time_limit), ("node", node_limit), ("memory", memory_limit):
        if limit is not None and not limit >= 0:
            raise InputError(f"the {what} limit must be zero or more, not {limit}")
    budget = Budget(time_limit, node_limit, memory_limit, progress)
    planner = _Planner(problem, search, optimal, start and start.bound(), budget)
    answer = partial(Result, problem, time_limit=time_limit, memory_limit=memory_limit)
    with _no_cycle_collection():
        try:
            found = tuple(planner.solve())
            solution = replay(problem, budget.checked(found))
        except NoPlan as proof:
            verdict = "; ".join(filter(None, [str(proof), planner.grounder.unpriced]))
            return answer(planner.running, "no plan", verdict, budget.statistics())
        except (LimitReached, MemoryError, RecursionError) as limit:
            verdict = str(limit) or "the machine's memory ran out"
            return answer(planner.running, "limit", verdict, budget.statistics())
    for step in solution.steps[2:]:  # UCPOP does not look at costs, and one may have no value
        problem.cost(problem.domain.actions[step.name], step.args)
    return answer(planner.running, "solved", "", budget.statistics(), solution, found, optimal)


def _check(search: str, optimal: bool) -> None:
    if search not in SEARCHES:
        raise InputError(f"there is no search {excerpt(search)}; choose {', '.join(SEARCHES)}")
    if optimal and search in ("tuned", "textbook"):
        raise InputError(f"the {search} search cannot prove a plan cheapest; the forward one can")


@dataclass
class _Planner:
    problem: Problem
    search: str
    optimal: bool
    start: PartialPlan | None
    budget: Budget

    def __post_init__(self) -> None:
        self.grounder = Grounder(self.problem, self.budget)
        self.running = "forward" if self.search == "auto" else self.search
        self.budget.unit = "nodes" if self.running == "forward" else "partial plans"

    def solve(self) -> list[Refinement]:
        """Ground actions search far better, but lifted ones are there if grounding is too much."""
        if self.search == "forward" or self.optimal:
            try:
                self.grounder.finish()
                return self.forward()
            except TooLargeToGround:
                raise LimitReached("the problem is too large to ground") from None
        lifted = self.lifted()
        # The tuned search needs every derived atom to be replaced by its definition.
        if self.search == "auto" or (self.search == "tuned" and not self.problem.domain.chained):
            ground = self.tuned if self.search == "tuned" else self.auto
            with contextlib.suppress(TooLargeToGround):
                if self.grounder.advance(FEW_INSTANCES):
                    return ground()
                trial = LIFTED_TRIAL // (1 + len(self.problem.init) // 1000)
                self.running = "textbook"
                if solution := run(lifted, trial):  # a large problem may yet have a short plan
                    return solution.path()
                if self.grounder.advance(MOST_INSTANCES - FEW_INSTANCES):
                    return ground()
        self.running = "textbook"
        return finish(lifted).path()

    def auto(self) -> list[Refinement]:
        """Plan space suits a repair, and a small problem without costs: its plans are short."""
        operators, problem = self.grounder.operators, self.problem
        size = sum(1 + sum(map(bool, operator.effects.values())) for operator in operators)
        if problem.domain.chained or not (self.start or (size <= SMALL and not problem.has_costs)):
            return self.forward()
        self.running = "tuned"
        portfolio = tuned.portfolio(self.grounder, self.start, self.budget)
        solution = run(portfolio, REPAIR_TRIAL if self.start else TUNED_TRIAL)
        if solution is None:
            return self.forward()
        found = refinements(self.grounder, solution.moves())
        if self.start:
            return found
        steps = replay(problem, self.budget.checked(found)).linearization()
        space, _ = state_space(self.grounder, self.budget)
        path = without_useless_steps(space, space.path_of(steps))
        return found if len(path) == len(steps) else deorder(space, path)

    def forward(self) -> list[Refinement]:
        self.running = "forward"
        space, relaxation = state_space(self.grounder, self.budget)
        if self.optimal:
            path = cheapest_path(space, relaxation)
        else:
            path = any_path(space, relaxation, self.start)
        return deorder(space, path)

    def tuned(self) -> list[Refinement]:
        self.running = "tuned"
        solution = finish(tuned.portfolio(self.grounder, self.start, self.budget))
        return refinements(self.grounder, solution.moves())

    def lifted(self) -> Portfolio[ucpop.Node]:
        problem, start, budget = self.problem, self.start, self.budget
        repair = [ucpop.ucpop(resumed(problem, start, budget), budget)] if start else []
        afresh = ucpop.ucpop(ucpop.Node(PartialPlan.empty(problem)), budget)
        return (yield from take_turns(repair, [afresh]))


@contextlib.contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """A frontier has no cycles, yet Python would search it for them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
