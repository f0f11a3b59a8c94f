"""Fingerprints of all that a score is drawn from, so that a stale score is known for one."""

import contextlib
import hashlib
import json
import re
import sys
from collections.abc import Collection
from importlib.machinery import PathFinder
from pathlib import Path

from kb_agent.files import InputError, read_bytes
from kb_agent.files.bundled import PACKAGE, read_support
from kb_agent.files.litter import is_litter
from kb_agent.grading.course import Course
from kb_agent.grading.storage.archives import SUBMISSION_SIZE, list_folder
from kb_agent.grading.storage.receipts import RECEIPT, receipt_in
from kb_agent.grading.storage.seed import seed_for
from kb_agent.notebook.cells import read_notebook
from kb_agent.notebook.matching import names

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")  # `release_feedback` needs these


def digest_of(folder: Path, ending: str = "", but: Collection[str] = ()) -> str:
    """Changes whenever a file in the folder does. It is empty if there are no such files."""
    digest, room, found = hashlib.sha256(), SUBMISSION_SIZE.most, False
    for entry in list_folder(folder):
        litter = entry.path != RECEIPT and is_litter(tuple(entry.path.split("/")))
        if entry.path.endswith(ending) and not litter and entry.path not in but:
            room, found = room - entry.size, True
            digest.update(f"{entry.path}\0{entry.size}\0".encode())
            with contextlib.suppress(InputError):
                digest.update(b"" if entry.fault or room < 0 else entry.read())
    return digest.hexdigest() if found else ""


def work_digest(folder: Path) -> str:
    """Changes with a student's work, and not with what is known of when it came."""
    return digest_of(folder, but=(RECEIPT, *EXCHANGE_FILES)) + (receipt_in(folder).refused or "")


def is_same_work(digest: str, folder: Path) -> bool:
    """Whether a digest is of the work in a folder. Release 0.1.0 took in every file there."""
    return digest == work_digest(folder) or digest == digest_of(folder)


def tests_digest(course: Course, assignment: str) -> str:
    """Changes with the masters' code and points, the seed, and the checks that the tests import."""
    cells = [cell for master in course.masters(assignment) for cell in _cells(master)]
    code = "\n".join(source for source, _ in cells)
    files = read_support(course.folder("source", assignment))
    digest = hashlib.sha256(json.dumps([cells, seed_for(course.root, assignment)]).encode())
    for content in [*files.values(), *map(Path.read_bytes, _checks(code))]:
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()


def _cells(master: Path) -> list[tuple[str, object]]:
    """The cells that bear on a score: their code, and nbgrader's metadata."""
    try:
        return [
            ("".join(cell["source"]) if is_code else "", marks)
            for cell in read_notebook(read_bytes(master), master)["cells"]
            for is_code, marks in [(cell["cell_type"] == "code", cell["metadata"].get("nbgrader"))]
            if is_code or marks
        ]
    except (ValueError, LookupError, TypeError, AttributeError):  # `course grade` will say why
        return [("", hashlib.sha256(read_bytes(master)).hexdigest())]


def _checks(code: str) -> list[Path]:
    """Our checks that some code uses, and the first file of each other module that it imports."""
    files, words = [], names.used(code)
    if "kb_agent" in words:
        for path in sorted((PACKAGE / "checks").iterdir()):
            inside = sorted(path.rglob("*")) if path.name in words else []
            files += [p for p in [path, *inside] if p.is_file() and p.suffix != ".pyc"]
    imported = set(re.findall(r"(?m)^\s*(?:from|import) +(\w+)", code))
    places = [place for place in sys.path if place and Path(place) != Path.cwd()]
    for name in sorted(imported - sys.stdlib_module_names):
        if (found := PathFinder.find_spec(name, places)) and found.origin and name != "kb_agent":
            files.append(Path(found.origin))
    return [file for file in files if file.is_file()]
