"""Checks for WalkSAT. It is watched through the function that it is given for its greedy flips.

Each test of its randomness fails a right answer less than once in a hundred million times.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise, product
from typing import Any, NamedTuple

from kb_agent.checks.ex5.answers import READY_MADE, Model, flipped, true_after
from kb_agent.checks.ex5.clauses import (
    Clause,
    clause,
    clauses_of,
    is_satisfiable,
    opposite,
    random_clauses,
    symbols_in,
    typed,
)
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.guards import traced
from kb_agent.checks.wording import NO_RETURN, show

# Two are false in every model. None is a unit clause, which would leave nothing to choose.
_HOPELESS = clauses_of("A B, A ~B, ~A B, ~A ~B, C D, C ~D, ~C D, ~C ~D")


@check
def check_best_flip(exam: Exam, best_flip: Callable[..., Any]) -> None:
    """It picks a literal of the false clause whose flip leaves the most clauses satisfied."""
    fixed = ("A", "A B, ~A", "A B, ~B", "A B, B C", "A B, A C, ~A, ~A", "A B, A C, A D, ~A")
    cases = [(each, {f"~{x}" for x in symbols_in(each)}) for each in map(clauses_of, fixed)]
    cases += [(each, set(symbols_in(each))) for each in map(clauses_of, ("~A ~B, A", "~A ~B, B"))]
    for rng in exam.draws(10, 20):
        clauses = random_clauses(5, 2.4, rng.getrandbits(32))
        model = {rng.choice((x, f"~{x}")) for x in symbols_in(clauses)}
        cases.append((clauses, model - clauses[0] | set(map(opposite, clauses[0]))))
    exam.forbidden = READY_MADE
    for clauses, model in cases:
        doing, given = f"best_flip({typed(clauses[0])}, {typed(clauses)}, {typed(model)})", {*model}
        got = exam.call(doing, best_flip, clauses[0], clauses[:], given)
        if given != model:
            exam.fail(f"{doing} changed the model to {typed(given)}", "try each flip on a copy.")
        if not isinstance(got, str) or got not in clauses[0]:
            message = f"{doing} gave {show(got)}, not one of that clause's literals"
            exam.fail(message, NO_RETURN * (got is None))
        best = _best(clauses[0], clauses, model)
        theirs, most = (true_after(each, clauses, model) for each in (got, best))
        if theirs < most:
            exam.fail(f"{doing} gave {got!r}, which satisfies {theirs}; {best!r} satisfies {most}")


@check
def check_walksat(exam: Exam, walksat: Callable[..., Any]) -> None:
    """It finds models, gives up after max_flips, and takes each kind of step as often as told."""
    exam.seconds, exam.forbidden = 5, READY_MADE
    small = [[], *map(clauses_of, ("A", "~A", "A, ~A", "A B, ~A", "A ~A", "A, A, ~A B, ~B C"))]
    drawn = [random_clauses(8, 3, rng.getrandbits(32)) for rng in exam.draws(4, 8)]
    with _seeded():
        for clauses in [*small, *filter(is_satisfiable, drawn)]:
            flips = 5000 if is_satisfiable(clauses) else 10
            _solves(exam, _walk(exam, walksat, clauses, 0.5, flips), clauses, "")
        _greedy_steps(exam, walksat)
        _random_steps(exam, walksat)


class _Walk(NamedTuple):
    """A call of walksat, its answer, and the clause, model and choice of each greedy step."""

    doing: str
    answer: Any
    steps: list[tuple[Any, Model, str]]


def _walk(
    exam: Exam, walksat: Callable[..., Any], clauses: list[Clause], p: float, flips: int
) -> _Walk:
    doing = f"walksat({typed(clauses)}, {p}, {flips})"
    choose = _Choose(exam, doing, clauses)
    return _Walk(doing, exam.call(doing, walksat, clauses[:], p, flips, choose), choose.steps)


class _Choose:
    """The `choose` that a walksat is given. It makes the best flip, and notes each of its steps."""

    def __init__(self, exam: Exam, doing: str, clauses: list[Clause]) -> None:
        self._exam, self._doing, self._clauses = exam, doing, clauses
        self.steps: list[tuple[Clause, Model, str]] = []

    def __call__(self, false_clause: Any, clauses: Any, model: Any) -> str:
        exam, doing, false = self._exam, self._doing, frozenset(false_clause)
        is_set = isinstance(model, set | frozenset)
        if false not in self._clauses or not is_set or {*clauses} != {*self._clauses}:
            exam.fail(f"{doing} must call choose(false_clause, clauses, model)")
        if sorted(str(each).lstrip("~") for each in model) != symbols_in(clauses):
            exam.fail(f"{doing} had the model {typed({*model})}", "it needs one literal a symbol.")
        if false & model:
            exam.fail(f"{doing} chose {typed(false)}, which is true in {typed({*model})} already")
        literal = traced(None, partial(_best, false, self._clauses, {*model}))
        self.steps.append((false, {*model}, literal))
        return literal


def _solves(exam: Exam, walk: _Walk, clauses: list[Clause], hint: str) -> None:
    doing, got, _ = walk
    if not is_satisfiable(clauses):
        exam.expect(doing, got, None, "no model satisfies these clauses.")
    elif got is None:
        exam.fail(f"{doing} gave None, but that is ample time to find a model", hint)
    elif not isinstance(got, set | frozenset) or not all(isinstance(x, str) for x in got):
        exam.fail(f"{doing} gave {show(got)}, not a set of literals")
    elif sorted(literal.lstrip("~") for literal in got) != symbols_in(clauses):
        exam.fail(f"{doing} gave {typed({*got})}", "a model has one literal for each symbol.")
    elif false := [each for each in clauses if not each & got]:
        exam.fail(f"{doing} gave {typed({*got})}, in which {typed(false[0])} is false")


def _greedy_steps(exam: Exam, walksat: Callable[..., Any]) -> None:
    doing, _, steps = _walk(exam, walksat, _HOPELESS, 0, 5000)
    if len(steps) != 5000:
        hint = "with p = 0, each of the max_flips flips is picked by `choose`."
        exam.fail(f"{doing} called choose {len(steps)} times, expected 5000", hint)
    for (_, model, literal), (_, after, _) in pairwise(steps):
        if after != flipped(model, literal):
            exam.fail(f"{doing} went from {typed(model)} to {typed(after)} to make {literal} true")
    _random_picks(exam, walksat)
    _random_start(exam, walksat)


def _random_picks(exam: Exam, walksat: Callable[..., Any]) -> None:
    """Each group has every clause over its own symbols, so one of each group is always false."""
    groups = [[f"{x}{n}" for x in "WXYZ"[:width]] for n, width in enumerate([2] * 17 + [3, 4, 3])]
    clashes = [frozenset(c) for group in groups for c in product(*((x, f"~{x}") for x in group))]
    doing, _, steps = _walk(exam, walksat, clashes, 0, 600)
    picked = [symbols_in([false]) for false, _, _ in steps]
    hint = "pick among them at random."
    if not all(group in picked for group in groups):
        exam.fail(f"{doing} never tried one of the false clauses", hint)
    if len({(one[0], then[0]) for one, then in pairwise(picked)}) < 200:  # about 310 by chance
        exam.fail(f"{doing} takes the false clauses in a pattern", hint)
    if not any(one == then for one, then in pairwise(picked)):
        exam.fail(f"{doing} never picks a clause that its last flip made false", hint)
    easy = [clause(f"E X{n}") for n in range(60)]  # soon true, and then only in the way
    doing, _, steps = _walk(exam, walksat, [*_HOPELESS, *easy], 0, 1000)
    if not 400 < sum("A" in symbols_in([false]) for false, _, _ in steps) < 600:
        exam.fail(f"{doing} favors one of two false clauses", "each must have the same chance.")


def _random_start(exam: Exam, walksat: Callable[..., Any]) -> None:
    """A start that follows no pattern passes, even if it is seeded and so the same each time."""
    pairs = [clause(f"~X{n} ~Y{n}" if n % 3 else f"X{n} Y{n}") for n in range(60)]
    steps = _walk(exam, walksat, [*_HOPELESS, *pairs], 0, 1).steps
    start = sorted(each for _, model, _ in steps[:1] for each in model if "X" in each)
    signs, met = {each[0] for each in start}, {any(each in p for p in pairs) for each in start}
    if len(signs) < 2 or len(met) < 2:
        exam.fail("walksat does not start from a random model", "give each symbol a random value.")


def _random_steps(exam: Exam, walksat: Callable[..., Any]) -> None:
    hint = "p is the chance of a random flip, drawn afresh for each flip."
    for p, flips, least, most in ((1, 100, 0, 0), (0.25, 1000, 660, 840), (0.9, 5000, 370, 630)):
        doing, _, steps = _walk(exam, walksat, _HOPELESS, p, flips)
        if not least <= len(steps) <= most:
            usual = round(flips * (1 - p))
            message = f"{doing} called choose {len(steps)} times, expected about {usual}"
            exam.fail(message, hint)
    doing, _, steps = _walk(exam, walksat, _HOPELESS, 0.5, 2000)
    in_a_row = [after == flipped(model, x) for (_, model, x), (_, after, _) in pairwise(steps)]
    if not 0.35 * len(steps) < sum(in_a_row) < 0.7 * len(steps):  # two random flips may cancel
        exam.fail(f"{doing} mixes its random flips and its chosen ones in a pattern", hint)
    units = [clause(f"X{n}") for n in range(16)]
    hint = "a random flip makes one of the false clause's own literals true."
    _solves(exam, _walk(exam, walksat, units, 1, 17), units, hint)
    traps = []
    for n, way_out in enumerate("ABCDE" * 4):
        traps += [clause(" ".join(f"{x}{n}" for x in "ABCDE"))]
        traps += [clause(f"~{x}{n}") for x in "ABCDE" if x != way_out]
    hint = "a random flip must be able to pick any literal of the false clause."
    _solves(exam, _walk(exam, walksat, traps, 1, 1000), traps, hint)


@contextmanager
def _seeded() -> Iterator[None]:
    before = random.getstate()
    random.seed("walksat")
    try:
        yield
    finally:
        random.setstate(before)


def _best(false: Clause, clauses: list[Clause], model: Model) -> str:
    touched = false | set(map(opposite, false))
    near = [each for each in clauses if each & touched]
    return max(sorted(false), key=lambda literal: true_after(literal, near, model))
