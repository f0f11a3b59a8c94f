"""What keeps a score from an LMS, and how the instructor settles it. Random terms try the rest."""

import csv
import io
import json
import shutil
import stat
from pathlib import Path

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, adjust, change_roster, grade, set_due
from tests.grading.intake import by_student, collected, configure, enrolled, everything, version
from tests.grading.sample import Work, submit, write_files


@pytest.fixture(scope="module")
def graded(new_course):
    """Canvas calls bo late. Ada has 10, bo 9 and cy nothing, and ada's essay is not marked."""
    root = new_course()
    enrolled(root, "id,name,lms_user_id\nada,Ada Elm,101\nbo,Bo Fir,102\ncy,Cy Gum,103\n")
    names = ("elmada_101_9001", "firbo_LATE_102_9002")
    collected(root, {f"{name}_a.ipynb": version(root, 0, n) for n, name in enumerate(names)})
    collected(root, {"elmada_101_9003_first.ipynb": Work(root, "pair/first")}, "pair")
    for assignment in ("ten", "pair"):
        grade(Course(root), assignment)
    set_due(Course(root), "ten", "2030-01-31 23:00")
    return root


@pytest.fixture
def term(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(graded, tmp_path / "course"))
    return root


def held(root, assignment="ten"):
    results = by_student(root, assignment).items()
    return {
        student: [hold.reason for hold in each.holds] for student, each in results if each.holds
    }


def upload(cli, cells, *options, assignment="ten"):
    """Export into a fresh gradebook that has these cells, and give them after the import."""
    rows = zip(("Elm, Ada", "Fir, Bo", "Gum, Cy"), (101, 102, 103), cells, strict=True)
    lines = [f"Student,ID,{assignment} (7)", *(f'"{name}",{n},{cell}' for name, n, cell in rows)]
    write_files(Course().root.parent, {"grades.csv": "\n".join(lines)})
    return again(cli, *options, assignment=assignment)


def again(cli, *options, assignment="ten"):
    done = cli("course", "export", assignment, "--canvas", "../grades.csv", *options)
    assert done.status == 0, done.err
    texts = Path("../grades.csv").read_text(), done.out
    cells = {row[1]: row[-1] for text in texts for row in csv.reader(io.StringIO(text))}
    return list(cells.values())[1:], done.err


def test_a_held_score_stays_out_of_the_lms_but_in_the_plain_table(term, cli):
    cells, said = upload(cli, ["", "", ""], assignment="pair")
    assert cells == ["", "", ""] and "held (unmarked): ada" in said and "Formgrader" in said
    rows = list(csv.DictReader(io.StringIO(cli("course", "export").out)))
    assert [
        (r["assignment"], r["score"], r["held"][:8]) for r in rows if r["student"] == "ada"
    ] == [*(("pair", "5", "unmarked"), ("ten", "10", ""))]


def test_a_grade_that_a_person_typed_is_kept_until_export_is_told(term, cli):
    cells, said = upload(cli, ["", "", "3"])
    assert cells == ["10", "9", "3"] and "ada: empty -> 10\nbo: empty -> 9\n" in said
    adjust(Course(), "ten", "bo", 9.5, "a fair point")
    cells, said = upload(cli, ["0.00", "9.00", "3"])
    assert cells == ["0.00", "9.5", "3"] and "ada (has 0.00, would get 10)" in said
    assert upload(cli, ["0.00", "9.00", "3"])[0] == ["0.00", "9.00", "3"]  # 9 was typed back
    assert upload(cli, ["0.00", "9.00", "3"], "--overwrite", "Bo Fir")[0] == ["0.00", "9.5", "3"]
    assert upload(cli, ["EX", "1", "3"], "--overwrite", "all")[0] == ["EX", "9.5", "3"]


def test_the_upload_has_only_the_rows_that_change(term, cli):
    """So it cannot undo a grade that is typed for one of the others after the download."""
    write_files(term.parent, {"grades.csv": "Student,ID,ten (7)\nA,101,\nB,102,9\nC,103,\nD,104,2"})
    done = cli("course", "export", "ten", "--canvas", "../grades.csv")
    assert done.out.splitlines() == ["Student,ID,ten (7)", "A,101,10"]


def test_a_download_from_before_the_last_export_is_refused(term, cli):
    upload(cli, ["", "", ""], assignment="pair")  # which has no final score, and so does not count
    again(cli, assignment="pair")
    upload(cli, ["", "", ""])
    done = cli("course", "export", "ten", "--canvas", "../grades.csv")
    assert done.status == 2 and "older than the last export" in done.err


def test_the_download_itself_is_not_written_over(term, cli):
    upload(cli, ["", "", ""])
    before = (file := term.parent / "grades.csv").read_bytes()
    done = cli("course", "export", "ten", "--canvas", "../grades.csv", "--out", file)
    assert done.status == 2 and file.read_bytes() == before


def test_a_score_for_work_that_has_gone_is_taken_back(term, cli):
    upload(cli, ["", "", ""])
    shutil.rmtree(term / "submitted/bo")
    assert upload(cli, ["10", "9", ""])[0] == ["10", "", ""]


def test_decisions_outlast_regrading_and_are_private(term, cli):
    configure(term, "late_policy(c, percent_a_day=10)")
    assert held(term) == {"bo": ["lateness"]}
    for words in (["all", "accept"], ["ada", "50%"], ["cy", "excuse"]):
        assert cli("course", "adjust", "ten", *words, "--why", "agreed").status == 0
    grade(Course(), "ten", force=True)
    assert upload(cli, ["", "", ""])[0] == ["5", "9", "EX"]
    assert by_student(term)["bo"].adjusted == ["accepted lateness: agreed"]
    assert stat.S_IMODE((term / "decisions/ten.json").stat().st_mode) == 0o600
    assert "/decisions" in (term / ".gitignore").read_text().split()
    for student in ("bo", "cy"):
        adjust(Course(), "ten", student, "undo")
    assert held(term) == {"bo": ["lateness"]}
    assert upload(cli, ["5", "9", "EX"])[0] == ["5", "9", ""]


def test_new_work_reopens_a_score_that_was_given(term):
    adjust(Course(), "ten", "cy", 0, "nothing came")
    collected(term, {"gumcy_103_9009_a.ipynb": version(term, 0)})
    assert (by_student(term)["cy"].score, held(term)) == (0, {"cy": ["new-work"]})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ada", "7"], "say why"),
        (["ada", "70", "--why", "x"], "far above"),
        (["ada", "+2", "--why", "x"], "not a whole score"),
        (["ada", "nan", "--why", "x"], "not a whole score"),
        (["zed", "7", "--why", "x"], "no student is called"),
        (["adda", "7", "--why", "x"], "did you mean ada?"),
        (["ada", "accept", "--why", "x"], "is not held"),
        (["cy", "accept", "--why", "x"], "no score to accept"),
        (["all", "0", "--why", "x"], "accept one --reason"),
        (["all", "accept", "--reason", "late", "--why", "x"], "not one of"),
        (["ada", "undo"], "no such adjustment"),
    ],
)
def test_a_slip_in_adjusting_changes_nothing(term, cli, words, cause):
    before = everything(term)
    done = cli("course", "adjust", "ten", *words)
    assert done.status == 2 and cause in done.err and everything(term) == before


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("results/ten/ada.json", '{"status": "gra'),
        ("results/ten/ada.json", None),
        ("autograded/ada/ten/adding.ipynb", '{"cells": ['),
        ("autograded/ada/ten/adding.ipynb", None),
    ],
)
def test_a_damaged_result_is_held_until_it_is_graded_again(term, file, text):
    (term / file).unlink() if text is None else (term / file).write_text(text)
    assert held(term) == {"ada": ["damaged"]}
    assert grade(Course(), "ten").fresh == ["ada"] and held(term) == {}


def test_damaged_decisions_stop_the_export(term):
    write_files(term, {"decisions/ten.json": '{"given": {"ada'})
    with pytest.raises(InputError, match=r"ten\.json: this file is damaged"):
        by_student(term)


def test_tampering_that_the_last_release_noted_is_still_held(term):
    record = json.loads((file := term / "results/ten/ada.json").read_text())
    del record["holds"], record["answers"]
    record["notes"] = ["adding.ipynb: the code tried to alter the tests (same); only unaltered"]
    file.write_text(json.dumps(record))
    assert held(term) == {"ada": ["altered"]}


def test_one_unreadable_notebook_of_two_holds_the_score(term):
    submit(term, "bo", {"second.ipynb": Work(term, "pair/second"), "first.ipynb": "{"}, "pair")
    grade(Course(), "pair")
    assert by_student(term, "pair")["bo"].score == 3 and held(term, "pair")["bo"] == ["unreadable"]


def test_through_the_exchange_a_worse_upload_is_held_and_the_same_one_is_no_later(term):
    def send(wrong, day):
        files = {"timestamp.txt": f"2030-{day} 12:00:00 UTC", "submission_secret.txt": day}
        submit(term, "cy", {"adding.ipynb": version(term, 0, wrong), **files})
        (cy,) = (each for each in grade(Course(), "ten").results if each.student.id == "cy")
        return cy.score, [hold.detail for hold in cy.holds]

    configure(term, "late_policy(c, percent_a_day=10)")
    assert send(1, "01-30") == send(1, "02-03") == (9, [])
    assert send(0, "02-03") == (7, ["a later upload lowered it to 7 from 9"])


def test_a_dropped_student_stays_dropped_until_restored(term, cli):
    listing = write_files(term.parent, {"class.csv": "id,name\nada,Ada Elm\ncy,Cy Gum\n"})
    assert "no longer on the list: bo;" in cli("course", "roster", listing / "class.csv").err
    assert cli("course", "roster", "--drop", "Bo Fir").status == 0
    with Course().gradebook() as book:  # as `nbgrader db student remove` does
        book.remove_student("ada")
    assert enrolled(term, "id\nbo\ncy\n").dropped == ["bo"]
    assert [each.student.id for each in grade(Course(), "ten").results] == ["cy"]
    change_roster(Course(), restore=["ada", "bo"])
    assert [each.score for each in grade(Course(), "ten").results] == [10, 9, None]


def test_a_gradebook_that_is_lost_drops_nobody(term):
    with Course().gradebook() as book:
        for student in ("ada", "bo", "cy"):
            book.remove_student(student)
    grade(Course(), "pair")
    assert list(by_student(term)) == ["ada", "bo"]


def test_two_entries_that_are_joined_are_one_student_with_the_work_of_both(term, cli):
    collected(term, {"cyy_ten.ipynb": version(term, 0, 2)}, new_students=True)
    grade(Course(), "ten")
    assert cli("course", "roster", "--join", "cy", "cyy").status == 0
    assert list(by_student(term)) == ["ada", "bo", "cy"]
    assert upload(cli, ["", "", ""])[0] == ["10", "9", "8"]
    done = collected(term, {"gumcy_103_9009_a.ipynb": version(term, 1, 1)})
    assert done["cy"].change == "replaced"
    assert [each.score for each in grade(Course(), "ten").results] == [10, 9, 9]
    change_roster(Course(), restore=["cyy"])
    assert list(by_student(term)) == ["ada", "bo", "cy", "cyy"]
