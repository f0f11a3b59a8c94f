"""Checks for the cave's axioms, and for what is safe."""

from collections.abc import Callable
from typing import Any

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex2 import answers, truth
from kb_agent.checks.ex2.symbols import SIZE, around, breeze, pit, wumpus
from kb_agent.checks.exam import Exam, check
from kb_agent.logic import KnowledgeBase
from kb_agent.wumpus import CaveKnowledge, Square, axioms, wumpus_count
from kb_agent.wumpus.grid import squares

_ASKING = ("is_", "has_", "rules_", "live_")
READY_MADE = (
    *(answers, Evidence, axioms, wumpus_count, "kb_agent.problems."),
    *(method for name, method in vars(CaveKnowledge).items() if name.startswith(_ASKING)),
)


@check
def check_axioms(exam: Exam, breeze_axiom: Any, stench_axiom: Any) -> None:
    """Each axiom says that a percept is there exactly when its cause is near."""
    exam.forbidden = READY_MADE
    places = [(1, 1), (2, 1), (2, 2), *(rng.choice(squares(SIZE)) for rng in exam.draws(0, 2))]
    both_ways = "the axiom must go both ways: a {} means a {} near, and none means none."
    for name, theirs, right, hint in (
        ("breeze", breeze_axiom, answers.breeze_axiom, both_ways.format("breeze", "pit")),
        (
            "stench",
            stench_axiom,
            answers.stench_axiom,
            both_ways.format("stench", "Wumpus") + " The Wumpus's own square smells too.",
        ),
    ):
        for square in places:
            doing = f"{name}_axiom({square}, {around(square)})"
            got = exam.call(doing, theirs, square, around(square))
            truth.insist_on_meaning(exam, doing, got, right(square, around(square)), hint)


@check
def check_is_safe(exam: Exam, is_safe: Callable[[KnowledgeBase, Square], object]) -> None:
    """is_safe(kb, square) is whether kb entails that it has neither a pit nor the Wumpus."""
    exam.forbidden = READY_MADE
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
            got = exam.call(doing, is_safe, KnowledgeBase(*told), square)
            exam.expect(doing, got, expected, hint)
