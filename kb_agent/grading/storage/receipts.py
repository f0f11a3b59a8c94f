"""What is known of how and when a submission came, kept in small files beside it."""

import contextlib
import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime, time
from pathlib import Path
from typing import TypeVar

import msgspec

from kb_agent.files import InputError, read_bytes, read_text
from kb_agent.files.litter import is_litter
from kb_agent.grading.storage.archives import SUBMISSION_SIZE, list_folder
from kb_agent.grading.storage.times import parse_time

RECEIPT = ".collected.json"
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # nbgrader's own two

Kind = TypeVar("Kind")


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    """What `course collect` knew of a submission and its files do not say."""

    late: bool = False
    notes: list[str] = []
    refused: str | None = None
    # How its system wants the name of a file for this student to begin.
    reply_name: str | None = msgspec.field(default=None, name="canvas_name")
    sent: datetime | None = None  # going by the download's names
    packed: datetime | None = None  # going by the clock of whoever made the download's zip
    stamp: str = ""  # what we wrote in timestamp.txt; anything else there is a person's
    work: str = ""  # the digest of the files as they came

    @property
    def upload(self) -> int:
        """The system's number for the upload, which is higher for a later one; or else 0."""
        number = (self.reply_name or "").rpartition("_")[2]
        return int(number) if number.isdecimal() else 0


def receipt_in(folder: Path) -> Receipt:
    """The receipt of a submission. One that came through nbgrader's exchange has an empty one."""
    return load_json(folder / RECEIPT, Receipt) or Receipt()


def stamp_in(folder: Path) -> str:
    """The text of a submission's timestamp.txt, which is empty if no time is known."""
    file = folder / TIMESTAMP
    try:
        return read_text(file).strip() if file.is_file() and not file.is_symlink() else ""
    except InputError as error:
        return f"({error.cause})"


def time_in(folder: Path) -> datetime | None:
    """When a submission came. As in nbgrader, a time without a zone is in UTC."""
    text = stamp_in(folder)
    return parse_time(text, UTC, by_default=time()) if text else None


def work_of(files: Mapping[str, bytes]) -> str:
    """A digest of a student's own files."""
    digest = hashlib.sha256()
    for name in sorted(files.keys() - {TIMESTAMP, SECRET}):
        if not is_litter(tuple(name.split("/"))):
            digest.update(f"{name}\0{len(files[name])}\0".encode() + files[name])
    return digest.hexdigest()


def work_in(folder: Path) -> str:
    """The same digest, of the files in a folder."""
    files, room = {}, SUBMISSION_SIZE.most
    for entry in list_folder(folder):
        files[entry.path], room = b"", room - entry.size
        with contextlib.suppress(InputError):
            files[entry.path] = b"" if entry.fault or room < 0 else entry.read()
    return work_of(files)


def load_json(file: Path, kind: type[Kind]) -> Kind | None:
    """What a file holds, or None if it is absent or damaged."""
    if file.is_symlink() or not file.is_file():
        return None
    try:
        return msgspec.json.decode(read_bytes(file), type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
