"""Mazes with no hazards. An agent that plans in hope passes their dead ends by, unexplored.

A maze has no loops, so there is just one way to its key and on to its exit. Any plan takes that
way, whether or not it was asked to be the shortest.
"""

import random

from kb_agent.bridges.grid import EXIT, FLOOR, WALL, Square, beside, flood
from kb_agent.dungeon import Dungeon

WIDTH, HEIGHT = 9, 7
FORKS = 4  # at least, along the way, so that no explorer takes the right one each time by luck


def random_maze(rng: random.Random) -> Dungeon:
    """One whose exit is behind a door, with the key at the end of another branch."""
    while True:
        floor = _tree(rng)
        if len(ends := _ends(floor)) < 3 + FORKS:
            continue
        start, key, way_out = rng.sample(ends, 3)
        (door,) = floor.intersection(beside(way_out))
        marks = dict.fromkeys(floor, FLOOR) | {start: "1", key: "a", door: "A", way_out: EXIT}
        rows = (
            "".join(marks.get((x, y), WALL) for x in range(1, WIDTH + 1))
            for y in range(HEIGHT, 0, -1)
        )
        maze = Dungeon.from_text("\n".join(rows))
        needless = dead_ends(maze)
        if sum(not needless.issuperset(floor.intersection(beside(at))) for at in needless) >= FORKS:
            return maze


def dead_ends(maze: Dungeon) -> set[Square]:
    """The squares that lie on no way between the start, the key and the exit."""
    symbols = maze.map.symbols
    floor = {square for square, symbol in symbols.items() if symbol != WALL}
    needed = set(floor)
    while spare := [square for square in _ends(needed) if symbols[square] == FLOOR]:
        needed.difference_update(spare)
    return floor - needed


def _ends(floor: set[Square]) -> list[Square]:
    return [square for square in sorted(floor) if len(floor.intersection(beside(square))) == 1]


def _tree(rng: random.Random) -> set[Square]:
    """Kruskal's algorithm: knock down walls in a random order, but none that would close a loop."""
    squares = [(x, y) for x in range(1, WIDTH + 1) for y in range(1, HEIGHT + 1)]
    floor = {(x, y) for x, y in squares if x % 2 and y % 2}
    walls = [(x, y) for x, y in squares if (x + y) % 2]
    for wall in rng.sample(walls, len(walls)):
        one, other = floor.intersection(beside(wall))
        if other not in flood(one, floor.__contains__):
            floor.add(wall)
    return floor
