"""Grading again: after a change, after a crash, after a kill."""

import shutil
import subprocess
import sys
import time
from datetime import timedelta

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell

from kb_agent.files import InputError
from kb_agent.grading import Course, grade, results
from kb_agent.grading.autograde import whole_class
from kb_agent.grading.autograde.sandbox import RunnerError, Sandbox
from kb_agent.grading.gradebook import Ledger
from tests.grading.sample import Work, checking_cell, notebook, submit

pytestmark = pytest.mark.slow


def standing(root, assignment="ten"):
    return {r.student.id: (r.status, r.score) for r in results(Course(root), assignment)}


def contents(root):
    """The gradebook, through nbgrader's own interface and without its random ids."""
    with Course(root).gradebook() as book:
        return sorted(
            (submission.student.id, g.name, g.auto_score, g.manual_score, g.needs_manual_grade)
            for submission in book.assignment_submissions("ten")
            for copy in submission.notebooks
            for g in copy.grades
        )


def pair(root):
    return {f"{name}.ipynb": Work(root, f"pair/{name}") for name in ("first", "second")}


def test_only_what_changed_is_graded_again(root):
    submit(root, "ada", Work(root))
    submit(root, "bo", Work(root))
    assert grade(Course(root), "ten").fresh == ["ada", "bo"]
    assert grade(Course(root), "TEN").fresh == []
    submit(root, "bo", Work(root).body("add-1", "return 0"))
    assert standing(root) == {"ada": ("graded", 10), "bo": ("error", None)}
    assert grade(Course(root), "ten").fresh == ["bo"]
    assert standing(root)["bo"] == ("graded", 9)

    shutil.rmtree(root / "submitted" / "bo")
    master = root / "source" / "ten" / "adding.ipynb"
    master.write_text(master.read_text().replace('"points": 1', '"points": 2'))
    grade(Course(root), "ten")
    assert standing(root) == {"ada": ("graded", 20), "bo": ("missing", None)}


def test_a_regrade_that_crashes_leaves_no_stale_score(root, monkeypatch):
    submit(root, "ada", Work(root))
    grade(Course(root), "ten")
    submit(root, "ada", Work(root).body("add-1", "return 0"))
    run = Sandbox.run

    def crash(self, job):
        if not job.rehearsal:
            raise RunnerError("out of luck")
        return run(self, job)

    with monkeypatch.context() as patch:
        patch.setattr(Sandbox, "run", crash)
        grade(Course(root), "ten")
    assert standing(root) == {"ada": ("error", None)}
    assert {row[2] for row in contents(root)} == {None}
    assert not (root / "autograded" / "ada" / "ten").exists()
    grade(Course(root), "ten")
    assert standing(root) == {"ada": ("graded", 9)}


def test_manual_grades_and_comments_survive(root):
    submit(root, "ada", pair(root), "pair")
    (ada,) = grade(Course(root), "pair").results
    assert (ada.score, ada.awaiting_manual) == (8, 1)
    with Course(root).gradebook() as book:
        why = book.find_grade("why", "first", "pair", "ada")
        why.manual_score, why.needs_manual_grade = 1.5, False
        book.find_comment("why", "first", "pair", "ada").manual_comment = "Nearly."
        book.db.commit()
    (ada,) = grade(Course(root), "pair", force=True).results
    assert (ada.score, ada.awaiting_manual) == (9.5, 0)

    submit(root, "ada", {"second.ipynb": "{"}, "pair")
    (ada,) = grade(Course(root), "pair").results
    assert (ada.status, ada.score, ada.awaiting_manual) == ("graded", 6.5, 1)
    assert "second.ipynb is unreadable" in ada.notes
    with Course(root).gradebook() as book:
        assert book.find_comment("why", "first", "pair", "ada").comment == "Nearly."


def test_one_notebook_of_two_is_graded(root):
    submit(root, "ada", {"Untitled.ipynb": Work(root, "pair/second")}, "pair")
    (ada,) = grade(Course(root), "pair").results
    assert (ada.status, ada.score, ada.max_score) == ("graded", 3, 10)
    assert "first.ipynb is absent" in ada.notes


def test_due_dates_extensions_and_canvas_s_late_flag_apply_without_a_regrade(root):
    submit(root, "early", {"adding.ipynb": Work(root), "timestamp.txt": "2030-01-01 11:00:00 UTC"})
    submit(root, "late", {"adding.ipynb": Work(root), "timestamp.txt": "2030-01-01 13:00:00 UTC"})
    submit(root, "flagged", {"adding.ipynb": Work(root), ".collected.json": '{"late": true}'})
    grade(Course(root), "ten")
    assert set(standing(root).values()) == {("graded", 10)}
    config = root / "nbgrader_config.py"
    config.write_text(
        config.read_text().replace("# c.LateSubmissionPlugin", "c.LateSubmissionPlugin")
    )
    with Course(root).gradebook() as book:
        book.update_or_create_assignment("ten", duedate="2030-01-01 12:00:00 UTC")
    assert [score for _, score in standing(root).values()] == [10, 0, 0]
    with Course(root).gradebook() as book:
        assert book.find_submission("ten", "late").late_submission_penalty == 10
        for student in ("late", "flagged"):
            book.find_submission("ten", student).extension = timedelta(hours=2)
        book.db.commit()
    assert set(standing(root).values()) == {("graded", 10)}


@pytest.mark.parametrize(
    ("owner", "name"),
    [(whole_class, "write_whole"), (Ledger, "commit"), (whole_class, "save_record")],
)
def test_an_interruption_between_two_writes_is_no_score_and_is_mended(
    root, monkeypatch, owner, name
):
    submit(root, "ada", Work(root).body("add-1", "return 0"))
    original = getattr(owner, name)

    def interrupt(*arguments, **options):
        if name == "save_record" and arguments[-1].status != "graded":
            return original(*arguments, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, name, interrupt)
        grade(Course(root), "ten")
    assert standing(root) == {"ada": ("error", None)}
    grade(Course(root), "ten")
    assert standing(root) == {"ada": ("graded", 9)}


def test_killed_and_run_again_it_gives_the_same_gradebook(new_course):
    whole, killed = new_course(), new_course()
    for root in (whole, killed):
        for n in range(4):
            submit(root, f"s{n}", Work(root).body(f"add-{n}", "return 0"))
    grade(Course(whole), "ten")
    command = [sys.executable, "-m", "kb_agent", "course", "grade", "ten", "--jobs", "1"]
    with subprocess.Popen(command, cwd=killed) as process:
        while not (killed / "results" / "ten" / "s1.json").exists():
            assert process.poll() is None
            time.sleep(0.005)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    _, alive = psutil.wait_procs(family, timeout=0)
    deadline = time.monotonic() + 60
    while any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in alive):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert "s0" not in grade(Course(killed), "ten").fresh
    assert contents(killed) == contents(whole)
    assert standing(killed) == {f"s{n}": ("graded", 9) for n in range(4)}


def own_assignment(root, *cells):
    (root / "source" / "own").mkdir()
    nbformat.write(master := notebook(*cells), root / "source" / "own" / "own.ipynb")
    for cell in master.cells:
        cell.source = cell.source.partition("\n### BEGIN HIDDEN")[0]
    submit(root, "ada", {"own.ipynb": nbformat.writes(master)}, "own")


def test_a_master_that_cannot_pass_stops_the_run_before_anyone_gets_a_zero(root):
    own_assignment(root, new_code_cell("import not_installed as n"), checking_cell("t", "n.x", ""))
    with pytest.raises(InputError, match="the master fails all of its own tests"):
        grade(Course(root), "own")
    assert standing(root, "own") == {"ada": ("error", None)}


def test_tests_that_build_on_each_other_and_odd_last_values(root):
    endings = {"a": "x = 2", "b": "x", "c": "'text'", "d": "False", "e": "99", "f": "-1.5"}
    own_assignment(root, *(checking_cell(k, v, "", points=5) for k, v in endings.items()))
    warnings = []
    (ada,) = grade(Course(root), "own", warn=warnings.append).results
    assert ada.score == 5 + 2 + 5
    assert any("not run apart" in warning for warning in warnings)
    assert sum("fails its own test" in warning for warning in warnings) == 3


def test_without_bubblewrap_the_scores_are_the_same(root, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    submit(root, "ada", Work(root))
    submit(root, "bo", Work(root))
    warnings = []
    assert [r.score for r in grade(Course(root), "ten", warn=warnings.append).results] == [10, 10]
    assert warnings == []
