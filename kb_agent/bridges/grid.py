"""Squares, the symbols that stand on them, and gates. (1,1) is at the bottom left.

`flood` is breadth-first search (Russell and Norvig, section 3.4.1) with no goal.

>>> corridor = {(1, 1), (2, 1), (3, 1)}
>>> flood((1, 1), corridor.__contains__)
{(1, 1): 0, (2, 1): 1, (3, 1): 2}
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kb_agent.structures.squares import Square as Square
from kb_agent.structures.squares import beside as beside

FLOOR, WALL, WATER, BRIDGE, EXIT = ".", "#", "~", "=", ">"
PIT, WUMPUS = "*", "&"  # only in a dungeon
HEADINGS = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}


def manhattan(a: Square, b: Square) -> int:
    """The steps from one square to another if nothing is in the way."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def flood(start: Square, belongs: Callable[[Square], bool]) -> dict[Square, int]:
    """Each square that can be reached over squares that belong, with its distance."""
    distances, queue = {start: 0}, [start]
    for square in queue:
        for each in beside(square):
            if each not in distances and belongs(each):
                distances[each] = distances[square] + 1
                queue.append(each)
    return distances


class Gate(NamedTuple):
    """A bridge or a door. Like symbols that touch make one gate."""

    name: str  # such as "bridge2" or "door-a"
    key: str | None  # the letter that opens a door; None for a bridge
    squares: tuple[Square, ...]


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with a number after each repeat: door-a, door-a2."""
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name}{seen[name]}")
    return found
