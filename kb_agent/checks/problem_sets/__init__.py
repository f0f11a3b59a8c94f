"""What the cells of a problem set call. `course problems` writes them, and `deck` is their data."""

from textwrap import indent
from typing import Any

from IPython.display import display

from kb_agent.checks.problem_sets.deck import Deck
from kb_agent.checks.wording import CheckFailed
from kb_agent.drawing import Drawing
from kb_agent.files import InputError, excerpt
from kb_agent.notebook.matching.student_ids import MARKED_FOR, plain_id
from kb_agent.problems import Problem

__all__ = ["ProblemSet"]


class ProblemSet:
    """Each student's own problems, by the id that they type."""

    def __init__(self, stored: str) -> None:
        self._shown_for: dict[int, str] = {}
        try:
            self._deck = Deck.from_text(stored)
        except InputError as error:
            raise CheckFailed(str(error)) from None

    def show(self, number: int, student_id: object) -> None:
        """Show a student's problem, and how to write its answer."""
        problem = self._problem(number, student_id)
        self._shown_for[number] = plain_id(student_id)
        _show(problem.question, problem.picture)
        _show(problem.rules)

    def check(
        self, number: int, student_id: object, answer: object, points: float, hidden: bool = False
    ) -> float | None:
        """Say whether an answer can be read. Only as a `hidden` test, mark it and explain."""
        problem, text = self._problem(number, student_id), str(answer).removeprefix("\n")
        if hidden:
            return _mark(problem, plain_id(student_id), text, points)
        if self._shown_for.get(number, plain_id(student_id)) != plain_id(student_id):
            raise CheckFailed(
                f"the problem above is that of the id {excerpt(self._shown_for[number])}. Your id"
                " has changed since, and so has your problem: run its cell again."
            )
        if why := problem.unreadable(text):
            raise CheckFailed(why)
        print("Your answer can be read. Whether it is right is checked after you hand in.")
        return None

    def _problem(self, number: int, student_id: object) -> Problem[Any]:
        if not plain_id(student_id):
            raise CheckFailed("type your id in the cell under “Your id”, and run that cell.")
        try:
            return self._deck.deal(student_id, number)
        except InputError as error:
            raise CheckFailed(f"{error}. Is your kb-agent older than your course's?") from None


def _mark(problem: Problem[Any], student: str, answer: str, points: float) -> float | None:
    mark = problem.mark(answer)
    _show(f"**Your problem.** {problem.question}", problem.picture, MARKED_FOR.format(student))
    if answer.strip():
        _show(f"**You wrote.**\n\n{indent(answer.rstrip(), ' ' * 4)}")
    print(mark.message)
    _show("", mark.picture)
    _show(f"**Worked solution.**\n\n{problem.working}", problem.working_picture)
    _show(f"**A right answer, as typed.**\n\n```text\n{problem.solution}\n```")
    return None if mark.score == 1 else round(points * mark.score, 2)


def _show(markdown: str, picture: Drawing | None = None, plain: str | None = None) -> None:
    if markdown:
        display({"text/markdown": markdown, "text/plain": plain or markdown}, raw=True)  # type: ignore[no-untyped-call]
    if picture:
        display(picture)  # type: ignore[no-untyped-call]
