"""Marks one step of a lesson, and holds no other step's faults against it."""

from collections.abc import Iterator
from random import Random

from kb_agent.checks.ex0.subjects import Case
from kb_agent.checks.ex0.trials import Fault, Trials
from kb_agent.checks.wording import Delegated

# The class, step and operations with which the visible test has just found no fault. The hidden
# test that follows it need not repeat those cases, which are most of the work.
_just_passed: set[tuple[object, str, frozenset[str]]] = set()


class StepTester:
    """Tests a step together with the earlier ones, leaving out those that fail by themselves."""

    def __init__(self, trials: Trials) -> None:
        self.trials, self._subject = trials, trials.subject
        self._faults: dict[str, Fault | None] = {}
        self._step_of = {n: step for step, names in self._subject.steps.items() for n in names}
        self._passed_before = set(_just_passed if trials.exam.hidden else ())
        _just_passed.clear()

    def works(self, step: str) -> bool:
        """Whether a step gives the right answers."""
        fault = self.fault(step)
        return fault is None or fault.is_leak

    def delegates(self, step: str) -> bool:
        """Whether a step hands an ordinary case to our own class."""
        names = {*self._subject.steps[step], self._subject.builder}
        fault = self.trials.run(self._subject.random_case(step, names, Random(0)))
        return fault is not None and fault.got.error is Delegated

    def fault(self, step: str) -> Fault | None:
        """A shortest case that the step gets wrong; failing that, one in which it leaks."""
        if step not in self._faults:
            self._faults[step] = self._own_fault(step)
        return self._faults[step]

    def leak(self, step: str) -> Fault | None:
        """A leak in a step's cases, when they end by removing their elements.

        A step that removes nothing itself is to blame only if every way of removing them leaks.
        A remover that leaks by itself is no evidence, unless there are several and all of them do.
        """
        if step in self._subject.removers:
            fault = self.fault(step)
            return fault if fault and fault.is_leak else None
        names = {*self._subject.steps[step], self._subject.builder}
        cases = [self._subject.random_case(step, names, r) for r in self.trials.exam.draws(2, 2)]
        leaks = {}
        for remover in self._subject.removers:
            whole = (case + self._subject.emptying(case, remover) for case in cases)
            fault = self._search(whole, remover)
            if fault is None:
                return None
            if fault.is_leak:
                leaks[remover] = fault
        if not len(leaks) == len(self._subject.removers) > 1:
            leaks = {remover: leak for remover, leak in leaks.items() if not self.leak(remover)}
        return next(iter(leaks.values()), None)

    def _own_fault(self, step: str) -> Fault | None:
        order = list(self._subject.steps)
        names = {n for each in order[: order.index(step) + 1] for n in self._subject.steps[each]}
        remover = step if step in self._subject.removers else None
        while True:
            key = (self.trials.kind, step, frozenset(names))
            fault = self._search(self._cases(step, names, key not in self._passed_before), remover)
            if fault is None and not self.trials.exam.hidden:
                _just_passed.add(key)
            if fault is None or fault.is_leak or not (others := self._others_at_fault(step, fault)):
                return fault
            names -= others

    def _others_at_fault(self, step: str, fault: Fault) -> set[str]:
        """The operations in a failing case that belong to other steps, which do not work."""
        used, own = {call.name for call in fault.case}, set(self._subject.steps[step])
        others = used - own - {self._subject.builder}
        if not used & own:
            return others
        return {name for name in others if not self.works(self._step_of[name])}

    def _cases(self, step: str, names: set[str], visible: bool) -> Iterator[Case]:
        subject = self._subject
        if visible:
            yield from sorted(subject.small_cases(step, names), key=len)
        for rng in self.trials.exam.draws(4 if visible else 0, 12):
            case = subject.random_case(step, names, rng)
            yield case + (subject.emptying(case, step) if step in subject.removers else [])

    def _search(self, cases: Iterator[Case], remover: str | None) -> Fault | None:
        """The first wrong answer, or else the first leak, shrunk."""
        leak = None
        for case in cases:
            fault = self.trials.run(case, None if leak else remover)
            if fault and not fault.is_leak:
                return self.trials.shrink(fault)
            leak = leak or fault
        return leak and self.trials.shrink(leak, remover)
