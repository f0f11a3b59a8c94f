"""Checks for DPLL. PySAT is the judge of what is satisfiable."""

import random
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import combinations, pairwise
from typing import Any

from kb_agent.checks.ex2 import answers
from kb_agent.checks.ex2.answers import Clauses
from kb_agent.checks.ex2.truth import READY_MADE
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import show


def random_clauses(symbols: int, seed: int | str = 0) -> Clauses:
    """Clauses of three literals, 4.26 for each symbol: the ratio at which they are hardest."""
    rng = random.Random(seed)
    return [
        [rng.choice((-1, 1)) * number for number in rng.sample(range(1, symbols + 1), 3)]
        for _ in range(round(4.26 * symbols))
    ]


@check
def check_assign(exam: Exam, assign: Callable[[Clauses, int], Any]) -> None:
    """assign(clauses, literal) is what is left to satisfy, and leaves its argument as it was."""
    exam.forbidden = READY_MADE
    small: list[Clauses] = [[], [[1]], [[2]], [[1, 2]], [[-1, 2]], [[-1]], [[1], [1, 2], [-1, 3]]]
    small += [[[1, 1]], [[-1, 2, -1]], [[1, -1]], [[-1, 2], [-1, 2]], [[1], [1]], [[]]]
    drawn = [random_clauses(4, rng.getrandbits(32))[:6] for rng in exam.draws(3, 10)]
    for clauses in [*small, *drawn, [[-300, 2], [300]]]:  # Python shares only its small numbers
        for literal in (300, -300) if [300] in clauses else (1, -1):
            doing, given = f"assign({clauses}, {literal})", deepcopy(clauses)
            got = exam.call(doing, assign, given, literal)
            if given != clauses:
                why = "build new lists: DPLL needs the old ones when it backs up."
                exam.fail(f"{doing} changed its argument to {show(given)}", why)
            expected = answers.assign(clauses, literal)
            hint = "drop each clause that has the literal; take its opposite out of the others."
            if _as_sets(got) != _as_sets(expected):
                if any(clause.count(-literal) > 1 for clause in clauses):
                    hint = "a clause may have the opposite more than once: every copy must go."
                elif [] in expected:
                    hint += " A clause that becomes empty stays."
                exam.expect(doing, got, expected, hint)


@check
def check_dpll(exam: Exam, dpll: Callable[[Clauses], Any]) -> None:
    """dpll(clauses) is a model or None, and it follows unit clauses before it guesses."""
    exam.forbidden = READY_MADE
    small: list[Clauses] = [[], [[]], [[1]], [[-1]], [[1], [-1]], [[1, 2], [-1]], [[1], [-1, 2]]]
    small += [[[a, b], [-a, b], [-a, -b]] for a in (1, -1) for b in (2, -2)]
    small += [[[a, b], [-a, 3], [-a, -3]] for a, b in ((1, 2), (-1, 2))]
    small += [[[1, 2], [1, -2], [-1, 2], [-1, -2]], [[1, -1]], [[1, 1], [-1, 2]], [[1], []]]
    small += [[[a, 2, -2], [a, 3], [-a, 2], [-a, -2], [-a, 3]] for a in (1, -1)]  # halves alike
    drawn = [random_clauses(rng.randint(3, 12), rng.getrandbits(32)) for rng in exam.draws(30, 20)]

    def test() -> None:
        exam.seconds = 5
        for clauses in small + sorted(drawn + exam.once(_untidy()), key=len):
            _solves(exam, dpll, clauses, f"dpll({show(clauses)})")
        for clauses, words, hint in exam.once(_large_cases()):
            _solves(exam, dpll, clauses, f"dpll on {words},", hint)
        exam.seconds = 60
        for clauses in exam.once([_trap()]):
            _solves(exam, dpll, clauses, "dpll on 29 clauses, where the guess 1 is slow to fail,")

    exam.with_stand_ins(dpll, test, assign=answers.assign)


def _solves(
    exam: Exam, dpll: Callable[[Clauses], Any], clauses: Clauses, doing: str, hint: str = ""
) -> None:
    model = exam.call(doing, dpll, deepcopy(clauses), hint=hint)
    right = answers.model_of(clauses)
    if right is None:
        exam.expect(doing, model, None, "an empty clause cannot be satisfied.")
    elif model is None:
        hint = "if one value fails, try the other. And [] is a model: test with `is None`."
        exam.fail(f"{doing} gave None, but {show(right)} satisfies every clause", hint)
    elif not isinstance(model, list | set | tuple | frozenset) or not _all_numbers(model):
        exam.fail(f"{doing} gave {show(model)}, expected a list of literals, such as {show(right)}")
    elif clash := [literal for literal in model if -literal in model]:
        exam.fail(f"{doing} gave {show(model)}, which has both {clash[0]} and {-clash[0]}")
    elif unmet := [clause for clause in clauses if not set(clause) & set(model)]:
        hint = "add each literal that you choose to the model that comes back."
        exam.fail(f"{doing} gave {show(model)}, which does not satisfy {unmet[0]}", hint)


def _large_cases() -> Iterator[tuple[Clauses, str, str]]:
    """Clauses, words for them and a hint. Each is easy for DPLL, whatever it chooses to guess."""
    free = [[sign * n, sign * (n + 1)] for n in range(1, 122, 2) for sign in (1, -1)]
    yield free[:80], "80 clauses that take 40 guesses", ""
    words = "122 clauses, whose unit clauses alone lead to a contradiction"
    hint = "choose a unit clause's literal, if there is one."
    yield [*free[:60], [61], [-61], *free[62:]], words, hint
    words = "200 clauses, in which any one guess settles all the rest through unit clauses"
    hint = "look for a unit clause after every step, and not only at the start."
    yield _ring(100, twisted=False), words, hint
    yield _ring(100, twisted=True), words, hint
    for seed in range(8):
        yield random_clauses(20, seed), f"ex2.random_clauses(20, seed={seed})", ""
    yield _pigeons(4), "clauses that put 5 pigeons in 4 holes", ""
    trap = [[31, 32], *([-31, *clause] for clause in _pigeons(5))]
    yield trap, "82 clauses, in which the guess 31 takes long to rule out", ""


def _untidy() -> Iterator[Clauses]:
    """Small problems whose clauses may repeat a literal, have its opposite, or come twice."""
    rng = random.Random("untidy")
    for _ in range(1000):
        literals = [1, -1, 2, -2, 3, -3, 4, -4][: rng.choice((4, 6, 6, 8))]
        yield [rng.choices(literals, k=rng.choice((2, 2, 3))) for _ in range(rng.randint(3, 9))]


def _ring(size: int, twisted: bool) -> Clauses:
    """Each literal of a ring equals the next. If it is `twisted`, one equals its own opposite."""
    rng = random.Random("ring")
    ring = [rng.choice((-1, 1)) * n for n in rng.sample(range(1, size + 1), size)]
    ring.append(-ring[0] if twisted else ring[0])
    clauses = [clause for a, b in pairwise(ring) for clause in ([a, -b], [-a, b])]
    return rng.sample(clauses, len(clauses))


def _pigeons(holes: int) -> Clauses:
    """One pigeon too many, which only guesses within guesses can show."""
    rows = [list(range(n * holes + 1, (n + 1) * holes + 1)) for n in range(holes + 1)]
    pairs = (pair for hole in zip(*rows, strict=True) for pair in combinations(hole, 2))
    return rows + [[-a, -b] for a, b in pairs]


def _trap() -> Clauses:
    """A solver that begins at the front meets 8,192 dead ends, and only then finds a model."""
    free = [[sign * n, sign * (n + 1)] for n in range(3, 27, 2) for sign in (1, -1)]
    return [[1, 2], *free, *([a, b, -1] for a in (27, -27) for b in (28, -28))]


def _all_numbers(values: Any) -> bool:
    return all(isinstance(value, int) for value in values)


def _as_sets(clauses: Any) -> set[frozenset[int]] | None:
    if isinstance(clauses, list) and all(isinstance(c, list) and _all_numbers(c) for c in clauses):
        return set(map(frozenset, clauses))
    return None
