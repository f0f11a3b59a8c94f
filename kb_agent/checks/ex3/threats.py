"""Orderings, threats and their resolutions, on plans that are plain data."""

from collections.abc import Callable, Collection
from copy import deepcopy
from itertools import combinations, pairwise, product
from random import Random
from typing import Any, NamedTuple

from kb_agent import planning
from kb_agent.checks import Exam, check, show
from kb_agent.checks.ex3 import answers
from kb_agent.checks.ex3.answers import Link, Pair
from kb_agent.drawing import Box, Drawing, Edge, draw_graph

Deletes = dict[str, list[str]]
LIBRARY = planning, answers, "networkx."


class Name(str):
    """Equal to a name, but another object, as one that is worked out at run time would be."""


class Case(NamedTuple):
    """A partial plan, and what to suggest if an answer about it is wrong."""

    deletes: Deletes
    links: list[Link]
    orderings: list[Pair]
    hint: str = ""


def _pairs(text: str) -> list[Pair]:
    return [(a, b) for a, b in map(list, text.split())]


def _threatened(orderings: str, hint: str, **deletes: list[str]) -> Case:
    """A plan with the link (A, p, B)."""
    pairs = _pairs(orderings)
    steps: Deletes = {step: [] for pair in pairs for step in pair}
    return Case(steps | deletes, [("A", "p", "B")], pairs, hint)


CHAIN = "one step may precede another by way of others: use precedes()"
ORDERS = (
    ("AB", "a pair (a, b) puts a before b, and no step is before itself"),
    ("AB BC", "a step also precedes whatever its followers precede"),
    ("CD BC AB", "a chain may be of any length, and its pairs in any order"),
    ("AB AC CD", "try every step that follows, not only the first"),
)
# Twenty steps in a row, from C on, with their pairs out of order.
LONG = " ".join(sorted(map("".join, pairwise("CDEFGHIJKLMNOPQRSTUV")), key=lambda p: ord(p[0]) % 3))
PLANS = (
    _threatened("AB", "C deletes p, and nothing keeps it from coming between A and B", C=["p"]),
    _threatened("AB", "a step threatens only the links whose fact it deletes", C=["q"]),
    _threatened("AB", "a consumer may use up its own fact", B=["p"]),
    _threatened("AB CA", "a step that must come before the producer is no threat", C=["p"]),
    _threatened("AB BC", "a step that must come after the consumer is no threat", C=["p"]),
    _threatened("AB CD DA", CHAIN, C=["p"]),
    _threatened("AB BD DC", CHAIN, C=["p"]),
    _threatened("AB AC", "C is after the producer, so it cannot be put before it", C=["p"]),
    _threatened("AB CB", "C is before the consumer, so it cannot be put after it", C=["p"]),
    _threatened("AB AD DC CE EB", CHAIN, C=["p"]),
    _threatened(f"AB {LONG} VA", CHAIN, C=["p"]),
    _threatened(f"AB BC {LONG}", CHAIN, V=["p"]),
    _threatened(f"AB AC {LONG}", CHAIN, V=["p"]),
    _threatened(f"AB {LONG} VB", CHAIN, C=["p"]),
    _threatened("AB", "one link may have several threats", C=["p"], D=["q", "p"]),
)


def draw_partial_plan(deletes: Deletes, links: list[Link], orderings: Collection[Pair]) -> Drawing:
    """Solid arrows are causal links, and dashed ones are the other orderings."""
    boxes = {
        step: Box(
            step, "deletes " + ", ".join(facts) if facts else "", tone="bad" if facts else "good"
        )
        for step, facts in deletes.items()
    }
    linked = {(producer, consumer) for producer, _, consumer in links}
    edges = [Edge(producer, consumer, fact) for producer, fact, consumer in links]
    for a, b in dict.fromkeys(orderings):
        if (a, b) not in linked and not any(
            answers.precedes(c, b, orderings) for x, c in orderings if x == a
        ):
            edges.append(Edge(a, b, dashed=True))
    return draw_graph(boxes, edges, direction="right")


@check
def check_precedes(exam: Exam, precedes: Callable[..., Any]) -> None:
    """It follows orderings through any number of steps."""
    cases = [(_pairs(text), hint) for text, hint in ORDERS]
    cases += [(_random_case(rng).orderings, "") for rng in exam.draws(5, 20)]
    cases += [(_pairs(LONG), "a chain may be of any length")]
    for orderings, hint in cases:
        steps = sorted({step for pair in orderings for step in pair})
        for a, b in product(steps if len(steps) < 9 else "CLV", repeat=2):
            doing = f"precedes({a!r}, {b!r}, {orderings})"
            got = exam.call(doing, precedes, Name(a), Name(b), list(orderings), forbid=LIBRARY)
            exam.expect(doing, got, answers.precedes(a, b, orderings), hint)


@check
def check_threats(exam: Exam, find_threats: Callable[..., Any]) -> None:
    """It finds every threat, and nothing else."""
    own = _threatened("AB", "a producer is no threat to its own link", A=["p"])

    def test() -> None:
        for case in (*PLANS, own, *map(_random_case, exam.draws(20, 60))):
            doing = "find_threats({}, {}, {})".format(*case)
            got = exam.call(doing, find_threats, *deepcopy(case[:3]), forbid=LIBRARY)
            _expect_each(exam, doing, got, answers.threats(*case[:3]), case)

    exam.with_stand_ins(find_threats, test, precedes=answers.precedes)


@check
def check_resolutions(exam: Exam, resolutions: Callable[..., Any]) -> None:
    """It offers demotion and promotion, unless they would make a cycle."""

    def test() -> None:
        for case in (*PLANS, *map(_random_case, exam.draws(20, 60))):
            for step, link in answers.threats(*case[:3]):
                doing = f"resolutions({step!r}, {link}, {case.orderings})"
                got = exam.call(
                    doing, resolutions, step, link, list(case.orderings), forbid=LIBRARY
                )
                allowed = answers.resolutions(step, link, case.orderings)
                hint = "the step goes before the producer, or after the consumer"
                blocked = case.hint if len(allowed) < 2 else hint
                _expect_each(exam, doing, got, allowed, case._replace(hint=blocked))

    exam.with_stand_ins(resolutions, test, precedes=answers.precedes)


def as_tuple(item: object) -> object:
    """A pair or a link may be written as a list, and so may the link inside a pair."""
    if not isinstance(item, list | tuple):
        return item
    return tuple(tuple(part) if isinstance(part, list) else part for part in item)


def _expect_each(exam: Exam, doing: str, got: object, expected: list[Any], case: Case) -> None:
    """The same items, in any order."""
    listed = isinstance(got, list | set | tuple) and sorted(map(as_tuple, got), key=repr)
    if listed != sorted(expected, key=repr):
        message = f"{doing} gave {show(got)}, expected {show(expected)}"
        hint = "return the list, even when it is empty" if got is None else case.hint
        exam.fail(message, hint, draw_partial_plan(*case[:3]))


def _random_case(rng: Random) -> Case:
    steps = rng.sample("ABCDEF", rng.randint(4, 6))
    orderings = rng.sample(list(combinations(steps, 2)), rng.randint(2, 5))
    links = [(a, rng.choice("pq"), b) for a, b in orderings[:2]]
    deletes = {
        step: [f for f in "pq" if rng.random() < 0.4 and (step, f) not in (k[:2] for k in links)]
        for step in sorted(steps)
    }
    return Case(deletes, links, orderings)
