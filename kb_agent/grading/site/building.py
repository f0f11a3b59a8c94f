"""Puts a site together, beside its folder, and moves it into place when it is whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from kb_agent.files import InputError, write_whole
from kb_agent.grading.course import Course
from kb_agent.grading.reports.pages import render
from kb_agent.grading.site.colab import UNKNOWN_SITE, for_colab, site_address
from kb_agent.grading.site.contents import Notebook, as_files, handed_out, title_of
from kb_agent.grading.site.student_wheel import NAME, write_colab_wheel, write_student_wheel
from kb_agent.notebook.cells import as_text
from kb_agent.notebook.learning import TOUR

_EXTRA = ("jupyterlite_core", "jupyterlite_pyodide_kernel", "packaging")
_OURS = {"index.html", "lite", "colab", ".nojekyll"}  # and a wheel


def build_site(
    course: Course,
    out: str | PathLike[str],
    *,
    url: str | None = None,
    pyodide: str | PathLike[str] | None = None,
) -> list[str]:
    """Write the released notebooks to `out` as a static JupyterLite site, and list them.

    `url` is where the site will be, for Colab's copies. `pyodide` is an archive of the runtime,
    which is otherwise fetched with npm. An earlier site in `out` is replaced.
    """
    if not all(map(find_spec, _EXTRA)):
        raise InputError('a site needs the extra "site": in a clone, pip install ".[site]"')
    from kb_agent.grading.site.lite import write_lite

    target, site = Path(out).resolve(), site_address(url)
    archive = None if pyodide is None else Path(pyodide).resolve()
    _refuse_to_replace_other_files(target)
    notebooks, others = handed_out(course)
    title = title_of(course)
    target.parent.mkdir(parents=True, exist_ok=True)
    with _folder_beside(target) as beside, TemporaryDirectory() as scratch:
        draft = Path(beside, "new")
        draft.mkdir()
        files = as_files(notebooks, others)
        wheel = write_student_wheel(Path(scratch, "wheel"), files)
        colabs = write_colab_wheel(draft, files).name
        write_lite(draft / "lite", title, files, wheel, archive, Path(scratch))
        for path, notebook in notebooks.items():
            write_whole(draft / "colab" / path, as_text(for_colab(path, notebook, site, colabs)))
        headings = {path: _heading(notebook) for path, notebook in notebooks.items()}
        page = render(
            "site.html",
            title=title,
            order=sorted(headings, key=lambda path: _place(path, headings[path])),
            headings=headings,
            unknown=UNKNOWN_SITE,
            wheel=wheel.name,
        )
        write_whole(draft / "index.html", page)
        write_whole(draft / ".nojekyll", "")  # or GitHub Pages leaves out names with a first "_"
        if target.exists():
            target.rename(Path(beside, "old"))
        draft.rename(target)
    return list(notebooks)


@contextmanager
def _folder_beside(target: Path) -> Iterator[Path]:
    """Always the same one, so that the next build clears away what a killed one left."""
    folder = target.with_name(f".{target.name}.building")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _refuse_to_replace_other_files(target: Path) -> None:
    if target.exists() and not target.is_dir():
        raise InputError("this is a file, not a folder", target)
    found = {path.name for path in target.glob("*")}
    was_site = (target / "lite" / "jupyter-lite.json").is_file()
    ours = _OURS | {path.name for path in target.glob(f"{NAME}-*.whl")}
    if foreign := sorted(found - ours if was_site else found):
        raise InputError(f"a site would replace this folder, and {foreign[0]} with it", target)


def _place(path: str, heading: str) -> tuple[str, bool, str]:
    """By folder, with the tour first, and then by heading, which says "part 1" and "part 2"."""
    return path.rpartition("/")[0], path != TOUR, heading


def _heading(notebook: Notebook) -> str:
    texts = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    lines = (line for text in texts for line in text.splitlines())
    return next((line[2:] for line in lines if line.startswith("# ")), "")
