"""Axiom schemas: one sentence for each square, as in Russell and Norvig's section 7.7.1.

A schema's shape is turned into clauses once, and then filled in cheaply.

>>> @schema
... def causes(cause, effect):
...     return cause >> effect
>>> causes(Symbol("P12"), Symbol("B11"))
P12 => B11
"""

from collections.abc import Callable
from functools import cache, wraps

from kb_agent.logic.builders import sentence
from kb_agent.logic.clauses import Encoder
from kb_agent.logic.literals import YES, Clause, Variables
from kb_agent.logic.sentences import Compound, Sentence, Symbol


def schema(shape: Callable[..., Sentence]) -> Callable[..., Sentence]:
    """Decorate a function that makes a sentence from symbols, and from nothing else.

    It means the same afterwards, but telling its results to a knowledge base is much faster.
    """

    @wraps(shape)
    def instantiate(*symbols: Symbol) -> Sentence:
        return Instance(shape, symbols)

    return instantiate


class Instance(Sentence):
    """A schema, and the symbols that fill its places."""

    __slots__ = ("shape", "symbols")

    def __init__(self, shape: Callable[..., Sentence], symbols: tuple[Symbol, ...]) -> None:
        self.shape = shape
        self.symbols = symbols

    def plain(self) -> Symbol | Compound:
        return self.shape(*self.symbols).plain()

    def clauses(self, variables: Variables) -> list[Clause]:
        """The schema's clauses, renumbered for these symbols."""
        pattern, others = _compile(self.shape, len(self.symbols))
        numbers = [0, YES, *[variables.named(symbol.name) for symbol in self.symbols]]
        numbers += [variables.named(name) if name else variables.helper() for name in others]
        numbers += [-number for number in numbers[:0:-1]]  # now numbers[-n] is -numbers[n]
        return [[numbers[literal] for literal in clause] for clause in pattern]

    def __reduce__(self) -> tuple[Callable[..., Sentence], tuple[Sentence]]:
        """It is pickled as the sentence that it stands for, since its function may not be."""
        return sentence, (self.plain(),)

    def __deepcopy__(self, memo: object) -> Sentence:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self.plain() == other.plain()

    def __hash__(self) -> int:
        return hash(self.plain())


@cache
def _compile(shape: Callable[..., Sentence], places: int) -> tuple[list[Clause], list[str | None]]:
    """Clauses in which the places are variables 2, 3, ..., and the names of the ones after them."""
    variables = Variables()
    blanks = [Symbol(f"?{place}") for place in range(places)]
    encoder = Encoder(variables)
    encoder.literals(blanks)
    encoder.require(shape(*blanks))
    names = {number: name for name, number in variables.numbers.items()}
    return encoder.clauses, [names.get(n) for n in range(places + 2, variables.last + 1)]
