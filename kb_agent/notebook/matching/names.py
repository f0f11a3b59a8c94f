"""The names that a piece of code uses and sets.

These are read off its lines, since a student's cell may hold magics or may not parse.
"""

import keyword
import re

_NAME = re.compile(r"[^\W\d]\w*")
_KEYWORDS = frozenset(keyword.kwlist)
_DEFINITION = re.compile(r"(?:async +)?(?:def|class) +(\w+)")
_IMPORT = re.compile(r"(?:from +[\w.]+ +)?import +([^#]*)")
_BRACKETED_IMPORT = re.compile(r"\bimport *\(([\w\s,]*)\)")
_ASSIGNMENT = re.compile(r"([\w, ()*]+)(?::[^=]+)?[-+|&]?=(?!=)")
_CHANGE = re.compile(r"(?:setattr\()?(\w+)[.\[,]")

INSTALLS = re.compile(
    r"^([ \t]*)[%!] *(?:sudo +|\S+ +-m +)?(?:pip3?|uv|conda|mamba|micromamba|apt|apt-get)\b.*",
    re.MULTILINE,
)
EVERYTHING = "*"  # what `from module import *` sets


def used(source: str) -> set[str]:
    """Every name in the code."""
    return set(_NAME.findall(source)) - _KEYWORDS


def defined(source: str) -> set[str]:
    """The global names that the code gives a value."""
    names = used(" ".join(_BRACKETED_IMPORT.findall(source)))
    for line in _outer_lines(source):
        if found := _DEFINITION.match(line) or _IMPORT.match(line):
            names |= used(found[1]) | ({EVERYTHING} if EVERYTHING in found[1] else set())
        elif (found := _ASSIGNMENT.match(line)) and found[1].count("(") == found[1].count(")"):
            names |= used(found[1])
    return names


def functions(source: str) -> set[str]:
    """The names of the code's functions, methods and classes, at any depth."""
    return {found[1] for line in source.splitlines() if (found := _DEFINITION.match(line.strip()))}


def members(source: str) -> set[str]:
    """The code's global functions and its classes' methods, as in "f" and "Stack.pop"."""
    found, owner = set(), None
    for line in source.splitlines():
        if not (definition := _DEFINITION.match(line.strip())):
            continue
        if not line[0].isspace():
            owner = definition[1] if line.startswith("class") else None
            found |= set() if owner else {definition[1]}
        elif owner:
            found.add(f"{owner}.{definition[1]}")
    return found


def imports(source: str) -> list[str]:
    """The code's global import statements, each on one line."""
    joined = _BRACKETED_IMPORT.sub(lambda found: " ".join(found[0].split()), source)
    return [line.strip() for line in joined.splitlines() if _IMPORT.match(line)]


def changed(source: str) -> set[str]:
    """The global names whose objects the code may change, as in `Stack.pop = pop`."""
    return {found[1] for line in _outer_lines(source) if (found := _CHANGE.match(line))}


def _outer_lines(source: str) -> list[str]:
    """The lines that are not in the body of a function or a class."""
    lines, inside = [], False
    for line in source.splitlines():
        if line[:1].isalpha() or line[:1] == "_":
            inside = bool(_DEFINITION.match(line))
            lines.append(line)
        elif not inside:
            lines.append(line.strip())
    return [line[:300] for line in lines]
