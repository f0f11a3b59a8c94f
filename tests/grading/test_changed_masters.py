"""The instructor changes points, tests and checks after grading has begun."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps.api import NbGraderAPI

from kb_agent.files import InputError
from kb_agent.grading import (
    Course,
    class_report,
    digests,
    grade,
    init_course,
    results,
    student_version,
    write_feedback,
)
from kb_agent.grading.submissions import REGRADE
from kb_agent.notebook.cells import step_names
from kb_agent.notebook.matching.points import with_points
from tests.grading.sample import (
    Work,
    answer_cell,
    checking_cell,
    marked,
    notebook,
    submit,
    write_files,
)

# nbgrader's own add_submission and release_feedback draw these from its libraries.
pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings(
        "ignore:Object of type .* not in session", "ignore:Passing unrecognized"
    ),
]

SET_UP = """\
from kb_agent.checks import check

@check
def check_double(exam, double):
    exam.expect("double(2)", exam.call("double(2)", double, 2), 4)
    if double(0.25) != 0.5:
        exam.deduct(0.2, f"double(0.25) is {double(0.25)}: think of fractions.")
"""
COMMENT = (
    "Two things:\n\n- **first** one\n- `x < y`\n\nline one\nline two <script>alert(1)</script>"
    "\n\n2*3 + 1*1 in __init__ is *not* x**2 + y**2"
)


@pytest.fixture(scope="module")
def marked_course(tmp_path_factory):
    """Ada has 8 of 10 for her code and 5 of 5 for her essay. Bo has the 8, and Cy has nothing."""
    folder = tmp_path_factory.mktemp("changes")
    master = notebook(
        marked(new_code_cell, "set-up", SET_UP, locked=True),
        new_markdown_cell("## Step 1: twice `x`", id="one"),
        answer_cell("double", "double(x)", "return 2 * x"),
        checking_cell(
            "test-double",
            "check_double(double, points=10)",
            "check_double(double, points=10, hidden=True)",
            10,
        ),
        new_markdown_cell("## A question (5 points, marked by your instructor)", id="two"),
        marked(new_markdown_cell, "why", "It adds.", solution=True, grade=True, points=5),
    )
    write_files(folder / "masters", {"hw/work.ipynb": nbformat.writes(master)})
    init_course(root := folder / "course", masters=folder / "masters")
    for student, body in {"ada": "2 * int(x)", "bo": "2 * (x // 1)", "cy": "1 / 0"}.items():
        work = Work(root, "hw/work").body("double", f"return {body}")
        submit(root, student, {"work.ipynb": work}, "hw")
    grade(Course(root), "hw")
    mark_by_hand(root)
    return root


@pytest.fixture
def root(marked_course, tmp_path):
    """A copy with only Ada's work in it."""
    root = shutil.copytree(marked_course, tmp_path / "course")
    for student in ("bo", "cy"):
        shutil.rmtree(root / "submitted" / student)
    return root


def mark_by_hand(root):
    with Course(root).gradebook() as book:
        why = book.find_grade("why", "work", "hw", "ada")
        why.manual_score, why.needs_manual_grade = 5, False
        book.find_comment("why", "work", "hw", "ada").manual_comment = COMMENT
        book.db.commit()


def edit(root, change):
    master = nbformat.read(file := root / "source/hw/work.ipynb", 4)
    change({cell.id: cell for cell in master.cells}, master.cells)
    nbformat.write(master, file)


def set_points(root, name, points):
    edit(root, lambda cell, _: cell[name].metadata.nbgrader.update(points=points))


def add_a_test(root):
    edit(root, lambda _, cells: cells.append(checking_cell("new", "assert double(0) == 0", "", 3)))


def ada(root):
    result = results(Course(root), "hw")[0]
    return result.score, result.max_score, result.awaiting_manual


def notes(root):
    return results(Course(root), "hw")[0].notes


def formgrader(root):
    course = Course(root)
    return NbGraderAPI(course.layout, config=course.config)


def test_part_marks_follow_the_cell_s_points(root):
    assert ada(root) == (13, 15, 0)
    for points, score in ((5, 4), (20, 16)):
        set_points(root, "test-double", points)
        grade(Course(root), "hw")
        assert (ada(root), notes(root)) == ((score + 5, points + 5, 0), [])


def test_stock_nbgrader_takes_new_points_and_a_new_test_and_keeps_manual_marks(root, monkeypatch):
    set_points(root, "test-double", 5)
    add_a_test(root)
    assert formgrader(root).generate_assignment("hw")["success"]
    assert "check_double(double, points=5)" in (root / "release/hw/work.ipynb").read_text()
    assert ada(root)[0] is None and "points have changed" in notes(root)[0]
    submit(
        root, "ada", {"work.ipynb": Work(root, "hw/work").body("double", "return 2 * int(x)")}, "hw"
    )
    monkeypatch.setenv("KB_AGENT_SEED", "")  # nbgrader's hook sets it; this puts it back afterwards
    assert formgrader(root).autograde("hw", "ada")["success"]
    assert ada(root)[:2] == (4 + 3 + 5, 13)

    mark_by_hand(root)  # and our first run after Formgrader's does not reopen the marking
    assert grade(Course(root), "hw").fresh[0] == "ada"
    assert ada(root) == (12, 13, 0)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ex1.check_x(é, points=1)\n%time f()", "ex1.check_x(é, points=2.5)\n%time f()"),
        ("genuine('ex1.check_x')(\n  points=10,\n)", "genuine('ex1.check_x')(\n  points=2.5,\n)"),
        (
            "mine(points=1)\nmine(points=1, hidden=True)",
            "mine(points=2.5)\nmine(points=2.5, hidden=True)",
        ),
        ("plot(points=100)", None),
        ("check_a(points=1) + check_b(points=2)", None),
        ("check_a(f(points=3), 'points=1')", None),
    ],
)
def test_only_a_check_s_points_are_rewritten(source, expected):
    assert with_points(source, 2.5) == (expected or source)


def test_a_mark_above_an_essay_s_new_points_counts_as_those_points_and_is_reopened(root):
    set_points(root, "why", 3)
    grade(Course(root), "hw")
    assert ada(root) == (11, 13, 1)
    assert notes(root) == ["why is marked 5 but is now worth 3: mark it again"]
    set_points(root, "why", 8)
    grade(Course(root), "hw")
    assert ada(root) == (13, 18, 1)


def test_tests_and_notebooks_can_be_added_and_taken_away(root):
    add_a_test(root)
    extra = notebook(answer_cell("f", "f()", "return 1"), checking_cell("test-f", "f()", ""))
    nbformat.write(extra, root / "source/hw/extra.ipynb")
    grade(Course(root), "hw")
    assert ada(root) == (16, 19, 0)
    with Course(root).gradebook() as book:  # as nbgrader itself adds it up
        submission = book.find_submission("hw", "ada")
        assert (submission.score, submission.max_score) == (16, 19)
        assert book.find_comment("why", "work", "hw", "ada").comment == COMMENT
    edit(root, lambda cell, cells: cells.remove(cell["test-double"]))
    (root / "source/hw/extra.ipynb").unlink()
    grade(Course(root), "hw")
    assert ada(root) == (8, 8, 0)


def test_a_cell_with_manual_marks_cannot_be_taken_away(root):
    edit(root, lambda cell, cells: cells.remove(cell["why"]))
    with pytest.raises(InputError, match=r"work\.ipynb: the cell why is gone.*manual marks"):
        grade(Course(root), "hw")
    assert ada(root) == (13, 15, 0)


def test_a_changed_check_marks_the_work_for_regrading(root, tmp_path, monkeypatch):
    edit(root, lambda cell, _: cell["one"].update(source="## Step 1: reworded"))
    assert notes(root) == []
    shutil.copytree(digests.PACKAGE / "checks", tmp_path / "package" / "checks")
    monkeypatch.setattr(digests, "PACKAGE", tmp_path / "package")
    (tmp_path / "package/checks/ex4/odds.py").write_text("# of another assignment")
    assert notes(root) == []
    (tmp_path / "package/checks/exam.py").write_text("# as in a new release")
    assert (ada(root), notes(root)) == ((13, 15, 0), [REGRADE])
    assert grade(Course(root), "hw").fresh[0] == "ada"
    assert (ada(root), notes(root)) == ((13, 15, 0), [])


def test_a_time_that_comes_later_changes_no_work(root):
    submit(root, "ada", {"timestamp.txt": "2030-01-01 11:00:00 UTC"}, "hw")
    assert "ada" not in grade(Course(root), "hw").fresh
    assert ada(root) == (13, 15, 0)


def test_a_master_in_another_language_is_refused_by_name(root):
    master = nbformat.read(file := root / "source/hw/work.ipynb", 4)
    master.metadata.kernelspec = {"name": "ir", "display_name": "R", "language": "R"}
    nbformat.write(master, file)
    with pytest.raises(InputError, match=r"work\.ipynb: this notebook is in R"):
        grade(Course(root), "hw")
    assert '"language": "R"' in student_version(file)


def test_feedback_names_steps_and_keeps_a_comment_s_lines_and_markdown(marked_course):
    write_feedback(Course(marked_course), "hw")
    hers, his = ((marked_course / f"feedback/{s}/hw/work.html").read_text() for s in ("ada", "cy"))
    assert "<li><strong>first</strong> one</li>" in hers and "<code>x &lt; y</code>" in hers
    assert "line one<br>" in hers and "<script" not in hers
    assert "2*3 + 1*1 in __init__ is <em>not</em> x**2 + y**2" in hers
    assert his.index("Step 1: twice x") < his.index("return 1 / 0") < his.index("ZeroDivisionError")
    assert "<header>Step 1: twice x " in his and "<header>A question " in his
    assert "double(2) raised ZeroDivisionError" in his
    assert "CheckFailed" not in his and "test-double" not in his


@pytest.mark.parametrize(
    ("heading", "step"),
    [("**Step 2**: A* or B*", "Step 2: A* or B*"), ("`2*3` + 1*1 (5 points)", "2*3 + 1*1")],
)
def test_a_steps_name_loses_its_emphasis_and_keeps_its_stars(heading, step):
    master = notebook(new_markdown_cell(f"## {heading}"), checking_cell("t", "", ""))
    assert step_names(master) == {"t": step}


def test_the_report_says_why_part_marks_were_given(marked_course):
    (test,) = class_report(Course(marked_course), "hw").hardest
    assert (test.step, test.failed, test.repeats) == ("Step 1: twice x", 3, 2)
    assert test.message == "double(0.25) is 0: think of fractions."


@pytest.mark.parametrize("pages_by", ["us", "stock"])
def test_feedback_can_be_released_for_work_that_did_not_come_by_the_exchange(root, pages_by):
    shutil.rmtree(root / "feedback")
    if pages_by == "us":
        write_feedback(Course(root), "hw")
    else:
        assert formgrader(root).generate_feedback("hw", "ada")["success"]
    outcome = formgrader(root).release_feedback("hw")
    assert outcome["success"], outcome
    assert len(list((root / "exchange").glob("*/feedback/*.html"))) == 1
