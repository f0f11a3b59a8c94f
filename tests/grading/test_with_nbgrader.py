"""Stock nbgrader, on a course that we made and on results that we wrote."""

import shutil
import socket
import sys
from pathlib import Path

import pytest
from nbgrader.apps.api import NbGraderAPI

from kb_agent.grading import Course, grade, results, write_feedback
from kb_agent.grading.storage.seed import SEED_VARIABLE, seed_for
from kb_agent.grading.walls.view import View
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


def configure(root, old, new):
    (file := root / "nbgrader_config.py").write_text(file.read_text().replace(old, new))


@pytest.fixture
def no_bubblewrap(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))


@pytest.mark.skipif(sys.platform != "linux", reason="Seatbelt has not been run")
@pytest.mark.parametrize("walls", ["the best", "Landlock", "none, as asked"])
def test_stock_autograde_runs_code_inside_the_walls(root, walls, request, monkeypatch):
    monkeypatch.setenv(SEED_VARIABLE, "")
    monkeypatch.setenv("INSTRUCTORS_VARIABLE", "1")
    configure(root, "\nkeep_tests", "\nc.Execute.timeout = 4\nkeep_tests")
    if walls == "Landlock":
        request.getfixturevalue("no_bubblewrap")
    elif walls != "the best":
        configure(root, "private(c, root)", "private(c, root, sandbox=False)")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"open({str(root / 'seed.txt')!r}).close()",
            f"open({str(root / 'new')!r}, 'w').close()",
            f"socket.create_connection({listener.getsockname()!r}).close()",
            "os.environ['INSTRUCTORS_VARIABLE']",
        ]
        work = Work(root).body("add-4", "while True: pass")  # the kernel must outlive its interrupt
        work.body("add-5", "import helper", "open('left', 'w')", "return x + helper.FIVE")
        for n, attempt in enumerate(attempts):
            work.body(f"add-{n}", "import os, socket", attempt, f"return x + {n}")
        submit(root, "ada", {"adding.ipynb": work, "helper.py": "FIVE = 5"})
        outcome = api(root).autograde("ten", "ada")
    assert outcome["success"], outcome
    is_open = walls == "none, as asked"
    assert results(Course(root), "ten")[0].score == (9 if is_open else 5)
    assert (root / "autograded/ada/ten/left").exists() == is_open


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_with_no_walls_stock_autograde_refuses_and_deletes_nothing(root, request, monkeypatch):
    submit(root, "ada", Work(root))
    grade(Course(root), "ten")
    request.getfixturevalue("no_bubblewrap")
    monkeypatch.setattr(View, "readable", lambda self: ["/"])  # so Landlock fails the proof
    outcome = api(root).autograde("ten", "ada", force=True)
    assert not outcome["success"]
    assert "Install bubblewrap" in outcome["log"] and "sandbox=False" in outcome["log"]
    assert results(Course(root), "ten")[0].is_final
