"""Random choices that depend on the seed alone.

Python promises only that `random()` repeats from one version to the next. It makes no such promise
for `choice`, `sample` or `shuffle`, so they are made here from `random()`.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Give it sequences, never sets: a set's order changes from run to run."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed.encode(errors="backslashreplace")).random

    def chance(self, probability: float) -> bool:
        """True, with that probability."""
        return self._random() < probability

    def between(self, least: int, most: int) -> int:
        """A whole number, which may be either of the two."""
        return least + int(self._random() * (most - least + 1))

    def pick(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """All the items, in any order."""
        return sorted(items, key=lambda _: self._random())

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """So many of the items, none of them twice."""
        return self.shuffled(items)[:count]
