"""Windows's own Python, from conda-forge, under Wine."""

import csv
import json
import os
import shutil
import sys

import pytest

from kb_agent.grading.site.student_wheel import EVERYWHERE
from tests.platforms.running import TRIALS, call
from tools.masters import ROOT

pytestmark = pytest.mark.platform
# A later typer imports pydantic-core, whose DLL Wine 8 cannot load.
COMMAND_LINE = ["typer==0.16.*", "click<8.3", "colorama", "rich", "psutil", "jinja2", "matplotlib"]
COMMAND_LINE += ["numpy<2"]  # a later one calls crealf, which Wine 8 lacks


class Windows:
    def __init__(self, home):
        self.home = home
        self.variables = os.environ | {"WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all"}
        self.variables |= {"WINEDLLOVERRIDES": "mscoree,mshtml=", "PYTHONUTF8": "0"}

    def wine(self, *command, **options):
        return call("wine", *command, env=self.variables, **options)

    def python(self, *arguments, **options):
        return self.wine(self.home / "python/python.exe", *arguments, **options)

    def kb_agent(self, *arguments, **options):
        return self.python("-m", "kb_agent", *arguments, **options)


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("windows"))
    python = windows.home / "python"
    create = ["micromamba", "create", "--quiet", "--yes", "--channel=conda-forge"]
    call(*create, "--platform=win-64", "--prefix", python, "python=3.12")
    packages = python / "Lib/site-packages"
    install = [sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary=:all:"]
    install += ["--platform=win_amd64", "--python-version=3.12", "--target", packages]
    call(*install, *EVERYWHERE, *COMMAND_LINE)
    shutil.copytree(ROOT / "kb_agent", packages / "kb_agent")
    shutil.copytree(ROOT / "notebooks", packages / "kb_agent/_bundled/notebooks")
    windows.wine("winecfg", "-v", "win10")
    assert windows.python("-c", "import sys; print(sys.platform)").strip() == "win32"
    yield windows
    call("wineserver", "--wait", env=windows.variables)


@pytest.mark.parametrize("name", TRIALS)
def test_a_master_passes_its_checks_and_its_examples_run(windows, lessons, name):
    assert f"ok {name}" in windows.python("-m", "tests.platforms.trials", name, cwd=lessons)


@pytest.mark.parametrize(
    "command",
    [
        "run aima --json",
        "plan sussman --out plan.txt",
        "scenario marsh-medium-east --json",
        "dungeon --seed 1 --json",
        "evaluate --count 40 --seed 1 --jobs 2 --json",
    ],
)
def test_a_command_gives_what_it_gives_on_linux(windows, cli, command, tmp_path, monkeypatch):
    def result(out):
        if "--json" not in command:
            return (tmp_path / "plan.txt").read_bytes()
        return {name: json.loads(out).get(name) for name in ("score", "outcome", "turns", "mean")}

    monkeypatch.chdir(tmp_path)
    there = result(windows.kb_agent(*command.split()))
    assert there == result(cli(*command.split()).out)


def test_files_are_written_and_errors_are_one_line(windows, tmp_path):
    windows.kb_agent("run", "aima", "--trace", "naïve run.json", cwd=tmp_path)
    windows.kb_agent("replay", "naïve run.json", "--out", "run.html", cwd=tmp_path)
    assert "<script" in (tmp_path / "run.html").read_text(encoding="utf-8")
    small = ["--seeds=1", "--map=meadow", "--rate=slow", "--no-sweep", "--jobs=2"]
    windows.kb_agent("study", "--out=study", *small, cwd=tmp_path)
    with (tmp_path / "study/runs.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["outcome"] for row in csv.DictReader(file)} == {"escaped"}
    windows.kb_agent("run", "study", status=2, cwd=tmp_path)


def test_an_agent_in_a_file_is_played_in_a_process_of_its_own(windows, tmp_path):
    code = (
        "from kb_agent.wumpus import Action\nclass Home:\n  def act(self, _): return Action.CLIMB"
    )
    (tmp_path / "home.py").write_text(code)
    out = windows.kb_agent("evaluate", "--count=3", "--agent=home.py:Home", "--json", cwd=tmp_path)
    assert json.loads(out)["mean"] == -1


def test_a_student_gets_the_notebooks_and_hands_in(windows, tmp_path):
    windows.kb_agent("learn", "mine", "--no-open", cwd=tmp_path)
    shutil.copy(ROOT / "course/source/ex1/behavior_trees.ipynb", tmp_path / "mine/ex1")
    said = windows.kb_agent("hand-in", "ex1", cwd=tmp_path / "mine")
    passed, _, tests = said.split()[1:4]
    assert passed == tests != "0", said
    assert (tmp_path / "mine/Ex1.zip").is_file()
