"""Stock nbgrader, on a course that we made and on results that we wrote."""

import shutil

import pytest
from nbgrader.apps.api import NbGraderAPI

from kb_agent.grading import Course, grade, results, write_feedback
from kb_agent.grading.storage.seed import SEED_VARIABLE, seed_for
from tests.grading.sample import Work, submit

# nbgrader's own add_submission draws this from SQLAlchemy.
pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:Object of type .* not in session"),
]


def api(root):
    course = Course(root)
    return NbGraderAPI(course.layout, config=course.config)


def entries(root):
    with Course(root).gradebook() as book:
        return {
            (submission.student.id, copy.name): (
                submission.timestamp,
                {g.name: (g.auto_score, g.needs_manual_grade) for g in copy.grades},
                {c.name: c.comment for c in copy.comments},
            )
            for submission in book.assignment_submissions("pair")
            for copy in submission.notebooks
        }


@pytest.fixture(scope="module")
def courses(new_course):
    """The same class, graded by us and by nbgrader."""
    ours, stock = new_course(), new_course()
    first = Work(ours, "pair/first")
    telling = ("import os", "print('seed:', os.environ.get('KB_AGENT_SEED'))", "return 2")
    files = {
        "right": {"first.ipynb": first, "second.ipynb": Work(ours, "pair/second")},
        "partly": {"first.ipynb": Work(ours, "pair/first").body("double", "return 2 * int(x)")},
        "wrong": {"first.ipynb": Work(ours, "pair/first", solved=False).body("double", *telling)},
    }
    for student, work in files.items():
        submit(ours, student, work | {"timestamp.txt": "2030-01-01 11:00:00 UTC"}, "pair")
    shutil.copytree(ours / "submitted", stock / "submitted", dirs_exist_ok=True)
    grade(Course(ours), "pair")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(SEED_VARIABLE, "")  # nbgrader's hook sets it; this puts it back afterwards
        outcome = api(stock).autograde("pair", "*")
    assert outcome["success"], outcome
    return ours, stock


def test_the_gradebooks_are_the_same(courses):
    ours, stock = courses
    assert entries(ours) == entries(stock)
    for root in courses:
        scores = {r.student.id: r.score for r in results(Course(root), "pair")}
        assert scores == {"right": 8, "partly": 3.5, "wrong": 0}


def test_a_stock_score_goes_stale_too(courses, tmp_path):
    root = shutil.copytree(courses[1], tmp_path / "course")
    submit(root, "right", {"first.ipynb": Work(root, "pair/first", solved=False)}, "pair")
    assert [r.score for r in results(Course(root), "pair")] == [3.5, None, 0]


def test_formgrader_takes_our_results_for_its_own(courses):
    formgrader = api(courses[0])
    assert formgrader.get_autograded_students("pair") == {"right", "partly", "wrong"}
    listed = formgrader.get_notebook_submissions("pair", "first")
    assert {row["student"] for row in listed if row["needs_manual_grade"]} == {"right", "partly"}


@pytest.mark.parametrize("graded_by", [0, 1], ids=["our results", "stock results"])
@pytest.mark.parametrize("pages_by", ["us", "stock"])
def test_feedback_has_the_message_but_no_hidden_test_or_seed(courses, graded_by, pages_by):
    root = courses[graded_by]
    shutil.rmtree(root / "feedback")
    if pages_by == "us":
        write_feedback(Course(root), "pair")
    else:
        assert api(root).generate_feedback("pair", "wrong")["success"]
    page = (root / "feedback" / "wrong" / "pair" / "first.html").read_text()
    assert "A hidden test failed: got …, expected …" in page
    assert seed_for(root, "pair") not in page
    assert "HIDDEN" not in page and "(50)" not in page and ">50<" not in page
