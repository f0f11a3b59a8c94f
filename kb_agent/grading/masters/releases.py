"""What students get of an assignment, and whether release/ still holds just that."""

import hashlib
import json
from pathlib import PurePosixPath

from kb_agent.files import InputError
from kb_agent.grading.course import Course
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.fingerprints import files_in, fingerprints
from kb_agent.grading.masters.versions import notebook_text
from kb_agent.grading.storage.archives import Files
from kb_agent.notebook.cells import Cell, read_cells


def students_files(course: Course, task: Assignment) -> Files:
    """The notebooks without their solutions, and the files beside them that may be handed out.

    Other notebooks, private/ and whatever CourseDirectory.ignore names stay behind.
    """
    patterns = [*filter(None, course.layout.ignore)]

    def is_ignored(path: PurePosixPath) -> bool:
        return any(part.match(p) for part in (path, *path.parents[:-1]) for p in patterns)

    files = {n: data for n, data in task.public_files.items() if not is_ignored(PurePosixPath(n))}
    for name, each in task.notebooks.items():
        files[f"{name}.ipynb"] = notebook_text(each.released).encode()
    return dict(sorted(files.items()))


def stale_files(course: Course, task: Assignment) -> list[str]:
    """The files of a release that releasing again would change, add or remove."""
    if not (folder := course.folder("release", task.name)).is_dir():
        return []
    given, due = fingerprints(files_in(folder)), fingerprints(students_files(course, task))
    return sorted(name for name in given.keys() | due.keys() if given.get(name) != due.get(name))


def reworded(course: Course, task: Assignment) -> list[str]:
    """The masters that no longer ask what their release does. A change to a test does not count."""
    if not (folder := course.folder("release", task.name)).is_dir():
        return []
    files, found = files_in(folder), []
    for master in task.masters:
        try:
            given = read_cells(files.get(master.file, b""), master.file)
        except InputError:
            given = []
        if _wording(given) != _wording([slot.given for slot in master.slots]):
            found.append(master.file)
    return found


def wording_digest(task: Assignment) -> str:
    """Changes with what the masters ask."""
    texts = [_wording([slot.given for slot in master.slots]) for master in task.masters]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def _wording(cells: list[Cell]) -> list[str]:
    return [cell.source.strip() for cell in cells if cell.source.strip() and not cell.is_test]
