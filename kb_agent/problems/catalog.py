"""The table of kinds, and the ways to get a problem: from a seed, or from its stored data.

>>> read_questions("safe-squares:2, dpll:1")
[Question(kind='safe-squares', level=2), Question(kind='dpll', level=1)]
>>> made = problem("resolution", level=1, seed="week 3")
>>> restore(made.kind, made.level, made.data) == made
True
"""

import inspect
import re
import runpy
import secrets
import traceback
from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from kb_agent.files import InputError, Limit, excerpt
from kb_agent.problems.base import Problem
from kb_agent.problems.chaining import Chaining
from kb_agent.problems.cnf import Cnf
from kb_agent.problems.dpll import Dpll
from kb_agent.problems.entails import Entails
from kb_agent.problems.odds import Odds
from kb_agent.problems.places import Places
from kb_agent.problems.resolution import Resolution
from kb_agent.problems.safe_squares import SafeSquares
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.threats import Threats
from kb_agent.problems.tick import Tick
from kb_agent.problems.translate import Translate
from kb_agent.problems.traversal import Traversal

Kind = type[Problem[Any]]
NewKind = TypeVar("NewKind", bound=Kind)

_BUILT_IN: tuple[Kind, ...] = (
    Traversal,
    Tick,
    Translate,
    Entails,
    Cnf,
    Dpll,
    SafeSquares,
    Threats,
    Odds,
    Chaining,
    Resolution,
    Places,
)
KINDS: dict[str, Kind] = {kind.kind: kind for kind in _BUILT_IN}
LEVELS = (1, 2, 3)  # a first try, an exam's ordinary question, and its hardest
KINDS_FILE = "kinds.py"  # in a course's folder: the instructor's own kinds

QUESTIONS = Limit("a list of questions", 50, "questions")
_THROWS = 20_000  # of the dice for one problem. Our own kinds need at most some hundreds


class Question(NamedTuple):
    """A place in a problem set or an exam, to be filled with another problem for each student."""

    kind: str
    level: int


def problem(kind: str, level: int = 2, seed: int | str | None = None) -> Problem[Any]:
    """A problem. The same seed always gives the same one, and no seed gives a fresh one."""
    maker = _kind_named(kind, level)
    dice = Dice(f"{kind} {level} {secrets.token_hex() if seed is None else seed}")
    for _ in range(_THROWS):
        made = maker.invent(level, dice)
        if made is not None and made.work in maker.WORK[level]:
            return made
    raise InputError(f"{kind} invented no problem whose work is in {maker.WORK[level]}")


def restore(kind: str, level: int, data: Mapping[str, Any]) -> Problem[Any]:
    """The problem that has this `data`, whichever release made it."""
    try:
        return msgspec.convert({**data, "level": level}, _kind_named(kind, level))
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"this is not the data of a {kind} problem: {error}") from None


def read_questions(text: str) -> list[Question]:
    """The questions in a list such as "safe-squares:2,entails:1". The usual level is 2."""
    items = re.findall(r"[^\s,;]+", re.sub(r"\s*:\s*", ":", text))
    if not items:
        raise InputError("there are no questions: write a list such as safe-squares:2,entails:1")
    QUESTIONS.check(len(items))
    questions = []
    for number, item in enumerate(items, 1):
        name, colon, digit = item.lower().replace("_", "-").partition(":")
        level = {str(level): level for level in LEVELS}.get(digit, digit) if colon else 2
        try:
            _kind_named(name, level)
        except InputError as error:
            raise InputError(f"question {number}, {excerpt(item)}: {error}") from None
        questions.append(Question(name, int(level)))
    return questions


def add_kind(kind: NewKind) -> NewKind:
    """Offer one more kind, wherever the twelve are offered. It serves as a class decorator."""
    needed = ("kind", "title", "rules", "marking", "WORK")
    lacking = [name for name in needed if not hasattr(kind, name)]
    if inspect.isabstract(kind):
        lacking += sorted(kind.__abstractmethods__)
    if "__dataclass_fields__" not in vars(kind):
        lacking.append("@dataclass(frozen=True, repr=False)")
    if lacking:
        raise InputError(f"{kind.__name__} still needs: {', '.join(lacking)}")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", kind.kind):
        raise InputError(f"a kind's name has small letters, digits and hyphens, not {kind.kind!r}")
    if KINDS.get(kind.kind) in _BUILT_IN:
        raise InputError(f"there is a kind called {kind.kind} already: choose another name")
    KINDS[kind.kind] = kind
    return kind


def load_kinds(course: str | PathLike[str]) -> None:
    """Run the instructor's kinds.py, if the course's folder has one. It calls `add_kind`."""
    file = Path(course) / KINDS_FILE
    if not file.is_file():
        return
    try:
        runpy.run_path(str(file))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(f"{type(error).__name__}: {error}", file, line) from error


def _kind_named(name: str, level: object) -> Kind:
    if name not in KINDS:
        close = get_close_matches(str(name), KINDS, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the kinds are {', '.join(KINDS)}"
        raise InputError(f"there is no kind called {excerpt(str(name))}; {hint}")
    if type(level) is not int or level not in KINDS[name].WORK:
        levels = ", ".join(map(str, KINDS[name].WORK))
        raise InputError(f"the levels of {name} are {levels}, not {level!r}")
    return KINDS[name]
