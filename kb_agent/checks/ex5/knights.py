"""Checks for knights and knaves. A sentence is judged by its models, not by how it is written."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from typing import Any

from kb_agent.checks.ex5 import answers
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import NO_RETURN, show
from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, Sentence, Symbol, all_of, iff, sentence

ADA, BO, CY, LEFT = map(Symbol, ("Ada", "Bo", "Cy", "Left"))
_SYMBOLS = {"ferry": "Ada Bo Cy", "well": "Ada Bo Cy Di", "fork": "Ada Bo Cy Left"}
World = dict[str, bool]


@check
def check_says(exam: Exam, says: Callable[[Sentence, Sentence], Any]) -> None:
    """says(speaker, claim) is true just when a knight's claim is true, or a knave's is false."""
    for speaker, claim in ((ADA, LEFT), (BO, ~ADA | CY), (ADA, ~ADA)):
        doing = f"says({speaker}, {claim})"
        got = exam.call(doing, says, speaker, claim)
        for world in _worlds(KnowledgeBase(speaker, claim).symbols):
            is_true = KnowledgeBase(_only(world)).entails(claim)
            _insist(exam, f"{doing} gave {show(got)}", got, world, speaker.name, is_true)


@check
def check_puzzle(exam: Exam, puzzle: Callable[[], Any], name: str) -> None:
    """It gives a sentence for each statement of the puzzle "ferry", "well" or "fork"."""
    exam.forbidden = (answers,)
    worlds = _worlds(_SYMBOLS[name].split())
    speakers = list(answers.claims(name, lambda symbol: False))

    def test() -> None:
        got = exam.call(f"{name}()", puzzle)
        if not isinstance(got, list | tuple) or len(got) != len(speakers):
            message = f"{name}() gave {show(got)}, not a list of {len(speakers)} sentences"
            exam.fail(
                message, NO_RETURN if got is None else "give one for each statement, in order."
            )
        for (theirs, speaker), world in product(zip(got, speakers, strict=True), worlds):
            is_true = answers.claims(name, defaultdict(bool, world).__getitem__)[speaker]
            doing = f"for {speaker}, {name}() gave {show(theirs)}"
            _insist(exam, doing, theirs, world, speaker, is_true)

    exam.with_stand_ins(puzzle, test, says=iff)


def _insist(exam: Exam, doing: str, got: Any, world: World, speaker: str, is_true: bool) -> None:
    """Fail unless `got` is true in a world just if the speaker could make the claim there."""
    try:
        theirs = sentence(None if isinstance(got, bool) else got)
    except (TypeError, InputError):
        hint = NO_RETURN if got is None else "== compares two sentences, and does not join them."
        exam.fail(f"{doing}, not a sentence", hint * (got is None or isinstance(got, bool)))
    value, could = KnowledgeBase(_only(world)).ask(theirs), world[speaker] == is_true
    if value is None:
        exam.fail(f"{doing}, which depends on more than {', '.join(world)}")
    if value != could:
        exam.fail(
            f"{doing}\nThat is {str(value).lower()} in the model {world}. "
            f"But there {speaker} is a {'knight' if world[speaker] else 'knave'} and the claim is "
            f"{str(is_true).lower()}, so {speaker} could{' not' * value} say it."
        )


def _worlds(names: list[str]) -> list[World]:
    rows = product((False, True), repeat=len(names))
    return [dict(zip(sorted(names), row, strict=True)) for row in rows]


def _only(world: World) -> Sentence:
    return all_of(Symbol(name) if world[name] else ~Symbol(name) for name in world)
