"""What the planner says when there is no plan, and of actions that can never run."""

import json
import pickle
import re

import pytest

from kb_agent.planning import (
    EXAMPLES,
    build_domain,
    build_problem,
    example,
    parse_pddl,
    plan,
    validation,
)
from tests.planning.damage import damaged
from tests.planning.test_against_brute_force import case
from tests.planning.test_planner import journey, pigeons

LIBRARY = """
(define (domain library)
  (:predicates (member ?r) (card ?r) (borrowed ?r))
  (:action join :parameters (?r) :precondition (member ?r) :effect (card ?r))
  (:action borrow :parameters (?r) :precondition (card ?r) :effect (borrowed ?r)))
(define (problem one) (:domain library) (:objects ada) (:init) (:goal (borrowed ada)))
"""


def problem_of(predicates, init, goal, objects=(), derived=None, **actions):
    """Each action is (parameters, precondition, effect)."""
    keys = "parameters", "precondition", "effect"
    actions = {name: dict(zip(keys, parts, strict=True)) for name, parts in actions.items()}
    domain = build_domain("d", predicates=predicates, actions=actions, derived=derived or {})
    return build_problem(domain, list(objects), init=init, goal=goal)


@pytest.mark.parametrize("search", ["auto", "forward", "tuned", "textbook"])
def test_a_goal_is_followed_down_to_the_fact_that_init_lacks(search):
    assert plan(parse_pddl(LIBRARY, LIBRARY), search=search).explanation == [
        "nothing can make (borrowed ada) true.",
        "(borrowed ada) comes from (borrow ada), which needs (card ada).",
        "(card ada) comes from (join ada), which needs (member ada).",
        "No action adds (member ada), and :init lacks it.",
    ]


def test_the_command_explains_in_comments_and_warns_on_standard_error(cli, tmp_path):
    (file := tmp_path / "library.pddl").write_text(LIBRARY)
    ran = cli("plan", file)
    assert ran.status == 3
    assert all(line.startswith("; ") for line in ran.out.splitlines())
    assert "; No action adds (member ada), and :init lacks it.\n" in ran.out
    assert "warning: join can never run: (join ada) needs (member ada)." in ran.err
    data = json.loads(cli("plan", file, "--json").out)
    assert "(member ada)" in data["reason"] and len(data["warnings"]) == 2


@pytest.mark.slow
def test_what_is_deleted_from_an_example_is_named_nine_times_in_ten():
    named = [
        bool(re.search(pattern, result.reason))
        for name in EXAMPLES
        for _, problem, pattern in damaged(example(name))
        if not (result := plan(problem, optimal=name != "courier")).solved
    ]
    assert len(named) > 40
    assert sum(named) >= 0.9 * len(named)


def test_two_missing_facts_are_both_named():
    problem = problem_of(
        "(a) (b) (c) (d)", [], "(d)", x=("", "(a) (b)", "(c)"), y=("", "(c)", "(d)")
    )
    assert "(x), which needs (a) and (b). No action adds (a)" in plan(problem).reason


def test_a_fact_with_its_arguments_swapped_is_pointed_out():
    problem = problem_of("(in ?a ?b) (g)", [("in", "b", "a")], "(in a b)", "ab", x=("", "", "(g)"))
    assert plan(problem).reason.endswith(":init lacks it, though it has (in b a).")


def test_a_long_chain_loses_its_middle():
    actions = {f"a{n}": ("", f"(p{n})", f"(p{n + 1})") for n in range(50)}
    predicates = " ".join(f"(p{n})" for n in range(51))
    said = plan(problem_of(predicates, [], "(p50)", **actions)).explanation
    assert (len(said), said[4]) == (9, "So it goes on, for 44 more steps.")
    assert said[-1] == "No action adds (p0), and :init lacks it."


def test_predicates_that_stand_for_types_are_not_blamed():
    init = [("box", "b1"), ("box", "b2"), ("room", "hall"), ("in", "b1", "hall")]
    take = "?b ?r", "(box ?b) (room ?r) (in ?b ?r)", "(have ?b)"
    predicates = "(box ?b) (room ?r) (in ?b ?r) (have ?b)"
    problem = problem_of(predicates, init, "(have b2)", ["b1", "b2", "hall"], take=take)
    assert plan(problem).explanation[-1] == "No action adds (in b2 hall), and :init lacks it."


def test_two_goals_that_cannot_hold_together_are_named_with_the_step_that_parts_them():
    assert plan(journey(["ab", "ba"], goal="(at a) (at b)")).explanation[:2] == [
        "(at a) and (at b) can never be true together.",
        "(go b a) adds (at a), but deletes (at b).",
    ]


def test_a_conflict_of_three_goals_leaves_out_the_goals_that_have_no_part_in_it():
    problem = problem_of(
        "(coin ?c) (has ?x) (thing ?x) (sung)",
        [("coin", "c1"), ("coin", "c2"), *(("thing", x) for x in "xyz")],
        "(has x) (sung) (has y) (has z)",
        ["c1", "c2", *"xyz"],
        buy=("?x ?c", "(thing ?x) (coin ?c)", "(has ?x) (not (coin ?c))"),
        sing=("", "", "(sung)"),
    )
    verdict, excuse = plan(problem).explanation
    assert verdict == "(has x), (has y) and (has z) can never all be true together."
    assert re.fullmatch(r"That changes if something adds \(coin \w+\) .*no action does\.", excuse)


def test_a_missing_way_back_is_found():
    problem = problem_of(
        "(at ?p) (road ?a ?b) (seen ?p)",
        [("at", "a"), ("road", "a", "b")],
        "(seen b) (at a)",
        "ab",
        go=("?a ?b", "(at ?a) (road ?a ?b)", "(at ?b) (seen ?b) (not (at ?a))"),
    )
    assert "That changes if :init has (road b a)." in plan(problem).explanation


@pytest.mark.parametrize(
    ("precondition", "reason"),
    [
        ("(wings)", "(odd) needs (wings). No action adds (wings), and :init lacks it."),
        (
            "(not (fixed))",
            "(odd) needs (not (fixed)). No action deletes (fixed), and :init has it.",
        ),
        ("(up) (not (up))", "it needs both (up) and (not (up))."),
        ("(up) (down)", "(odd) needs (down) and (up), which can never be true together."),
    ],
)
def test_an_action_that_can_never_run_gets_a_warning_even_if_there_is_a_plan(precondition, reason):
    problem = problem_of(
        "(up) (down) (wings) (fixed) (flown)",
        [("down",), ("fixed",)],
        "(up)",
        rise=("", "(down)", "(up) (not (down))"),
        sink=("", "(up)", "(down) (not (up))"),
        odd=("", precondition, "(flown)"),
    )
    result = plan(problem)
    assert (result.solved, result.warnings) == (True, [f"odd can never run: {reason}"])


def test_the_examples_get_no_warning():
    assert [w for name in EXAMPLES for w in plan(example(name), search="forward").warnings] == []


def actions_that_run(problem):
    """By visiting every state, with the validator's own steps."""
    seen, stack, names = {problem.init}, [problem.init], set()
    while stack:
        state = stack.pop()
        for action in problem.domain.actions.values():
            for values in problem.assignments(action.parameters):
                if validation.holds(action.precondition.substitute(values), state, problem):
                    after = validation.successor(state, action, list(values.values()), problem)
                    names |= {action.name} if after != state else set()
                    stack += [after] if after not in seen else []
                    seen.add(after)
        if len(seen) > 100:
            break
    return names


def test_on_random_problems_nothing_that_is_said_to_be_impossible_happens():
    warned = explained = 0
    for seed in range(120):
        problem = case(seed)[1]
        result = plan(problem, optimal=True, node_limit=2000)
        if idle := {warning.split()[0] for warning in result.warnings}:
            assert idle.isdisjoint(actions_that_run(problem)), seed
            warned += 1
        if result.status == "no plan":
            explained += len(result.explanation) > 1
    assert warned > 10 and explained > 10


def test_the_explanation_is_not_counted_as_search_and_a_result_can_be_pickled():
    result = plan(pigeons(3))
    spent = result.statistics
    assert "can never all be true together" in result.reason
    assert (result.statistics, pickle.loads(pickle.dumps(result)).reason) == (spent, result.reason)
