"""`kb-agent course gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli.course._shared import Folder, Name, say
from kb_agent.cli.course.grade import MemoryLimit, TimeLimit


def gradescope(
    assignment: Name,
    course: Folder = Path(),
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    time_limit: TimeLimit = 5.0,
    memory_limit: MemoryLimit = 256,
) -> None:
    """Write an autograder for Gradescope, which scores as `course grade` does."""
    from kb_agent import grading

    task = grading.write_autograder(
        grading.Course(course), assignment, out, time_limit=time_limit, memory_limit=memory_limit
    )
    points = sum(test.points or 0 for master in task.masters for test in master.having("test"))
    say(f"Wrote {out}. It holds the solutions and the hidden tests: keep it from students.")
    say(f"In Gradescope, set Autograder Points to {points:g}.")
    if task.manual_points:
        say(f"Enable Manual Grading there for the other {task.manual_points:g} points.")
