"""Counting with a bound, against enumeration; and the errors of estimates, against exact counts."""

import math
import random
from collections import defaultdict
from itertools import product

import pytest

from kb_agent.logic import KnowledgeBase, any_of, at_least, at_most, exactly
from kb_agent.logic.counting.by_total import count_by_total

NAMES = list("ABCDEFGH")
WORLDS = [dict(zip(NAMES, values, strict=True)) for values in product((False, True), repeat=8)]


def puzzle(seed):
    """Some clauses, priors and counted symbols, and the weight of each model."""
    rng = random.Random(seed)
    clauses = [
        [(name, rng.random() < 0.7) for name in rng.sample(NAMES, rng.choice([1, 2, 2, 3, 3]))]
        for _ in range(rng.randint(1, 5))
    ]
    clauses += [[(name, True), (name, False)] for name in NAMES]
    priors = {name: rng.choice([0, 1, *[rng.random()] * 8]) for name in rng.sample(NAMES, 3)}
    models = [
        (world, math.prod(p if world[name] else 1 - p for name, p in priors.items()))
        for world in WORLDS
        if all(any(world[name] == sign for name, sign in clause) for clause in clauses)
    ]
    texts = [" | ".join("~" * (not sign) + name for name, sign in clause) for clause in clauses]
    counted = rng.sample(NAMES, rng.randint(1, 7))
    return KnowledgeBase(*texts), priors, counted, [model for model in models if model[1]]


def test_each_totals_weight_odds_and_samples_are_those_of_enumeration():
    for seed in range(120):
        kb, priors, counted, models = puzzle(seed)
        most, by_total = seed % 6, defaultdict(list)
        for world, weight in models:
            if (total := sum(world[name] for name in counted)) <= most:
                by_total[total].append((world, weight))
        found = count_by_total(kb.models(), priors, counted, most)
        assert found.keys() == by_total.keys(), seed
        for total, some in by_total.items():
            whole = sum(weight for _, weight in some)
            assert math.exp(found[total].log_weight) == pytest.approx(whole), seed
            drawn = found[total].sample(NAMES, (1 << 4000) - 1, random.Random(0))
            for name, worlds in zip(NAMES, drawn, strict=True):
                chance = sum(weight for world, weight in some if world[name]) / whole
                assert found[total].probability(name) == pytest.approx(chance), seed
                assert worlds.bit_count() / 4000 == pytest.approx(chance, abs=0.04), seed
            for bit in range(20):
                world = {name: bool(w >> bit & 1) for name, w in zip(NAMES, drawn, strict=True)}
                assert world in [world for world, _ in some], seed


@pytest.mark.parametrize(
    ("count", "holds"), [(exactly, int.__eq__), (at_most, int.__le__), (at_least, int.__ge__)]
)
def test_probabilities_under_a_count(count, holds):
    for seed in range(60):
        kb, priors, counted, models = puzzle(seed)
        kb.tell(count(bound := seed % 4, counted))
        models = [m for m in models if holds(sum(m[0][name] for name in counted), bound)]
        if models:
            expected = sum(w for m, w in models if m["A"] or not m["B"]) / sum(w for _, w in models)
            answer = kb.probability("B => A", priors)
            assert (answer, answer.exact, answer.error) == (pytest.approx(expected), True, 0), seed


def test_a_large_count_is_exact_within_a_budget_far_too_small_for_its_clauses():
    kb = KnowledgeBase(exactly(20, [f"X{n}" for n in range(200)]), "X0 | X1")
    with_first = math.comb(199, 19)
    answer = kb.probability("X0", budget=100)
    assert answer.exact
    assert answer == pytest.approx(with_first / (with_first + math.comb(198, 19)))


def test_an_estimates_error_is_about_as_large_as_it_says():
    board = list(product(range(8), repeat=2))
    pits = {square: "P{}{}".format(*square) for square in board if sum(square) % 2}
    breezy = [square for square in board if square not in pits]
    kb = KnowledgeBase(
        *(any_of(p for s, p in pits.items() if math.dist(s, b) == 1) for b in breezy)
    )
    priors = dict.fromkeys(pits.values(), 0.2)
    truth, misses = kb.models().weighed(priors), []
    for name in priors:
        if not (answer := kb.probability(name, priors, budget=400)).exact:
            assert f"± {answer.error:.2g}" in repr(answer)
            misses.append(abs(answer - truth.probability(name)) / answer.error)
    assert truth.exact
    assert len(misses) > 20
    assert sum(miss < 2 for miss in misses) >= 0.8 * len(misses)
    assert sum(miss > 0.25 for miss in misses) >= 0.5 * len(misses)
