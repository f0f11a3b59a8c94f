"""`kb-agent course grade`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, say, statuses, warn_of_manual_work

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
    from kb_agent import grading
    from kb_agent.grading.reports.spreadsheets import figure

    results, fresh = grading.grade(
        grading.Course(course),
        assignment,
        jobs=jobs,
        time_limit=time_limit,
        memory_limit=memory_limit,
        force=force,
        sandbox=sandbox,
        warn=warn,
    )
    width = min(40, max((len(each.student.id) for each in results), default=0))
    for each in results:
        score = "" if each.score is None else f"{figure(each.score)}/{figure(each.max_score)}"
        notes = "; ".join(each.notes)
        say(f"{each.student.id:{width}}  {each.status:10}  {score:>9}  {notes}".rstrip())
    if results:
        say(f"{statuses(results)}. New or changed in this run: {len(fresh)}.")
    else:
        warn("nothing has been handed in; `kb-agent course collect` takes in a download")
    warn_of_manual_work(results)
