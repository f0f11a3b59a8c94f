"""Writes notebooks/exN/ from the masters: `python -m tools.publish [ASSIGNMENT...]`.

First it finishes the masters. It adds the last cell, makes the hidden tests fetch genuine checks,
and moves figures in: write `![What it shows](NAME.svg)`, with the file beside the master.
"""

import base64
import re
import shutil
import sys

import nbformat

from kb_agent.files import write_whole
from kb_agent.files.bundled import read_support
from kb_agent.grading import student_version
from kb_agent.grading.site.contents import end_with_hand_in
from tools.masters import ASSIGNMENTS, HIDDEN, NOTEBOOKS, SOURCE

GENUINE = "from kb_agent.checks import genuine  # noqa: E402"


def handed_out(assignment):
    """The bytes of each file that a student gets, by its path in the assignment's folder."""
    masters = sorted((SOURCE / assignment).glob("*.ipynb"))
    notebooks = {master.name: student_version(master).encode() for master in masters}
    return read_support(SOURCE / assignment) | notebooks


def embed_figures(master):
    """Put the pictures that a master links to at the ends of their cells, and list their files."""
    notebook, files = nbformat.read(master, as_version=4), []
    for cell in notebook.cells:
        for name in re.findall(r"\]\(([\w/-]+\.svg)\)", cell.source):
            files.append(file := master.parent / name)
            data = base64.b64encode(file.read_bytes()).decode()
            cell.source = cell.source.replace(f"]({name})", f"][{file.stem}]")
            cell.source += f"\n\n[{file.stem}]: data:image/svg+xml;base64,{data}"
    if files:
        nbformat.write(notebook, master)
    return files


def call_genuine_checks(master):
    """Make hidden tests fetch their checks by name, so that a notebook cannot replace them."""
    lesson, notebook = master.parent.name, nbformat.read(master, as_version=4)

    def rewritten(region):
        code = re.sub(r"(?m)^(?:ex\d\.)?(check_\w+)\(", rf'genuine("{lesson}.\1")(', region[1])
        if code != region[1] and GENUINE not in code:
            code = f"{GENUINE}\n\n{code}"
        return region[0].replace(region[1], code)

    before = [cell.source for cell in notebook.cells]
    for cell in notebook.cells:
        cell.source = HIDDEN.sub(rewritten, cell.source)
    if before != [cell.source for cell in notebook.cells]:
        nbformat.write(notebook, master)


def add_hand_in_cell(master):
    """End a master with the cell that makes the zip, if it does not end so already."""
    notebook = nbformat.read(master, as_version=4)
    others = sorted(path.name for path in master.parent.glob("*.ipynb") if path != master)
    length = len(notebook.cells)
    end_with_hand_in(notebook, master.parent.name, [master.name, *others])
    if len(notebook.cells) > length:
        nbformat.write(nbformat.from_dict(notebook), master)


def publish(assignment):
    masters = sorted((SOURCE / assignment).glob("*.ipynb"))
    for master in masters:
        call_genuine_checks(master)
        add_hand_in_cell(master)
    for figure in {figure for master in masters for figure in embed_figures(master)}:
        figure.unlink()
    files = handed_out(assignment)
    shutil.rmtree(NOTEBOOKS / assignment, ignore_errors=True)
    for name, data in files.items():
        write_whole(NOTEBOOKS / assignment / name, data)


if __name__ == "__main__":
    for name in sys.argv[1:] or ASSIGNMENTS:
        if name not in ASSIGNMENTS:
            sys.exit(f"the assignments are {', '.join(ASSIGNMENTS)}, not {name!r}")
        publish(name)
