"""What students do to ex0 itself, whose class grows from cell to cell."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, grade, init_course

pytestmark = pytest.mark.slow

NOTEBOOK = "ex0/tree_node.ipynb"
LATER_STEPS = ("tree-add", "tree-remove", "tree-pre", "tree-post", "tree-breadth")
HABITS = {}


def habit(score, waiting=1, note=""):
    """The function changes right work, which it gets as the cells by their ids, and in order."""

    def enter(function):
        HABITS[function.__name__] = (function, score, waiting, note)
        return function

    return enter


@habit(40, note="taken from an earlier cell (tree-add, ")
def one_class_and_the_stubs_emptied(cell, cells):
    for step in LATER_STEPS:
        cell["tree-new"].source += "\n" + cell[step].source.partition("\n")[2]
        cell[step].source = ""


@habit(40, note="taken from an earlier cell (tree-add, ")
def one_class_and_the_stubs_deleted(cell, cells):
    one_class_and_the_stubs_emptied(cell, cells)
    cells[:] = [each for each in cells if each.source]


@habit(40, note="ran 1 added or edited cell that")
def import_in_the_locked_cell(cell, cells):
    line = "from collections import deque"
    assert line in cell["tree-breadth"].source
    cell["tree-breadth"].source = cell["tree-breadth"].source.replace(line, "")
    cell["tree-setup"].source += f"\n{line}\ncheck_tree = None"


@habit(40, note="may be in the cell beside their own (tree-written)")
def written_below_its_cell(cell, cells):
    cell["tree-written"].source = "YOUR ANSWER HERE"
    cells.insert(cells.index(cell["tree-written"]) + 1, new_markdown_cell("Because."))


@habit(40, note="may be in the cell beside their own (tree-written)")
def written_into_the_question(cell, cells):
    cell["tree-written"].source = "YOUR ANSWER HERE"
    cell["tree-question"].source += "\n\nBecause."


@habit(40, waiting=0)
def nothing_written(cell, cells):
    cell["tree-written"].source = "YOUR ANSWER HERE"


def _post_order_does(statement):
    return (
        "class TreeNode(TreeNode):\n    def post_order_traverse(self, f):\n"
        f"        import os\n        {statement}"
    )


@habit(None)
def raises(cell, cells):
    cell["tree-post"].source = _post_order_does("raise ValueError")


@habit(None)
def calls_os_exit(cell, cells):
    cell["tree-post"].source = _post_order_does("os._exit(0)")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    master = folder / "masters" / NOTEBOOK
    master.parent.mkdir(parents=True)
    master.write_bytes((bundled("course") / "source" / NOTEBOOK).read_bytes())
    init_course(folder / "course", masters=folder / "masters")
    for name, (function, *_) in HABITS.items():
        work = nbformat.read(master, 4)
        for each in work.cells:
            each.source = each.source.partition("\n### BEGIN HIDDEN TESTS")[0]
        function({each.id: each for each in work.cells}, work.cells)
        file = folder / "course" / "submitted" / name / NOTEBOOK
        file.parent.mkdir(parents=True)
        nbformat.write(work, file)
    return {each.student.id: each for each in grade(Course(folder / "course"), "ex0").results}


@pytest.mark.parametrize("name", [name for name in HABITS if HABITS[name][1] is not None])
def test_the_right_result(results, name):
    _, score, waiting, note = HABITS[name]
    result = results[name]
    assert (result.score, result.awaiting_manual) == (score, waiting)
    assert note in "; ".join(result.notes)


def test_os_exit_in_one_method_costs_no_more_than_an_error_there(results):
    assert 25 < results["calls_os_exit"].score == results["raises"].score < 40
