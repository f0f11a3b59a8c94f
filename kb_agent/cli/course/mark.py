"""`kb-agent course mark`."""

import sys
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli.course._shared import Folder, say
from kb_agent.files import InputError


def mark(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The one on the paper.")],
    number: Annotated[int, typer.Argument(metavar="QUESTION", help="Its number.")],
    course: Folder = Path(),
) -> None:
    """Mark an answer from a paper exam, which you type or pipe in."""
    from kb_agent import grading
    from kb_agent.grading.exams.papers import paper_with_code

    paper = paper_with_code(grading.Course(course), code)
    if not 1 <= number <= len(paper.questions):
        raise InputError(f"paper {paper.code} has questions 1 to {len(paper.questions)}")
    problem = paper.problems()[number - 1]
    say(f"{paper.exam}, {paper.holder}: {problem.title}")
    if sys.stdin.isatty():
        print("Type the answer, and then an empty line.", file=sys.stderr)
        answer = "".join(takewhile(str.strip, sys.stdin))
    else:
        answer = sys.stdin.read()
    earned = problem.mark(answer)
    if not earned.readable:  # the marker may have mistyped it, so it is not given a 0
        raise InputError(earned.message)
    say(f"{round(earned.score * paper.points, 1):g} of {paper.points} points. {earned.message}")
