"""The exercise's game, played on a student's class."""

from collections.abc import Mapping
from functools import partial
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from kb_agent.checks.exam import Exam
from kb_agent.wumpus import Cave, play_exercise


def example_transcript() -> str:
    """What the exercise's game prints when both classes are right."""
    return files(__package__).joinpath("example.txt").read_text(encoding="utf-8")


def insist_on_same_games(exam: Exam, classes: Mapping[str, Any]) -> None:
    """Fail unless the games that are played on `classes` go just as they do on ours."""
    if not exam.hidden:  # a hidden test runs only once the visible one has passed
        _compare(exam, classes, Cave.load("ex0"), example_transcript())
    for rng in exam.draws(0, 1):
        cave = Cave.random((4, 4), rng.randrange(10**6), pit_rate=0.05)
        _compare(exam, classes, cave, play_exercise(cave, beliefs=False).transcript)


def _compare(exam: Exam, classes: Mapping[str, Any], cave: Cave, expected: str) -> None:
    doing = f"playing the cave {cave.name}"
    game = partial(play_exercise, cave, beliefs=False, **classes)
    transcript = exam.call(doing, game, seconds=5).transcript
    turn = "before the first turn"
    for got, wanted in zip_longest(transcript.splitlines(), expected.splitlines(), fillvalue=""):
        turn = f"in {wanted.lower()}" if wanted.startswith("Turn") else turn
        if got != wanted:
            exam.fail(
                f"{doing}, {turn}, the transcript has\n  {got.strip()}\n"
                f"where it should have\n  {wanted.strip()}"
            )
