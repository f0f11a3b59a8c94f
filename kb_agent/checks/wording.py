"""How a failure is put to a student.

>>> print(CheckFailed(f"pop() gave {show(None)}, expected 1", "return the element."))
pop() gave None, expected 1
Hint: return the element.
"""

import reprlib
import traceback
from enum import Enum
from types import FrameType

from kb_agent.drawing import Drawing

NO_RETURN = "a function that reaches its end without `return` gives None."
_LIBRARIES = ("kb_agent", "sympy", "pysat")


class CheckFailed(AssertionError):
    """What was done, what came back and what was expected. A notebook shows the `picture` too."""

    def __init__(self, message: str, hint: str = "", picture: Drawing | None = None) -> None:
        super().__init__(f"{message}\nHint: {hint}" if hint else message)
        self.picture = picture

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would be all the checker's lines."""
        return [f"Not yet: {self}"]


class NotWritten(CheckFailed):
    """The step, or one that it calls, is still blank."""


class TooSlow(CheckFailed):
    """The answer was stopped, having had its time."""


class Delegated(CheckFailed):
    """The answer hands its work to the library."""


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 120, 200
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = 16

    def repr_instance(self, x: object, level: int) -> str:
        if isinstance(x, Enum):
            return x.name
        if type(x).__repr__ is object.__repr__:
            return f"a {type(x).__name__} object"
        return super().repr_instance(x, level)


def show(value: object) -> str:
    """A value in few words, even if it is huge or its own `repr` is broken."""
    return _Short().repr(value)


def describe(error: BaseException) -> str:
    """What a student's code did instead of answering, and at which of its lines."""
    frames = [step for step in traceback.walk_tb(error.__traceback__) if is_students(step[0])]
    if isinstance(error, NotImplementedError):
        name = frames[-1][0].f_code.co_name if frames else "it"
        return f"stopped: {name} is not written yet (it raises NotImplementedError)"
    if isinstance(error, OutOfTime):
        what = f"was stopped after the {error.seconds:g} s that it may take"
        what += ": it is too slow, or does not end"
    elif isinstance(error, RecursionError):
        what = "recursed too deeply (RecursionError)"
    else:
        what = f"raised {type(error).__name__}: {str(error)[:300]}".removesuffix(": ")
    # The jump back in a loop may belong to no line.
    last = ((frame, line or frame.f_code.co_firstlineno) for frame, line in frames[-1:])
    for place in traceback.StackSummary.extract(last):
        what += f"\n  in {place.name}, line {place.lineno}: {place.line or ''}".removesuffix(": ")
    return what


class OutOfTime(BaseException):
    """Stops code that has had its `seconds`. `except Exception` cannot swallow it."""

    seconds = 0.0


def is_students(frame: FrameType) -> bool:
    """Whether a frame runs a student's code, and not a library's."""
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES
