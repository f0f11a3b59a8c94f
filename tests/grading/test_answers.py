import copy
import json
import random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from kb_agent.files import InputError
from kb_agent.grading import Course
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.notebook.cells import Master, read_cells
from kb_agent.notebook.matching import names
from kb_agent.notebook.matching.answers import find_answers
from tests.grading.sample import Work, marked, notebook


@pytest.fixture(scope="module")
def course(new_course):
    root = new_course()
    tasks = [Assignment.load(Course(root), name) for name in ("ten", "pair")]
    return root, {master.name: master for task in tasks for master in task.masters}


def answers_in(master, data):
    found = find_answers(master, read_cells(data, "work.ipynb"))
    return {slot.name: cell.source for slot, cell in found.written.items()}


@pytest.mark.parametrize("seed", range(30))
def test_answers_are_found_in_a_mangled_notebook(course, seed):
    root, masters = course
    work, chance = Work(root), random.Random(seed)
    expected = answers_in(masters["adding"], work.bytes())
    assert len(expected) == 11
    for _ in range(6):
        cell, at = chance.choice(work.cells), chance.randrange(len(work.cells))
        match chance.randrange(4):
            case 0:
                work.cells.insert(at, copy.deepcopy(cell))
            case 1:
                work.cells.insert(at, chance.choice([new_code_cell, new_markdown_cell])("print(1)"))
            case 2:
                work.cells.remove(cell)
                work.cells.insert(at, cell)
            case 3 if cell.id not in expected:
                work.cells.remove(cell)
    assert (
        answers_in(masters["adding"], (work.stripped() if seed % 3 else work).bytes()) == expected
    )


def test_answers_that_all_extend_one_class_are_told_apart():
    def steps(body, methods):
        cells = [
            marked(new_code_cell, m, f"class A(A):\n    def {m}(self): {body}", solution=True)
            for m in methods
        ]
        return notebook(*cells)

    blank, work = steps("...", "abc"), steps("return 1", "cb")
    for cell in work.cells:
        cell.metadata, cell.id = {}, "new"
    found = answers_in(Master.of("a", blank, blank, blank), json.dumps(work).encode())
    assert found == {"c": work.cells[0].source, "b": work.cells[1].source}


def test_a_written_answer_is_found_by_its_place(course):
    root, masters = course
    found = answers_in(masters["first"], Work(root, "pair/first").stripped().bytes())
    assert found["why"] == "It adds twice."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_editor_s_encoding_reads_the_same(course, encoding):
    root, masters = course
    work = Work(root).body("add-1", "return x + 1  # é")
    text = json.dumps(work.notebook, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    master = masters["adding"]
    assert answers_in(master, text.encode(encoding)) == answers_in(master, work.bytes())


@pytest.mark.parametrize("data", [b"", b"[]", b'{"cells": 1}', b"[" * 9999, b"9" * 9999, b"\0\0\0"])
def test_what_is_not_a_notebook_is_refused(data):
    with pytest.raises(InputError, match=r"^work\.ipynb"):
        read_cells(data, "work.ipynb")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class A:\n    b = 1\n    def c(self): pass\nd: int = 2", {"A", "d"}),
        ("try:\n    from m import a as b\nexcept E:\n    b, c = 1, 2", {"a", "b", "c"}),
        ("from m import (\n    a,\n    b,\n)", {"a", "b"}),
        ("print(a, end='')\nf(x) == 1\n%time g()", set()),
    ],
)
def test_the_names_that_code_defines(source, expected):
    assert names.defined(source) == expected
