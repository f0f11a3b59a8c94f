"""Right answers to the lesson's early steps. They stand in for a student's unfinished ones."""

from collections.abc import Collection

from kb_agent.logic import Sentence
from kb_agent.wumpus.grid import Square
from kb_agent.wumpus.temporal import fluents


def bump_axiom(t: int, floor: Collection[Square]) -> Sentence:
    """The library's, for an agent that may be anywhere on the floor."""
    return fluents.bump_axiom(t, floor, floor)


MOTION = {
    "facing_axiom": fluents.facing_axiom,
    "location_axiom": fluents.location_axiom,
    "bump_axiom": bump_axiom,
}
HUNTING = {"arrow_axiom": fluents.arrow_axiom, "life_axiom": fluents.life_axiom}
