"""Puts results in the terms that students know: the notebook's steps, and not cells' ids."""

import re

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


def _short(step: str) -> str:
    return step.partition(":")[0]
