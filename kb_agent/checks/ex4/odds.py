"""Checks for the probability of a pit, and for the worth of a risk."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from numbers import Real
from typing import Any

from kb_agent.checks.ex4 import answers
from kb_agent.checks.ex4.caves import Breezes, dilemma, draw_odds, explored, frontier_of
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import NO_RETURN, show
from kb_agent.logic import KnowledgeBase
from kb_agent.logic.counting.models import Models
from kb_agent.wumpus import Square, policies

READY_MADE = answers, KnowledgeBase.probability, Models.weighed, policies


@check
def check_prior(exam: Exam, prior: Callable[..., Any]) -> None:
    """prior(pits, frontier, rate) is the chance of pits in just those squares of the frontier."""
    hint = "multiply by rate for each square with a pit, and by 1 - rate for each without."
    for rate in (0.2, *(round(rng.uniform(0.05, 0.9), 2) for rng in exam.draws(1, 3))):
        for size in (1, 2, 3, 0):
            frontier = [(1, 3), (2, 2), (3, 1)][:size]
            for pits in _subsets(frontier):
                doing = f"prior({pits}, {frontier}, {rate})"
                got = exam.call(doing, prior, set(pits), frontier[:], rate, forbid=READY_MADE)
                _expect_near(exam, doing, got, answers.prior(pits, frontier, rate), hint)


@check
def check_fits(exam: Exam, fits: Callable[..., Any]) -> None:
    """fits(pits, breezes) is whether those pits would give just those breezes."""
    for breezes in _situations(exam):
        for pits in _subsets(frontier_of(breezes)[:5]):
            doing = f"fits({pits}, {breezes})"
            got = exam.call(doing, fits, set(pits), dict(breezes), forbid=READY_MADE)
            exam.expect(doing, got, answers.fits(pits, breezes), _misfit(pits, breezes))


@check
def check_pit_probabilities(exam: Exam, probabilities: Callable[..., Any]) -> None:
    """pit_probabilities(breezes, frontier, rate) gives each frontier square's posterior."""
    test = partial(insist_on_probabilities, exam, probabilities)
    exam.with_stand_ins(probabilities, test, prior=answers.prior, fits=answers.fits)


@check
def check_value(exam: Exam, step_value: Callable[[float, float], Any]) -> None:
    """step_value(risk, gold) is the expected score of a risky step."""
    insist_on_values(exam, step_value)


def insist_on_probabilities(exam: Exam, probabilities: Callable[..., Any]) -> None:
    """Fail unless it is right in every situation."""
    for breezes in _situations(exam):
        for rate in (0.2, 0.1):
            _same_odds(exam, probabilities, breezes, rate)


def insist_on_values(exam: Exam, step_value: Callable[[float, float], Any]) -> None:
    """Fail unless it is right for every risk."""
    drawn = [(round(rng.random(), 2), round(rng.random(), 2)) for rng in exam.draws(3, 10)]
    hint = "dying costs 1000, and only an agent that survives can win the gold."
    for risk, gold in [(0, 1), (1, 0), (0, 0), (1, 1), (0.5, 1), (0.2, 0.5), *drawn]:
        doing = f"step_value({risk}, {gold})"
        got = exam.call(doing, step_value, risk, gold, forbid=READY_MADE)
        _expect_near(exam, doing, got, answers.step_value(risk, gold), hint)


def _same_odds(exam: Exam, theirs: Callable[..., Any], breezes: Breezes, rate: float) -> None:
    frontier = frontier_of(breezes)
    doing = f"pit_probabilities({breezes}, {frontier}, {rate})"
    got = exam.call(doing, theirs, dict(breezes), frontier[:], rate, forbid=READY_MADE)
    if not isinstance(got, dict) or set(got) != set(frontier):
        wanted = "a dict with each frontier square, even one whose chance is 0"
        exam.fail(f"{doing} gave {show(got)}, expected {wanted}", NO_RETURN * (got is None))
    right = answers.pit_probabilities(breezes, frontier, rate)
    for square in frontier:
        if not _is_near(got[square], right[square]):
            exam.fail(
                f"{doing} gave {_number(got[square])} for {square}, expected {right[square]:.4g}",
                "weigh each world that fits by its prior, and divide by their total weight.",
                draw_odds(breezes, right),
            )


def _situations(exam: Exam) -> Iterator[Breezes]:
    """What an agent may have felt, the least first. The last fixed one is the textbook's."""
    yield from ({(1, 1): False}, {(1, 1): True}, {(1, 1): False, (2, 1): True})
    yield {(1, 1): False, (2, 1): True, (1, 2): True}
    yield from (explored(dilemma(rng.getrandbits(32))) for rng in exam.draws(3, 6))


def _misfit(pits: set[Square], breezes: Breezes) -> str:
    for square, felt in breezes.items():
        if not answers.fits(pits, {square: felt}):
            return f"{square} is {'breezy, with no' if felt else 'calm, with a'} pit beside it."
    return "each breezy square has a pit beside it, and no calm one has."


def _expect_near(exam: Exam, doing: str, got: object, expected: float, hint: str) -> None:
    if not _is_near(got, expected):
        message = f"{doing} gave {_number(got)}, expected {expected:.4g}"
        exam.fail(message, NO_RETURN if got is None else hint)


def _is_near(got: object, expected: float) -> bool:
    return isinstance(got, Real) and math.isclose(got, expected, abs_tol=1e-9)


def _number(got: object) -> str:
    return f"{got:.10g}" if isinstance(got, float) else show(got)


def _subsets(places: list[Square]) -> Iterator[set[Square]]:
    for count in range(len(places) + 1):
        yield from map(set, combinations(places, count))
