"""`kb-agent course quiz`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kb_agent.cli.course._exams import Points, Title, needs_the_extra
from kb_agent.cli.course._shared import Folder, Questions, say
from kb_agent.files import InputError


def quiz(
    name: Title,
    questions: Questions,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to import.")],
    canvas: Annotated[bool, typer.Option("--canvas", help="Write a QTI .zip.")] = False,
    moodle: Annotated[bool, typer.Option("--moodle", help="Write Moodle's .xml.")] = False,
    course: Folder = Path(),
    points: Points = 10,
) -> None:
    """Write a quiz for an LMS, which draws one of each question's variants and marks it."""
    from kb_agent import grading

    if canvas == moodle:
        raise InputError("give one of --canvas and --moodle")
    with needs_the_extra():
        from kb_agent.grading.exams.quiz import write_quiz
    system: Literal["canvas", "moodle"] = "canvas" if canvas else "moodle"
    banks = write_quiz(grading.Course(course), name, questions, out, system, points=points)
    say(f"Wrote {out}, with {len(banks[0])} variants of each question.")
    if canvas:
        say("In Canvas, go to Settings, Import Course Content, and choose QTI .zip file.")
    else:
        say("In Moodle's question bank, go to Import, and choose Moodle XML format.")
        say("Then add to a quiz one random question from each of the new categories.")
