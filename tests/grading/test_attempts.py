"""What is a new attempt and what is not, and what Moodle and Canvas ask of us."""

import csv
import io
import zipfile
from datetime import UTC, datetime

import pytest
from nbformat.v4 import new_markdown_cell

from kb_agent.grading import Course, adjust, collect, fill_gradebook, grade, set_due, write_feedback
from kb_agent.grading.storage.receipts import time_in
from tests.grading.fake_lms import SYSTEMS, Lms
from tests.grading.intake import (
    by_student,
    collected,
    configure,
    enrolled,
    files_of,
    stamp_of,
    version,
)
from tests.grading.sample import Work, submit, write_files

pytestmark = pytest.mark.slow

DUE, EARLY, LATE = (datetime(2030, 1, day, 12) for day in (10, 9, 15))
WORKSHEET = "Identifier,Full name,Status,Due date,Last modified (submission),Maximum Grade,Grade"


def take(root, lms):
    write_files(root.parent, {"sheet.csv": lms.gradebook()})
    times = root.parent / "sheet.csv" if lms.system == "moodle" else None
    (done,) = collected(root, lms.download(), times=times).values()
    return done


def later_upload(root, kind):
    work = Work(root, solved=kind != "blank")
    work.notebook.metadata.saved = "again"
    work["base"].source += "  \n" * (kind == "saved again")
    if kind == "an apology":
        work.insert("title", new_markdown_cell("Sorry, I was ill."))
    return {"doctor.pdf": "%PDF"} if kind == "a note" else {"adding.ipynb": work.bytes()}


@pytest.mark.parametrize("kind", ["a note", "saved again", "blank", "an apology"])
@pytest.mark.parametrize("system", ["canvas", "moodle", "brightspace"])
def test_an_upload_that_changes_no_answer_is_not_late(root, system, kind):
    lms = Lms(system, {"kash": "Kim Ash"}, DUE)
    lms.upload("kash", EARLY, {"adding.ipynb": Work(root).bytes()})
    student = take(root, lms).name
    before = stamp_of(root, student), files_of(root, student)
    lms.upload("kash", LATE, later_upload(root, kind))
    done = take(root, lms)
    assert done.change == ("replaced" if kind == "an apology" else "unchanged")
    assert take(root, lms).change == "unchanged" and stamp_of(root, student) == before[0]
    assert (files_of(root, student) == before[1]) == (kind != "an apology")
    assert '"late"' not in (root / "submitted" / student / "ten/.collected.json").read_text()


def test_an_upload_of_one_notebook_keeps_the_other(root):
    first, second = (Work(root, f"pair/{name}").bytes() for name in ("first", "second"))
    blank = Work(root, "pair/second", solved=False)
    collected(root, {"ada_101_9001_second.ipynb": second}, "pair")
    collected(root, {"ada_101_9002_first.ipynb": first, "ada_101_9003_second.ipynb": blank}, "pair")
    assert files_of(root, "ada_101", "pair") == {"first.ipynb": first, "second.ipynb": second}


def test_a_time_that_is_only_that_of_a_later_upload_holds_the_score(root):
    configure(root, "late_policy(c, percent_a_day=10)")
    set_due(Course(root), "ten", DUE)
    lms = Lms("moodle", {"kash": "Kim Ash"}, DUE)
    lms.upload("kash", EARLY, {"adding.ipynb": Work(root).bytes()})
    collected(root, lms.download())
    lms.upload("kash", LATE, later_upload(root, "a note"))
    take(root, lms)
    (kim,) = grade(Course(root), "ten").results
    assert (kim.score, [hold.reason for hold in kim.holds]) == (10, ["lateness"])
    times = write_files(root.parent, {"times.csv": f"name,submitted\nKim Ash,{EARLY}\n"})
    collect(Course(root), "ten", times / "times.csv")
    assert by_student(root)["Kim_Ash"].is_final


def test_a_teammates_blank_or_copied_notebook_costs_the_group_nothing(root):
    configure(root, "late_policy(c, percent_a_day=10)")
    set_due(Course(root), "ten", DUE)
    enrolled(root, "id,group\na,Red\nb,Red\nc,Red\n")
    lms = Lms(SYSTEMS[2], dict.fromkeys("abc", "Some One"), DUE, "ten")
    for student, time, solved in (("b", EARLY, True), ("a", LATE, True), ("c", LATE, False)):
        lms.upload(student, time, {"adding.ipynb": Work(root, solved=solved).bytes()})
    collected(root, lms.download())
    assert [(e.score, e.is_final) for e in grade(Course(root), "ten").results] == [(10, True)] * 3


def test_a_section_that_was_listed_as_a_group_is_held_until_it_is_split(root):
    enrolled(root, "id,lms_user_id,group\na,101,Lab\nb,102,Lab\nc,103,Lab\n")
    work = {f"{s}_10{n}_900{n}_a.ipynb": version(root, n) for n, s in enumerate("abc", 1)}
    collected(root, work)
    for each in grade(Course(root), "ten").results:
        assert [hold.reason for hold in each.holds] == ["section"]
    enrolled(root, "id,group\na,\nb,\nc,\n", "ten")
    assert [(e.submitter, e.is_final) for e in by_student(root).values()] == [
        (student, True) for student in "abc"
    ]


def test_a_teammates_note_does_not_make_their_older_work_the_last(root):
    enrolled(root, "id,lms_user_id,group\nada,101,Red\nbo,102,Red\n")
    collected(
        root, {"bo_102_9001_a.ipynb": version(root, 1), "ada_101_9002_a.ipynb": version(root, 2)}
    )
    collected(root, {"bo_102_9003_doctor.pdf": "%PDF"})
    assert [each.submitter for each in by_student(root).values()] == ["ada", "ada"]


@pytest.mark.parametrize(
    ("status", "due"),
    [
        ("Submitted for grading - Extension granted until: Thursday, 17 January 2030, 9:00 AM", ""),
        ("Submitted - Extension granted until: Thursday, 17 January 2030, 9:00 AM - Graded", "-"),
        ("Submitted for grading", "Thursday, 17 January 2030, 9:00 AM"),
    ],
)
def test_an_extension_in_moodles_worksheet_is_honored(root, status, due):
    def worksheet(status, due):
        row = f'Participant 1,Kim Ash,"{status}","{due}","15 January 2030, 12:00 PM",10,'
        return write_files(root.parent, {"sheet.csv": f"{WORKSHEET}\n{row}\n"}) / "sheet.csv"

    def exported(sheet):
        results = list(by_student(root).values())
        _, *rows = fill_gradebook(sheet, "ten", results, course=course).splitlines()
        return "".join(row.rpartition(",")[2] for row in rows)

    configure(root, "late_policy(c, percent_a_day=10)")
    set_due(course := Course(root), "ten", DUE)
    files = {"Kim Ash_1_assignsubmission_file/adding.ipynb": version(root, 0)}
    collected(root, files, times=worksheet("Submitted for grading", ""))
    assert grade(course, "ten").results[0].score == 5
    assert exported(worksheet(status, due)) == ""  # it was granted after the work was collected
    collect(course, "ten", worksheet(status, due))
    assert exported(worksheet(status, due)) == "10"


def test_moodle_gets_no_more_than_its_maximum_and_its_comments_back_to_the_letter(root):
    comment = "- see step 2\r\n=\u00a0and step 3"
    enrolled(root, "id,name\nkash,Kim Ash\n")
    adjust(Course(root), "ten", "kash", 10.3, "extra credit")
    text = "Identifier,Full name,Maximum Grade,Grade,Online text,Feedback comments\r\n"
    write_files(root.parent, {"sheet.csv": f'{text}Participant 1,Kim Ash,10,,=1+1,"{comment}"'})
    said, results = [], list(by_student(root).values())
    filled = fill_gradebook(root.parent / "sheet.csv", "ten", results, say=said.append)
    _, row = csv.reader(io.StringIO(filled, newline=""))
    assert row[3:] == ["10", "'=1+1", comment] and "it is 10.3" in said[0]


def test_a_groups_feedback_goes_back_under_moodles_number_for_the_group(root):
    enrolled(root, "id,name,group\nkash,Kim Ash,Red Team\nlbirch,Lee Birch,Red Team\n")
    collected(root, {"Red Team_12_assignsubmission_file/adding.ipynb": version(root, 0)})
    grade(Course(root), "ten")
    write_feedback(Course(root), "ten", root.parent / "back.zip")
    with zipfile.ZipFile(root.parent / "back.zip") as bundle:
        assert bundle.namelist() == ["Red Team_12_assignsubmission_file_feedback.html"]


def test_canvas_s_test_student_is_nobody_and_a_groups_number_is_no_users(root):
    rows = ['"Ash, Kim",5101,71,kash', '"Birch, Lee",5102,72,lbirch', '"Student, Test",5999,,8f3a']
    done = enrolled(root, "\n".join(["Student,ID,SIS User ID,SIS Login ID", *rows]))
    assert done.added == ["kash", "lbirch"]
    enrolled(root, "id,group\nkash,team_1\nlbirch,team_1\n")
    assert set(collected(root, {"team_1_5102_9001_adding.ipynb": version(root, 0)})) == {"lbirch"}
    assert files_of(root, "lbirch").keys() == {"adding.ipynb"}
    assert [each.submitter for each in by_student(root).values()] == ["lbirch", "lbirch"]


@pytest.mark.parametrize(
    ("stamp", "zone", "hour"),
    [("07-01 12:00:00.25 EDT", "UTC", 16), ("07-01 12:00:00 CEST", "UTC", 10),
     ("11-03 01:00:00 EST", "America/New_York", 6), ("01-05 12:00:00 CST", "Asia/Shanghai", 4)],
)  # fmt: skip
def test_the_exchanges_abbreviation_of_a_zone_is_read(root, stamp, zone, hour):
    configure(root, f"c.Term.timezone = {zone!r}")
    folder = submit(root, "ada", {"timestamp.txt": f"2030-{stamp}"})
    time = time_in(folder, Course(root).timezone)
    assert (time.hour, time.tzinfo) == (hour, UTC)
