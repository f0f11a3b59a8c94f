"""Sees a student's code hand its work to a library that the step forbids.

>>> import statistics
>>> from kb_agent.checks.guards import within
>>> within(1, lambda: statistics.fmean([1, 2]), spy := Spy([statistics.fmean])), spy.caught
(1.5, 'statistics.fmean')
"""

import os
import sys
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from importlib.machinery import ExtensionFileLoader
from pathlib import PurePath
from types import BuiltinFunctionType, CodeType, FrameType, ModuleType
from typing import Any

from kb_agent.checks.wording import Delegated, is_students

_on_duty: list["Spy"] = []


class Spy:
    """Notes the first call into a forbidden package, module, class or function.

    Give the objects, so that a rename cannot turn the guard off. Text is the start of a full name,
    for a library that may not be installed. What is `allowed` may be called even so, and may itself
    call what is forbidden.
    """

    def __init__(self, forbidden: Collection[Any], allowed: Iterable[Any] = ()) -> None:
        self.forbidden = tuple(map(_start_of_names, forbidden))
        self.allowed = tuple(map(_start_of_names, allowed))
        self.caught: str | None = None
        self._process = os.getpid()
        self._names: dict[int, str] = {}  # by the id of the code
        self._harmless: set[int] = set()
        self._kept: list[CodeType] = []  # so that no id is used twice
        # A compiled module's functions have no frames to trace, so naming one counts as a call.
        self._compiled = [each for each in forbidden if _is_compiled(each)]
        packages = {name.partition(".")[0] for name in self.forbidden} & sys.modules.keys()
        self._folders = {
            folder + os.sep: package
            for package in packages
            for folder in getattr(sys.modules[package], "__path__", ())
        }

    def see(self, frame: FrameType, event: str, argument: object) -> None:
        """The tracer, which is told of every call of a Python function."""
        if id(frame.f_code) in self._harmless or self.caught:
            return
        name = self._name(frame)
        if not name.startswith(self.forbidden):
            self._harmless.add(id(frame.f_code))
        elif not self._is_excused(frame):
            self.caught = name.removesuffix(".")
            if os.getpid() != self._process:  # in a fork, nobody would read `caught`
                raise self.verdict("a process that it started")

    def verdict(self, doing: str) -> Delegated:
        """What to tell the student who was caught."""
        return Delegated(
            f"{doing} hands the work to {self.caught}. This step is to write it yourself."
        )

    @contextmanager
    def in_new_threads(self) -> Iterator[None]:
        """Watch the threads that start meanwhile, and those that started under an earlier spy."""
        before = threading.gettrace()
        _on_duty.append(self)
        threading.settrace(_tell_the_spy_on_duty)
        try:
            yield
        finally:
            threading.settrace(before)
            _on_duty.remove(self)

    def _name(self, frame: FrameType) -> str:
        """The full name of what a frame runs. A file is its module, however it was loaded."""
        code = frame.f_code
        if id(code) not in self._names:
            module = frame.f_globals.get("__name__")
            for folder, package in self._folders.items():
                if code.co_filename.startswith(folder):
                    path = PurePath(code.co_filename.removeprefix(folder)).with_suffix("")
                    module = ".".join([package, *path.parts]).removesuffix(".__init__")
            self._names[id(code)] = f"{module}.{code.co_qualname}."
            for library in self._compiled if _is_an_answers(frame) else ():
                for name in code.co_names:
                    if isinstance(vars(library).get(name), BuiltinFunctionType):
                        self._names[id(code)] = f"{library.__name__}.{name}."
            self._kept.append(code)
        return self._names[id(code)]

    def _is_excused(self, frame: FrameType | None) -> bool:
        """Whether a call is the doing of something allowed, an import or the garbage collector."""
        first = frame
        while frame is not None:
            code, name = frame.f_code, self._name(frame)
            if name.startswith(self.allowed) or code.co_filename.startswith("<frozen importlib"):
                return True
            if frame is not first and _is_an_answers(frame) and not name.startswith(self.forbidden):
                return False
            if code.co_name == "__del__":
                return True
            frame = frame.f_back
        return False


def _tell_the_spy_on_duty(frame: FrameType, event: str, argument: object) -> None:
    if _on_duty:
        _on_duty[-1].see(frame, event, argument)


def _is_an_answers(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return is_students(frame) and package not in sys.stdlib_module_names


def _is_compiled(thing: object) -> bool:
    return isinstance(getattr(thing, "__loader__", None), ExtensionFileLoader)


def _start_of_names(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return f"{thing.__name__}."
    return thing if isinstance(thing, str) else f"{thing.__module__}.{thing.__qualname__}."
