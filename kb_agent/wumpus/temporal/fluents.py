"""Fluents and their successor-state axioms (Russell and Norvig, section 7.7.1).

A fluent is something that can change, so it has a symbol for each time t, such as L[2,1,t] for
"the agent is in (2,1) at time t". The action at time t leads to the percept at time t + 1. A
successor-state axiom says all there is to say about one fluent:

    true at t + 1  ⇔  an action made it true,  or  it was true at t and no action made it false.

>>> arrow_axiom(0)
HaveArrow[1] <=> (HaveArrow[0] & ~Shoot[0])
>>> location_axiom((2, 1), 0, possible=[(1, 1)])
L[2,1,1] <=> (Forward[0] & L[1,1,0] & FacingEast[0])
"""

from collections.abc import Callable, Collection, Container, Iterator
from itertools import product

from kb_agent.logic import Sentence, Symbol, any_of, iff
from kb_agent.wumpus.axioms import breeze, pit, safe, stench, wumpus
from kb_agent.wumpus.grid import COMPASS, LEFT_OF, RIGHT_OF, Facing, Pose, Square, ahead, beside
from kb_agent.wumpus.rules import FORWARD, GRAB, SHOOT, TURN_LEFT, TURN_RIGHT, Action

# The symbols


def fluent(name: str) -> Callable[[int], Symbol]:
    """A function from a time to the symbol for `name` at that time."""
    return lambda t: Symbol(f"{name}[{t}]")


have_arrow, have_gold, wumpus_alive = map(fluent, ["HaveArrow", "HaveGold", "WumpusAlive"])
smells, feels, glitter, bump, scream = map(
    fluent, ["Stench", "Breeze", "Glitter", "Bump", "Scream"]
)


def at(square: Square, t: int) -> Symbol:
    """The agent is in the square at time t."""
    return Symbol(f"L[{square[0]},{square[1]},{t}]")


def facing(direction: Facing, t: int) -> Symbol:
    """The agent faces that way at time t."""
    return Symbol(f"Facing{COMPASS[direction].title()}[{t}]")


def does(action: Action, t: int) -> Symbol:
    """The agent takes the action at time t, such as TurnLeft[3]."""
    return Symbol(f"{action.title().replace('_', '')}[{t}]")


def in_pose(pose: Pose, t: int) -> Sentence:
    """The agent has that square and facing at time t."""
    return at(pose[0], t) & facing(pose[1], t)


def ok(square: Square, t: int) -> Sentence:
    """The square has no pit, and no live Wumpus at time t."""
    return safe(pit(square), wumpus(square) & wumpus_alive(t))


# Successor-state axioms. The book writes them for all squares. Here `possible` has the squares
# that the agent may be in at time t, and what is said of any other, being false, is left out.


def location_axiom(square: Square, t: int, possible: Container[Square]) -> Sentence:
    """It is in a square if it walked in from beside it, or was there and did not walk away."""
    ways = [
        does(FORWARD, t) & at(behind, t) & facing(direction, t)
        for direction in COMPASS
        if (behind := (square[0] - direction[0], square[1] - direction[1])) in possible
    ]
    if square in possible:
        ways.append(at(square, t) & (~does(FORWARD, t) | bump(t + 1)))
    return iff(at(square, t + 1), any_of(ways))


def facing_axiom(direction: Facing, t: int) -> Sentence:
    """It faces a way if it turned to it, or faced it already and did not turn."""
    left, right = does(TURN_LEFT, t), does(TURN_RIGHT, t)
    turned_left = facing(RIGHT_OF[direction], t) & left
    turned_right = facing(LEFT_OF[direction], t) & right
    kept = facing(direction, t) & ~left & ~right
    return iff(facing(direction, t + 1), turned_left | turned_right | kept)


def arrow_axiom(t: int) -> Sentence:
    """It has the arrow if it had it, and did not shoot."""
    return iff(have_arrow(t + 1), have_arrow(t) & ~does(SHOOT, t))


def life_axiom(t: int) -> Sentence:
    """The Wumpus is alive if it was, and has not screamed."""
    return iff(wumpus_alive(t + 1), wumpus_alive(t) & ~scream(t + 1))


def gold_axiom(t: int) -> Sentence:
    """It has the gold if it grabbed at a glitter, or had it already."""
    return iff(have_gold(t + 1), (does(GRAB, t) & glitter(t)) | have_gold(t))


# What the percepts mean. `floor` has the squares that can be walked into.


def bump_axiom(t: int, possible: Collection[Square], floor: Container[Square]) -> Sentence:
    """It feels a bump just when it has walked at a wall."""
    at_wall = [pose for pose in product(possible, COMPASS) if ahead(*pose) not in floor]
    return iff(bump(t + 1), does(FORWARD, t) & any_of(in_pose(pose, t) for pose in at_wall))


def scream_axiom(t: int, possible: Collection[Square], floor: Container[Square]) -> Sentence:
    """It hears a scream just when it has shot its arrow at the live Wumpus."""
    aimed = any_of(
        in_pose(pose, t) & any_of(map(wumpus, line_of_fire(pose, floor)))
        for pose in product(possible, COMPASS)
    )
    return iff(scream(t + 1), does(SHOOT, t) & have_arrow(t) & wumpus_alive(t) & aimed)


def sensing_axiom(square: Square, t: int) -> Sentence:
    """In a square, it perceives that square's breeze and stench, and is alive to do so."""
    senses = iff(feels(t), breeze(square)) & iff(smells(t), stench(square))
    return at(square, t) >> (senses & ok(square, t))


# One step of time


def motion_axioms(t: int, possible: Collection[Square], floor: Container[Square]) -> list[Sentence]:
    """All the axioms that give the square and the facing at time t + 1."""
    return [
        *(location_axiom(square, t, possible) for square in within_a_step(possible, floor)),
        *(facing_axiom(direction, t) for direction in COMPASS),
        bump_axiom(t, possible, floor),
    ]


def within_a_step(squares: Collection[Square], floor: Container[Square]) -> list[Square]:
    """The squares, and those beside them."""
    return sorted({near for s in squares for near in (s, *beside(s)) if near in floor})


def line_of_fire(pose: Pose, floor: Container[Square]) -> Iterator[Square]:
    """The squares that an arrow would cross."""
    square, direction = pose
    while (square := ahead(square, direction)) in floor:
        yield square
