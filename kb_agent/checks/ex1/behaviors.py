"""A check for each kind of behavior."""

from functools import partial
from itertools import chain, product
from typing import Any

from kb_agent import behavior
from kb_agent.behavior import Behavior, Status
from kb_agent.behavior.node import FAILURE, RUNNING, SUCCESS
from kb_agent.checks.ex1 import answers
from kb_agent.checks.ex1.answers import Event
from kb_agent.checks.ex1.scripts import Pair, like, scripts
from kb_agent.checks.exam import Exam, check


@check
def check_walk(exam: Exam, walk: Any) -> None:
    """Walk(name, steps) is running until its last step, and then starts afresh."""
    for steps in (1, 2, 3, 7, *(rng.randint(4, 7) for rng in exam.draws(0, 2))):
        pair = Pair(
            f'Walk("w", {steps})', partial(walk, "w", steps), partial(answers.of_a_walk, steps)
        )
        for script in scripts(exam, [(), None], 4):
            pair.compare(exam, script, 0, "count the steps, and start again after the last one.")


@check
def check_sequence(exam: Exam, sequence: Any) -> None:
    """A Sequence stops at the first child that does not succeed."""
    _composite(exam, sequence, behavior.Sequence, halts=False)


@check
def check_selector(exam: Exam, selector: Any) -> None:
    """A Selector stops at the first child that does not fail."""
    _composite(exam, selector, behavior.Selector, halts=False)


@check
def check_interruptions(exam: Exam, sequence: Any, selector: Any) -> None:
    """Both halt a running child that a tick no longer reaches."""
    _composite(exam, sequence, behavior.Sequence, halts=True)
    _composite(exam, selector, behavior.Selector, halts=True)


@check
def check_inverter(exam: Exam, inverter: Any) -> None:
    """An Inverter swaps success and failure."""
    pair = Pair(
        'Inverter("i", a)', partial(inverter, "i"), like(partial(behavior.Inverter, "i"), 1)
    )
    for script in scripts(exam, list(product(Status)), 2):
        pair.compare(exam, script, 1, "only SUCCESS and FAILURE change places.")


@check
def check_timeout(exam: Exam, timeout: Any) -> None:
    """Timeout(name, child, ticks) gives up on a child that is still running after so many."""
    hint = "count RUNNING answers in a row. The count starts again whenever the Timeout finishes."
    for ticks in (1, 2, 3, 5):
        theirs = partial(lambda limit, child: timeout("t", child, limit), ticks)
        pair = Pair(f'Timeout("t", a, {ticks})', theirs, partial(answers.of_a_timeout, ticks))
        for script in scripts(exam, [(RUNNING,), (SUCCESS,), (FAILURE,), None], 3):
            pair.compare(exam, script, 1, hint)


def _composite(exam: Exam, theirs: Any, ours: type[Behavior], halts: bool) -> None:
    going = SUCCESS if ours is behavior.Sequence else FAILURE
    go_on, stop = ("succeed", "fail")[:: 1 if ours is behavior.Sequence else -1]
    hint = f"start at the first child on every tick, and go on only while they {go_on}."
    for count in range(4):
        typed = ", ".join([f'{ours.__name__}("s"', *"abc"[:count]]) + ")"
        pair = Pair(typed, partial(theirs, "s"), like(partial(ours, "s"), count), halts)
        ticks: list[Event] = list(product(Status, repeat=count))
        interrupted = product([(going, going, RUNNING)] if count == 3 else [], ticks)
        for script in chain(scripts(exam, ticks, 2 if count < 3 else 1), interrupted):
            pair.compare(exam, script, count, hint if count else f"no child is there to {stop}.")
    wide = Pair(
        f'{ours.__name__}("s", a, ..., h)', partial(theirs, "s"), like(partial(ours, "s"), 8), halts
    )
    wide.compare(exam, ((*[going] * 7, RUNNING), (RUNNING,) * 8, (going,) * 8), 8, hint)
