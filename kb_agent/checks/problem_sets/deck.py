"""The stored form of a problem set: for each question many problems, of which an id picks one.

The problems are stored, and not their seeds, because a later release may invent other problems
from the same seed. So the student's release and the grader's need not be the same.
"""

import base64
import binascii
import hashlib
import zlib
from typing import Any, Self

import msgspec

from kb_agent.files import InputError
from kb_agent.notebook.matching.student_ids import plain_id
from kb_agent.problems import Problem, restore

# Raise it, and go on reading the old one, if a key, `plain_id` or the way of picking changes.
VERSION = 1


def roll(sides: int, *words: object) -> int:
    """A number below `sides`, which is the same for the same words on any machine."""
    digest = hashlib.sha256("/".join(map(str, words)).encode(errors="replace")).digest()
    return int.from_bytes(digest[:8]) % sides


class Pile(msgspec.Struct, frozen=True):
    """The problems for one question.

    An id is hashed twice: to one of the `shifts`, and then with that shift to a problem. The shifts
    were chosen so that no two students on the roster get the same one, yet they name nobody.
    """

    kind: str
    level: int
    salt: str
    shifts: list[int]
    problems: list[dict[str, Any]]  # each one's `data`

    def bucket(self, student: str) -> int:
        """Which of the shifts is a student's."""
        return roll(len(self.shifts), self.salt, student)

    def place(self, student: str) -> int:
        """Which of the problems is a student's."""
        return roll(len(self.problems), self.salt, self.shifts[self.bucket(student)], student)


class _Versioned(msgspec.Struct):
    version: int


class Deck(msgspec.Struct, frozen=True):
    """A whole problem set. It holds no answer, and nothing that gives away the course's seed."""

    version: int
    piles: list[Pile]

    def deal(self, student_id: object, number: int) -> Problem[Any]:
        """A student's problem for a question. The first question is number 1."""
        pile = self.piles[number - 1]
        return restore(pile.kind, pile.level, pile.problems[pile.place(plain_id(student_id))])

    def to_text(self) -> str:
        """One line, for a notebook's cell: a notebook on Colab has no files beside it."""
        return base64.b64encode(zlib.compress(msgspec.json.encode(self), 9)).decode()

    @classmethod
    def from_text(cls, text: str) -> Self:
        """The deck that `to_text` wrote, in this release or an earlier one."""
        try:
            stored = zlib.decompress(base64.b64decode(text))
            if msgspec.json.decode(stored, type=_Versioned).version > VERSION:
                raise InputError("this problem set was made by a newer kb-agent: upgrade yours")
            return msgspec.json.decode(stored, type=cls)
        except (binascii.Error, zlib.error, msgspec.DecodeError):
            cause = "the problem set's cell is damaged: get a fresh copy of the notebook"
            raise InputError(cause) from None
