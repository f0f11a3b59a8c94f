"""Checks for writing sentences, for truth in a model, and for entailment."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import pairwise
from random import Random
from typing import Any

from sympy import And, Atom, Basic, Equivalent, Implies, Not, Or, lambdify, symbols

from kb_agent.checks.ex2 import answers, truth
from kb_agent.checks.ex2.truth import CONNECTIVES, READY_MADE, A, B, C, D
from kb_agent.checks.exam import Exam, check
from kb_agent.logic import implies

_SUBSTITUTION = (Basic.subs, Basic.xreplace, Atom.xreplace, Basic.replace, lambdify)


@check
def check_sentences(exam: Exam, *functions: Callable[[], Any]) -> None:
    """The four sentences of step 1, in order, mean what their English does."""
    exam.forbidden = (answers,)
    hints = (
        "both pits are ruled out, not just one of them.",
        "which one is the condition? It goes before the >>.",
        '"exactly when" goes both ways.',
        "| is also true when both sides are.",
    )
    for function, meaning, hint in zip(functions, answers.meanings(), hints, strict=True):
        doing = f"{getattr(function, '__name__', 'the function')}()"
        truth.insist_on_meaning(exam, doing, exam.call(doing, function), meaning, hint)


@check
def check_holds(exam: Exam, holds: Callable[[Any, answers.Model], object]) -> None:
    """holds(sentence, model) is the sentence's truth value."""
    exam.forbidden = READY_MADE + _SUBSTITUTION
    small = [A, ~A, A & B, A | B, A >> B, B >> A, Equivalent(A, B), A & B & C, A | B | C, ~(A & B)]
    many = symbols("X:9")
    deep = reduce(lambda inner, kind: kind(A, ~inner), [Implies, Equivalent] * 8, B)
    cases = truth.sentences(exam, CONNECTIVES, small, 6)
    for sentence in cases + exam.once([*truth.stacked(CONNECTIVES), deep, And(*many), Or(*many)]):
        _holds_in(exam, holds, sentence, truth.models(sentence))
    for kinds in exam.once([(And, Or), (Implies,), CONNECTIVES]):
        for sentence, rest in truth.buried(A >> B, kinds):
            _holds_in(exam, holds, sentence, (model | rest for model in truth.models(A, B)))


def _holds_in(
    exam: Exam, holds: Callable[..., object], sentence: Any, models: Iterable[answers.Model]
) -> None:
    hint = f"look at your case for {type(sentence).__name__}. "
    if isinstance(sentence, Not):
        hint += "Its part may be a whole sentence. To turn True into False use `not`, not ~."
    else:
        hint += f"It has {len(sentence.args)} parts here, and each may be a whole sentence."
    written = str(sentence)  # once: sympy is slow to print
    given: answers.Model = {}  # one dict, as a caller may change a model and ask again
    for number, model in enumerate(models):
        turned = dict(reversed(model.items())) if number % 2 else model  # nor has it any order
        for symbol in turned:
            given.pop(symbol, None)
        given.update(turned)
        doing = f"holds({written}, {truth.in_words(turned)})"
        got = exam.call(doing, holds, sentence, given)
        exam.expect(doing, got, answers.holds(sentence, model), hint if sentence.args else "")


@check
def check_entails(exam: Exam, tt_entails: Callable[[Any, Any], object]) -> None:
    """tt_entails(kb, query) is whether the query holds in every model of kb."""
    exam.seconds, exam.forbidden = 10, READY_MADE + _SUBSTITUTION
    small = [(A, A), (A, ~A), (A, B), (A & B, A), (A | B, A), (A, A | B), (A & ~A, B)]
    small += [(A & (A >> B), B), (B & (A >> B), A), (~B & (A >> B), ~A), (~A, ~A & B)]
    small += [((A | B) & ~A & ~B & (C | D), C), (A & (A >> B) & (B >> C) & (C >> D), D)]
    small += [(A, B | ~B), ((A | B) & (A >> C) & (B >> C), C), (A & ~A, A), (A | ~A, A)]
    drawn = list(pairwise(truth.sentences(exam, CONNECTIVES, [], 20)))

    def test() -> None:
        for kb, query in [
            *small,
            *drawn,
            *((kb, kb | query) for kb, query in drawn[:3]),
            *exam.once(_large_questions()),
        ]:
            doing = f"tt_entails({kb}, {query})"
            more = query.free_symbols - kb.free_symbols
            hint = (
                "the query has a symbol that kb lacks: take the symbols of both sentences."
                * bool(more)
            )
            got = exam.call(doing, tt_entails, kb, query, hint=hint)
            exam.expect(doing, got, *_verdict(kb, query))

    exam.with_stand_ins(tt_entails, test, holds=answers.holds)


def _large_questions() -> Iterator[tuple[Any, Any]]:
    """In all but the last two, just one of the 4,096 models makes kb true and the query false."""
    wide, rng = symbols("X:12"), Random("rows")
    yield And(*wide[1:]), ~wide[0]
    yield ~wide[0], Or(*wide[1:])
    for told in [*range(1, 12), *range(2, 11)]:
        row = [rng.choice((symbol, ~symbol)) for symbol in rng.sample(wide, 12)]
        yield And(*row[:told]), Or(*map(Not, row[told:]))
    yield And(Or(*wide[:3]), *wide[3:]), Or(*wide[:3])
    yield And(wide[0], *map(Implies, wide, wide[1:])), wide[-1]


def _verdict(kb: Any, query: Any) -> tuple[bool, str]:
    if (model := answers.countermodel(implies(kb, query))) is not None:
        return False, f"in {truth.in_words(model)}, kb is true and the query is false."
    return True, "no model makes kb true and the query false. Those where kb is false do not count."
