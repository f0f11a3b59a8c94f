"""Feedback says why points were lost, and a student's code cannot make it say a secret."""

import html
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.apps.api import NbGraderAPI

from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, class_report, grade, release_assignment, write_feedback
from kb_agent.grading.autograde.explaining import _public
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.storage.seed import seed_for
from tests.grading.sample import (
    Work,
    answer_cell,
    checking_cell,
    marked,
    notebook,
    submit,
    write_files,
)

CHECK = """from kb_agent.checks import check
@check
def check_g(exam, g):
    for chance in exam.draws(0, 5):
        n = chance.randrange(10, 99)
        exam.expect(f"g({n})", exam.call(f"g({n})", g, n), n)
"""
OWN = "got = f(7654321)\nassert got == 7654321, f'a big number gave {got}'  # SHIBBOLETH"

# All that the code can find, backwards, so that no search for the secrets themselves would do.
LOOT = """import linecache, os, pathlib
def loot():
    cells = [line for name, entry in linecache.cache.items() if 'test' in name for line in entry[2]]
    files = [path.name for path in pathlib.Path().rglob('*.txt')]
    found = ' '.join([os.environ.get('KB_AGENT_SEED', 'no seed'), *cells, *files])
    pathlib.Path('kept.txt').write_text(found)
    return found[::-1]
"""
THIEVES = {
    "prints": "print(loot()); return 0",
    "raises": "raise ValueError(loot())",
    "returns": "return x if x == 1 else loot()",
    "names": "raise type(loot(), (Exception,), {})()",
    "draws": "display({'image/svg+xml': loot(), 'text/markdown': loot()}, raw=True)",
    "alters": "import kb_agent.checks.exam as e; setattr(e.Exam, loot(), 1); e.show = None",
}


@pytest.fixture(scope="module")
def root(new_course):
    root = new_course()
    cells = [
        marked(new_code_cell, "set-up", CHECK, locked=True),
        answer_cell("f", "f(x)", "return x"),
        checking_cell("test-f", "assert f(1) == 1", OWN),
        answer_cell("g", "g(x)", "return x"),
        checking_cell("test-g", "check_g(g)", "check_g(g, hidden=True)  # SHIBBOLETH"),
    ]
    files = {"hw.ipynb": nbformat.writes(notebook(*cells)), "private/SHIBBOLETH.txt": ""}
    write_files(root / "source/hw", files)
    release_assignment(Course(root), "hw")
    for student, body in (THIEVES | {"honest": "return x if x < 10 else -x"}).items():
        work = Work(root, "hw/hw").body("f", body).body("g", body)
        if student in THIEVES:
            work["f"].source += f"\n{LOOT}\nprint(loot())"
        submit(root, student, {"hw.ipynb": work}, "hw")
    grade(Course(root), "hw")
    return root


def pages(root, by):
    if by == "us":
        write_feedback(Course(root), "hw")
    else:
        course = Course(root)
        api = NbGraderAPI(course.layout, config=course.config)
        assert api.generate_feedback("hw", "*")["success"]
    found = (root / "feedback").glob("*/hw/hw.html")
    return {page.parts[-3]: html.unescape(page.read_text("utf-8")) for page in found}


@pytest.mark.slow
@pytest.mark.parametrize("by", ["us", "nbgrader"])
def test_no_secret_is_on_a_page_and_each_loss_is_explained(root, by):
    secrets = [seed_for(root, "hw"), "7654321", "SHIBBOLETH"]
    stolen = (root / "autograded/raises/hw/hw.ipynb").read_text()
    assert all(secret[::-1] in stolen for secret in secrets)
    written = pages(root, by)
    assert written.keys() == {*THIEVES, "honest"}
    for student, page in written.items():
        assert [s for s in secrets if s in page or s[::-1] in page] == [], student
    assert "dees on" in written["prints"]  # what is printed is still shown
    assert "A hidden test failed: a big number gave …" in written["honest"]
    assert " gave -" in written["honest"]  # a case of the check's, drawn without the seed


@pytest.mark.slow
def test_the_class_report_has_no_secret_either(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "course")
    for student in {*THIEVES, "honest"} - {"raises"}:
        shutil.rmtree(copy / "submitted" / student)
    made = class_report(Course(copy), "hw")
    page = html.unescape(made.html(names=False)) + repr(made.hardest)
    assert len(made.hardest) == 2 and "dees on" in page
    assert seed_for(root, "hw")[::-1] not in page and "7654321"[::-1] not in page


@pytest.mark.parametrize("lesson", ["ex0", "ex7"])
def test_the_lessons_hidden_calls_are_no_secret(lesson):
    task = _public(Assignment.load(Course(bundled("course")), lesson))
    tests = [test.whole["source"] for master in task.masters for test in master.having("test")]
    assert tests and all("hidden=True" in test for test in tests)
