"""All that the teaching notes tell an instructor to run, runs."""

import re
import shlex

import pytest

from kb_agent.grading import init_course
from tools.masters import ROOT

NOTES = (ROOT / "course" / "teaching-notes.md").read_text(encoding="utf-8")
WEEKS = re.split(r"(?m)^## Week ", NOTES)[1:]


def block(week, language):
    [found] = re.findall(rf"(?ms)^```{language}\n(.*?)^```", week)
    return found


@pytest.mark.parametrize("number", range(1, 13))
def test_each_weeks_demonstration_runs(number):
    week = WEEKS[number - 1]
    assert week.startswith(f"{number}:")
    exec(compile(block(week, "python"), f"week {number}", "exec"), {})


@pytest.mark.slow
def test_a_new_course_has_the_notes_and_their_commands_run_in_it(cli, tmp_path, monkeypatch):
    init_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert (tmp_path / "teaching-notes.md").read_text(encoding="utf-8") == NOTES
    (tmp_path / "class.csv").write_text("id,name\nkash,Kim Ash\n")
    assert cli("course", "roster", "class.csv").status == 0
    for week in WEEKS:
        finished = cli(*shlex.split(block(week, "console"))[1:])
        assert finished.status == 0, finished.err
