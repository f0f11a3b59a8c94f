"""The one error that every kind of bad input raises.

>>> print(InputError(f"{excerpt('Q')} is not a square", "cave.txt", 3))
cave.txt:3: 'Q' is not a square
"""

from collections.abc import Sequence
from os import PathLike


class InputError(ValueError):
    """Something a person gave us cannot be used. It reads `file:line:column: cause`."""

    def __init__(
        self,
        cause: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = None if file is None else str(file)
        self.line = line
        self.column = column

    def __str__(self) -> str:
        if self.file is None:
            numbers = (("line", self.line), ("column", self.column))
            place = ", ".join(f"{word} {n}" for word, n in numbers if n is not None)
        else:
            place = ":".join(str(p) for p in (self.file, self.line, self.column) if p is not None)
        return f"{place}: {self.cause}" if place else self.cause


def excerpt(text: str, most: int = 40) -> str:
    """A person's text, quoted and cut short, so that a message stays one printable line."""
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def first_few(items: Sequence[str], most: int = 4) -> str:
    """A list, cut short so that it fits in a message."""
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
