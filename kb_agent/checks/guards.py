"""Running code that may never end or may print for ever."""

import io
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from types import FrameType
from typing import Any, TypeVar

from kb_agent.checks.runtime.browser_stack import FOR_RECURSION, fit_stack
from kb_agent.checks.runtime.steps import SLOWEST, Tracer, count_steps
from kb_agent.checks.runtime.stopping import contained, stop_students_frames
from kb_agent.checks.spy import Spy
from kb_agent.checks.wording import OutOfTime

T = TypeVar("T")
_AGAIN = 0.005  # seconds until the next interruption, should the first be swallowed

# Each is told how many seconds a call may take, as it begins. So a grader's limit on a whole cell
# can make way for the check's own.
listeners: list[Callable[[float], object]] = []

fit_stack(FOR_RECURSION)


def has_timer() -> bool:
    """Whether a signal can stop a loop here: not on Windows, in a browser or in another thread."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def by_the_clock(seconds: float) -> float:
    """The most that so many seconds' work may really take, which is more where it is traced."""
    return seconds if has_timer() else seconds * SLOWEST


def within(seconds: float, work: Callable[[], T], spy: Spy | None = None) -> T:
    """`work()`, or OutOfTime. The seconds are the processor's, so a busy machine fails nobody."""
    for listener in listeners:
        listener(by_the_clock(seconds))
    limited = _timed if has_timer() else count_steps
    try:
        with spy.in_new_threads() if spy else nullcontext():
            return limited(seconds, partial(contained, work), spy.see if spy else None)
    except OutOfTime as stop:
        stop.seconds = seconds
        raise


def _timed(seconds: float, work: Callable[[], T], spy: Tracer | None) -> T:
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
    if frame is not None and frame.f_code not in (_timed.__code__, traced.__code__):
        stop_students_frames(frame, _timed.__code__, OutOfTime)
        raise OutOfTime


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
