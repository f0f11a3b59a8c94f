"""A question's variants, in the forms that an LMS can mark rightly by itself."""

import html
from typing import Any, NamedTuple

from kb_agent.files import InputError
from kb_agent.grading.exams.papers import variants
from kb_agent.grading.exams.typesetting import MARKDOWN, Png, as_png
from kb_agent.problems import KINDS, Choices, Number, Problem, Question

VARIANTS = 30


class Option(NamedTuple):
    """A choice, and what a student who picks it is told. Both are HTML."""

    text: str
    right: bool
    feedback: str


class Item(NamedTuple):
    """One variant, in HTML. It has either `options` to pick from, or a `number` to type."""

    question: str
    picture: Png | None
    prompt: str
    explanation: str
    options: list[Option]
    several: bool = False  # whether more than one option may be picked
    number: Number | None = None

    def stem(self, picture_address: str) -> str:
        """All that comes before the answer, given the place where the LMS keeps the picture."""
        if self.picture is None:
            return self.question + self.prompt
        alike = f'alt="The same, as a picture" width="{self.picture.width}"'
        return f'{self.question}<p><img src="{picture_address}" {alike}></p>{self.prompt}'


class Bank(NamedTuple):
    """The variants of one question, from which the LMS draws one for each student."""

    title: str
    items: list[Item]


def refuse_open_kinds(questions: list[Question]) -> None:
    """Refuse the kinds that only a person, or our own marking, can judge."""
    if names := sorted({kind for kind, _ in questions if not KINDS[kind].has_closed_form}):
        raise InputError(
            f"an LMS cannot mark {' or '.join(names)} by itself; "
            "set that with `kb-agent course problems` or `kb-agent course exam`"
        )


def problems_for(question: Question, seed: str, taken: list[Problem[Any]]) -> list[Problem[Any]]:
    """The problems of a question's bank, which differ from each other and from those `taken`."""
    found: list[Problem[Any]] = []
    for each in variants(question, seed):
        if each not in found + taken and _is_fair(each.closed_form()):
            found.append(each)
        if len(found) == VARIANTS:
            return found
    raise InputError(f"{question.kind} has under {VARIANTS} problems that an LMS can mark fairly")


def item(problem: Problem[Any]) -> Item:
    """A problem in its closed form."""
    form = problem.closed_form()
    assert form is not None
    picture = as_png(problem.picture) if problem.picture else None
    question, prompt, working = map(
        MARKDOWN.render, (problem.question, form.prompt, problem.working)
    )
    if isinstance(form, Number):
        # An answer just on the bound must not be lost to an LMS's rounding.
        number = form._replace(tolerance=form.tolerance + 1e-9)
        return Item(question, picture, prompt, working, [], number=number)
    options = [
        Option(MARKDOWN.renderInline(choice.text), choice.right, _feedback(problem, form, place))
        for place, choice in enumerate(form.choices)
    ]
    return Item(question, picture, prompt, working, options, form.several)


def _is_fair(form: Choices | Number | None) -> bool:
    """Whether no student can do well without thinking.

    Where several choices are right, each pick earns or costs the same share of the points. So
    there must be no fewer wrong choices than right ones, or picking them all would pay. Moodle has
    no share for more than ten.
    """
    if not isinstance(form, Choices):
        return form is not None
    right = sum(choice.right for choice in form.choices)
    wrong = len(form.choices) - right
    return 1 <= right <= min(wrong, 10) and wrong >= 2


def _feedback(problem: Problem[Any], form: Choices, place: int) -> str:
    """What our own marking says of a wrong choice, when it is the only fault."""
    if form.choices[place].right:
        return ""
    right = [n for n, choice in enumerate(form.choices) if choice.right and form.several]
    return html.escape(problem.mark(form.answer([*right, place])).message)
