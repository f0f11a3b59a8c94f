"""`kb-agent course exam`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._exams import Points, Title, needs_the_extra
from kb_agent.cli.course._shared import Folder, Questions, say


class Sheet(StrEnum):
    """The sizes of paper."""

    A4 = "a4"
    LETTER = "letter"


def exam(
    name: Title,
    questions: Questions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For papers.pdf and key.pdf.")],
    course: Folder = Path(),
    spares: Annotated[int, typer.Option(min=0, metavar="N", help="Papers with no name.")] = 5,
    versions: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Make so many to copy, and none for each student."),
    ] = None,
    points: Points = 10,
    paper: Annotated[Sheet, typer.Option(case_sensitive=False, help="a4 or letter.")] = Sheet.A4,
) -> None:
    """Typeset an exam with other problems for each student, and its key."""
    from kb_agent import grading

    with needs_the_extra():
        from kb_agent.grading.exams.printing import write_exam
    papers = write_exam(
        grading.Course(course),
        name,
        questions,
        out,
        spares=spares,
        versions=versions,
        points=points,
        sheet=paper.value,
        warn=warn,
    )
    say(f"Papers in {out / 'papers.pdf'}: {len(papers)}. Print them on both sides.")
    say(f"Their answers are in {out / 'key.pdf'}.")
