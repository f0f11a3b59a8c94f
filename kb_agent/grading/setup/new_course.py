"""`course init`: from an empty folder to a course that nbgrader can run."""

import re
import secrets
from os import PathLike
from pathlib import Path

from kb_agent.files import InputError, excerpt, read_text, write_whole
from kb_agent.files.bundled import bundled
from kb_agent.grading.course import CONFIG, Course, zone_called
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.fingerprints import files_in, fingerprints
from kb_agent.grading.setup.lessons import LESSONS_FILE, Lessons, lessons_in
from kb_agent.grading.setup.releasing import hand_out
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.seed import SEED_FILE
from kb_agent.grading.storage.transaction import transaction

NOTES = "teaching-notes.md"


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
    Only these lessons are released, and only as they came. The rest is for `release_assignment`.
    """
    root = Path(folder).resolve()
    if root.exists() and not root.is_dir():
        raise InputError("this is a file, not a folder", folder)
    _write_absent(root / CONFIG, _config(course_id or _id_from(root.name), timezone))
    course = Course(root)
    with course.lock():
        _write_absent(root / LESSONS_FILE, (lessons := Lessons.of(root)).text())
        _write_absent(root / SEED_FILE, secrets.token_hex(32) + "\n", private=True)
        _write_absent(root / NOTES, read_text(bundled("course") / NOTES), private=True)
        (root / "exchange").mkdir(exist_ok=True)
        offered = lessons_in(Path(masters or bundled("course") / "source"))
        if masters is not None or not lessons.given:  # later lessons are for `course upgrade`
            _copy_in(course, lessons, offered)
        as_given = {name: fingerprints(files) for name, files in offered.items()} | lessons.given
        fresh = [
            name
            for name in course.assignments()
            if name not in lessons.unreleased
            and not course.folder("release", name).exists()
            and fingerprints(files_in(course.folder("source", name))) == as_given.get(name)
        ]
        for name in fresh:
            hand_out(course, Assignment.load(course, name))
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
        write_whole(path, content, private=private)


def _copy_in(course: Course, lessons: Lessons, offered: dict[str, Files]) -> None:
    with course.gradebook() as book:
        had = {*lessons.given, *(assignment.name for assignment in book.assignments)}
    with transaction(course.root) as changes:
        for name, files in offered.items():
            if name not in had and not course.folder("source", name).exists():
                lessons.add(course, name, files, changes)
        if lessons.given.keys() - had:
            changes.write(course.root / LESSONS_FILE, lessons.text())
