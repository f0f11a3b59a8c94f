"""Finds the files in a download, through whatever folders and zips are wrapped around them.

A folder or a zip is either one student's or a wrapper. A system's names inside it prove that it is
a wrapper; without them, we go by the roster and by how many names it holds.
"""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from kb_agent.files import InputError, Limit, excerpt
from kb_agent.files.litter import is_litter
from kb_agent.grading.intake.file_names import (
    from_pattern,
    from_system,
    has_title,
    is_for_a_class,
    read_name,
    read_together,
    telling_words,
)
from kb_agent.grading.lms import SYSTEMS
from kb_agent.grading.lms.system import Upload
from kb_agent.grading.storage.archives import (
    ARCHIVE_DEPTH,
    SUBMISSION_SIZE,
    Entry,
    Fault,
    file_entry,
    list_folder,
    list_zip,
    open_zip,
)
from kb_agent.notebook.matching.match_files import is_notebook

DOWNLOAD_FILES = Limit("the number of files in a download", 100_000, "files")
INNER_ARCHIVES = Limit("the size of the class's zips inside a download", 1_000_000_000, "bytes")

_WRAPPERS = 12  # how many folders deep, and into how many zips, we look for a class


class DownloadError(Exception):
    """The download itself cannot be read, which is no student's doing."""


@dataclass
class _Item:
    """A file, or a folder with all that is in it."""

    name: str
    entries: list[Entry]  # their paths start with the name
    zips: int = 0  # how many it lies in

    @property
    def is_file(self) -> bool:
        return self.entries[0].path == self.name

    @property
    def is_zip(self) -> bool:
        return self.is_file and self.name.lower().endswith(".zip")

    @property
    def holds_work(self) -> bool:
        return any(_may_be_work(entry.path) for entry in self.entries)


@dataclass
class Download:
    """Lists a download. Its files can be read until `opened` is closed."""

    opened: ExitStack
    titles: list[str]  # of the assignment, and then of its notebooks
    knows: Callable[[str], bool]  # whether a name is that of a student on the roster
    pattern: re.Pattern[str] | None = None
    sent: list[Upload] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why each is nobody's
    _count: int = 0
    _held: int = 0  # bytes of the class's zips, in memory
    _looks: int = 0  # zips that were opened to judge the present item

    def read(self, path: Path) -> None:
        """Fill `sent` and `skipped` from a folder, a class's zip or one student's file."""
        if not path.exists():
            raise InputError("there is no such file or folder", path)
        if path.is_dir():
            items = self._items(self._listed(list_folder(path), path), 0)
        else:
            items = [
                _Item(entry.path, [entry]) for entry in [file_entry(path.resolve(), path.name)]
            ]
            if items[0].is_zip and not from_system(items[0].entries[0]):
                open_zip(path, str(path)).close()  # a download that was cut short is said to be
        if self.pattern:
            entries = [entry for item in items for entry in item.entries]
            self._by_pattern(
                self.pattern, entries, 0, open_first=items[0].is_zip and path.is_file()
            )
        else:
            self._by_names(items, 0, given=path.is_file())
            self.sent = read_together(self.sent, self.titles, self.knows)

    def _by_names(self, items: list[_Item], depth: int, given: bool = False) -> None:
        alone = sum(item.holds_work for item in items) == 1
        for item in items:
            self._looks = 0
            if not from_system(item.entries[0]) and self._is_wrapper(item, depth, alone, given):
                self._by_names(self._inside(item, self.opened), depth + 1)
                continue
            for entry in item.entries:
                sent = read_name(entry, self.titles)
                if sent.system or not (why := self._why_nobodys(item, sent.student)):
                    self.sent.append(_guarded(sent))
                elif not any(entry.path in system.own_files for system in SYSTEMS):
                    self.skipped[entry.path] = why

    def _why_nobodys(self, item: _Item, student: str) -> str | None:
        if not student or (is_for_a_class(student) and not self.knows(student)):
            return "its name does not say whose it is"
        titled = any(title.casefold() in item.name.casefold() for title in self.titles)
        if item.is_file and not item.holds_work and not titled:
            return "it is not a notebook or a zip"
        return None

    def _is_wrapper(self, item: _Item, depth: int, alone: bool, given: bool = False) -> bool:
        """`alone` says that no other work lies beside it; `given`, that it is the download."""
        if depth >= _WRAPPERS or not item.holds_work:
            return False
        with ExitStack() as looking:
            everything = self._inside(item, looking)
            inner = [each for each in everything if each.holds_work]
            own = read_name(item.entries[0], self.titles).student
            known = bool(own) and self.knows(own)
            nameless = not known and (not own or is_for_a_class(own))
            if nameless and not inner:  # the only upload may be a doctor's note
                return any(from_system(each.entries[0]) for each in everything)
            stamped = [sent for each in inner if (sent := from_system(each.entries[0]))]
            if len({(each.student, each.user) for each in stamped}) > 1:
                return True
            if known:
                return False
            if stamped and (system := stamped[0].system):
                evident = alone or system.is_unmistakable(stamped[0])
                return nameless or (evident and len(stamped) == len(inner))
            names = {each.name: self._student(each) for each in inner if self._student(each)}
            if sum(map(self.knows, set(names.values()))) > (0 if alone else 1):
                return True
            if nameless and names:
                return True
            if alone and self._has_several(inner, names):
                return True
            lone = alone and len(inner) == 1
            if any(self._is_wrapper(each, depth + 1, lone) for each in inner):
                return alone or nameless or any(self._has_stamps(each) for each in inner)
            others = {name for name in names.values() if name.casefold() != own.casefold()}
            if given and lone and others and not has_title(item.name, self.titles):
                if inner[0].is_file:
                    return inner[0].is_zip or has_title(inner[0].name, self.titles)
                cause = f"cannot tell whether this is the work of {excerpt(own)} or of "
                cause += f"{excerpt(min(others))}; call it STUDENT_{self.titles[0]}.zip"
                raise InputError(cause, item.name)
            return False

    def _has_several(self, inner: list[_Item], names: dict[str, str]) -> bool:
        """Whether the names are of several students, and not of one student's several notebooks."""
        bare = {e.name for e in inner if is_notebook(e.name) and not has_title(e.name, self.titles)}
        if len({student for name, student in names.items() if name not in bare}) > 1:
            return True
        return len(names) == len(inner) and len(set(names.values())) >= max(2, len(self.titles))

    def _has_stamps(self, item: _Item) -> bool:
        """Whether a system's names lie anywhere below a folder."""
        tails = (e._replace(path=tail) for e in item.entries for tail in _tails(e.path))
        return any(_may_be_work(entry.path) and from_system(entry) for entry in tails)

    def _student(self, item: _Item) -> str:
        """The student that an item's name may stand for: not one such as "old" or "Copy of"."""
        student = read_name(item.entries[0], self.titles).student
        telling = telling_words(item.name, self.titles, is_file=item.is_file)
        return student if student and (telling or self.knows(student)) else ""

    def _by_pattern(
        self, pattern: re.Pattern[str], entries: list[Entry], zips: int, open_first: bool = False
    ) -> None:
        """Each path is tried whole, and then without each wrapping folder in turn."""
        for entry in entries:
            tries = (from_pattern(entry._replace(path=p), pattern) for p in _tails(entry.path))
            sent = next((each for each in tries if each and each.student), None)
            item = _Item(entry.path, [entry], zips)
            if item.is_zip and (open_first or not sent):
                inner = [e for each in self._inside(item, self.opened) for e in each.entries]
                before, skipped = len(self.sent), dict(self.skipped)
                self._by_pattern(pattern, inner, zips + 1)
                if len(self.sent) > before:
                    continue
                self.skipped = skipped
            if sent:
                self.sent.append(_guarded(sent))
            else:
                self.skipped[entry.path] = "the pattern does not fit its name"

    def _inside(self, item: _Item, opened: ExitStack) -> list[_Item]:
        """What is in a folder or a zip. A zip that does not open is left to be refused later."""
        if not item.is_file:
            inner = [entry._replace(path=entry.path.partition("/")[2]) for entry in item.entries]
            return self._items(inner, item.zips)
        entry, keep = item.entries[0], opened is self.opened
        large = entry.file is None and entry.size > SUBMISSION_SIZE.most
        if not item.is_zip or entry.fault or large or item.zips >= ARCHIVE_DEPTH.most:
            return []
        self._looks += not keep
        if not keep and self._looks > _WRAPPERS:
            return []
        try:
            archive = opened.enter_context(open_zip(entry.file or io.BytesIO(entry.read()), ""))
        except InputError:
            return []
        self._held += entry.size if keep and entry.file is None else 0
        INNER_ARCHIVES.check(self._held, item.name)
        return self._items(self._listed(list_zip(archive), item.name, keep), item.zips + 1)

    def _listed(
        self, listing: Iterator[Entry], place: str | Path, keep: bool = True
    ) -> list[Entry]:
        entries = list(islice(listing, DOWNLOAD_FILES.most + 1))
        if keep:
            self._count += len(entries)
            DOWNLOAD_FILES.check(self._count, place)
            self.skipped |= {e.path: f"it {e.fault}" for e in entries if _escapes(e)}
        return [e for e in entries if not _escapes(e) and not is_litter(tuple(e.path.split("/")))]

    @staticmethod
    def _items(entries: list[Entry], zips: int) -> list[_Item]:
        parts = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.path):
            parts[entry.path.partition("/")[:2]].append(entry)
        return [_Item(name, inner, zips) for (name, _), inner in parts.items() if name]


def _guarded(sent: Upload) -> Upload:
    """A file that we cannot get out of the download must not count against its student."""
    return sent._replace(entry=sent.entry._replace(read=partial(_read, sent.entry)))


def _read(entry: Entry) -> bytes:
    try:
        return entry.read()
    except InputError as error:
        raise DownloadError(str(error)) from None


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(min(len(parts), _WRAPPERS))]


def _may_be_work(path: str) -> bool:
    return is_notebook(path) or path.lower().endswith(".zip")


def _escapes(entry: Entry) -> bool:
    return entry.fault is Fault.ESCAPES
