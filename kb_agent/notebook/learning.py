"""`kb-agent learn`: puts the notebooks in a student's folder, corrects them, and opens them."""

import contextlib
import json
import os
import subprocess
import sys
import sysconfig
from datetime import datetime
from os import PathLike
from pathlib import Path

from kb_agent.files import InputError, read_bytes, write_whole
from kb_agent.files.bundled import bundled
from kb_agent.files.litter import is_litter
from kb_agent.notebook.cells import SUBMISSION_SIZE, Files, as_text, read_notebook
from kb_agent.notebook.editions import EARLIER, carry_over, digest, is_outdated, stamp_of, stamped

DEFAULT_FOLDER = "kb-agent-notebooks"
TOUR = "tour.ipynb"
_RECORD = ".handed-out.json"  # a digest of each file that is no notebook, as it was handed out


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
    ours = [file.relative_to(source) for file in [source / TOUR, *source.glob("[!.]*/*.ipynb")]]
    found = {file.parts[0] for file in ours if (folder / file).is_file()}
    return len(found) > (0 if folder.resolve().name == DEFAULT_FOLDER else 1)


def copy_notebooks(folder: str | PathLike[str]) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and list them. Work that is there stays as it is."""
    if Path(folder).exists() and not Path(folder).is_dir():
        raise InputError("this is a file, not a folder", folder)
    absent = {Path(folder, name): data for name, data in _handed_out().items()}
    absent = {path: data for path, data in absent.items() if not path.exists()}
    for path, data in absent.items():
        write_whole(path, data)
    return list(absent)


def correct_notebooks(folder: Path) -> list[str]:
    """Bring in the newer edition of each file that has one, and say what was done.

    A student's answers are carried over, and the copy that is replaced is kept.
    """
    given, record, said = _handed_out(), _read_record(folder), []
    for name, data in given.items():
        path = folder / name
        try:
            own = read_bytes(path, SUBMISSION_SIZE)
            if name.endswith(".ipynb"):
                said += _correct(path, own, data) if own != data else []
            elif own != data and record.get(name, digest(data)) != digest(data):
                said.append(f"There is a newer {name}. {_replace(path, own, data)}")
        except InputError as error:
            said.append(f"{error}. It was left as it is.")
    digests = {name: digest(data) for name, data in given.items() if not name.endswith(".ipynb")}
    if digests != record:
        write_whole(folder / _RECORD, json.dumps(digests, indent=1))
    return said


def _handed_out() -> Files:
    """The files that came with the package. A course's wheel has its notebooks stamped already."""
    if not (source := bundled("notebooks")).is_dir():
        raise InputError("the package was installed without its notebooks", source)
    names = [file.relative_to(source) for file in sorted(source.rglob("*")) if file.is_file()]
    files = {n.as_posix(): (source / n).read_bytes() for n in names if not is_litter(n.parts)}
    for name, data in files.items():
        with contextlib.suppress(InputError):
            if name.endswith(".ipynb") and not stamp_of(notebook := read_notebook(data, name)):
                files[name] = as_text(stamped(notebook, name))
    return files


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads(read_bytes(folder / _RECORD)))
    except (ValueError, TypeError):  # then no file is known to be out of date
        return {}


def _correct(path: Path, own: bytes, given: bytes) -> list[str]:
    old, new = read_notebook(own, path), read_notebook(given, path)
    if not is_outdated(old, new):
        return []
    carried = carry_over(old, new)
    kept = _replace(path, own, as_text(carried.notebook))
    return [" ".join([f"There is a newer {stamp_of(new)['path']}.", *carried.notes, kept])]


def _replace(path: Path, old: bytes, new: bytes) -> str:
    name = f"{path.stem} {datetime.now():%Y-%m-%d %H.%M.%S}{path.suffix}"
    write_whole(path.parent / EARLIER / name, old)
    write_whole(path, new)
    return f"Your earlier copy is {EARLIER}/{name}, beside it."


def open_lab(folder: str | PathLike[str], options: list[str]) -> int:
    """Run this environment's JupyterLab in `folder` until it is shut down; give its exit status."""
    command = [sys.executable, "-P", "-m", "jupyterlab", *options]
    if Path(folder, TOUR).is_file():
        command.append(f"--LabApp.default_url=/lab/tree/{TOUR}")
    # So that `kb-agent hand-in` is found in JupyterLab's terminal, activated or not.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    environment = {**os.environ, "PATH": path}
    if sys.platform == "win32":
        return subprocess.run(command, cwd=folder, env=environment).returncode
    sys.stdout.flush()
    os.chdir(folder)
    return os.execve(sys.executable, command, environment)  # so that Ctrl-C reaches it directly
