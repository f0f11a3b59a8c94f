"""A student's two commands: `learn` hands the notebooks out, and `hand-in` zips the work.

The zip is checked by the same code that will grade it.

>>> import tempfile
>>> with tempfile.TemporaryDirectory() as desk:
...     copied = copy_notebooks(desk)
...     hand_in("ex0", desk, f"{desk}/Ex0.zip", run=False).files
['linked_list.ipynb', 'tree_node.ipynb']
"""

import io
import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from kb_agent.files import InputError, excerpt, read_text, write_whole
from kb_agent.files.bundled import bundled, copy_absent, read_support
from kb_agent.grading.autograde.merge import rebuild, take_tests
from kb_agent.grading.autograde.sandbox import RunnerError, Sandbox
from kb_agent.grading.reports.wording import in_plain_words
from kb_agent.grading.runner.messages import Job
from kb_agent.grading.storage.archives import Entry, Files, file_entry, unpack
from kb_agent.notebook.cells import Master, read_cells, step_names
from kb_agent.notebook.helper_files import helpers_beside
from kb_agent.notebook.matching.handed_out import masters_in
from kb_agent.notebook.matching.match_files import Choice, choose, is_notebook

DEFAULT_FOLDER = "kb-agent-notebooks"
_TOUR = "tour.ipynb"


def notebooks_folder(folder: Path | None) -> Path:
    """Where `learn` should work. Inside a learner's folder it is that one, and no new copy."""
    target = folder or Path(DEFAULT_FOLDER)
    if _holds_lessons(target):
        return target
    for place in target.resolve().parents[:3]:
        lesson = bundled("notebooks") / target.resolve().name
        if _holds_lessons(place) and (not folder or folder.name == place.name or lesson.is_dir()):
            return place
    return target


def _holds_lessons(folder: Path) -> bool:
    source = bundled("notebooks")
    ours = [file.relative_to(source) for file in [source / _TOUR, *source.glob("[!.]*/*.ipynb")]]
    found = {file.parts[0] for file in ours if (folder / file).is_file()}
    return len(found) > (0 if folder.resolve().name == DEFAULT_FOLDER else 1)


def copy_notebooks(folder: str | PathLike[str]) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and list them. Work that is there stays as it is."""
    if not (source := bundled("notebooks")).is_dir():
        raise InputError("the package was installed without its notebooks", source)
    return copy_absent(source, Path(folder))


def open_lab(folder: str | PathLike[str], options: list[str]) -> int:
    """Run this environment's JupyterLab in `folder` until it is shut down; give its exit status."""
    command = [sys.executable, "-P", "-m", "jupyterlab", *options]
    if Path(folder, _TOUR).is_file():
        command.append(f"--LabApp.default_url=/lab/tree/{_TOUR}")
    # So that `kb-agent hand-in` is found in JupyterLab's terminal, activated or not.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    environment = {**os.environ, "PATH": path}
    if sys.platform == "win32":
        return subprocess.run(command, cwd=folder, env=environment).returncode
    sys.stdout.flush()
    os.chdir(folder)
    return os.execve(sys.executable, command, environment)  # so that Ctrl-C reaches it directly


class Trial(NamedTuple):
    """How one notebook does on the visible tests."""

    file: str
    tests: int
    failures: dict[str, str]
    steps: Mapping[str, str] = {}  # what the notebook calls each test


@dataclass(frozen=True)
class HandIn:
    """A zip that is ready to upload."""

    zip: Path
    files: list[str]
    notes: list[str]
    trials: list[Trial]


def hand_in(
    assignment: str,
    folder: str | PathLike[str] = ".",
    out: str | PathLike[str] | None = None,
    *,
    partial: bool = False,
    run: bool = True,
) -> HandIn:
    """Zip the notebooks under their proper names, and try them on the visible tests."""
    name = Path(assignment).name
    given = _handed_out(name)
    home = _home(Path(folder), given.name if given else name, known=given is not None)
    found = unpack(
        file_entry(path.resolve(), path.name)
        for path in sorted(home.iterdir())
        if is_notebook(path.name) and path.is_file()
    )
    ours = [_master(path) for path in sorted(given.glob("*.ipynb"))] if given else []
    masters = masters_in(found, ours, others=home.name.casefold() == name.casefold())
    files, notes = _pick(masters, found, home, partial) if masters else _all_of(found, home)
    support = read_support(given) if given else {}
    cells = [cell for file, data in files.items() for cell in read_cells(data, file)]
    texts = [cell.source for cell in cells if cell.kind == "code" or cell.name]
    helpers, left_out = helpers_beside(home, texts, support)
    files |= helpers
    target = Path(out or f"{name[:1].upper()}{name[1:].lower() if given else name[1:]}.zip")
    if target.suffix.lower() != ".zip":
        raise InputError("the name of the file to hand in must end in .zip", target)
    data = _zipped(files)
    packed = unpack([Entry("work.zip", len(data), lambda: data)])  # as the grader will open it
    write_whole(target, data)
    trials = []
    if masters:
        choice = choose(masters, packed)
        notes += _remarks(choice)
        try:
            trials = _try_out(choice, support | helpers) if run else []
        except RunnerError as error:
            notes.append(f"the visible tests could not be run: {error}")
    return HandIn(target, sorted(files), notes + left_out, trials)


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
    ours = sorted(path.parent.name for path in bundled("notebooks").glob("[!.]*/*.ipynb"))
    cause = (
        f"no assignment or folder is called {excerpt(name)}; try {', '.join(dict.fromkeys(ours))}"
    )
    raise InputError(cause)


def _master(path: Path) -> Master:
    notebook = json.loads(read_text(path))
    return Master.of(path.stem, notebook, notebook, notebook)


def _pick(
    masters: list[Master], found: Files, home: Path, partial: bool
) -> tuple[Files, list[str]]:
    choice = choose(masters, found, by_name=True)
    if not choice.files or (len(choice.files) < len(masters) and not partial):
        advice = "--partial hands in the rest" if choice.files else "run this where your work is"
        raise InputError(f"{'; '.join(choice.notes)}; {advice}", home)
    return {f"{name}.ipynb": found[file] for name, file in choice.files.items()}, choice.notes


def _all_of(found: Files, home: Path) -> tuple[Files, list[str]]:
    """The notebooks of an assignment in which no test of nbgrader's can be found."""
    if not found:
        raise InputError("there is no notebook here", home)
    for file, data in found.items():
        read_cells(data, file)
    return found, ["these notebooks have no tests, so only the files' format was checked"]


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    return buffer.getvalue()


def _remarks(choice: Choice) -> list[str]:
    notes = []
    for name, answers in choice.answers.items():
        notes += [f"{name}.ipynb: {note}" for note in answers.notes]
        if blank := [s.name for s in answers.master.having("answer") if s not in answers.written]:
            notes.append(f"{name}.ipynb: not answered, or not saved: {', '.join(blank)}")
    return notes


def _try_out(choice: Choice, support: Files) -> list[Trial]:
    rebuilt = {name: rebuild(answers) for name, answers in choice.answers.items()}
    box = Sandbox()
    taken = take_tests(rebuilt, lambda steps: box.run(Job(steps, support)).notebooks)
    trials = []
    for name, each in rebuilt.items():
        marks, tests = taken[name].marks, each.answers.master.having("test")
        steps = step_names(each.notebook())
        failures = {
            test.name: in_plain_words(mark.failure or "", steps)
            or f"only {mark.score:g} of {test.points:g} points. {mark.remark or ''}".rstrip()
            for test in tests
            if (mark := marks[test.name]).failure or mark.score != test.points
        }
        trials.append(Trial(f"{name}.ipynb", len(tests), failures, steps))
    return trials
