"""Beam search: best-first search that keeps only its best few paths, and says which it dropped.

It is the blunt way to bound memory (Russell and Norvig, section 3.5.5). SMA*, in paths.py, can take
up a dropped path again, and this cannot. With room for one path, it misses (1, 3, 6) here:

>>> found = beam_search(1, (6).__eq__, lambda path: [path[-1] + 1, 3 * path[-1]], sum, 9, width=1)
>>> found.path, found.dropped[0]
((1, 2, 3, 4, 5, 6), (1, 3))
"""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

Node = TypeVar("Node")


class Beam(NamedTuple, Generic[Node]):
    """The path that was found, if any, and those that were too deep or did not fit."""

    path: tuple[Node, ...] | None
    dropped: list[tuple[Node, ...]]


def beam_search(
    start: Node,
    is_goal: Callable[[Node], bool],
    successors: Callable[[tuple[Node, ...]], Iterable[Node]],
    rank: Callable[[tuple[Node, ...]], float],
    depth: int,
    width: int,
) -> Beam[Node]:
    """Extend the path of lowest `rank`, keeping at most `width` paths of at most `depth` steps."""
    frontier: list[tuple[Node, ...]] = [(start,)]
    dropped: list[tuple[Node, ...]] = []
    while frontier:
        path = frontier.pop(0)
        if is_goal(path[-1]):
            return Beam(path, dropped)
        longer = [(*path, node) for node in successors(path) if node not in path]
        if len(path) > depth:
            dropped += longer
        else:
            ranked = sorted(frontier + longer, key=rank)
            frontier = ranked[:width]
            dropped += ranked[width:]
    return Beam(None, dropped)
