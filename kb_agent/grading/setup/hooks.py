"""Hooks into nbgrader's own commands, so that they keep the secrets that ours do."""

import os
import re
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    Execute,
    NbGraderPreprocessor,
    SaveCells,
)
from nbgrader.utils import is_grade, is_solution, rmtree
from traitlets import Unicode
from traitlets.config import Config

from kb_agent.checks.exam import LONGEST_TEST
from kb_agent.grading.autograde.explaining import Explainer
from kb_agent.grading.course import Course
from kb_agent.grading.masters.registering import SaveChangedCells
from kb_agent.grading.masters.versions import ClearAnswers, StatePoints
from kb_agent.grading.setup.formgrader import GetTheScore, share_time_zone
from kb_agent.grading.setup.kernels import WalledExporter
from kb_agent.grading.storage.database import GRADEBOOK, url_of
from kb_agent.grading.storage.exchange import make_releasable
from kb_agent.grading.storage.secrecy import PRIVATE
from kb_agent.grading.storage.seed import SEED_VARIABLE, seed_for


def keep_tests_private(config: Config, root: Path, *, sandbox: bool = True) -> None:
    """Set up nbgrader so that autograde has the seed, and feedback shows no hidden test.

    Autograde runs students' code in the `sandbox`, and refuses where there is none.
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
    if sandbox:
        config.Autograde.exporter_class = WalledExporter
    config.Execute.setdefault("timeout_func", partial(_seconds_for, config))
    config.HideSecrets.root = config.GetTheScore.root = str(root)
    config.GenerateFeedback.preprocessors = [HideSecrets, GetTheScore, CSSHTMLHeaderPreprocessor]
    share_time_zone(config)


def _seconds_for(config: Config, cell: Any) -> int:
    """nbgrader's limit on a cell, which makes way for a check's own."""
    usual = Execute(config=config).timeout or 0  # 0 or less is no limit
    is_checked = is_grade(cell) and not is_solution(cell) and "check_" in cell.source
    return int(max(usual, LONGEST_TEST) if is_checked and usual > 0 else usual)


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
    """Takes hidden tests and mark schemes out of a graded notebook, and replaces its outputs."""

    root = Unicode(".", help="The course's folder.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        """The outputs are those of a run without secrets, as on `course feedback`'s pages."""
        ids = resources["nbgrader"]
        submission = self._course.folder("submitted", ids["assignment"], ids["student"])
        if ids["assignment"] not in self._explainers:
            explainer = Explainer.where_safe(self._course, ids["assignment"])
            self._explainers[ids["assignment"]] = explainer
        self._explainers[ids["assignment"]].explain({ids["notebook"]: nb}, submission)
        for cell in nb.cells:
            if "nbgrader" in cell.metadata and not is_solution(cell):
                self._cut_regions(cell)
        return nb, resources

    @cached_property
    def _course(self) -> Course:
        return Course(self.root)

    @cached_property
    def _explainers(self) -> dict[str, Explainer]:
        return {}

    def _cut_regions(self, cell: Any) -> None:
        """Cut what nbgrader cuts on release."""
        for kind in (ClearHiddenTests, ClearMarkScheme):
            try:
                kind(parent=self, enforce_metadata=False).preprocess_cell(cell, {}, 0)
            except RuntimeError:  # markers that do not pair up: show none of it
                cell.source = ""
