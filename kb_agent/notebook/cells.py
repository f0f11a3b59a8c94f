"""Reading a notebook: a student's is a list of cells, and a master a list of slots."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, Literal

from kb_agent.files import InputError, Limit, decode
from kb_agent.notebook.matching import names
from kb_agent.notebook.running import CONFLICT

NOTEBOOK_CELLS = Limit("a notebook's length", 2_000, "cells")
NOTEBOOK_TEXT = Limit("the text of a notebook's cells", 2_000_000, "characters")
SUBMISSION_SIZE = Limit("a submission's size, unpacked,", 100_000_000, "bytes")

ADDED = "kb-agent-added-"  # how the id of a cell that the student added begins, once graded

_HEADING = re.compile(r"^#{2,6} +(.+?)[ #]*$", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*)`])(\*{1,3})(\w[^*]*)\1")  # the stars of A* and 2*3 stay
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)

Json = dict[str, Any]
Files = dict[str, bytes]  # by relative path, with "/"
Role = Literal["answer", "test", "locked", "free"]


@dataclass(frozen=True, eq=False)
class Cell:
    """All that is taken from a cell. Its outputs and tags are not: they prove nothing."""

    kind: str
    source: str
    id: str | None = None
    name: str | None = None  # nbgrader's grade_id
    attachments: Json = field(default_factory=dict)
    is_test: bool = False  # by its own word, which no grade rests on

    @cached_property
    def gist(self) -> str:
        """The source without its white space, which editors change."""
        return "".join(self.source.split())


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of a master."""

    given: Cell  # as the students got it
    whole: Json  # with its hidden tests and its metadata
    solution: str

    @property
    def marks(self) -> Json:
        """nbgrader's metadata."""
        return dict(self.whole.get("metadata", {}).get("nbgrader", {}))

    @cached_property
    def role(self) -> Role:
        """Whose cell it is. A free one is prose or an example, which a student may edit."""
        marks = self.marks
        if marks.get("solution"):
            return "answer"
        if marks.get("grade") and self.given.kind == "code":
            return "test"
        return "locked" if any(map(marks.get, ("locked", "grade", "task"))) else "free"

    @property
    def name(self) -> str:
        """What messages and the gradebook call it."""
        return self.given.name or self.given.id or "example"

    @property
    def points(self) -> float | None:
        """What it is worth, if it is graded."""
        marks = self.marks
        return float(marks["points"]) if marks.get("grade") or marks.get("task") else None

    @property
    def is_skipped(self) -> bool:
        """Whether it is tagged as a cell that graders do not run."""
        tags = self.whole.get("metadata", {}).get("tags", [])
        return self.role != "test" and "skip-execution" in tags

    @cached_property
    def definitions(self) -> set[str]:
        """The global names that its solution sets."""
        return names.defined(self.solution) if self.given.kind == "code" else set()

    def is_blank(self, cell: Cell) -> bool:
        """Whether `cell` adds nothing to what was handed out."""
        return cell.gist in ("", self.given.gist)


@dataclass(frozen=True)
class Master:
    """The notebook that every submission is rebuilt from."""

    name: str
    slots: list[Slot]
    metadata: Json

    @classmethod
    def of(cls, name: str, solved: Json, blank: Json, released: Json) -> "Master":
        """From the three versions of a notebook."""
        solutions = {cell.name: cell.source for cell in map(_cell, solved["cells"]) if cell.name}
        given = map(_cell, released["cells"])
        slots = [
            Slot(cell, {**whole, "source": _cell(whole).source}, solutions.get(cell.name or "", ""))
            for cell, whole in zip(given, blank["cells"], strict=True)
        ]
        return cls(name, slots, released.get("metadata", {}))

    @classmethod
    def given(cls, name: str, released: Json) -> "Master":
        """As a student knows it: with no solutions or hidden tests."""
        return cls.of(name, released, released, released)

    @property
    def file(self) -> str:
        """The name that its file should have."""
        return f"{self.name}.ipynb"

    @cached_property
    def judges(self) -> set[Slot]:
        """The instructor's cells that define a function which a test calls."""
        tests = "\n".join(slot.whole["source"] for slot in self.having("test"))
        called = set(re.findall(r"(\w+)\(", tests))
        ours = [slot for slot in self.slots if slot.role != "answer" and slot.given.kind == "code"]
        return {slot for slot in ours if names.members(slot.whole["source"]) & called}

    def having(self, role: Role) -> list[Slot]:
        """Its slots of one role."""
        return [slot for slot in self.slots if slot.role == role]


def headings(notebook: Json) -> list[str]:
    """For each cell, the last of the instructor's headings above it. A title is not one."""
    found, last = [], ""
    for raw in notebook["cells"]:
        marks = _part(_part(raw, "metadata"), "nbgrader")
        is_own = _text(raw.get("id")).startswith(ADDED) or marks.get("solution")
        if raw.get("cell_type") == "markdown" and not is_own:
            last = [last, *_HEADING.findall(_FENCED.sub("", _text(raw.get("source"))))][-1]
        found.append(re.sub(r" *\(\d[^()]*points?\b[^()]*\)|`", "", _EMPHASIS.sub(r"\2", last)))
    return found


def step_names(notebook: Json) -> dict[str, str]:
    """The heading above each nbgrader cell, by id. The id is added where two tests share one."""
    marks = [_part(_part(cell, "metadata"), "nbgrader") for cell in notebook["cells"]]
    cells = [(m, h) for m, h in zip(marks, headings(notebook), strict=True) if m.get("grade_id")]
    graded = Counter(heading for mark, heading in cells if "points" in mark)
    return {
        name: f"{heading} ({name})" if heading and graded[heading] > 1 else heading or name
        for mark, heading in cells
        for name in [mark["grade_id"]]
    }


def read_notebook(data: bytes, file: str | PathLike[str]) -> Json:
    """A notebook, whatever saved it. Only what we need has to be well formed."""
    if not data.strip():
        raise InputError("this file is empty", file)
    try:
        notebook = json.loads(decode(data, file), strict=False)
    except json.JSONDecodeError as error:
        cause = "this is not a whole notebook: it is cut short, damaged or in another format"
        if CONFLICT.search(error.doc):
            cause = "this notebook has a Git merge conflict, between <<<<<<< and >>>>>>>"
        raise InputError(cause, file, error.lineno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        notebook = None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InputError("this is not a Jupyter notebook of version 4", file)
    NOTEBOOK_CELLS.check(len(cells), file)
    return {**notebook, "cells": [cell for cell in cells if isinstance(cell, dict)]}


def read_cells(data: bytes, file: str | PathLike[str]) -> list[Cell]:
    """The cells of a notebook."""
    result = cells_of(read_notebook(data, file))
    NOTEBOOK_TEXT.check(sum(len(cell.source) for cell in result), file)
    return result


def cells_of(notebook: Json) -> list[Cell]:
    """The cells of a notebook that has been read."""
    return [_cell(cell) for cell in notebook["cells"]]


def as_text(notebook: Json) -> bytes:
    """A notebook as its file holds it."""
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def _cell(raw: Json) -> Cell:
    marks = _part(_part(raw, "metadata"), "nbgrader")
    is_test = bool(marks.get("grade")) and not marks.get("solution")
    pictures = {
        _text(file): {_text(media): _text(form) for media, form in forms.items()}
        for file, forms in _part(raw, "attachments").items()
        if isinstance(forms, dict)
    }
    source = _text(raw.get("source")).replace("\r\n", "\n")
    kind = _text(raw.get("cell_type"))
    cell_id, name = _text(raw.get("id")) or None, _text(marks.get("grade_id")) or None
    return Cell(kind, source, cell_id, name, pictures, is_test)


def _part(raw: Json, key: str) -> Json:
    part = raw.get(key)
    return part if isinstance(part, dict) else {}


def _text(value: object) -> str:
    """A notebook's text is a string or a list of lines."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode("utf-8", "replace").decode()
