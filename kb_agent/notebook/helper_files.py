"""Which of a student's other files belong in the zip: those that the notebooks import or name."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from kb_agent.files import Limit, read_bytes
from kb_agent.files.litter import is_litter
from kb_agent.notebook.editions import EARLIER

HELPER_FILES = Limit(
    "the size of a student's other files that the code can open", 5_000_000, "bytes"
)

_IMPORT = re.compile(r"(?m)(?:^|[;:])\s*(?:from +(\w+)|(?:import|%run|%load_ext) +([^#;\n]*))")
_REMARK = re.compile(r"(?m)^\s*#.*")
_NOTEBOOK_OR_ZIP = re.compile(r"\.(ipynb(\.json|\.txt)?|zip)$", re.IGNORECASE)
_MOST_NAMED = 8


def helpers_beside(
    home: Path, cells: Iterable[str], given: Mapping[str, bytes]
) -> tuple[dict[str, bytes], list[str]]:
    """The files in `home` that some cells use, by relative path, and notes on those left out.

    `cells` has the text of the code and of the written answers. The grader has the files that were
    `given` with the assignment, so those are left out without a word.
    """
    text = _REMARK.sub("", "\n".join(cells))
    loose = [path for path in sorted(home.iterdir()) if _may_help(path.relative_to(home))]
    helpers, large, room = {}, [], HELPER_FILES.most
    while wanted := [path for path in loose if _is_named(path, text)]:
        loose = [path for path in loose if path not in wanted]
        for file in [file for path in wanted for file in [path, *sorted(path.rglob("*"))]]:
            name = file.relative_to(home).as_posix()
            if not file.is_file() or not _may_help(Path(name)):
                continue
            if file.stat().st_size > room:
                large.append(name)
            elif (data := read_bytes(file)) != given.get(name):
                helpers[name], room = data, room - len(data)
                text += "\n" + data.decode(errors="replace") if file.suffix == ".py" else ""
    handed_out = {"figures", EARLIER, *(name.partition("/")[0] for name in given)}
    unused = [path.name for path in loose if path.name not in handed_out]
    reasons = {"too large to hand in": large, "left out, since no cell uses them": unused}
    return helpers, [
        f"{why}: {', '.join(files[:_MOST_NAMED])}{' and more' * (len(files) > _MOST_NAMED)}"
        for why, files in reasons.items()
        if files
    ]


def _may_help(path: Path) -> bool:
    return not is_litter(path.parts) and not _NOTEBOOK_OR_ZIP.search(path.name)


def _is_named(path: Path, text: str) -> bool:
    imported = re.findall(r"\w+", " ".join(map(" ".join, _IMPORT.findall(text))))
    if path.name.removesuffix(".py") in imported:
        return True
    name = re.escape(path.name)
    if path.is_dir():
        return bool(re.search(rf"""["'(/ ]{name}/|["'/]{name}["']""", text))
    return bool(path.suffix and re.search(rf"(?<![\w.-]){name}(?![\w-])", text))
