"""The limits hold for all that comes after reading: derived predicates, deordering and writing."""

import itertools
import random

import pytest

from kb_agent.files import InputError
from kb_agent.planning import example, parse_pddl, plan, validate
from kb_agent.planning.control import budget
from kb_agent.planning.orderings import Orderings, members
from kb_agent.playback.sources import as_trace


def nested(depth, goal):
    """Each derived predicate mentions the one below it twice, so written out it would double."""
    names = " ".join(f"(level{n})" for n in range(depth + 1))
    rules = "".join(
        f"(:derived (level{n + 1}) (or (and (level{n}) (left)) (and (level{n}) (right))))"
        for n in range(depth)
    )
    return f"""
    (define (domain tower) (:predicates (left) (right) {names}) {rules}
      (:action start :effect (and (level0) (left) (right))) (:action stop :effect (not (level0))))
    (define (problem top) (:domain tower) (:init) (:goal {goal}))"""


def counter(bits):
    """Its only plan counts in binary, in 2 ** bits - 1 steps."""
    on = [f"(bit{n})" for n in range(bits)]
    actions = "".join(
        f"(:action carry{n} :precondition (and (not {on[n]}) {' '.join(on[:n])})"
        f" :effect (and {on[n]} {' '.join(f'(not {each})' for each in on[:n])}))"
        for n in range(bits)
    )
    return f"""
    (define (domain counter) (:predicates {" ".join(on)}) {actions})
    (define (problem full) (:domain counter) (:init) (:goal (and {" ".join(on)})))"""


def read(text):
    return parse_pddl(text, text)


@pytest.mark.parametrize("search", ["auto", "forward"])
@pytest.mark.parametrize(
    ("goal", "steps"),
    [("(level40)", 1), ("(and (left) (not (level40)))", 2)],
    ids=["true", "false"],
)
def test_deeply_nested_derived_predicates_are_not_written_out(search, goal, steps):
    result = plan(read(nested(40, goal)), search=search, time_limit=10, memory_limit=50)
    assert (result.status, len(result.steps)) == ("solved", steps)
    assert len(result.refinements) < 200
    assert validate(result.problem, result.steps) is None
    assert len(repr(as_trace(result).steps)) < 100_000


def test_too_many_derived_predicates_are_refused():
    with pytest.raises(InputError, match="limit of 1,000 predicates"):
        read(nested(1001, "(left)"))


def test_no_plan_through_nested_derived_predicates_is_explained():
    text = nested(40, "(level40)").replace("(and (level0) (left) (right))", "(left)")
    assert "No action adds (level0), and :init lacks it." in plan(read(text)).explanation


@pytest.mark.parametrize("search", ["auto", "forward", "tuned", "textbook"])
def test_a_limit_that_runs_out_at_any_point_gives_a_valid_plan_or_says_so(monkeypatch, search):
    """The clock goes on by one at each look. No stretch of the work may come after the last."""
    problem, statuses = example("briefcase"), set()
    for limit in [*range(1, 300, 7), 10**6]:
        clock = itertools.count()
        monkeypatch.setattr(budget, "_cpu_time", clock.__next__)
        result = plan(problem, search=search, time_limit=limit, memory_limit=None)
        statuses.add(result.status)
        assert next(clock) <= limit + 10
        assert not result.solved or validate(problem, result.steps) is None
    assert statuses == {"limit", "solved"}


def test_a_long_plan_is_not_put_in_order_past_the_limit(monkeypatch):
    """Here time passes only as orderings are added, which is where a long plan spends it."""
    with_order, calls = Orderings.with_order, []

    def counting(orderings, a, b):
        calls.append(a)
        return with_order(orderings, a, b)

    monkeypatch.setattr(Orderings, "with_order", counting)
    monkeypatch.setattr(budget, "_cpu_time", calls.__len__)
    problem = read(counter(7))
    assert len(plan(problem, search="forward", time_limit=None).steps) == 127
    for limit in len(calls) // 4, len(calls) * 3 // 4:  # in deordering, and in the replay after it
        calls.clear()
        assert plan(problem, search="forward", time_limit=limit).status == "limit"
        assert len(calls) <= limit + 2


def test_a_picture_that_takes_too_long_is_left_out_and_the_plan_is_kept(cli, tmp_path, monkeypatch):
    def endless(plan):
        while True:
            pass

    monkeypatch.setattr("kb_agent.planning.draw_plan", endless)
    monkeypatch.setattr("kb_agent.planning.Result.seconds_left", 0)
    out, picture = tmp_path / "plan.txt", tmp_path / "plan.svg"
    ran = cli("plan", "sussman", "--out", out, "--picture", picture)
    assert (ran.status, out.exists(), picture.exists()) == (4, True, False)
    assert "the time limit of 60 s ran out, so there is no" in ran.err


def test_the_fewest_pairs_of_an_order_are_those_with_nothing_between():
    for seed in range(50):
        rng, order = random.Random(seed), Orderings.empty()
        for _ in range(8):
            order = order.with_step()
        for _ in range(10):
            if order.allows(*(pair := rng.sample(range(2, 10), 2))):
                order = order.with_order(*pair)
        assert order.pairs() == [
            (a, b)
            for a in range(10)
            for b in members(order.later[a])
            if a != b and not any(order.before(a, c) and order.before(c, b) for c in range(10))
        ]
