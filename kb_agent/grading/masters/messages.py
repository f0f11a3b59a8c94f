"""What may be said of a hidden test's failure: the instructor's words, and none of the run's."""

import ast
import builtins
import contextlib
import glob
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kb_agent.grading.masters.assignment import Assignment

_STOPPAGES = {
    "OutOfTime": "the code ran too long",
    "MemoryError": "the code used too much memory",
    "ProcessEnded": "the code ended Python itself",
    "TooManyProcesses": "the code started too many processes",
    "TestAltered": "the code changed or looked into the test",
}
_GAP = "…"
_LONGEST = 2000


class Messages:
    """The messages of an assignment's `assert` and `raise` statements, with gaps for any values."""

    def __init__(self, task: Assignment) -> None:
        slots = [slot for master in task.masters for slot in master.slots if slot.role != "answer"]
        sources = [slot.whole["source"] for slot in slots if slot.given.kind == "code"]
        sources += [data for name, data in task.support.items() if name.endswith(".py")]
        found = {message for source in sources for message in _messages_in(source)}
        self._messages = sorted(found, key=lambda message: (-len(message), message))

    def about(self, kind: str, message: str) -> str:
        """How to end "A test failed", given an error's class and message. It quotes neither."""
        if kind in _STOPPAGES:
            return f": {_STOPPAGES[kind]}."
        for ours in self._messages:
            if fnmatchcase(message[:_LONGEST], glob.escape(ours).replace(_GAP, "*")):
                return f": {ours}"
        error = getattr(builtins, kind, None)
        if isinstance(error, type) and issubclass(error, Exception) and error is not AssertionError:
            return f" with {error.__name__}."
        return "."


def _messages_in(source: str | bytes) -> Iterator[str]:
    with contextlib.suppress(SyntaxError, ValueError):  # such as a cell with magics
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Assert(msg=said) | ast.Raise(exc=ast.Call(args=[said, *_])):
                    parts = said.values if isinstance(said, ast.JoinedStr) else [said]
                    text = "".join(_words(part) for part in parts)
                    if text.strip(f"{_GAP} "):
                        yield text


def _words(part: ast.expr | None) -> str:
    return part.value if isinstance(part, ast.Constant) and isinstance(part.value, str) else _GAP
