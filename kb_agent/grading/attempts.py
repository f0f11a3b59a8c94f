"""What makes an upload a new attempt, and where the earlier ones are kept.

An attempt is its answers. Outputs, metadata, blank lines, and documents that the notebooks never
mention make no new one.

>>> _plain("x = 1  \\n\\n") == _plain("x = 1") != _plain("  x = 1")
True
"""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kb_agent.grading.course import Course
from kb_agent.grading.lms.identities import Identity, differ
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.receipts import Receipt, receipt_in
from kb_agent.notebook.cells import Cell
from kb_agent.notebook.matching.answers import Answers
from kb_agent.notebook.matching.match_files import Choice, is_notebook

_DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".txt", ".md", ".html", ".eml"),
    *(".png", ".jpg", ".jpeg", ".gif", ".heic", ".webp"),
)


class Substance(NamedTuple):
    """Digests of what a student wrote."""

    answers: str  # all that can earn points
    text: str  # that, and any prose beside it

    @classmethod
    def of(cls, choice: Choice, files: Files, given: Collection[str]) -> "Substance":
        """`given` are the assignment's own files, which replace the student's copies."""
        earning: dict[str, object] = {}
        prose: dict[str, object] = {}
        for name, answers in choice.answers.items():
            added = [cell for group in answers.added.values() for cell in group]
            cells = [cell for cell in added if cell.kind == "code" or answers.astray]
            written = {slot.name: _content(cell) for slot, cell in answers.written.items()}
            if written or cells:
                earning[name] = written, list(map(_content, cells))
            prose[name] = list(map(_content, added))
        for file in {*files_in_use(choice, files), *choice.damaged} - set(given):
            earning[file] = hashlib.sha256(files.get(file, b"")).hexdigest()
        return cls(_digest(earning), _digest([earning, prose]))


def is_answered(answers: Answers) -> bool:
    """Whether a notebook holds any work."""
    return bool(answers.effort or answers.astray)


def files_in_use(choice: Choice, files: Files) -> list[str]:
    """The files beside the notebooks, less the documents that no cell or script mentions."""
    cells = [
        cell
        for answers in choice.answers.values()
        for group in (answers.written.values(), *answers.added.values())
        for cell in group
    ]
    text = "\n".join(cell.source for cell in cells).encode()
    text += b"\n".join(content for name, content in files.items() if name.endswith(".py"))
    return [
        name
        for name in files
        if not is_notebook(name)
        and (not name.lower().endswith(_DOCUMENTS) or PurePosixPath(name).name.encode() in text)
    ]


def shelf_of(course: Course, assignment: str, student: str) -> Path:
    """The folder of the work that later work replaced, in subfolders numbered from 1."""
    folder = course.folder("submitted", assignment, student)
    return course.root / "superseded" / folder.parent.name / folder.name


def earlier_uploads(course: Course, assignment: str, student: str) -> list[Path]:
    """The student's own replaced work, but for any that the instructor has ruled out."""
    now = receipt_in(course.folder("submitted", assignment, student))
    shelved = {f: receipt_in(f) for f in sorted(shelf_of(course, assignment, student).glob("*/"))}
    return [f for f, then in shelved.items() if not (then.ruled_out or are_strangers(then, now))]


def uploader(receipt: Receipt) -> Identity | None:
    """Who an upload's name said that it was from, unless it named a group."""
    return Identity(*receipt.uploader) if receipt.uploader else None


def are_strangers(one: Receipt, other: Receipt) -> bool:
    """Whether two uploads came from different accounts."""
    ours, theirs = uploader(one), uploader(other)
    if ours is None or theirs is None:
        return False
    return differ(ours, theirs) and not ours.keys.items() & theirs.keys.items()


def _content(cell: Cell) -> object:
    return _plain(cell.source), cell.attachments


def _plain(source: str) -> list[str]:
    return [line.rstrip() for line in source.splitlines() if line.strip()]


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
