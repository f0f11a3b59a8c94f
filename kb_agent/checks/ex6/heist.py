"""The capstone: a student's sentences for a whole cave, judged by the plans that satisfy them."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import islice
from typing import Any, NoReturn

from kb_agent.checks.ex6 import answers
from kb_agent.checks.ex6.common import ACTIONS, listed, sentence_from
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import CheckFailed
from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, Sentence, all_of, exactly
from kb_agent.wumpus import Cave, Game, Percept, Run, play
from kb_agent.wumpus.grid import named
from kb_agent.wumpus.rules import CLIMB, FORWARD, GRAB, SHOOT, TURN_LEFT, TURN_RIGHT, Action
from kb_agent.wumpus.temporal.fluents import does

Plan = tuple[Action, ...]

_WITHOUT_A_SHOT = 0.4  # of the points
_NO_PLAN = 10  # actions, up to which a cave that cannot be won is searched
_CAVES = {
    "doorstep": Cave(2, 1, [], [(2, 1)], gold=(1, 1), arrows=0),
    "next door": Cave(2, 2, [], [(2, 2)], gold=(2, 1), arrows=0),
    "detour": Cave(3, 3, [(2, 1)], [(1, 3)], gold=(3, 2), arrows=0),
    "guard": Cave(3, 2, [], [(2, 1)], gold=(3, 2), arrows=0),
    "side door": Cave(2, 3, [], [(2, 2)], gold=(1, 2), start=(2, 3), arrows=0),
    "moat": Cave(3, 1, [(2, 1)], [(3, 1)], gold=(3, 1), arrows=0),
    "unarmed": Cave(3, 1, [], [(2, 1)], gold=(3, 1), arrows=0),
    "well": Cave(3, 2, [(2, 1)], [(3, 2)], gold=(2, 1), arrows=0),
    "corridor": Cave(3, 1, [], [(3, 1)], gold=(3, 1)),
    "corner": Cave(2, 2, [(1, 2)], [(2, 2)], gold=(2, 2)),
    "spare arrow": Cave(2, 2, [], [(2, 2)], gold=(2, 1)),
    "behind": Cave(3, 1, [], [(2, 1)], gold=(1, 1), start=(3, 1)),
    "below": Cave(1, 3, [], [(1, 1)], gold=(1, 1), start=(1, 3), arrows=2),
    "long shot": Cave(6, 1, [], [(6, 1)], gold=(6, 1)),
    "over the pit": Cave(3, 2, [(2, 1)], [(3, 1)], gold=(3, 1)),
    "pit in the lair": Cave(3, 1, [(2, 1)], [(2, 1)], gold=(3, 1)),
}


def heist_cave(name: str | int) -> Cave:
    """One of the test's caves, by its name or its number."""
    if isinstance(name, int):
        return Cave.random((3, 2), name, pit_rate=0.15)
    if name not in _CAVES:
        raise InputError(f"a cave is a number, or one of {', '.join(map(repr, _CAVES))}")
    return _CAVES[name]


def replay(cave: Cave, plan: Sequence[Action]) -> Run:
    """The game in which an agent follows a plan and then tries to climb out."""
    return play(cave, _Follower(plan), max_turns=len(plan) + 1, beliefs=False)


class _Follower:
    name = "your plan"

    def __init__(self, plan: Sequence[Action]) -> None:
        self._actions = iter(plan)

    def act(self, percept: Percept) -> Action:
        return next(self._actions, CLIMB)


@check
def check_heist(exam: Exam, heist_start: Any, heist_step: Any, heist_goal: Any) -> None:
    """The sentences allow the plans that win, and no others. Most of the points need the arrow."""
    exam.forbidden = (_shortest, _reachable, _outcome)
    numbers = [rng.randrange(10**6) for rng in exam.draws(1, 2)]
    names: list[str | int] = [*exam.once(_CAVES), *numbers]
    hard = [name for name in names if heist_cave(name).arrows]

    def test() -> None:
        for name in names:
            if name not in hard:
                _Trial(exam, name, heist_start, heist_step, heist_goal).run()
        try:
            for name in hard:
                _Trial(exam, name, heist_start, heist_step, heist_goal).run()
        except CheckFailed as failure:
            exam.deduct(1 - _WITHOUT_A_SHOT, f"Right in the caves with no arrow. But {failure}")

    exam.with_stand_ins(heist_step, test, **answers.MOTION, **answers.HUNTING)


class _Trial:
    """One cave. The student's sentences are told a time step at a time, as SATPlan tells them."""

    def __init__(self, exam: Exam, name: str | int, *functions: Callable[..., Any]) -> None:
        self.exam, self.cave, self.call = exam, heist_cave(name), f"ex6.heist_cave({name!r})"
        self.start, self.step, self.goal = functions

    def run(self) -> None:
        best = _shortest(self.cave)
        others = [] if best is None else sorted({*_variations(best), *_rambles(self.cave)})
        kb = KnowledgeBase(self._sentence("heist_start", self.start))
        for t in range(max(map(len, others), default=_NO_PLAN) + 1):
            if t:
                kb.tell(self._sentence("heist_step", self.step, t - 1))
                kb.tell(exactly(1, (does(action, t - 1) for action in ACTIONS)))
            if not kb.is_consistent():
                self.exam.fail(f"in {self.call}, your sentences have no model by time {t}")
            goal = self._sentence("heist_goal", self.goal, t)
            if best is None or t <= len(best):
                for plan in islice(_plans(kb, goal, t), 8):
                    self._judge(plan, allowed=True)
            for plan in others:
                if len(plan) == t:
                    self._judge(plan, allowed=not kb.entails(~(_taken(plan) & goal)))

    def _sentence(self, name: str, function: Callable[..., Any], *time: int) -> Sentence:
        doing = f"{name}({', '.join([self.call, *map(str, time)])})"
        return sentence_from(self.exam, doing, function, self.cave, *time)

    def _judge(self, plan: Plan, allowed: bool) -> None:
        fault, pointless = _outcome(self.cave, plan)
        if allowed and fault:
            self._fail(f"your sentences allow a plan after which the agent {fault}", plan)
        if not (allowed or fault or pointless):
            self._fail("your sentences rule out a plan that wins", plan)

    def _fail(self, what: str, plan: Plan) -> NoReturn:
        line = f"Playback(ex6.replay({self.call}, {listed(plan)}))"
        self.exam.fail(f"in {self.call}, {what}. To watch it, run:\n  {line}")


def _plans(kb: KnowledgeBase, goal: Sentence, t: int) -> Iterator[Plan]:
    """Each plan of t actions that reaches the goal in some model."""
    while (model := kb.countermodel(~goal)) is not None:
        plan = tuple(a for time in range(t) for a in ACTIONS if model[does(a, time).name])
        yield plan
        goal &= ~_taken(plan)


def _taken(plan: Plan) -> Sentence:
    return all_of(does(action, t) for t, action in enumerate(plan))


def _outcome(cave: Cave, plan: Plan) -> tuple[str, bool]:
    """What goes wrong with a plan, if anything; and whether one of its actions achieves nothing."""
    game, pointless = Game(cave), False
    for action in plan:
        had_gold, percept = game.has_gold, game.step(action)
        if game.outcome:
            return f"{game.outcome.words} in {named(game.square)}", pointless
        pointless |= percept.bump or (action is SHOOT and not percept.scream)
        pointless |= action is GRAB and game.has_gold == had_gold
    if not game.has_gold:
        return "does not have the gold", pointless
    return "" if game.square == cave.start else f"is in {named(game.square)}, not home", pointless


def _variations(plan: Plan) -> Iterator[Plan]:
    """The plan, and those a slip or a whim away from it."""
    yield plan
    for n in range(len(plan) + 1):
        before, after = plan[:n], plan[n:]
        yield (*before, *after[1:])
        yield (*before, *after[1:2], *after[:1], *after[2:])
        yield (*before, TURN_LEFT, TURN_RIGHT, *after)
        yield from ((*before, action, *after) for action in (FORWARD, SHOOT, GRAB))
        if SHOOT in after:  # the same shot, taken sooner
            yield (*before, SHOOT, *(action for action in after if action is not SHOOT))


def _rambles(cave: Cave) -> Iterator[Plan]:
    """In a small cave, a winning plan by way of each action in each state."""
    for _, plan in _reachable(Game(cave)) if cave.width * cave.height <= 4 else ():
        for start in ((*plan, action) for action in ACTIONS):
            if not _outcome(cave, start)[1] and (rest := _shortest(cave, start)) is not None:
                yield (*start, *rest)


def _shortest(cave: Cave, after: Plan = ()) -> Plan | None:
    """The fewest actions that win the game, `after` some others."""
    game = Game(cave)
    for action in after:
        game.step(action)
    ends = () if game.outcome else _reachable(game)
    return next((plan for end, plan in ends if end.has_gold and end.square == cave.start), None)


def _reachable(start: Game) -> Iterator[tuple[Game, Plan]]:
    """Breadth-first search in the game itself."""
    queue: list[tuple[Game, Plan]] = [(start, ())]
    seen = set()
    for game, plan in queue:
        yield game, plan
        for action in ACTIONS:
            after = copy(game)
            after.alive = set(game.alive)
            after.step(action)
            state = after.square, after.facing, after.arrows, after.has_gold, bool(after.alive)
            if not after.outcome and state not in seen:
                seen.add(state)
                queue.append((after, (*plan, action)))
