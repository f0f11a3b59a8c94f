"""What the list and the tree have in common, as things to test."""

import random
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple
from weakref import ref

from kb_agent.drawing import Drawing


class Item(SimpleNamespace):
    """An element that looks like a number or a letter, and can be weakly referenced.

    Its parent makes and compares it without a call of Python code, each of which a spy would slow.
    """

    label: int | str

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.label)

    def __bool__(self) -> bool:
        return bool(self.label)

    def __repr__(self) -> str:
        return str(self.label)


class Call(NamedTuple):
    """One operation in a test case."""

    name: str
    arguments: tuple[int, ...] = ()


Case = list[Call]


class Result(NamedTuple):
    """What a call came to, in `words`. It `gave` a value, as shown, or raised an `error`."""

    words: str
    gave: str = ""
    error: type[BaseException] | None = None


class Subject:
    """One structure under test, on the student's class or on ours. The two must answer alike."""

    ours: ClassVar[type]
    steps: ClassVar[dict[str, tuple[str, ...]]]  # the lesson's steps in order, and their operations
    builder: ClassVar[str]  # the step without which there is nothing to look at
    removers: ClassVar[tuple[str, ...]]  # the steps that take elements out
    played_with: ClassVar[tuple[str, ...]]  # the steps that the game needs
    new: ClassVar[str]  # words for the structure before any call
    root: Any

    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.made: list[ref[Item]] = []

    def item(self, label: int | str) -> Item:
        """A new element, which `made` leads to for as long as anything holds it."""
        self.made.append(ref(item := Item(label=label)))
        return item

    def alive(self) -> set[int]:
        """The places in `made` of the elements that something holds."""
        return {place for place, item in enumerate(self.made) if item() is not None}

    def do(self, call: Call) -> object:
        """Make a call, and return its answer as a plain value."""
        raise NotImplementedError

    def picture(self) -> Drawing:
        """The structure as it is now."""
        raise NotImplementedError

    @classmethod
    def small_cases(cls, step: str, names: set[str]) -> Iterator[Case]:
        """Every small case for a step, made of the operations in `names`."""
        raise NotImplementedError

    @classmethod
    def random_case(cls, step: str, names: set[str], rng: random.Random) -> Case:
        """A longer case."""
        raise NotImplementedError

    @classmethod
    def emptying(cls, case: Case, remover: str) -> Case:
        """The calls that take out all that a case put in."""
        raise NotImplementedError

    @classmethod
    def tidied(cls, case: Case) -> Case:
        """The same case, with its elements numbered in order of appearance."""
        return case

    @classmethod
    def words(cls, call: Call) -> str:
        """A call as a student would type it."""
        raise NotImplementedError

    @classmethod
    def hint(cls, case: Case, got: Result, expected: str) -> str:
        """The likely cause when the last call of a case goes wrong, if one is known."""
        raise NotImplementedError
