r"""The one way text files are read: whatever saved them, the parsers see the same clean text.

>>> clean(decode("Zoë,5\r\n".encode("cp1252")))
'Zoë,5\n'
"""

import re
from os import PathLike
from typing import NamedTuple

from kb_agent.files.errors import InputError
from kb_agent.files.limits import Limit

TEXT_SIZE = Limit("a text file's size", 16_000_000, "bytes")
# UTF-16 and -32 need their byte-order mark: without that rule, a short map can pass for Chinese.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

_NOT_TEXT = (
    (b"PK\x03\x04", "a zip archive or an office document"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "rich text (RTF)"),
    ((b"\x1f\x8b", b"\xfd7zXZ"), "a compressed archive"),
)
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")


class Decoded(NamedTuple):
    """Text, and its encoding. "cp1252" is only a guess: any other old code page reads as it."""

    text: str
    encoding: str


def read_text(path: str | PathLike[str], limit: Limit = TEXT_SIZE) -> str:
    """The text of a file, decoded and cleaned."""
    return clean(decode(read_bytes(path, limit), path))


def read_bytes(path: str | PathLike[str], limit: Limit = TEXT_SIZE) -> bytes:
    """The content of a file, reading no further than its limit (it may be an endless pipe)."""
    data = bytearray()
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the read)
            while block := file.read(1 << 16):
                data += block
                limit.check(len(data), path)
    except FileNotFoundError:
        raise InputError("there is no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder, not a file", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    return bytes(data)


def decode(data: bytes, file: str | PathLike[str] | None = None) -> str:
    """The text that some bytes hold."""
    return decoded(data, file).text


def decoded(data: bytes, file: str | PathLike[str] | None = None) -> Decoded:
    """The text that some bytes hold, and which of the ENCODINGS it was in."""
    from charset_normalizer import from_bytes  # not for `--help`, or a run on a random cave

    for start, kind in _NOT_TEXT:
        if data.startswith(start):
            raise InputError(f"this is {kind}, not plain text", file)
    # Maps and formulas do not look like prose, so the library is told not to judge by their looks.
    match = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise InputError("this is not a text file, or it is damaged; save it as UTF-8", file)
    return Decoded(str(match), match.encoding)


def clean(text: str) -> str:
    """`text` with plain newlines and spaces, and without characters that no one can see."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return text if text.isascii() else _ODD_SPACES.sub(" ", _INVISIBLE.sub("", text))
