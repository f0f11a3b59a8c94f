"""Dilemmas that turn on the odds, and dilemmas that turn on the Wumpus.

Each is chosen only by what an agent would perceive, so what lies beyond keeps its usual odds.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex4.answers import pit_risks
from kb_agent.checks.ex4.caves import PIT_RATE, SIZE, dilemma, explored
from kb_agent.wumpus import Cave
from kb_agent.wumpus.grid import squares
from kb_agent.wumpus.policies.least_risk import BREAK_EVEN


@lru_cache(maxsize=256)
def close_call(seed: int) -> Cave:
    """A dilemma where every way on is suspect. With an even seed one of them is worth its risk."""
    low, high = (BREAK_EVEN, 0.99) if seed % 2 else (PIT_RATE + 0.01, BREAK_EVEN)
    for cave in _dilemmas(random.Random(f"close call {seed}")):
        if low < min(pit_risks(explored(cave)).values()) < high:
            return replace(cave, name=f"close_call({seed})")
    raise AssertionError


@lru_cache(maxsize=256)
def guarded(seed: int) -> Cave:
    """A dilemma where the Wumpus may be in each square whose risk of a pit is worth taking."""
    rng = random.Random(f"guarded {seed}")
    for cave in _dilemmas(rng):
        breezes = explored(cave)
        ways_on = {square for square, risk in pit_risks(breezes).items() if risk < BREAK_EVEN}
        lairs = [square for square in squares(SIZE) if square not in breezes]
        for lair in sorted(lairs, key=lambda _: rng.random()) if 0 < len(ways_on) < 3 else []:
            moved = replace(cave, wumpuses=[lair], name=f"guarded({seed})")
            known = Evidence.of(moved, Evidence.is_safe)
            if known.breezes == breezes and ways_on <= known.lairs:
                return moved
    raise AssertionError


def _dilemmas(rng: random.Random) -> Iterator[Cave]:
    while True:
        yield dilemma(rng.getrandbits(32))
