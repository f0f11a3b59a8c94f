"""Each kind's marking agrees with an independent solver, on right answers and on wrong ones."""

import random
import re

import pytest

from kb_agent.problems import KINDS, LEVELS, Choices, problem, restore
from tests.problems.solvers import SOLVERS

SWAPS = [
    ["safe", "pit", "wumpus", "unknown"],
    ["north", "south", "east", "west"],
    ["success", "failure", "running"],
    ["unit", "guess"],
    ["satisfiable", "unsatisfiable"],
    ["yes", "no"],
    list("123456789"),
]


def garbled(answer, rng):
    """The answer with one small change, which may or may not make it wrong."""
    lines = answer.splitlines()
    if len(lines) > 1 and rng.random() < 0.3:
        moved = lines.pop(rng.randrange(len(lines)))
        if rng.random() < 0.5:
            lines.insert(rng.randrange(len(lines)), moved)
        return "\n".join(lines)
    symbols = re.findall(r"~?\b[A-Z]\b", answer)
    others = {word: group for group in [symbols, *SWAPS] for word in group}
    word = rng.choice([w for w in re.finditer(r"~?\b[A-Za-z]+\b|\d", answer) if w[0] in others])
    return answer[: word.start()] + rng.choice(others[word[0]]) + answer[word.end() :]


@pytest.mark.parametrize("count", [24, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", SOLVERS)
def test_full_marks_go_to_just_the_answers_that_an_independent_solver_accepts(kind, count):
    rng, unlike_the_model, wrong = random.Random(kind), 0, 0
    for seed in range(count):
        p = problem(kind, LEVELS[seed % 3], seed)
        solver = SOLVERS[kind](p.question)
        own = solver.solve(rng)
        for answer in (p.solution, own):
            assert solver.is_right(answer) and p.mark(answer).score == 1, (seed, answer)
        unlike_the_model += sorted(own.splitlines()) != sorted(p.solution.splitlines())
        for answer in (garbled(p.solution, rng), garbled(own, rng)):
            mark = p.mark(answer)
            assert 0 <= mark.score <= 1 and mark.message
            if mark.readable:
                assert (mark.score == 1) == solver.is_right(answer), (seed, answer, mark)
                wrong += mark.score < 1
    assert wrong > count / 3
    assert unlike_the_model > count / 5 or not KINDS[kind].many_answers


@pytest.mark.parametrize("count", [18, pytest.param(150, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", SOLVERS)
def test_each_typical_slip_is_wrong_and_gets_the_feedback_that_names_it(kind, count):
    seen = set()
    for seed in range(count):
        p = problem(kind, LEVELS[seed % 3], f"slips {seed}")
        solver = SOLVERS[kind](p.question)
        for name, answer in p.slips():
            mark = p.mark(answer)
            assert not solver.is_right(answer), (seed, answer)
            assert mark.score < 1 and mark.slip == name, (seed, answer, mark)
            assert mark.message.count(p.SLIPS[name]) == 1
            seen.add(name)
    assert seen == set(KINDS[kind].SLIPS) or count < 100


@pytest.mark.parametrize("kind", SOLVERS)
def test_a_closed_form_is_right_just_when_its_typed_answer_is(kind):
    for seed in range(12):
        p = problem(kind, LEVELS[seed % 3], seed)
        form = p.closed_form()
        assert (form is not None) == p.has_closed_form
        assert form == restore(kind, p.level, p.data).closed_form()
        if isinstance(form, Choices):
            places = range(len(form.choices))
            right = {n for n in places if form.choices[n].right}
            assert 0 < len(right) < len({choice.text for choice in form.choices}) == len(places) > 2
            assert form.several or len(right) == 1
            for ticked in [right, *(right ^ {n} if form.several else {n} for n in places)]:
                assert (p.mark(form.answer(ticked)).score == 1) == (ticked == right), (seed, ticked)
        elif form:
            for off in (-1.05, -0.95, 0, 0.95, 1.05):
                assert (p.mark(str(form.value + off * form.tolerance)).score == 1) == (abs(off) < 1)


@pytest.mark.parametrize("kind", SOLVERS)
def test_each_further_right_line_earns_no_less_and_gets_a_hint(kind):
    for seed in range(9):
        p = problem(kind, LEVELS[seed % 3], seed)
        lines = p.solution.splitlines()
        beginnings = ["\n".join(lines[:done]) for done in range(len(lines) + 1)]
        scores = [p.mark(answer).score for answer in beginnings]
        assert scores == sorted(scores) and scores[0] == 0 and scores[-2] < scores[-1] == 1
        assert scores[-2] > 0 or len(lines) == 1
        assert ["done" in p.hint(each) for each in beginnings] == [False] * len(lines) + [True]
        assert len(lines) <= p.answer_lines


def test_a_cave_that_is_said_to_fit_the_percepts_does_fit_them_and_refutes_the_claim():
    for seed in range(30):
        p = problem("safe-squares", LEVELS[seed % 3], seed)
        for (x, y), right in p.verdicts.items():
            for said in {"safe", "pit", "wumpus"} - {right}:
                mark = p.mark(f"({x},{y}) {said}")
                cave = re.search("a cave with (.*) fits", mark.message)[1]
                lair, *pits = [(int(a), int(b)) for a, b in re.findall(r"(\d),(\d)", cave)]
                for a, b, breeze, stench in p.data["visited"]:
                    beside = {(a + 1, b), (a - 1, b), (a, b + 1), (a, b - 1)}
                    assert (breeze, stench) == (bool(beside & set(pits)), lair in beside)
                    assert (a, b) not in [lair, *pits]
                holds = {"pit": (x, y) in pits, "wumpus": (x, y) == lair}
                assert not holds.get(said, not any(holds.values())) and mark.picture
