"""`course init`: from an empty folder to a course that nbgrader can run."""

import re
import secrets
from os import PathLike
from pathlib import Path

from kb_agent.files import InputError, excerpt, read_text, write_whole
from kb_agent.files.bundled import bundled
from kb_agent.grading.course import CONFIG, LOCK, Course, zone_called
from kb_agent.grading.masters.registering import register
from kb_agent.grading.masters.versions import notebook_text, versions
from kb_agent.grading.roster import ROSTER_FILE
from kb_agent.grading.setup.lessons import LESSONS_FILE, Lessons, files_in, lessons_in
from kb_agent.grading.setup.releasing import may_be_released, release
from kb_agent.grading.storage.seed import SEED_FILE
from kb_agent.grading.storage.transaction import SCRATCH, transaction

_PRIVATE_FOLDERS = ("source", "submitted", "superseded", "autograded", "results", "feedback")
NOT_FOR_GIT = (
    *(SEED_FILE, "gradebook.db", ROSTER_FILE, LOCK, SCRATCH, "exchange", "tournament"),
    *_PRIVATE_FOLDERS[1:],
)


def init_course(
    folder: str | PathLike[str],
    course_id: str | None = None,
    masters: str | PathLike[str] | None = None,
    *,
    timezone: str | None = None,
) -> list[str]:
    """Make whatever a course in `folder` still lacks, and list the assignments that it released.

    `masters` is a folder with a subfolder for each assignment; by default, a new course gets the
    package's own. An assignment that the course once had, and has no longer, stays deleted.
    """
    root = Path(folder).resolve()
    if root.exists() and not root.is_dir():
        raise InputError("this is a file, not a folder", folder)
    _write_absent(root / CONFIG, _config(course_id or _id_from(root.name), timezone))
    course = Course(root)
    with course.lock():
        _write_absent(root / LESSONS_FILE, (lessons := Lessons.of(root)).text())
        _write_absent(root / ".gitignore", "".join(f"/{name}\n" for name in NOT_FOR_GIT))
        _write_absent(root / SEED_FILE, secrets.token_hex(32) + "\n", private=True)
        _write_absent(root / "gradebook.db", "", private=True)
        for name in _PRIVATE_FOLDERS:  # students on the same machine must reach the exchange only
            (root / name).mkdir(mode=0o700, exist_ok=True)
        (root / "exchange").mkdir(exist_ok=True)
        if masters is not None or not lessons.given:  # later lessons are for `course upgrade`
            _copy_in(course, lessons, Path(masters or bundled("course") / "source"))
        names = [name for name in course.assignments() if name not in lessons.unreleased]
        fresh = []
        for name in names:
            if _generate(course, name):
                release(course, name)
                fresh.append(name)
    return fresh


def _id_from(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip("-.") or "course"


def _config(course_id: str, timezone: str | None) -> str:
    """The bundled settings, with this course's id and time zone."""
    if not re.fullmatch(r"\w[\w.-]*", course_id):
        raise InputError(f"a course id has letters, digits, '.', '-' and '_': {excerpt(course_id)}")
    text = read_text(bundled("course") / CONFIG)
    if timezone is not None:
        setting = f'c.Term.timezone = "{zone_called(timezone).key}"'
        text = re.sub(r"(?m)^# c.Term.timezone = .*", setting, text)
    return text.replace('course_id = "kb-agent"', f'course_id = "{course_id}"')


def _write_absent(path: Path, content: str | bytes, *, private: bool = False) -> None:
    if not path.exists():
        write_whole(path, content)
        if private:
            path.chmod(0o600)


def _copy_in(course: Course, lessons: Lessons, source: Path) -> None:
    with course.gradebook() as book:
        had = {*lessons.given, *(assignment.name for assignment in book.assignments)}
    with transaction(course.root) as changes:
        for name, files in lessons_in(source).items():
            if name not in had and not course.folder("source", name).exists():
                lessons.add(course, name, files, changes)
        if lessons.given.keys() - had:
            changes.write(course.root / LESSONS_FILE, lessons.text())


def _generate(course: Course, assignment: str) -> bool:
    """Enter an assignment in the gradebook and write its student version, unless that is done."""
    folder = course.folder("release", assignment)
    with course.gradebook() as book:
        known = any(each.name == assignment and each.notebooks for each in book.assignments)
    if known and folder.exists():
        return False
    made = {p: versions(p, course.config, course.root) for p in course.masters(assignment)}
    register(course, assignment, {path.stem: each.blank for path, each in made.items()})
    if folder.exists():
        return False
    files = may_be_released(course, files_in(course.folder("source", assignment)))
    files |= {path.name: notebook_text(each.released).encode() for path, each in made.items()}
    with transaction(course.root) as changes:
        changes.write_folder(folder, files)
    return True
