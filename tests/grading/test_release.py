"""What students get, and what stays with the instructor."""

import shutil

import nbformat
import pytest
from nbgrader.apps.api import NbGraderAPI

from kb_agent.files import InputError
from kb_agent.grading import Course, grade, init_course, release_assignment
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.releases import reworded, stale_files
from tests.grading.intake import everything
from tests.grading.sample import Work, answer_cell, checking_cell, notebook, submit, write_files

pytestmark = pytest.mark.slow

KEY = "assert f(2) == int(open('private/key.txt').read())"


def write_master(root, visible="assert f(1) == 2", hidden=KEY, head="f(x)"):
    cells = [answer_cell("f", head, "return 2 * x"), checking_cell("test-f", visible, hidden)]
    files = {"private/key.txt": "4", "data/Private/notes.md": "marking", "data/input.txt": ""}
    write_files(root / "source/mine", files | {"hw.ipynb": nbformat.writes(notebook(*cells))})


def handed_out(root):
    folders = [root / "release/mine", *(root / "exchange").glob("*/outbound/mine")]
    return {p.relative_to(f).as_posix() for f in folders for p in f.rglob("*") if p.is_file()}


def test_private_files_reach_the_grader_and_nobody_else(cli, root):
    write_master(root)
    assert "mine: not released" in cli("course", "init", root).out and not handed_out(root)
    said = cli("course", "release", "mine", "--course", root).out
    assert "get:\n  data/input.txt\n  hw.ipynb\nThey do not get: data/Private/notes.md, pr" in said
    assert handed_out(root) == {"data/input.txt", "hw.ipynb"}
    submit(root, "ada", {"hw.ipynb": Work(root, "mine/hw")}, "mine")
    prying = Work(root, "mine/hw").body("f", "return x * int(open('private/key.txt').read()) / 2")
    submit(root, "bo", {"hw.ipynb": prying}, "mine")
    ada, bo = grade(Course(root), "mine").results
    assert (ada.score, ada.is_final, bo.is_final) == (1, True, False)
    assert not list((root / "autograded").rglob("key.txt"))


def test_nbgrader_s_own_release_leaves_them_out_too(root):
    write_master(root)
    course = Course(root)
    assert NbGraderAPI(course.layout, config=course.config).generate_assignment("mine")["success"]
    assert handed_out(root) == {"data/input.txt", "hw.ipynb"}


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ({"hidden": "assert f(2) == 5"}, "fails its own test test-f: AssertionError"),
        ({"hidden": "0.5"}, "gives 0.5 of 1 points"),
        ({"visible": KEY}, "needs private/, which students do not get, for test-f"),
    ],
)
def test_a_master_that_loses_points_is_not_released(root, tests, cause):
    write_master(root, **tests)
    before = everything(root)
    with pytest.raises(InputError, match=cause):
        release_assignment(Course(root), "mine")
    assert everything(root) == before


def test_a_file_with_the_seed_is_not_released(root):
    shutil.copy(root / "seed.txt", root / "source/ten/copy.txt")
    with pytest.raises(InputError, match=r"copy.txt: this holds the course's seed"):
        release_assignment(Course(root), "ten")


def test_a_course_that_has_lost_its_seed_is_not_graded_on_public_cases(root):
    (root / "seed.txt").unlink()
    with pytest.raises(InputError, match="seed is gone"):
        grade(Course(root), "ten")


def test_a_stale_release_is_named_and_replaced(cli, root):
    def differences():
        task = Assignment.load(course := Course(root), "mine")
        return stale_files(course, task), reworded(course, task)

    write_master(root)
    release_assignment(Course(root), "mine")
    write_master(root, hidden="pass")
    assert differences() == ([], [])
    write_master(root, visible="assert f(3) == 6")
    assert differences() == (["hw.ipynb"], [])
    write_master(root, head="f(x, y=0)")
    (root / "source/mine/data/input.txt").unlink()
    assert differences() == (["data/input.txt", "hw.ipynb"], ["hw.ipynb"])
    assert "mine: its release is out of date" in cli("course", "init", root).out
    assert release_assignment(Course(root), "mine").stale == ["data/input.txt", "hw.ipynb"]
    assert differences() == ([], []) and handed_out(root) == {"hw.ipynb"}


def test_init_does_not_release_a_lesson_that_was_added_to(root):
    shutil.rmtree(root / "release")
    write_files(root, {"source/ten/marking.txt": "mine"})
    assert init_course(root) == ["pair"]
