"""A cave that is partly explored: how to make one, and how to draw what is known of it."""

from collections.abc import Collection, Iterable, Mapping

from kb_agent.drawing import Cell, Drawing, draw_grid
from kb_agent.problems.support.dice import Dice
from kb_agent.wumpus.grid import Size, Square, beside, inside, squares


def around(square: Square, size: Size) -> list[Square]:
    """The squares of the cave that are beside one."""
    return sorted(other for other in beside(square) if inside(other, size))


def frontier(visited: Collection[Square], size: Size) -> list[Square]:
    """The squares that are beside a visited one, and not visited themselves."""
    return sorted({other for square in visited for other in around(square, size)} - set(visited))


def is_beside(square: Square, dangers: Collection[Square]) -> bool:
    """Whether a square has a breeze from these pits, or a stench from these Wumpuses."""
    return any(other in dangers for other in beside(square))


def wander(
    size: Size, count: int, dice: Dice, start: Square = (1, 1)
) -> tuple[list[Square], list[Square]]:
    """So many squares that an explorer might have visited, and all the others."""
    visited = [start]
    while len(visited) < count:
        visited.append(dice.pick(frontier(visited, size)))
    return sorted(visited), [square for square in squares(size) if square not in visited]


def senses(breeze: bool, stench: bool = False) -> tuple[str, ...]:
    """The names of the percepts, which are also the names of their icons."""
    return ("breeze",) * breeze + ("stench",) * stench


def draw_known(
    size: Size,
    percepts: Mapping[Square, tuple[str, ...]],
    labels: Mapping[Square, str],
    title: str,
    pits: Iterable[Square] = (),
    wumpuses: Iterable[Square] = (),
) -> Drawing:
    """The visited squares with their percepts, the others in fog, and any dangers to be shown."""
    pits, wumpuses = set(pits), set(wumpuses)
    cells = {}
    for square in squares(size):
        if square in percepts:
            cells[square] = Cell(percepts[square], label=", ".join(percepts[square]) or "visited")
        else:
            icons = ("pit",) * (square in pits) + ("wumpus",) * (square in wumpuses)
            fill = "gold-soft" if square in labels else "fog"
            cells[square] = Cell(icons, label=labels.get(square, ""), fill=fill)
    return draw_grid(*size, cells, title=title)
