import random
from itertools import product

from kb_agent.logic.resolution import pl_resolution, pl_resolve


def has_a_model(clauses):
    models = ({n * sign for n, sign in enumerate(signs, 1)} for signs in product((1, -1), repeat=4))
    return any(all(clause & model for clause in clauses) for model in models)


def test_the_books_algorithm_proves_the_empty_clause_just_when_there_is_no_model():
    rng, proofs = random.Random(0), 0
    for _ in range(300):
        clauses = [
            {rng.choice((n, -n)) for n in rng.sample(range(1, 5), rng.randint(1, 3))}
            for _ in range(rng.randint(2, 10))
        ]
        lines = pl_resolution(clauses)
        assert (lines is None) == has_a_model(clauses)
        for place, (clause, parents) in enumerate(lines or []):
            if parents:
                assert max(parents) < place
                one, other = (lines[parent][0] for parent in parents)
                assert any(clause == (one | other) - {n, -n} for n in one if -n in other)
            else:
                assert clause in clauses
        proofs += bool(lines) and not lines[-1][0]
        assert lines is None or not lines[-1][0]
    assert 50 < proofs < 250


def test_clauses_that_clash_twice_do_not_give_the_empty_clause():
    assert pl_resolve(frozenset({1, 2}), frozenset({-1, -2})) == [{2, -2}, {1, -1}]
