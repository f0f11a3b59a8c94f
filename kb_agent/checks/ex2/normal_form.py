"""Checks for the three steps to conjunctive normal form. Each must keep a sentence's meaning."""

from collections.abc import Callable, Iterator
from typing import Any

from sympy import And, Equivalent, Implies, Not, Or, Symbol, symbols

from kb_agent.checks.ex2 import truth
from kb_agent.checks.ex2.truth import CONNECTIVES, READY_MADE, A, B, C, D
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import show

Rewrite = Callable[[Any], Any]
_MANY = symbols("X:9")


@check
def check_eliminate(exam: Exam, eliminate: Rewrite) -> None:
    """No Implies or Equivalent is left."""
    small = [A, A & ~B, A >> B, Equivalent(A, B), ~(A >> B), A >> (B >> C), (A >> B) >> C]
    cases = truth.sentences(exam, CONNECTIVES, [*small, Equivalent(A, B >> C)], 6)
    cases += exam.once(truth.stacked(CONNECTIVES))
    cases += [
        And(*_MANY[1:], A >> B),
        Or(*_MANY[1:], A >> B),
        truth.nested(15, Implies, Not, Implies, Or, Equivalent),
    ]
    cases += [truth.nested(32, Implies, Not, Implies, Or), truth.nested(32, Implies)]
    cases += exam.once(_hard_to_find([A >> B, Equivalent(A, B)], (And, Or, Not), Implies))
    hint = "A >> B is ~A | B, and Equivalent(A, B) is that in both directions."
    _rewrites(exam, eliminate, cases, hint, _is_arrow, "has an arrow")


@check
def check_move_not(exam: Exam, move_not: Rewrite) -> None:
    """Not is left only on symbols."""
    small = [A, ~A, A | ~B, ~(A & B), ~(A | B), ~(A & B & C), C | ~(A & B), ~(A & (B | C))]
    small += [~(A & ~A & B), ~(A | ~A | B)]
    cases = truth.sentences(exam, (And, Or, Not), small, 12)
    cases += exam.once(truth.stacked((And, Or, Not)))
    cases += [~And(*_MANY), ~Or(*_MANY), ~truth.nested(31, And, Or), truth.nested(32, And, Or, Not)]
    cases += exam.once(_hard_to_find([~(A & B), ~(A | B)], (And, Or), lambda x, y: ~(x | y)))
    hint = "as a ~ moves inside, & and | change places, and every part is negated."
    _rewrites(exam, move_not, cases, hint, _is_outer_not, "has a ~ that is not on a symbol")


@check
def check_distribute(exam: Exam, distribute: Rewrite) -> None:
    """No And is left inside an Or."""
    small = [A, ~A | B, A & (B | C), A | (B & C), A | B | (C & D), (A & B) | (C & D)]
    small += [D & (A | (B & C)), A | (B & (C | (~A & D))), A | (B & C & D)]
    small += [(A & B) | (~A & ~B), (A & ~B) | (B & ~C) | (C & ~A), (A & B) | (A & ~B)]
    small += [(A & ~A) | (B & C), (A | ~A | B) & (C | (A & D))]
    cases = truth.sentences(exam, (And, Or), small, 24)
    cases += exam.once(truth.stacked((And, Or)))
    cases += [
        (A & B) | (C & D) | (~A & ~C) | ~B,
        Or(*_MANY[1:], A & B),
        A | And(*_MANY),
        truth.nested(32, And, Or),
        Or(*(And(*symbols(f"{letter}:4")) for letter in "WXYZ")),  # 256 clauses
        truth.wide(Or, And, 8),  # as many
        Or(*(And(A, B, C, each) for each in _MANY[:5])),  # 1,024 ways to pick, but fewer clauses
        truth.wide(And, lambda x, y: x | (y & A)),
    ]
    hint = "A | (B & C) is (A | B) & (A | C)."
    _rewrites(exam, distribute, cases, hint, _has_and_in_or, "has an & inside an |")


def _hard_to_find(
    cores: list[Any], kinds: tuple[Any, ...], part: Callable[..., Any]
) -> Iterator[Any]:
    """Sentences whose work lies far below the top, or in every one of many parts."""
    yield from (sentence for core in cores for sentence, _ in truth.buried(core, kinds))
    yield from (truth.wide(And, part), truth.wide(Or, part))


def _rewrites(
    exam: Exam,
    rewrite: Rewrite,
    cases: list[Any],
    hint: str,
    is_left_over: Callable[[Any], bool],
    flaw: str,
) -> None:
    exam.seconds, exam.forbidden = 10, READY_MADE
    for sentence in cases:
        doing = f"{getattr(rewrite, '__name__', 'the function')}({sentence})"
        got = exam.call(doing, rewrite, sentence)
        truth.insist_on_meaning(exam, doing, got, sentence, hint)
        if any(_is_arrow(part) or is_left_over(part) for part in truth.parts(got)):
            again = "rewrite the parts too, by calling the function on them."
            exam.fail(f"{doing} gave {show(got)}, which still {flaw}", again)


def _is_arrow(part: Any) -> bool:
    return isinstance(part, Implies | Equivalent)


def _is_outer_not(part: Any) -> bool:
    return isinstance(part, Not) and not isinstance(part.args[0], Symbol)


def _has_and_in_or(part: Any) -> bool:
    inner = isinstance(part, Or) and any(isinstance(each, And) for each in part.args)
    return inner or _is_outer_not(part)
