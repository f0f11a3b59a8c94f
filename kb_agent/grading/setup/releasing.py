"""The students' version of an assignment, in release/ and in the exchange."""

import sys
from pathlib import Path, PurePosixPath

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory

from kb_agent.files import InputError
from kb_agent.grading.course import QUIET, Course
from kb_agent.grading.storage.archives import Files


def may_be_released(course: Course, files: Files) -> Files:
    """The files beside the masters that `nbgrader generate_assignment` would copy.

    It leaves out those that CourseDirectory.ignore names, and notebooks, which may hold solutions.
    """
    patterns = [*filter(None, course.layout.ignore), "*.ipynb"]

    def is_ignored(path: PurePosixPath) -> bool:
        return any(part.match(p) for part in (path, *path.parents[:-1]) for p in patterns)

    return {name: data for name, data in files.items() if not is_ignored(PurePosixPath(name))}


def outbound(course: Course, assignment: str) -> Path | None:
    """Where the Assignment List looks for an assignment, if the course has its own exchange."""
    own = course.config.Exchange.get("root") == str(course.root / "exchange")
    if sys.platform == "win32" or not own:  # nbgrader has no exchange on Windows
        return None
    return course.root / "exchange" / str(course.layout.course_id) / "outbound" / assignment


def release(course: Course, assignment: str) -> None:
    """Put the student version in the course's own exchange."""
    if outbound(course, assignment) is None:
        return
    command = ExchangeFactory(config=course.config).ReleaseAssignment(
        coursedir=CourseDirectory(config=course.config, assignment_id=assignment),
        authenticator=Authenticator(config=course.config),
        config=course.config,
        log=QUIET,
        force=True,
    )
    try:
        command.start()
    except ExchangeError as error:
        raise InputError(f"{assignment} cannot be released: {error}", course.root) from None
