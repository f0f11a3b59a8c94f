"""The one hand-in, of `kb-agent hand-in` and of a notebook's last cell: a zip, and a report on it.

The work is found by the same code that finds it for the grader.

>>> import tempfile
>>> from kb_agent.notebook.learning import copy_notebooks
>>> with tempfile.TemporaryDirectory() as desk:
...     copied = copy_notebooks(desk)
...     hand_in("ex0", desk, f"{desk}/Ex0.zip", run=False).files
['linked_list.ipynb', 'tree_node.ipynb']
"""

import base64
import io
import zipfile
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path

from kb_agent.files import InputError, excerpt, read_bytes, write_whole
from kb_agent.files.bundled import bundled, read_support
from kb_agent.files.litter import is_litter
from kb_agent.notebook.cells import (
    SUBMISSION_SIZE,
    Files,
    Master,
    as_text,
    read_cells,
    read_notebook,
    step_names,
)
from kb_agent.notebook.editions import stamp_of
from kb_agent.notebook.helper_files import helpers_beside
from kb_agent.notebook.learning import DEFAULT_FOLDER
from kb_agent.notebook.matching.answers import Answers
from kb_agent.notebook.matching.handed_out import masters_in
from kb_agent.notebook.matching.match_files import Choice, choose, is_notebook
from kb_agent.notebook.trial import Trial, try_out


@dataclass(frozen=True)
class HandIn:
    """A zip that is ready to upload. A notebook shows it as a report and a link."""

    zip: Path
    data: bytes = field(repr=False)
    files: list[str]
    notes: list[str]
    trials: list[Trial]

    def verdicts(self) -> list[str]:
        """How the work does on the visible tests."""
        return [line for trial in self.trials for line in trial.lines()]

    def ending(self) -> str:
        """The report's last line."""
        return f"Wrote {self.zip}, with {' and '.join(self.files)}. Upload it as it is."

    def __repr__(self) -> str:
        return "\n".join([*self.verdicts(), *self.notes, self.ending()])

    def _repr_html_(self) -> str:
        name, verdicts = escape(self.zip.name), escape("\n".join(self.verdicts()))
        address = f"data:application/zip;base64,{base64.b64encode(self.data).decode()}"
        return (
            f'<pre style="white-space: pre-wrap; word-break: normal">{verdicts}</pre>'
            + "".join(f"<p><b>Note:</b> {escape(note)}</p>" for note in self.notes)
            + f'<p><a download="{name}" href="{address}"><b>Download {name}</b></a>, with '
            f"{escape(' and '.join(self.files))}, and upload it as it is. If you change "
            "anything, run this cell again.</p>"
        )


def hand_in(
    assignment: str,
    folder: str | PathLike[str] = ".",
    out: str | PathLike[str] | None = None,
    *,
    partial: bool = False,
    run: bool = True,
) -> HandIn:
    """Zip the notebooks under their proper names, and try them on the visible tests."""
    given = _handed_out(Path(assignment).name)
    name = given.name if given else Path(assignment).name
    home = _home(Path(folder), name, known=given is not None)
    found = notebooks_in(home)
    masters = masters_in(found, masters_of(name), others=home.name.casefold() == name.casefold())
    if not masters:
        return pack(name, home, _untested(found, home), found, out, run=False)
    choice = choose(masters, found, preferred=[master.file for master in masters])
    if not choice.files or (len(choice.files) < len(masters) and not partial):
        advice = "--partial hands in the rest" if choice.files else "run this where your work is"
        raise InputError(f"{'; '.join(choice.notes)}; {advice}", home)
    return pack(name, home, choice, found, out, run=run)


def pack(
    assignment: str,
    home: Path,
    choice: Choice,
    found: Files,
    out: str | PathLike[str] | None = None,
    *,
    run: bool = True,
) -> HandIn:
    """Zip the `choice` of the notebooks `found` in `home`, with the files that they use."""
    target = Path(out or f"{assignment[:1].upper()}{assignment[1:]}.zip")
    if target.suffix.lower() != ".zip":
        raise InputError("the name of the file to hand in must end in .zip", target)
    work = {f"{name}.ipynb": _without_links(found[f], f) for name, f in choice.files.items()}
    cells = [cell for file, data in work.items() for cell in read_cells(data, file)]
    texts = [cell.source for cell in cells if cell.kind == "code" or cell.name]
    support = read_support(given) if (given := _handed_out(assignment)) else {}
    helpers, left_out = helpers_beside(home, texts, support)
    SUBMISSION_SIZE.check(sum(map(len, (work | helpers).values())), home)
    data = _zipped(work | helpers)
    write_whole(target, data)
    answers = [choice.answers[name] for name in sorted(choice.answers)]
    notes = choice.notes + [note for each in answers for note in _remarks(each)] + left_out
    notes += _outdated(work, assignment)
    try:
        trials = try_out(answers, support | helpers) if run else []
    except InputError as error:
        trials, notes = [], [*notes, f"the visible tests could not be run: {error}"]
    return HandIn(target, data, sorted(work | helpers), notes, trials)


def notebooks_in(home: Path) -> Files:
    """The notebooks in a folder."""
    paths = [p for p in sorted(home.iterdir()) if is_notebook(p.name) and not is_litter((p.name,))]
    return {path.name: read_bytes(path, SUBMISSION_SIZE) for path in paths if path.is_file()}


def masters_of(assignment: str) -> list[Master]:
    """An assignment's notebooks as they came with the package, if they did."""
    given = _handed_out(assignment)
    paths = sorted(given.glob("*.ipynb")) if given else []
    return [Master.given(path.stem, read_notebook(read_bytes(path), path)) for path in paths]


def _handed_out(name: str) -> Path | None:
    folders = bundled("notebooks").glob("*/")
    return next((f for f in folders if f.is_dir() and f.name.casefold() == name.casefold()), None)


def _home(folder: Path, name: str, known: bool) -> Path:
    """The assignment's folder: below `folder`, beside it, or `folder` itself."""
    here = folder.resolve()
    if not here.is_dir():
        raise InputError("there is no such folder", folder)
    for place in (here / name, here / DEFAULT_FOLDER / name, here.parent / name):
        if place.is_dir():
            return place
    if known:
        return here
    ours = sorted({path.parent.name for path in bundled("notebooks").glob("[!.]*/*.ipynb")})
    raise InputError(f"no assignment or folder is called {excerpt(name)}; try {', '.join(ours)}")


def _untested(found: Files, home: Path) -> Choice:
    """All the notebooks of an assignment in which no cell of nbgrader's can be found."""
    if not found:
        raise InputError("there is no notebook here", home)
    note = "these notebooks have no tests, so only the files' format was checked"
    return Choice({file.removesuffix(".ipynb"): file for file in found}, notes=[note])


def _without_links(data: bytes, file: str) -> bytes:
    """A saved link holds a whole zip, so each zip would hold all the earlier ones."""
    notebook = read_notebook(data, file)
    linked = [cell for cell in notebook["cells"] if "data:application/zip" in str(cell)]
    for cell in linked:
        cell.update({"outputs": []} if "outputs" in cell else {})
    return as_text(notebook) if linked else data


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    return buffer.getvalue()


def _remarks(answers: Answers) -> list[str]:
    master = answers.master
    steps = step_names({"cells": [slot.whole for slot in master.slots]})
    blank = [s for s in master.having("answer") if s not in [*answers.written, *answers.superseded]]
    named = "; ".join(dict.fromkeys(_called(s.name, steps.get(s.name, s.name)) for s in blank))
    notes = answers.notes + ([f"not answered, or not saved: {named}"] if blank else [])
    return [f"{master.file}: {note}" for note in notes]


def _outdated(work: Files, assignment: str) -> list[str]:
    given = {master.file: {"metadata": master.metadata} for master in masters_of(assignment)}
    return [
        f"{file} is not the course's latest edition. To update it, open it again on the site, or "
        "run `kb-agent learn`"
        for file in sorted(work.keys() & given.keys())
        if (ours := stamp_of(given[file]).get("edition"))
        and stamp_of(read_notebook(work[file], file)).get("edition", ours) != ours
    ]


def _called(name: str, step: str) -> str:
    return step if step == name else f"{step.partition(':')[0].removesuffix(f' ({name})')} ({name})"
