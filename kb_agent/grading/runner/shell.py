"""Runs a student's notebook under guard, and keeps what each cell shows.

IPython provides the magics and `display`. The statements are executed by `notebook.running`, and
not by its `run_cell`, because student code can have that report a failure as a success.
"""

import ast
import builtins
import linecache
import sys
import traceback
from collections.abc import Callable
from types import CodeType
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kb_agent.checks.integrity import honest
from kb_agent.grading.runner.capture import PRINTED, Capture, Printer, legible
from kb_agent.grading.runner.guard import Guard
from kb_agent.grading.runner.messages import Failure, Ran, Step
from kb_agent.notebook import lacking
from kb_agent.notebook.running import Compiler, execute, parse_cell, with_magics

# The functions below get their own built-ins, since student code can change the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_HONEST = "__honest__"
_FRAMES_SHOWN = 6
_MESSAGES = {
    MemoryError: "the code used more memory than is allowed; is a loop adding things for ever?",
    SystemExit: "the code called exit()",
    NotImplementedError: "this part is not written yet",
}


class OutOfTime(BaseException):
    """Raised in code that has had its time. `except Exception` does not catch it."""


class _Headless(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:
        """There is no window to serve, so `%matplotlib` has nothing to start."""


class _HonestComparisons(ast.NodeTransformer):
    """Makes `got == expected` fail if either side is equal to anything."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if all(isinstance(each, ast.Eq | ast.NotEq | ast.In) for each in node.ops):
            sides: list[ast.expr] = [
                ast.Call(ast.Name(_HONEST, ast.Load()), [side], [])
                for side in [node.left, *node.comparators]
            ]
            node.left, node.comparators = sides[0], sides[1:]
        return node


class Shell:
    """A notebook's variables, and the means to run cells among them."""

    def __init__(self) -> None:
        self._capture = capture = Capture()
        self._answers: dict[str, str] = {}  # the cells that a traceback may quote, by file name

        class Publisher(DisplayPublisher):
            def publish(self, data: Any, *_: Any, **__: Any) -> None:
                capture.display(data)

            def clear_output(self, wait: bool = False) -> None:
                """What was shown stays in the record."""

        config = Config({"HistoryManager": {"enabled": False}})
        self._ipython: Any = _Headless.instance(config=config, display_pub_class=Publisher)
        self.names: dict[str, Any] = self._ipython.user_ns
        self.names.update(exit=sys.exit, quit=sys.exit)
        self.guard: Guard | None = None
        self._compiler = Compiler()
        setattr(builtins, _HONEST, honest)

    def run(self, step: Step, statements: int | None, progress: Callable[[int], None]) -> Ran:
        """Run a cell, or its first `statements`, telling `progress` how many have finished."""
        sys.stdout, sys.stderr = Printer(self._capture, "stdout"), Printer(self._capture, "stderr")
        guard = None if step.own else self.guard
        cell: list[CodeType] = []
        names, before, ran = self.names, dict(self.names), Ran(None)
        try:
            if guard and (step.judges or "import" in step.source):
                guard.restore()
            cell = self._compile(step)[:statements]
            if guard and step.is_test:
                names = guard.begin_test(cell)
            ran.value = self._show(execute(cell, names, progress), step)
            self._ipython.events.trigger("post_execute")  # matplotlib draws its figures now
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # they may hold all the memory there is
            ran.failure = self._explain(error)
        if guard:
            if step.is_test and (altered := guard.end_test()):
                message = f"your code changed or looked into {altered[0]}, so the test is void"
                ran.failure = Failure.of("TestAltered", message)
            if not step.apart:
                guard.remember(cell, names, before, finished=ran.failure is None)
            ran.altered = guard.take_findings()
        ran.outputs = self._capture.take()
        return ran

    def _compile(self, step: Step) -> list[CodeType]:
        file, source = f"<cell {step.name}>", step.source
        if not step.is_test:
            self._answers[file] = step.name
        # Student code can reconfigure the shell's own reader of magics.
        tree = parse_cell(source, file, self._ipython.transform_cell if step.own else with_magics)
        if step.own:
            tree = lacking.forgiving(tree)
        if self.guard and step.judges and any(sign in source for sign in ("==", "!=", " in ")):
            tree = ast.fix_missing_locations(_HonestComparisons().visit(tree))
        return self._compiler.statements(tree, source, file)

    def _show(self, value: object, step: Step) -> str | None:
        """Display a cell's value, and give its plain text, which for a test may be its points."""
        if value is None:
            return None
        if step.is_test:
            return legible(repr(value)[: PRINTED.most])
        data, _ = self._ipython.display_formatter.format(value)
        self._capture.display(data)
        return legible(str(data.get("text/plain", ""))[: PRINTED.most])

    def _explain(self, error: BaseException) -> Failure:
        """An error's message, and where in the student's own cells it arose."""
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 0))
        places = [
            f"Line {n} of your cell {self._answers[file]!r}: "
            + legible(linecache.getline(file, n).strip()[:200])
            for file, n in frames[::-1]
            if file in self._answers
        ]
        innermost = list(dict.fromkeys(places))[:_FRAMES_SHOWN]
        return Failure.of(type(error).__name__, _message(error), innermost[::-1])


def _message(error: BaseException) -> str:
    try:
        text = "" if isinstance(error, SystemExit) else str(error)
    except Exception:
        text = ""
    return legible(text[: PRINTED.most]) or _MESSAGES.get(type(error), "(no message)")
