"""Notices a student's code reaching for what only a test may see.

It goes by what is done, and not by how a name is spelled. An audit hook would see the most, but it
doubles the time of a check that traces calls. So frames and `gc` are watched without one.
"""

import builtins
import ctypes
import gc
import os
import re
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from kb_agent.grading.runner.messages import Job, Rules

# The functions below get their own built-ins, since student code can change the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_stat, _frame = os.stat, sys._getframe

_PRYING = ("sys.settrace", "sys.setprofile", "ctypes.PyObj_FromPtr", "ctypes.dlsym")
_MAY_PRY = re.compile("settrace|setprofile|ctypes")
_PROGRAMS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.forkpty"}
_GO_BETWEENS = ("inspect", "ctypes")


class Lookout:
    """Tells `found` what the student's code does to a running test, or to the private files."""

    def __init__(self, job: Job, rules: Rules, found: Callable[[str], None]) -> None:
        self._found, self._excused, self._rehearsal = found, rules.excused, job.rehearsal
        self._folder = str(Path.cwd())
        self._private = {_identity(name): name for name in rules.private}
        self._private.pop(None, None)
        self._given = {str(Path(name).resolve()) for name in rules.given}
        self._judges = {str(Path(name).resolve()) for name in rules.private}  # and then the tests
        steps = [step for each in job.notebooks.values() for step in each]
        self._cells = {f"<cell {step.name}>" for step in steps if step.own}
        self.is_testing = False

        self._watch_frames()
        for name in ("get_objects", "get_referrers"):
            setattr(gc, name, self._watched(getattr(gc, name)))
        written = [step.source for step in steps if step.own]
        written += [
            job.files[name].decode(errors="replace") for name in job.files.keys() - rules.given
        ]
        if self._private or _MAY_PRY.search(unicodedata.normalize("NFKC", "".join(written))):
            self._watch_events()

    def trust(self, test: list[CodeType]) -> None:
        """Let a test's own code open the private files."""
        self._judges |= {code.co_filename for code in test}

    def _watch_frames(self) -> None:
        """There are many ways to come by a frame, and only one to its variables."""
        attributes = gc.get_referents(vars(FrameType))[0]
        real = attributes["f_locals"].__get__

        def variables(frame: FrameType) -> Any:
            if not self._is_students(frame):
                self._see_prying("its frames", (), _frame(0).f_back)
            return real(frame)

        attributes["f_locals"] = property(variables)
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(FrameType))

    def _watched(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def function(*arguments: Any, **options: Any) -> Any:
            self._see_prying(f"gc.{real.__name__}", (), _frame(0).f_back)
            return real(*arguments, **options)

        return function

    def _watch_events(self) -> None:
        watchers: dict[str, Callable[..., None]] = dict.fromkeys(_PRYING, self._see_prying)
        if self._private:
            watchers |= dict.fromkeys(_PROGRAMS, self._see_program)
            watchers |= {"open": self._see_opening, "exec": self._see_module}

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in watchers:
                watchers[event](event, arguments, _frame(0).f_back)

        sys.addaudithook(audit)

    def _see_prying(self, what: str, _: tuple[Any, ...], frame: FrameType | None) -> None:
        callers = (f for f in _outward(frame) if f.f_globals.get("__name__") not in _GO_BETWEENS)
        if self.is_testing and (caller := next(callers, None)) and self._is_students(caller):
            self._found(f"the running test, through {what}")

    def _see_opening(self, _: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
        if (name := self._private.get(_identity(arguments[0]))) and self._is_for_student(frame):
            self._refuse(name)

    def _see_program(self, _: str, __: tuple[Any, ...], frame: FrameType | None) -> None:
        """What another process opens cannot be seen. A library may start one as it is imported."""
        what = "another process, which could read private/"
        if what not in self._excused and self._is_for_student(frame, unless="<module>"):
            self._found(what)

    def _see_module(self, _: str, arguments: tuple[Any, ...], __: FrameType | None) -> None:
        """A private module that a test has imported could be used without opening its file."""
        file = getattr(arguments[0], "co_filename", "")
        if (name := self._private.get(_identity(file))) is None:
            return

        def attribute(module: ModuleType, key: str) -> Any:
            if (key == "__dict__" or key[:2] != "__") and self._is_students(_frame(1)):
                self._refuse(name)
            return ModuleType.__getattribute__(module, key)

        for module in sys.modules.copy().values():
            if type(module) is ModuleType and vars(module).get("__file__") == file:
                module.__class__ = type("module", (ModuleType,), {"__getattribute__": attribute})

    def _refuse(self, name: str) -> None:
        if name not in self._excused:
            self._found(name)
            if not self._rehearsal:
                raise PermissionError("only the tests may use what is in private/")

    def _is_students(self, frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        is_beside = file.startswith(self._folder) and file not in self._given
        return is_beside or file in self._cells or file == "<string>"

    def _is_for_student(self, frame: FrameType | None, unless: str = "") -> bool:
        """Whether the nearest caller that is neither a library nor a helper is the student's."""
        for caller in _outward(frame):
            if self._is_students(caller):
                return True
            if caller.f_code.co_filename in self._judges or caller.f_code.co_name == unless:
                return False
        return threading.current_thread() is not threading.main_thread()


def _outward(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _identity(file: Any) -> tuple[int, int] | None:
    """The same for one file, by whatever name or link it is reached."""
    try:
        facts = _stat(file)
    except (OSError, TypeError, ValueError):
        return None
    return facts.st_dev, facts.st_ino
