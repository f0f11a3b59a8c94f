"""Sentences of sympy's: making them for a test, and judging them by their meaning."""

import random
from collections.abc import Callable, Iterator
from itertools import cycle, product
from typing import Any

import pysat
import pysolvers
from sympy import And, Equivalent, Implies, Not, Or, preorder_traversal, symbols
from sympy.assumptions import cnf
from sympy.logic import algorithms, boolalg, inference
from sympy.logic.boolalg import Boolean, BooleanAtom

from kb_agent import logic
from kb_agent.checks.ex2 import answers
from kb_agent.checks.ex2.answers import Model
from kb_agent.checks.exam import Exam
from kb_agent.checks.wording import NO_RETURN, show

A, B, C, D = symbols("A B C D")
CONNECTIVES = (And, Or, Not, Implies, Equivalent)
READY_MADE = (
    *(answers, logic, "kb_agent.problems.", pysat, pysolvers, inference, algorithms, cnf),
    *(f for name, f in vars(boolalg).items() if name.startswith(("to_", "distribute_"))),
    *(boolalg.truth_table, boolalg.simplify_logic, boolalg.eliminate_implications),
    *(kind.to_nnf for kind in CONNECTIVES),
)


def models(*sentences: Any) -> Iterator[Model]:
    """Every model of the sentences' symbols, those with the fewest true ones first."""
    names = sorted({name for each in sentences for name in each.free_symbols}, key=str)
    for values in sorted(product((False, True), repeat=len(names)), key=sum):
        yield dict(zip(names, values, strict=True))


def in_words(model: Model) -> str:
    """A model as a student would type it."""
    return "{" + ", ".join(f"{name.name}: {value}" for name, value in model.items()) + "}"


def insist_on_meaning(exam: Exam, doing: str, got: Any, right: Any, hint: str) -> None:
    """Fail unless `got` is a sentence that is true in just the same models as `right`."""
    if not isinstance(got, Boolean):
        operators = "join sentences with & | ~ >> and Equivalent, not with `and`, `or`, `not`, ==."
        exam.fail(
            f"{doing} gave {show(got)}, not a sentence", operators if got is not None else NO_RETURN
        )
    if (model := answers.countermodel(logic.iff(got, right))) is not None:
        value = answers.holds(got, dict.fromkeys(got.free_symbols, False) | model)
        exam.fail(
            f"{doing} gave {show(got)}\nThat is {str(value).lower()} in the model "
            f"{in_words(model)}, where it should be {str(not value).lower()}.",
            hint,
        )


def sentences(exam: Exam, kinds: tuple[Any, ...], small: list[Any], count: int) -> list[Any]:
    """The `small` sentences and some random ones, made with `kinds`, the shortest first."""
    drawn = (_random_sentence(rng, kinds, 3) for rng in exam.draws(count, count))
    return small + sorted(filter(_is_plain, drawn), key=lambda each: len(list(parts(each))))


def stacked(kinds: tuple[Any, ...]) -> list[Any]:
    """Each of the kinds inside each, on either side and on both, and then inside each again."""

    def join(kind: Any, *sides: Any) -> Any:
        return Not(sides[-1]) if kind is Not else kind(*sides)

    found = []
    for outer, inner in product(kinds, repeat=2):
        left, right = join(inner, A, B), join(inner, C, D)
        found += [join(outer, A, right), join(outer, left, C), join(outer, left, right)]
    for x, y, z in product(kinds, repeat=3):
        below = join(y, B, join(z, C, D))
        found += [join(x, A, below), join(x, below, A)]
    return list(dict.fromkeys(found))


def nested(depth: int, *kinds: Any) -> Any:
    """A sentence of that depth, with the `kinds` in turn and a new symbol at each level."""
    sentence, *others = symbols(f"X:{depth + 1}")
    for kind, symbol in zip(cycle(kinds), others):
        sentence = kind(sentence) if kind is Not else kind(symbol, sentence)
    return sentence


def buried(core: Any, kinds: tuple[Any, ...]) -> Iterator[tuple[Any, Model]]:
    """The `core` at several depths, and values for the new symbols that let it decide the whole."""
    rng = random.Random(str(core))
    for depth in (3, 4, 6, 9, 14, 21, 30):
        sentence, model = core, {}
        for symbol in symbols(f"P1:{depth + 1}"):
            kind, sides = rng.choice(kinds), rng.sample([symbol, sentence], 2)
            if kind is Not:
                sentence = Not(sentence)
            else:
                model[symbol] = kind is And or (kind is Implies and sides[0] is symbol)
                sentence = kind(*sides)
        yield sentence, model


def wide(outer: Any, inner: Callable[[Any, Any], Any], count: int = 9) -> Any:
    """An And or an Or, each of whose parts is made from two symbols of its own."""
    return outer(*map(inner, symbols(f"X:{count}"), symbols(f"Y:{count}")))


def parts(sentence: Any) -> Iterator[Any]:
    """A sentence, and all the sentences inside it."""
    yield from preorder_traversal(sentence)


def _random_sentence(rng: random.Random, kinds: tuple[Any, ...], depth: int) -> Any:
    if depth == 0 or (depth == 1 and rng.random() < 0.5):
        symbol = rng.choice([A, B, C, D])
        return ~symbol if rng.random() < 0.3 else symbol
    kind = rng.choice(kinds)
    return kind(*(_random_sentence(rng, kinds, depth - 1) for _ in range(1 if kind is Not else 2)))


def _is_plain(sentence: Any) -> bool:
    """sympy turns the likes of A >> A into a constant, which the lesson does not deal with."""
    return not any(isinstance(part, BooleanAtom) for part in parts(sentence))
