"""A problem set that 0.2.0 made, with all twelve kinds, and a student's right answers to it.

Both are notebooks, under other endings so that no tool reformats them.
"""

import json
import shutil

import pytest

from kb_agent.grading import Course, grade, init_course
from tests.compatibility.test_stored_files import STORED
from tests.grading.solvers import deck_in

MASTER, WORK = STORED / "problem-set-1.master", STORED / "problem-set-1.handed-in"


def test_the_same_id_is_dealt_the_same_problems_and_all_of_them_open():
    deck = deck_in(MASTER.read_text(encoding="utf-8"))
    cells = json.loads(WORK.read_text(encoding="utf-8"))["cells"]
    answers = [cell["source"].split('"""')[1] for cell in cells if "-answer-" in cell["id"]]
    assert len(answers) == 12
    for number, answer in enumerate(answers, 1):
        pile = deck.piles[number - 1]
        dealt = [deck.deal(student, number) for student in ("kash", "lbirch", "zoë")]
        assert dealt[0].mark(answer).score == 1
        assert len({pile.problems.index(problem.data) for problem in dealt}) == 3


@pytest.mark.slow
def test_it_is_graded_as_it_was_and_held_under_another_id(tmp_path):
    (tmp_path / "masters/set1").mkdir(parents=True)
    shutil.copy(MASTER, tmp_path / "masters/set1/set1.ipynb")
    init_course(tmp_path / "course", masters=tmp_path / "masters")
    for student in ("kash", "lbirch"):
        (folder := tmp_path / "course/submitted" / student / "set1").mkdir(parents=True)
        shutil.copy(WORK, folder / "set1.ipynb")
    results = grade(Course(tmp_path / "course"), "set1").results
    assert [(each.score, each.is_final) for each in results] == [(100, True), (100, False)]
