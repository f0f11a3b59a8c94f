"""A course that the first release made, collected, graded and exported, with its notebooks.

In stored/course-1.tar.xz one student answered everything and one stopped early, and the written
answers of ex1 were marked in the gradebook.
"""

import csv
import pkgutil
import tarfile
from pathlib import Path

import pytest

from kb_agent.grading import Course

ARCHIVE = Path(__file__).with_name("stored") / "course-1.tar.xz"
ASSIGNMENTS = ["ex0", "ex1", "ex2", "ex3", "ex4"]
KEPT = ("student", "status", "score", "max_score", "late_penalty", "awaiting_manual", "lms_user_id")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def scores(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [[row[column] for column in KEPT] for row in csv.DictReader(file)]


def exported(cli, assignment):
    status, _, err = cli("course", "export", assignment, "--course", "ai101", "--out", "now.csv")
    assert status == 0, err
    return scores("now.csv")


def marks(assignment):
    """Every cell's score and comment."""
    with Course("ai101").gradebook() as book:
        return {
            (work.student_id, notebook.name): (
                {grade.name: (grade.auto_score, grade.manual_score) for grade in notebook.grades},
                {comment.name: comment.manual_comment for comment in notebook.comments},
            )
            for work in book.find_assignment(assignment).submissions
            for notebook in work.notebooks
        }


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_it_opens_with_the_same_scores(stored, cli):
    for assignment in ASSIGNMENTS:
        assert exported(cli, assignment) == scores(f"exported/{assignment}.csv")


@pytest.mark.parametrize("assignment", ASSIGNMENTS[1:])
def test_grading_it_again_asks_for_an_upgrade_and_changes_nothing(stored, cli, assignment):
    before = marks(assignment), files_in(stored / "ai101" / "feedback")
    status, _, err = cli("course", "grade", assignment, "--course", "ai101", "--force")
    assert status == 2
    assert f"course upgrade --take {assignment}" in " ".join(err.split())
    assert (marks(assignment), files_in(stored / "ai101" / "feedback")) == before
    assert exported(cli, assignment) == scores(f"exported/{assignment}.csv")


@pytest.mark.slow
def test_once_upgraded_it_is_graded_and_keeps_its_manual_marks(stored, cli):
    def by_hand():
        return {
            (work, cell): manual
            for work, (grades, _) in marks("ex1").items()
            for cell, (_, manual) in grades.items()
            if manual is not None
        }

    before = by_hand()
    assert cli("course", "upgrade", "--take", "ex1", "--course", "ai101")[0] == 0
    status, _, err = cli("course", "grade", "ex1", "--course", "ai101")
    assert status == 0, err
    assert by_hand() == before != {}


@pytest.mark.slow
def test_a_lesson_whose_checks_remain_regrades_to_the_same_scores(stored, cli):
    before = marks("ex0")
    status, _, err = cli("course", "grade", "ex0", "--course", "ai101", "--force")
    assert status == 0, err
    assert marks("ex0") == before


def test_the_names_that_settings_and_docs_give_in_strings_still_mean_something(stored):
    [hider, *_] = Course("ai101").config.GenerateFeedback.preprocessors
    assert hider.__name__ == "HideSecrets"
    assert pkgutil.resolve_name("kb_agent.wumpus.grid.distance").__module__.endswith("wumpus.grid")
