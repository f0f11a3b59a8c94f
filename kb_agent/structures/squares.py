"""The squares of a grid, as every world here has them: (1,1) is at the bottom left, and x is first.

>>> beside((2, 2))
[(3, 2), (2, 3), (1, 2), (2, 1)]
"""

Square = tuple[int, int]


def beside(square: Square) -> list[Square]:
    """The four squares that share a side with this one: east, north, west and south of it."""
    x, y = square
    return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
