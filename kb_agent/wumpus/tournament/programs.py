"""The code of a student's agent, from a Python file or a notebook."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from kb_agent.files import Limit, decode, read_bytes
from kb_agent.notebook.cells import read_cells

USUAL_CLASS = "MyAgent"  # what the course's notebooks call a student's agent
FILE_SIZE = Limit("an agent's file", 100_000_000, "bytes")  # a notebook also holds its outputs


class Program(NamedTuple):
    """Code, and the name of an agent class in it."""

    file: str  # as the person wrote it
    path: str
    source: str | tuple[str, ...]  # a notebook's has a string for each cell, empty if it is not run
    class_name: str

    @classmethod
    def read(cls, file: str, class_name: str = USUAL_CLASS) -> Program:
        """The program in a Python file or a notebook."""
        text = decode(read_bytes(file, FILE_SIZE), file)
        if file.lower().endswith(".ipynb") or text.lstrip().startswith("{"):
            return cls.of_notebook(file, text, class_name)
        return cls(file, str(Path(file).resolve()), text, class_name)

    @classmethod
    def of_notebook(cls, file: str, text: str, class_name: str = USUAL_CLASS) -> Program:
        """The program in a notebook's JSON: its code cells, but for nbgrader's test cells."""
        cells = tuple(
            cell.source if cell.kind == "code" and not cell.is_test else ""
            for cell in read_cells(text.encode(errors="replace"), file)
        )
        return cls(file, str(Path(file).resolve()), cells, class_name)
