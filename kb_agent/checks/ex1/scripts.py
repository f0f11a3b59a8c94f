"""Ticks a student's behavior beside a right one, on children that answer from a script."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from string import ascii_lowercase
from typing import Any, NamedTuple

from kb_agent.behavior import Behavior, Inverter, Observer, Retry, Status, composites
from kb_agent.behavior.node import RUNNING, SUCCESS
from kb_agent.checks.ex1 import answers
from kb_agent.checks.ex1.answers import Event, Script, Seen
from kb_agent.checks.exam import Exam
from kb_agent.checks.wording import NO_RETURN, CheckFailed, show

Build = Callable[..., Any]  # makes a behavior from its children

READY_MADE = (composites, Inverter, Retry, answers, "py_trees.")


def scripts(exam: Exam, events: list[Event], longest: int) -> Iterator[Script]:
    """Every script up to a length, the shortest first, and then some long ones."""
    for length in range(1, longest + 1):
        yield from product(events, repeat=length)
    for rng in exam.draws(5, 10):
        weights = [1 if event is None else 4 if RUNNING in event else 3 for event in events]
        yield tuple(rng.choices(events, weights, k=12))


class _Scripted(Behavior):
    """A child that answers as it is told to, and notes what is done to it."""

    def __init__(self, name: str, log: Seen) -> None:
        super().__init__(name)
        self.answer, self._log = SUCCESS, log

    def update(self, observer: Observer | None) -> Status:
        self._log.ticked.append(self.name)
        return self.answer

    def halt(self) -> None:
        if self.status is RUNNING:
            self.status = None
            self._log.halted.append(self.name)

    def reset(self) -> None:
        self._log.reset.append(self.name)


def _perform(build: Build, script: Script, count: int) -> list[Seen]:
    log, seen = Seen(None, [], [], [], []), []
    children = [_Scripted(name, log) for name in ascii_lowercase[:count]]
    root = build(*children)
    for event in script:
        for child, answer in zip(children, event or (), strict=False):
            child.answer = answer
        status = (
            root.halt() if event is None else root.tick(lambda b, _: log.observed.append(b.name))
        )
        observed = [name for name in log.observed if name != root.name]
        seen.append(Seen(status, log.ticked[:], observed, sorted(log.halted), log.reset[:]))
        log.ticked[:] = log.observed[:] = log.halted[:] = log.reset[:] = []
    return seen


def like(ours: Build, count: int) -> Callable[[Script], list[Seen]]:
    """What one of the library's behaviors does, with so many children."""
    return lambda script: _perform(ours, script, count)


class Pair(NamedTuple):
    """A student's behavior and what is `right`. `typed` is how it would be made."""

    typed: str
    theirs: Build
    right: Callable[[Script], Iterable[Seen]]
    halts: bool = True

    def compare(self, exam: Exam, script: Script, count: int, hint: str) -> None:
        """Fail if the two differ on a script, with the shortest part of it that shows that."""
        if self._difference(exam, script, count, hint) is None:
            return
        at = 0
        while at < len(script):
            shorter = script[:at] + script[at + 1 :]
            if self._difference(exam, shorter, count, hint):
                script, at = shorter, 0
            else:
                at += 1
        if count and self._cannot_tell_statuses_apart(exam, count):
            hint = (
                "it treats all three statuses alike. A bare `if status:` is true even for FAILURE."
            )
        exam.fail(*self._difference(exam, script, count, hint) or ("it is unpredictable", ""))

    def _cannot_tell_statuses_apart(self, exam: Exam, count: int) -> bool:
        """Whether it does the same whatever its children answer."""
        try:
            ticks = [
                exam.call("", _perform, self.theirs, ((status,) * count,), count)[0]
                for status in Status
            ]
        except CheckFailed:
            return False
        return all(tick[:2] == ticks[0][:2] for tick in ticks)

    def _difference(self, exam: Exam, script: Script, n: int, hint: str) -> tuple[str, str] | None:
        doing = f"{self.typed}, given {', then '.join(map(_words, script))},"
        theirs = exam.call(doing, _perform, self.theirs, script, n, forbid=READY_MADE)
        for got, right in zip(theirs, self.right(script), strict=True):
            if got.status is not right.status:
                hint = hint if isinstance(got.status, Status) else "answer with a Status."
                hint = NO_RETURN if got.status is None else hint
                return f"{doing} gave {show(got.status)}, expected {show(right.status)}", hint
            if got.ticked != right.ticked:
                if len(set(got.ticked)) < len(got.ticked):
                    hint = "tick each child just once, and keep its status in a variable."
                return (
                    f"{doing} ticked {in_turn(got.ticked)}, expected {in_turn(right.ticked)}",
                    hint,
                )
            if got.observed != right.observed:
                return f"{doing} hid its children from the observer", "use child.tick(observer)."
            if self.halts and got.reset:
                why = "call halt(). It resets only a running child, and halts those under it too."
                return f"{doing} called reset() on {in_turn(got.reset)}", why
            if self.halts and got.halted != right.halted:
                told = f"{doing} halted {in_turn(got.halted)}, expected {in_turn(right.halted)}"
                return told, "halt a running child when you leave it behind, and at no other time."
        return None


def _words(event: Event) -> str:
    if event is None:
        return "a halt"
    answers = ", ".join(
        f"{name}: {each.name}" for name, each in zip(ascii_lowercase, event, strict=False)
    )
    return f"a tick ({answers})" if answers else "a tick"


def in_turn(names: list[str]) -> str:
    return " then ".join(names[:8]) or "nothing"
