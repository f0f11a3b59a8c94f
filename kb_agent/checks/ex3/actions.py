"""A PDDL action, judged by what it does in every state rather than by how it is written."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from kb_agent.checks import Exam, check, show
from kb_agent.files import InputError
from kb_agent.planning import Problem, parse_pddl
from kb_agent.planning.formulas import Atom, State
from kb_agent.planning.validation import holds, successor

DOMAIN = """(define (domain winches) (:requirements :adl) (:types area bridge crank)
  (:predicates (in ?a - area) (has ?c - crank) (down ?b - bridge) (lies ?c - crank ?a - area)
    (spans ?b - bridge ?from ?to - area) (winch ?b - bridge ?a - area) (tied ?b ?other - bridge))
  (:action pick-up :parameters (?c - crank ?a - area)
    :precondition (and (in ?a) (lies ?c ?a)) :effect (and (has ?c) (not (lies ?c ?a))))
  (:action cross :parameters (?b - bridge ?from ?to - area)
    :precondition (and (in ?from) (spans ?b ?from ?to) (down ?b))
    :effect (and (in ?to) (not (in ?from))))
{action}
)"""
PROBLEM = """(define (problem two-rivers) (:domain winches)
  (:objects west middle east - area near far spare - bridge iron brass - crank)
  (:init (in west) (lies iron west) (lies brass west) (winch near west) (winch far middle)
    (spans near west middle) (spans far middle east) (down far) (tied near far))
  (:goal (in east)))"""

STEP = "iron", "near", "west"
NEEDS = ("in", "west"), ("has", "iron"), ("winch", "near", "west")
OTHERS = (
    *(("down", bridge) for bridge in ("near", "far", "spare")),
    ("tied", "near", "far"),
    ("tied", "near", "spare"),
    ("tied", "far", "near"),
    ("has", "brass"),
)


def winch_problem(action: str) -> Problem:
    """The lesson's problem, in a domain that has this action too. Errors count its own lines."""
    if not isinstance(action, str):
        raise InputError(f"the action must be PDDL text, not {show(action)}")
    _count_brackets(action)
    try:
        return parse_pddl(DOMAIN.replace("{action}", action), PROBLEM)
    except InputError as error:
        line = (error.line or 0) - DOMAIN.count("\n", 0, DOMAIN.index("{action}"))
        within = 1 <= line <= action.count("\n") + 1
        raise InputError(error.cause, line=line if within else None) from None


@check
def check_wind(exam: Exam, wind_action: Callable[[], Any]) -> None:
    """The action is possible just when it should be, and changes just what it should."""
    text = exam.call("wind_action()", wind_action)
    try:
        problem = winch_problem(text)
    except InputError as error:
        words = str(text).lower()
        unbound = "forall" not in words and len(set(re.findall(r"\?[\w-]+", words))) > len(STEP)
        hint = "a variable that is not a parameter needs a `forall` around it" if unbound else ""
        exam.fail(f"wind_action() gave PDDL that cannot be read: {error}", hint)
    action = problem.domain.actions.get("wind")
    if action is None or not problem.accepts(action, STEP):
        exam.fail("there is no action (wind ?crank - crank ?bridge - bridge ?area - area)")
    precondition = action.precondition.substitute(action.values(STEP))
    for state in _states():
        doing = f"in the state {_written(state)}, (wind {' '.join(STEP)})"
        possible = state >= set(NEEDS) and ("down", "near") not in state
        if holds(precondition, state, problem) != possible:
            verdict = (
                "is not possible, but should be" if possible else "is possible, but must not be"
            )
            exam.fail(f"{doing} {verdict}", "look at the precondition")
        if possible and (got := successor(state, action, STEP, problem)) != (
            right := _after(state)
        ):
            faults = [f"{_written(got - right)} true"] * bool(got - right)
            faults += [f"{_written(right - got)} false"] * bool(right - got)
            exam.fail(f"{doing} wrongly leaves {' and '.join(faults)}", "look at the effect")


def _count_brackets(action: str) -> None:
    """The parser would blame a bracket of the domain, which the student never sees."""
    code = "".join(line.partition(";")[0] for line in action.splitlines())
    opened, closed = code.count("("), code.count(")")
    if opened != closed:
        raise InputError(f"the action opens {opened} brackets and closes {closed}")


def _states() -> Iterator[frozenset[Atom]]:
    """Every state over the facts that matter, those with all that is needed coming first."""
    for missing in (0, 1, 2, 3):
        for needs in combinations(NEEDS, len(NEEDS) - missing):
            for size in range(len(OTHERS) + 1):
                yield from (frozenset([*needs, *others]) for others in combinations(OTHERS, size))


def _after(state: frozenset[Atom]) -> frozenset[Atom]:
    raised = {("down", other) for other in ("far", "spare") if ("tied", "near", other) in state}
    return state - raised - {("has", "iron")} | {("down", "near")}


def _written(state: State) -> str:
    return " ".join(f"({' '.join(atom)})" for atom in sorted(state)) or "where nothing is true"
