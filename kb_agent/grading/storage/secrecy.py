"""What holds solutions, the seed or students' scores is its owner's alone, and git ignores it."""

import contextlib
import os
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path, PurePosixPath

from kb_agent.files import InputError, write_whole

CONFIG = "nbgrader_config.py"  # the file that makes a folder a course
PRIVATE = "private"  # a folder beside a master, for the grader alone

_HEADING = "# Solutions, the seed and students' work. A line such as !/source lets git have one.\n"


def is_private(name: str) -> bool:
    """Whether a file of an assignment lies in a private/ folder, at any depth."""
    return PRIVATE in PurePosixPath(name.casefold()).parts[:-1]


def write_private(path: str | PathLike[str], content: str | bytes) -> None:
    """Write a file whole, for its owner only. If it lies in a course, git is told to ignore it."""
    _ignore_if_in_a_course(Path(path))
    write_whole(path, content, private=True)


def private_folder(folder: Path) -> Path:
    """Make a folder for its owner only, and ignored by git. One that is there keeps its mode."""
    _ignore_if_in_a_course(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"this folder cannot be made: {error.strerror}", folder) from None
    return folder


def close_to_others(path: Path) -> None:
    """Shut a file or a folder that everyone may enter. One that only a group shares is left so."""
    with contextlib.suppress(OSError):  # it is absent, or a colleague's
        if (mode := path.stat().st_mode) & 0o007:
            path.chmod(mode & 0o700)


def ignore(root: Path, paths: Iterable[Path]) -> None:
    """Add to a course's .gitignore those paths that it does not mention yet."""
    file = root / ".gitignore"
    text = os.fsdecode(file.read_bytes()) if file.is_file() else _HEADING
    mentioned = {line.removeprefix("!").rstrip("/") for line in text.splitlines()}
    names = [path.relative_to(root) for path in paths if root in path.parents]
    new = [_pattern(n) for n in names if mentioned.isdisjoint(map(_pattern, [n, *n.parents[:-1]]))]
    if new:
        write_whole(file, os.fsencode("\n".join([*text.splitlines(), *new, ""])))


def _pattern(name: Path) -> str:
    """The line of a .gitignore that means this one path."""
    return "/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", name.as_posix()).replace("\n", "?")


def _ignore_if_in_a_course(path: Path) -> None:
    path = Path(os.path.realpath(path))
    if root := next((folder for folder in path.parents if (folder / CONFIG).is_file()), None):
        ignore(root, [path])
