"""Reading text as people save it, input errors, limits, and whole-or-nothing writes.

`reading` turns a file into clean text, and `writing` replaces a file in one step. Whatever cannot
be used raises the InputError of `errors`, as does input past one of the bounds of `limits`.
`litter` knows the files that editors and file managers leave behind, and `bundled` finds the
course and the notebooks that come with the package.
"""

from kb_agent.files.errors import InputError, excerpt, first_few
from kb_agent.files.limits import Limit
from kb_agent.files.reading import TEXT_SIZE, clean, decode, decoded, read_bytes, read_text
from kb_agent.files.writing import write_together, write_whole

__all__ = [
    "TEXT_SIZE",
    "InputError",
    "Limit",
    "clean",
    "decode",
    "decoded",
    "excerpt",
    "first_few",
    "read_bytes",
    "read_text",
    "write_together",
    "write_whole",
]
