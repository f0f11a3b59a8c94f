"""`course upgrade`: brings a newer release's lessons into a course, and keeps its own edits."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from kb_agent.files import InputError, excerpt, write_whole
from kb_agent.files.bundled import bundled
from kb_agent.grading.autograde.sandbox import RunnerError, sandbox_for
from kb_agent.grading.autograde.submission import Autograder
from kb_agent.grading.course import Course
from kb_agent.grading.digests import tests_digest
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.fingerprints import cells_in, files_in, fingerprints
from kb_agent.grading.masters.registering import register
from kb_agent.grading.masters.releases import students_files
from kb_agent.grading.masters.versions import Versions, versions
from kb_agent.grading.records import load_record, save_record
from kb_agent.grading.setup.lessons import (
    LESSONS_FILE,
    Lessons,
    lessons_in,
)
from kb_agent.grading.setup.releasing import outbound, stage
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.seed import seed_for
from kb_agent.grading.storage.transaction import Transaction, rehearsal, transaction
from kb_agent.notebook.cells import read_cells
from kb_agent.notebook.matching.answers import find_answers

State = Literal["current", "added", "updated", "kept", "deleted"]

_SECONDS, _MEGABYTES = 60.0, 1024  # for each cell of a master's own answers


@dataclass
class Upgraded:
    """What became of one of the package's assignments."""

    name: str
    state: State
    updated: list[str] = field(default_factory=list)  # files that are now the package's
    kept: dict[str, str] = field(default_factory=dict)  # files that stay out of date, and why
    to_regrade: int = 0  # scores from older masters or checks; not counted in a dry run


def upgrade_course(
    course: Course,
    masters: str | PathLike[str] | None = None,
    *,
    take: Iterable[str] = (),
    dry_run: bool = False,
) -> list[Upgraded]:
    """Update the masters that the instructor has not edited, and add new assignments unreleased.

    The assignments in `take` become the package's whatever was done to them. Each master that is
    replaced goes to superseded/. `masters` is as for `init_course`.
    """
    offered = lessons_in(Path(masters or bundled("course") / "source"))
    forced = {name.casefold() for name in take}
    if unknown := forced - {name.casefold() for name in offered}:
        raise InputError(f"the package has no {excerpt(min(unknown))}; it has {', '.join(offered)}")
    with course.lock(dry_run=dry_run):
        lessons = Lessons.of(course.root)
        before = lessons.text()
        with (rehearsal if dry_run else transaction)(course.root) as changes:
            done = [
                _upgrade(course, lessons, name, files, name.casefold() in forced, changes)
                for name, files in offered.items()
            ]
            if lessons.text() != before:
                changes.write(course.root / LESSONS_FILE, lessons.text())
        for each in () if dry_run else done:
            if each.state != "deleted":  # even a current one, in case the last run was killed here
                _enter(course, each, offered[each.name])
            each.to_regrade = _mark_for_regrading(course, each.name)
    return done


def _enter(course: Course, done: Upgraded, files: Files) -> None:
    """Bring the gradebook up to date with the package's masters, if it has the assignment."""
    with course.gradebook() as book:
        known = any(each.name == done.name and each.notebooks for each in book.assignments)
    ours, new = fingerprints(files_in(course.folder("source", done.name))), fingerprints(files)
    if known and (done.updated or any(ours.get(f) == new[f] for f in new if f.endswith(".ipynb"))):
        register(course, done.name, Assignment.load(course, done.name).blanks)


def _mark_for_regrading(course: Course, name: str) -> int:
    """How many scores come from other tests or checks than the course has now."""
    students = course.submitters(name) if course.masters(name) else []
    tests, stale = tests_digest(course, name) if students else "", 0
    for student in students:
        record = load_record(course, name, student)
        if record and record.status == "graded" and record.tests != tests:
            stale += 1
            if not record.tests:  # the first release did not keep this digest
                save_record(course, name, student, replace(record, tests="unknown"))
    return stale


def _upgrade(
    course: Course, lessons: Lessons, name: str, files: Files, forced: bool, changes: Transaction
) -> Upgraded:
    folder = course.folder("source", name)
    if not folder.exists():
        if name in lessons.given and not forced:
            return Upgraded(name, "deleted")
        lessons.add(course, name, files, changes)
        lessons.unreleased = sorted({*lessons.unreleased, name})
        return Upgraded(name, "added")
    present = files_in(folder)
    old, ours, new = lessons.given.get(name, {}), fingerprints(present), fingerprints(files)
    stale = sorted(f for f in old.keys() | new.keys() if ours.get(f) != new.get(f))
    done = Upgraded(name, "current")
    if not forced:
        stale = [file for file in stale if old.get(file) != new.get(file)]
        done.kept = {f: "you have changed it" for f in stale if ours.get(f) != old.get(f)}
        if not old.keys() & ours.keys() and ours != new:
            done.kept = dict.fromkeys(stale, "this assignment is your own")
        masters = [f for f in stale if f.endswith(".ipynb") and f not in done.kept]
        for file in masters if masters and _is_under_way(course, name) else ():
            if _asks_otherwise(course, name, present, files, file):
                done.kept[file] = (
                    "students have the old one, and the new one asks for other answers"
                )
        if done.kept:  # a master that stays may need a file that the new one does not
            stale = [file for file in stale if file in new or file.endswith(".ipynb")]
    done.updated = [file for file in stale if file not in done.kept]
    if done.updated:
        news = {file: files.get(file) for file in done.updated}
        _replace(course, name, news, changes)
        if course.folder("release", name).exists():
            _release_again(course, name, news, changes)
        done.state = "updated"
    elif done.kept:
        done.state = "kept"
    current = {f: new[f] for f in new if f in done.updated or ours.get(f) == new[f]}
    if given := {f: old[f] for f in old if f not in done.updated} | current:
        lessons.given[name] = given
    return done


def _is_under_way(course: Course, name: str) -> bool:
    """Whether students are working on an assignment, or have handed it in."""
    with course.gradebook() as book:
        is_due = any(each.name == name and each.duedate for each in book.assignments)
    return is_due or bool(course.submitters(name))


def _asks_otherwise(course: Course, name: str, present: Files, files: Files, file: str) -> bool:
    """Whether right answers to the present master, such as its own, would fail the new one."""
    if file not in present or file not in files:
        return True
    before, after = (
        {cell["grade_id"] for cell in cells_in(each[file]) if cell["solution"]}
        for each in (present, files)
    )
    if before != after:
        return True
    support = {f: data for f, data in (present | files).items() if not f.endswith(".ipynb")}
    made = {Path(file).stem: _versions(course, file, files[file])}
    task = Assignment.of(name, made, support, seed_for(course.root, name))
    (master,) = task.masters
    box = sandbox_for(course, task.seed, True, lambda message: None, may_be_open=True)
    answers = {master.name: find_answers(master, read_cells(present[file], file))}
    try:
        marks = Autograder(task, box, _SECONDS, _MEGABYTES).mark_answers(answers, {}, []).marks
    except RunnerError as error:
        raise InputError(f"notebooks cannot be run here, so nothing was changed: {error}") from None
    return any(marks[master.name][test.name].score != test.points for test in master.having("test"))


def _replace(
    course: Course, name: str, news: dict[str, bytes | None], changes: Transaction
) -> None:
    """Stage new files in source/, and the removal of those that are None."""
    source = course.folder("source", name)
    shelves = (course.root / "superseded" / ".masters" / name / str(n) for n in count(1))
    shelf = next(place for place in shelves if not place.exists())
    for file, content in news.items():
        if (source / file).exists():
            changes.write(shelf / file, (source / file).read_bytes(), private=True)
        if content is None:
            changes.remove(source / file)
        else:
            changes.write(source / file, content)


def _release_again(
    course: Course, name: str, news: dict[str, bytes | None], changes: Transaction
) -> None:
    """Stage the same changes in the release. Nothing of the instructor's own is added to it."""
    written = {file: content for file, content in news.items() if content is not None}
    masters = [file for file in written if file.endswith(".ipynb") and "/" not in file]
    made = {Path(file).stem: _versions(course, file, written[file]) for file in masters}
    support = {file: content for file, content in written.items() if not file.endswith(".ipynb")}
    given = files_in(course.folder("release", name))
    files = {file: content for file, content in given.items() if file not in news}
    files |= students_files(course, Assignment.of(name, made, support, ""))
    place = outbound(course, name)
    stage(course, name, files, changes, in_exchange=bool(place and place.exists()))


def _versions(course: Course, file: str, content: bytes) -> Versions:
    with tempfile.TemporaryDirectory() as folder:
        write_whole(master := Path(folder, file), content)
        return versions(master, course.config, course.root)
