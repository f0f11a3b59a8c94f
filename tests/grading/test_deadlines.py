import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, collect, due_dates, grade, set_due
from kb_agent.grading.storage.times import parse_time
from tests.grading.intake import (
    by_student,
    collected,
    configure,
    enrolled,
    everything,
    scores,
    version,
)
from tests.grading.sample import write_files

pytestmark = pytest.mark.slow

NEW_YORK = ZoneInfo("America/New_York")
BY_THE_DAY = "late_policy(c, percent_a_day=10, grace_minutes=15, at_most_percent=30)"


@pytest.mark.parametrize(
    "text",
    [
        *("2030-07-31 23:59", "2030-08-01T03:59:00Z", "2030-08-01 05:59 UTC+2", "31.07.2030 23:59"),
        *("7/31/30 11:59 PM", "Wednesday, 31 July 2030, 11:59 PM", "Jul 31, 2030 1159 PM"),
        *("2030-07-31-23-59-00", "2030-07-31 23:59 EDT", "2030-08-01 05:59 Europe/Paris"),
        *("2030-08-01 03:59:00.000000 UTC", "2030-07-31 20:59:00 -0700"),
    ],
)
def test_ways_to_write_one_moment(text):
    assert parse_time(text, NEW_YORK) == datetime(2030, 8, 1, 3, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2030 10:00", "the day or the month first"),
        ("Friday 17:00", "needs its year"),
        ("Jan 31 23:59", "needs its year"),
        ("2030-01-31", "no time of day"),
        ("2030-01-31 10:00 XYZ", "zone"),
        ("2030-03-10 02:30", "clocks skip"),
        ("2030-02-30 10:00", "is not a time"),
        ("2030-31-01 10:00", "is not a time"),
        ("47514.5", "not a time|needs its year"),
    ],
)
def test_a_time_with_no_one_reading_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text, NEW_YORK)


@pytest.fixture(scope="module")
def graded(new_course):
    """Two students with 10 points. Canvas calls bo late."""
    root = new_course()
    configure(root, 'c.Term.timezone = "America/New_York"')
    enrolled(root, "id,lms_user_id\nada,1\nbo,2\ncy,3\n")
    collected(root, {f"{name}_9_a.ipynb": version(root, 0) for name in ("ada_1", "bo_LATE_2")})
    grade(Course(root), "ten")
    set_due(Course(root), "ten", "2030-01-31 23:00")
    return root


@pytest.fixture
def term(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def give_times(root, text):
    collect(Course(root), "ten", write_files(root.parent, {"times.csv": text}) / "times.csv")


@pytest.mark.parametrize(
    ("time", "score"),
    [
        ("2030-01-31 23:00:00", 10),
        ("2030-01-31 23:15:00", 10),
        ("2030-01-31 23:15:01", 9),
        ("2030-02-01 23:00:00", 9),
        ("2030-02-01 23:00:01", 8),
        ("2030-03-01 12:00:00", 7),
    ],
)
def test_the_policy_by_the_day_needs_no_regrade(term, time, score):
    configure(term, BY_THE_DAY)
    give_times(term, f"student,submitted\nbo,{time}\n")
    assert scores(term)["bo"] == score
    with Course(term).gradebook() as book:  # and nbgrader sees the same
        submission = book.find_submission("ten", "bo")
        assert submission.score - (submission.late_submission_penalty or 0) == score
        assert submission.timestamp == datetime.fromisoformat(time) + timedelta(hours=5)


def test_where_only_late_is_known_no_days_are_guessed(term):
    configure(term, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    assert (scores(term)["ada"], scores(term)["bo"]) == (10, 0)
    configure(term, BY_THE_DAY)
    ada, bo, _ = by_student(term).values()
    assert (bo.score, bo.is_final, ada.is_final) == (10, False, True)
    assert "by how much is not known" in bo.holds[0].detail


def test_an_extension_can_come_before_the_work_and_stays_when_the_date_moves(term):
    configure(term, BY_THE_DAY)
    set_due(Course(term), "ten", "2030-02-03", "cy")
    until = datetime(2030, 2, 3, 23, 59, 59, tzinfo=NEW_YORK)
    assert by_student(term)["cy"].status == "missing"
    collected(term, {"ten_cy_attempt_2030-02-04-12-00-00_adding.ipynb": version(term, 0)})
    grade(Course(term), "ten")
    for when in ("2030-02-01 12:00", "2030-02-10", None, "2030-01-31 23:00"):
        assert set_due(Course(term), "ten", when).extensions == {"cy": until}
    assert scores(term)["cy"] == 9
    with Course(term).gradebook() as book:
        assert book.find_submission("ten", "cy").duedate.replace(tzinfo=UTC) == until
    set_due(Course(term), "ten", None, "cy")
    assert scores(term)["cy"] == 7 and due_dates(Course(term), "ten").extensions == {}


def test_one_members_extension_covers_the_group(term):
    configure(term, BY_THE_DAY)
    enrolled(term, "id,group\nbo,Red\ncy,Red\n", "ten")
    give_times(term, "id,time\nbo,2030-02-02 10:00\n")
    assert (scores(term)["bo"], scores(term)["cy"]) == (8, 8)
    set_due(Course(term), "ten", "2030-02-02", "cy")
    assert (scores(term)["bo"], scores(term)["cy"]) == (10, 10)


def test_a_column_settles_the_order_of_day_and_month(term):
    configure(term, BY_THE_DAY)
    give_times(term, "id;Submitted at\nada;31/01/2030 22:00\nbo;01/02/2030 10:00\n")
    assert (scores(term)["ada"], scores(term)["bo"]) == (10, 9)


def test_bad_dates_and_settings_change_nothing(term):
    before, course = everything(term), Course(term)
    for act, cause in [
        (lambda: set_due(course, "ten", "2030-02-05", "nobody"), "no student is called"),
        (lambda: set_due(course, "ten", "2030-01-05", "ada"), "cannot end before"),
        (lambda: set_due(course, "pair", "2030-01-05", "ada"), "no due date to extend"),
        (
            lambda: give_times(term, "id,time\nada,2030-01-01 9:00\nbo,soon\n"),
            "times.csv:3: 'soon'",
        ),
        (lambda: give_times(term, "id,score\nada,3\n"), "no column has the times"),
        (lambda: give_times(term, "id,time\nzed,2030-01-01 9:00\n"), "none of these rows"),
    ]:
        with pytest.raises(InputError, match=cause):
            act()
        assert everything(term) == before
    configure(term, 'c.Term.timezone = "Paris"')
    with pytest.raises(InputError, match="'Paris' is not a time zone"):
        set_due(Course(term), "ten", "2030-01-05")
    configure(term, "late_policy(c, percent_a_day=110)")
    with pytest.raises(InputError, match=r"nbgrader_config.py:\d+: percent_a_day must be"):
        Course(term)


PLUGIN = """
from nbgrader.plugins import BasePlugin

class ByTheHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return {}
"""


@pytest.mark.parametrize(("formula", "score"), [("total_seconds_late / 3600", 8), ("1", 9)])
def test_a_plugin_in_the_courses_folder_as_nbgrader_documents_it(term, formula, score):
    write_files(term, {"late.py": PLUGIN.format(formula)})
    configure(term, "c.AssignLatePenalties.plugin_class = 'late.ByTheHour'")
    give_times(term, "id,time\nada,2030-02-01 01:00\n")
    assert scores(term)["ada"] == score
    configure(term, "c.AssignLatePenalties.plugin_class = 'absent.Plugin'")
    with pytest.raises(InputError, match=r"nbgrader_config.py: the late-submission plugin failed"):
        scores(term)


def test_stock_autograde_applies_the_same_policy_and_extension(term):
    configure(term, BY_THE_DAY)
    give_times(term, "id,time\nbo,2030-02-03 10:00\n")
    set_due(Course(term), "ten", "2030-02-02", "bo")
    command = [sys.executable, "-m", "nbgrader", "autograde", "ten", "--student", "bo", "--force"]
    subprocess.run(command, cwd=term, check=True, capture_output=True)
    with Course(term).gradebook() as book:
        assert book.find_submission("ten", "bo").late_submission_penalty == 1
    assert scores(term)["bo"] == 9


def test_without_a_roster_an_extension_waits_under_the_id_that_collect_gives(root):
    set_due(Course(root), "ten", "2030-01-01")
    set_due(Course(root), "ten", "2030-01-05", "ashkim_101")
    assert set(collected(root, {"ashkim_101_9001_a.ipynb": version(root, 0)})) == {"ashkim_101"}
    assert list(due_dates(Course(root), "ten").extensions) == list(by_student(root))
