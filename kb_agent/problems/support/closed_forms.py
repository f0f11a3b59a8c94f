"""The forms of question that an LMS can mark by itself. Each leads back to a typed answer."""

from collections.abc import Collection
from typing import NamedTuple


class Choice(NamedTuple):
    """One line of Markdown, and what it adds to the typed answer if it is ticked, and if not."""

    text: str
    right: bool
    ticked: str
    unticked: str


class Choices(NamedTuple):
    """Tick one choice, or `several`. The `prompt` follows the question, in place of its rules."""

    prompt: str
    choices: list[Choice]
    several: bool

    def answer(self, ticked: Collection[int]) -> str:
        """The typed answer that ticking the choices at some places amounts to."""
        parts = [c.ticked if n in ticked else c.unticked for n, c in enumerate(self.choices)]
        return "\n".join(part for part in parts if part)


class Number(NamedTuple):
    """Type a number, which is right if it is within `tolerance` of `value`."""

    prompt: str
    value: float
    tolerance: float
