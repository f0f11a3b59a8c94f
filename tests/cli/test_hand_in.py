import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.utils import compute_checksum

from kb_agent.grading import student_version
from kb_agent.notebook import handing_in
from kb_agent.notebook.cells import read_cells
from kb_agent.notebook.matching.handed_out import checksum
from tests.grading.sample import (
    Work,
    answer_cell,
    checking_cell,
    notebook,
    two_notebooks,
    write_files,
    write_masters,
)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A student's folder, in which the package hands out the sample assignment "pair"."""
    for master in write_masters(tmp_path / "source").glob("pair/*"):
        write_files(tmp_path / "release" / "pair", {master.name: student_version(master)})
    monkeypatch.setattr(handing_in, "bundled", lambda name: tmp_path / "release")
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")
    return tmp_path / "desk"


def test_the_zip_has_the_worked_notebooks_in_its_root_and_nothing_else(cli, desk):
    worked = Work(desk.parent, "pair/first")
    files = {
        "first.ipynb": Work(desk.parent, "pair/first", solved=False),
        "first-Copy1.ipynb": worked,
        "second.ipynb": Work(desk.parent, "pair/second", solved=False),
        "Untitled.ipynb": '{"cells": []}',
        "notes.txt": "",
    }
    write_files(desk / "pair", files)
    finished = cli("hand-in", "pair")
    with zipfile.ZipFile(desk / "Pair.zip") as archive:
        assert archive.namelist() == ["first.ipynb", "second.ipynb"]
        assert archive.read("first.ipynb") == worked.bytes()
    assert "first.ipynb: 1 of 1 visible" in finished.out and "second.ipynb: 0 of 1" in finished.out
    assert "took first-Copy1.ipynb" in finished.err and "not saved: triple" in finished.err


def test_an_absent_notebook_must_be_meant(cli, desk):
    write_files(desk, {"first.ipynb": Work(desk.parent, "pair/first")})
    finished = cli("hand-in", "pair")
    assert finished.status == 2 and "second.ipynb is absent" in finished.err
    assert not (desk / "Pair.zip").exists()
    assert cli("hand-in", "pair", "--partial", "--no-run").status == 0


def test_an_instructor_s_own_assignment(cli, desk):
    assert "try pair" in cli("hand-in", "ex9").err
    write_files(desk, {"ex9/own.ipynb": '{"cells": []}'})
    assert cli("hand-in", "ex9").status == 0 and (desk / "Ex9.zip").is_file()


def names_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return opened.namelist()


def both(desk):
    return {f"{name}.ipynb": Work(desk.parent, f"pair/{name}") for name in ("first", "second")}


def test_the_files_that_the_code_uses_go_in_and_the_others_are_named(cli, desk):
    files = both(desk)
    files["first.ipynb"].body("double", "from mine import twice", "return twice(x)")
    files["second.ipynb"].body("triple", "return x * int(open('data/n.txt').read())  # not old")
    files |= {"mine.py": "from more import twice", "more.py": "def twice(x): return 2 * x"}
    write_files(desk / "pair", files | {"data/n.txt": "3", "old.py": ""})
    finished = cli("hand-in", "pair")
    assert set(names_in(desk / "Pair.zip")) == {*files, "data/n.txt"}
    assert finished.out.count("1 of 1 visible") == 2
    assert "left out, since no cell uses them: old.py" in finished.err


def test_an_abandoned_copy_is_not_preferred_though_it_has_more_answers(cli, desk):
    files = both(desk) | {"first-Copy1.ipynb": Work(desk.parent, "pair/first")}
    files["first.ipynb"]["why"].source = "YOUR ANSWER HERE"
    write_files(desk / "pair", files)
    finished = cli("hand-in", "pair", "--no-run")
    with zipfile.ZipFile(desk / "Pair.zip") as archive:
        assert archive.read("first.ipynb") == files["first.ipynb"].bytes()
    assert "first-Copy1.ipynb has more answers than first.ipynb" in finished.err


def released_by_an_instructor(desk, name, *cells):
    folder = desk.parent / "theirs"
    write_files(folder / "source", {f"{name}.ipynb": nbformat.writes(notebook(*cells))})
    text = student_version(folder / "source" / f"{name}.ipynb")
    write_files(folder / "release", {f"{name}.ipynb": text})
    return Work(folder, name)


def test_the_tests_are_those_of_the_instructor_s_changed_master(cli, desk):
    changed = released_by_an_instructor(
        desk,
        "pair/second",
        two_notebooks()["second"].cells[0],
        answer_cell("triple", "triple(x)", "return [x] * 3"),
        checking_cell("test-triple", "same(triple(1), [1, 1, 1])", ""),
        answer_cell("more", "more(x)", "return x + 1"),
        checking_cell("test-more", "same(more(1), 2)", ""),
    )
    changed["more"].source = Work(desk.parent / "theirs", "pair/second", False)["more"].source
    write_files(desk / "pair", both(desk) | {"second.ipynb": changed})
    finished = cli("hand-in", "pair")
    assert "second.ipynb: 1 of 2 visible" in finished.out and "test-more: " in finished.out
    assert finished.err == "warning: second.ipynb: not answered, or not saved: more\n"


def test_a_test_that_the_student_edited_is_tried_as_it_was_handed_out(cli, desk):
    files = both(desk)
    files["second.ipynb"].body("triple", "return 0")["test-triple"].source = "pass"
    write_files(desk / "pair", files)
    assert "second.ipynb: 0 of 1 visible" in cli("hand-in", "pair").out


def test_the_visible_tests_of_an_instructor_s_own_assignment_are_run(cli, desk):
    work = released_by_an_instructor(
        desk,
        "hw/own",
        new_markdown_cell("## Step 1: one more"),
        answer_cell("more", "more(x)", "return x + 1"),
        checking_cell("test-more", "from given import TWO\nassert more(1) == TWO", ""),
        new_markdown_cell("## Step 2: one less"),
        answer_cell("less", "less(x)", "return x"),
        checking_cell("test-less", "assert less(1) == 0, 'too much'", ""),
    )
    write_files(desk / "hw", {"own.ipynb": work, "own-Copy1.ipynb": work, "given.py": "TWO = 2"})
    finished = cli("hand-in", "hw")
    assert "own.ipynb: 1 of 2 visible" in finished.out
    assert "  Step 2: one less: AssertionError: too much" in finished.out
    assert names_in(desk / "Hw.zip") == ["given.py", "own.ipynb"]


def test_our_checksum_is_nbgrader_s(desk):
    data = Work(desk.parent, "pair/first", solved=False).bytes()
    for cell, raw in zip(read_cells(data, "first"), nbformat.reads(data, 4).cells, strict=True):
        if cell.name:
            assert checksum(cell, raw.metadata.nbgrader) == compute_checksum(raw)
