"""Who can read what is stored, and where it goes."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from nbgrader.api import Gradebook

from kb_agent.grading import Course, init_course, results
from kb_agent.grading.storage.secrecy import private_folder, write_private
from tests.grading.intake import enrolled

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these modes and names are POSIX's")


def seen_by_git(root):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    command = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
    listed = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout
    return {name.partition("/")[0] for name in listed.split("\0") if name}


PUBLIC = {".gitignore", "lessons.json", "nbgrader_config.py", "release"}


def test_a_private_file_is_its_owner_s_and_git_ignores_it_and_nothing_else(root):
    (root / "a1.csv").write_text("mine")
    for name in ("upload.csv", "a[1].csv", "a?.csv", "out/#1 ", "results/x.json"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("readable by all")
        write_private(root / name, "scores")
        assert (root / name).stat().st_mode & 0o777 == 0o600
    (private_folder(root / "exams") / "key.pdf").write_text("key")
    assert (root / "exams").stat().st_mode & 0o777 == 0o700
    assert seen_by_git(root) == PUBLIC | {"a1.csv"}


def test_any_command_closes_a_course_that_a_copy_left_open(root):
    (root / ".gitignore").write_text("*.bak\n!/source\n")
    shutil.rmtree(root / "results")
    for path in Course(root).secrets:
        if path.exists():
            path.chmod(0o755)
    results(Course(root), "ten")
    names = ("seed.txt", "gradebook.db", "source", "submitted", "results", "feedback")
    assert [name for name in names if (root / name).stat().st_mode & 0o077] == []
    assert seen_by_git(root) == PUBLIC | {"source"}


@pytest.mark.parametrize("name", ["What is AI? 2030", "100%25 #1 [a] {b} é*", "*"])
def test_the_gradebook_is_inside_a_course_of_any_name(root, name):
    root = root.rename(root.with_name(name))
    for folder in ("release", "exchange"):
        shutil.rmtree(root / folder)
    init_course(root)
    enrolled(root, "id\nada\n")
    assert list(root.parent.iterdir()) == [root]
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        assert database.execute("select id from student").fetchall() == [("ada",)]
    assert Course(root).assignments() == ["pair", "ten"]
    assert len(list((root / "exchange").glob("*/outbound/*/*.ipynb"))) == 3


def test_a_gradebook_that_landed_outside_its_course_is_brought_in(root):
    root = root.rename(root.with_name("What is AI? 2030"))
    stray = (root / "gradebook.db").rename(root.with_name("What is AI"))
    stray.chmod(0o644)
    (root / "gradebook.db").touch()
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "course") as book:  # nbgrader's address
        book.add_student("ada")
    assert [each.student.id for each in results(Course(root), "ten")] == ["ada"]
    assert (root / "gradebook.db").stat().st_size and not stray.stat().st_mode & 0o077
