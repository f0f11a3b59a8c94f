"""`course release`: tries a master, and puts the students' version in release/ and the exchange."""

import sys
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kb_agent.files import InputError, first_few
from kb_agent.grading.autograde.sandbox import sandbox_for
from kb_agent.grading.autograde.submission import Autograder
from kb_agent.grading.course import Course
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.fingerprints import files_in
from kb_agent.grading.masters.registering import register
from kb_agent.grading.masters.releases import stale_files, students_files
from kb_agent.grading.setup.lessons import LESSONS_FILE, Lessons
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.secrecy import PRIVATE
from kb_agent.grading.storage.seed import holds_seed
from kb_agent.grading.storage.transaction import Transaction, transaction


class Released(NamedTuple):
    """What became of an assignment's files."""

    name: str
    files: list[str]  # all that students get
    withheld: list[str]
    stale: list[str]  # those that an earlier release had otherwise


def release_assignment(
    course: Course,
    assignment: str,
    *,
    dry_run: bool = False,
    sandbox: bool = True,
    warn: Callable[[str], None] = lambda message: None,
) -> Released:
    """Hand an assignment out, in place of any earlier release, if it passes its own tests."""
    with course.lock(dry_run=dry_run):
        task = Assignment.load(course, assignment)
        source, files = course.folder("source", task.name), students_files(course, task)
        for name, content in files.items():
            if holds_seed(course.root, task.name, content):
                raise InputError(
                    "this holds the course's seed, so nothing was released", source / name
                )
        _insist_on_passing(course, task, sandbox, warn)
        withheld = sorted(files_in(source).keys() - files.keys())
        done = Released(task.name, list(files), withheld, stale_files(course, task))
        if not dry_run:
            hand_out(course, task)
    return done


def not_as_released(course: Course, names: list[str]) -> Iterator[tuple[str, str]]:
    """Those of some assignments that students do not have as they are now, and what is amiss."""
    for name in names:
        try:
            if not course.folder("release", name).exists():
                yield name, "not released"
            elif stale := stale_files(course, Assignment.load(course, name)):
                yield name, f"its release is out of date in {first_few(stale)}"
        except InputError as error:
            yield name, error.cause


def hand_out(course: Course, task: Assignment) -> None:
    """Enter an assignment in the gradebook, and release it without trying it."""
    register(course, task.name, task.blanks)
    lessons = Lessons.of(course.root)
    with transaction(course.root) as changes:
        stage(course, task.name, students_files(course, task), changes, in_exchange=True)
        if task.name in lessons.unreleased:
            lessons.unreleased.remove(task.name)
            changes.write(course.root / LESSONS_FILE, lessons.text())


def stage(
    course: Course, name: str, files: Files, changes: Transaction, *, in_exchange: bool
) -> None:
    """Replace an assignment's release, and with it the copy that the Assignment List offers."""
    changes.remove(course.folder("release", name))
    changes.write_folder(course.folder("release", name), files)
    if in_exchange and (place := outbound(course, name)):
        shared = course.layout.groupshared
        folder_mode = 0o2775 if shared else 0o755
        exchange = place.parents[1]
        modes = {exchange: folder_mode, place.parent: folder_mode}
        modes[exchange / "inbound"] = 0o2773 if shared else 0o2733  # to drop work in, unseen
        for folder, mode in modes.items():
            folder.mkdir(parents=True, exist_ok=True)
            if folder.stat().st_mode & 0o777 != mode & 0o777:
                folder.chmod(mode)
        included = {
            file: content
            for file, content in files.items()
            if any(fnmatch(PurePosixPath(file).name, each) for each in course.layout.include)
        }
        changes.remove(place)
        changes.write_folder(place, included, mode=folder_mode)


def outbound(course: Course, assignment: str) -> Path | None:
    """Where the Assignment List looks for an assignment, if the course has its own exchange."""
    own = course.config.Exchange.get("root") == str(course.root / "exchange")
    if sys.platform == "win32" or not own:  # nbgrader has no exchange on Windows
        return None
    return course.root / "exchange" / str(course.layout.course_id) / "outbound" / assignment


def _insist_on_passing(
    course: Course, task: Assignment, sandbox: bool, warn: Callable[[str], None]
) -> None:
    """The solutions must get every point, and students must not need a file that they lack."""
    task.insist_on_current_checks()
    trials = {"fails its own test": task}
    if task.support != task.public_files and PRIVATE in task.students_code.casefold():
        trials[f"needs {PRIVATE}/, which students do not get, for"] = task.as_released()
    for fault, version in trials.items():
        box = sandbox_for(course, version.seed, sandbox, warn, may_be_open=True)
        for notebook, marks in Autograder(version, box).try_masters().items():
            for test, mark in marks.items():
                if mark.failure or (mark.score or 0) < (mark.points or 0):
                    why = mark.failure or f"it gives {mark.score:g} of {mark.points:g} points"
                    cause = f"nothing was released, as the master {fault} {test}: {why}"
                    raise InputError(
                        cause, course.folder("source", task.name) / f"{notebook}.ipynb"
                    )
