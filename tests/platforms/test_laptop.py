"""A student's own computer, which has only what the instructor handed out."""

import json
import os
import re
import shutil
import sys

import pytest

from kb_agent.grading import Course, collect, grade
from kb_agent.grading.site.handout import GUIDE, write_handout
from kb_agent.grading.storage.seed import seed_for
from tests.course.lessons import cells_of
from tests.platforms.running import call
from tools.masters import MASTERS, SOLUTION, SOURCE

pytestmark = pytest.mark.platform


class Laptop:
    def __init__(self, home):
        self.home = home
        call(sys.executable, "-m", "venv", home / "env")

    def install(self, course):
        """As the guide says."""
        write_handout(Course(course), self.home)
        [wheel] = re.findall(r"pip install (\S+)", (self.home / GUIDE).read_text())
        self.run("pip", "install", "--no-compile", wheel)

    def run(self, program, *arguments):
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return call(self.home / "env/bin" / program, *arguments, cwd=self.home, env=env)


@pytest.fixture(scope="module")
def own_course(course, tmp_path_factory):
    """One that has released only ex0."""
    own = shutil.copytree(course, tmp_path_factory.mktemp("own") / course.name)
    for folder in [*own.glob("release/ex[1-9]"), own / "release/set1", *own.glob("submitted/*")]:
        shutil.rmtree(folder)
    return own


@pytest.fixture(scope="module")
def laptop(own_course, tmp_path_factory):
    laptop = Laptop(tmp_path_factory.mktemp("laptop"))
    laptop.install(own_course)
    laptop.run("kb-agent", "learn", "--no-open")
    return laptop


def test_no_master_hidden_test_rubric_or_seed_is_on_the_disk(laptop, course):
    secrets = {"BEGIN HIDDEN TESTS", "BEGIN SOLUTION", "BEGIN MARK SCHEME"}
    secrets |= {(course / "seed.txt").read_text().strip()}
    secrets |= {seed_for(course, master.parent.name) for master in MASTERS}
    for master in MASTERS:  # each model essay and rubric, by its longest run of plain words
        for cell in json.loads(master.read_bytes())["cells"]:
            if cell["cell_type"] == "markdown" and cell["metadata"].get("nbgrader", {}).get(
                "solution"
            ):
                secrets.add(max(re.findall(r"[a-z ]+", "".join(cell["source"])), key=len))
    files = [p for p in laptop.home.rglob("*") if p.is_file() and p.suffix not in (".so", ".whl")]
    found = re.compile("|".join(map(re.escape, secrets)).encode())
    assert [p for p in files if found.search(p.read_bytes())] == []
    ours = [p for p in files if p.suffix == ".ipynb" and re.search("kb.agent", str(p))]
    assert {p.parent.name for p in ours} == {"notebooks", "kb-agent-notebooks", "ex0"}
    assert [p for p in ours if b"hidden=True" in p.read_bytes()] == []
    assert "nbgrader" not in laptop.run("pip", "freeze")


def test_jupyterlab_and_the_commands_that_lessons_name_are_there(laptop):
    assert laptop.run("jupyter-lab", "--version").startswith("4.")
    assert (laptop.home / "env/share/jupyter/labextensions/anywidget").is_dir()
    assert json.loads(laptop.run("kb-agent", "run", "aima", "--json"))["outcome"] == "gold"
    assert json.loads(laptop.run("kb-agent", "evaluate", "--count=2", "--json"))["caves"] == 2


def test_ex0_is_worked_corrected_handed_in_and_graded(laptop, own_course, tmp_path):
    points = 0
    for master in SOURCE.glob("ex0/*.ipynb"):
        cells = cells_of(master)
        points += sum(cell.grading["points"] for cell in cells if cell.is_test)
        solved = {c.id: SOLUTION.sub(lambda s: f"\n{s[1]}", c.source) for c in cells if c.is_answer}
        own = laptop.home / "kb-agent-notebooks/ex0" / master.name
        notebook = json.loads(own.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = solved.get(cell["id"], cell["source"])
        own.write_text(json.dumps(notebook))

    released = own_course / "release/ex0/tree_node.ipynb"
    released.write_text(released.read_text().replace("Before you hand in", "Before handing in"))
    laptop.install(own_course)
    assert "a newer ex0/tree_node.ipynb" in laptop.run("kb-agent", "learn", "--no-open")

    said = laptop.run("kb-agent", "hand-in", "ex0")
    assert len(re.findall(r": (\d+) of \1 visible tests pass", said)) == 2, said
    shutil.copy(laptop.home / "Ex0.zip", tmp_path / "raykay_3_3_Ex0.zip")
    collect(Course(own_course), "ex0", tmp_path)
    [result] = [r for r in grade(Course(own_course), "ex0").results if "raykay" in r.student.id]
    assert result.score == pytest.approx(points)
