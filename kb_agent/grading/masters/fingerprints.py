"""Tells an edited file of an assignment from one that was only opened, run and saved."""

import hashlib
import json
from pathlib import Path

from kb_agent.files.litter import is_litter
from kb_agent.grading.storage.archives import Files
from kb_agent.notebook.cells import read_notebook


def files_in(folder: Path) -> Files:
    """The files below a folder, by their relative paths."""
    names = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
    return {n.as_posix(): (folder / n).read_bytes() for n in names if not is_litter(n.parts)}


def fingerprints(files: Files) -> dict[str, str]:
    """For each file, a digest that opening, running and saving it does not change."""
    return {
        name: hashlib.sha256(_substance(name, content)).hexdigest()[:16]
        for name, content in files.items()
    }


def cells_in(content: bytes) -> list[dict[str, object]]:
    """What an instructor can edit in each cell of a master. A damaged master has none."""
    try:
        return [
            {
                "kind": cell["cell_type"],
                "source": "".join(cell["source"]).replace("\r\n", "\n").strip(),
                "tags": sorted(cell["metadata"].get("tags", [])),
                "attachments": cell.get("attachments") or {},
                "points": float(marks.get("points") or 0),
                **{m: marks.get(m) or None for m in ("grade_id", "grade", "solution", "locked")},
            }
            for cell in read_notebook(content, "a lesson")["cells"]
            for marks in [cell["metadata"].get("nbgrader", {})]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []


def _substance(name: str, content: bytes) -> bytes:
    if name.endswith(".ipynb") and (cells := cells_in(content)):
        return json.dumps(cells, sort_keys=True).encode()
    return content.replace(b"\r\n", b"\n")
