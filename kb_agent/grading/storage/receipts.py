"""What is known of how and when a submission came, kept in small files beside it."""

import contextlib
import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime, time, tzinfo
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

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
    text: str = ""  # that of what the student wrote in them
    source: str = ""  # the part of its name in the download that says whose it is
    uploader: tuple[str, str, dict[str, str]] | None = None  # the id, name and ids in that name
    resent: bool = False  # a later upload changed no answer, so a system has that one's time
    first_upload: int = 0  # the number of the upload that brought the answers, if it was resent
    at_most: bool = False  # `stamp` is such a time, and the answers may have come earlier
    ruled_out: bool = False  # the instructor replaced it, or it was another student's

    @property
    def upload(self) -> int:
        """The system's number for the upload, which is higher for a later one; or else 0."""
        number = (self.reply_name or "").rpartition("_")[2]
        return int(number) if number.isdecimal() else 0


class Arrival(msgspec.Struct, frozen=True, omit_defaults=True):
    """When some answers came, as far as that is known."""

    time: datetime | None = None
    late: bool | None = None  # what the system says, if it gives only that
    at_most: bool = False  # they came at `time` or before
    upload: int = 0  # the system's number for the upload
    problem: str = ""  # why the time cannot be read
    exchange: str = ""  # differs for each upload to nbgrader's exchange

    @staticmethod
    def first(copies: "list[Arrival]") -> "Arrival":
        """When some answers first came, of which there are several copies."""
        timed = sorted((each for each in copies if each.time), key=lambda each: each.time or 0)
        untimed = [each for each in copies if not each.time]
        if on_time := [each for each in untimed if each.late is False]:
            return on_time[0]
        if not timed:
            return untimed[0]
        return replace(timed[0], at_most=any(untimed) or any(each.at_most for each in timed))

    def unless_resent(self, before: "Arrival") -> "Arrival":
        """That of answers which came `before`, and may have been sent to the exchange again."""
        is_resent = self.exchange and before.exchange not in ("", self.exchange)
        return self.first([before, self]) if is_resent else self


def arrival_in(folder: Path, zone: tzinfo) -> Arrival:
    """What a submission's files say of when it came. `zone` is the course's."""
    receipt, secret = receipt_in(folder), folder / SECRET
    says_late = receipt.late if receipt.late or receipt.reply_name else None
    is_bound = receipt.at_most and stamp_in(folder) == receipt.stamp
    arrival = Arrival(
        late=says_late, at_most=is_bound, upload=receipt.first_upload or receipt.upload
    )
    try:
        if not receipt.work and secret.is_file() and not secret.is_symlink():
            arrival = replace(arrival, exchange=hashlib.sha256(read_bytes(secret)).hexdigest())
        return replace(arrival, time=time_in(folder, zone))
    except InputError as error:
        return replace(arrival, problem=f"{TIMESTAMP} holds no time: {error.cause}")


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


def time_in(folder: Path, zone: tzinfo = UTC) -> datetime | None:
    """When a submission came. As in nbgrader, a time without a zone is in UTC."""
    text = stamp_in(folder)
    return parse_time(text, UTC, by_default=time(), nearby=zone) if text else None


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
