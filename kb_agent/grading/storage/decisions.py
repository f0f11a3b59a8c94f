"""What cannot be worked out again: what the instructor decided, and what was sent to an LMS.

Each assignment has a file in decisions/. One that is damaged stops the command, since going on
without it would undo a person's decision.
"""

from datetime import datetime
from pathlib import Path

import msgspec

from kb_agent.files import InputError, read_bytes
from kb_agent.grading.storage.secrecy import private_folder, write_private

DECISIONS = "decisions"
EVERYONE = "*"


class Given(msgspec.Struct, frozen=True):
    """A score that takes the place of the work's own."""

    score: float | None  # None excuses the student
    why: str
    work: str  # the digest of the work that was there at the time


class Accepted(msgspec.Struct, frozen=True):
    """A hold that is not to keep a score back."""

    reason: str
    facts: str
    why: str
    work: str  # the digest of the work that it is for; empty if it is for EVERYONE


class Exported(msgspec.Struct, frozen=True):
    """What was last written in one cell of a system's gradebook."""

    wrote: str
    when: datetime


class Decisions(msgspec.Struct, omit_defaults=True):
    """All of them, for one assignment."""

    given: dict[str, Given] = {}  # by student
    accepted: dict[str, list[Accepted]] = {}  # by student, or for EVERYONE
    exported: dict[str, dict[str, Exported]] = {}  # by column, and then by student

    @classmethod
    def load(cls, root: Path, assignment: str) -> "Decisions":
        """Those of the course in `root`."""
        file = _file(root, assignment)
        try:
            return msgspec.json.decode(read_bytes(file), type=cls) if file.exists() else cls()
        except msgspec.DecodeError as error:
            cause = f"this file is damaged ({error}); mend it, or delete it and adjust scores again"
            raise InputError(cause, file) from None

    def save(self, root: Path, assignment: str) -> None:
        """Write them whole. The caller holds the course's lock."""
        private_folder(root / DECISIONS)
        write_private(_file(root, assignment), msgspec.json.format(msgspec.json.encode(self)))


def _file(root: Path, assignment: str) -> Path:
    return root / DECISIONS / f"{assignment}.json"
