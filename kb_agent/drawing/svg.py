"""SVG elements as text, and the finished drawing.

>>> element("circle", r=4, fill="good")
'<circle r="4" fill="#0b5fb5" class="kb-fill-good"/>'
"""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kb_agent.drawing.palette import PALETTE

FONT = "system-ui, -apple-system, 'Segoe UI', 'Liberation Sans', sans-serif"
_THEME = re.compile("<style>@supports.*?</style>")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, repr=False)
class Drawing:
    """A picture. As a notebook cell's result it shows itself."""

    svg: str

    def __repr__(self) -> str:
        return "<drawing>"

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture as an .svg file, in the light colors whatever shows it."""
        Path(path).write_text(self.unthemed(), encoding="utf-8")

    def unthemed(self) -> str:
        """The SVG without the style sheet that makes it follow a page's theme."""
        return _THEME.sub("", self.svg)


def escape(words: str) -> str:
    """Anyone's text, made safe to stand in an element or an attribute."""
    return html.escape(_NOT_XML.sub("\ufffd", words))


def element(tag: str, inside: str = "", **attributes: str | float) -> str:
    """One element. `fill` and `stroke` are names in the palette, and `_` in a name stands for `-`.

    The light color is written in place, for programs that ignore style sheets. A class lets the
    style sheet put the theme's color over it.
    """
    classes = []
    for paint in ("fill", "stroke"):
        if (name := attributes.get(paint, "none")) != "none":
            attributes[paint] = PALETTE[str(name)].light
            classes.append(f"kb-{paint}-{name}")
    if classes:
        attributes["class"] = " ".join(classes)
    written = "".join(f' {key.replace("_", "-")}="{_value(v)}"' for key, v in attributes.items())
    return f"<{tag}{written}>{inside}</{tag}>" if inside else f"<{tag}{written}/>"


def text(words: str, x: float, y: float, size: float, fill: str = "ink", **more: str) -> str:
    """One line of text, centered on a point."""
    baseline = y + 0.35 * size
    return element(
        "text",
        escape(words),
        x=x,
        y=baseline,
        font_size=size,
        fill=fill,
        text_anchor="middle",
        **more,
    )


def text_width(words: str, size: float) -> float:
    """A generous guess at a line's width: the reader's font is not known here."""
    return size * sum(map(_letter_width, words))


def finish(parts: Iterable[str], width: float, height: float, title: str) -> Drawing:
    """The drawing made of `parts`, on its own paper so that it reads on any background."""
    body = element("rect", width=width, height=height, rx=8, fill="paper") + "".join(parts)
    svg = element(
        "svg",
        f"<style>{_style_sheet(body)}</style>{body}",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_value(width)} {_value(height)}",
        width=width,
        height=height,
        font_family=FONT,
        role="img",
        aria_label=title,
    )
    return Drawing(svg)


def _style_sheet(body: str) -> str:
    """Colors that follow the page's `--kb-` variables, or else the reader's theme.

    A program that does not know variables would paint them black. It passes over `@supports`.
    """
    used = [
        (paint, name)
        for paint in ("fill", "stroke")
        for name in PALETTE
        if f"kb-{paint}-{name}" in body
    ]

    def rules(theme: str) -> str:
        return "".join(
            f".kb-{paint}-{name}{{{paint}:var(--kb-{name},{getattr(PALETTE[name], theme)})}}"
            for paint, name in used
        )

    both = f"{rules('light')}@media (prefers-color-scheme:dark){{{rules('dark')}}}"
    return f"@supports (--kb:0){{{both}}}"


def _value(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{round(value, 2):.10g}"


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW@%":
        return 1.0
    if letter in " .,:;!|'()[]-fijlrt":
        return 0.38
    return 0.72 if letter.isupper() or not letter.isascii() else 0.62
