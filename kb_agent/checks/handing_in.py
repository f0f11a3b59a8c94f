"""A notebook's last cell: it tries the saved work on the visible tests, and gives the zip.

It needs no terminal, so it serves in JupyterLite and Colab as well as in JupyterLab.

>>> print(HandedIn(Path("Ex0.zip"), b"", [Trial("tree_node.ipynb", 6, [])], []))
tree_node.ipynb: 6 of 6 visible tests pass.
Wrote Ex0.zip. Upload it as it is.
"""

import base64
import io
import json
import zipfile
from dataclasses import dataclass
from html import escape
from pathlib import Path

from kb_agent.checks.runtime import host
from kb_agent.checks.runtime.rerun import Notebook, Trial, code_cells, rerun, source_of
from kb_agent.checks.wording import CheckFailed
from kb_agent.files import InputError, decode, read_bytes, write_whole
from kb_agent.notebook.helper_files import helpers_beside


@dataclass(frozen=True)
class HandedIn:
    """A zip that is ready to upload. A notebook shows it as a link."""

    zip: Path
    data: bytes
    trials: list[Trial]
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join([*self._report(), f"Wrote {self.zip.name}. Upload it as it is."])

    def _repr_html_(self) -> str:
        name, report = escape(self.zip.name), escape("\n".join(self._report()))
        address = f"data:application/zip;base64,{base64.b64encode(self.data).decode()}"
        return (
            f'<pre style="white-space: pre-wrap; word-break: normal">{report}</pre>'
            f'<p><a download="{name}" href="{address}"><b>Download {name}</b></a>, '
            "and upload it as it is.</p>"
        )

    def _report(self) -> list[str]:
        return [*map(str, self.trials), *self.notes]


def hand_in(assignment: str, notebook: str, *others: str, partial: bool = False) -> HandedIn:
    """From a cell of `notebook`, zip it with the assignment's `others`, and try them all.

    A notebook that is absent, or not saved, stops it. With `partial`, others may be absent.
    """
    home = Path.cwd()
    work = {notebook: host.colab_notebook() or _saved(notebook)}
    if unsaved := host.unsaved_answers(work[notebook]):
        raise CheckFailed(
            f"the saved {notebook} has another {unsaved[0]} than the one that you last ran.",
            "save with Ctrl+S, and run this cell again. If you have changed that cell since you ran"
            f" it, run it first. If you work in a copy, rename that to {notebook}.",
        )
    absent = [name for name in others if partial and not Path(name).exists()]
    work |= {name: _saved(name) for name in others if name not in absent}
    cells = [cell for each in work.values() for cell in each["cells"]]
    texts = [source_of(c) for c in cells if c["cell_type"] == "code" or "nbgrader" in c["metadata"]]
    helpers, notes = helpers_beside(home, texts, {})
    data = _zipped({name: _without_last_zip(each) for name, each in work.items()} | helpers)
    target = home / f"{assignment[:1].upper()}{assignment[1:]}.zip"
    write_whole(target, data)
    trials = [rerun(name, work[name]) for name in sorted(work)]
    host.offer(target)
    return HandedIn(target, data, trials, [f"{name} is left out." for name in absent] + notes)


def _saved(name: str) -> Notebook:
    if not Path(name).exists():
        advice = "To hand in the others without it, add partial=True to this call."
        raise CheckFailed(f"{name} is not in this folder.", f"{host.how_to_get(name)} {advice}")
    try:
        notebook: Notebook = json.loads(decode(read_bytes(name), name))
        code_cells(notebook)
    except (InputError, ValueError, LookupError, TypeError) as error:
        raise CheckFailed(f"{name} cannot be read as a notebook: {error}") from None
    return notebook


def _without_last_zip(notebook: Notebook) -> bytes:
    """A saved link holds a whole zip, so each zip would hold all the earlier ones."""
    for cell in code_cells(notebook):
        if "hand_in(" in source_of(cell):
            cell["outputs"] = []
    return json.dumps(notebook, indent=1).encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    return buffer.getvalue()
