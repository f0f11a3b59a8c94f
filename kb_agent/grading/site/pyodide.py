"""Pyodide, the browser's Python, with every wheel that the notebooks need beside it.

The site then asks no other host for anything. The runtime comes with a lock file that lists
Pyodide's whole distribution, so we write one of our own.
"""

import hashlib
import json
import shutil
import sys
import tarfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from packaging.metadata import parse_email
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from kb_agent.files import InputError
from kb_agent.grading.site.tools import run_tool

LOCK = "pyodide-lock.json"
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
# What JupyterLite's kernel loads. Later versions of jedi are three times the size.
KERNEL = ("micropip", "comm", "ipython", "jedi<0.20")
# JavaScript that JupyterLite serves itself, and Python never imports.
FRONT_END = ("jupyterlab-widgets", "widgetsnbextension")


def write_pyodide(folder: Path, wheel: Path, archive: Path | None, scratch: Path) -> str:
    """Fill `folder` with the runtime, from `archive` or else from npm, and with `wheel`.

    Gives the folder in which that Python installs its packages.
    """
    folder.mkdir(parents=True)
    _unpack(archive or _from_npm(scratch), folder)
    info = json.loads((folder / LOCK).read_bytes())["info"]
    shutil.copy(wheel, folder)
    wanted = [*map(Requirement, KERNEL), *_requirements(wheel, info)]
    while missing := [each for each in wanted if _name(each) not in _wheels(folder)]:
        _download(missing, folder, info)
        wanted += [need for each in _wheels(folder).values() for need in _requirements(each, info)]
    _check_versions(wanted, folder)
    packages = {name: _lock_entry(path, info) for name, path in _wheels(folder).items()}
    (folder / LOCK).write_text(json.dumps({"info": info, "packages": packages}), encoding="utf-8")
    return f"/lib/python{info['python'].rpartition('.')[0]}/site-packages"


def _from_npm(scratch: Path) -> Path:
    npm = shutil.which("npm")
    if npm is None:
        raise InputError(
            f"Pyodide is fetched with npm, which is not installed. Install Node.js, or download "
            f"pyodide-core-{PYODIDE_VERSION}.tar.bz2 from Pyodide's releases, for --pyodide"
        )
    run_tool("fetch Pyodide", npm, "pack", f"pyodide@{PYODIDE_VERSION}", folder=scratch)
    return scratch / f"pyodide-{PYODIDE_VERSION}.tgz"


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                name = PurePosixPath(member.name).name
                if name in RUNTIME and member.isfile() and (file := tar.extractfile(member)):
                    (folder / name).write_bytes(file.read())
    except (tarfile.TarError, EOFError):
        raise InputError("this is not a tar archive, or it is cut short", archive) from None
    if lacking := [name for name in RUNTIME if not (folder / name).exists()]:
        raise InputError(f"this is not Pyodide {PYODIDE_VERSION}: it lacks {lacking[0]}", archive)


def _download(requirements: Iterable[Requirement], folder: Path, info: dict[str, str]) -> None:
    """Without their dependencies, which pip would choose for this machine and not the browser."""
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command += ["--no-deps", "--only-binary=:all:", f"--python-version={info['python']}"]
    command += [f"--platform=pyemscripten_{info['abi_version']}_wasm32"]
    names = sorted({f"{each.name}{each.specifier}" for each in requirements})
    run_tool("download the browser's wheels", *command, *names, folder=folder)


def _requirements(wheel: Path, info: dict[str, str]) -> list[Requirement]:
    """What a wheel needs in the browser."""
    browser = {
        "extra": "",
        "os_name": "posix",
        "platform_machine": "wasm32",
        "platform_system": "Emscripten",
        "python_full_version": info["python"],
        "python_version": info["python"].rpartition(".")[0],
        "sys_platform": "emscripten",
    }
    with ZipFile(wheel) as archive:
        name = min((n for n in archive.namelist() if n.endswith(".dist-info/METADATA")), key=len)
        metadata, _ = parse_email(archive.read(name))
    return [
        each
        for each in map(Requirement, metadata.get("requires_dist", []))
        if _name(each) not in FRONT_END and (each.marker is None or each.marker.evaluate(browser))
    ]


def _check_versions(wanted: list[Requirement], folder: Path) -> None:
    wheels = _wheels(folder)
    for each in wanted:
        version = parse_wheel_filename(wheels[_name(each)].name)[1]
        if not each.specifier.contains(version, prereleases=True):
            raise InputError(
                f"the browser's wheels conflict: {each} is needed, and so is {version}"
            )


def _lock_entry(wheel: Path, info: dict[str, str]) -> dict[str, Any]:
    name, version, _, _ = parse_wheel_filename(wheel.name)
    with ZipFile(wheel) as archive:
        tops = {path.split("/")[0].removesuffix(".py") for path in archive.namelist()}
    return {
        "name": name,
        "version": str(version),
        "file_name": wheel.name,
        "install_dir": "site",
        "package_type": "package",
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "imports": sorted(filter(str.isidentifier, tops)),  # a cell that imports one loads it
        "depends": sorted(map(_name, _requirements(wheel, info))),
    }


def _wheels(folder: Path) -> dict[str, Path]:
    return {parse_wheel_filename(path.name)[0]: path for path in sorted(folder.glob("*.whl"))}


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)
