"""What the behaviors that the library does not have must do, event by event.

An event is a tick, with what each child answers to it, or None for a halt.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kb_agent.behavior import Status
from kb_agent.behavior.node import FAILURE, RUNNING, SUCCESS

Event = tuple[Status, ...] | None
Script = tuple[Event, ...]


class Seen(NamedTuple):
    """What came of one event: the answer, and what was done to each child, by its name."""

    status: object
    ticked: list[str]
    observed: list[str]
    halted: list[str]
    reset: list[str]  # by a call that did not come from `halt`


def of_a_walk(steps: int, script: Script) -> Iterator[Seen]:
    """Of the ticks in a row, each one that is a multiple of `steps` succeeds."""
    for event, place in _in_a_row(script):
        status = None if event is None else RUNNING if place % steps else SUCCESS
        yield Seen(status, [], [], [], [])


def of_a_timeout(ticks: int, script: Script) -> Iterator[Seen]:
    """Of the child's RUNNINGs in a row, each one that is a multiple of `ticks` is a failure."""
    last: Status | None = None
    for event, place in _in_a_row(script):
        gives_up = event == (RUNNING,) and place % ticks == 0
        halts = gives_up or (event is None and last is RUNNING)
        last = None if event is None else FAILURE if gives_up else event[0]
        ticked = [] if event is None else ["a"]
        yield Seen(last, ticked, ticked, ["a"] if halts else [], [])


def _in_a_row(script: Script) -> Iterator[tuple[Event, int]]:
    """Each event, and how many like it there have now been in a row."""
    for _, alike in groupby(script):
        yield from ((event, place) for place, event in enumerate(alike, 1))
