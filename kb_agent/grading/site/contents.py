"""What a class is handed: the tour, the practice, and what is in release/. Never a secret."""

import json
from pathlib import Path
from typing import Any

from kb_agent.files import InputError, read_bytes
from kb_agent.files.bundled import bundled, read_support
from kb_agent.grading.course import Course
from kb_agent.grading.storage.secrecy import is_private
from kb_agent.grading.storage.seed import holds_seed
from kb_agent.notebook.cells import Files, as_text, read_notebook
from kb_agent.notebook.editions import stamped

Notebook = dict[str, Any]
_MASTERS_ONLY = ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "BEGIN MARK SCHEME")


def handed_out(course: Course) -> tuple[dict[str, Notebook], dict[str, bytes]]:
    """The notebooks, and the other files, by their paths in a student's folder."""
    notebooks = {path.name: _read(path) for path in sorted(bundled("notebooks").glob("*.ipynb"))}
    others: dict[str, bytes] = {}
    for assignment in course.assignments():
        folder = course.folder("release", assignment)
        paths = sorted(folder.glob("[!.]*.ipynb"))
        support = {
            name: data for name, data in read_support(folder).items() if not is_private(name)
        }
        _refuse_seeds(course, assignment, [*paths, *(folder / name for name in support)])
        for path in paths:
            notebook = notebooks[f"{assignment}/{path.name}"] = _read(path)
            _refuse_master(notebook, path)
            siblings = [each.name for each in paths if each != path]
            end_with_hand_in(notebook, assignment, [path.name, *siblings])
        others |= {f"{assignment}/{name}": data for name, data in support.items()}
    if not any("/" in path for path in notebooks):
        raise InputError("no assignment is in release/: run `course release` first", course.root)
    return {path: stamped(each, path, title_of(course)) for path, each in notebooks.items()}, others


def title_of(course: Course) -> str:
    """What students know the course by."""
    return str(course.layout.course_id or "kb-agent")


def as_files(notebooks: dict[str, Notebook], others: Files) -> Files:
    """All that is handed out, as it is written."""
    return others | {path: as_text(notebook) for path, notebook in notebooks.items()}


def code_cell(name: str, source: str) -> dict[str, Any]:
    """A cell for the student to run, which graders skip."""
    cell = {"cell_type": "code", "id": name, "metadata": {"tags": ["skip-execution"]}}
    return cell | {"source": source, "execution_count": None, "outputs": []}


def _read(path: Path) -> Notebook:
    notebook = read_notebook(read_bytes(path), path)
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell.get("source", ""))
    return notebook


def _refuse_master(notebook: Notebook, path: Path) -> None:
    for number, cell in enumerate(notebook["cells"], 1):
        grading = cell.get("metadata", {}).get("nbgrader", {})
        never_generated = grading.get("solution") and "checksum" not in grading
        if never_generated or any(marker in cell["source"] for marker in _MASTERS_ONLY):
            cause = (
                f"cell {number} is a master's, and would be public: release the assignment again"
            )
            raise InputError(cause, path)


def _refuse_seeds(course: Course, assignment: str, paths: list[Path]) -> None:
    for path in paths:
        if holds_seed(course.root, assignment, path.read_bytes()):
            raise InputError("this holds the course's seed, and would be public", path)


def end_with_hand_in(notebook: Notebook, assignment: str, names: list[str]) -> None:
    """Add the last cell, if it is lacking: a browser has no terminal. `names` has its own first."""
    if not any("hand_in(" in cell["source"] for cell in notebook["cells"]):
        arguments = ", ".join(json.dumps(each) for each in [assignment, *names])
        source = f"from kb_agent.checks import hand_in\n\nhand_in({arguments})"
        notebook["cells"].append(code_cell("hand-in", source))
