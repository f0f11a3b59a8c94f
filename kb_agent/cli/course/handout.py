"""`kb-agent course handout`."""

from pathlib import Path
from typing import Annotated

import typer

from kb_agent.cli.course._shared import Folder, say


def handout(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write in.")],
    course: Folder = Path(),
) -> None:
    """Write what students install on their own computers: the released notebooks, in a wheel."""
    from kb_agent.grading import Course
    from kb_agent.grading.site.handout import GUIDE, write_handout

    wheel, files = write_handout(Course(course), out)
    for name in files:
        say(f"  {name}")
    say(f"Wrote {wheel}, with those files. Give it to the class, with {out / GUIDE}.")
