"""`kb-agent learn`: puts the notebooks in a student's folder, and opens them."""

import os
import subprocess
import sys
import sysconfig
from os import PathLike
from pathlib import Path

from kb_agent.files import InputError
from kb_agent.files.bundled import bundled, copy_absent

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
