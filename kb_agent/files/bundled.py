"""The course and the notebooks that come with the package."""

from pathlib import Path

from kb_agent.files.litter import is_litter

PACKAGE = Path(__file__).resolve().parents[1]


def bundled(name: str) -> Path:
    """The folder "course" or "notebooks": inside an installed package, beside a checked-out one."""
    inside = PACKAGE / "_bundled" / name
    return inside if inside.is_dir() else PACKAGE.parent / name


def read_support(folder: Path) -> dict[str, bytes]:
    """The files that an assignment's notebooks may open, by their relative paths."""
    names = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
    wanted = [name for name in names if name.suffix != ".ipynb" and not is_litter(name.parts)]
    return {name.as_posix(): (folder / name).read_bytes() for name in wanted}
