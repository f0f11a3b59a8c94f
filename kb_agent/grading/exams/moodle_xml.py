"""A quiz for Moodle: its XML format, with a category for each question."""

from base64 import b64encode
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from kb_agent.grading.exams.bank import Bank, Item

_PICTURE = "picture.png"


def as_moodle_xml(name: str, banks: list[Bank], points: int) -> bytes:
    """The file to import."""
    quiz = Element("quiz")
    for bank in banks:
        # A slash parts a category from its parent, so one in a name is doubled.
        path = [f" {part} ".replace("/", "//") for part in (name, bank.title)]
        category = SubElement(quiz, "question", type="category")
        _text(category, "category", "/".join(["$course$", "top", *path]))
        for number, item in enumerate(bank.items, 1):
            quiz.append(_question(item, f"{bank.title}, variant {number}", points))
    indent(quiz)
    return bytes(tostring(quiz, encoding="UTF-8", xml_declaration=True))


def _question(item: Item, title: str, points: int) -> Element:
    question = Element("question", type="numerical" if item.number else "multichoice")
    _text(question, "name", title)
    stem = _text(question, "questiontext", item.stem(f"@@PLUGINFILE@@/{_PICTURE}"), format="html")
    if item.picture:
        file = SubElement(stem, "file", name=_PICTURE, path="/", encoding="base64")
        file.text = b64encode(item.picture.data).decode()
    _text(question, "generalfeedback", item.explanation, format="html")
    SubElement(question, "defaultgrade").text = str(points)
    if item.number:
        answer = _text(question, "answer", str(item.number.value), fraction="100")
        SubElement(answer, "tolerance").text = str(item.number.tolerance)
        return question
    SubElement(question, "single").text = "false" if item.several else "true"
    SubElement(question, "shuffleanswers").text = "true"
    share = 100 / sum(option.right for option in item.options)
    cost = -share if item.several else 0  # as Canvas marks it
    for option in item.options:
        fraction = f"{share if option.right else cost:.5f}"
        answer = _text(question, "answer", option.text, fraction=fraction, format="html")
        _text(answer, "feedback", option.feedback, format="html")
    return question


def _text(parent: Element, tag: str, words: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = words
    return element
