"""What the lesson's checks share: its actions, how they move an agent, and what is forbidden."""

from collections.abc import Callable, Container, Iterable
from typing import Any

from kb_agent.checks.ex6 import answers
from kb_agent.checks.exam import Exam
from kb_agent.checks.wording import NO_RETURN, show
from kb_agent.files import InputError
from kb_agent.logic import Sentence, sat_planning, sentence
from kb_agent.wumpus.grid import COMPASS, LEFT_OF, RIGHT_OF, Pose, Square, ahead, named
from kb_agent.wumpus.rules import FORWARD, GRAB, SHOOT, TURN_LEFT, TURN_RIGHT, Action
from kb_agent.wumpus.temporal import fluents, hybrid, knowledge, lost, route_planning

ACTIONS = FORWARD, TURN_LEFT, TURN_RIGHT, SHOOT, GRAB
SECONDS = 5  # for each call, in every step
READY_MADE = (
    *(function for name, function in vars(fluents).items() if "_axiom" in name),
    *(hybrid, knowledge, lost, route_planning, sat_planning, answers, "kb_agent.problems."),
)


def moved(pose: Pose, action: Action, floor: Container[Square]) -> Pose:
    """The square and facing after an action."""
    square, direction = pose
    if action is FORWARD and ahead(*pose) in floor:
        return ahead(*pose), direction
    return square, {TURN_LEFT: LEFT_OF, TURN_RIGHT: RIGHT_OF}.get(action, {}).get(
        direction, direction
    )


def sentence_from(exam: Exam, doing: str, function: Callable[..., Any], *given: Any) -> Sentence:
    """What a student's function gives, which must be a sentence."""
    got = exam.call(doing, function, *given, forbid=READY_MADE, seconds=SECONDS)
    if isinstance(got, list | tuple):
        exam.fail(f"{doing} gave a {type(got).__name__}, not one sentence", "all_of joins several.")
    if isinstance(got, bool):
        hint = "Python's == compares two sentences, and does not join them. Use iff for that."
        exam.fail(f"{doing} gave {got}, not a sentence", "" if got else hint)
    try:
        return sentence(got)
    except (TypeError, InputError):
        exam.fail(f"{doing} gave {show(got)}, not a sentence", NO_RETURN if got is None else "")


def in_words(pose: Pose) -> str:
    """Such as "(2,1) facing east"."""
    return f"{named(pose[0])} facing {COMPASS[pose[1]]}"


def listed(actions: Iterable[Action]) -> str:
    """Such as "[FORWARD, GRAB]"."""
    return f"[{', '.join(action.name for action in actions)}]"
