"""The private seed goes to the hidden tests, and neither goes to a student."""

import os
import re
import secrets
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    GetGrades,
    NbGraderPreprocessor,
    SaveCells,
)
from nbgrader.utils import is_grade, is_solution, rmtree
from traitlets import Unicode
from traitlets.config import Config

from kb_agent.files import write_whole
from kb_agent.grading.masters.registering import SaveChangedCells
from kb_agent.grading.masters.versions import ClearAnswers, StatePoints
from kb_agent.grading.storage.database import GRADEBOOK, url_of
from kb_agent.grading.storage.secrecy import PRIVATE
from kb_agent.grading.storage.seed import SEED_VARIABLE, seed_for

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STUDENTS_FRAME = re.compile(r"Line \d+ of your cell ")
_SHORTEST_SECRET = 10  # a shorter line, such as "else:", gives nothing away


def keep_tests_private(config: Config, root: Path) -> None:
    """Set up nbgrader so that autograde has the seed, and feedback shows no hidden test.

    Releasing also tells each check its cell's points, and accepts a test that was added late.
    """
    steps = config.GenerateAssignment.get("preprocessors")
    steps = steps if isinstance(steps, list) else GenerateAssignment.preprocessors.default()
    ours = {SaveCells: SaveChangedCells, ClearSolutions: ClearAnswers}
    config.GenerateAssignment.preprocessors = [StatePoints, *(ours.get(s, s) for s in steps)]
    config.GenerateAssignment.post_convert_hook = partial(_after_generating, config, root)
    config.CourseDirectory.setdefault("db_url", url_of(root / GRADEBOOK))
    config.GenerateFeedback.post_convert_hook = partial(_after_feedback, config, root)
    config.Autograde.pre_convert_hook = partial(_export_seed, root)
    config.HideSecrets.root = str(root)
    config.GenerateFeedback.preprocessors = [HideSecrets, GetGrades, CSSHTMLHeaderPreprocessor]


def make_releasable(folder: Path) -> None:
    """Give a folder of feedback the two files without which `release_feedback` stops.

    Only work from the exchange has them. An empty timestamp means "unknown" to nbgrader.
    """
    for name, text in (("timestamp.txt", ""), ("submission_secret.txt", secrets.token_hex(32))):
        if folder.is_dir() and not (folder / name).exists():
            write_whole(folder / name, text)


def _after_generating(config: Config, root: Path, notebooks: list[str], **_: object) -> None:
    layout = CourseDirectory(config=config, root=str(root))
    if found := _ids_in(layout, layout.source_directory, notebooks):
        _remove_private(Path(layout.format_path(layout.release_directory, ".", found["name"])))


def _after_feedback(config: Config, root: Path, notebooks: list[str], **_: object) -> None:
    layout = CourseDirectory(config=config, root=str(root))
    if found := _ids_in(layout, layout.autograded_directory, notebooks):
        folder = Path(layout.format_path(layout.feedback_directory, found["who"], found["name"]))
        _remove_private(folder)
        make_releasable(folder)


def _ids_in(layout: CourseDirectory, step: str, notebooks: list[str]) -> re.Match[str] | None:
    """Whose notebooks these are, and of which assignment. nbgrader tells a hook only "*"."""
    pattern = layout.format_path(step, "(?P<who>.+)", "(?P<name>.+)", escape=True)
    return re.fullmatch(pattern, os.path.dirname(notebooks[0]))  # noqa: PTH120 (keeps a "./")


def _remove_private(folder: Path) -> None:
    for each in sorted(folder.rglob("*"), reverse=True):
        if each.is_dir() and each.name.casefold() == PRIVATE:
            rmtree(str(each))


def _export_seed(root: Path, assignment: str, **_: object) -> None:
    """Put the seed where the kernels that nbgrader starts will inherit it."""
    if seed := seed_for(root, assignment):
        os.environ[SEED_VARIABLE] = seed


class HideSecrets(NbGraderPreprocessor):  # type: ignore[misc]
    """Takes hidden tests, mark schemes and the seed out of a graded notebook and its outputs."""

    root = Unicode(".", help="The course's folder.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        """Leave each failure's message, and nothing that quotes a hidden line."""
        before = _lines(nb.cells)
        for cell in nb.cells:
            if not is_solution(cell):
                self._cut_regions(cell)
        seed = resources.get("seed") or seed_for(
            Path(self.root), resources["nbgrader"]["assignment"]
        )
        hidden = (before - _lines(nb.cells)) | {seed}
        lines = sorted((s for s in hidden if len(s) >= _SHORTEST_SECRET), key=_longest_first)
        for cell in nb.cells:
            for output in cell.get("outputs", []):
                if output.output_type == "error" and is_grade(cell):
                    frames = filter(_STUDENTS_FRAME.match, output.traceback)
                    output.traceback = [*frames, f"{output.ename}: {output.evalue}"]
                for field in output.keys() & {"text", "evalue", "traceback", "data"}:
                    output[field] = _without(lines, output[field])
        return nb, resources

    def _cut_regions(self, cell: Any) -> None:
        """Cut what nbgrader cuts on release, from the cells that can hold it."""
        if "nbgrader" not in cell.metadata:
            return
        for kind in (ClearHiddenTests, ClearMarkScheme):
            try:
                kind(parent=self, enforce_metadata=False).preprocess_cell(cell, {}, 0)
            except RuntimeError:  # markers that do not pair up: show none of it
                cell.source = ""


def _lines(cells: Iterable[Any]) -> set[str]:
    return {line.strip() for cell in cells for line in cell.source.splitlines()}


def _longest_first(text: str) -> tuple[int, str]:
    return -len(text), text


def _without(hidden: list[str], value: Any) -> Any:
    """`value` with every secret in its texts blanked out."""
    if isinstance(value, dict):
        return {key: _without(hidden, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(hidden, item) for item in value]
    if not isinstance(value, str):
        return value
    text = plain = COLOUR.sub("", value)
    for secret in hidden:
        text = text.replace(secret, "[hidden]")
    return value if text == plain else text
