"""Action costs, derived predicates and cheapest plans, against Dijkstra's algorithm over states."""

import functools
import random
from dataclasses import replace

import pytest

from kb_agent.files import InputError
from kb_agent.planning import (
    build_domain,
    build_problem,
    example,
    example_files,
    forward,
    parse_pddl,
    plan,
    replay,
    threats,
    validate,
)
from kb_agent.planning.control.budget import Budget, NoPlan
from kb_agent.planning.control.portfolio import finish
from kb_agent.planning.ground.grounding import Grounder
from kb_agent.planning.states.landmark_cut import LandmarkCut
from kb_agent.planning.states.solving import state_space
from tests.planning.worlds import RichWorld

SEEDS = range(200)


@functools.cache
def case(seed):
    world = RichWorld(seed)
    return world, parse_pddl(*world.pddl()), world.cheapest(100)


def known():
    return [case(seed) for seed in SEEDS if case(seed)[2] != "unknown"]


def hold_against(world, result):
    for order in range(3):
        assert world.accepts(result.plan.linearization(random.Random(order)))
    assert result.cost == sum(world.cost(step.name, *step.args) for step in result.steps)
    assert replay(result.problem, result.refinements) == result.plan
    assert not result.plan.agenda
    assert not threats(result.plan)


def test_the_problems_are_of_every_kind():
    solvable = [problem for _, problem, cheapest in known() if cheapest]
    assert sum(bool(problem.domain.recursive) for problem in solvable) >= 20
    assert sum(not problem.domain.recursive for problem in solvable) >= 10
    assert sum(cheapest is None for *_, cheapest in known()) >= 20


def test_an_optimal_plan_costs_what_brute_force_says():
    for world, problem, cheapest in known():
        result = plan(problem, optimal=True, time_limit=None)
        assert (result.cost, result.optimal) == (cheapest, cheapest is not None)
        if result.solved:
            hold_against(world, result)


def test_landmark_cut_alone_leads_to_a_cheapest_plan():
    for _, problem, cheapest in known():
        grounder = Grounder(problem, Budget())
        grounder.advance(10**6)
        try:
            space, relaxation = state_space(grounder, grounder.budget)
        except NoPlan:
            assert cheapest is None
            continue
        if cheapest is not None:
            path = finish(forward.a_star(space, LandmarkCut(space, relaxation)))
            assert sum(space.operators[each].cost for each in path) == cheapest


@pytest.mark.parametrize("search", ["auto", "tuned", "textbook"])
def test_a_plan_is_valid_and_a_proof_is_true(search):
    solved = 0
    for world, problem, cheapest in known():
        if not (search == "tuned" and problem.domain.chained):
            result = plan(
                problem, search=search, node_limit=100 if search == "textbook" else 20_000
            )
            truth = "no plan" if cheapest is None else "solved"
            assert result.status in (truth, "limit" if search == "textbook" else truth)
            if result.solved:
                solved += bool(result.steps)
                hold_against(world, result)
    assert solved >= 10


def test_working_out_every_derived_predicate_in_each_state_gives_the_same_answers():
    """That is done for deeply nested ones, which these small worlds do not have."""
    for world, problem, cheapest in known():
        domain = replace(problem.domain)
        vars(domain)["chained"] = frozenset(domain.rules)
        result = plan(replace(problem, domain=domain), optimal=True, time_limit=None)
        assert result.cost == cheapest
        if result.solved:
            hold_against(world, result)


def test_no_step_of_a_plan_can_be_left_out():
    for world, problem, _ in known():
        steps = plan(problem).steps
        assert not any(world.accepts(steps[:n] + steps[n + 1 :]) for n in range(len(steps)))


def test_validate_agrees_with_brute_force():
    verdicts = set()
    for seed in SEEDS:
        world, problem, _ = case(seed)
        steps = plan(problem, node_limit=500).steps
        for length in range(len(steps) + 1):
            some = random.Random(seed).sample(steps, length)
            assert (validate(problem, some) is None) == world.accepts(some), f"seed {seed}"
            verdicts.add(world.accepts(some))
    assert verdicts == {True, False}


def power(*edits):
    texts = [file.read_text() for file in example_files("power")]
    for old, new in edits:
        assert old in "".join(texts)
        texts = [text.replace(old, new) for text in texts]
    return parse_pddl(*texts)


def test_the_cheapest_plan_is_not_the_shortest():
    cheapest = plan(power(), optimal=True)
    shortest = plan(power(("(:metric minimize (total-cost))", "")), optimal=True)
    assert cheapest.summary() == "A cheapest plan of 3 steps and 7 causal links, at a cost of 14"
    assert shortest.summary() == "A shortest plan of 2 steps and 5 causal links"
    assert shortest.cost == 2


def test_costs_are_added_exactly():
    problem = power(("(length ?a ?b))", "(* 0.1 (- (+ (length ?a ?b) 1 1) (/ 4 2))))"))
    assert plan(problem, optimal=True).cost == 1.4


def test_a_step_whose_cost_has_no_value_cannot_be_done():
    problem = power(("(= (length dam east) 9)", ""), ("(route junction east)", ""))
    missing = "(lay dam east) cannot be done: its cost needs (length dam east), which has no value"
    assert plan(problem).reason.startswith("nothing can make (powered east) true.")
    assert plan(problem).explanation[-1] == f"{missing}."
    assert validate(problem, ["(lay dam east)"]) == f"step 1, {missing}"
    with pytest.raises(InputError, match="has no value"):
        plan(problem, search="textbook")


@pytest.mark.parametrize("amount", ["(- 1 (length ?a ?b))", "(/ (length ?a ?b) 0)"])
def test_a_cost_that_makes_no_sense_is_refused(amount):
    with pytest.raises(InputError, match=r"the cost of \(lay"):
        plan(power(("(length ?a ?b))", f"{amount})")))


def test_a_search_that_cannot_do_the_job_says_so():
    with pytest.raises(InputError, match="cannot prove a plan cheapest"):
        plan(example("power"), search="textbook", optimal=True)
    assert plan(example("power"), search="tuned", node_limit=50).search == "textbook"


def test_monitoring_and_repair_see_through_a_derived_predicate():
    old = plan(power(), optimal=True)
    moved = power(("(station dam)", "(station east)"))
    assert [str(link.literal) for link in old.plan.broken_links(moved.init)] == ["(station dam)"]
    cut = power(("(route junction west)", ""))
    steps = {str(step) for step in plan(cut, start=old.plan).steps}
    assert steps == {"(lay dam junction)", "(lay junction east)", "(lay dam west)"}


def test_a_long_chain_of_derivations_needs_no_deep_recursion():
    domain = build_domain(
        "dominoes",
        predicates="(next ?a ?b) (pushed ?a) (first ?a)",
        derived={"(down ?b)": "(or (pushed ?b) (exists (?a) (and (next ?a ?b) (down ?a))))"},
        functions="(effort ?a)",
        actions={
            "push": {
                "parameters": "?a",
                "precondition": "(first ?a)",
                "effect": "(pushed ?a) (increase (total-cost) (effort ?a))",
            }
        },
    )
    chain = [("next", f"d{n}", f"d{n + 1}") for n in range(1100)]
    objects = [f"d{n}" for n in range(1101)]
    result = plan(
        build_problem(domain, objects, [*chain, "(first d0) (= (effort d0) 3)"], "(down d1100)")
    )
    assert ([str(step) for step in result.steps], result.cost) == (["(push d0)"], 3)
