"""A course that commit 22f3777 stored, with roster.json and lessons.json.

stored/course-2.tar.xz has ex1 from Canvas and ex5 from Moodle, with the written answers marked. In
ex1, kash handed in twice, lbirch was late, ndale stopped halfway, and mcole has an extension and no
work. In ex5, kash handed in for a group with mcole.
"""

import csv
import tarfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kb_agent.grading import Course, due_dates, results

pytestmark = pytest.mark.slow

ARCHIVE = Path(__file__).with_name("stored") / "course-2.tar.xz"
KEPT = ("student", "status", "score", "max_score", "late_penalty", "awaiting_manual", "lms_user_id")


@pytest.fixture
def course(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "ai102")
    return Course()


def scores(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [[row[column] for column in KEPT] for row in csv.DictReader(file)]


def exported(cli, assignment):
    status, _, err = cli("course", "export", assignment, "--out", "../now.csv")
    assert status == 0, err
    return scores("../now.csv")


def marks(course, assignment):
    with course.gradebook() as book:
        return {
            (work.student_id, notebook.name): (
                {grade.name: (grade.auto_score, grade.manual_score) for grade in notebook.grades},
                {comment.name: comment.manual_comment for comment in notebook.comments},
            )
            for work in book.find_assignment(assignment).submissions
            for notebook in work.notebooks
        }


def test_it_opens_with_its_scores_dates_ids_and_groups(course, cli):
    for assignment in ("ex1", "ex5"):
        assert exported(cli, assignment) == scores(f"../exported/{assignment}.csv")
    due, extensions = due_dates(course, "ex1")
    assert due == datetime(2030, 1, 31, 4, 59, tzinfo=UTC)
    assert extensions == {"mcole": datetime(2030, 2, 4, 4, 59, 59, tzinfo=UTC)}
    assert [each.group for each in results(course, "ex5")] == ["Owls", "", "Owls", ""]


@pytest.mark.parametrize(
    ("assignment", "name"),
    [
        ("ex1", "ashkim_101_9005_feedback.html"),
        ("ex5", "Kim Ash_4001_assignsubmission_file_feedback.html"),
    ],
)
def test_its_feedback_has_the_comments_and_goes_back_to_its_system(course, cli, assignment, name):
    assert cli("course", "feedback", assignment, "--zip", "../back.zip")[0] == 0
    with zipfile.ZipFile("../back.zip") as archive:
        assert "Say <em>why</em>, too." in archive.read(name).decode()


def test_lessons_that_were_deleted_from_it_stay_deleted(course, cli):
    status, out, _ = cli("course", "upgrade", "--dry-run")
    assert status == 0 and "ex0: you deleted it" in out


@pytest.mark.parametrize("assignment", ["ex1", "ex5"])
def test_it_regrades_to_the_same_scores_and_keeps_manual_marks(course, cli, assignment):
    before = marks(course, assignment)
    status, _, err = cli("course", "grade", assignment, "--force")
    assert status == 0, err
    assert marks(course, assignment) == before
    assert exported(cli, assignment) == scores(f"../exported/{assignment}.csv")
