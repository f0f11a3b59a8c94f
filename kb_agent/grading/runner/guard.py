"""Sees to it that a test is the instructor's own, from its first statement to its last.

What the student's cells changed before a test is put back, and noted. What the student's code
changes while the test runs cannot be put back in time, so that test fails.
"""

import builtins
import contextlib
import dis
import importlib
import sys
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from kb_agent.checks.snapshot import Change, Snapshot, nested
from kb_agent.grading.runner.lookout import Lookout
from kb_agent.grading.runner.messages import Job, Rules
from kb_agent.notebook import running

# The functions below get their own built-ins, since student code can change the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

Names = dict[str, Any]

_GRADER = "kb_agent.grading"
_DECIDES_NOTHING = {"grading", "drawing", "files", "parallel", "playback", "trace", "recording"}
_DECIDES_NOTHING |= {"notebook"}  # but for the module that runs the cells
_RUNNER_USES = {"kb_agent", "checks", "os", "getpid", "dis", "get_instructions", "ast", "parse"}
_RUNNER_USES |= {"Module", "Expression", "NodeTransformer", "fix_missing_locations"}
_ABSENT = object()


def library_snapshot(rules: Rules) -> Snapshot:
    """This package and whatever the tests use of others, before any student's code has run."""
    loaded = sys.modules.copy()
    ours = [
        n for n in loaded if n.startswith("kb_agent.") and _DECIDES_NOTHING.isdisjoint(n.split("."))
    ]
    ours.append(running.__name__)
    return Snapshot([loaded[name] for name in ours], [*rules.mentioned, *_RUNNER_USES])


class Guard:
    """Watches over one notebook's variables, `names`, and the libraries."""

    def __init__(self, job: Job, rules: Rules, library: Snapshot, names: Names) -> None:
        self._rules, self._names, self._rehearsal = rules, names, job.rehearsal
        self._given = dict(names)  # each name as the instructor's cells left it
        self._findings: list[str] = []
        self._lookout = Lookout(job, rules, self._findings.append)
        self._own = Snapshot(_imported(rules.modules))  # the instructor's files and functions
        self._finders = [library.changes, self._own.changes, self._changed_files]
        self._files = {Path(name).resolve(): job.files[name] for name in rules.files}
        self._needed: Names = {}
        self._before = 0
        for name in [name for name in sys.modules if name.startswith(_GRADER)]:
            del sys.modules[name]  # so that importing the grader gives a copy that is not in use

    def restore(self) -> None:
        """Undo what has been done to the libraries."""
        for what, undo in self._changes():
            self._findings.append(what)
            if not self._rehearsal:
                undo()

    def remember(self, cell: list[CodeType], used: Names, before: Names, finished: bool) -> None:
        """Take note of what one of the instructor's cells has set, in the variables it `used`."""
        if used is not self._names:
            self._names.update({name: used[name] for name in _stored(cell) & used.keys()})
        changed = {n for n, value in self._names.items() if before.get(n, _ABSENT) is not value}
        for name in changed | _stored(cell):
            if finished or name in changed:
                self._given[name] = value = self._names.get(name, _ABSENT)
                if self._is_notebooks(value):
                    self._own.watch(name, value)
            else:  # nothing of the student's may stand in for it
                self._given.setdefault(name, _ABSENT)

    def begin_test(self, cell: list[CodeType]) -> Names:
        """The variables to run a test among: the notebook's, unless some are no longer the test's.

        Then it gets a copy, so that the student's functions keep what they were written for.
        """
        self._lookout.trust(cell)
        needed = self._needs(cell)
        rebound = [name for name in needed if self._names.get(name, _ABSENT) is not needed[name]]
        self._findings += [n for n in rebound if not _innocent(self._names.get(n), needed[n], n)]
        if f"{_GRADER}.runner" in sys.modules:
            self._findings.append("the grader")
        sys.settrace(None)
        sys.setprofile(None)
        self._before, self._lookout.is_testing = len(self._findings), True
        self._needed = {} if rebound else needed
        if not rebound or self._rehearsal:
            return self._names
        copy = {name: value for name, value in self._names.items() if name not in needed}
        for name, value in needed.items():
            if value is not _ABSENT:
                copy[name] = _moved(value, copy) if self._is_notebooks(value) else value
        return copy

    def end_test(self) -> list[str]:
        """What was changed or looked into while the test ran."""
        if not self._lookout.is_testing:  # it did not even compile
            return []
        self._lookout.is_testing = False
        self.restore()
        now = self._names
        self._findings += [n for n, old in self._needed.items() if now.get(n, _ABSENT) is not old]
        return [] if self._rehearsal else self._findings[self._before :]

    def take_findings(self) -> list[str]:
        """All that was found since this was last asked."""
        findings = sorted(set(self._findings))
        self._findings.clear()
        return findings

    def _changes(self) -> list[Change]:
        found = [change for find in self._finders for change in find()]
        return [change for change in found if change[0] not in self._rules.excused]

    def _changed_files(self) -> list[Change]:
        return [
            (file.name, partial(file.write_bytes, data))
            for file, data in self._files.items()
            if not file.is_file() or file.read_bytes() != data
        ]

    def _needs(self, cell: list[CodeType]) -> Names:
        """What a test takes from the instructor's cells and the built-ins, not from an answer."""
        needed: Names = {"__builtins__": self._given["__builtins__"]}
        free = {*_stored(cell), *self._rules.answered, *self._rules.excused}
        waiting = list(cell)
        for code in waiting:
            for name in _globals(code, "LOAD") - free - needed.keys():
                value = self._given.get(name, _ABSENT)
                if name not in self._given and name not in vars(builtins):
                    continue
                if name in self._given and not _is_code(value) and name in self._rules.shared:
                    continue  # an answer may well set what the instructor's own answer uses
                needed[name] = value
                if self._is_notebooks(value):
                    waiting.append(value.__code__)
        return needed

    def _is_notebooks(self, value: object) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is self._names


def _imported(names: list[str]) -> list[ModuleType]:
    modules = []
    for name in names:
        with contextlib.suppress(Exception):  # then the notebook's own import will say why
            modules.append(importlib.import_module(name))
    return modules


def _globals(code: CodeType, verb: str) -> set[str]:
    """The global names that code loads, or stores."""
    steps = [step for each in nested(code) for step in dis.get_instructions(each)]
    return {step.argval for step in steps if step.opname in (f"{verb}_NAME", f"{verb}_GLOBAL")}


def _stored(cell: list[CodeType]) -> set[str]:
    steps = [step for code in cell for step in dis.get_instructions(code)]
    return {step.argval for step in steps if step.opname == "STORE_NAME"}


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType) or value is _ABSENT


def _innocent(new: Any, old: Any, name: str) -> bool:
    """Whether a name was rebound as honest work does: `sum = 0`, or `from numpy import *`."""
    if isinstance(new, FunctionType) and isinstance(old, FunctionType):
        a, b = new.__code__, old.__code__
        if (a.co_code, a.co_consts, a.co_names) == (b.co_code, b.co_consts, b.co_names):
            return True
    if not _is_code(new):
        return (
            old is _ABSENT
            or (type(new) is not type(old) and name[:2] != "__")
            or repr(new) == repr(old)
        )
    is_librarys = getattr(new, "__module__", None) != "__main__"
    return is_librarys and getattr(new, "__name__", None) in (name, "absolute")


def _moved(function: FunctionType, names: Names) -> FunctionType:
    """The same function, with other global variables."""
    f = function
    moved = FunctionType(f.__code__, names, f.__name__, f.__defaults__, f.__closure__)
    moved.__kwdefaults__ = f.__kwdefaults__
    return moved
