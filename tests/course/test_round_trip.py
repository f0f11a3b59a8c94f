"""Every assignment, from master to feedback, by nbgrader's own commands and real kernels."""

import contextlib
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from kb_agent.grading import init_course
from tests.course.lessons import cells_of
from tools.masters import ASSIGNMENTS, HIDDEN, MASTERS, NOTEBOOKS, SOURCE

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there"),
]

# What the `nbgrader` command runs, for many commands: starting it anew for each takes seconds.
COMMANDS = """
import shlex, sys
from nbgrader.apps.nbgraderapp import NbGraderApp
for line in sys.stdin:
    app = NbGraderApp.subcommands[line.split()[0]][0]
    app.launch_instance(shlex.split(line)[1:])
    app.clear_instance()
    print("done", flush=True)
"""
FIGURE = "data:image/svg+xml;base64,"
PATIENT = "\nc.Execute.timeout = c.ExecutePreprocessor.timeout = 600  # a busy machine\n"


@contextlib.contextmanager
def stock_nbgrader(course, home):
    """A function that runs one nbgrader command in the course's folder."""
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-c", COMMANDS],
            cwd=course,
            env=os.environ | dict.fromkeys(folders, str(home)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):

        def run(command):
            print(command, file=process.stdin, flush=True)
            assert "done\n" in iter(process.stdout.readline, ""), (home / "log").read_text()[-3000:]

        yield run


def fill_in(folder, assignment):
    """Type the masters' answers into the fetched notebooks."""
    for master in (SOURCE / assignment).glob("*.ipynb"):
        answers = {c.id: c.source for c in cells_of(master) if c.is_answer}
        notebook = nbformat.read(folder / master.name, as_version=4)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        nbformat.write(notebook, folder / master.name)


@pytest.fixture(
    scope="module",
    params=[pytest.param(n, marks=[] if n == "ex1" else pytest.mark.slow) for n in ASSIGNMENTS],
)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A new course, and nbgrader in it."""
    home = tmp_path_factory.mktemp("home")
    course = home / "ai101"
    init_course(course)
    (course / "seed.txt").write_text("5eed" * 16)
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(PATIENT)
    shutil.rmtree(course / "release")
    shutil.rmtree(course / "exchange" / "ai101" / "outbound")
    with stock_nbgrader(course, home) as nbgrader:
        yield course, nbgrader


@pytest.fixture(scope="module")
def course(running, name):
    """The course, once "blank" has handed in what was fetched, and another student the answers."""
    course, nbgrader = running
    for command in ("generate_assignment", "release_assignment", "fetch_assignment"):
        nbgrader(f"{command} {name}")
    shutil.copytree(course / name, course.parent / "fetched" / name)
    shutil.copytree(course / name, course / "submitted" / "blank" / name)
    fill_in(course / name, name)
    for command in ("submit", "collect", "autograde", "generate_feedback"):
        nbgrader(f"{command} {name}")
    return course


@pytest.fixture
def notebooks(name):
    return [master.relative_to(SOURCE) for master in MASTERS if master.parent.name == name]


def student(course):
    """The exchange names a submission after the account that sent it."""
    [name] = [path.name for path in (course / "submitted").iterdir() if path.name != "blank"]
    return name


def code_score(course, name, who):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "ai101") as book:
        submission = book.find_submission(name, who)
        return submission.code_score, submission.max_code_score


def test_the_masters_earn_every_autograded_point_and_the_blanks_none(course, name):
    masters = (SOURCE / name).glob("*.ipynb")
    points = sum(c.grading["points"] for master in masters for c in cells_of(master) if c.is_test)
    assert points > 0
    assert code_score(course, name, student(course)) == (points, points)
    assert code_score(course, name, "blank") == (0, points)


def test_what_is_fetched_is_what_is_in_notebooks(course, notebooks):
    for notebook in notebooks:
        assert cells_of(course.parent / "fetched" / notebook) == cells_of(NOTEBOOKS / notebook)


def test_with_the_answers_no_cell_fails_or_warns(course, notebooks):
    for notebook in notebooks:
        graded = nbformat.read(course / "autograded" / student(course) / notebook, as_version=4)
        outputs = [output for cell in graded.cells for output in cell.get("outputs", [])]
        assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


def test_feedback_says_what_is_missing_keeps_the_figures_and_hides_the_tests(course, notebooks):
    for notebook in notebooks:
        page = (course / "feedback" / "blank" / notebook.with_suffix(".html")).read_text("utf-8")
        text, master = re.sub("<[^>]*>", "", page), (SOURCE / notebook).read_text("utf-8")
        assert "is not written yet" in text
        assert page.count(f'src="{FIGURE}') >= master.count(FIGURE)
        assert any(HIDDEN.search(cell.source) for cell in cells_of(SOURCE / notebook))
        assert not re.search("hidden=True|MARK SCHEME|5eed5eed", text)
