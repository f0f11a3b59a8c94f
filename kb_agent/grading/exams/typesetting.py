"""Typst makes the PDFs and the PNGs. Words reach it as JSON, so none can be taken for its code."""

import json
from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

import matplotlib
import typst
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pypdf import PdfWriter

from kb_agent.drawing import Drawing

TEMPLATES = Path(__file__).with_name("templates")
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


class Png(NamedTuple):
    """A picture, and the width to show it at. It has twice as many pixels, to stay sharp."""

    data: bytes
    width: int


def typeset(template: str, data: Any, form: Literal["pdf", "png"] = "pdf") -> bytes:
    """A template's document. One with a character that no font has raises a TypstError."""
    document = _compiler().compile(
        TEMPLATES / f"{template}.typ",
        format=form,
        sys_inputs={"data": json.dumps(data), "fonts": json.dumps(_families())},
        pdf_standards="a-2b",  # which forbids the empty box that stands for a missing character
        pdf_tags=False,
        timestamp=0,  # so that the same command gives the same file
    )
    return cast(bytes, document)


def joined(documents: Iterable[bytes], title: str) -> bytes:
    """One PDF with the pages and the bookmarks of several."""
    whole, file = PdfWriter(), BytesIO()
    for document in documents:
        whole.append(BytesIO(document))
    whole.add_metadata({"/Title": title})
    whole.write(file)
    return file.getvalue()


def can_show(words: str) -> bool:
    """Whether the fonts have every character."""
    try:
        typeset("words", words)
    except typst.TypstError:
        return False
    return True


def as_png(picture: Drawing) -> Png:
    """A picture for an LMS, whose editors and filters do not all keep SVG."""
    data = typeset("picture", picture.svg, "png")
    return Png(data, width=int.from_bytes(data[16:20]) // 2)  # the header has it in pixels


def outline(markdown: str) -> dict[str, Any]:
    """Markdown as the tree that `prose` in common.typ draws."""

    def plain(node: SyntaxTreeNode) -> dict[str, Any]:
        if node.children:
            start = 1 if node.is_root else node.attrs.get("start", 1)
            return {"type": node.type, "start": start, "parts": list(map(plain, node.children))}
        return {"type": node.type, "text": "" if node.is_root else node.content}

    return plain(SyntaxTreeNode(MARKDOWN.parse(markdown)))


@cache
def _fonts() -> typst.Fonts:
    """DejaVu, which comes with matplotlib and has logic's symbols, and then the computer's own."""
    return typst.Fonts(font_paths=[Path(matplotlib.get_data_path(), "fonts", "ttf")])


@cache
def _families() -> list[str]:
    """A font of last resort claims every character, and draws each as a box."""
    names = _fonts().families()
    return [name for name in names if "lastresort" not in name.casefold().replace(" ", "")]


@cache
def _compiler() -> typst.Compiler:
    return typst.Compiler(root=TEMPLATES, font_paths=_fonts())
