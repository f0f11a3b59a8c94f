"""A run in a dungeon: a run in the dynamic world, with the Wumpus World's percepts and beliefs."""

from typing import Annotated, Literal, NotRequired, TypedDict, cast

from msgspec import Meta

from kb_agent.trace.kinds import bridges
from kb_agent.trace.kinds.bridges import Coordinate, Count, Result, Square
from kb_agent.trace.kinds.wumpus import Belief, Claim, Region

Run = tuple[Coordinate, Coordinate, Coordinate]  # its first square's x and y, and its length


class Setting(bridges.Setting):
    """What holds for the whole run. `rows` show the hazards as floor."""

    pits: list[Square]
    wumpuses: list[Square]


class Cause(TypedDict):
    """Why a plan was dropped, and the square whose proof broke its links, if one did."""

    text: str
    square: Square | None


class Area(TypedDict):
    """A stretch of ground that the planner takes for one place, as runs along the rows."""

    name: str
    runs: Annotated[list[Run], Meta(min_length=1)]


class Step(bridges.Step):
    """One turn. The keys that are not required appear only when they change, or apply."""

    action: Literal["step", "pick up", "open", "shoot", "wait", "think"] | None  # type: ignore[misc]
    percept: list[Literal["stench", "breeze", "scream"]]
    beliefs: NotRequired[list[Belief]]
    regions: NotRequired[list[Region]]  # of plain floor only
    claims: NotRequired[list[Claim]]  # each replaces any earlier one about its square
    arrows: NotRequired[Count]
    killed: NotRequired[list[Square]]  # the Wumpuses that died since the last step
    target: NotRequired[tuple[int, int]]  # the square that this turn's shot names
    way: NotRequired[list[Square]]  # what the agent means to walk next; it shortens as it goes
    areas: NotRequired[list[Area]]  # all of them, as the agent's latest survey has them
    about: NotRequired[Square]  # the square whose proof is behind this turn's reason
    cause: NotRequired[Cause]  # with `broke`


class Body(TypedDict):
    """The parts of a trace that are particular to this kind."""

    setting: Setting
    steps: list[Step]
    result: Result | None


def check(body: Body, proofs: int) -> None:
    """Raise ValueError as for the dynamic world, or for a stray hazard or a missing proof."""
    bridges.check(cast(bridges.Body, body), proofs)
    setting = body["setting"]
    for x, y in setting["pits"] + setting["wumpuses"]:
        if x > len(setting["rows"][0]) or y > len(setting["rows"]):
            raise ValueError(f"the hazard at ({x},{y}) is outside the map")
    for number, step in enumerate(body["steps"]):
        beliefs = [*step.get("beliefs", ()), *(each["belief"] for each in step.get("regions", ()))]
        cited = (proof for belief in beliefs for proof in belief["proofs"])
        if not all(0 <= proof < proofs for proof in cited):
            raise ValueError(f"step {number} cites a proof that is not in the trace")
