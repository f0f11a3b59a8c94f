"""A run in the Wumpus World. Squares count from (1,1) at the bottom left.

A step is one moment: where the agent stands, what it perceives there, what it then believes, and
the action it chooses. A finished run's last step has no action, and shows how things ended.
"""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from kb_agent.trace.ticks import Node, Tick, check_tree

FARTHEST = 1001  # a belief may lie just past a wall that is not found yet

Side = Annotated[int, Meta(ge=1, le=1000)]
Coordinate = Annotated[int, Meta(ge=0, le=FARTHEST)]
Square = tuple[Coordinate, Coordinate]
Chance = Annotated[float, Meta(ge=0, le=1)]
Facing = Literal["east", "north", "west", "south"]

# "no" and "yes" are proven. "maybe" is undecided, beside a breeze or stench that it could explain.
Verdict = Literal["no", "yes", "maybe", "unknown"]


class Cave(TypedDict):
    """The true cave at the start."""

    width: Side
    height: Side
    start: Square
    pits: list[Square]
    wumpuses: list[Square]
    gold: Square | None
    arrows: int


class Setting(TypedDict):
    """What holds for the whole run."""

    rules: Literal["textbook", "exercise"]
    cave: Cave | None  # None if the recorder could not see it, as over a network
    agent: str
    tree: list[Node]  # empty if the agent has no behavior tree


class Belief(TypedDict):
    """All that is believed of a square. It replaces any earlier belief about that square."""

    square: Square
    visited: bool
    safe: bool  # may be true with `wumpus` not "no": a dead Wumpus is harmless
    pit: Verdict
    wumpus: Verdict  # a Wumpus, alive or dead
    alive: NotRequired[Verdict]  # a live one, where that differs
    proofs: list[int]


class Region(TypedDict):
    """A belief that holds alike for many squares, of those that have none of their own.

    They are the belief's own square and all beyond it `toward` one side; or with no side, all that
    are in no other region. The proofs name the belief's square, and hold for each of the others.
    """

    belief: Belief
    toward: Facing | None


class Claim(TypedDict):
    """What the agent itself says of a square. A bool claims a proof, and a float is a chance."""

    square: Square
    safe: NotRequired[bool]
    pit: NotRequired[bool | float]
    wumpus: NotRequired[bool | float]  # a live one
    risk: NotRequired[float]
    reason: NotRequired[str]


class Odds(TypedDict):
    """The chances at a square that is not proven safe."""

    square: Square
    pit: Chance
    wumpus: Chance  # a live one
    exact: bool  # False for an estimate


class Option(TypedDict):
    """Something the agent could do, and what it would be worth against going home."""

    text: str
    square: Square | None
    risk: Chance
    value: float
    chosen: bool


class Step(TypedDict):
    """One moment. The keys that are not required appear only when they change."""

    square: Square
    facing: Facing | None  # None under the exercise's rules
    percept: list[Literal["stench", "breeze", "glitter", "bump", "scream"]]
    action: str | None
    reason: str
    score: int | None  # before the action; the exercise keeps none
    tick: Tick
    beliefs: NotRequired[list[Belief]]
    regions: NotRequired[list[Region]]  # replaces all earlier ones
    claims: NotRequired[list[Claim]]  # each replaces any earlier one about its square
    places: NotRequired[list[tuple[Coordinate, Coordinate, Facing]]]  # where a lost agent may be
    width: NotRequired[Side]  # the agent now knows it; its beliefs past that wall lapse
    height: NotRequired[Side]
    arrows: NotRequired[int]
    has_gold: NotRequired[bool]
    killed: NotRequired[list[Square]]  # the Wumpuses that died since the last step
    odds: NotRequired[list[Odds]]  # replaces all earlier odds
    options: NotRequired[list[Option]]  # weighed at this step only


class Result(TypedDict):
    """How the run ended."""

    outcome: str
    score: int | None


class Body(TypedDict):
    """The parts of a trace that are particular to this kind."""

    setting: Setting
    steps: list[Step]
    result: Result | None


def check(body: Body, proofs: int) -> None:
    """Raise ValueError if a step names a node or a proof that does not exist."""
    check_tree(body["setting"]["tree"], [step["tick"] for step in body["steps"]])
    for number, step in enumerate(body["steps"]):
        far = (region["belief"] for region in step.get("regions", ()))
        for belief in (*step.get("beliefs", ()), *far):
            if not all(0 <= proof < proofs for proof in belief["proofs"]):
                raise ValueError(f"step {number} cites a proof that is not in the trace")
