"""`kb-agent course problems`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Questions, say


def problems(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new assignment, such as set1.")],
    questions: Questions,
    course: Folder = Path(),
) -> None:
    """Make and release an assignment of problems to do by hand, different for each student."""
    from kb_agent import grading

    home = grading.Course(course)
    made = grading.make_problem_set(home, name, questions, warn=warn)
    say(f"Released {name}, worth 100 points, in {home.folder('release', name)}.")
    say("Each student gets problems of their own by typing their id.")
    if made.students and not made.sharing:
        say(f"No two of the {made.students} on the roster have a problem in common.")
    if made.sharing:
        warn(f"{made.sharing} students share a problem with another: its kind has too few")
    if not made.students:
        say("With no roster, problems go by chance, so two students may have one in common.")
        say("Run `kb-agent course roster` before you export: it tells whose each id is.")
    if made.own_kinds:
        say(f"For {', '.join(made.own_kinds)}, the notebook holds all of your kinds.py.")
