import shutil

import pytest

from kb_agent.grading import Course
from tools.masters import ROOT


@pytest.fixture(scope="session")
def empty_course(tmp_path_factory):
    """A course with a seed and a gradebook, and no lessons."""
    folder = tmp_path_factory.mktemp("empty")
    shutil.copy(ROOT / "course" / "nbgrader_config.py", folder)
    (folder / "seed.txt").write_text("a secret\n")
    with Course(folder).gradebook():
        return folder


@pytest.fixture
def root(empty_course, tmp_path):
    return shutil.copytree(empty_course, tmp_path / "ai101")
