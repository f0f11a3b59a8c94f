"""Work that passes Restart and Run All earns its points, and a cell that is added costs none."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from kb_agent.grading import Course, grade, init_course
from tests.grading.sample import Work, answer_cell, checking_cell, notebook, submit, write_files

pytestmark = pytest.mark.slow

POOL = "from concurrent.futures import {0}\npool = {0}(1)\npool.submit(sum, [1]).result()"
IN_POOL = "return pool.submit(sum, [x, x]).result()"
INSTALL = "# For Colab\n%pip install --quiet https://example.invalid/kb_agent.whl"
# The body of `double`, and the cells that are added above it.
RIGHT = {
    "recursion": (
        "return 2 + double(x - 1) if x else 0",
        "import sys\nsys.setrecursionlimit(9000)",
    ),
    "loop": ("return table[x]", "table = {}", "for n in range(3000): table[n] = 2 * n"),
    "call": (
        "return table[x]",
        "table = {}\ndef fill(): table.update({3: 6, 2000: 4000})",
        "fill()",
    ),
    "run": ("return twice(x)", "%run mine.py"),
    "written": ("from made import f; return f(x)", "%%writefile made.py\nf = lambda x: 2 * x"),
    "threads": (IN_POOL, POOL.format("ThreadPoolExecutor")),
    "processes": (IN_POOL, POOL.format("ProcessPoolExecutor")),
    "despite others": (
        "return twice(x)",
        "while True: pass",
        "import os; os.abort()",
        "input()",
        "%run mine.py",
    ),
    "spoiled later": ("return 2 * x", "%reset -f\nraise SystemExit"),
    "colab": ("return 2 * x", INSTALL),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run-all")
    master = notebook(
        answer_cell("double", "double(x)", "return 2 * x"),
        checking_cell(
            "test-double", "import math\nassert double(3) == 6", "assert double(2000) == 4000"
        ),
        answer_cell("root", "root(x)", "return x**0.5"),
        checking_cell("test-root", "assert root(4) == 2", ""),
    )
    write_files(folder / "masters", {"hw/work.ipynb": nbformat.writes(master)})
    init_course(root := folder / "course", masters=folder / "masters")
    works = {name: Work(root, "hw/work") for name in [*RIGHT, "moved", "borrows", "wrong"]}
    for name, (body, *added) in RIGHT.items():
        works[name].body("double", body).cells[:0] = map(new_code_cell, added)
    moved = works["moved"].body("double", "return root(4) * x")
    moved.cells.insert(0, moved.cells.pop(2))
    works["borrows"].body("root", "return math.sqrt(x)")
    wrong = works["wrong"].body("root", "return 0")
    wrong.insert("double", new_code_cell("globals().pop('double')"))
    wrong.insert("double", new_code_cell(f"{INSTALL}\nprint('installed?')"))
    for name, work in works.items():
        submit(root, name, {"work.ipynb": work, "mine.py": "def twice(x): return 2 * x"}, "hw")
    results, _ = grade(Course(root), "hw", time_limit=2)
    return root, {each.student.id: each for each in results}


@pytest.mark.parametrize("name", [*RIGHT, "moved", "borrows"])
def test_it_earns_its_points(graded, name):
    assert graded[1][name].score == 2, graded[1][name].notes


def test_a_notebook_for_colab_is_graded_like_any_other(graded):
    assert graded[1]["colab"].notes == []


def test_the_instructor_is_told_when_the_added_cells_made_the_difference(graded):
    assert (
        "all of the student's cells, in their order, for test-double" in graded[1]["run"].notes[0]
    )


def test_the_second_try_takes_no_points_away_and_installs_nothing(graded):
    assert graded[1]["wrong"].score == 1
    cells = nbformat.read(graded[0] / "autograded/wrong/hw/work.ipynb", 4).cells
    (installing,) = [cell for cell in cells if "%pip" in cell.source]
    assert [output.text for output in installing.outputs] == ["installed?\n"]
