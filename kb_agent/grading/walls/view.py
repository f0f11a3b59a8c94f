"""What students' code may read: the system's programs and this Python, less whatever is private."""

import os
import site
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kb_agent.files.bundled import PACKAGE

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("ld.so.cache", "alternatives", "fonts", "localtime", "matplotlibrc")


class View(NamedTuple):
    """Files and folders. One that is `private` is hidden even inside one that is `shown`."""

    shown: list[Path]
    private: list[Path]
    libraries: list[Path]  # for the import path

    @classmethod
    def without(cls, private: list[Path]) -> "View":
        """The view in which some paths are private, as are the package's own masters."""
        private = [path.resolve() for path in [*private, PACKAGE / "_bundled"]]
        libraries = _libraries(private[:-1])
        python = [sys.prefix, sys.base_prefix, sys.exec_prefix, *_links_to(Path(sys.executable))]
        named = [*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS), *python, *libraries, PACKAGE]
        shown = sorted({Path(str(path)) for path in named})
        return cls([*filter(Path.exists, shown)], [*filter(Path.exists, private)], libraries)

    def readable(self) -> list[Path]:
        """What is shown, in pieces of which none holds anything private."""
        return sorted({piece for path in self.shown for piece in self._pieces(path.resolve())})

    def listable(self) -> list[Path]:
        """The folders that are not readable as a whole, but in which Python looks for modules."""
        shown = {path.resolve() for path in self.shown}
        split = {folder for secret in self.private for folder in secret.parents}
        return sorted({f for f in split if shown & {f, *f.parents}} | {PACKAGE.parent})

    def _pieces(self, path: Path) -> Iterator[Path]:
        if not any(path in secret.parents for secret in self.private):
            yield path
            return
        for child in path.iterdir():
            if child not in self.private and not child.is_symlink():
                yield from self._pieces(child)


def _libraries(private: list[Path]) -> list[Path]:
    """Where this Python finds modules, less the folders that merely happen to be on its path."""
    installed = {Path(path) for path in [*site.getsitepackages(), site.getusersitepackages()]}
    incidental = {Path.cwd(), Path(sys.argv[0]).absolute().parent, Path.home(), PACKAGE.parent}
    incidental |= {parent for path in private for parent in [path, *path.parents]}
    places = dict.fromkeys(Path(entry) for entry in sys.path if Path(entry).is_absolute())
    return [path for path in places if path in installed or path.resolve() not in incidental]


def _links_to(file: Path) -> list[Path]:
    """The links that lead from a file's name to the file itself: a venv's Python is a chain."""
    if not file.is_symlink():
        return [file]
    return [file, *_links_to(Path(os.path.normpath(file.parent / file.readlink())))]
