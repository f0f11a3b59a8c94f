import json
import sys

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, init_course, student_version
from kb_agent.grading.digests import digest_of
from kb_agent.grading.storage.seed import seed_for
from tests.grading.sample import write_files, write_masters


def test_students_get_no_solution_hidden_test_or_seed(root):
    released = (root / "release" / "ten" / "adding.ipynb").read_text()
    assert released == student_version(root / "source" / "ten" / "adding.ipynb")
    assert "YOUR CODE HERE" in released and "same(add_3(1), 4)" in released
    assert not any(secret in released for secret in ("base(x) +", "7000", seed_for(root, "ten")))
    assert seed_for(root, "ten") != seed_for(root, "pair")


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_the_exchange_is_inside_and_the_rest_is_private(root):
    assert Course(root).config.Exchange.root == str(root / "exchange")
    assert (root / "exchange" / "course" / "outbound" / "ten" / "adding.ipynb").is_file()
    for name in ("seed.txt", "gradebook.db", "source", "submitted"):
        assert (root / name).stat().st_mode & 0o077 == 0


def test_a_second_init_adds_what_is_absent_and_overwrites_nothing(root, tmp_path):
    masters = write_masters(tmp_path)
    write_files(root, {"release/ten/adding.ipynb": "mine", "source/ten/notes.txt": "mine"})
    (root / "source" / "pair" / "second.ipynb").unlink()
    before = digest_of(root)
    assert init_course(root, "other", masters) == []
    assert digest_of(root) == before
    (masters / "ten").rename(masters / "more")
    assert init_course(root, masters=masters) == ["more"]


def test_a_course_is_found_from_a_subfolder(root):
    assert Course(root / "source" / "ten").root == root


def test_what_is_not_a_course_is_refused(root, tmp_path):
    with pytest.raises(InputError, match="not a course"):
        Course(tmp_path)
    with pytest.raises(InputError, match="it has pair, ten"):
        Course(root).assignment_called("../ten")
    with pytest.raises(InputError, match="a course id"):
        init_course(tmp_path / "new", 'a"b')
    (root / "gradebook.db").write_text("not a database, though long enough to look like one")
    with pytest.raises(InputError, match="gradebook cannot be used"), Course(root).gradebook():
        pass
    (root / "nbgrader_config.py").write_text("c = get_config()\nc.A.b = oops\n")
    with pytest.raises(InputError, match=r"nbgrader_config.py:2: NameError"):
        Course(root)


def test_a_broken_master_is_named(root):
    master = root / "source" / "ten" / "adding.ipynb"
    notebook = json.loads(master.read_text())
    notebook["cells"][2]["source"] = "### BEGIN SOLUTION"
    master.write_text(json.dumps(notebook))
    with pytest.raises(InputError, match=r"adding.ipynb: .*no end solution"):
        student_version(master)
