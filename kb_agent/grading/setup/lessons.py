"""Which of the package's lessons a course was given, and as which version.

That is how an instructor's edit is told from an old master, and a deleted lesson from a new one.
"""

from pathlib import Path

import msgspec

from kb_agent.files import InputError, read_bytes
from kb_agent.files.litter import is_litter
from kb_agent.grading.course import Course
from kb_agent.grading.masters.fingerprints import files_in, fingerprints
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.seed import SEED_FILE
from kb_agent.grading.storage.transaction import Transaction

LESSONS_FILE = "lessons.json"

_FIRST_RELEASE = Path(__file__).with_name("first_lessons.json")  # it wrote no such file


class Lessons(msgspec.Struct, omit_defaults=True):
    """The content of a course's lessons.json."""

    given: dict[str, dict[str, str]] = {}  # each file's fingerprint, by assignment
    unreleased: list[str] = []  # added by an upgrade, and left for the instructor to release

    @classmethod
    def of(cls, root: Path) -> "Lessons":
        """The record of the course in `root`."""
        if (root / LESSONS_FILE).exists():
            file = root / LESSONS_FILE
        elif (root / SEED_FILE).exists():
            file = _FIRST_RELEASE
        else:
            return cls()
        try:
            return msgspec.json.decode(read_bytes(file), type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"this file is damaged: {error}", file) from None

    def text(self) -> bytes:
        """As the file has it."""
        return msgspec.json.format(msgspec.json.encode(self, order="sorted"))

    def add(self, course: Course, name: str, files: Files, changes: Transaction) -> None:
        """Give the course an assignment that it lacks."""
        changes.write_folder(course.folder("source", name), files)
        self.given[name] = fingerprints(files)


def lessons_in(source: Path) -> dict[str, Files]:
    """The files of each assignment in a folder of masters."""
    folders = [f for f in sorted(source.glob("*/")) if not is_litter((f.name,))]
    return {folder.name: files_in(folder) for folder in folders if any(folder.glob("*.ipynb"))}
