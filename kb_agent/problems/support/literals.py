"""Literals as text, such as "P" and "~Q", and the symbols that problems draw them from."""

from collections.abc import Iterable

from kb_agent.logic.steps.picture import in_order
from kb_agent.problems.support.dice import Dice

# None has T, F, V, Y or N, which could be taken for true, false, "or", yes or no.
_ALPHABETS = ("ABCDEGH", "GHJKLMP", "PQRSUWX", "KLMPQRS", "ABCUWXZ")


def some_symbols(count: int, dice: Dice) -> list[str]:
    """Symbols, in alphabetical order."""
    return list(dice.pick(_ALPHABETS)[:count])


def some_literals(symbols: list[str], count: int, dice: Dice) -> list[str]:
    """Literals of different symbols, in alphabetical order."""
    return in_order(dice.pick((symbol, f"~{symbol}")) for symbol in dice.sample(symbols, count))


def symbol_of(literal: str) -> str:
    """The symbol that a literal affirms or denies."""
    return literal.removeprefix("~")


def opposite(literal: str) -> str:
    """A literal's negation."""
    return symbol_of(literal) if literal.startswith("~") else f"~{literal}"


def symbols_of(clauses: Iterable[Iterable[str]]) -> list[str]:
    """The symbols in some clauses, in alphabetical order."""
    return sorted({symbol_of(literal) for clause in clauses for literal in clause})


def typed(clause: Iterable[str]) -> str:
    """A clause as a student types it."""
    return " | ".join(in_order(clause)) or "(empty)"
