"""An nbgrader course on disk: its settings, its folders and its gradebook.

The folders are those of "The philosophy and the approach" in nbgrader's user guide: by default,
the work of one step lies in STEP/STUDENT/ASSIGNMENT.

>>> from kb_agent.files.bundled import bundled
>>> course = Course(bundled("course"))
>>> course.assignment_called("Ex0")
'ex0'
>>> course.folder("submitted", "ex0", "ada").relative_to(course.root).as_posix()
'submitted/ada/ex0'
"""

import logging
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from traceback import extract_tb
from zoneinfo import ZoneInfo

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook, InvalidEntry
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError, OperationalError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from kb_agent.files import InputError, excerpt
from kb_agent.files.litter import is_litter
from kb_agent.grading.storage.database import GRADEBOOK, file_of, fill_if_empty, url_of
from kb_agent.grading.storage.secrecy import CONFIG as CONFIG
from kb_agent.grading.storage.secrecy import close_to_others, ignore
from kb_agent.grading.storage.seed import SEED_FILE
from kb_agent.grading.storage.transaction import SCRATCH, recover

LOCK = ".lock"
_STEPS = ("source", "submitted", "autograded", "feedback")  # nbgrader lets a course rename these
_FOLDERS = ("superseded", "results", "decisions")
_OTHER_SECRETS = (SEED_FILE, "teaching-notes.md", "roster.json", "tournament")

# nbgrader logs what it then raises, and we report that in one line.
QUIET = logging.Logger("kb_agent.grading", logging.CRITICAL + 1)


class Course:
    """The course that `folder` is, or lies in."""

    def __init__(self, folder: str | PathLike[str] = ".") -> None:
        home = _home(Path(folder))
        self.config = Config({"CourseDirectory": {"root": str(home)}})
        for place in [*(Path(p).absolute() for p in reversed(jupyter_config_path())), home]:
            if (place / CONFIG).is_file():
                self.config.merge(_settings(place / CONFIG))
        self.root: Path = home / self.config.CourseDirectory.root
        self.config.CourseDirectory.root = str(self.root)
        self.config.CourseDirectory.setdefault("db_url", url_of(self.root / GRADEBOOK))
        self.layout = CourseDirectory(config=self.config)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where a step such as "source", "submitted" or "feedback" keeps an assignment."""
        name = getattr(self.layout, f"{step}_directory", step)
        return Path(self.layout.format_path(name, student, assignment))

    def assignments(self) -> list[str]:
        """The names of the assignments that have masters."""
        names = self._matches(self.folder("source", "*"))
        return [name for name in names if self.masters(name)]

    def masters(self, assignment: str) -> list[Path]:
        """The instructor's notebooks of an assignment."""
        found = self.folder("source", assignment).glob("*.ipynb")
        return sorted(path for path in found if not is_litter((path.name,)))

    def assignment_called(self, name: str) -> str:
        """An assignment's name as the course spells it: Ex0 is ex0."""
        known = self.assignments()
        for candidate in sorted(known, key=lambda other: other != name):
            if candidate.casefold() == name.rstrip("/\\").casefold():
                return candidate
        choices = ", ".join(known) or "none"
        raise InputError(f"no assignment is called {excerpt(name)}; it has {choices}", self.root)

    def submitters(self, assignment: str) -> list[str]:
        """The students who have a folder for the assignment in submitted/."""
        students = self._matches(self.folder("submitted", assignment, "*"))
        for student in students:
            if student.encode(errors="replace").decode() != student:
                cause = f"rename the folder {student!a} in submitted/: its name is not UTF-8"
                raise InputError(cause, self.root)
        return students

    @property
    def timezone(self) -> ZoneInfo:
        """The zone of every time that names none: the course's setting, nbgrader's, or UTC."""
        names = (self.config[part].get("timezone") for part in ("Term", "NbGraderAPI", "Exchange"))
        return zone_called(next(filter(None, names), "UTC"), self.root / CONFIG)

    @property
    def secrets(self) -> list[Path]:
        """The files and folders that hold solutions, the seed, or students' work and scores."""
        others = [self._database, *(self.root / name for name in _OTHER_SECRETS)]
        return [*self._private_folders, *filter(None, others)]

    @property
    def is_read_only(self) -> bool:
        """Whether it cannot be changed, as an archived course cannot."""
        return not os.access(self.root, os.W_OK)

    @contextmanager
    def lock(self, *, dry_run: bool = False) -> Iterator[None]:
        """Have the course to ourselves, after any other command that has it. Locks may nest.

        The operating system releases the lock of a command that is killed, and whatever that
        command had half changed is taken back here.
        """
        if self.is_read_only:
            if (self.root / SCRATCH).exists():
                cause = "a command was cut short in this course, which is read-only: use a copy"
                raise InputError(cause, self.root)
            yield
            return
        lock = FileLock(self.root.resolve() / LOCK, is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another kb-agent command to finish in this course.", file=sys.stderr)
            lock.acquire()
        try:
            if lock.lock_counter == 1:
                recover(self.root)
                if not dry_run:
                    self._keep_secrets()
            yield
        finally:
            lock.release()

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """nbgrader's gradebook, open."""
        url, course_id = self.layout.db_url, self.layout.course_id or "default_course"
        try:
            with _alembic_on_path():
                if self._database and self._database.is_file() and self.is_read_only:
                    url = url_of(Path(self._working_copy.name, GRADEBOOK))
                elif self._database == self.root / GRADEBOOK:
                    fill_if_empty(self.root / GRADEBOOK, course_id)
                book = Gradebook(url, course_id)
            with book:
                yield book
        except DatabaseError as error:
            raise InputError(f"the gradebook cannot be used: {error.orig}", self.root) from None
        except InvalidEntry as error:  # nbgrader also calls a failure to write by this name
            if not isinstance(cause := error.__context__, OperationalError):
                raise
            raise InputError(f"the gradebook cannot be used: {cause.orig}", self.root) from None

    @property
    def _database(self) -> Path | None:
        file = file_of(self.layout.db_url)
        return file and file.absolute()

    @property
    def _private_folders(self) -> list[Path]:
        steps = [getattr(self.layout, f"{step}_directory") for step in _STEPS]
        return [self.root / name for name in (*steps, *_FOLDERS)]

    @cached_property
    def _working_copy(self) -> tempfile.TemporaryDirectory[str]:
        """A folder with a copy of the gradebook: even an export works out late penalties in it."""
        folder = tempfile.TemporaryDirectory(prefix="kb-agent-")
        shutil.copyfile(str(self._database), Path(folder.name, GRADEBOOK))
        return folder

    def _keep_secrets(self) -> None:
        """Every command sees to this, since a copy or a clone of a course may have lost it."""
        passing = (LOCK, SCRATCH, f"{GRADEBOOK}-journal", "exchange")
        ignore(self.root, [*self.secrets, *(self.root / name for name in passing)])
        for folder in self._private_folders:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in self.secrets:
            close_to_others(path)

    @staticmethod
    def _matches(pattern: Path) -> list[str]:
        """The names that make a folder of `pattern` when they stand for its "*"."""
        at = len(pattern.parts) - 1 - pattern.parts[::-1].index("*")
        parent, rest = Path(*pattern.parts[:at]), pattern.parts[at + 1 :]
        names = [path.name for path in parent.glob("*") if path.joinpath(*rest).is_dir()]
        return sorted(name for name in names if not is_litter((name,)))


def zone_called(name: object, file: Path | None = None) -> ZoneInfo:
    """A time zone, by its name in the IANA database."""
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        cause = f"{excerpt(str(name))} is not a time zone, as America/New_York or Europe/Paris is"
        raise InputError(cause, file) from None


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    """Run an instructor's code as nbgrader does: in the course's folder, which it can import from.

    What it imported from there is forgotten afterward, as another course may use the same names.
    """
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        for name in set(sys.modules) - before:
            origin = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
            package = folder / name.partition(".")[0]
            if Path(origin).is_relative_to(package) or origin == f"{package}.py":
                del sys.modules[name]
        sys.path.remove(str(folder))
        sys.path_importer_cache.pop(str(folder), None)


@contextmanager
def _alembic_on_path() -> Iterator[None]:
    """nbgrader runs `alembic` to make a gradebook, and our environment may not be activated."""
    before = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), before])
    try:
        yield
    finally:
        os.environ["PATH"] = before


def _home(folder: Path) -> Path:
    """The nearest folder, from `folder` upward, that has a course's settings."""
    if not folder.is_dir():
        raise InputError("there is no such folder", folder)
    for place in [folder.resolve(), *folder.resolve().parents]:
        if (place / CONFIG).is_file():
            return place
    cause = f"this is not a course: it has no {CONFIG}; `kb-agent course init` makes one"
    raise InputError(cause, folder.resolve())


def _settings(file: Path) -> Config:
    """What a config file sets. It is the instructor's Python, so anything may go wrong."""
    try:
        with inside(file.parent):
            config: Config = PyFileConfigLoader(str(file)).load_config()
    except SyntaxError as error:
        raise InputError(error.msg, file, error.lineno) from None
    except Exception as error:
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == str(file)]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(cause, file, lines[-1] if lines else None) from None
    return config
