"""Puts results in the terms that students know: the notebook's steps, and not cells' ids."""

import re
import shlex
from collections.abc import Iterable

from kb_agent.files import first_few
from kb_agent.grading.holds import Reason
from kb_agent.grading.scores import Result

# Errors whose names say nothing that their messages do not.
_PLAIN = re.compile(
    r"(?m)^(CheckFailed|NotImplementedError|OutOfTime|ProcessEnded|TestAltered|NotAScore): "
)


def in_plain_words(message: str, steps: dict[str, str]) -> str:
    """A failure as its student should read it.

    >>> message = "Line 2 of your cell 'bt-walk': x\\nCheckFailed: tick() gave None"
    >>> print(in_plain_words(message, {"bt-walk": "Step 1: a leaf"}))
    Line 2 of your answer to Step 1: x
    tick() gave None
    """

    def place(found: re.Match[str]) -> str:
        step = steps.get(found[1], found[1])
        if found[1].partition(" ")[0] == "added":
            return "of a cell that you added"
        return found[0] if step == found[1] else f"of your answer to {_short(step)}"

    return _PLAIN.sub("", re.sub(r"of your cell '([^']*)'", place, message))


def with_step_names(note: str, steps: dict[str, str]) -> str:
    """A note, in which the cells that it lists are called by their steps."""
    before, _, rest = note.partition(":")
    listed = r"(?:(?<=^ )|(?<=\()|(?<=, )|(?<=for ))[\w-]+(?=[,)]|$| (?:ran|and|ended|started) )"
    named = re.sub(listed, lambda word: _short(steps.get(word[0], word[0])), rest)
    return f"{before}:{named}" if steps else note


def headline(result: Result) -> str:
    """What a student is told of their score. Why it is held is for the instructor to say."""
    if result.status == "excused":
        return "You are excused from this assignment."
    if result.score is None or not may_be_shown(result):
        return "This work has no score yet. Please ask your instructor."
    text = f"{round(result.score, 2):g} of {result.max_score:g} points"
    if result.late_penalty:
        text += f", after a late penalty of {round(result.late_penalty, 2):g}"
    text += ", as set by your instructor." if result.is_given else "."
    if waiting := result.holds and result.awaiting_manual:
        text += f" Answers still to be graded by hand: {waiting}."
    return f"Not final yet. So far: {text}" if result.holds else text


def may_be_shown(result: Result) -> bool:
    """Whether the work is surely this student's own, and not a namesake's."""
    return not any(hold.reason is Reason.NAMESAKE for hold in result.holds)


def list_of_holds(assignment: str, results: Iterable[Result]) -> list[str]:
    """For each reason, a line that says who is held and what settles it."""
    held: dict[Reason, dict[str, list[str]]] = {reason: {} for reason in Reason}
    for result in results:
        for hold in result.holds:
            held[hold.reason].setdefault(hold.detail, []).append(result.student.id)
    lines = []
    for reason, details in held.items():
        if students := {student for each in details.values() for student in each}:
            cases = "; ".join(f"{first_few(who, 20)}: {detail}" for detail, who in details.items())
            one = shlex.quote(min(students)) if len(students) == 1 else "STUDENT"
            lines.append(f"held ({reason}): {cases}. To settle: {reason.remedy(assignment, one)}")
    return lines


def _short(step: str) -> str:
    return step.partition(":")[0]
