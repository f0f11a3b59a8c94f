"""Who gets which of a set's problems."""

import pytest

from kb_agent.files import InputError
from kb_agent.grading.setup import dealing
from kb_agent.problems import read_questions


@pytest.fixture(autouse=True)
def small_piles(monkeypatch):
    monkeypatch.setattr(dealing, "_MOST", 30)


@pytest.mark.parametrize("size", [1, 2, 150])
def test_nobody_on_the_roster_shares_a_problem(size):
    students = [f"s{number}" for number in range(size)]
    deck = dealing.new_deck(read_questions("traversal:1,traversal:1"), "seed", students)
    for number in (1, 2):
        assert len({deck.deal(student, number).question for student in students}) == size
    assert dealing.sharing(deck, students) == 0
    assert deck.piles[0].problems != deck.piles[1].problems


def test_sharing_is_counted_among_ids_that_were_dealt_by_chance():
    deck, late = dealing.new_deck(read_questions("traversal"), "seed", []), map(str, range(31))
    assert dealing.sharing(deck, [*late]) >= 2
    with pytest.raises(InputError, match="too few problems for the class"):
        dealing.insist_on_different_sets(deck, [*map(str, range(31))])
