"""What every kind of problem is: a question, a way to read an answer, and a way to judge it.

A kind is a frozen dataclass. Its fields are the question's data, and all else is worked out from
them, so a stored problem is marked without being generated again.
"""

import json
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from kb_agent.drawing import Drawing
from kb_agent.files import InputError
from kb_agent.problems.support.closed_forms import Choice, Choices, Number
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import Line, lines_of

Answer = TypeVar("Answer")  # what a kind makes of a student's lines


class Mark(NamedTuple):
    """A score from 0 to 1, and why, in plain text. A `picture` shows a counterexample."""

    score: float
    message: str
    slip: str | None = None  # the name of the typical mistake that this answer shows
    picture: Drawing | None = None
    readable: bool = True


class Slip(NamedTuple):
    """A typical mistake, and the answer that comes of making it."""

    name: str
    answer: str


RIGHT = Mark(1.0, "Right.")


def _as_code(answer: str) -> str:
    return "\n".join(f"`{line}`" for line in answer.splitlines())


@dataclass(frozen=True, repr=False)
class Problem(ABC, Generic[Answer]):
    """One problem to do by hand."""

    level: int

    kind: ClassVar[str]
    title: ClassVar[str]
    lesson: ClassVar[str] = ""
    rules: ClassVar[str]  # in Markdown, with the notation for an answer
    marking: ClassVar[str]  # where the part marks go
    many_answers: ClassVar[bool] = False
    has_closed_form: ClassVar[bool] = False
    WORK: ClassVar[Mapping[int, range]]  # by level. A problem outside its band is thrown away
    LINES: ClassVar[Mapping[int, int]] = {1: 4, 2: 6, 3: 8}  # by level, to leave on paper
    SLIPS: ClassVar[Mapping[str, str]] = {}  # each typical mistake's name, and its explanation

    # What a kind must say

    @classmethod
    @abstractmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        """A problem at random, or None if this throw of the dice gave a poor one."""

    @property
    @abstractmethod
    def work(self) -> int:
        """How many steps, inferences or worlds the solution needs."""

    @property
    @abstractmethod
    def question(self) -> str:
        """The question in Markdown, without the rules. It is complete without the picture."""

    @property
    @abstractmethod
    def solution(self) -> str:
        """A model answer, as a student would type it."""

    @property
    @abstractmethod
    def working(self) -> str:
        """The worked solution, in Markdown."""

    @abstractmethod
    def parse(self, lines: list[Line]) -> Answer:
        """What some lines say, right or wrong. Raises the `error` of one that it cannot read."""

    @abstractmethod
    def judge(self, given: Answer) -> Mark:
        """The mark for an answer that could be read."""

    # What a kind may say

    @property
    def picture(self) -> Drawing | None:
        """The question's picture, if one helps."""
        return None

    @property
    def working_picture(self) -> Drawing | None:
        """The worked solution's picture, if one helps."""
        return None

    def advise(self, given: Answer) -> str:
        """A nudge toward the next step. The answer so far may be empty."""
        return self.judge(given).message

    def mistakes(self) -> Iterable[Slip]:
        """The answers that come of making each of the SLIPS. One may happen to be right."""
        return ()

    def closed_form(self) -> Choices | Number | None:
        """The question in a form that an LMS can mark by itself, if it has one."""
        return None

    # What every problem can do

    @property
    def data(self) -> dict[str, Any]:
        """The question as plain JSON values, with no answer in it."""
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "level"}
        return dict(json.loads(json.dumps(own)))

    @property
    def text(self) -> str:
        """The question and its rules, in Markdown."""
        return f"{self.question}\n\n{self.rules}"

    @property
    def answer_lines(self) -> int:
        """How many lines to leave on paper. It depends only on the level, so it is no clue."""
        return self.LINES[self.level]

    def read(self, answer: str) -> Answer:
        """What an answer says, right or wrong. Raises InputError if it cannot be read."""
        return self.parse(lines_of(answer))

    def unreadable(self, answer: str) -> str | None:
        """Why an answer cannot be read, or None if it can. It is silent on whether it is right."""
        try:
            self.read(answer)
        except InputError as error:
            return str(error)
        return None if lines_of(answer) else "There is no answer yet."

    def mark(self, answer: str) -> Mark:
        """The mark for any text at all."""
        if why := self.unreadable(answer):
            return Mark(0.0, why, readable=False)
        given = self.read(answer)
        mark = self.judge(given)
        if mark.score < 1 and mark.slip is None:
            alike = (slip.name for slip in self.mistakes() if self.read(slip.answer) == given)
            mark = mark._replace(slip=next(alike, None))
        if mark.slip is None or self.SLIPS[mark.slip] in mark.message:
            return mark
        return mark._replace(message=f"{self.SLIPS[mark.slip]}\n{mark.message}")

    def hint(self, answer: str = "") -> str:
        """A hint that starts from the answer so far."""
        try:
            given = self.read(answer)
        except InputError as error:
            return str(error)
        return (
            "That is right: you are done." if self.judge(given).score == 1 else self.advise(given)
        )

    def slips(self) -> list[Slip]:
        """The typical mistakes that go wrong on this problem, each with a different answer."""
        return list(self._slips)

    @cached_property
    def _slips(self) -> list[Slip]:
        wrong: dict[str, Slip] = {}
        for slip in self.mistakes():
            if slip.answer and self.judge(self.read(slip.answer)).score < 1:
                wrong.setdefault(slip.answer, slip)
        return list(wrong.values())

    def together(self, score: float, faults: Iterable[Mark]) -> Mark:
        """One mark for several faults, a line each. A slip is explained where it is first made."""
        words, slips, picture = [], list[str](), None
        for fault in faults:
            words.append(fault.message)
            picture = picture or fault.picture
            if fault.slip and fault.slip not in slips:
                slips.append(fault.slip)
                words[-1] += f" {self.SLIPS[fault.slip]}"
        return Mark(score, "\n".join(words), slips[0] if slips else None, picture)

    def one_choice(self, prompt: str, show: Callable[[str], str] = _as_code) -> Choices:
        """The solution among some slips. `show` gives an answer's Markdown."""
        dice, wrong = self.own_dice(), [slip.answer for slip in self.slips()]
        choices = [
            Choice("; ".join(show(answer).splitlines()), answer == self.solution, answer, "")
            for answer in dice.shuffled([self.solution, *dice.shuffled(wrong)[:4]])
        ]
        return Choices(prompt, choices, several=False)

    def own_dice(self) -> Dice:
        """Dice that depend only on the data, so that a restored problem throws the same."""
        return Dice(json.dumps(self.data))

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        if self.picture is None:
            return self.text
        source = f"data:image/svg+xml;base64,{b64encode(self.picture.svg.encode()).decode()}"
        return f"{self.question}\n\n![The same, as a picture]({source})\n\n{self.rules}"
