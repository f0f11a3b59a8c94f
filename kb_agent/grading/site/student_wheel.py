"""The students' wheel: what the notebooks use, a course's own notebooks, and none of the masters.

The same files always make the same wheel, and other files make another version of it. So pip
installs a corrected one, and a browser's cache cannot stand in for it.
"""

import base64
import csv
import hashlib
import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from kb_agent import __version__
from kb_agent.files import write_whole
from kb_agent.files.bundled import PACKAGE
from kb_agent.files.litter import is_litter
from kb_agent.notebook.cells import Files

NAME = "kb_agent_student"
STARTUP = "kb_agent/_bundled/startup.py"  # what a kernel on the site runs first
LEFT_OUT = ("_bundled", "cli/course", "cli/quagents.py", "grading", "quagents")
# Each bound admits the version that Colab has, so that installing there replaces nothing.
EVERYWHERE = (
    "anywidget>=0.9.13",
    "charset-normalizer>=3.4",
    "markdown-it-py>=3",
    "msgspec>=0.19",
    "python-sat>=1.8.dev16",
    "sympy>=1.13",
)
ON_A_COMPUTER = (
    "ipywidgets>=8.1",
    "jinja2>=3.1.4",
    "jupyterlab>=4.2",
    "matplotlib>=3.9",
    "psutil>=6.0",
    "rich>=13.8",
    "typer>=0.16",
)


def write_student_wheel(folder: Path, handed_out: Files) -> Path:
    """The wheel for a student's own computer, and for the site's Python."""
    files = _package(handed_out)
    files[STARTUP] = b'__import__("kb_agent.notebook.site_kernel").notebook.site_kernel.start()\n'
    edition = int(hashlib.sha256(_record(files).encode()).hexdigest()[:7], 16)
    needs = [*EVERYWHERE, *(f'{each}; sys_platform != "emscripten"' for each in ON_A_COMPUTER)]
    command = {"entry_points.txt": "[console_scripts]\nkb-agent = kb_agent.cli:main\n"}
    return _write(folder, f"{__version__}.post{edition}", files, needs, command)


def write_colab_wheel(folder: Path, handed_out: Files) -> Path:
    """The same without JupyterLab, under a name that lasts, since each copy for Colab holds it."""
    return _write(folder, __version__, _package(handed_out), list(EVERYWHERE), {})


def _package(handed_out: Files) -> Files:
    """The installed package's own files, so that students' work is checked as it is graded."""
    names = [file.relative_to(PACKAGE) for file in PACKAGE.rglob("*") if file.is_file()]
    return {f"kb_agent/_bundled/notebooks/{name}": data for name, data in handed_out.items()} | {
        f"kb_agent/{name.as_posix()}": (PACKAGE / name).read_bytes()
        for name in names
        if not is_litter(name.parts) and not any(map(name.is_relative_to, LEFT_OUT))
    }


def _write(
    folder: Path, version: str, files: Files, needs: list[str], more: dict[str, str]
) -> Path:
    metadata = [
        "Metadata-Version: 2.1",
        f"Name: {NAME.replace('_', '-')}",
        f"Version: {version}",
        "Summary: A course's notebooks, and the part of kb-agent that they need",
        "License: MIT",
        "Requires-Python: >=3.11",
        *(f"Requires-Dist: {need}" for need in needs),
    ]
    tags = "Wheel-Version: 1.0\nGenerator: kb-agent\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    info = f"{NAME}-{version}.dist-info"
    texts = more | {"METADATA": "\n".join(metadata) + "\n", "WHEEL": tags}
    files = dict(sorted(files.items())) | {f"{info}/{n}": t.encode() for n, t in texts.items()}
    files[f"{info}/RECORD"] = f"{_record(files)}{info}/RECORD,,\n".encode()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # which has no date of today's
    path = folder / f"{NAME}-{version}-py3-none-any.whl"
    write_whole(path, buffer.getvalue())
    return path


def _record(files: Files) -> str:
    """A wheel's list of its files."""
    text = io.StringIO()
    for name, data in sorted(files.items()):
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        csv.writer(text, lineterminator="\n").writerow([name, f"sha256={digest}", len(data)])
    return text.getvalue()
