"""What a student was handed, as far as the student's own folder shows it.

An instructor may have changed the package's notebooks, or written others. nbgrader leaves a
checksum in each of its cells, which tells the instructor's changes from the student's.
"""

import contextlib
import hashlib
from collections.abc import Iterable
from pathlib import Path

from kb_agent.files import InputError
from kb_agent.notebook.cells import Cell, Files, Json, Master, read_cells, read_notebook


def masters_in(found: Files, ours: list[Master], others: bool) -> list[Master]:
    """`ours` as the notebooks that were `found` have them, and, if wanted, the `others` there."""
    made: dict[str, Master] = {}
    proper = [master.file for master in ours]
    for file in sorted(found, key=lambda file: (file not in proper, len(file), file)):
        with contextlib.suppress(InputError, LookupError, TypeError, ValueError, AttributeError):
            cells = read_cells(found[file], file)
            labels = {cell.name for cell in cells if cell.name}
            known = [m for m in [*ours, *made.values()] if m.file == file or _has_most(m, labels)]
            name = known[0].name if known else Path(file).stem
            if labels and name not in made and (known or others):
                raw = read_notebook(found[file], file)["cells"]
                made[name] = _as_handed_out(name, zip(cells, raw, strict=True), *known[:1])
    return list(({master.name: master for master in ours} | made).values())


def _has_most(master: Master, labels: set[str]) -> bool:
    its = {slot.given.name for slot in master.slots if slot.given.name}
    return 2 * len(its & labels) > max(len(its), len(labels))


def _as_handed_out(
    name: str, cells: Iterable[tuple[Cell, Json]], ours: Master | None = None
) -> Master:
    """The master of a student's notebook: ours, unless its cells came from another."""
    slots = ours.slots if ours else []
    known = {slot.marks["checksum"]: slot.whole for slot in slots if "checksum" in slot.marks}
    whole: dict[object, Json] = {}
    is_ours = True
    for cell, raw in cells:
        marks = raw.get("metadata", {}).get("nbgrader", {})
        if marks.get("checksum") in known:
            raw = known[marks["checksum"]]
        elif "checksum" in marks:
            is_ours = False
            if marks.get("solution") and marks["checksum"] != checksum(cell, marks):
                raw = {**raw, "source": ""}  # it is answered, and what it held before is gone
        whole.setdefault(cell.name or cell, raw)
    lost = [slot for slot in slots if slot.given.name and slot.name not in whole]
    if ours and is_ours:
        if not any(slot.role == "test" for slot in lost):  # an instructor may drop a step
            return ours
        whole = {slot.name: slot.whole for slot in lost if slot.role == "locked"} | whole
    return Master.given(name, {"cells": [{"metadata": {}, **raw} for raw in whole.values()]})


def checksum(cell: Cell, marks: Json) -> str:
    """As nbgrader.utils.compute_checksum gives it, which takes seconds to import."""
    is_grade, is_solution = bool(marks.get("grade")), bool(marks.get("solution"))
    is_locked = not is_solution and (is_grade or bool(marks.get("locked")))
    points = float(marks["points"]) if is_grade else ""
    text = f"{cell.source}{cell.kind}{is_grade}{is_solution}{is_locked}{cell.name}{points}"
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
