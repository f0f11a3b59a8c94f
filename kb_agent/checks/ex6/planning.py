"""The check for SATPlan, on problems that it can know only by their sentences."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

from kb_agent.checks.ex6.common import ACTIONS, READY_MADE, SECONDS, in_words, listed, moved
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import show
from kb_agent.logic import Sentence, all_of, exactly, iff
from kb_agent.wumpus import RouteSearch
from kb_agent.wumpus.grid import COMPASS, EAST, NORTH, Pose, Square, squares
from kb_agent.wumpus.rules import GRAB, SHOOT, Action
from kb_agent.wumpus.temporal.fluents import (
    arrow_axiom,
    at,
    does,
    facing,
    have_arrow,
    have_gold,
    in_pose,
    motion_axioms,
)

_START: Pose = (1, 1), EAST
# Between them, they have each action after each other one, and four times running.
_RITUALS = [
    tuple(ACTIONS[int(digit)] for digit in digits)
    for digits in ("010203041213142324340", "00001111222233334444")
]


class _Problem(NamedTuple):
    floor: list[Square]
    goal: Pose
    t_max: int
    times: tuple[int, ...] = ()  # at which alone the goal holds: a solver is tempted to do nothing
    chores: bool = False  # whether it must also grab and shoot, anywhere
    ritual: tuple[Action, ...] = ()  # the only actions, however pointless, that will do at first
    lure: bool = False  # whether a step with no action at all would reach the goal too

    def __str__(self) -> str:
        words = f"to go from {in_words(_START)} to {in_words(self.goal)} over {self.floor}"
        words += ", with a grab and a shot" * self.chores
        words += ", or else to take no action, which is not allowed" * self.lure
        words += f", at time {' or '.join(map(str, self.times))}" * bool(self.times)
        return words + f" (the first only by {listed(self.ritual)})" * bool(self.ritual)


@check
def check_satplan(exam: Exam, satplan: Callable[..., Any]) -> None:
    """It gives a shortest plan of at most t_max actions, one at a time, or None."""
    exam.seconds, exam.forbidden, exam.allowed = SECONDS, READY_MADE, (_InLogic,)
    for problem in _problems(exam):
        logic = _InLogic(problem)
        given = logic.init(), logic.transition, logic.goal, problem.t_max
        doing = f"{problem}, with t_max={problem.t_max}, satplan"
        _judge(exam, doing, exam.call(doing, satplan, *given), problem)


class _InLogic:
    """A problem's sentences, under the names that the lesson gives them."""

    def __init__(self, problem: _Problem) -> None:
        self._problem = problem

    def init(self) -> Sentence:
        place = exactly(1, (at(square, 0) for square in self._problem.floor))
        heading = exactly(1, (facing(direction, 0) for direction in COMPASS))
        return all_of([in_pose(_START, 0), place, heading, have_arrow(0), ~have_gold(0)])

    def transition(self, t: int) -> Sentence:
        floor = self._problem.floor
        gold = iff(have_gold(t + 1), have_gold(t) | does(GRAB, t))
        return all_of([*motion_axioms(t, floor, floor), arrow_axiom(t), gold])

    def goal(self, t: int) -> Sentence:
        _, pose, _, times, chores, ritual, lure = self._problem
        done = [have_gold(t), ~have_arrow(t)] if chores else []
        done += map(does, ritual, range(t)) if t == len(ritual) else []
        reached = all_of([in_pose(pose, t), *done, not times or t in times])
        return reached | all_of(~does(action, 0) for action in ACTIONS) if lure and t else reached


def _judge(exam: Exam, doing: str, got: Any, problem: _Problem) -> None:
    costs = {pose: cost for cost, pose, _ in RouteSearch(_START, problem.floor.__contains__)}
    least = costs.get(problem.goal, problem.t_max + 1) + 2 * problem.chores
    best = next((t for t in problem.times if t >= least), least)
    if best > problem.t_max:
        if got is not None:
            exam.fail(f"{doing} gave {show(got)}, but there is no plan so short: expected None")
        return
    if not isinstance(got, list | tuple) or not all(isinstance(a, Action) for a in got):
        exam.fail(f"{doing} gave {show(got)}, but there is a plan of {best} actions")
    pose = _START
    for action in got:
        pose = moved(pose, action, problem.floor)
    if pose != problem.goal or not set(got) <= set(ACTIONS):
        exam.fail(f"{doing} gave {listed(got)}, which ends in {in_words(pose)}")
    if problem.chores and not {GRAB, SHOOT} <= set(got):
        exam.fail(f"{doing} gave {listed(got)}, which does not both grab and shoot")
    if len(got) != best:
        exam.fail(f"{doing} gave {listed(got)}, but a shortest plan has {best} actions")
    if problem.ritual and tuple(got) != problem.ritual:
        exam.fail(f"{doing} gave {listed(got)}, which does not reach the goal")


def _problems(exam: Exam) -> Iterator[_Problem]:
    pair, room = [(1, 1), (2, 1)], squares((2, 2))
    yield _Problem(pair, ((2, 1), EAST), 3)
    yield _Problem(pair, _START, 2)
    yield _Problem(pair, ((2, 1), NORTH), 4)  # one step, if two actions can be taken at once
    yield _Problem(room, ((2, 2), NORTH), 3)
    yield _Problem(room, ((2, 2), NORTH), 2)
    yield _Problem(room, ((2, 2), NORTH), 3, lure=True)
    yield _Problem(pair, _START, 0)
    yield _Problem(pair, _START, 9, times=(3, 8))
    yield _Problem(pair, ((2, 1), EAST), 4, chores=True)
    for length in exam.once(range(4, 23)):
        yield _Problem(pair, ((2, 1), NORTH), 24, times=(length,))
    for ritual in exam.once(_RITUALS):
        end = reduce(partial(moved, floor=pair), ritual, _START)
        yield _Problem(pair, end, 22, times=(len(ritual), 22), ritual=ritual)
    yield _Problem(squares((1, 11)), ((1, 11), EAST), 13)  # too long to try every plan
    yield _Problem([(1, 1), (2, 2)], ((2, 2), EAST), 4)
    for rng in exam.draws(1, 3):
        floor = [(1, 1), *sorted(rng.sample(squares((3, 3))[1:], 6))]
        yield _Problem(floor, (rng.choice(floor), rng.choice(list(COMPASS))), 9)
