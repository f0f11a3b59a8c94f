"""Checks for resolution, and for the examples that show where rules of inference fall short."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any

from kb_agent.checks.ex5 import answers
from kb_agent.checks.ex5.answers import READY_MADE, is_tautology
from kb_agent.checks.ex5.clauses import (
    Clause,
    clauses_of,
    entails,
    is_satisfiable,
    opposite,
    symbols_in,
    typed,
)
from kb_agent.checks.ex5.pictures import draw_proof, is_tree
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import NO_RETURN, show

_PAIRS = (
    *("A B, ~A C", "~A B, A C", "A, ~A", "A, B", "A, A", "A B, ~A B", "A, ~A B", "Ice, ~Ice Wet"),
    *("A B, ~A ~B", "A B C, ~A ~B D", "A ~A, ~A B", "A B, ~A A", "A ~A B, ~A", "A, ", "A ~A, A ~A"),
)
_PROBLEMS = (
    *("A, ~A", "A", "", "A, ", "A, A, ~A", "A, ~A B", "A, ~A B, ~B", "A B, ~A ~B", "A ~A, ~A"),
    *("~A B, ~B A", "~A B, ~B C, ~C A, A", "~C D, ~B C, ~A B, A, ~D"),
    "A B, A ~B, ~A B, ~A ~B",
    *("A, ~A, B", "B, A, ~A"),  # a contradiction that the last clause, or the first, has no part in
    "C, A B, A ~B, ~A B, ~A ~B, D",  # nor has any unit clause
    "C D, A B, A ~B, ~A B, ~A ~B, ~C ~E",
    ", ".join(["X0", *(f"~X{n} X{n + 1}" for n in range(11)), "~X11"]),  # many symbols
    "A B, ~B C, A ~C, ~A D, ~D B, ~A ~B",  # at first, no resolvent is shorter than its parents
    "A B C D E F, ~A, ~B, ~C, ~D, ~E, ~F",  # long resolvents, and six rounds
    "A B C D E F, ~A, ~B, ~C, ~D, ~E",
    *(", ".join(map(" ".join, product(*((x, f"~{x}") for x in xs)))) for xs in ("ABC", "ABCD")),
)
# Every refutation of these has a clause that is longer than any of them. Four symbols cannot do so.
_WIDENING = clauses_of(
    "~C D ~E, B ~C ~E, A B ~C, B D ~E, ~B C ~D, A ~C ~E, B ~C D, ~A ~D E, ~B ~D E, ~B C E, "
    "~A ~B ~D, A ~C D, ~A C ~D, A D ~E, ~A C E, A B D, ~A ~B C, A B ~E, ~A ~B E, C ~D E"
)
_MOST_SYMBOLS = 5  # in a student's example


@check
def check_resolvents(exam: Exam, resolvents: Callable[[Clause, Clause], Any]) -> None:
    """It gives each clause that cancels one pair of opposite literals, but for tautologies."""
    exam.forbidden = READY_MADE
    drawn = [[_random_clause(rng), _random_clause(rng)] for rng in exam.draws(20, 40)]
    for a, b in [*map(clauses_of, _PAIRS), *drawn]:
        doing, right = f"resolvents({typed(a)}, {typed(b)})", answers.resolvents(a, b)
        got = exam.call(doing, resolvents, a, b)
        if not isinstance(got, set | frozenset | list) or not all(map(_is_clause, got)):
            hint = NO_RETURN if got is None else "each clause in it is a frozenset of literals."
            exam.fail(f"{doing} gave {typed(got)}, not a set of clauses", hint)
        hint = ""
        if any(not entails([a, b], each) for each in got):
            hint = (
                "that does not follow. Cancel one pair, and take each literal out of its own side."
            )
        elif any(map(is_tautology, got)):
            hint = "leave out a clause that has a literal and its opposite."
        if {*got} != right:
            exam.fail(f"{doing} gave {typed({*got})}, expected {typed(right)}", hint)


@check
def check_refute(exam: Exam, refute: Callable[[list[Clause]], Any]) -> None:
    """It gives a resolution proof of the empty clause just when the clauses have no model."""
    exam.forbidden = READY_MADE
    problems = [[], *map(clauses_of, _PROBLEMS)]
    for rng in exam.draws(30, 20):
        problems.append([_random_clause(rng) for _ in range(rng.randint(4, 10))])

    def test() -> None:
        for clauses in problems + exam.once([_WIDENING]):
            exam.seconds = 60 if clauses is _WIDENING else 5
            doing, satisfiable = f"refute({typed(clauses)})", is_satisfiable(clauses)
            got = exam.call(doing, refute, clauses[:])
            if got is None and not satisfiable:
                exam.fail(f"{doing} gave None, but no model satisfies these clauses")
            if got is not None and not is_tree(got):
                hint = "a proof is (clause, [two proofs]), or (clause, []) for one that was given."
                exam.fail(f"{doing} gave {show(got)}, which is neither None nor a proof", hint)
            if got is not None and (flaw := _flaw(got, clauses)):
                exam.fail(f"{doing} gave a proof in which {flaw}", picture=draw_proof(got))

    exam.with_stand_ins(refute, test, resolvents=answers.resolvents)


@check
def check_witnesses(
    exam: Exam, greedy: Callable[[], Any], timid: Callable[[], Any], unreached: Callable[[], Any]
) -> None:
    """Three examples: of an unsound rule, an incomplete one, and what resolution never derives."""
    doing, clauses = _example(exam, "too_greedy()", greedy)
    if len(clauses) != 2:
        exam.fail(f"{doing}, but the rule takes two clauses")
    a, b = clauses
    result = frozenset(
        x for one, other in ((a, b), (b, a)) for x in one if opposite(x) not in other
    )
    if entails(clauses, result):
        exam.fail(f"{doing}. The greedy rule makes {typed(result)} of them, and that does follow")

    doing, clauses = _example(exam, "too_timid()", timid)
    if is_satisfiable(clauses):
        exam.fail(f"{doing}. These have a model, so there is nothing to refute")
    if answers.units_refute(clauses):
        exam.fail(f"{doing}. Unit resolution does reach the empty clause from these")

    doing, clauses = _example(exam, "out_of_reach()", unreached)
    if len(clauses) < 2 or is_tautology(clauses[-1]):
        exam.fail(f"{doing}. It needs a premise or more, and then a goal that is no tautology")
    *premises, goal = clauses
    if not entails(premises, goal):
        exam.fail(f"{doing}. The last clause does not follow from the others")
    if answers.is_derived(goal, premises):
        exam.fail(f"{doing}. Resolution does reach the last clause from the others")


def _example(exam: Exam, doing: str, function: Callable[[], Any]) -> tuple[str, list[Clause]]:
    got = exam.call(doing, function)
    if not isinstance(got, list | tuple) or not all(map(_is_clause, got)):
        exam.fail(f"{doing} gave {show(got)}, not a list of clauses", NO_RETURN * (got is None))
    doing += f" gave {typed([*got])}"
    if len(symbols_in(got)) > _MOST_SYMBOLS:
        exam.fail(f"{doing}, with more than {_MOST_SYMBOLS} symbols. A far smaller example exists")
    return doing, [*got]


def _flaw(proof: Any, clauses: list[Clause]) -> str | None:
    if proof[0] != frozenset():
        return f"the root is {typed(proof[0])}, not the empty clause"
    waiting = [proof]
    for label, parts in waiting:
        parents = [part[0] for part in parts]
        if not all(map(_is_clause, parents)) or len(parts) not in (0, 2):
            return f"{typed(label)} rests on {typed(parents)}, not on two clauses or on none"
        if not parts and label not in clauses:
            return f"{typed(label)} rests on nothing, but was not given"
        if parts and label not in answers.cancellings(*parents):
            return f"{typed(label)} is no resolvent of {typed(parents)}"
        waiting += parts
    return None


def _is_clause(value: object) -> bool:
    return isinstance(value, frozenset) and all(
        isinstance(each, str) and each.removeprefix("~").isidentifier() for each in value
    )


def _random_clause(rng: Random) -> Clause:
    return frozenset(
        rng.choice(("", "~")) + x for x in rng.sample("ABCD", rng.choice((1, 2, 2, 3)))
    )
