"""What is taken from a student's notebook: the answers, and the added cells that they need."""

import builtins
from dataclasses import dataclass, field
from itertools import pairwise

from kb_agent.files import first_few
from kb_agent.notebook.cells import Cell, Master, Slot
from kb_agent.notebook.matching import names
from kb_agent.notebook.matching.match_cells import Matches, match
from kb_agent.notebook.matching.points import with_points
from kb_agent.notebook.running import CONFLICT

Added = dict[Slot | None, list[Cell]]


@dataclass(frozen=True)
class Answers:
    """What a student put into a master."""

    master: Master
    written: dict[Slot, Cell]  # the answer cells that are not blank
    added: Added  # the student's own cells, by the slot they follow
    needed: set[Cell]  # those of them that the answers or the tests depend on
    notes: list[str]
    recognised: bool = True
    superseded: list[Slot] = field(default_factory=list)  # blank, but written further up
    astray: list[Slot] = field(default_factory=list)  # for a person: blank, with text beside it
    order: list[Slot | Cell] = field(default_factory=list)  # as the student's notebook has them

    @property
    def effort(self) -> int:
        """How much was done: enough to tell a worked copy from a blank one."""
        return len(self.written) or min(1, len(self.needed))


def solutions_of(master: Master) -> Answers:
    """The instructor's own answers."""
    written = {slot: Cell(slot.given.kind, slot.solution) for slot in master.having("answer")}
    return Answers(master, written, {}, set(), [])


def find_answers(master: Master, cells: list[Cell]) -> Answers:
    """The student's work in `cells`, with a note of each repair."""
    matches = match(master, cells)
    written = {
        slot: answer for slot in master.having("answer") if (answer := _answer(slot, matches[slot]))
    }
    added = _added(master, cells, matches, written)
    needed = _needed(master, written, [cell for group in added.values() for cell in group])
    superseded, astray = (
        _superseded(master, written, added, needed),
        _astray(master, written, added),
    )
    notes = _repairs(master, matches, superseded, astray)
    if needed:
        count = (
            "1 added or edited cell" if len(needed) == 1 else f"{len(needed)} added or edited cells"
        )
        notes.append(f"ran {count} that the answers depend on")
    recognised = any(matches.values()) or bool(needed)
    order = _order(cells, matches, written, added)
    return Answers(master, written, added, needed, notes, recognised, superseded, astray, order)


def _order(
    cells: list[Cell], matches: Matches, written: dict[Slot, Cell], added: Added
) -> list[Slot | Cell]:
    slots = {written.get(slot, found[0]): slot for slot, found in matches.items() if found}
    own = {cell for group in added.values() for cell in group}
    return [slots.get(cell, cell) for cell in cells if cell in own or cell in slots]


def _answer(slot: Slot, copies: list[Cell]) -> Cell | None:
    """The first copy with work in it. A later one counts as a cell that the student added."""
    worked = [cell for cell in copies if not slot.is_blank(cell)]
    return max(worked, key=lambda cell: cell.kind == slot.given.kind, default=None)


def _added(master: Master, cells: list[Cell], matches: Matches, written: dict[Slot, Cell]) -> Added:
    """The cells that the student added, or edited where that was allowed."""
    slot_of = {cell: slot for slot, found in matches.items() for cell in found}
    known = {"", *(slot.given.gist for slot in master.slots)}
    added: Added = {}
    last = None
    for cell in cells:
        slot = slot_of.get(cell)
        if slot is not None and cell is matches[slot][0]:
            last = slot
        answer = written.get(slot) if slot else None
        if cell.gist in known or (answer and cell.source == answer.source) or _installs(cell):
            continue
        if slot is None or slot.role in ("answer", "free"):
            added.setdefault(last, []).append(cell)
        elif slot.role == "locked" and (imports := _new_imports(slot, cell)):
            added.setdefault(last, []).append(Cell("code", imports))
    return added


def _installs(cell: Cell) -> bool:
    """Whether a cell only installs packages, as the first one of a notebook for Colab does."""
    lines = [line for line in cell.source.splitlines() if line.strip()[:1] not in ("", "#")]
    return cell.kind == "code" and bool(lines) and all(map(names.INSTALLS.match, lines))


def _new_imports(slot: Slot, cell: Cell) -> str:
    """The imports that were added to a locked cell. Only Jupyter enforces the lock."""
    given = names.imports(slot.given.source)
    lines = names.imports(cell.source) if cell.kind == "code" else []
    return "\n".join(line for line in lines if line not in given)


def _needed(master: Master, written: dict[Slot, Cell], added: list[Cell]) -> set[Cell]:
    """The added code that sets a name which an answer uses, or which a test expects of one."""
    ours = [
        s.whole["source"] for s in master.slots if s.role != "answer" and s.given.kind == "code"
    ]
    wanted = {name for source in ours for name in names.used(source)} - set(vars(builtins))
    wanted -= {name for source in ours for name in names.defined(source)}
    wanted |= {name for slot in master.having("answer") for name in slot.definitions}
    fresh = [cell for slot, cell in written.items() if slot.given.kind == "code"]
    sets = {c: names.defined(c.source) | names.changed(c.source) for c in added if c.kind == "code"}
    needed: set[Cell] = set()
    while True:
        wanted |= {names.EVERYTHING, *(name for cell in fresh for name in names.used(cell.source))}
        fresh = [cell for cell in sets if cell not in needed and sets[cell] & wanted]
        if not fresh:
            return needed
        needed.update(fresh)


def _superseded(
    master: Master, written: dict[Slot, Cell], added: Added, needed: set[Cell]
) -> list[Slot]:
    """The blank answers whose stubs would overwrite what the student wrote in an earlier cell."""

    def in_added_cells(after: Slot | None) -> set[str]:
        cells = needed.intersection(added.get(after, []))
        return {name for cell in cells for name in names.members(cell.source)}

    early, stubs = in_added_cells(None), []
    for slot in master.slots:
        if slot.role == "answer" and slot.given.kind == "code":
            if slot in written:
                early |= names.members(written[slot].source) - names.members(slot.solution)
            elif early & names.members(slot.solution):
                stubs.append(slot)
        early |= in_added_cells(slot)
    return stubs


def _astray(master: Master, written: dict[Slot, Cell], added: Added) -> list[Slot]:
    """The blank answers, of those that a person grades, with the student's text next to them."""
    return [
        slot
        for above, slot in pairwise([None, *master.slots])
        if slot and slot.role == "answer" and slot.points is not None and slot not in written
        if slot in added or any(cell.kind == slot.given.kind for cell in added.get(above, []))
    ]


def _repairs(
    master: Master, matches: Matches, superseded: list[Slot], astray: list[Slot]
) -> list[str]:
    """What had to be put right, for the instructor and the student to read."""
    answers, fixed = master.having("answer"), master.having("test") + master.having("locked")
    repairs = {
        "copied cells were merged": [s for s in answers + fixed if len(matches[s]) > 1],
        "absent or deleted cells were restored": [s for s in fixed if not matches[s]],
        "outdated or edited cells were restored": [
            s for s in fixed if any(_differs(c, s.given) for c in matches[s])
        ],
        "answers got their cell type back": [
            s for s in answers if any(c.kind != s.given.kind for c in matches[s])
        ],
        "answers without nbgrader's metadata were recognised": [
            s for s in answers if matches[s] and all(c.name is None for c in matches[s])
        ],
        "answer cells were not found": [
            s for s in answers if not matches[s] and s not in superseded
        ],
        "a Git merge conflict is left in an answer": [
            s for s in answers if any(CONFLICT.search(c.source) for c in matches[s])
        ],
        "answers were taken from an earlier cell": superseded,
        "written answers may be in the cell beside their own": astray,
    }
    return [
        f"{what} ({first_few([s.name for s in slots])})" for what, slots in repairs.items() if slots
    ]


def _differs(cell: Cell, given: Cell) -> bool:
    """Whether a cell is not the one handed out, but for points that have changed since."""
    return cell.gist != given.gist and with_points(cell.source, 0) != with_points(given.source, 0)
