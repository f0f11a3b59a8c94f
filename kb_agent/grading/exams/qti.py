"""A quiz for Canvas: a zip in QTI 1.2, with a group for each question. text2qti writes it."""

from collections.abc import Iterator
from hashlib import sha256
from string import ascii_lowercase

from text2qti.config import Config
from text2qti.markdown import Image
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from kb_agent.grading.exams.bank import Bank, Item

# text2qti reads lines of Markdown with LaTeX. As entities, these characters mean nothing to it.
_INERT = str.maketrans({letter: f"&#{ord(letter)};" for letter in "\n$\\`"})


def as_qti(name: str, banks: list[Bank], points: int) -> bytes:
    """The zip to import."""
    lines, images = [f"Quiz title: {name}", "Shuffle answers: true"], {}
    for bank in banks:
        lines += ["GROUP", "pick: 1", f"points per question: {points}"]
        for item in bank.items:
            address = ""
            if item.picture:
                data = item.picture.data
                image = Image(f"{sha256(data).hexdigest()[:16]}.png", data)
                images[image.id], address = image, image.src_path
            lines += [f"Title: {bank.title}", f"Points: {points}", *_question(item, address)]
        lines.append("END_GROUP")
    quiz = Quiz("\n".join(lines), config=Config())
    quiz.images.update(images)
    return bytes(QTI(quiz).zip_bytes())


def _question(item: Item, picture_address: str) -> Iterator[str]:
    yield f"1. {_block(item.stem(picture_address))}"
    yield f"... {_block(item.explanation)}"
    if item.number:
        _, value, tolerance = item.number
        yield f"= [{value - tolerance}, {value + tolerance}]"
    for letter, option in zip(ascii_lowercase, item.options, strict=False):
        star = "*" if option.right else ""
        label = f"[{star}]" if item.several else f"{star}{letter})"
        yield f"{label} {_block(option.text)}"
        if option.feedback:
            yield f"... {_block(option.feedback)}"


def _block(html: str) -> str:
    return f"<div>{html.strip().translate(_INERT)}</div>"
