"""The symbols of the lesson's cave, as sympy's."""

from typing import Any

from sympy import Symbol

from kb_agent.wumpus import Square
from kb_agent.wumpus.grid import beside, squares

SIZE = (4, 4)


def pit(square: Square) -> Any:
    """There is a pit in the square: P12 for (1, 2)."""
    return _symbol("P", square)


def wumpus(square: Square) -> Any:
    """The Wumpus is in the square."""
    return _symbol("W", square)


def breeze(square: Square) -> Any:
    """The square is breezy."""
    return _symbol("B", square)


def stench(square: Square) -> Any:
    """The square is smelly."""
    return _symbol("S", square)


def around(square: Square) -> list[Square]:
    """A square's neighbors."""
    return [near for near in beside(square) if near in squares(SIZE)]


def _symbol(letter: str, square: Square) -> Any:
    x, y = square
    return Symbol(f"{letter}{x}{y}" if max(x, y) < 10 else f"{letter}{x}_{y}")
