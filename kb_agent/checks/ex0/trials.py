"""Makes the same calls on a student's class and on ours, and shrinks a case where they differ."""

import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from inspect import getmodule
from itertools import combinations
from typing import Any, TypeVar

from kb_agent.checks.ex0.anatomy import path_to
from kb_agent.checks.ex0.subjects import Call, Case, Item, Result, Subject
from kb_agent.checks.exam import MISHAPS, Exam
from kb_agent.checks.guards import within
from kb_agent.checks.integrity import equals_anything
from kb_agent.checks.spy import Spy
from kb_agent.checks.wording import Delegated, OutOfTime, describe, show

T = TypeVar("T")
_SECONDS = 0.2  # for a case, which a right answer does in under 0.001
_HASTE = 0.01  # for each try at shortening a case that loops, which decides no score


@dataclass(frozen=True)
class Fault:
    """A case whose last call went wrong. A leak has no `expected`."""

    case: Case
    got: Result
    expected: str | None
    subject: Subject | None

    @property
    def is_leak(self) -> bool:
        """Whether the answers were right, and only memory was wasted."""
        return self.expected is None


class Trials:
    """Runs cases on one student's class."""

    def __init__(self, exam: Exam, subject: type[Subject], kind: Any) -> None:
        self.exam, self.subject, self.kind = exam, subject, kind
        self._patience = _SECONDS
        self._spy = Spy([getmodule(subject.ours)])

    def run(self, case: Case, remover: str | None = None) -> Fault | None:
        """The first wrong answer in a case; failing that, the first leak by `remover`, if any."""
        self.exam.printout.text, self._spy.caught = "", None
        trial = _Trial(self.subject, case, remover)
        try:
            fault = self.patiently(lambda: trial.run(self.kind, self._spy), self._spy)
        except MISHAPS as error:
            fault = trial.fault(Result(describe(error), error=type(error)))
        if self._spy.caught:
            return trial.fault(Result(f"hands the work to {self._spy.caught}", error=Delegated))
        return fault

    def patiently(self, work: Callable[[], T], spy: Spy | None = None) -> T:
        """`work()`, or OutOfTime."""
        return within(self._patience, work, spy)

    def shrink(self, fault: Fault, remover: str | None = None) -> Fault:
        """Leave out calls for as long as the case still goes wrong."""

        def still_wrong(case: Case) -> Fault | None:
            found = self.run(case, remover)
            return found if found and found.is_leak == fault.is_leak else None

        shortest = fault
        self._patience = _HASTE if fault.got.error is OutOfTime else _SECONDS
        try:
            while smaller := _first(still_wrong, _shorter(shortest.case)):
                shortest = smaller
        finally:
            self._patience = _SECONDS
        tidy = self.subject.tidied(shortest.case)
        return still_wrong(tidy) or still_wrong(shortest.case) or fault

    def tell(self, fault: Fault) -> str:
        """What was done, what came back and what was expected."""
        calls = [self.subject.words(call) for call in fault.case]
        if fault.is_leak:
            return f"after {', '.join(calls)}: {fault.got.words}"
        if not calls:
            return f"making {self.subject.new} {fault.got.words}"
        done = f"after {', '.join(calls[:-1])}" if calls[:-1] else f"on {self.subject.new}"
        got, _, place = fault.got.words.partition("\n")
        crashed = fault.got.error is not None and fault.expected == "None"
        unfinished = fault.got.error in (NotImplementedError, OutOfTime, Delegated)
        expected = "" if crashed or unfinished else f", expected {fault.expected}"
        return f"{done}: {calls[-1]} {got}{expected}\n{place}".rstrip()


class _Trial:
    """One case in progress. It keeps its place, so that a crash can be put down to a call."""

    def __init__(self, subject: type[Subject], case: Case, remover: str | None) -> None:
        self._subject, self._case = subject, case
        # Ours goes first, and all at once: under the spy, every call costs twice as much.
        self._script = list(_rehearse(subject, case, remover))
        self._theirs: Subject | None = None
        self._done = 0
        self._expected: object = None

    def run(self, kind: Any, spy: Spy) -> Fault | None:
        """The first fault, if there is one before the spy catches a call."""
        theirs = self._theirs = self._subject(kind)
        leak = None
        for call, expected, removed in self._script:
            self._done, self._expected = self._done + 1, expected
            try:
                got = theirs.do(call)
            except IndexError:
                if expected is not IndexError:
                    raise
                got = IndexError
            if spy.caught:
                return None
            if got is not expected and (wrong := _compare(call, got, expected)):
                return self.fault(wrong)
            del got  # it may be an element that has just been removed
            if removed and not leak:
                leak = self._leak(theirs, removed)
        return leak

    def fault(self, got: Result) -> Fault:
        expected = "IndexError" if self._expected is IndexError else show(self._expected)
        return Fault(self._case[: self._done], got, expected, self._theirs)

    def _leak(self, theirs: Subject, removed: set[int]) -> Fault | None:
        if any(theirs.made[serial]() is not None for serial in removed):
            gc.collect()  # nodes that hold only each other are no leak
        for serial in sorted(removed):
            if (item := theirs.made[serial]()) is not None:
                holder = path_to(item, theirs.root) or "a global variable or a class attribute"
                got = f"the removed element {item} is still held, by {holder}"
                return Fault(self._case[: self._done], Result(got), None, theirs)
        return None


def _rehearse(
    subject: type[Subject], case: Case, remover: str | None
) -> Iterator[tuple[Call, object, set[int]]]:
    """Each call, our own answer to it, and the elements that it lets go of as the `remover`."""
    ours = subject(subject.ours)
    for call in case:
        held = ours.alive() if call.name == remover else set()
        try:
            expected = _copy(ours.do(call)) if remover else ours.do(call)
        except IndexError:
            expected = IndexError
        yield call, expected, held and held - ours.alive()


def _copy(answer: object) -> object:
    """An equal answer, which keeps no element alive."""
    if type(answer) is Item:
        return Item(label=answer.label)
    return type(answer)(map(_copy, answer)) if isinstance(answer, list | tuple) else answer


def _compare(call: Call, got: Any, expected: object) -> Result | None:
    is_elements = type(got) is Item or (type(got) is list and {*map(type, got)} <= {Item})
    if not is_elements and equals_anything(got):
        return Result("gave an object that claims to be equal to anything")
    if got == expected:
        return None
    if call.name.endswith("advance"):
        return Result("raised nothing")
    verb = "visited" if call.name.endswith("traverse") else "gave"
    return Result(f"{verb} {show(got)}", gave=show(got))


def _shorter(case: Case) -> Iterator[Case]:
    """The case without a stretch of calls, the longest first, and then without any two."""
    length = len(case) // 2
    while length:
        yield from (case[:at] + case[at + length :] for at in range(0, len(case), length))
        length //= 2
    if len(case) <= 10:
        for pair in combinations(range(len(case)), 2):
            yield [call for at, call in enumerate(case) if at not in pair]


def _first(test: Callable[[Case], Fault | None], cases: Iterator[Case]) -> Fault | None:
    return next(filter(None, map(test, cases)), None)
