"""The check for the explorer's tree."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from kb_agent import behavior
from kb_agent.behavior import Behavior, Status, composites
from kb_agent.behavior.node import RUNNING, SUCCESS, pre_order
from kb_agent.checks.ex1.scripts import in_turn
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import show
from kb_agent.wumpus import Cave, Explorer, explorer_for, explorer_tree, play

_TASK_FOR = {
    "sees_glitter": "grab",
    "has_gold": "go_home",
    "can_explore": "explore",
    "can_shoot": "shoot",
}
_TASKS = 5  # those, and process_percepts


@check
def check_priorities(exam: Exam, tree: Callable[[Any], Any]) -> None:
    """The tree's conditions pick the right task in every situation, as the library's do."""
    exam.forbidden = (explorer_tree,)

    def test() -> None:
        for facts in sorted(product((False, True), repeat=len(_TASK_FOR)), key=sum):
            for status in (SUCCESS, RUNNING):
                situation = dict(zip(_TASK_FOR, facts, strict=True))
                _one_turn(exam, tree, _Puppet(situation, status))
        for rng in exam.draws(2, 4):
            cave = Cave.random((4, 4), rng.randrange(10**6), pit_rate=0.1)
            agent = partial(Explorer, None, "cautious", tree=tree)
            doing = f"playing the cave {cave.name}"
            run = exam.call(doing, lambda c, new: play(c, new(), record=False), cave, agent)
            expected = play(cave, explorer_for(cave, "cautious"), record=False)
            exam.expect(doing, run.actions, expected.actions)

    exam.with_stand_ins(  # as functions, which may call what the answer may not
        tree,
        test,
        Sequence=lambda *parts: behavior.Sequence(*parts),
        Selector=lambda *parts: behavior.Selector(*parts),
    )


class _Puppet:
    """Stands for an explorer in one situation, and notes the tasks that a tree has it do."""

    def __init__(self, facts: dict[str, bool], status: Status) -> None:
        self.done: list[str] = []
        self.true = [name for name in facts if facts[name]]
        self._give("process_percepts", SUCCESS)
        for condition, task in _TASK_FOR.items():
            self._give(condition, facts[condition])
            self._give(task, status)

    def _give(self, name: str, answer: Status | bool) -> None:
        def method() -> Status | bool:
            if answer in (SUCCESS, RUNNING):
                self.done.append(name)
            return answer

        method.__name__ = name
        setattr(self, name, method)


def _one_turn(exam: Exam, tree: Callable[[Any], Any], agent: _Puppet) -> None:
    true = agent.true
    root = exam.call("building the tree", tree, agent, forbid=(composites,))
    if not isinstance(root, Behavior):
        exam.fail(f"building the tree gave {show(root)}, expected its root", "return the tree.")
    doing = f"with {' and '.join(true) or 'no condition'} true, a tick"
    exam.call(doing, root.tick)
    expected = ["process_percepts", _TASK_FOR[true[0]] if true else "go_home"]
    if agent.done != expected:
        hint = "percepts first; then the first choice that applies, and no other."
        exam.fail(f"{doing} ran {in_turn(agent.done)}, expected {in_turn(expected)}", hint)
    if sum(not each.children for each, _ in pre_order(root)) < _TASKS:
        hint = "give each task a leaf of its own, and let Sequences and Selectors do the choosing."
        exam.fail("the tree leaves its choices to Python, inside a leaf", hint)
