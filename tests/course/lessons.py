"""Finds the course's masters, and runs their cells in this process, with no kernel."""

import contextlib
import io
import json
import linecache
from ast import Expr, Expression, parse
from typing import NamedTuple

from kb_agent.checks import CheckFailed
from tools.masters import HIDDEN, MASTERS, SOLUTION, SOURCE

LESSONS = [f"{master.parent.name}/{master.stem}" for master in MASTERS]


class Cell(NamedTuple):
    id: str
    kind: str
    source: str
    grading: dict

    @property
    def is_test(self):
        return self.kind == "code" and bool(self.grading.get("grade"))

    @property
    def is_answer(self):
        return self.kind == "code" and bool(self.grading.get("solution"))


class Mark(NamedTuple):
    score: float
    points: float
    said: str  # the failure, or else what was printed


def cells_of(path):
    return [
        Cell(c["id"], c["cell_type"], "".join(c["source"]), c["metadata"].get("nbgrader", {}))
        for c in json.loads(path.read_text(encoding="utf-8"))["cells"]
    ]


def blank(source):
    """An answer cell as it is handed out."""
    return SOLUTION.sub("raise NotImplementedError()", source)


def grade(notebook, edits=None, only=None, hidden=True):
    """The marks, by cell id, of a master such as "ex0/tree_node" after a student's `edits`.

    `edits` maps an answer cell's id to its new text, to a function of its text, or to an
    (old, new) pair to replace in it. `only` lists the test cells to run, and without `hidden`
    they are run as a student has them.
    """
    marks = dict(marking(notebook, edits, only, hidden))
    assert only is None or set(only) == set(marks), "there is no such test cell"
    return marks


def answers(notebook, edits=None):
    """The names that a master defines, after `edits`."""
    names = {}
    list(marking(notebook, edits, only=[], names=names))
    return names


def marking(notebook, edits=None, only=None, hidden=True, names=None):
    """What `grade` does, a cell id and its mark at a time."""
    edits, names = dict(edits or {}), {} if names is None else names
    names["__name__"] = "__main__"
    for cell in cells_of(SOURCE / f"{notebook}.ipynb"):
        if cell.is_test and (only is None or cell.id in only):
            source = cell.source if hidden else HIDDEN.sub("", cell.source)
            yield cell.id, _mark(cell._replace(source=source), names)
        elif cell.is_answer and cell.id in edits:
            with contextlib.suppress(NotImplementedError):
                _run(_edited(cell.source, edits.pop(cell.id)), names)
        elif cell.kind == "code" and cell.grading and not cell.is_test:
            _run(cell.source, names)
    assert not edits, "there is no such answer cell"


def run_examples(master):
    """Run a master from top to bottom, but for its test cells and the one that hands it in."""
    names = {"__name__": "__main__", "display": lambda *shown: None}
    for cell in cells_of(master):
        if cell.kind == "code" and not cell.is_test and cell.id != "hand-in":
            _run(cell.source, names)


def lost(marks):
    """The ids of the test cells that did not get all their points."""
    return {name for name, mark in marks.items() if mark.score < mark.points}


def _edited(source, edit):
    if isinstance(edit, tuple):
        assert edit[0] in source, f"the master no longer has {edit[0]!r}"
        return source.replace(*edit)
    return edit(source) if callable(edit) else edit


def _mark(cell, names):
    """Score a test cell by nbgrader's rule: an error is 0, and a last value is the points."""
    points, printed = cell.grading["points"], io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            value = _run(cell.source, names)
    except CheckFailed as failure:
        return Mark(0, points, str(failure))
    return Mark(points if value is None else value, points, printed.getvalue())


def _run(source, names):
    """Run a cell, and return its last value."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    module = parse(source)
    last = module.body.pop() if module.body and isinstance(module.body[-1], Expr) else None
    exec(compile(module, file, "exec"), names)
    return last and eval(compile(Expression(last.value), file, "eval"), names)
