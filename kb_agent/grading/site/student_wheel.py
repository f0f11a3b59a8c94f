"""The students' wheel: the packages that the notebooks use, and none of the masters."""

from pathlib import Path

from wheel.wheelfile import WheelFile

from kb_agent import __version__
from kb_agent.files.bundled import PACKAGE
from kb_agent.files.litter import is_litter

NAME = "kb_agent_student"
LEFT_OUT = ("__main__.py", "_bundled", "cli", "grading", "quagents")
# Each bound admits the version that Colab has, so that installing there replaces nothing.
REQUIREMENTS = (
    "anywidget>=0.9.13",
    "charset-normalizer>=3.4",
    "msgspec>=0.19",
    "python-sat>=1.8.dev16",
    "sympy>=1.13",
)


def write_student_wheel(folder: Path) -> Path:
    """Pack the installed package's own files, so that a site checks work as its grader does."""
    path = folder / f"{NAME}-{__version__}-py3-none-any.whl"
    with WheelFile(path, "w") as wheel:
        for file in sorted(PACKAGE.rglob("*")):
            name = file.relative_to(PACKAGE)
            if file.is_file() and name.parts[0] not in LEFT_OUT and not is_litter(name.parts):
                wheel.write(file, f"kb_agent/{name.as_posix()}")
        wheel.writestr(f"{wheel.dist_info_path}/METADATA", _metadata())
        tags = "Wheel-Version: 1.0\nGenerator: kb-agent\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        wheel.writestr(f"{wheel.dist_info_path}/WHEEL", tags)
    return path


def _metadata() -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {NAME.replace('_', '-')}",
        f"Version: {__version__}",
        "Summary: The part of kb-agent that its notebooks need",
        "License: MIT",
        "Requires-Python: >=3.11",
        *(f"Requires-Dist: {requirement}" for requirement in REQUIREMENTS),
    ]
    return "\n".join(lines) + "\n"
