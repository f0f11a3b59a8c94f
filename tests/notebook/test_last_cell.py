"""The last cell of a notebook, run in a real IPython shell."""

import io
import json
import os
import subprocess
import sys
import zipfile
from unittest.mock import Mock

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.utils import compute_checksum

from kb_agent.checks import hand_in
from kb_agent.notebook import last_cell, trial
from kb_agent.notebook.cells import Master
from kb_agent.notebook.last_cell import NotHandedIn

RIGHT = "def double(n):\n    return 2 * n"


def write(name, answer=RIGHT, test="assert double(2) == 4", added="pass", essay="It is 2n."):
    def graded(cell, grade_id, stub=None, **marks):
        cell.metadata.nbgrader = {"grade": False, "solution": False, "grade_id": grade_id} | marks
        source, cell.source = cell.source, stub or cell.source
        cell.metadata.nbgrader["checksum"] = compute_checksum(cell)
        cell.source = source
        return cell

    link = new_output("display_data", {"text/html": "data:application/zip;an earlier zip"})
    own = name[0]
    cells = [
        new_markdown_cell(f"# Doubling {own}\n## Step 1: <b>twice</b>"),
        new_code_cell(added),
        graded(new_code_cell(answer), f"{own}-double", "# YOUR CODE HERE", solution=True),
        graded(new_code_cell(test), f"{own}-test", grade=True, points=4),
        new_markdown_cell("## A question"),
        graded(new_markdown_cell(essay), f"{own}-why", "YOUR ANSWER HERE", solution=True),
        new_code_cell(f"hand_in('hw', '{own}.ipynb')", outputs=[link]),
    ]
    cells[-1].metadata.tags = ["skip-execution"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), name)


def packed(done):
    with zipfile.ZipFile(io.BytesIO(done.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(last_cell, "_shell", lambda: None)
    return tmp_path


def test_it_tries_every_notebook_and_packs_the_helpers_that_they_use(desk, capsys):
    (desk / "my_doubling.py").write_text(RIGHT)
    (desk / "diary.txt").write_text("private")
    write("a.ipynb", "from my_doubling import double\nprint('noise')")
    write("b.ipynb", "def double(n):\n    raise NotImplementedError()")
    done = hand_in("hw", "b.ipynb", "a.ipynb")
    assert sorted(packed(done)) == ["a.ipynb", "b.ipynb", "my_doubling.py"]
    assert (desk / "Hw.zip").read_bytes() == done.data
    assert repr(done).splitlines() == [
        "a.ipynb: 1 of 1 visible tests pass.",
        "b.ipynb: 0 of 1 visible tests pass.",
        "  Step 1: <b>twice</b>: this part is not written yet",
        "left out, since no cell uses them: diary.txt",
        "Wrote Hw.zip, with a.ipynb and b.ipynb and my_doubling.py. Upload it as it is.",
    ]
    assert "<b>twice" not in done._repr_html_()
    assert capsys.readouterr().out == ""


def test_the_command_and_the_last_cell_give_one_report_which_names_a_blank_essay(cli, desk):
    (desk / "hw").mkdir()
    os.chdir(desk / "hw")
    write("a.ipynb", essay="YOUR ANSWER HERE")
    in_cell, finished = hand_in("hw", "a.ipynb"), cli("hand-in", "hw")
    assert in_cell.notes == ["a.ipynb: not answered, or not saved: A question (a-why)"]
    assert finished.err == f"warning: {in_cell.notes[0]}\n"
    assert finished.out.splitlines() == [*in_cell.verdicts(), in_cell.ending()]


def test_a_worked_copy_is_handed_in_for_a_blank_original():
    write("a.ipynb", "# YOUR CODE HERE", essay="YOUR ANSWER HERE")
    write("a (1).ipynb")
    done = hand_in("hw", "a.ipynb")
    assert b"2 * n" in packed(done)["a.ipynb"]
    assert done.notes == ["took a (1).ipynb as a.ipynb, and not a.ipynb"]


def test_code_that_ends_python_still_leaves_a_zip(desk):
    write("a.ipynb", "import os; os._exit(3)")
    assert "its code ended Python itself, with status 3" in repr(hand_in("hw", "a.ipynb"))
    assert (desk / "Hw.zip").is_file()


def test_the_copy_that_is_open_is_handed_in_though_the_original_has_answers_too(monkeypatch):
    write("a.ipynb", "def double(n): return 0")
    write("a-Copy1.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", "/home/kim/a-Copy1.ipynb")
    assert b"2 * n" in packed(hand_in("hw", "a.ipynb"))["a.ipynb"]


def test_an_endless_cell_that_an_answer_needs_is_named_and_the_rest_is_tried(monkeypatch):
    monkeypatch.setattr(trial, "OWN_CELL_SECONDS", 0.3)
    write("a.ipynb", "def double(n): return TWO * n")
    notebook = nbformat.read("a.ipynb", 4)
    notebook.cells.insert(2, new_code_cell("TWO = 2\nwhile True: pass"))
    nbformat.write(notebook, "a.ipynb")
    monkeypatch.setattr(last_cell, "masters_of", lambda _: [Master.given("a", released())])
    assert hand_in("hw", "a.ipynb").verdicts() == [
        "a.ipynb: 1 of 1 visible tests pass.",
        "  your cell 'TWO = 2': it ran too long, and was stopped. Is there an endless loop?",
    ]


def released():
    write("a.blank", "# YOUR CODE HERE", essay="YOUR ANSWER HERE")
    return nbformat.read("a.blank", 4)


def test_a_scratch_version_that_was_deleted_stops_nothing_once_the_file_is_saved(monkeypatch):
    write("a.ipynb")
    history = ["", RIGHT, "def double(n): return 'scratch'", "hand_in('hw', 'a.ipynb')"]
    monkeypatch.setattr(last_cell, "_history", lambda: history)
    with pytest.raises(NotHandedIn, match="Save with Ctrl"):
        hand_in("hw", "a.ipynb")
    notebook = nbformat.read("a.ipynb", 4)
    notebook.cells[-1].execution_count = 3
    nbformat.write(notebook, "a.ipynb")
    assert "1 of 1" in repr(hand_in("hw", "a.ipynb"))


@pytest.mark.parametrize("fault", [None, RuntimeError])
def test_when_colab_does_not_answer_the_student_is_told_what_to_do(monkeypatch, fault):
    message = Mock(MessageError=RuntimeError)
    message.blocking_request = Mock(return_value=None, side_effect=fault)
    monkeypatch.setitem(sys.modules, "google.colab", Mock())
    monkeypatch.setitem(sys.modules, "google.colab._message", message)
    with pytest.raises(NotHandedIn, match="Colab did not give this notebook"):
        hand_in("hw", "a.ipynb")


def test_part_marks_are_not_called_a_pass():
    write("a.ipynb", test="2.5")
    assert "0 of 1 visible tests pass.\n  Step 1: <b>twice</b>: 2.5 of 4" in repr(
        hand_in("hw", "a.ipynb")
    )


@pytest.mark.parametrize("added", ["while True: pass", "1 / 0", "raise SystemExit", "(", "%pip x"])
def test_an_added_cell_that_goes_wrong_costs_nothing(added, monkeypatch):
    monkeypatch.setattr(trial, "CELL_SECONDS", 0.3)
    write("a.ipynb", added=added)
    assert "1 of 1" in repr(hand_in("hw", "a.ipynb"))


def test_a_zip_does_not_hold_the_one_before():
    write("a.ipynb")
    assert b"an earlier zip" not in packed(hand_in("hw", "a.ipynb"))["a.ipynb"]


def test_an_absent_or_damaged_notebook_gives_no_zip(desk):
    write("a.ipynb")
    with pytest.raises(NotHandedIn, match=r"b\.ipynb is not in this folder"):
        hand_in("hw", "a.ipynb", "b.ipynb")
    assert not (desk / "Hw.zip").exists()
    assert "b.ipynb is absent" in repr(hand_in("hw", "a.ipynb", "b.ipynb", partial=True))
    (desk / "b.ipynb").write_text(json.dumps({"cells": 3}))
    with pytest.raises(NotHandedIn, match=r"b\.ipynb: this is not a Jupyter notebook"):
        hand_in("hw", "a.ipynb", "b.ipynb")


def test_an_answer_that_was_run_but_not_saved_gives_no_zip(desk):
    write("a.ipynb")
    cells = ["def double(n): return 0", "scratch = 1", RIGHT, "print(hand_in('hw', 'a.ipynb'))"]
    cells += ["def double(n): return n + n", cells[-1]]
    script = f"""
from IPython import InteractiveShell
from kb_agent.checks import hand_in
shell = InteractiveShell.instance(user_ns={{"hand_in": hand_in}})
for cell in {cells!r}:
    shell.run_cell(cell, store_history=True)
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    before, _, after = said.partition("Wrote Hw.zip")
    assert "1 of 1" in before
    assert "No zip was made: the saved a.ipynb has another double" in after
    assert "Wrote" not in after
