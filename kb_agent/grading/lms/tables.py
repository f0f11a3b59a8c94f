"""A table as a spreadsheet saves it: with any delimiter, and perhaps a title above its header."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from kb_agent.files import InputError, clean, decoded, read_bytes

NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?")

_WORKBOOKS = (".xlsx", ".ods", ".numbers")
_TITLE_ROWS = 20


class Row(NamedTuple):
    """One row, and the line of the file on which it ends."""

    line: int
    cells: list[str]
    as_saved: list[str]  # with their own line ends and spaces


@dataclass
class Table:
    """A header, and rows that are as wide as it is."""

    file: str | PathLike[str]
    header: list[str]
    rows: list[Row]
    delimiter: str
    encoding: str

    @classmethod
    def read(
        cls, file: str | PathLike[str], fit: Callable[[set[str]], int], otherwise: str
    ) -> "Table":
        """The table below the row that has the best `fit` as a header, going by `heading`."""
        if Path(file).suffix.lower() in _WORKBOOKS:
            raise InputError("this is a workbook; save it as CSV", file)
        text, encoding = decoded(read_bytes(file), file)
        text = text.lstrip("\ufeff").replace("\r\r\n", "\r\n")
        best, delimiter, start = (0, 0), "", 0
        for mark in ",;\t|":
            for at, row in enumerate(_rows(text, mark, file, _TITLE_ROWS)):
                names = set(map(heading, row.cells))
                if (score := (fit(names), len(names - {""})))[0] and score > best:
                    best, delimiter, start = score, mark, at
        if not delimiter:
            raise InputError(otherwise, file)
        (_, header, _), *below = _rows(text, delimiter, file)[start:]
        width, rows = len(header), []
        for line, cells, as_saved in below:
            if any(map(str.strip, cells[width:])):  # its cells would be under the wrong headings
                cause = f"this row has {len(cells)} fields, but the header has {width}"
                raise InputError(cause, file, line)
            cells = (cells + [""] * width)[:width]
            if any(heading(a) != heading(b) for a, b in zip(cells, header, strict=True)):
                rows.append(Row(line, cells, (as_saved + [""] * width)[:width]))
        return cls(file, header, rows, delimiter, encoding)

    def has(self, *names: str) -> bool:
        """Whether it has any of these headings."""
        return any(heading(title) in names for title in self.header)

    def place(self, names: Iterable[str]) -> int | None:
        """The column that has the first of these headings that the table has."""
        headings = list(map(heading, self.header))
        for name in names:
            if headings.count(name) > 1:
                title = self.header[headings.index(name)].strip()
                raise InputError(f"several columns are called {title!r}", self.file)
            if name in headings:
                return headings.index(name)
        return None


def heading(text: str) -> str:
    """Only the letters and digits, so that "First Name" and "first_name" are one heading."""
    return re.sub(r"[\W_]", "", text).casefold()


def number_in(text: str) -> float | None:
    """The number that a cell holds, with either decimal mark."""
    text = re.sub(r"[.,](?=\d{3}[.,])", "", text.strip())  # 1,000.00
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _rows(
    text: str, delimiter: str, file: str | PathLike[str], most: int | None = None
) -> list[Row]:
    """The rows that are not empty. With `most`, this is only a look at the first few."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    rows: list[Row] = []
    try:
        for as_saved in reader:
            if any(map(str.strip, cells := list(map(clean, as_saved)))):
                rows.append(Row(reader.line_num, cells, as_saved))
            if len(rows) == most:
                return rows
        if most is None:  # a quote that is never closed swallows the rows after it
            list(
                reader := csv.reader(
                    io.StringIO(text, newline=""), delimiter=delimiter, strict=True
                )
            )
    except csv.Error as error:
        if most is None and "expected after" not in str(error):
            cause = "a quotation mark is never closed" if "end of data" in str(error) else error
            raise InputError(f"this is not CSV: {cause}", file, reader.line_num) from None
    return rows
