"""Checks a derivation with nothing of the library's but its sentence trees."""

from itertools import product

from kb_agent.logic import Symbol
from kb_agent.logic.builders import sentence


def values(sentence, model):
    """The values that a sentence may have, as far as a partial model shows part by part."""
    sentence = sentence.plain()
    if isinstance(sentence, Symbol):
        return {model[sentence.name]} if sentence.name in model else {False, True}
    parts = [values(part, model) for part in sentence.operands]
    if sentence.connective == "=>":
        return {not a or b for a, b in product(*parts)}
    size, bound = len(parts), sentence.bound
    holds = {
        "~": lambda n: n == 0,
        "&": lambda n: n == size,
        "|": lambda n: n > 0,
        "^": lambda n: n % 2 == 1,
        "<=>": lambda n: n != 1,
        "at_most": lambda n: n <= bound,
        "at_least": lambda n: n >= bound,
        "exactly": lambda n: n == bound,
    }[sentence.connective]
    return set(map(holds, range(sum(map(min, parts)), sum(map(max, parts)) + 1)))


def open_symbol(sentence, model):
    """A symbol that an undecided sentence is waiting for."""
    while not isinstance(sentence := sentence.plain(), Symbol):
        sentence = next(part for part in sentence.operands if len(values(part, model)) == 2)
    return sentence.name


def can_hold(sentence, model):
    possible = values(sentence, model)
    if len(possible) == 1:
        return possible.pop()
    name = open_symbol(sentence, model)
    return any(can_hold(sentence, model | {name: value}) for value in (False, True))


def negation(literal):
    return literal[1:] if literal.startswith("~") else f"~{literal}"


def check(derivation, told, query):
    """Each step follows from a told sentence, the negated query or its parents, and ends empty."""
    steps, meanings = derivation.steps, derivation.definitions
    assert steps[-1].clause == frozenset()
    assert {p for step in steps for p in step.parents} == set(range(len(steps) - 1))
    for place, step in enumerate(steps):
        if step.parents:
            assert max(step.parents) < place
            one, other = (steps[parent].clause for parent in step.parents)
            [pivot] = [literal for literal in one if negation(literal) in other]
            assert step.clause == (one - {pivot}) | (other - {negation(pivot)})
            assert step.pivot == pivot.removeprefix("~")
            continue
        assert step.negates_query or any(step.source is each for each in told)
        source = ~sentence(query) if step.negates_query else sentence(step.source)
        falsifying = {literal.removeprefix("~"): literal[0] == "~" for literal in step.clause}
        assert len(falsifying) == len(step.clause)
        for helper in set(falsifying) & set(meanings):
            source &= meanings[helper] if falsifying.pop(helper) else ~meanings[helper]
        assert not can_hold(source, falsifying), step
