"""Changes to several of a course's files that happen together, or not at all.

New content is first written to a scratch folder, which is where a full disk shows itself. Only
renames follow. They are listed in a journal beforehand, so that they can be taken back after a
failure, or by the next command after a kill. The caller holds the course's lock.
"""

import contextlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path

from nbgrader.utils import rmtree

from kb_agent.files import InputError, write_whole

SCRATCH = ".changing"
_JOURNAL = "journal.json"


class Transaction:
    """The changes that are to be made."""

    def __init__(self, root: Path) -> None:
        self._root, self._scratch = root, root / SCRATCH
        self._places = (self._scratch / str(number) for number in count())
        self._moves: list[tuple[Path, Path]] = []

    def write(self, file: Path, content: str | bytes, *, private: bool = False) -> None:
        """Make or replace a file."""
        draft = next(self._places)
        _write(draft, content, file)
        if private:
            draft.chmod(0o600)
        self.remove(file)
        self._moves.append((draft, file))

    def write_folder(self, folder: Path, files: Mapping[str, bytes]) -> None:
        """Make a folder that is absent, or that this transaction moves away first."""
        draft = next(self._places)
        draft.mkdir()
        for name, content in files.items():
            _write(draft / name, content, folder / name)
        self._moves.append((draft, folder))

    def move(self, path: Path, target: Path) -> None:
        """Move a file or a folder to a place that is free."""
        self._moves.append((path, target))

    def remove(self, path: Path) -> None:
        """Delete a file or a folder, if it is there."""
        if os.path.lexists(path):
            self.move(path, next(self._places))

    def apply(self) -> None:
        """Write the journal, and then make the moves."""
        absent = sorted({p for _, target in self._moves for p in target.parents if not p.exists()})
        journal = {
            "folders": [self._name(folder) for folder in absent],
            "moves": [[self._name(path) for path in move] for move in self._moves],
        }
        _write(self._scratch / _JOURNAL, json.dumps(journal), self._root)
        for folder in absent:
            folder.mkdir(mode=0o700 if folder.name == "superseded" else 0o777)
        for path, target in self._moves:
            _move(path, target)

    def _name(self, path: Path) -> str:
        """Relative if it can be, since a course may be copied before it is next used."""
        return str(path.relative_to(self._root) if path.is_relative_to(self._root) else path)


@contextlib.contextmanager
def transaction(root: Path, commit: Callable[[], None] = lambda: None) -> Iterator[Transaction]:
    """Make the changes when the block ends, and keep them only if `commit` then succeeds."""
    try:
        (root / SCRATCH).mkdir(mode=0o700)
        yield (changes := Transaction(root))
        changes.apply()
        commit()
        (root / SCRATCH / _JOURNAL).unlink()
    except OSError as error:
        raise InputError(f"{error.strerror or error}, so nothing was changed", root) from None
    finally:
        roll_back(root)


@contextlib.contextmanager
def rehearsal(root: Path) -> Iterator[Transaction]:
    """For a dry run: a transaction that writes nothing, and is never applied."""
    yield _Rehearsal(root)


class _Rehearsal(Transaction):
    def write(self, file: Path, content: str | bytes, *, private: bool = False) -> None:
        pass

    def write_folder(self, folder: Path, files: Mapping[str, bytes]) -> None:
        pass


def roll_back(root: Path) -> None:
    """Take back a transaction that did not finish, if there is one, and clear its scratch."""
    scratch = root / SCRATCH
    if (scratch / _JOURNAL).is_file():
        journal = json.loads((scratch / _JOURNAL).read_bytes())
        for path, target in reversed(journal["moves"]):
            if os.path.lexists(root / target) and not os.path.lexists(root / path):
                _move(root / target, root / path)
        for folder in reversed(journal["folders"]):
            with contextlib.suppress(OSError):  # it was never made, or is in use by now
                (root / folder).rmdir()
        (scratch / _JOURNAL).unlink()
    if scratch.is_dir():
        rmtree(str(scratch))


def _write(draft: Path, content: str | bytes, known_as: Path) -> None:
    try:
        write_whole(draft, content)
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
