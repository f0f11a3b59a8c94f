"""Runs a cell as Jupyter would, but with no kernel: statement by statement, to its last value.

>>> run_cell("side = 4\\nside * side", "<cell 1>", {})
16
"""

import __future__

import ast
import builtins
import inspect
import linecache
import re
from collections.abc import Callable
from types import CodeType
from typing import Any

from kb_agent.notebook.lacking import forgiving

# The grader runs cells with these functions, and student code can change the shared built-ins.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

CONFLICT = re.compile(r"^<{7} .*\n(?s:.*?)^={7}\r?\n", re.MULTILINE)  # as Git leaves one
_MAGIC = re.compile(r"^([ \t]*)(?:[%!?][%!?]?[A-Za-z./].*|[\w.]+\?\??[ \t]*)$", re.MULTILINE)


def with_magics(source: str) -> str:
    """A cell as Python, in which IPython's magics and shell commands are calls of IPython."""
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]


def without_magics(source: str) -> str:
    """A cell as Python, in which IPython's magics and shell commands do nothing."""
    return _MAGIC.sub(r"\1pass", source)


def parse_cell(source: str, file: str, as_python: Callable[[str], str] = with_magics) -> ast.Module:
    """A cell's statements. A traceback can then quote its lines, under the name `file`."""
    try:
        tree = ast.parse(source, file)
    except SyntaxError:
        if conflict := CONFLICT.search(source):
            place = file, source.count("\n", 0, conflict.start()) + 1, 1, None
            raise SyntaxError("this cell has a Git merge conflict", place) from None
        source, tree = as_python(source), None
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return tree or ast.parse(source, file)


class Compiler:
    """Compiles one notebook's cells, in which a `from __future__` import holds from then on."""

    def __init__(self) -> None:
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def statements(self, tree: ast.Module, source: str, file: str) -> list[CodeType]:
        """A cell's statements. The last one gives a value, if it is an expression."""
        cell = []
        for statement in tree.body:
            is_last = statement is tree.body[-1] and not source.rstrip().endswith(";")
            if isinstance(statement, ast.Expr) and is_last:
                code = compile(ast.Expression(statement.value), file, "eval", self._flags)
            else:
                code = compile(ast.Module([statement], []), file, "exec", self._flags)
            self._flags |= code.co_flags & __future__.annotations.compiler_flag
            cell.append(code)
        return cell


def execute(
    cell: list[CodeType], names: dict[str, Any], progress: Callable[[int], None] = lambda _: None
) -> object:
    """Run a cell's statements among `names`, telling `progress` how many have finished."""
    value = None
    for done, code in enumerate(cell, 1):
        value = eval(code, names)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio  # which is slow to import, and seldom needed

            value = asyncio.run(value)
        progress(done)
    return value


def run_cell(source: str, file: str, names: dict[str, Any]) -> object:
    """Run a cell among `names`, and give its last value."""
    tree = forgiving(parse_cell(source, file))
    return execute(Compiler().statements(tree, source, file), names)
