"""How a problem set's notebook says whose it is, and which set. Stored notebooks rely on all this.

>>> marked_for(MARKED_FOR.format(plain_id(" KAsh ")))
'kash'
"""

import re
import unicodedata

# Each test's output says whose problem it marked, as the plain text of what it displays.
MARKED_FOR = "<a problem of {}>"

# The student's own cell has the set's code. So work on another set, or on an earlier set of the
# same name, is known for what it is, even once it has been merged into this one's master.
CODE_LINE = "# Problem set {}. Leave this line as it is."


def plain_id(typed: object) -> str:
    """An id, whatever its case and the spaces around it."""
    return unicodedata.normalize("NFKC", str(typed)).strip().casefold()


def marked_for(output: str) -> str | None:
    """The id that an output names, if it is MARKED_FOR."""
    found = re.fullmatch(MARKED_FOR.format("(.+)"), output, re.DOTALL)
    return found[1] if found else None


def codes_in(source: str) -> set[str]:
    """The codes of the CODE_LINEs in a cell."""
    return set(re.findall(r"# Problem set ([0-9a-f]{8})\b", source))
