"""`kb-agent course tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import Folder, Name, say
from kb_agent.cli.course.grade import Walled
from kb_agent.files import InputError


def tournament(
    assignment: Name,
    course: Folder = Path(),
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="By default, in the course's tournament/ folder."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=2, max=20_000, help="Caves; by default, as the master says.")
    ] = None,
    names: Annotated[bool, typer.Option(help="Put students' ids on the pages.")] = True,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=512, help="Agents at a time; by default, one a core.")
    ] = None,
    sandbox: Walled = True,
) -> None:
    """Play the class's agents on the same hidden caves, and write a leaderboard with replays."""
    from kb_agent import grading
    from kb_agent.grading.storage.secrecy import private_folder

    if out is not None and out.suffix.lower() != ".html":
        raise InputError("the name must end in .html", out)
    home = grading.Course(course)
    board = grading.hold_tournament(
        home, assignment, count=count, jobs=jobs, sandbox=sandbox, warn=warn
    )
    width = min(40, max(len(each.student) for each in board.placings))
    for number, each in enumerate(board.placings, 1):
        mean, (_, high) = each.score.mean, each.score.interval
        forfeits = f"forfeits {each.card.forfeits}: {each.card.fault}" if each.card.fault else ""
        notes = "; ".join(filter(None, ["" if names else f"Agent {number}", each.note, forfeits]))
        score = f"{mean:7.1f} ± {high - mean:<5.1f}"
        say(f"{each.rank:3}  {each.student:{width}}  {score} {notes}".rstrip())
    out = out or private_folder(home.root / "tournament") / f"{board.assignment}.html"
    board.write(out, names=names)
    say(f"Wrote {out}. Each agent played the same {len(board.caves)} caves.")
