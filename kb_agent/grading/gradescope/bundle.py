"""An autograder for Gradescope, which holds this package, the masters and the assignment's seed."""

import io
import re
import sys
import zipfile
from importlib import metadata
from importlib.resources import files
from os import PathLike
from pathlib import Path

import msgspec

from kb_agent.files import InputError
from kb_agent.files.bundled import PACKAGE
from kb_agent.files.litter import is_litter
from kb_agent.grading.course import Course
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.ownership import ids_of, is_problem_set
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.secrecy import write_private
from kb_agent.grading.storage.seed import insist_on_seed
from kb_agent.notebook.cells import Json

PACKED = "private/assignment.json"

_SCRIPTS = ("setup.sh", "run_autograder")


class Packed(msgspec.Struct):
    """An assignment and its limits, with nothing else of the course but the ids that it needs."""

    name: str
    notebooks: dict[str, tuple[Json, Json, Json]]
    support: Files
    seed: str
    seconds: float
    megabytes: int
    students: list[set[str]]  # each one's ids, if it is a problem set


def write_autograder(
    course: Course,
    assignment: str,
    out: str | PathLike[str],
    *,
    time_limit: float = 5.0,
    memory_limit: int = 256,
) -> Assignment:
    """Write the zip to upload to Gradescope. It holds the solutions, so keep it to yourself.

    The usual `memory_limit` keeps the whole autograder within Gradescope's default of 768 MB.
    """
    if Path(out).suffix.lower() != ".zip":
        raise InputError("the name must end in .zip", out)
    with course.lock():
        task = Assignment.load(course, assignment)
        task.insist_on_current_checks()
        insist_on_seed(course.root)
        students = _ids(course) if any(map(is_problem_set, task.masters)) else []
    packed = Packed(
        task.name, {**task.notebooks}, task.support, task.seed, time_limit, memory_limit, students
    )
    here = files(__package__)
    contents = {name: here.joinpath(name).read_bytes().replace(b"\r\n", b"\n") for name in _SCRIPTS}
    contents[PACKED] = msgspec.json.encode(packed)
    contents["requirements.txt"] = "".join(f"{line}\n" for line in _requirements(task)).encode()
    for file in sorted(PACKAGE.rglob("*")):
        name = file.relative_to(PACKAGE.parent)
        if file.is_file() and not is_litter(name.parts) and "_bundled" not in name.parts:
            contents[name.as_posix()] = file.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in contents.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = 3  # Unix, or the modes would be ignored
            entry.external_attr = (0o100755 if path in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_private(out, buffer.getvalue())
    return task


def _ids(course: Course) -> list[set[str]]:
    with course.gradebook() as book:
        return [ids_of(student) for student in Roster(course, book).identities().values()]


def _requirements(task: Assignment) -> list[str]:
    """What this package needs, less JupyterLab, and whatever else the instructor's code imports."""
    try:
        ours = [line for line in metadata.requires("kb-agent") or [] if "extra ==" not in line]
    except metadata.PackageNotFoundError:
        raise InputError("kb-agent must be installed, so that its requirements are known") from None
    code = [
        slot.solution or slot.given.source
        for m in task.masters
        for slot in m.slots
        if slot.given.kind == "code"
    ]
    code += [
        data.decode(errors="replace") for name, data in task.support.items() if name.endswith(".py")
    ]
    imported = set(re.findall(r"(?m)^\s*(?:from|import) +(\w+)", "\n".join(code)))
    owners = metadata.packages_distributions()
    theirs = {
        each
        for name in imported - sys.stdlib_module_names - {"kb_agent"}
        for each in owners.get(name, [])
    }
    return [*(line for line in ours if not line.startswith("jupyterlab")), *sorted(theirs)]
