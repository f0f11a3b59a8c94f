"""Squares and directions, as in Russell and Norvig's Figure 7.2.

(1,1) is at the bottom left, and x comes first.

>>> ahead((1, 1), LEFT_OF[EAST])
(1, 2)
"""

from kb_agent.structures.squares import Square as Square
from kb_agent.structures.squares import beside as beside

Size = tuple[int, int]  # width, height
Facing = tuple[int, int]  # the change in x and y that a step forward makes
Pose = tuple[Square, Facing]

EAST, NORTH, WEST, SOUTH = (1, 0), (0, 1), (-1, 0), (0, -1)
COMPASS = {EAST: "east", NORTH: "north", WEST: "west", SOUTH: "south"}
LEFT_OF = {EAST: NORTH, NORTH: WEST, WEST: SOUTH, SOUTH: EAST}
RIGHT_OF = {left: facing for facing, left in LEFT_OF.items()}


def ahead(square: Square, facing: Facing) -> Square:
    """The next square in a direction."""
    return square[0] + facing[0], square[1] + facing[1]


def distance(a: Square, b: Square) -> int:
    """The number of steps between two squares, with nothing in the way."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def squares(size: Size) -> list[Square]:
    """Every square of a cave, row by row from the bottom."""
    return [(x, y) for y in range(1, size[1] + 1) for x in range(1, size[0] + 1)]


def named(square: Square) -> str:
    """A square as the textbook writes it."""
    return f"({square[0]},{square[1]})"


def inside(square: Square, size: Size) -> bool:
    """Whether a cave of that size has the square."""
    return 1 <= square[0] <= size[0] and 1 <= square[1] <= size[1]
