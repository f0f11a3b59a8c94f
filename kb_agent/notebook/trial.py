"""Tries the work in a hand-in on its visible tests, in a folder that holds nothing else.

The cells are those that a grader runs: the instructor's as they were handed out, the answers, and
the added cells that these need. They run in a fresh Python, except in a browser, which has one.
"""

import contextlib
import io
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType
from typing import Any, NamedTuple

from kb_agent.files import InputError, excerpt
from kb_agent.files.bundled import PACKAGE
from kb_agent.notebook.cells import Cell, Files, Slot, step_names
from kb_agent.notebook.matching.answers import Answers
from kb_agent.notebook.matching.names import INSTALLS
from kb_agent.notebook.running import run_cell

CELL_SECONDS = 30.0  # of the processor's time. A check has limits of its own, and is left to them.
OWN_CELL_SECONDS = 10.0  # for a cell that the student wrote
TRIAL_SECONDS = 900  # by the clock, for a cell that waits for ever
_STEPS = ".steps"  # the file through which the fresh Python gets its steps, and answers


class Step(NamedTuple):
    """A cell to run."""

    name: str  # as a student would find it
    source: str
    seconds: float | None
    points: float | None = None  # if it is a test


class Trial(NamedTuple):
    """How one notebook does on its visible tests."""

    file: str
    tests: int
    failures: list[str]
    stopped: list[str]  # the other cells that had to be stopped

    def lines(self) -> list[str]:
        """The verdict, and below it what went wrong."""
        passed = self.tests - len(self.failures)
        verdict = f"{self.file}: {passed} of {self.tests} visible tests pass."
        verdict = verdict if self.tests else f"{self.file} has no visible tests."
        return [verdict, *(f"  {line}" for line in self.stopped + self.failures)]


class OutOfTime(BaseException):
    """Stops an endless loop. It is no Exception, so that `except Exception` cannot swallow it."""


def try_out(notebooks: list[Answers], files: Files) -> list[Trial]:
    """Run the notebooks, beside `files`."""
    steps = {answers.master.file: _steps(answers) for answers in notebooks}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        if sys.platform == "emscripten":
            with contextlib.chdir(folder), _importing_afresh(files):
                return [_run(file, cells, {}) for file, cells in steps.items()]
        return [_run_apart(file, cells, Path(folder)) for file, cells in steps.items()]


def _steps(answers: Answers) -> list[Step]:
    master = answers.master
    names = step_names({"cells": [slot.whole for slot in master.slots]})
    has_checks = any("kb_agent.checks" in slot.given.source for slot in master.slots)

    def added(after: Slot | None) -> Iterator[Step]:
        for cell in answers.added.get(after, []):
            if cell in answers.needed:
                yield Step(f"your cell {_first_line(cell)}", cell.source, OWN_CELL_SECONDS)

    steps = list(added(None))
    for slot in master.slots:
        name = names.get(slot.name, f"the cell {_first_line(slot.given)}")
        if slot.role == "test":
            seconds = None if has_checks else CELL_SECONDS
            steps.append(Step(name, slot.given.source, seconds, slot.points))
        elif slot.given.kind != "code" or slot.is_skipped or slot in answers.superseded:
            pass
        elif slot in answers.written:
            source = answers.written[slot].source
            steps.append(Step(f"your answer to {name}", source, OWN_CELL_SECONDS))
        else:
            steps.append(Step(name, slot.given.source, CELL_SECONDS))
        steps += added(slot)
    return steps


def _first_line(cell: Cell) -> str:
    return excerpt(cell.source.strip().partition("\n")[0])


def _run_apart(file: str, steps: list[Step], folder: Path) -> Trial:
    (folder / _STEPS).write_bytes(pickle.dumps((file, steps)))
    start = (
        f"import sys; sys.path.append({str(PACKAGE.parent)!r}); import {__name__} as t; t.serve()"
    )
    try:
        ended = subprocess.run(
            [sys.executable, "-P", "-c", start],
            cwd=folder,
            env=os.environ | {"MPLBACKEND": "agg"},  # a window would wait to be closed
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=TRIAL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"it was still running after {TRIAL_SECONDS} seconds", file) from None
    trial = pickle.loads((folder / _STEPS).read_bytes())
    if not isinstance(trial, Trial):
        raise InputError(f"its code ended Python itself, with status {ended.returncode}", file)
    return trial


def serve() -> None:
    """Be the fresh Python: read the steps, and put the trial in their place."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    exchange = Path(_STEPS).resolve()
    file, steps = pickle.loads(exchange.read_bytes())
    sys.path.insert(0, str(exchange.parent))
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    exchange.write_bytes(pickle.dumps(_run(file, steps, shell.user_ns)))
    os._exit(0)  # a thread of the student's would keep us waiting


@contextlib.contextmanager
def _importing_afresh(files: Files) -> Iterator[None]:
    """The kernel may hold an earlier version of a module of the student's."""
    tops = {name.partition("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}

    def forget() -> dict[str, Any]:
        return {n: sys.modules.pop(n) for n in list(sys.modules) if n.partition(".")[0] in tops}

    before = forget()
    sys.path.insert(0, str(Path.cwd()))
    try:
        yield
    finally:
        del sys.path[0]
        forget()
        sys.modules.update(before)


def _run(file: str, steps: list[Step], names: dict[str, Any]) -> Trial:
    from IPython.utils.capture import capture_output

    names.update(__name__="__main__", exit=sys.exit, quit=sys.exit, input=_no_input)
    failures, stopped, last_why = [], [], None
    for number, step in enumerate(steps, 1):
        source, nowhere = INSTALLS.sub(r"\1pass", step.source), _Nowhere()
        try:
            with (
                capture_output(stdout=False, stderr=False),
                contextlib.redirect_stdout(nowhere),
                contextlib.redirect_stderr(nowhere),
                _time_limit(step.seconds),
            ):
                why = _shortfall(run_cell(source, f"<{file} {number}>", names), step.points)
        except (Exception, SystemExit, OutOfTime) as error:
            why = _in_words(error)
            if step.points is None and isinstance(error, OutOfTime):
                stopped.append(f"{step.name}: {why}")
        if why and step.points is not None:  # the tests say what another cell's error has cost
            failures.append(f"{step.name}: {'likewise' if why == last_why else why}")
            last_why = why
    return Trial(file, sum(step.points is not None for step in steps), failures, stopped)


def _shortfall(value: object, points: float | None) -> str | None:
    """By nbgrader's rule, a test that ends on a number gives that many points."""
    if points is None or value is True or not isinstance(value, int | float) or value == points:
        return None
    return f"{value:g} of {points:g} points"


def _in_words(error: BaseException) -> str:
    if isinstance(error, OutOfTime):
        return "it ran too long, and was stopped. Is there an endless loop?"
    if isinstance(error, NotImplementedError):
        return "this part is not written yet"
    message = str(error).strip().partition("\n")[0][:300]
    is_a_checks = hasattr(error, "_render_traceback_")  # those are written for students to read
    return message if is_a_checks else f"{type(error).__name__}: {message}".removesuffix(": ")


@contextlib.contextmanager
def _time_limit(seconds: float | None) -> Iterator[None]:
    """Stop the code after `seconds`. It is traced, since Windows and browsers have no timer."""
    deadline, lines = time.process_time() + (seconds or 0), count(1)

    def on_line(frame: FrameType, event: str, value: object) -> Any:
        if next(lines) % 256 == 0 and time.process_time() > deadline:
            raise OutOfTime
        return on_line

    def on_call(frame: FrameType, event: str, value: object) -> Any:
        is_a_cells = frame.f_globals.get("__name__") == "__main__"
        frame.f_trace_opcodes = is_a_cells  # or Python 3.11 is silent in `while True: pass`
        return on_line if is_a_cells or frame.f_code.co_filename.startswith(here) else None

    here, before = str(Path.cwd()), sys.gettrace()
    sys.settrace(on_call if seconds else before)
    try:
        yield
    finally:
        sys.settrace(before)


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody is there to type an answer when the work is graded")


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
