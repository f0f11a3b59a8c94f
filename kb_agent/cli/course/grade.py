"""`kb-agent course grade`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, list_results, say, statuses, warn_of_holds

TimeLimit = Annotated[
    float, typer.Option(min=0.1, max=3600, metavar="S", help="Seconds for each cell.")
]
MemoryLimit = Annotated[
    int, typer.Option(min=32, max=1 << 20, metavar="MB", help="Megabytes for each cell.")
]
Walled = Annotated[bool, typer.Option(help="Keep the code away from your files and network.")]


def grade(
    assignment: Name,
    course: Folder = Path(),
    jobs: Annotated[
        int | None, typer.Option(min=1, max=512, help="Students at a time; by default, one a core.")
    ] = None,
    time_limit: TimeLimit = 5.0,
    memory_limit: MemoryLimit = 1024,
    force: Annotated[bool, typer.Option("--force", help="Regrade unchanged work too.")] = False,
    sandbox: Walled = True,
) -> None:
    """Grade all of submitted/. Run it again to resume, or to grade what has changed."""
    from kb_agent.grading.autograde import whole_class
    from kb_agent.grading.course import Course

    home = Course(course)
    results, fresh = whole_class.grade(
        home,
        assignment,
        jobs=jobs,
        time_limit=time_limit,
        memory_limit=memory_limit,
        force=force,
        sandbox=sandbox,
        warn=warn,
    )
    list_results(results)
    if results:
        say(f"{statuses(results)}. New or changed in this run: {len(fresh)}.")
    else:
        warn("nothing has been handed in; `kb-agent course collect` takes in a download")
    warn_of_holds(home.assignment_called(assignment), results)
