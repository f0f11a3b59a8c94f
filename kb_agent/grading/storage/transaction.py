"""Changes to several of a course's files that happen together, or not at all.

New content is first written to a scratch folder, which is where a full disk shows itself. Only
renames follow. They are listed in a journal beforehand, so that they can be taken back after a
failure, or by the next command after a kill. The caller holds the course's lock.

The gradebook may change with them. Its commit then also raises a number that SQLite keeps for us,
by which the next command knows whether to keep the renames or to take them back.
"""

import contextlib
import json
import os
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import msgspec
from nbgrader.api import Gradebook
from nbgrader.utils import rmtree
from sqlalchemy import text

from kb_agent.files import InputError, write_whole
from kb_agent.grading.storage.database import file_of

SCRATCH = ".changing"
_JOURNAL = "journal.json"
_REPLACED = "replaced-"  # how the names begin of what was moved out of the course


class _Journal(msgspec.Struct):
    folders: list[str]
    moves: list[tuple[str, str]]
    gradebook: str | None = None
    revision: int = 0  # the gradebook's, once it has been committed


class Transaction:
    """The changes that are to be made."""

    def __init__(self, root: Path) -> None:
        self._root, self._scratch = root, root / SCRATCH
        self._places = (self._scratch / str(number) for number in count())
        self._moves: list[tuple[Path, Path]] = []

    def write(self, file: Path, content: str | bytes, *, private: bool = False) -> None:
        """Make or replace a file."""
        draft = next(self._places)
        _write(draft, content, file, private)
        self.remove(file)
        self._moves.append((draft, file))

    def write_folder(self, folder: Path, files: Mapping[str, bytes], mode: int = 0) -> None:
        """Make a folder that is absent, or that this transaction moves away first.

        A `mode` is for it and its subfolders, and its files get as much of that as suits a file.
        """
        draft = next(self._places)
        draft.mkdir()
        for name, content in files.items():
            _write(draft / name, content, folder / name)
        for path in [draft, *draft.rglob("*")] if mode else ():
            path.chmod(mode if path.is_dir() else mode & 0o666)
        self._moves.append((draft, folder))

    def move(self, path: Path, target: Path) -> None:
        """Move a file or a folder to a place that is free."""
        self._moves.append((path, target))

    def remove(self, path: Path) -> None:
        """Delete a file or a folder, if it is there."""
        if os.path.lexists(path):
            self.move(path, self._scratch / f"{_REPLACED}{len(self._moves)}")

    def apply(self, book: Gradebook | None) -> None:
        """Write the journal, make the moves, and commit the gradebook."""
        absent = sorted({p for _, target in self._moves for p in target.parents if not p.exists()})
        moves = [(self._name(path), self._name(target)) for path, target in self._moves]
        journal = _Journal([self._name(folder) for folder in absent], moves)
        if book and moves and (file := file_of(book.engine.url.render_as_string())):
            book.db.flush()
            journal.gradebook = self._name(file.absolute())
            journal.revision = book.db.scalar(text("PRAGMA user_version")) + 1
        _write(self._scratch / _JOURNAL, json.dumps(msgspec.to_builtins(journal)), self._root)
        for folder in absent:
            folder.mkdir()
        for path, target in self._moves:
            _move(path, target)
        if book:
            if journal.gradebook:
                # Only a write begins a transaction. Outside one, the PRAGMA would commit at once.
                book.db.execute(text("UPDATE course SET id = id WHERE 0"))
                book.db.execute(text(f"PRAGMA user_version = {journal.revision}"))
            book.db.commit()
        (self._scratch / _JOURNAL).unlink()

    def _name(self, path: Path) -> str:
        """Relative if it can be, since a course may be copied before it is next used."""
        return str(path.relative_to(self._root) if path.is_relative_to(self._root) else path)


@contextlib.contextmanager
def transaction(root: Path, book: Gradebook | None = None) -> Iterator[Transaction]:
    """Make the changes when the block ends, together with those that `book` has not committed."""
    try:
        (root / SCRATCH).mkdir(mode=0o700)
        yield (changes := Transaction(root))
        changes.apply(book)
    except BaseException as error:
        if book:
            book.db.rollback()
        if isinstance(error, OSError):
            raise InputError(f"{error.strerror or error}, so nothing was changed", root) from None
        raise
    finally:
        recover(root)


@contextlib.contextmanager
def rehearsal(root: Path) -> Iterator[Transaction]:
    """For a dry run: a transaction that writes nothing, and is never applied."""
    yield _Rehearsal(root)


class _Rehearsal(Transaction):
    def write(self, file: Path, content: str | bytes, *, private: bool = False) -> None:
        pass

    def write_folder(self, folder: Path, files: Mapping[str, bytes], mode: int = 0) -> None:
        pass


def recover(root: Path) -> None:
    """Take back a transaction that did not finish, if there is one, and clear its scratch."""
    scratch = root / SCRATCH
    if (scratch / _JOURNAL).is_file():
        try:
            journal = msgspec.convert(json.loads((scratch / _JOURNAL).read_bytes()), _Journal)
        except (ValueError, msgspec.ValidationError):
            if any(scratch.glob(f"{_REPLACED}*")):  # nothing says where these belong
                cause = "a command was cut short, and its journal is damaged: put back what you"
                raise InputError(f"{cause} need of this folder, and delete it", scratch) from None
        else:
            if not _was_committed(root, journal):
                _take_back(root, journal)
        (scratch / _JOURNAL).unlink()
    if scratch.is_dir():
        rmtree(str(scratch))


def _was_committed(root: Path, journal: _Journal) -> bool:
    if journal.gradebook is None or not (root / journal.gradebook).is_file():
        return False
    try:
        with contextlib.closing(sqlite3.connect(root / journal.gradebook)) as database:
            return bool(database.execute("PRAGMA user_version").fetchone()[0] >= journal.revision)
    except sqlite3.Error as error:
        raise InputError(f"the gradebook cannot be used: {error}", root) from None


def _take_back(root: Path, journal: _Journal) -> None:
    for path, target in reversed(journal.moves):
        if os.path.lexists(root / target) and not os.path.lexists(root / path):
            _move(root / target, root / path)
    for folder in reversed(journal.folders):
        with contextlib.suppress(OSError):  # it was never made, or is in use by now
            (root / folder).rmdir()


def _write(draft: Path, content: str | bytes, known_as: Path, private: bool = False) -> None:
    try:
        write_whole(draft, content, private=private)
    except InputError as error:
        raise InputError(f"{error.cause}, so nothing was changed", known_as) from None


def _move(path: Path, target: Path) -> None:
    """A rename; or, between two disks, a copy that appears whole before its original goes."""
    if path.parent.stat().st_dev == target.parent.stat().st_dev:
        path.rename(target)
        return
    arriving, leaving = target.with_name(".arriving"), path.with_name(".leaving")
    try:
        (shutil.copytree if path.is_dir() else shutil.copy2)(path, arriving)
        arriving.rename(target)
        path.rename(leaving)
    finally:
        for rest in (arriving, leaving):
            shutil.rmtree(rest, ignore_errors=True) if rest.is_dir() else rest.unlink(True)
