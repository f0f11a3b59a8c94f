"""The parts of the forward search, each against a plain version or a case worked by hand."""

import random
from functools import reduce
from operator import or_

import pytest

from kb_agent.planning import build_domain, build_problem, example, forward, plan, validate
from kb_agent.planning.control.budget import Budget
from kb_agent.planning.control.portfolio import finish
from kb_agent.planning.ground.grounding import Grounder
from kb_agent.planning.states import bit_matrix, solving
from kb_agent.planning.states.improvement import improved, without_useless_steps
from kb_agent.planning.states.lama import lama_search
from kb_agent.planning.states.landmarks import Landmarks
from kb_agent.planning.states.width import Width
from tests.planning.test_against_brute_force import case
from tests.planning.test_planner import journey

SEARCHES = {
    "lama": lambda s, r, marks: lama_search(s, r, marks, s.initial),
    "width": lambda s, r, marks: forward.greedy_search(s, Width(s, marks.remaining, r)),
    "goals": lambda s, r, marks: forward.greedy_search(s, Width(s, marks.goals_remaining, r)),
    "goals last": lambda s, r, marks: forward.greedy_search(s, Width(s, marks.goals_last)),
}


def space_of(problem):
    grounder = Grounder(problem, Budget())
    grounder.advance(10**6)
    return solving.state_space(grounder, grounder.budget)


def path_of(space, *steps):
    names = [" ".join([each.name, *each.args]) for each in space.operators]
    return [names.index(step) for step in steps]


def facts_of(space, state):
    return {
        str(space.grounder.goals.formula(f)) for n, f in enumerate(space.facts) if state >> n & 1
    }


@pytest.mark.parametrize("room", [10**8, 0])
def test_a_bit_matrix_gives_the_union_of_the_rows(monkeypatch, room):
    monkeypatch.setattr(bit_matrix, "MOST_REMEMBERED", room)
    rng = random.Random(0)
    rows = [1 << rng.randrange(500) | 1 << rng.randrange(500) for _ in range(150)]
    matrix = bit_matrix.BitMatrix(rows, Budget())
    for _ in range(200):
        chosen = rng.sample(range(150), rng.randrange(150))
        assert matrix(sum(1 << n for n in chosen)) == reduce(or_, (rows[n] for n in chosen), 0)


@pytest.mark.parametrize("search", SEARCHES)
def test_each_search_is_complete_on_its_own(search):
    problems = [case(seed)[1] for seed in range(150) if case(seed)[2] not in (None, "unknown", 0)]
    for problem in [*problems, example("river"), example("courier"), example("power")]:
        space, relaxation = space_of(problem)
        path = finish(SEARCHES[search](space, relaxation, Landmarks(space, relaxation)))
        steps = [(space.operators[n].name, *space.operators[n].args) for n in path]
        assert validate(problem, steps) is None


def test_a_landmark_is_on_every_way_to_the_goal():
    space, relaxation = space_of(journey(["ab", "ax", "bc", "xc", "cd", "de", "cy", "ye"]))
    assert facts_of(space, Landmarks(space, relaxation).all) == {"(at a)", "(at c)", "(at e)"}
    assert len(relaxation.plan(space.initial).operators) == 4


def test_a_goal_that_is_reached_too_early_does_not_count():
    space, relaxation = space_of(example("sussman"))
    landmarks = Landmarks(space, relaxation)

    def goals_left(*steps):
        *_, state = space.trajectory(path_of(space, *steps))
        return landmarks.goals_remaining(state, state)

    assert goals_left("unstack c a", "stack a table b") == 2
    assert goals_left("unstack c a", "stack b table c") == 1


def test_a_round_trip_is_dropped_and_a_short_cut_is_found():
    space, _ = space_of(journey(["ab", "ba", "ac", "cd", "de", "ce"]))
    path = path_of(space, "go a b", "go b a", "go a c", "go c d", "go d e")
    assert without_useless_steps(space, path) == path[2:]
    assert improved(space, path, 10_000) == path_of(space, "go a c", "go c e")


def test_the_courier_takes_few_nodes_and_the_shortest_way():
    result = plan(example("courier"), node_limit=2000)
    assert (result.search, result.cost) == ("forward", plan(example("courier"), optimal=True).cost)


def test_mutexes_prove_that_there_is_no_plan_in_a_space_too_large_to_visit(monkeypatch):
    monkeypatch.setattr(solving, "MUTEXES_AFTER", 10_000)
    actions = {
        "light": {"parameters": "?x", "effect": "(lit ?x)"},
        "west": {"effect": "(west) (not (east))"},
        "east": {"effect": "(east) (not (west))"},
    }
    domain = build_domain("lamps", predicates="(lit ?x) (west) (east)", actions=actions)
    goal = "(west) (east) (forall (?x) (lit ?x))"
    result = plan(build_problem(domain, [f"l{n}" for n in range(40)], goal=goal), search="forward")
    assert (result.status, "never be true together" in result.reason) == ("no plan", True)
