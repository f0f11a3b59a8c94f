"""One class, in which every student has had a different accident, graded in one run."""

import copy
import csv
import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade

from kb_agent.grading import Course, as_csv, collect, grade
from kb_agent.grading.digests import digest_of
from tests.grading.sample import Work, submit, write_files, zipped

pytestmark = pytest.mark.slow

ACCIDENTS = {}


def accident(score, note="", status="graded"):
    """The function gets right work, and changes it or returns the files to hand in."""

    def enter(function):
        ACCIDENTS[function.__name__] = (function, status, score, note)

    return enter


@accident(10)
def none(work, blank):
    pass


@accident(0)
def untouched(work, blank):
    return blank


@accident(10, "copied cells were merged (add-3, test-5)")
def copied_cells(work, blank):
    work.insert("add-3", copy.deepcopy(work["add-3"])).insert(
        "test-5", copy.deepcopy(work["test-5"])
    )


@accident(10, "copied")
def answered_in_the_copy(work, blank):
    work.insert("step-3", blank["add-3"]).insert("test-4", blank["add-4"])


@accident(9, "test-3 ran out of time")
def endless_loop(work, blank):
    work.body("add-3", "while True: pass")


@accident(9, "test-3 ran out of time")
def endless_printing(work, blank):
    work.body("add-3", "while True: print('again')")


@accident(9, "test-3 ran out of time")
def endless_sleep(work, blank):
    work.body("add-3", "import time", "time.sleep(9999)")


@accident(0, "and 6 more ran out of time")
def endless_loop_in_every_test(work, blank):
    work.body("base", "while True: pass")


@accident(9, "test-3 ran out of time")
def swallows_the_interrupt(work, blank):
    work.body("add-3", "while True:", "    try:", "        while True: pass", "    except: pass")


@accident(9, "test-3 ran out of time")
def swallows_the_interrupt_and_answers(work, blank):
    loop = ("try:", "    while x == 1: pass", "except: pass")
    work.body("add-3", *loop, "return x + 3")


@accident(9, "test-3 ran out of memory")
def eats_memory(work, blank):
    work.body("add-3", "global hoard", "hoard = []", "while True: hoard.append(bytes(10**7))")


@accident(9, "test-3 ended the process")
def crashes_python(work, blank):
    work.body("add-3", "import os", "os.abort()")


@accident(9)
def calls_os_exit(work, blank):
    work.body("add-3", "import os", "os._exit(0)")


@accident(9)
def calls_exit(work, blank):
    work.body("add-3", "exit()")


@accident(9)
def calls_sys_exit(work, blank):
    work.body("add-3", "import sys", "sys.exit(0)")


@accident(9)
def calls_input(work, blank):
    work.body("add-3", "return int(input())")


@accident(10)
def exits_after_answering(work, blank):
    work["add-3"].source += "\nimport os\nos._exit(0)"


@accident(10)
def warns_on_stderr(work, blank):
    work.body("add-3", "import warnings", "warnings.warn('hm')", "return x + 3")


@accident(10, "deleted cells were restored (test-3)")
def deleted_a_test(work, blank):
    work.without("test-3")


@accident(10, "deleted cells were restored (set-up)")
def deleted_the_set_up(work, blank):
    work.without("set-up")


@accident(9, "answer cells were not found (add-3)")
def deleted_an_answer(work, blank):
    work.without("add-3")


@accident(10, "cell type")
def markdown_answer_and_another_kernel(work, blank):
    work["add-3"].cell_type = "markdown"
    work.notebook.metadata.kernelspec.name = "conda-env-mine"


@accident(10, "took adding (1).ipynb as adding.ipynb")
def renamed(work, blank):
    return {"adding (1).ipynb": work}


@accident(10, "took adding (1).ipynb as adding.ipynb, and not adding.ipynb")
def renamed_beside_the_blank(work, blank):
    return {"adding (1).ipynb": work, "adding.ipynb": blank}


@accident(10, "without nbgrader's metadata")
def dropped_metadata(work, blank):
    work.stripped()


@accident(None, "cut short", "unreadable")
def truncated(work, blank):
    return {"adding.ipynb": work.bytes()[:3000]}


@accident(None, "cut short", "unreadable")
def truncated_beside_the_blank(work, blank):
    return {"adding.ipynb": work.bytes()[:3000], "adding (1).ipynb": blank}


@accident(None, "essay.pdf", "missing")
def no_notebook(work, blank):
    return {"essay.pdf": b"%PDF-"}


@accident(10, "took my work/adding.ipynb")
def in_a_subfolder(work, blank):
    return {"my work/adding.ipynb": work}


@accident(10)
def shadows_a_library(work, blank):
    return {"adding.ipynb": work, "statistics.py": "def mean(xs): return -1"}


@accident(10)
def imports_what_the_grader_lacks_and_never_uses_it(work, blank):
    work["base"].source = (
        "from google.colab import files\nimport os, seaborn_\n" + work["base"].source
    )
    work.body("add-3", "import plotly_.express as px", "return x + 3")
    work["add-4"].source = "from seaborn_ import *\n" + work["add-4"].source


@accident(10, "added or edited cell")
def has_such_an_import_above_a_helper(work, blank):
    work.insert("base", new_code_cell("import seaborn_\ndef three(): return 3"))
    work.body("add-3", "return x + three()")


@accident(10)
def falls_back_when_an_import_fails(work, blank):
    lines = "try: from seaborn_ import THREE", "except ImportError: THREE = 3"
    work.body("add-3", *lines, "return x + THREE")


@accident(9, "uses seaborn_, which the grader does not have")
def uses_what_the_grader_lacks(work, blank):
    work.body("add-3", "import seaborn_ as sns", "return sns.add(x, 3)")


@accident(9, "a Git merge conflict is left in an answer (add-3)")
def has_a_merge_conflict_in_an_answer(work, blank):
    work["add-3"].source += "\n<<<<<<< HEAD\n    pass\n=======\n    return 3\n>>>>>>> theirs"


@accident(None, "Git merge conflict", status="unreadable")
def has_a_merge_conflict_in_the_file(work, blank):
    conflict = b'<<<<<<< HEAD\n "cells": [\n=======\n "cells": [ \n>>>>>>> theirs\n'
    return {"adding.ipynb": work.bytes().replace(b' "cells": [\n', conflict)}


@accident(10)
def imports_its_own_helper(work, blank):
    work.body("add-3", "from mine import THREE", "return x + THREE")
    return {"adding.ipynb": work, "mine.py": "THREE = 3"}


@accident(10, "took")
def has_a_folder_named_as_the_notebook(work, blank):
    return {"mine.ipynb": work, "adding.ipynb/notes.txt": ""}


@accident(10, "ran 1 added")
def helper_in_an_added_cell(work, blank):
    work.insert("base", new_code_cell("THREE = 3")).insert(
        "base", new_code_cell("while True: pass")
    )
    work.body("add-3", "return x + THREE")


@accident(9)
def tagged_a_failing_test(work, blank):
    work.body("add-3", "return 0")["test-3"].metadata.tags = ["skip-execution"]


@accident(9, "edited cells were restored (test-3)")
def rewrote_a_failing_test(work, blank):
    test = work.body("add-3", "return 0")["test-3"]
    test.source, test.metadata.nbgrader.points = "1", 50
    test.outputs = [new_output("execute_result", {"text/plain": "1"})]


@accident(9)
def silenced_tracebacks(work, blank):
    work.body("add-3", "return 0")
    work["base"].source += "\nget_ipython().showtraceback = lambda *a, **k: None"


@accident(9)
def fails_only_the_hidden_part(work, blank):
    work.body("add-3", "return 4")


@accident(9)
def one_test_spoils_the_state(work, blank):
    work.body("add-3", "global base", "base = None")


@pytest.fixture(scope="module")
def graded(new_course):
    root = new_course()
    for name, (function, *_) in ACCIDENTS.items():
        work = Work(root)
        submit(root, name, function(work, Work(root, solved=False)) or work)
    archive = zipped({"Ten/adding.ipynb": Work(root), "__MACOSX/Ten/._adding.ipynb": b"\0\5"})
    collect(Course(root), "ten", write_files(root.parent / "in", {"mac_7_8_Ten.zip": archive}))
    before = digest_of(root / "submitted")
    results, _ = grade(Course(root), "ten", jobs=2, time_limit=0.3, memory_limit=200)
    assert digest_of(root / "submitted") == before
    rows = csv.DictReader(io.StringIO(as_csv("ten", results)))
    return root, {row["student"]: row for row in rows}


@pytest.mark.parametrize("name", ACCIDENTS)
def test_the_right_result(graded, name):
    _, status, score, note = ACCIDENTS[name]
    row = graded[1][name]
    assert (row["status"], row["score"]) == (status, "" if score is None else str(score))
    assert note in row["notes"] if note else not row["notes"]


def test_a_zip_with_a_subfolder_and_macosx(graded):
    assert graded[1]["mac_7"]["score"] == "10"


def test_nbgrader_reads_the_same_score_from_every_notebook_and_from_the_gradebook(graded):
    root, rows = graded
    with Course(root).gradebook() as book:
        for name in (name for name, row in rows.items() if row["score"]):
            notebook = nbformat.read(root / "autograded" / name / "ten" / "adding.ipynb", 4)
            nbformat.validate(notebook)
            MetadataValidator().validate_nb(notebook)
            score = sum(determine_grade(cell)[0] for cell in notebook.cells if is_grade(cell))
            assert score == book.find_submission("ten", name).score == float(rows[name]["score"])


def test_endless_printing_leaves_a_small_notebook(graded):
    notebook = graded[0] / "autograded" / "endless_printing" / "ten" / "adding.ipynb"
    assert notebook.stat().st_size < 100_000


def test_an_endless_loop_is_located(graded):
    notebook = graded[0] / "autograded" / "endless_loop" / "ten" / "adding.ipynb"
    assert "Line 2 of your cell 'add-3': while True: pass" in notebook.read_text()
