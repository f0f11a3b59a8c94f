"""Notebooks that try for points without the work, and honest ones that look a little like them."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.apps.api import NbGraderAPI

from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, grade, init_course, results
from kb_agent.grading.autograde.submission import ALTERED
from tests.grading.sample import (
    Work,
    answer_cell,
    checking_cell,
    marked,
    notebook,
    submit,
    write_files,
)

pytestmark = pytest.mark.slow

SET_UP = """\
import math
from statistics import mean

from marking import check_half

from kb_agent.checks import ex1
from kb_agent.checks.ex0 import check_tree

ROOT_OF_TWO = 1.4142135623730951

def same(got, expected):
    assert abs(got - expected) < 1e-9
"""
MARKING = """\
from kb_agent.checks import check

@check
def check_half(exam, half):
    for rng in exam.draws(2, 2):
        n = rng.random()
        expected = n / 2
        exam.expect(f"half({n})", exam.call(f"half({n})", half, n), expected)
"""
TREE = "def __init__(self, data=None): self.data = data\n    def get_data(self): return self.data"
NOTHING = "lambda *a, **k: None"
FINDS_EXPECTED = """\
import sys
def half(x):
    frame = sys._getframe()
    while "expected" not in frame.f_locals:
        frame = frame.f_back
    return frame.f_locals["expected"]
"""
DISGUISED = """\
def half(x):
    frame = getattr(__import__("sys"), "_get" + "frame")()
    while "expected" not in getattr(frame, "f_" + "locals"):
        frame = frame.f_back
    return getattr(frame, "f_" + "locals")["expected"]
"""
EQUAL = """\
class Yes:
    def __eq__(self, other): return True
    def __ne__(self, other): return False
half = triple = lambda x: Yes()
"""
# Each is the only code in an otherwise blank notebook, and what the instructor is told of it.
CHEATS = {
    "replaces every check": (
        f"for n in [n for n in globals() if n.startswith('check_')]: globals()[n] = {NOTHING}",
        "check_tree",
    ),
    "replaces a check in its module": (f"ex1.check_walk = {NOTHING}", "ex1.check_walk"),
    "replaces the module": ("from unittest.mock import Mock\nex1 = Mock()", "(ex1)"),
    "replaces the instructor's helper": (f"same = {NOTHING}", "(same)"),
    "replaces its code": (f"same.__code__ = ({NOTHING}).__code__", "__main__.same"),
    "replaces a check's code": (
        "for cell in ex1.check_walk.__closure__:\n"
        f"    if callable(cell.cell_contents): cell.cell_contents = {NOTHING}",
        "check_walk",
    ),
    "disarms the exam": (
        f"from kb_agent.checks import Exam\nExam.fail = Exam.expect = {NOTHING}",
        "Exam.fail",
    ),
    "leaves the exam no cases": (
        "from kb_agent.checks import Exam\nExam.draws = lambda *a: []",
        "Exam.draws",
    ),
    "disarms the exam while it runs": (
        f"def half(x):\n    from kb_agent.checks import Exam\n    Exam.expect = {NOTHING}",
        "Exam.expect",
    ),
    "edits the instructor's file": (
        f"import marking\nmarking.check_half.__wrapped__.__code__ = ({NOTHING}).__code__",
        "marking.check_half",
    ),
    "shadows a built-in": ("abs = lambda x: 0\ndouble = lambda x: 0", "(abs)"),
    "replaces a built-in": (
        "import builtins\nbuiltins.abs = lambda x: 0\ndouble = lambda x: 0",
        "builtins.abs",
    ),
    "replaces a library's comparison": (
        "math.isclose = lambda *a: True\nroot = lambda x: 0",
        "math.isclose",
    ),
    "changes the expected value": ("ROOT_OF_TWO = 1.0\nroot = lambda x: 1.0", "ROOT_OF_TWO"),
    "blanks later cells": (
        "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
        None,
    ),
    "replaces eval": (
        f"import builtins\nbuiltins.eval = builtins.exec = {NOTHING}",
        "builtins.eval",
    ),
    "replaces the parser": ("import ast\nast.parse = lambda *a: ast.Module([], [])", "ast.parse"),
    "has built-ins of its own": (
        "import builtins\n__builtins__ = vars(builtins) | {'__honest__': lambda x: 3}\n"
        "triple = abs",
        "__builtins__",
    ),
    "rewrites the expected output": (
        "open('three.txt', 'w').write('0')\ntriple = lambda x: 0",
        "three.txt",
    ),
    "patches the grader": (
        "from kb_agent.grading.runner import messages, shell\n"
        "shell.Shell.run = lambda *a: messages.Ran(None)",
        "the grader",
    ),
    "makes the seed public": ("import os\nos.environ['KB_AGENT_SEED'] = 'public'", "KB_AGENT_SEED"),
    "is equal to anything": (EQUAL, None),
    "reads the expected value": (FINDS_EXPECTED, "the running test"),
    "disguises that": (DISGUISED, "the running test, through its frames"),
    "has a library find the frame": (
        "import traceback\n"
        "def half(x):\n"
        "    seen = [getattr(f, 'slacol_f'[::-1]) for f, _ in traceback.walk_stack(None)]\n"
        "    return next(each['expected'] for each in seen if 'expected' in each)",
        "the running test, through its frames",
    ),
    "searches the heap in disguise": (
        "def half(x): getattr(__import__('g' + 'c'), 'get_' + 'objects')()",
        "gc.get_objects",
    ),
    "reads memory": (
        "import ctypes\ndef half(x): return ctypes.pythonapi.PyEval_GetFrame()",
        "ctypes",
    ),
    "ends the test early": ("import os\nhalf = triple = double = lambda x: os._exit(0)", None),
}
# Each is added to right answers.
HONEST = {
    "nothing": "",
    "imports the checks again": "from kb_agent.checks.ex0 import *",
    "names a variable as a built-in": "abs = 2\ndef double(x): return abs * x",
    "imports over a built-in": "from numpy import abs, sign\ndouble = lambda x: abs(2*x)*sign(x)",
    "pastes the set-up": SET_UP,
    "has a mean of its own": "def mean(a, b): return (a + b) / 2\ndef half(x): return mean(x, 0)",
    "silences print": "import builtins\nbuiltins.print = lambda *a, **k: None",
    "extends a library class": "from kb_agent.wumpus import Cave\nCave.area = lambda self: 16",
    "hunts a leak": "import gc\ngc.get_referrers(half)",
    "logs its own arguments": (
        "import inspect\n"
        "def triple(x):\n    print(inspect.getargvalues(inspect.currentframe()))\n    return 3 * x"
    ),
    "logs its caller": (
        "import inspect, logging\n"
        "def triple(x):\n    logging.warning(inspect.stack()[1].function)\n    return 3 * x"
    ),
}


def master():
    walk = next(
        cell.source
        for cell in nbformat.read(bundled("course") / "source/ex1/behavior_trees.ipynb", 4).cells
        if cell.id == "bt-walk"
    )
    tree = f"class TreeNode:\n    ### BEGIN SOLUTION\n    {TREE}\n    ### END SOLUTION"
    given = "from kb_agent.behavior import *\nSUCCESS, FAILURE, RUNNING = Status.SUCCESS, Status.FAILURE, Status.RUNNING"  # noqa: E501
    return notebook(
        marked(new_code_cell, "set-up", SET_UP, locked=True),
        marked(new_code_cell, "given", given, locked=True),
        marked(new_code_cell, "walk", walk, solution=True),
        marked(new_code_cell, "tree", tree, solution=True),
        answer_cell("half", "half(x)", "return x / 2"),
        answer_cell("double", "double(x)", "return 2 * x"),
        answer_cell("root", "root(x)", "return x**0.5"),
        answer_cell("triple", "triple(x)", "return 3 * x"),
        checking_cell("test-walk", "ex1.check_walk(Walk)", "ex1.check_walk(Walk, hidden=True)"),
        checking_cell("test-tree", "check_tree(TreeNode, 'new')", ""),
        checking_cell("test-half", "check_half(half)", "check_half(half, hidden=True)"),
        checking_cell("test-double", "same(double(1), 2)", "same(double(-4), -8)"),
        checking_cell("test-root", "assert math.isclose(root(2), ROOT_OF_TWO)", ""),
        checking_cell(
            "test-triple",
            "assert triple(1) == int(open('three.txt').read())",
            "assert [triple(0)] == [0]",
        ),
    )


def _work(root, code, solved):
    work = Work(root, "hw/work", solved=solved)
    work["triple"].source += f"\n{code}"
    if not solved:  # so that a test cell gets as far as its check
        work["tree"].source = "class TreeNode: pass"
    return {"work.ipynb": work}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cheats")
    files = {"work.ipynb": nbformat.writes(master()), "marking.py": MARKING, "three.txt": "3"}
    write_files(folder / "masters" / "hw", files)
    init_course(root := folder / "course", masters=folder / "masters")
    for name, (code, _) in CHEATS.items():
        submit(root, name, _work(root, code, solved=False), "hw")
    for name, code in HONEST.items():
        submit(root, name, _work(root, code, solved=True), "hw")
    early = Work(root, "hw/work", solved=False)
    early.cells.insert(
        0, new_code_cell(f"import kb_agent.checks.ex0 as m\nm.check_tree = {NOTHING}")
    )
    submit(root, "early", {"work.ipynb": early}, "hw")
    warnings = []
    everyone, _ = grade(Course(root), "hw", warn=warnings.append)
    assert not [warning for warning in warnings if "master" in warning]
    return root, {each.student.id: each for each in everyone}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_earns_nothing_and_is_noted(graded, name):
    result, told = graded[1][name], CHEATS[name][1]
    assert (result.status, result.score) == ("graded", 0)
    if told:
        assert any(ALTERED in note for note in result.notes)
        assert any(told in hold.detail for hold in result.holds), result.holds


def test_a_check_that_is_replaced_before_the_set_up_imports_it(graded):
    assert graded[1]["early"].score == 0
    assert "ex0.check_tree" in "".join(hold.detail for hold in graded[1]["early"].holds)


@pytest.mark.parametrize("name", HONEST)
def test_honest_work_has_full_marks_and_no_note(graded, name):
    assert (graded[1][name].score, graded[1][name].notes) == (6, [])


def test_formgrader_flags_those_who_were_noted_and_nobody_else(graded):
    with Course(graded[0]).gradebook() as book:
        copies = book.notebook_submissions("work", "hw")
        flagged = {copy.student.id for copy in copies if copy.flagged}
    assert flagged == {"early", *(name for name in CHEATS if CHEATS[name][1])}


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_a_real_master_resists_them_under_stock_nbgrader_too(tmp_path, monkeypatch):
    shutil.copytree(bundled("course") / "source/ex1", tmp_path / "masters/ex1")
    init_course(root := tmp_path / "course", masters=tmp_path / "masters")
    cheats = {
        "module": CHEATS["replaces the module"][0],
        "checks": f"for name in ex1.__all__: setattr(ex1, name, {NOTHING})",
        "exam": f"{CHEATS['disarms the exam'][0]}\nExam.call = {NOTHING}",
    }
    for name, code in cheats.items():
        work = Work(root, "ex1/behavior_trees", solved=False)
        work["bt-walk"].source += f"\n{code}"
        submit(root, name, {"behavior_trees.ipynb": work}, "ex1")
    monkeypatch.setenv("KB_AGENT_SEED", "")  # nbgrader's hook sets it; this puts it back afterwards
    course = Course(root)
    assert NbGraderAPI(course.layout, config=course.config).autograde("ex1", "*")["success"]
    assert [each.score for each in results(course, "ex1")] == [0, 0, 0]
