"""Each guard against handing a step to a library bites, whatever the library's files are called."""

import re
import statistics
from fractions import Fraction

import pytest

from kb_agent.checks.guards import traced
from kb_agent.checks.spy import Spy
from tests.course.lessons import grade

IMPORTS = """
import sympy, sympy.assumptions.cnf, sympy.logic.algorithms.dpll2, pysat.formula
from kb_agent import behavior, bridges as world, logic, planning, structures, wumpus as cave
from kb_agent.checks import ex1, ex2, ex3, ex4
from kb_agent.wumpus.policies.odds import Odds
X, Y = sympy.symbols("X Y")
KNOWN, MARSH = cave.CaveKnowledge((4, 4)), world.Map.load("marsh")
EXPLORER = cave.Explorer()
"""
# The lesson and step, and for each of its guards a call that it must see.
CALLS = {
    "ex0/linked_list list-enqueue": ["structures.LinkedList()"],
    "ex0/tree_node tree-add": ["structures.TreeNode()"],
    "ex1/behavior_trees bt-inverter": [
        "behavior.Sequence('s').tick()",
        "behavior.Selector('s').tick()",
        "behavior.Inverter.decorate(None, RUNNING)",
        "behavior.Retry('r', Walk('w', 1), 2)",
        "list(ex1.answers.of_a_walk(1, ()))",
    ],
    "ex1/behavior_trees bt-tree": ["cave.explorer_tree(EXPLORER)", "behavior.Selector('s')"],
    "ex2/logic logic-holds": [
        "X.subs(X, Y)",
        "X.xreplace({})",
        "(X & Y).xreplace({})",
        "X.replace(X, Y)",
        "sympy.lambdify([X], X)",
        "sympy.satisfiable(X)",
        "sympy.logic.algorithms.dpll2.Level(1)",
        "sympy.assumptions.cnf.CNF()",
        "sympy.to_dnf(X)",
        "sympy.simplify_logic(X)",
        "(X & Y).to_nnf()",
        "pysat.formula.CNF()",
        "logic.KnowledgeBase()",
        "ex2.answers.holds(X, {X: True})",
    ],
    "ex2/logic logic-assign": ["ex2.answers.assign([], 1)", "ex2.answers.model_of([])"],
    "ex2/logic logic-is-safe": [
        "KNOWN.is_safe((1, 2))",
        "KNOWN.has_pit((1, 2))",
        "cave.axioms.alive_after(1, (1, 1))",
        "ex2.answers.is_safe(kb, square)",
    ],
    "ex2/logic logic-one-wumpus": [
        "logic.at_most(1, [])",
        "sympy.logic.boolalg.Exclusive(X, Y)",
        "ex2.answers.one_wumpus(squares)",
    ],
    "ex3/planning best-first": [
        "planning.sma_star(0, bool, lambda _: [])",
        "world.Map.load('marsh')",
        "ex3.searching._cost({}, [])",
    ],
    "ex3/planning precedes": ["planning.example('sussman')", "ex3.answers.precedes('a', 'b', [])"],
    "ex3/acting broken-links": [
        "planning.example('sussman')",
        "world.Map.load('marsh')",
        "ex3.answers.broken_links([], [], [])",
    ],
    "ex3/acting near-sighted": [
        "world.Monitor(MARSH, 0.1)",
        "world.Adaptive(MARSH, 0.1)",
        "ex3.answers.NextBridgeMonitor(MARSH, 0.1)",
    ],
    "ex4/probability odds-prior": [
        "logic.KnowledgeBase().probability('P', {'P': 0.5})",
        "logic.KnowledgeBase().models().weighed({})",
        "Odds(KNOWN, EXPLORER.priors)",
        "ex4.answers.step_value(0, 0)",
    ],
    "ex4/probability odds-safe": ["EXPLORER.has_gold()", "ex4.answers.safe_plan(agent)"],
}


@pytest.mark.parametrize(("step", "call"), [(s, call) for s in CALLS for call in CALLS[s]])
def test_a_right_answer_that_also_calls_the_library_earns_nothing(step, call):
    lesson, cell = step.split()

    def cheat(source):
        return IMPORTS + re.sub("### BEGIN SOLUTION", lambda _: call, source)

    [mark] = grade(lesson, {cell: cheat}, [f"test-{cell}"]).values()
    assert mark.score == 0
    assert "hands the work to" in mark.said


@pytest.mark.parametrize(
    ("forbidden", "caught"),
    [
        (statistics, "statistics.median_low"),
        (statistics.median_low, "statistics.median_low"),
        (statistics.median, None),  # whose name only begins alike
        (Fraction, "fractions.Fraction.__new__"),
        ("statistics.med", "statistics.median_low"),
    ],
)
def test_a_guard_is_a_module_a_class_a_function_or_the_start_of_a_name(forbidden, caught):
    spy = Spy([forbidden])
    traced(spy.see, lambda: Fraction(statistics.median_low([1])))
    assert spy.caught == caught
