"""Tells which of a student's cells is which of the master's, whatever has happened to them."""

from collections import defaultdict

from kb_agent.notebook.cells import Cell, Master, Slot
from kb_agent.notebook.matching import names

Matches = dict[Slot, list[Cell]]


def match(master: Master, cells: list[Cell]) -> Matches:
    """Each slot's cells: found by nbgrader's ids, by Jupyter's, then by their text and place."""
    matches = _by_label(master, cells)
    labelled = all(matches[slot] for slot in master.having("answer"))
    _by_text(master, cells, matches)
    if not labelled:
        _by_likeness(master, cells, matches)
        _by_place(master, cells, matches)
    return matches


def _by_label(master: Master, cells: list[Cell]) -> Matches:
    by_name = {slot.given.name: slot for slot in master.slots if slot.given.name}
    by_id = {slot.given.id: slot for slot in master.slots if slot.given.id}
    matches: Matches = {slot: [] for slot in master.slots}
    for cell in cells:
        if slot := by_name.get(cell.name or "") or by_id.get(cell.id or ""):
            matches[slot].append(cell)
    return matches


def _by_text(master: Master, cells: list[Cell], matches: Matches) -> None:
    """Match untouched cells. One stub may be like another, so answers are left for later."""
    loose = defaultdict(list)
    for cell in _unmatched(cells, matches):
        loose[cell.gist].append(cell)
    for slot in master.slots:
        if slot.role != "answer" and not matches[slot] and loose[slot.given.gist]:
            matches[slot] = [loose[slot.given.gist].pop(0)]


def _by_likeness(master: Master, cells: list[Cell], matches: Matches) -> None:
    """Match the code that defines what an answer should, the closest pairs first.

    Several answers may extend one class, so its methods count too, and then a cell's place.
    """
    slots = [slot for slot in master.having("answer") if not matches[slot]]
    gaps = {slot: _gap(slot, master, cells, matches) for slot in slots}
    wanted = {slot: (slot.definitions, names.functions(slot.solution)) for slot in slots}
    pairs = []
    for cell in _unmatched(cells, matches):
        defined, functions = names.defined(cell.source), names.functions(cell.source)
        for slot, (its_names, its_functions) in wanted.items():
            placed, is_code = cell in gaps[slot], cell.kind == "code"
            if defined & its_names and (is_code or placed):
                shared = len(functions & its_functions) / (len(its_functions) or 1)
                pairs.append(((shared, placed, is_code), slot, cell))
    taken = set()
    for _, slot, cell in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if not matches[slot] and cell not in taken:
            matches[slot] = [cell]
            taken.add(cell)


def _by_place(master: Master, cells: list[Cell], matches: Matches) -> None:
    """Match what is left, such as prose, by where it lies among the cells that are known."""
    answers = master.having("answer")
    elsewhere = {name for slot in answers for name in slot.definitions}
    for slot in answers:
        if not matches[slot] and any(matches.values()):
            gap = _gap(slot, master, cells, matches)
            loose = [
                c for c in _unmatched(cells, matches) if c in gap and c.kind == slot.given.kind
            ]
            matches[slot] = [
                c for c in loose if c.gist and not names.defined(c.source) & elsewhere
            ][:1]


def _gap(slot: Slot, master: Master, cells: list[Cell], matches: Matches) -> set[Cell]:
    """The cells between the nearest known ones above and below a slot."""
    at = master.slots.index(slot)
    above = next((found[0] for s in master.slots[:at][::-1] if (found := matches[s])), None)
    below = next((found[0] for s in master.slots[at + 1 :] if (found := matches[s])), None)
    return set(
        cells[cells.index(above) + 1 if above else 0 : cells.index(below) if below else None]
    )


def _unmatched(cells: list[Cell], matches: Matches) -> list[Cell]:
    taken = {cell for found in matches.values() for cell in found}
    return [cell for cell in cells if cell not in taken]
