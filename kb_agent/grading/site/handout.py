"""`course handout`: what a class installs on its own computers."""

from os import PathLike
from pathlib import Path

from kb_agent.files import InputError, write_whole
from kb_agent.grading.course import Course
from kb_agent.grading.site.contents import as_files, handed_out, title_of
from kb_agent.grading.site.student_wheel import NAME, write_student_wheel

GUIDE = "HOW-TO-INSTALL.txt"
_GUIDE = """\
{title}

You need Python 3.11 or later. Put {wheel}
in a folder for this course, under just that name, and open a terminal there.

On macOS or Linux:                 On Windows:
    python3 -m venv env                py -m venv env
    source env/bin/activate            env\\Scripts\\activate

Then:
    pip install {wheel}
    kb-agent learn

That opens the notebooks. When you come back, activate env and run kb-agent learn again: it keeps
your work. If you are given a newer file, install it in the same way. kb-agent learn then brings in
the new notebooks, and carries your answers over into any that were corrected.

To hand in, save, and run a notebook's last cell, or:
    kb-agent hand-in {first}
"""


def write_handout(course: Course, out: str | PathLike[str]) -> tuple[Path, list[str]]:
    """Write the students' wheel and a guide in the folder `out`. Gives the wheel and its files."""
    folder = Path(out)
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", folder)
    files = as_files(*handed_out(course))
    wheel = write_student_wheel(folder, files)
    first = min(name for name in files if "/" in name).partition("/")[0]
    write_whole(
        folder / GUIDE, _GUIDE.format(title=title_of(course), wheel=wheel.name, first=first)
    )
    for earlier in set(folder.glob(f"{NAME}-*.post*.whl")) - {wheel}:
        earlier.unlink()
    return wheel, sorted(files)
