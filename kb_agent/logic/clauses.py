"""Sentences to clauses: the conjunctive normal form of Russell and Norvig's section 7.5.2.

The book distributes "or" over "and", which can make a sentence exponentially longer. This is
Tseitin's method, which never grows more than linearly: each compound part gets a helper variable
that is made equivalent to it. Equivalence, not just implication, means that every model of a
sentence is exactly one model of its clauses, so the clauses can be counted as well as solved.

>>> variables = Variables()
>>> encode([Symbol("Rain") >> Symbol("Wet")], variables)
[[-2, 3]]
>>> variables.numbers
{'Rain': 2, 'Wet': 3}
"""

from collections.abc import Iterable
from functools import reduce

from kb_agent.logic.cardinality import between
from kb_agent.logic.literals import NO, YES, Clause, Literal, Variables
from kb_agent.logic.sentences import Compound, Sentence, Symbol


def encode(sentences: Iterable[Sentence], variables: Variables) -> list[Clause]:
    """Clauses that hold just when all the sentences do."""
    encoder = Encoder(variables)
    for sentence in sentences:
        encoder.require(sentence)
    return encoder.clauses


def define(sentence: Sentence, variables: Variables) -> tuple[Literal, list[Clause]]:
    """A literal that is true just when `sentence` is, and the clauses that make it so."""
    encoder = Encoder(variables)
    return encoder.literal(sentence), encoder.clauses


class Encoder:
    """Gathers the `clauses` for some sentences. A part that occurs twice is encoded once."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.clauses: list[Clause] = []
        # By identity, as hashing a tree walks all of it. Holding each part keeps its id its own.
        self._defined: dict[int, tuple[Sentence, Literal]] = {}
        self._required: dict[int, Sentence] = {}

    def require(self, sentence: Sentence) -> None:
        """Add clauses that hold just when `sentence` does. The common shapes need no helper."""
        if id(sentence) in self._required:
            return
        self._required[id(sentence)] = sentence
        match sentence.plain():
            case Compound("&", operands):
                for operand in operands:
                    self.require(operand)
            case Compound("|", operands) | Compound("at_least", operands, bound=1):
                self.clauses.append(self.literals(operands))
            case Compound("=>", (premise, conclusion)):
                self.clauses.append([-self.literal(premise), self.literal(conclusion)])
            case Compound("<=>", (left, Compound("|", operands))):
                self._equate_to_or(self.literal(left), self.literals(operands))
            case other:
                self.clauses.append([self.literal(other)])

    def literal(self, sentence: Sentence) -> Literal:
        """A literal that is true just when `sentence` is."""
        plain = sentence.plain()
        if isinstance(plain, Symbol):
            return self.variables.named(plain.name)
        if id(sentence) not in self._defined:
            self._defined[id(sentence)] = sentence, self.join(plain, self.literals(plain.operands))
        _, literal = self._defined[id(sentence)]
        return literal

    def literals(self, sentences: Iterable[Sentence]) -> list[Literal]:
        """A literal for each sentence."""
        return list(map(self.literal, sentences))

    def join(self, sentence: Compound, operands: list[Literal]) -> Literal:
        """The literal for a compound sentence, from those for its operands."""
        match sentence.connective:
            case "~":
                return -operands[0]
            case "|":
                return self.or_(operands)
            case "&":  # De Morgan's law
                return -self.or_([-operand for operand in operands])
            case "=>":
                premise, conclusion = operands
                return self.or_([-premise, conclusion])
            case "^":
                return reduce(self.xor, operands)
            case "<=>":
                return -reduce(self.xor, operands)
            case "at_least":
                return between(self, sentence.bound, len(operands), operands)
            case "at_most":
                return between(self, 0, sentence.bound, operands)
            case "exactly":
                return between(self, sentence.bound, sentence.bound, operands)

    def or_(self, literals: list[Literal]) -> Literal:
        """A literal that is true just when one or more of these are."""
        if YES in literals:
            return YES
        possible = [literal for literal in literals if literal != NO]
        if not possible:
            return NO
        if len(possible) == 1:
            return possible[0]
        helper = self.variables.helper()
        self._equate_to_or(helper, possible)
        return helper

    def xor(self, a: Literal, b: Literal) -> Literal:
        """A literal that is true just when `a` and `b` differ."""
        helper = self.variables.helper()
        self.clauses += [[-helper, a, b], [-helper, -a, -b]]  # helper ⇒ they differ
        self.clauses += [[helper, -a, b], [helper, a, -b]]  # they differ ⇒ helper
        return helper

    def _equate_to_or(self, name: Literal, literals: list[Literal]) -> None:
        self.clauses.append([-name, *literals])  # name ⇒ (a ∨ b ∨ ...)
        self.clauses += [[name, -literal] for literal in literals]  # a ⇒ name, b ⇒ name, ...
