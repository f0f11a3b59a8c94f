"""Shows a file of the package in a notebook, where a student in a browser can read it too."""

from typing import NamedTuple

from kb_agent.files import InputError, read_text
from kb_agent.files.bundled import PACKAGE


class Source(NamedTuple):
    """A file's text. A notebook shows it as highlighted code, folded under its name."""

    path: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        title = f"<b>{self.path}</b>, {len(self.text.splitlines())} lines: click to read"
        return f"<details><summary>{title}</summary>\n\n````python\n{self.text}````\n\n</details>"


def show_source(path: str) -> Source:
    """A file of the package, by a path such as "kb_agent/behavior/composites.py"."""
    file = PACKAGE.parent / path
    if file.suffix != ".py" or not file.is_file() or not file.is_relative_to(PACKAGE):
        raise InputError("the package has no such file; a path begins with kb_agent/", path)
    return Source(path, read_text(file))
