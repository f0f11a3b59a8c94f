"""Invents a set's problems, and shares them out so that no two students on the roster have one."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from kb_agent.checks.problem_sets.deck import VERSION, Deck, Pile
from kb_agent.files import InputError
from kb_agent.notebook.matching.student_ids import plain_id
from kb_agent.parallel import with_progress
from kb_agent.problems import Question, problem

# Ids that were not on the roster are dealt by chance. Among this many different sets, some two of
# 150 such students have the same one in about one class in 9,000.
_SETS = 100_000_000
_FEWEST, _MOST = 100, 1000  # problems for a question, unless the class needs more
_ROOM = 1.25  # problems for each student: the last to be placed still finds a free one quickly
_SHIFTS = 5000  # to try for one bucket


def new_deck(questions: list[Question], seed: str, students: Collection[str]) -> Deck:
    """A problem set. `seed` cannot be worked out from it."""
    ids = sorted({plain_id(student) for student in students})
    by_chance = min(_MOST, max(_FEWEST, math.ceil(_SETS ** (1 / len(questions)))))
    size = max(by_chance, math.ceil(_ROOM * len(ids)))
    piles = []
    for number, question in with_progress(enumerate(questions), len(questions), "Setting problems"):
        salt = hashlib.sha256(f"{seed}/salt/{number}".encode()).hexdigest()[:16]
        problems = _different(question, f"{seed}/problem/{number}", size)
        piles.append(Pile(*question, salt, [0] * (len(ids) // 2 + 1), problems))
        _choose_shifts(piles[-1], ids)
    return Deck(VERSION, piles)


def insist_on_different_sets(deck: Deck, students: Collection[str]) -> None:
    """Refuse a deck from which two of the class would get the same whole set, or well might."""
    ids = {plain_id(student) for student in students}
    if len({tuple(pile.place(each) for pile in deck.piles) for each in ids}) < len(ids):
        raise InputError("these kinds have too few problems for the class: add a question")
    if not ids and math.prod(len(pile.problems) for pile in deck.piles) < _SETS:
        raise InputError(
            "with no roster and so few questions, two students might get the same set: "
            "run `kb-agent course roster` first, or set more questions"
        )


def sharing(deck: Deck, students: Collection[str]) -> int:
    """How many students have a problem that another has too, for want of different ones."""
    ids, sharers = {plain_id(student) for student in students}, set[str]()
    for pile in deck.piles:
        holders = defaultdict(list)
        for student in ids:
            holders[pile.place(student)].append(student)
        sharers.update(*(each for each in holders.values() if len(each) > 1))
    return len(sharers)


def _different(question: Question, seed: str, size: int) -> list[dict[str, Any]]:
    """That many different problems, or as many as twice that many seeds give."""
    found: dict[str, dict[str, Any]] = {}
    for attempt in range(2 * size):
        data = problem(*question, seed=f"{seed}/{attempt}").data
        found[json.dumps(data)] = data
        if len(found) == size:
            break
    return list(found.values())


def _choose_shifts(pile: Pile, students: list[str]) -> None:
    """Perfect hashing by displacement: place the fullest bucket first, while there is most room."""
    buckets, taken = defaultdict(list), set[int]()
    for student in students:
        buckets[pile.bucket(student)].append(student)
    for bucket, members in sorted(buckets.items(), key=lambda item: -len(item[1])):
        has_room = len(taken) + len(members) <= len(pile.problems)
        for shift in range(_SHIFTS if has_room else 1):
            pile.shifts[bucket] = shift
            places = {pile.place(student) for student in members}
            if len(places - taken) == len(members):
                break
        taken |= places
