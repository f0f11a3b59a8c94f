"""Colab's pinned versions, in a real kernel. Colab itself is stood in for."""

import json
import os
import sys
import zipfile

import pytest

from kb_agent.grading import Course, collect, grade
from kb_agent.grading.site.colab import for_colab
from kb_agent.grading.site.contents import as_files, handed_out
from kb_agent.grading.site.student_wheel import write_colab_wheel
from tests.course.lessons import cells_of
from tests.grading.solvers import worked
from tests.platforms.hosting import web_host
from tests.platforms.running import TRIALS, call
from tools.masters import SOURCE

pytestmark = pytest.mark.platform
PINS = ["ipython==7.34.0", "ipykernel==6.17.1", "ipywidgets==7.7.1", "notebook==6.5.7"]
PINS += ["traitlets==5.7.1", "sympy==1.13.3", "charset-normalizer==3.4.0"]
NOTEBOOK = "ex1/behavior_trees.ipynb"
# The open notebook is not on the kernel's disk: it has to be asked for.
STAND_IN = """
import json, shutil, sys, types
colab, message, files = (types.ModuleType("google.colab" + n) for n in ("", "._message", ".files"))
message.blocking_request = lambda kind, **_: {"get_ipynb": {"ipynb": json.load(open(OPEN))}}[kind]
files.download = lambda path: shutil.copy(path, DOWNLOADS + "/kimash_1_1_Ex1.zip")
sys.modules.update({module.__name__: module for module in (colab, message, files)})
"""
RUN_ALL = """
import sys, nbformat, nbclient
notebook = nbformat.read(sys.argv[1], 4)
notebook.cells.insert(0, nbformat.v4.new_code_cell(sys.argv[2]))
nbclient.NotebookClient(notebook, timeout=900, skip_cells_with_tag="none").execute()
print(notebook.cells[-1].outputs[-1].data["text/plain"])
"""


@pytest.fixture(scope="module")
def colab(course, tmp_path_factory):
    """An environment in which a solved copy for Colab has been run, from its first cell on."""
    home = tmp_path_factory.mktemp("colab")
    python = home / "env/bin/python"
    for name in ("www", "content", "downloads"):
        (home / name).mkdir()
    call(sys.executable, "-m", "venv", home / "env")
    call(python, "-m", "pip", "install", "--no-compile", *PINS)
    before = set(call(python, "-m", "pip", "freeze").split())
    wheel = write_colab_wheel(home / "www", as_files(*handed_out(Course(course))))
    with web_host(home / "www") as host:
        copy = for_colab(
            NOTEBOOK, handed_out(Course(course))[0][NOTEBOOK], host.address, wheel.name
        )
        solved = {cell.id: cell.source for cell in cells_of(SOURCE / NOTEBOOK) if cell.is_answer}
        for cell in copy["cells"]:
            cell["source"] = solved.get(cell["id"], cell["source"])
        (home / "open.json").write_text(json.dumps(copy))
        places = f"OPEN, DOWNLOADS = {str(home / 'open.json')!r}, {str(home / 'downloads')!r}"
        own = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}", "no_proxy": "127.0.0.1"}
        command = [python, "-c", RUN_ALL, home / "open.json", places + STAND_IN]
        said = call(*command, cwd=home / "content", env=os.environ | own)
    return home, before, said


def test_the_first_cell_installs_the_wheel_and_replaces_nothing(colab):
    home, before, _ = colab
    after = call(home / "env/bin/python", "-m", "pip", "freeze")
    assert before <= set(after.split())
    assert "kb_agent_student" in after.replace("-", "_")
    assert not any(name in after for name in ("nbgrader", "jupyterlab==", "matplotlib=="))


def test_the_last_cell_gives_a_zip_that_grades_like_any_other(colab, course):
    home, _, said = colab
    tests = [cell for cell in cells_of(SOURCE / NOTEBOOK) if cell.is_test]
    assert f"{len(tests)} of {len(tests)} visible tests pass" in said
    [download] = (home / "downloads").iterdir()
    assert zipfile.ZipFile(download).namelist() == ["behavior_trees.ipynb"]
    collect(Course(course), "ex1", home / "downloads")
    [result] = [r for r in grade(Course(course), "ex1").results if "kimash" in r.student.id]
    assert result.score == sum(cell.grading["points"] for cell in tests)


def test_a_problem_set_needs_no_file_but_its_notebook(colab, course):
    home, path = colab[0], "set1/set1.ipynb"
    copy = for_colab(path, handed_out(Course(course))[0][path], "https://unused.invalid/", "")
    (home / "set1.json").write_text(worked(json.dumps(copy), "ada"))
    (downloads := home / "set1").mkdir()
    places = f"OPEN, DOWNLOADS = {str(home / 'set1.json')!r}, {str(downloads)!r}"
    own = {"PATH": f"{home / 'env/bin'}{os.pathsep}{os.environ['PATH']}"}
    command = [home / "env/bin/python", "-c", RUN_ALL, home / "set1.json", places + STAND_IN]
    assert "4 of 4 visible tests pass" in call(*command, cwd=home / "content", env=os.environ | own)
    [download] = downloads.iterdir()
    download.rename(downloads / "ada.zip")
    collect(Course(course), "set1", downloads)
    [result] = [r for r in grade(Course(course), "set1").results if r.student.id == "ada"]
    assert (result.score, result.holds) == (100, [])


@pytest.mark.parametrize("name", TRIALS)
def test_a_master_passes_its_checks_and_its_examples_run(colab, lessons, name):
    python = colab[0] / "env/bin/python"
    assert f"ok {name}" in call(python, "-m", "tests.platforms.trials", name, cwd=lessons)
