"""The forward search from end to end: make the space, search it, and improve the path."""

from kb_agent.planning.control.budget import Budget, NoPlan
from kb_agent.planning.control.portfolio import Search, share_work
from kb_agent.planning.formulas import conjuncts
from kb_agent.planning.forward import a_star, greedy_search
from kb_agent.planning.ground.grounding import Grounder
from kb_agent.planning.ground.task import GroundTask
from kb_agent.planning.partial_plan import PartialPlan
from kb_agent.planning.states.improvement import improved, without_useless_steps
from kb_agent.planning.states.lama import lama_search
from kb_agent.planning.states.landmark_cut import LandmarkCut
from kb_agent.planning.states.landmarks import Landmarks
from kb_agent.planning.states.relaxation import Relaxation
from kb_agent.planning.states.space import Path, StateSpace
from kb_agent.planning.states.width import Width

# Improving a path gets as much work as the search for it took, within these bounds.
LEAST_IMPROVEMENT, MOST_IMPROVEMENT = 200_000, 1_500_000
HEAD_START = 200_000  # work, for the search that goes on from an old plan
MUTEXES_AFTER = 1_200_000  # work by each search; they are slow to find, and seldom prove anything


def state_space(grounder: Grounder, budget: Budget) -> tuple[StateSpace, Relaxation]:
    """A problem's space and its relaxation. Raises NoPlan if even that cannot reach the goal."""
    goal = grounder.problem.goal
    parts = {part: grounder.condition(part, {}) for part in conjuncts(goal)}
    wanted = dict.fromkeys(each for condition in parts.values() for each in condition or ())
    space = StateSpace(grounder, tuple(wanted), budget)
    relaxation = Relaxation(space)
    reachable = relaxation.graph(space.initial, space.goal)[0][-1]
    for part, condition in parts.items():
        if condition is None or space.set_of(condition) & ~reachable:
            raise NoPlan(f"nothing can make {part} true")
    return space, relaxation


def any_path(space: StateSpace, relaxation: Relaxation, start: PartialPlan | None) -> Path:
    """A good path. With `start`, it tries to begin with the steps of that plan that still apply."""
    path = first_path(space, relaxation, space.path_of(start.linearization()) if start else [])
    work = 0 if start else min(max(space.budget.work, LEAST_IMPROVEMENT), MOST_IMPROVEMENT)
    return improved(space, path, work)


def first_path(space: StateSpace, relaxation: Relaxation, old: Path) -> Path:
    """The first path that any greedy search finds. One goes on from what applies of an old path."""
    kept, root = space.attempt(space.initial, old)
    if space.is_goal(root):
        return kept
    landmarks = Landmarks(space, relaxation)

    def resumed() -> Search[Path]:
        rest = yield from lama_search(space, relaxation, landmarks, root)
        return None if rest is None else kept + rest

    complete = [
        lama_search(space, relaxation, landmarks, space.initial),
        greedy_search(space, Width(space, landmarks.remaining, relaxation)),
        greedy_search(space, Width(space, landmarks.goals_remaining, relaxation)),
        greedy_search(space, Width(space, landmarks.goals_last)),
    ]
    return _race(space, complete, [resumed()] if kept else [])


def cheapest_path(space: StateSpace, relaxation: Relaxation) -> Path:
    """A path that is proven cheapest. In a puzzle the heuristic may cost more than it saves."""
    heuristics = LandmarkCut(space, relaxation), lambda state: 0
    path = _race(space, [a_star(space, each) for each in heuristics], [])
    return without_useless_steps(space, path)  # steps that cost nothing


def _race(space: StateSpace, complete: list[Search[Path]], first: list[Search[Path]]) -> Path:
    def mutexes() -> Search[Path]:
        yield
        if not space.grounder.problem.domain.chained:
            GroundTask(space.grounder, space.budget)
        return None

    handicaps = dict.fromkeys(first, -HEAD_START) | dict.fromkeys(complete, 0)
    path = share_work(handicaps | {mutexes(): MUTEXES_AFTER}, complete, space.budget)
    if path is None:
        raise NoPlan("the goal holds in none of the states that can be reached")
    return path
