"""Sentences, lists and tables, in the little Markdown that a notebook, a paper and an LMS share."""

from collections.abc import Iterable, Mapping, Sequence

_SIGNS = {"<=>": "⇔", "=>": "⇒", "~": "¬", "&": "∧", "|": "∨"}


def pretty(sentence: object) -> str:
    """A sentence, a literal or a typed clause, in the textbook's signs."""
    text = str(sentence)
    for typed, printed in _SIGNS.items():
        text = text.replace(typed, printed)
    return text


def listed(items: Iterable[object], word: str = "and") -> str:
    """Items in a sentence: "A", "A and B", "A, B and C"."""
    *first, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(first)} {word} {last}" if first else last


def in_words(model: Mapping[str, bool]) -> str:
    """A model: "P is true and Q is false"."""
    return listed(f"{symbol} is {str(model[symbol]).lower()}" for symbol in sorted(model))


def numbered(items: Iterable[object]) -> str:
    """A list, counted from 1."""
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))


def bullets(items: Iterable[object]) -> str:
    """A list with no numbers."""
    return "\n".join(f"- {item}" for item in items)


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A table. No cell may hold a vertical bar."""
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def paragraphs(*parts: str) -> str:
    """The parts that are not empty, one after another."""
    return "\n\n".join(part for part in parts if part)
