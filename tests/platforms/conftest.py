import shutil
from pathlib import Path

import pytest

from kb_agent.grading import Course, init_course
from kb_agent.grading.setup.problem_set import make_problem_set
from tools.masters import ROOT


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "ai101"
    init_course(folder)
    make_problem_set(Course(folder), "set1", "traversal:1,traversal:2,dpll:1,chaining:1")
    return folder


@pytest.fixture(scope="session")
def site(course, tmp_path_factory):
    """The course's site, moved to a path that its build never knew, under a web host's root."""
    from kb_agent.grading.site.building import build_site

    built, root = tmp_path_factory.mktemp("built"), tmp_path_factory.mktemp("www")
    build_site(Course(course), built)
    return Path(shutil.move(built, root / "any path"))


@pytest.fixture(scope="session")
def lessons(tmp_path_factory):
    """A folder with the masters and `trials.py`, but without the package: that is under test."""
    folder = tmp_path_factory.mktemp("lessons")
    for name in ("course/source", "notebooks", "tests/course", "tests/platforms", "tools"):
        shutil.copytree(ROOT / name, folder / name)
    return folder
