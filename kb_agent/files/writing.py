"""Files are written whole or not at all.

>>> from tempfile import TemporaryDirectory
>>> with TemporaryDirectory() as folder:
...     write_whole(Path(folder, "plans", "a.txt"), "(press)")
...     Path(folder, "plans", "a.txt").read_text()
'(press)'
"""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from kb_agent.files.errors import InputError


def write_whole(path: str | PathLike[str], content: str | bytes, *, private: bool = False) -> None:
    """Write a file, text as UTF-8, so that an interruption leaves what was there before.

    A `private` one is at no moment readable by anyone but its owner.
    """
    write_together({Path(path): content}, private=private)


def write_together(files: Mapping[Path, str | bytes], *, private: bool = False) -> None:
    """Write files that belong together. None takes its place until all are safely on the disk."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            data = content.encode("utf-8", "replace") if isinstance(content, str) else content
            if path.exists() and not path.is_file():
                path.write_bytes(data)  # a pipe or a device, such as /dev/stdout, must stay one
            else:
                drafts[path] = _draft_of(_real(path))
                _write_draft(drafts[path], path, data, private)
        for path, draft in drafts.items():
            draft.replace(_real(path))
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _draft_of(file: Path) -> Path:
    """Always the same name, so that the next write clears away what a killed one left."""
    return file.with_name(f".{hashlib.sha256(os.fsencode(file.name)).hexdigest()[:12]}.part")


def _write_draft(draft: Path, target: Path, data: bytes, private: bool) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    draft.touch(0o600 if private else 0o666, exist_ok=False)
    with draft.open("wb") as file:
        if not private:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
