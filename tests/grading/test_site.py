"""What a site refuses, and what goes into it. tests/platforms builds one, and uses it."""

import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from wheel.wheelfile import WheelFile

from kb_agent.files import InputError
from kb_agent.grading import Course
from kb_agent.grading.site.building import build_site
from kb_agent.grading.site.colab import for_colab, site_address
from kb_agent.grading.site.contents import handed_out
from kb_agent.grading.site.student_wheel import write_student_wheel
from tests.compatibility.test_released_course import ARCHIVE


@pytest.fixture
def course(tmp_path):
    """The first release's: its figures are files, and its notebooks have no cell that hands in."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "ai101")


def test_only_released_work_is_handed_out_and_each_notebook_can_hand_in(course):
    shutil.rmtree(course.root / "release/ex4")
    notebooks, others = handed_out(course)
    assert {path.rpartition("/")[0] for path in notebooks} == {"", "ex0", "ex1", "ex2", "ex3"}
    assert "ex0/figures/cave.svg" in others
    last = notebooks["ex0/tree_node.ipynb"]["cells"][-1]
    assert last["source"].endswith('hand_in("ex0", "tree_node.ipynb", "linked_list.ipynb")')
    assert last["metadata"]["tags"] == ["skip-execution"]


@pytest.mark.parametrize(
    ("secret", "place", "cause"),
    [
        ("source/ex1/behavior_trees.ipynb", "behavior_trees.ipynb", r"cell \d+ is a master's"),
        ("seed.txt", "notes.txt", "holds the course's seed"),
        ("nbgrader_config.py", "extra.ipynb", r"extra\.ipynb:1: this is not a whole notebook"),
    ],
)
def test_what_must_not_be_public_is_refused(course, tmp_path, secret, place, cause):
    shutil.copy(course.root / secret, course.root / "release/ex1" / place)
    with pytest.raises(InputError, match=cause):
        build_site(course, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_handout_has_this_course_s_releases_and_a_new_version_when_they_change(
    cli, course, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")  # no npm
    shutil.rmtree(course.root / "release/ex4")
    (course.root / "release/ex1/private").mkdir()
    (course.root / "release/ex1/private/key.txt").write_text("42")

    def hand_out():
        said = cli("course", "handout", "--course", course.root, "--out", tmp_path / "out").out
        [wheel] = (tmp_path / "out").glob("*.whl")
        assert "ex1/behavior_trees.ipynb" in said and wheel.name in said
        return wheel.name, wheel.read_bytes()

    name, data = hand_out()
    with WheelFile(tmp_path / "out" / name) as wheel:  # which verifies each file's digest
        held = "\n".join(each for each in wheel.namelist() if wheel.read(each) is not None)
    assert "notebooks/ex3/" in held and "kb_agent/problems/" in held
    assert not re.search("notebooks/ex4|private/|/course/|grading", held)
    assert hand_out() == (name, data)
    (course.root / "release/ex1/notes.txt").write_text("new")
    assert hand_out()[0] != name


def test_a_folder_with_other_files_is_not_replaced(course, tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "www/index.html").write_text("my home page")
    with pytest.raises(InputError, match=r"would replace this folder, and index\.html with it"):
        build_site(course, tmp_path / "www")


def test_a_build_that_fails_leaves_the_earlier_site(course, tmp_path):
    earlier = tmp_path / "www/site/lite/jupyter-lite.json"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("{}")
    with pytest.raises(InputError, match="not Pyodide"):
        build_site(course, tmp_path / "www/site", pyodide=ARCHIVE)
    assert [path for path in (tmp_path / "www").rglob("*") if path.is_file()] == [earlier]


def test_a_copy_for_colab_finds_the_wheel_and_its_figures_on_the_site(course):
    path, site = "ex0/tree_node.ipynb", site_address("https://example.edu/a b;$(c)/index.html")
    assert site == "https://example.edu/a%20b%3B%24%28c%29/"
    cells = for_colab(path, handed_out(course)[0][path], site, "a.whl")["cells"]
    assert cells[0]["source"].endswith(f"%pip install --quiet {site}a.whl")
    text = "".join(cell["source"] for cell in cells)
    assert f"]({site}lite/files/ex0/figures/family.svg)" in text
    assert "](figures/" not in text


@pytest.mark.parametrize("url", ["example.edu", "https://a;b/", "file:///tmp", "https://a/?x=1"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(InputError, match="a site's address is like"):
        site_address(url)


def test_all_of_the_students_path_imports_without_what_a_browser_lacks(tmp_path):
    with zipfile.ZipFile(write_student_wheel(tmp_path, {})) as wheel:
        assert not [name for name in wheel.namelist() if name.endswith(".ipynb")]
        wheel.extractall(tmp_path / "installed")
    script = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys("psutil nbgrader jupyterlab matplotlib jinja2 numpy".split()))
sys.modules["_multiprocessing"] = None
import kb_agent
assert "installed" in kb_agent.__file__
for package in pkgutil.iter_modules(kb_agent.__path__, "kb_agent."):
    if package.name not in ("kb_agent.__main__", "kb_agent.cli"):
        importlib.import_module(package.name)
for lesson in pkgutil.iter_modules(kb_agent.checks.__path__, "kb_agent.checks."):
    importlib.import_module(lesson.name)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "installed", check=True)
