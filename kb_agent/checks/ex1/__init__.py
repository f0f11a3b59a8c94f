"""ex1: checks for a student's behaviors, and for the explorer's tree that is built of them."""

from kb_agent.checks.ex1.behaviors import (
    check_interruptions,
    check_inverter,
    check_selector,
    check_sequence,
    check_timeout,
    check_walk,
)
from kb_agent.checks.ex1.explorer import check_priorities
from kb_agent.checks.integrity import seal

__all__ = [
    "check_interruptions",
    "check_inverter",
    "check_priorities",
    "check_selector",
    "check_sequence",
    "check_timeout",
    "check_walk",
]

seal()
