"""Sentences at random, and the two questions that marking asks of a sentence."""

from collections.abc import Mapping

from kb_agent.logic import KnowledgeBase, Sentence, iff, sentence
from kb_agent.logic.literals import Variables
from kb_agent.logic.sentences import Compound, Connective, Symbol
from kb_agent.logic.steps.clause_form import Valuation
from kb_agent.problems.support.dice import Dice


def some_sentence(literals: list[str], connectives: list[Connective], dice: Dice) -> Sentence:
    """The literals, in that order, joined in any way by any of the connectives."""
    if len(literals) == 1:
        return sentence(literals[0])
    cut = dice.between(1, len(literals) - 1)
    sides = [some_sentence(side, connectives, dice) for side in (literals[:cut], literals[cut:])]
    return joined(dice.pick(connectives), sides)


def joined(connective: Connective, parts: list[Sentence]) -> Sentence:
    """Parts joined by a connective, with no brackets around "and" in "and", or "or" in "or"."""
    flat: list[Sentence] = []
    for part in parts:
        if (
            connective in ("&", "|")
            and isinstance(part, Compound)
            and part.connective == connective
        ):
            flat += part.operands
        else:
            flat.append(part)
    return (
        flat[0] if len(flat) == 1 and connective in ("&", "|") else Compound(connective, (*flat,))
    )


def size_of(said: Sentence) -> int:
    """How many times symbols occur in it."""
    plain = said.plain()
    return 1 if isinstance(plain, Symbol) else sum(map(size_of, plain.operands))


def holds(said: Sentence, model: Mapping[str, bool]) -> bool:
    """Whether a sentence is true in a model."""
    variables = Variables()
    true = {variables.named(symbol) for symbol, value in model.items() if value}
    return Valuation(true, variables).judge(said)[0]


def is_equivalent(one: Sentence, other: Sentence) -> bool:
    """Whether two sentences are true in the same models."""
    return KnowledgeBase().entails(iff(one, other))
