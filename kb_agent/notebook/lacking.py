"""An import that fails here, such as one of Colab's, costs nothing until it is used.

>>> tree = forgiving(ast.parse("import os, seaborn_ as sns"))
>>> exec(compile(tree, "<cell>", "exec"), names := {})
>>> names["sns"].set_theme()
Traceback (most recent call last):
ModuleNotFoundError: your code uses seaborn_, which cannot be imported here
"""

import ast
import sys
from typing import Any, NoReturn

used: set[str] = set()  # the failed imports that have cost something, for a note


class Lacking:
    """Stands for what could not be imported. Any use of it is an error that names it."""

    def __init__(self, module: str) -> None:
        self.__module = module

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        used.add(self.__module)
        raise ModuleNotFoundError(f"your code uses {self.__module}, which cannot be imported here")

    __call__ = __getitem__ = __iter__ = __bool__ = __instancecheck__ = __mro_entries__ = _refuse

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # tools look for such hooks in every variable
            raise AttributeError(name)
        self._refuse()


def in_place_of(module: str, package: str = "") -> object:
    """What a failed import binds. `import a.b` binds the `package` a, which may be there."""
    return sys.modules.get(package) or Lacking(module)


def forgiving(tree: ast.Module) -> ast.Module:
    """A cell, in which an import that fails binds its name to a `Lacking`."""
    changed: ast.Module = _Forgiving().visit(tree)
    return ast.fix_missing_locations(changed)


class _Forgiving(ast.NodeTransformer):
    def visit_Try(self, node: ast.AST) -> ast.AST:
        """The student may be catching the failure, to fall back on something else."""
        return node

    visit_With = visit_Try

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        tries = []
        for alias in node.names:
            package = "" if alias.asname else alias.name.partition(".")[0]
            instead = f"{alias.asname or package} = {_HERE}.in_place_of{alias.name, package}"
            tries.append(_tried(node, ast.Import([alias]), instead))
        return tries

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.module == "__future__":
            return [node]
        tries = []
        for alias in node.names:
            whole = f"{node.module}.{alias.name}"
            instead = f"{alias.asname or alias.name} = {_HERE}.in_place_of({whole!r})"
            if alias.name == "*":  # there is no telling which names it would have bound
                instead = f"{_HERE}.used.add({node.module!r})"
            tries.append(_tried(node, ast.ImportFrom(node.module, [alias], node.level), instead))
        return tries


_HERE = f"__import__({__name__!r}, fromlist=['used'])"


def _tried(original: ast.stmt, one_import: ast.stmt, instead: str) -> ast.stmt:
    [tried] = ast.parse(f"try: pass\nexcept ImportError: {instead}").body
    assert isinstance(tried, ast.Try)
    tried.body = [one_import]
    for node in ast.walk(tried):
        ast.copy_location(node, original)
    return tried
