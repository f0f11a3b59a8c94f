"""An import that fails here, such as one of Colab's, costs nothing until it is used.

>>> tree = forgiving(ast.parse("import os, seaborn_ as sns"))
>>> exec(compile(tree, "<cell>", "exec"), names := {})
>>> names["sns"].set_theme()
Traceback (most recent call last):
ModuleNotFoundError: your code uses seaborn_, which cannot be imported here
"""

import ast
import re
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any, NoReturn

_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|[^#;\n]*)", re.MULTILINE)


class Lacking:
    """Stands for what could not be imported. Any use of it is an error that names it."""

    def __init__(self, module: str) -> None:
        self.__module = module

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise ModuleNotFoundError(f"your code uses {self.__module}, which cannot be imported here")

    __call__ = __getitem__ = __iter__ = __bool__ = __instancecheck__ = __mro_entries__ = _refuse

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # tools look for such hooks in every variable
            raise AttributeError(name)
        self._refuse()


def missed_by(code: str, files: Iterable[str]) -> list[str]:
    """The modules that some code imports and uses, and that are neither here nor in `files`.

    >>> missed_by("import os, seaborn_ as sns, plotly_\\nsns.set_theme(os)", [])
    ['seaborn_']
    """
    words = {"*", *re.findall(r"\w+", _IMPORT.sub("", code))}
    own = {file.partition("/")[0].removesuffix(".py") for file in files}
    used = set()
    for source, names in _IMPORT.findall(code):
        for name, *alias in filter(None, map(str.split, names.strip("()").split(","))):
            if (alias[-1] if alias else name.partition(".")[0]) in words:
                used.add(source or name)
    return sorted(m for m in used if m.partition(".")[0] not in own and _is_absent(m))


def _is_absent(module: str) -> bool:
    """Found without importing anything. Other packages share a namespace such as `google`."""
    top, _, rest = module.partition(".")
    if not top.isidentifier() or top == "__main__":
        return False
    if (found := find_spec(top)) is None:
        return True
    if not rest or found.origin is not None:
        return False
    inside = list(found.submodule_search_locations or ())
    return PathFinder.find_spec(rest.partition(".")[0], inside) is None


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
                instead = "pass"
            tries.append(_tried(node, ast.ImportFrom(node.module, [alias], node.level), instead))
        return tries


_HERE = f"__import__({__name__!r}, fromlist=['in_place_of'])"


def _tried(original: ast.stmt, one_import: ast.stmt, instead: str) -> ast.stmt:
    [tried] = ast.parse(f"try: pass\nexcept ImportError: {instead}").body
    assert isinstance(tried, ast.Try)
    tried.body = [one_import]
    for node in ast.walk(tried):
        ast.copy_location(node, original)
    return tried
