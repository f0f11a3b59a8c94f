"""The kernel's side of the practice widget."""

import json
from itertools import combinations

import pytest

from kb_agent.files import InputError
from kb_agent.playback import Practice
from kb_agent.problems import KINDS, problem
from tests.playback.desk import ask


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_checked_hinted_and_solved(kind):
    practice = Practice(kind, seed=1)
    assert practice.problem == problem(kind, 1, 1)
    assert ask(practice, "check")["heading"] == "This cannot be marked yet"
    assert ask(practice, "hint")["message"] == practice.problem.hint("")
    assert ask(practice, "type", practice.problem.solution) is None
    assert ask(practice, "check")["tone"] == "right"
    assert practice._work["solution"] is None
    ask(practice, "solution")
    assert practice._work["solution"]["answer"] == practice.problem.solution
    json.dumps([practice._question, practice._work])


def test_another_problem_begins_with_nothing_of_the_last():
    practice = Practice(seed=1)
    ask(practice, "type", "A B")
    ask(practice, "solution")
    assert ask(practice, "another", "dpll", 3) is None
    assert (practice.problem.kind, practice.problem.level, practice.answer) == ("dpll", 3, "")
    assert practice._work["solution"] is None
    assert eval(repr(practice)).problem == practice.problem


@pytest.mark.parametrize("seed", range(5))
def test_two_clicks_write_a_step_that_follows_or_say_why_not(seed):
    practice = Practice("resolution", level=2, seed=seed)
    clauses = [set(clause) for clause in practice.problem.data["clauses"]]
    for (first, one), (second, other) in combinations(enumerate(clauses, 1), 2):
        ask(practice, "clear")
        said = ask(practice, "click", [second, first])
        clashes = {x.strip("~") for x in one if {x.strip("~"), "~" + x.strip("~")} - {x} <= other}
        resolvent = {x for x in one | other if x.strip("~") not in clashes}
        if len(clashes) == 1 and resolvent not in clauses:
            assert [step.clause for step in practice.problem.read(practice.answer)] == [resolvent]
        else:
            assert (practice.answer, said["heading"]) == ("", "Not done")


def test_a_square_goes_round_its_marks_and_undo_takes_back_a_click_or_a_clearing():
    practice = Practice("safe-squares", seed=1)
    x, y = square = practice.problem.data["asked"][0]
    written = [ask(practice, "click", square) or practice.answer for _ in range(6)]
    marks = [f"({x},{y}) {verdict}" for verdict in ("safe", "pit", "wumpus", "unknown")]
    assert written == [*marks, "", marks[0]]
    ask(practice, "clear")
    assert [ask(practice, "undo") or practice.answer for _ in range(2)] == [marks[0], ""]


@pytest.mark.parametrize(
    ("kind", "target"), [("safe-squares", [1, 2]), ("resolution", [1, 2]), ("dpll", "backtrack")]
)
def test_a_click_never_destroys_typing_that_cannot_be_read(kind, target):
    practice = Practice(kind, seed=1)
    ask(practice, "type", "\nlet me think")
    assert ask(practice, "click", target)["message"].startswith("Line 2")
    assert practice.answer == "\nlet me think"


def test_a_misspelled_kind_gets_a_hint():
    with pytest.raises(InputError, match="did you mean resolution"):
        Practice("resolutoin")
