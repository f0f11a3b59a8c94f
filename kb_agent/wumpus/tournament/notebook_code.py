"""Running a notebook for the sake of the agent that it defines.

A lesson's notebook also plays games, shows them and checks answers, and some of its steps may be
left blank. So those demonstrations are skipped, and an error stops only its own statement.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kb_agent.notebook.running import parse_cell, without_magics

CELL = re.compile(r"<cell (\d+)>")  # the file name that a cell's code is given
_DEMONSTRATION = re.compile(r"play|play_exercise|evaluate|Playback|display|check_\w+")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def run_cells(cells: Iterable[str], namespace: dict[str, Any]) -> list[tuple[BaseException, str]]:
    """Run the cells in order. Returns each error, with the code that it kept from running."""
    statements: list[tuple[str, ast.stmt]] = []
    errors: list[tuple[BaseException, str]] = []
    for number, code in enumerate(cells, 1):
        file = f"<cell {number}>"
        try:
            statements += [(file, each) for each in parse_cell(code, file, without_magics).body]
        except SyntaxError as error:
            errors.append((error, code))
    definitions = [s for _, s in statements if isinstance(s, _DEFINITIONS)]
    needed = {name for definition in definitions for name in _names(definition, ast.Load)}
    own = {definition.name for definition in definitions}
    for file, statement in statements:
        if _demonstrates(statement, own) and needed.isdisjoint(_names(statement, ast.Store)):
            continue
        try:
            exec(compile(ast.Module([statement], []), file, "exec"), namespace)
        except (Exception, SystemExit) as error:
            errors.append((error, ast.unparse(statement)))
    return errors


def _demonstrates(statement: ast.stmt, own: set[str]) -> bool:
    """Whether it calls on the library to play, show or check something."""
    if isinstance(statement, _DEFINITIONS):
        return False
    calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    names = {getattr(call, "id", None) or getattr(call, "attr", "") for call in calls}
    return any(map(_DEMONSTRATION.fullmatch, names - own))


def _names(tree: ast.AST, use: type[ast.expr_context]) -> Iterator[str]:
    return (n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use))
