import json
import shutil
import tarfile

import nbformat
import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, grade, init_course, release_assignment, set_due, upgrade_course
from tests.compatibility.test_released_course import ARCHIVE
from tests.grading.intake import by_student, configure, everything, scores
from tests.grading.sample import (
    Work,
    answer_cell,
    checking_cell,
    submit,
    write_files,
    write_masters,
)

pytestmark = pytest.mark.slow


def edit(master, change):
    notebook = nbformat.read(master, 4)
    change(notebook.cells)
    nbformat.write(notebook, master)


def reword(master, words):
    edit(master, lambda cells: cells.append(nbformat.v4.new_markdown_cell(words)))


@pytest.fixture
def newer(tmp_path):
    """A later release, in which every master has changed and an assignment is new."""
    masters = write_masters(tmp_path / "masters")
    for master in masters.rglob("*.ipynb"):
        reword(master, "Improved.")
    shutil.copytree(masters / "ten", masters / "extra")
    return masters


def states(root, masters, **options):
    return {each.name: each.state for each in upgrade_course(Course(root), masters, **options)}


def test_unedited_masters_are_replaced_and_edited_ones_kept(root, newer):
    reword(root / "source/pair/first.ipynb", "Mine.")
    opened = json.loads((root / "source/ten/adding.ipynb").read_text())  # only run and saved
    opened["metadata"]["language_info"] = {"name": "python"}
    opened["cells"][1]["execution_count"] = 1
    write_files(root, {"source/ten/adding.ipynb": json.dumps(opened), "source/ten/mine.txt": "m"})
    before = everything(root)
    rehearsed = upgrade_course(Course(root), newer, dry_run=True)
    assert everything(root) == before
    extra, pair, ten = done = upgrade_course(Course(root), newer)
    assert done == rehearsed and (extra.state, ten.updated) == ("added", ["adding.ipynb"])
    assert (pair.updated, list(pair.kept)) == (["second.ipynb"], ["first.ipynb"])
    assert "Mine." in (root / "source/pair/first.ipynb").read_text()
    assert (root / "source/ten/mine.txt").exists()
    for place in (root / "release", *(root / "exchange").glob("*/outbound")):
        text = (place / "ten/adding.ipynb").read_text()
        assert "Improved." in text and "7000" not in text
    assert states(root, newer) == {"extra": "current", "pair": "kept", "ten": "current"}
    assert states(root, newer, take=["Pair"])["pair"] == "updated"
    assert "Mine." in (root / "superseded/.masters/pair/2/first.ipynb").read_text()
    with pytest.raises(InputError, match="the package has no 'other'"):
        states(root, newer, take=["other"])


def test_a_new_assignment_stays_unreleased_and_a_deleted_one_deleted(root, newer):
    for step in ("source", "release"):
        shutil.rmtree(root / step / "pair")
    assert states(root, newer)["pair"] == "deleted"
    assert init_course(root) == init_course(root, masters=newer) == []
    assert Course(root).assignments() == ["extra", "ten"]
    assert [path.name for path in (root / "release").iterdir()] == ["ten"]


def test_graded_work_is_regraded_with_a_new_test_and_keeps_its_marks(root, newer):
    submit(
        root, "ada", {f"{n}.ipynb": Work(root, f"pair/{n}") for n in ("first", "second")}, "pair"
    )
    grade(Course(root), "pair")
    with Course(root).gradebook() as book:
        book.find_grade("why", "first", "pair", "ada").manual_score = 1.5
        book.db.commit()
    test = checking_cell("test-more", "same(double(2), 4)", "same(double(3), 6)")
    edit(newer / "pair/first.ipynb", lambda cells: cells.append(test))
    edit(newer / "pair/second.ipynb", lambda cells: cells.append(answer_cell("f", "f()", "pass")))
    _, pair, _ = upgrade_course(Course(root), newer)
    assert pair.to_regrade == 1 and "other answers" in pair.kept["second.ipynb"]
    assert "grade again" in " ".join(by_student(root, "pair")["ada"].notes)
    (ada,) = grade(Course(root), "pair").results
    assert (ada.score, ada.max_score) == (10.5, 11)


def test_a_master_that_would_fail_right_answers_waits_until_nobody_is_working_on_it(root, newer):
    test = checking_cell("test-more", "same(add_0('a'), 'a')", "pass")
    edit(newer / "ten/adding.ipynb", lambda cells: cells.append(test))
    set_due(Course(root), "ten", "2030-01-01")
    assert states(root, newer)["ten"] == "kept"
    set_due(Course(root), "ten", None)
    assert states(root, newer)["ten"] == "updated"


def test_a_release_leaves_out_what_nbgrader_would(root):
    configure(root, 'c.CourseDirectory.ignore = ["*.key", "data/answers*"]')
    shutil.copytree(root / "source/ten", root / "source/mine")
    private = ("a.key", "private/b.txt", "data/answers.csv", "data/c.key", "old/solved.ipynb")
    write_files(root / "source/mine", dict.fromkeys([*private, "data/input.csv"], ""))
    release_assignment(Course(root), "mine")
    for folder in (root / "release/mine", *(root / "exchange").glob("*/outbound/mine")):
        files = {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}
        assert files == {"adding.ipynb", "data/input.csv"}


def test_a_course_of_the_first_release_is_known_by_its_seed(root):
    (root / "lessons.json").unlink()
    assert init_course(root) == []
    done = states(root, None, dry_run=True)
    assert {done.pop(f"ex{n}") for n in range(5)} == {"deleted"} and set(done.values()) <= {"added"}


def test_a_graded_course_of_the_first_release_upgrades_with_its_scores(cli, tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    root = tmp_path / "ai101"
    for name in ("ex0", "ex2", "ex4"):
        shutil.rmtree(root / "source" / name)
    before = scores(root, "ex1")
    finished = cli("course", "upgrade", "--course", root)
    assert finished.status == 0 and "you have changed" not in finished.out
    assert "ex1: scores from older tests: 2" in finished.out
    assert all("regrading" in " ".join(each.notes) for each in by_student(root, "ex1").values())
    assert {each.student.id: each.score for each in grade(Course(root), "ex1").results} == before
    assert "ex1: out of date, and updated" in finished.out
    assert "but kept: acting.ipynb" in finished.out  # it would fail the answer that it once taught
