"""What nbgrader's own preprocessors make of an instructor's notebook."""

import contextlib
import copy
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor, SaveCells
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from kb_agent.files import InputError, decode, read_bytes
from kb_agent.grading.course import QUIET
from kb_agent.notebook.matching.points import with_points


class Versions(NamedTuple):
    """One master, three ways."""

    solved: Any  # as the instructor wrote it
    blank: Any  # without the solutions, but with the hidden tests
    released: Any  # as the students get it


class StatePoints(NbGraderPreprocessor):  # type: ignore[misc]
    """Tells each check in a test cell the points that the cell has now."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        """Rewrite the `points=` of the calls. A notebook without our checks is left alone."""
        if any("kb_agent.checks" in cell.source for cell in nb.cells):
            for cell in nb.cells:
                marks = cell.metadata.get("nbgrader", {})
                if cell.cell_type == "code" and marks.get("grade") and "points" in marks:
                    cell.source = with_points(cell.source, float(marks["points"]))
        return nb, resources


class ClearAnswers(ClearSolutions):  # type: ignore[misc]
    """Leaves an empty line in a cell tagged no-stub, whose answer is text between quotes."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        """Any other cell gets nbgrader's "YOUR CODE HERE"."""
        stubs = self.code_stub  # type: ignore[has-type]
        if "no-stub" in cell.metadata.get("tags", []):
            self.code_stub = dict.fromkeys(stubs, "")
        try:
            return tuple(super().preprocess_cell(cell, resources, index))
        finally:
            self.code_stub = stubs


def student_version(master: str | PathLike[str]) -> str:
    """The text of the notebook that students get: no solutions, hidden tests or outputs."""
    return notebook_text(versions(Path(master), Config(), Path.cwd()).released)


def notebook_text(notebook: Any) -> str:
    """A notebook as Jupyter writes it."""
    return str(nbformat.v4.writes(notebook)) + "\n"  # type: ignore[no-untyped-call]


def versions(master: Path, config: Config, root: Path) -> Versions:
    """Take a master through the steps of `nbgrader generate_assignment`, saving nothing."""
    text = decode(read_bytes(master), master)
    resources = {"metadata": {"path": str(master.resolve().parent)}, "nbgrader": {}}
    try:
        solved = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
        notebook, blank = copy.deepcopy(solved), None
        with contextlib.chdir(root):  # a header's path is relative to the course
            for step in [StatePoints, *_steps(config)]:
                if issubclass(step, SaveCells):
                    blank = copy.deepcopy(notebook)
                else:
                    notebook, _ = step(config=config, log=QUIET).preprocess(notebook, resources)
    except Exception as error:  # nbgrader raises whatever comes to hand
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"nbgrader cannot use this master: {cause}", master) from None
    return Versions(solved, blank or notebook, notebook)


def _steps(config: Config) -> list[Any]:
    steps = GenerateAssignment(config=copy.deepcopy(config)).preprocessors
    return [import_item(step) if isinstance(step, str) else step for step in steps]
