"""Each command is killed at every write, and run again. The course must be as after a clean run.

A kill is `os._exit` in a fork, so nothing tidies up. The runner's reports and nbgrader's version
are remembered from the clean run, since starting them is slow and they write nothing here.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from functools import cache
from itertools import count

import msgspec
import nbformat
import nbgrader.api
import pytest
from sqlalchemy import event
from sqlalchemy.orm import Session

from kb_agent import grading
from kb_agent.cli._app import build, main
from kb_agent.files import InputError
from kb_agent.grading import Course
from kb_agent.grading.autograde.sandbox import Sandbox
from kb_agent.grading.exams import printing, quiz
from kb_agent.grading.setup import dealing
from kb_agent.grading.walls import bubblewrap
from tests.grading.intake import enrolled
from tests.grading.sample import Work, answer_cell, checking_cell, notebook, write_files, zipped

WRITES = {"open", "os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod"}
KILLED = 9
RANDOM = r"\b[0-9a-f]{32}\b|\b[0-9a-f]{64}\b|\d{4}-\d\d-\d\dT[\d:.]+"


def master(*more):
    test = checking_cell("test-f", "assert f(1) == 2", "assert f(2) == 4")
    made = notebook(answer_cell("f", "f(x)", "return 2 * x"), test, *more)
    made.metadata.kb_agent = {"tournament": {"count": 2}}
    return nbformat.writes(made)


def edit_and_release(root):
    write_files(root, {"source/hw/a.ipynb": master(checking_cell("test-g", "pass", "pass"))})
    grading.release_assignment(Course(root), "hw")


def export(root):
    results, grades = grading.results(course := Course(root), "hw"), root.parent / "grades.csv"
    grading.fill_gradebook(grades, "hw", results, course=course, out=root / "upload.csv")


def typed(line):
    """A command as an instructor gives it, in the course's folder."""

    def command(root):
        words = [word.replace("./", f"{root}/") for word in line.split()]
        with pytest.raises(SystemExit) as ended:
            main(["course", *words, "--course", str(root)])
        assert not ended.value.code

    return command


def once(function):
    """For what is slow and writes nothing. Typst's threads would not even survive a fork."""
    seen = {}

    def remembered(*arguments):
        if (key := repr([getattr(each, "data", each) for each in arguments])) not in seen:
            seen[key] = function(*arguments)
        return seen[key]

    return remembered


def in_place_of_jupyterlite(folder, *_):
    """It takes a minute and a network, and writes only in the draft."""
    write_files(folder, {"jupyter-lite.json": "{}"})


COMMANDS = {
    "init": lambda root: grading.init_course(root, masters=root.parent / "old"),
    "roster": lambda root: grading.import_roster(Course(root), root.parent / "class.csv"),
    "due": lambda root: grading.set_due(Course(root), "hw", "2029-01-01"),
    "extend": lambda root: grading.set_due(Course(root), "hw", "2030-01-01", "ada"),
    "collect": lambda root: grading.collect(Course(root), "hw", root.parent / "first"),
    "grade": lambda root: grading.grade(Course(root), "hw"),
    "feedback": lambda root: grading.write_feedback(Course(root), "hw", root / "back.zip"),
    "export": export,
    "drop": lambda root: grading.change_roster(Course(root), drop=["bo"]),
    "gradescope": lambda root: grading.write_autograder(Course(root), "hw", root / "grader.zip"),
    "adjust": lambda root: grading.adjust(Course(root), "hw", "ada", "1", "a reason"),
    "collect again": lambda root: grading.collect(Course(root), "hw", root.parent / "second"),
    "upgrade": lambda root: grading.upgrade_course(Course(root), root.parent / "new"),
    "grade again": lambda root: grading.grade(Course(root), "hw"),
    "release": edit_and_release,
    "export a table": typed("export --out ./scores.csv"),
    "report": typed("report hw --out ./report.html"),
    "similar": typed("similar hw --out ./similar.html"),
    "tournament": typed("tournament hw"),
    "problems": typed("problems set1 --questions traversal:1"),
    "exam": typed("exam Midterm --questions traversal:1 --versions 1 --out ./midterm"),
    "quiz": typed("quiz Week1 --questions odds:1 --moodle --out ./quiz.xml"),
    "handout": typed("handout --out ./handout"),
    "site": typed("site --out ./site"),
    "site again": typed("site --out ./site --url https://example.edu/"),
}


def state(root):
    """Every file with its mode, and the gradebook's rows, less whatever is drawn at random."""
    found = {}
    for path in root.rglob("*"):
        text = path.read_text("latin-1") if path.is_file() and path.suffix != ".zip" else ""
        if path.name == "gradebook.db":
            with closing(sqlite3.connect(path)) as database:
                rows = [re.sub(RANDOM, "", row) for row in database.iterdump()]
            text = "\n".join(sorted(line for row in rows for line in row.splitlines()))
        found[str(path.relative_to(root))] = oct(path.stat().st_mode), re.sub(RANDOM, "", text)
    return found


def is_killed(command, root, at):
    """Run a command in a fork, which ends at its write number `at`, if it makes so many."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, KILLED)
        return status == KILLED
    numbers = count()

    def write(*_):
        if next(numbers) == at:
            os._exit(KILLED)

    def audit(name, arguments):
        if name in WRITES and str(arguments[0]).startswith(str(root)):
            if name == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
                return
            if name == "open" or os.path.lexists(arguments[0]) != (name == "os.mkdir"):
                write()

    try:
        sys.addaudithook(audit)
        for moment in ("before_commit", "after_commit"):
            event.listen(Session, moment, write)
        command(root)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def restore(saved, root):
    shutil.rmtree(root, ignore_errors=True)
    if saved.exists():
        shutil.copytree(saved, root)


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A folder in which the course is saved as it was before each command, and after."""
    home, reports, run = tmp_path_factory.mktemp("term"), {}, Sandbox.run

    def remembered(box, job):
        key = msgspec.json.encode(job.notebooks)
        return reports.get(key) or reports.setdefault(key, run(box, job))

    newer = master(checking_cell("test-more", "assert f(0) == 0", "pass"))
    files = {"old/hw/a.ipynb": master(), "new/hw/a.ipynb": newer, "new/next/a.ipynb": newer}
    files["grades.csv"] = "Student,SIS Login ID,hw (1)\nAda,ada,\nBo,bo,\n"
    write_files(home, files | {"class.csv": "id,group\nada,Red\nbo,Red\n"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Sandbox, "run", remembered)
        patch.setattr(Sandbox, "_disproof", lambda box: None)
        patch.setattr(nbgrader.api, "get_alembic_version", cache(nbgrader.api.get_alembic_version))
        patch.setattr("kb_agent.grading.site.lite.write_lite", in_place_of_jupyterlite)
        for module, names in {printing: "typeset can_show", quiz: "problems_for item"}.items():
            for name in names.split():
                patch.setattr(module, name, once(getattr(module, name)))
        patch.setattr("kb_agent.grading.site.student_wheel._package", dict)  # less the library
        patch.setattr("kb_agent.cli._app.build", cache(build))
        patch.setattr(bubblewrap, "commands", once(bubblewrap.commands))
        patch.setattr(dealing, "_MOST", 5)
        root = home / "course"
        for name, command in COMMANDS.items():
            restore(root, home / f"before {name}")
            command(root)
            restore(root, home / f"after {name}")
            for upload, body in (("first", "return 2"), ("second", "return x + x")):
                work = zipped({"a.ipynb": Work(root, "hw/a").body("f", body)})
                if name == "init":
                    write_files(home / upload, {"ada.zip": work})
        yield home


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_that_is_killed_and_run_again_leaves_what_a_clean_run_does(term, name):
    root, clean = term / "course", state(term / f"after {name}")
    for at in count():
        restore(term / f"before {name}", root)
        if not is_killed(COMMANDS[name], root, at):
            break
        if name == "roster":  # whichever command comes next, the students have their groups
            assert {each.group for each in grading.results(Course(root), "hw")} <= {"Red"}
        COMMANDS[name](root)
        differing = {file for file, _ in state(root).items() ^ clean.items()}
        assert not differing, f"killed at write {at}"
    print(f"{name}: killed at each of {at} writes")
    assert at >= 3


@pytest.mark.parametrize("journal", ["", '{"moves": [', "[]"])
def test_a_damaged_journal_is_dropped_unless_files_were_moved(root, journal):
    write_files(root, {".changing/journal.json": journal, ".changing/0": "a draft"})
    assert enrolled(root, "id\nada\n").added == ["ada"] and not (root / ".changing").exists()
    write_files(root, {".changing/journal.json": journal, ".changing/replaced-0": "the only copy"})
    with pytest.raises(InputError, match="its journal is damaged"):
        enrolled(root, "id\nbo\n")
    assert (root / ".changing/replaced-0").exists()


@pytest.mark.slow
def test_a_course_on_a_read_only_disk_can_be_read_and_refuses_changes(root, tmp_path):
    if Sandbox().walls != "bubblewrap":
        pytest.skip("bubblewrap makes the read-only disk")
    write_files(root / "submitted/ada/ten", {"adding.ipynb": Work(root)})
    grading.grade(Course(root), "ten")

    def command(*words):
        disk = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", root, root]
        ours = [sys.executable, "-m", "kb_agent", "course", *words, "ten", "--course", root]
        return subprocess.run([*disk, *ours], capture_output=True, text=True)

    assert "ten,ada,graded,10,10" in command("export").stdout
    assert command("report").returncode == 0
    refused = command("grade", "--force")
    assert refused.returncode == 2 and "ead-only" in refused.stderr
    assert refused.stderr.count("\n") == 1
