"""The checks that ex0's test cells call.

Leaks are marked in a last cell, worth 30% of the points: only there has every method been defined,
so that each step's cases can end by removing their elements.
"""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from kb_agent.checks.ex0.game import insist_on_same_games
from kb_agent.checks.ex0.lists import ListSubject
from kb_agent.checks.ex0.marking import StepTester
from kb_agent.checks.ex0.scratch import insist_on_linked_nodes, insist_on_own_class
from kb_agent.checks.ex0.subjects import Subject
from kb_agent.checks.ex0.trees import TreeSubject
from kb_agent.checks.ex0.trials import Trials
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.runtime.browser_stack import FOR_RECURSION, fit_stack, keep, long_chains
from kb_agent.checks.wording import CheckFailed, Delegated

_DEEPER_THAN_RECURSION = 5000
Step = Callable[[StepTester, str], None]  # raises if the step is wrong


@check
@long_chains()
def check_list(exam: Exam, kind: Any, step: str) -> None:
    """One step of LinkedList: "new", "game", or its first method, such as "dequeue"."""
    _one_step(_tester(exam, ListSubject, kind, step), _list_step, step)


@check
@long_chains()
def check_tree(exam: Exam, kind: Any, step: str) -> None:
    """One step of TreeNode: "new", "game", or its first method, such as "add_child"."""
    _one_step(_tester(exam, TreeSubject, kind, step), _tree_step, step)


@check
@long_chains()
def check_list_memory(exam: Exam, kind: Any, weights: Mapping[str, float]) -> None:
    """Each step that is right and does not leak earns its weight's share of the points."""
    _memory(_tester(exam, ListSubject, kind, "enqueue"), _list_step, weights)


@check
@long_chains()
def check_tree_memory(exam: Exam, kind: Any, weights: Mapping[str, float]) -> None:
    """Each step that is right and does not leak earns its weight's share of the points."""
    _memory(_tester(exam, TreeSubject, kind, "add_child"), _tree_step, weights)


def _tester(exam: Exam, subject: type[Subject], kind: Any, step: str) -> StepTester:
    if step not in (*subject.steps, "game"):
        raise ValueError(f"the steps are {', '.join(subject.steps)} and game, not {step!r}")
    exam.name = subject.__name__  # so that a step has the same cases in every cell
    return StepTester(Trials(exam, subject, kind))


def _one_step(tester: StepTester, mark: Step, step: str) -> None:
    mark(tester, step)
    if step != "game" and not tester.trials.exam.hidden and (leak := tester.leak(step)):
        warning = "The answers are right, but a leak will cost points in the memory test"
        tester.trials.exam.remarks.append(f"{warning}:\n{tester.trials.tell(leak)}")


def _memory(tester: StepTester, mark: Step, weights: Mapping[str, float]) -> None:
    exam, total = tester.trials.exam, sum(weights.values())
    flaws: dict[str, list[str]] = {}

    @cache
    def flaw_in(step: str) -> str | None:
        if step == "game":  # it leaks if the steps that it is played with do
            return next(filter(None, map(flaw_in, tester.trials.subject.played_with)), None)
        try:
            mark(tester, step)
        except CheckFailed:
            return "Not checked for leaks until the tests above pass"
        leak = tester.leak(step)
        return f"A leak {tester.trials.tell(leak)}" if leak else None

    for step in weights:
        if flaw := flaw_in(step):
            flaws.setdefault(flaw, []).append(step)
    exam.printout.text = ""
    for flaw, steps in flaws.items():
        exam.deduct(sum(weights[step] for step in steps) / total, f"{', '.join(steps)}:\n  {flaw}")
    if sum(map(len, flaws.values())) == len(weights):
        exam.fail("\n".join(["no step is both right and free of leaks.", *exam.remarks]))


def _list_step(tester: StepTester, step: str) -> None:
    if step == "game":
        _game(tester, "queue_class")
    else:
        _own_and_right(tester, step)
    if step != "new":
        insist_on_linked_nodes(tester.trials)


def _tree_step(tester: StepTester, step: str) -> None:
    exam = tester.trials.exam
    if step == "game":
        _game(tester, "node_class")
    else:
        _own_and_right(tester, step)
    if step == "breadth_first_traverse":
        doing = f"{step} on a chain of {_DEEPER_THAN_RECURSION} nodes"
        hint = "breadth-first uses a queue and a loop, not recursion."
        count = exam.call(doing, _count_down_a_chain, tester.trials.kind, seconds=5, hint=hint)
        exam.expect(f"counting with {doing}", count, _DEEPER_THAN_RECURSION)


def _game(tester: StepTester, role: str) -> None:
    """Compare transcripts. If they differ, a fault in one of the steps says more."""
    fit_stack(FOR_RECURSION)  # a game imports more, and builds no long chain
    steps = tester.trials.subject.played_with
    insist_on_own_class(tester.trials)
    for step in steps:
        if tester.delegates(step):
            _own_and_right(tester, step)
    try:
        insist_on_same_games(tester.trials.exam, {role: tester.trials.kind})
    except CheckFailed:
        for step in steps:
            _own_and_right(tester, step)
        raise


def _own_and_right(tester: StepTester, step: str) -> None:
    trials = tester.trials
    insist_on_own_class(trials)
    fault = tester.fault(step)
    if fault is None or fault.expected is None:
        return
    trials.run(fault.case)  # for its printout
    if fault.got.error in (NotImplementedError, Delegated) or fault.subject is None:
        trials.exam.fail(trials.tell(fault))
    hint = trials.subject.hint(fault.case, fault.got, fault.expected)
    if f"'{trials.kind.__name__}' object has no attribute" in fault.got.words:
        hint = "check the spelling, and that it is set with `self.` in front. "
        hint += "If you ran step 1 again, run the later answer cells again too."
    if fault.got.gave.startswith("IndexError"):
        hint = "`raise` the error, rather than returning it."
    trials.exam.fail(trials.tell(fault), hint, fault.subject.picture())


def _count_down_a_chain(kind: Any) -> int:
    nodes = [kind(depth) for depth in range(_DEEPER_THAN_RECURSION)]
    keep(nodes)
    for parent, child in pairwise(nodes):
        parent.add_child(child)
    visited: list[int] = []
    nodes[0].breadth_first_traverse(visited.append)
    return len(visited)
