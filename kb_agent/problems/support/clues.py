"""Why a square is safe, deadly or in doubt, in the words that a person would use."""

from typing import NamedTuple

from kb_agent.problems.support.caves import around
from kb_agent.wumpus.grid import Size, Square, named

_CAUSES = {"breeze": "a pit", "stench": "the Wumpus"}


class Clues(NamedTuple):
    """What was sensed in each visited square."""

    size: Size
    percepts: dict[Square, tuple[str, ...]]

    def reasons(self, square: Square, verdict: str) -> list[str]:
        """A sentence for each inference that leads to the right verdict."""
        if verdict in ("safe", "unknown"):
            return [self.cleared(square, sense) or _still_open(sense) for sense in _CAUSES]
        sense = "breeze" if verdict == "pit" else "stench"
        for at in around(square, self.size):
            rivals = [s for s in around(at, self.size) if s != square and s not in self.percepts]
            cleared = [why for rival in rivals if (why := self.cleared(rival, sense))]
            if sense in self.percepts.get(at, ()) and len(cleared) == len(rivals):
                return [*cleared, f"Only {named(square)} can explain the {sense} in {named(at)}."]
        return ["Every other square is ruled out."]

    def cleared(self, square: Square, sense: str) -> str | None:
        """Why the cause of a breeze or a stench cannot be in a square, if it cannot."""
        if calm := self.calm(square, sense):
            return f"{named(calm)} has no {sense}, so {named(square)} cannot hold {_CAUSES[sense]}."
        for at, felt in self.percepts.items():
            if sense == "stench" and sense in felt and square not in around(at, self.size):
                return f"The one Wumpus is beside {named(at)}, so it is not in {named(square)}."
        return None

    def calm(self, square: Square, sense: str) -> Square | None:
        """A visited square beside this one that lacks a percept."""
        beside = [at for at in around(square, self.size) if at in self.percepts]
        return next((at for at in beside if sense not in self.percepts[at]), None)


def _still_open(sense: str) -> str:
    return f"Nothing rules out {_CAUSES[sense]} here, but other squares could explain each {sense}."
