"""The cave's symbols, and checks for its axioms and for what is safe."""

from collections.abc import Callable
from typing import Any

from sympy import Equivalent, Or, Symbol

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex2 import truth
from kb_agent.checks.exam import Exam, check
from kb_agent.logic import KnowledgeBase
from kb_agent.wumpus import CaveKnowledge, Percept, Square, axioms
from kb_agent.wumpus.grid import beside, squares

Visits = list[tuple[Square, Percept]]
SIZE = (4, 4)


def pit(square: Square) -> Any:
    """There is a pit in the square: P12 for (1, 2)."""
    return _symbol("P", square)


def wumpus(square: Square) -> Any:
    """The Wumpus is in the square."""
    return _symbol("W", square)


def breeze(square: Square) -> Any:
    """The square is breezy."""
    return _symbol("B", square)


def stench(square: Square) -> Any:
    """The square is smelly."""
    return _symbol("S", square)


@check
def check_axioms(exam: Exam, breeze_axiom: Any, stench_axiom: Any) -> None:
    """Each axiom says that a percept is there exactly when its cause is near."""
    places = [(1, 1), (2, 1), (2, 2), *(rng.choice(squares(SIZE)) for rng in exam.draws(0, 2))]
    both_ways = "the axiom must go both ways: a {} means a {} near, and none means none."
    for name, theirs, right, hint in (
        ("breeze", breeze_axiom, right_breeze, both_ways.format("breeze", "pit")),
        (
            "stench",
            stench_axiom,
            right_stench,
            both_ways.format("stench", "Wumpus") + " The Wumpus's own square smells too.",
        ),
    ):
        for square in places:
            doing = f"{name}_axiom({square}, {around(square)})"
            got = exam.call(doing, theirs, square, around(square), forbid=READY_MADE)
            truth.insist_on_meaning(exam, doing, got, right(square, around(square)), hint)


@check
def check_is_safe(exam: Exam, is_safe: Callable[[KnowledgeBase, Square], object]) -> None:
    """is_safe(kb, square) is whether kb entails that it has neither a pit nor the Wumpus."""
    for square in [(1, 2), *(rng.choice(squares(SIZE)) for rng in exam.draws(1, 2))]:
        p, w, b = pit(square), wumpus(square), breeze((1, 1))
        for told, expected, hint in (
            ([~p, ~w], True, "ask about the square that you are given."),
            ([], False, "not knowing of a danger is not the same as knowing that there is none."),
            ([~p], False, "the Wumpus must be ruled out too."),
            ([~w], False, "a pit must be ruled out too."),
            ([p, ~w], False, "ruling out one danger is not enough."),
            ([p >> b, ~b, ~w], True, "ask what the knowledge base entails, not what it was told."),
        ):
            doing = f"having told kb {told or 'nothing'}, is_safe(kb, {square})"
            got = exam.call(doing, is_safe, KnowledgeBase(*told), square, forbid=READY_MADE)
            exam.expect(doing, got, expected, hint)


def around(square: Square) -> list[Square]:
    return [near for near in beside(square) if near in squares(SIZE)]


def _symbol(letter: str, square: Square) -> Any:
    x, y = square
    return Symbol(f"{letter}{x}{y}" if max(x, y) < 10 else f"{letter}{x}_{y}")


def right_breeze(square: Square, neighbors: list[Square]) -> Any:
    return Equivalent(breeze(square), Or(*map(pit, neighbors)))


def right_stench(square: Square, neighbors: list[Square]) -> Any:
    return Equivalent(stench(square), Or(*map(wumpus, [square, *neighbors])))


def right_safe(kb: KnowledgeBase, square: Square) -> bool:
    return kb.entails(~pit(square) & ~wumpus(square))


STAND_INS = {"breeze_axiom": right_breeze, "stench_axiom": right_stench, "is_safe": right_safe}
_ASKING = [f for name, f in vars(CaveKnowledge).items() if name.startswith(("is_", "has_", "rule"))]
READY_MADE = (*STAND_INS.values(), Evidence, axioms, *_ASKING)
