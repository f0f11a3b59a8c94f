"""Corrections: telling that a notebook has a newer edition, and carrying the work over into it.

A notebook is stamped as it is handed out, with a digest of each cell. That later tells what the
student has changed from what the instructor has.
"""

import hashlib
import json
from typing import NamedTuple
from uuid import uuid4

from kb_agent.files import first_few
from kb_agent.notebook.cells import Cell, Json, Master, Slot, cells_of
from kb_agent.notebook.matching.handed_out import checksum
from kb_agent.notebook.matching.match_cells import match

STAMP = "kb_agent"  # in a notebook's metadata
EARLIER = "earlier"  # the folder, beside a file, of the copies that it has replaced


class Carried(NamedTuple):
    """A newer edition with a student's work in it, and what the student should know of it."""

    notebook: Json
    notes: list[str]


def stamped(notebook: Json, path: str, course: str = "") -> Json:
    """The notebook, marked as handed out at `path` by `course`, or by the package itself."""
    cells = cells_of(notebook)
    whole = [(c.kind, c.source, c.name, c.attachments) for c in cells]
    stamp = {"course": course, "path": path, "edition": digest(json.dumps(whole).encode())}
    stamp["cells"] = " ".join(_digest(cell) for cell in cells)
    return {**notebook, "metadata": {**notebook.get("metadata", {}), STAMP: stamp}}


def is_outdated(own: Json, given: Json) -> bool:
    """Whether `given`, which is stamped, is another edition of `own`, from the same course."""
    mine, theirs = stamp_of(own), stamp_of(given)
    if not mine:  # all that can be told is whether it lacks a cell of the instructor's
        here = {cell.gist for cell in cells_of(own)}
        slots = Master.given("", given).slots
        return any(slot.role != "answer" and slot.given.gist not in here for slot in slots)
    same_course = mine.get("course") in ("", theirs["course"])
    return same_course and mine.get("edition") != theirs["edition"]


def carry_over(own: Json, newer: Json) -> Carried:
    """`newer`, with the answers in `own`, and with each cell that the student added or edited."""
    master, cells = Master.given("", newer), cells_of(own)
    earlier = set(str(stamp_of(own).get("cells", "")).split())
    same = {slot for slot in master.slots if _digest(slot.given) in earlier}
    slot_of = {cell: slot for slot, found in match(master, cells).items() for cell in found}
    filled: dict[Slot, Cell] = {}
    added: dict[Slot | None, list[Cell]] = {}
    last = None
    for cell, raw in zip(cells, own["cells"], strict=True):
        slot = slot_of.get(cell)
        last = slot or last
        if not _is_work(Slot(cell, raw, ""), slot, earlier):
            continue
        if slot and slot not in filled and (slot.role == "answer" or slot in same):
            filled[slot] = cell
        else:
            added.setdefault(last, []).append(cell)
    merged = [*map(_as_added, added.get(None, []))]
    for slot in master.slots:
        merged += [_filled(slot, filled.get(slot)), *map(_as_added, added.get(slot, []))]
    answered = [slot for slot in filled if slot.role == "answer"]
    notes = [f"Answers carried over: {len(answered)}."]
    if changed := [slot.name for slot in answered if earlier and slot not in same]:
        notes.append(f"The code that is given has changed in {first_few(changed)}: check yours.")
    if stray := [c.name for group in added.values() for c in group if c.name and c not in slot_of]:
        notes.append(f"No step now asks for {first_few(stray)}, which is kept as your own cell.")
    return Carried({**newer, "cells": merged}, notes)


def digest(data: bytes) -> str:
    """A short name for some content."""
    return hashlib.sha256(data).hexdigest()[:10]


def _digest(cell: Cell) -> str:
    return digest(cell.gist.encode())


def stamp_of(notebook: Json) -> Json:
    """What a notebook says of its edition, if anything."""
    metadata = notebook.get("metadata")
    stamp = metadata.get(STAMP) if isinstance(metadata, dict) else None
    return stamp if isinstance(stamp, dict) else {}


def _is_work(own: Slot, newer: Slot | None, earlier: set[str]) -> bool:
    """Whether a cell holds something of the student's, and is not merely of an earlier edition."""
    cell = own.given
    if not cell.gist or own.role == "test" or (newer and newer.is_blank(cell)):
        return False
    if earlier:
        return _digest(cell) not in earlier
    if "checksum" in own.marks:  # with no stamp, only nbgrader's cells tell what they were
        return own.role == "answer" and own.marks["checksum"] != checksum(cell, own.marks)
    return newer is None or newer.role == "answer" or cell.kind == "code"


def _filled(slot: Slot, answer: Cell | None) -> Json:
    if answer is None:
        return slot.whole
    pictures = answer.attachments if slot.given.kind == "markdown" else {}
    return slot.whole | {"source": answer.source} | ({"attachments": pictures} if pictures else {})


def _as_added(cell: Cell) -> Json:
    added: Json = {"cell_type": cell.kind, "id": uuid4().hex[:8], "metadata": {}}
    if cell.kind == "code":
        return added | {"source": cell.source, "execution_count": None, "outputs": []}
    return added | {"source": cell.source, "attachments": cell.attachments}
