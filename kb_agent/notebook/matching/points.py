"""A cell's points are those of its nbgrader metadata. A check's `points=` is a copy of them.

nbgrader reads a test's last value as points, and does not tell the test how many it has. So the
copy is written anew whenever a master is released or graded against.

>>> with_points("check_walk(Walk, points=10)  # points=10", 2.5)
'check_walk(Walk, points=2.5)  # points=10'
"""

import ast
import contextlib
import re

_MAGIC = re.compile(r"(?m)^[%!]")


def with_points(source: str, points: float) -> str:
    """A test cell, in which each statement that calls a check gives it `points`."""
    calls = []
    with contextlib.suppress(SyntaxError, ValueError):
        body = ast.parse(_MAGIC.sub("#", source)).body
        calls = [s.value for s in body if isinstance(s, ast.Expr) and isinstance(s.value, ast.Call)]
    hidden = {ast.unparse(c.func) for c in calls if any(k.arg == "hidden" for k in c.keywords)}
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    for call in reversed(calls):
        name = ast.unparse(call.func)
        if name not in hidden and not re.search(r"\bcheck_", name):
            continue
        for old in [keyword.value for keyword in call.keywords if keyword.arg == "points"]:
            if isinstance(old, ast.Constant) and old.value != points:
                line = lines[old.lineno - 1]
                new = f"{points:.15g}".encode()
                lines[old.lineno - 1] = line[: old.col_offset] + new + line[old.end_col_offset :]
    return b"".join(lines).decode()
