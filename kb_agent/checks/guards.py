"""Running code that may never end, may print for ever, or may hand its work to a library."""

import io
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any, TypeVar

from kb_agent.checks.runtime.browser_stack import FOR_RECURSION, fit_stack
from kb_agent.checks.runtime.steps import Tracer, count_steps
from kb_agent.checks.runtime.stopping import contained, stop_students_frames
from kb_agent.checks.wording import OutOfTime

T = TypeVar("T")
_AGAIN = 0.005  # seconds until the next interruption, should the first be swallowed

fit_stack(FOR_RECURSION)


def has_timer() -> bool:
    """Whether a signal can stop a loop here: not on Windows, in a browser or in another thread."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def within(seconds: float, work: Callable[[], T], spy: Tracer | None = None) -> T:
    """`work()`, or OutOfTime. The seconds are the processor's, so a busy machine fails nobody."""
    work = partial(contained, work)
    if not has_timer():
        return count_steps(seconds, work, spy)
    # This timer counts the system's time too, which is most of a loop that fills the memory.
    handler, tracer = signal.signal(signal.SIGPROF, _interrupt), sys.gettrace()
    signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN)
    try:
        return work() if spy is None else traced(spy, work)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        sys.settrace(tracer)


def traced(tracer: Tracer | None, work: Callable[[], T]) -> T:
    """`work()`, with `tracer` told of every call of a Python function. None lifts a spy."""
    before = sys.gettrace()
    sys.settrace(tracer or getattr(before, "without_spy", None))
    try:
        return work()
    finally:
        sys.settrace(before)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if frame is not None and frame.f_code not in (within.__code__, traced.__code__):
        stop_students_frames(frame, within.__code__, OutOfTime)
        raise OutOfTime


class Spy:
    """A tracer that notes the first call into a forbidden package, module, class or function.

    Give the objects, so that a rename cannot turn the guard off. Text is the start of a full name,
    for a library that may not be installed.

    >>> import statistics
    >>> traced(spy := Spy([statistics.fmean]), lambda: statistics.fmean([1, 2])), spy.caught
    (1.5, 'statistics.fmean')
    """

    def __init__(self, forbidden: Iterable[Any]) -> None:
        self.forbidden = tuple(map(_start_of_names, forbidden))
        self.caught: str | None = None
        self._seen: set[int] = set()
        self._kept: list[CodeType] = []  # so that no id is used twice

    def __call__(self, frame: FrameType, event: str, argument: object) -> None:
        code = frame.f_code
        if id(code) not in self._seen:
            self._seen.add(id(code))
            self._kept.append(code)
            name = f"{frame.f_globals.get('__name__')}.{code.co_qualname}"
            if self.caught is None and f"{name}.".startswith(self.forbidden):
                self.caught = name


def _start_of_names(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return f"{thing.__name__}."
    return thing if isinstance(thing, str) else f"{thing.__module__}.{thing.__qualname__}."


class Printout(io.TextIOBase):
    """Keeps the start of what is printed, and lets the rest go."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < 500:
            self.text += text[:500]
        return len(text)


@contextmanager
def replaced(namespace: dict[str, Any], stand_ins: dict[str, Any]) -> Iterator[None]:
    """Give some names other values for a while."""
    before = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            del namespace[name]
        namespace.update(before)
