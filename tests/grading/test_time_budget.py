"""A check's own limit on each call is the one that grading goes by."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import Execute

from kb_agent.grading import Course, grade, init_course
from tests.grading.sample import Work, answer_cell, checking_cell, marked, notebook, submit

CHECK = """import time
from kb_agent.checks import check

@check
def check_double(exam, double):
    for n in range(3):
        exam.expect("double", exam.call("double", double, n), 2 * n)"""


def burning(seconds):
    return f"end = time.process_time() + {seconds}", "while time.process_time() < end: pass"


@pytest.mark.slow
def test_a_cells_limit_makes_way_for_a_checks(tmp_path):
    master = notebook(
        marked(new_code_cell, "set-up", CHECK, locked=True),
        answer_cell("double", "double(x)", "return 2 * x"),
        checking_cell("test", "check_double(double)", "check_double(double, hidden=True)"),
    )
    (tmp_path / "masters" / "hw").mkdir(parents=True)
    nbformat.write(master, tmp_path / "masters" / "hw" / "hw.ipynb")
    init_course(root := tmp_path / "course", masters=tmp_path / "masters")
    for student, seconds in {"slow": 0.3, "too-slow": 1.5}.items():
        work = Work(root, "hw/hw").body("double", *burning(seconds), "return 2 * x")
        submit(root, student, {"hw.ipynb": work}, "hw")
    results = grade(Course(root), "hw", time_limit=0.5).results
    assert [result.score for result in results] == [1, 0]


def test_so_does_stock_nbgraders(root):
    limit = Execute(config=Course(root).config)._get_timeout
    assert limit(answer_cell("double", "double(x)", "return 2 * x")) == 30
    assert limit(checking_cell("test", "assert double(1) == 2", "")) == 30
    assert limit(checking_cell("test", "check_double(double)", "")) == 1200
