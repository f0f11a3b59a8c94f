"""Reads a student's files, from folders and zip archives, trusting none of their names or sizes."""

import contextlib
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from kb_agent.files import InputError, Limit, excerpt, read_bytes
from kb_agent.files.litter import is_litter
from kb_agent.notebook.cells import SUBMISSION_SIZE as SUBMISSION_SIZE

SUBMISSION_FILES = Limit("the number of files in a submission", 2_000, "files")
ARCHIVE_DEPTH = Limit("the nesting of a submission's archives", 3, "archives")
PATH_LENGTH = Limit("a path in a submission", 500, "characters")

Files = dict[str, bytes]  # by relative path, with "/"

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


class Fault(StrEnum):
    """Why a file must not be read."""

    SPECIAL = "is a link or a special file"
    ESCAPES = "has a path that leaves the folder"
    LINK = "is a link"
    ENCRYPTED = "needs a password"
    ODD_COMPRESSION = "is not compressed in the ordinary way (Deflate)"


class Entry(NamedTuple):
    """A file that has been listed but not yet read."""

    path: str
    size: int
    read: Callable[[], bytes]
    fault: Fault | None = None
    file: Path | None = None  # if it is on disk
    packed: datetime | None = None  # its date, if it is in an archive


def list_folder(folder: Path) -> Iterator[Entry]:
    """The files below a folder. Links are listed, and never followed."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter((name,)))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for name in sorted(files) + links:
            yield file_entry(Path(parent, name), Path(parent, name).relative_to(folder).as_posix())


def file_entry(file: Path, name: str) -> Entry:
    """One file on disk, to be known as `name`."""
    facts = file.lstat()
    fault = None if stat.S_ISREG(facts.st_mode) else Fault.SPECIAL
    read = partial(read_bytes, file, SUBMISSION_SIZE)
    return Entry(_tidy(name), facts.st_size, read, fault, file)


def open_zip(source: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """An archive, open."""
    try:
        return zipfile.ZipFile(source)
    except _DAMAGE:
        raise InputError("this is not a zip archive, or it is cut short", name) from None


def list_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """The files in an archive."""
    for member in archive.infolist():
        path = _member_name(member)
        if (fault := _fault(member, path)) or not path.endswith("/"):
            read = partial(_read_member, archive, member)
            name = path if fault else _tidy(path)
            yield Entry(name, member.file_size, read, fault, packed=_date(member))


def unpack(entries: Iterable[Entry]) -> Files:
    """One student's files, with each archive's opened in a folder of its name, and no litter."""
    unpacker = _Unpacker()
    unpacker.take(entries, None, 0)
    return unpacker.files


class _Unpacker:
    """Counts across all of a submission's archives, so that nesting gains nothing."""

    def __init__(self) -> None:
        self.files: Files = {}
        self._size = self._count = 0

    def take(self, entries: Iterable[Entry], archive: str | None, depth: int) -> None:
        ARCHIVE_DEPTH.check(depth, archive)
        for entry in entries:
            if entry.fault:
                raise InputError(f"{excerpt(entry.path, 80)} {entry.fault}", archive)
            if not entry.path or is_litter(tuple(entry.path.split("/"))):
                continue
            path = entry.path if archive is None else f"{archive[:-4] or 'zip'}/{entry.path}"
            self._size, self._count = self._size + entry.size, self._count + 1
            SUBMISSION_SIZE.check(self._size, archive or path)
            SUBMISSION_FILES.check(self._count, archive or path)
            PATH_LENGTH.check(len(path), archive)
            if path.lower().endswith(".zip"):
                with open_zip(io.BytesIO(entry.read()), path) as inner:
                    self.take(list_zip(inner), path, depth + 1)
            else:
                self.files[free_name(path, self.files)] = entry.read()


def free_name(path: str, files: Files) -> str:
    """`path`, or a place for it that no other file has, even where case does not count."""
    taken = {name.casefold() for name in files}
    place, number = path, 1
    while place.casefold() in taken:
        number += 1
        place = f"copy-{number}/{path}"
    return place


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _date(member: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*member.date_time) if member.date_time[0] > 1980 else None
    except ValueError:
        return None


def _fault(member: zipfile.ZipInfo, path: str) -> Fault | None:
    if re.match(r"/|[A-Za-z]:", path) or ".." in path.split("/"):
        return Fault.ESCAPES
    if stat.S_IFMT(member.external_attr >> 16) == stat.S_IFLNK:
        return Fault.LINK
    if member.flag_bits & _ENCRYPTED:
        return Fault.ENCRYPTED
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Fault.ODD_COMPRESSION  # others unpack without a bound
    return None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that the archive declared, which is the size that was checked."""
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _DAMAGE:
        raise InputError("this file is damaged in its archive", member.filename) from None


def _tidy(path: str) -> str:
    """A path that every file system can hold."""
    path = unicodedata.normalize("NFC", path.encode("utf-8", "replace").decode())
    parts = re.sub(r'[\x00-\x1f:*?"<>|\\]', "_", path).split("/")
    return "/".join(part for part in parts if part not in ("", "."))
