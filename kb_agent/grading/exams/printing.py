"""`course exam`: a paper for each student, and the key to them all."""

from collections.abc import Callable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal

from kb_agent.files import InputError, Limit, excerpt
from kb_agent.grading.course import Course
from kb_agent.grading.exams.papers import PAPERS, Holder, Paper, class_list, set_papers
from kb_agent.grading.exams.typesetting import can_show, joined, outline, typeset
from kb_agent.grading.storage.secrecy import write_private
from kb_agent.problems import Problem, load_kinds, read_questions

VERSIONS = Limit("an exam in versions", len(ascii_uppercase), "versions")

_AT_ONCE = 2  # papers. Typst keeps its last ten documents, at some 25 MB for each paper
_SHEETS = {"a4": "a4", "letter": "us-letter"}


def write_exam(
    course: Course,
    name: str,
    questions: str,
    out: str | PathLike[str],
    *,
    spares: int = 5,
    versions: int | None = None,
    points: int = 10,
    sheet: Literal["a4", "letter"] = "a4",
    warn: Callable[[str], None] = print,
) -> list[Paper]:
    """Write papers.pdf and key.pdf in the folder `out`, and list the papers as they are stacked.

    There is a paper for each student and each spare, or else one for each of the `versions`.
    """
    load_kinds(course.root)
    asked = read_questions(questions)
    if not can_show(name):
        raise InputError(f"no font here can show the name {excerpt(name)}; choose another")
    holders = _holders(course, spares, versions)
    papers = set_papers(course, name, asked, holders, points)
    labels = {paper.code: _label(paper, warn) for paper in papers}
    common = {
        "course": course.layout.course_id if can_show(course.layout.course_id) else "",
        "exam": name,
        "points": points,
        "sheet": _SHEETS[sheet],
        "kinds": list(map(_kind, papers[0].problems())),
    }
    by_code = sorted(papers, key=lambda paper: paper.code)

    def parts(
        template: str, ordered: list[Paper], show: Callable[[Problem[Any]], Any]
    ) -> Iterator[bytes]:
        for start in range(0, len(ordered), _AT_ONCE):
            some = ordered[start : start + _AT_ONCE]
            shown = [labels[p.code] | {"problems": list(map(show, p.problems()))} for p in some]
            yield typeset(template, common | {"papers": shown})

    guide = typeset("guide", common | {"code": by_code[0].code})
    documents = {
        "papers.pdf": joined(parts("papers", papers, _question), name),
        "key.pdf": joined(chain([guide], parts("key", by_code, _answer)), f"Key to {name}"),
    }
    for file, document in documents.items():
        write_private(Path(out, file), document)
    return papers


def _holders(course: Course, spares: int, versions: int | None) -> list[Holder]:
    if versions:
        VERSIONS.check(versions)
        return [Holder("version", letter) for letter in ascii_uppercase[:versions]]
    students = class_list(course)
    if not students:
        cause = "add a class list with `kb-agent course roster`, or ask for --versions"
        raise InputError(f"the course has no students; {cause}", course.root)
    PAPERS.check(len(students) + spares)
    return students + [Holder("spare", str(number)) for number in range(1, spares + 1)]


def _label(paper: Paper, warn: Callable[[str], None]) -> dict[str, Any]:
    """What tells a paper from the others. Where there is no name, the student writes it."""
    role, who, name = paper.holder
    if role != "student":
        return {"code": paper.code, "name": "", "id": str(paper.holder)}
    shown = {"name": name, "id": who}
    for part, words in shown.items():
        if not words.isascii() and not can_show(words):
            warn(f"no font here can show the {part} {words}, so paper {paper.code} leaves it blank")
            shown[part] = ""
    return {"code": paper.code, **shown}


def _kind(problem: Problem[Any]) -> dict[str, Any]:
    """What a question is like on every paper."""
    return {
        "title": problem.title,
        "rules": outline(problem.rules),
        "marking": outline(problem.marking),
        "many": problem.many_answers,
        "lines": problem.answer_lines,
    }


def _question(problem: Problem[Any]) -> dict[str, Any]:
    picture = problem.picture
    return {"question": outline(problem.question), "picture": picture and picture.svg}


def _answer(problem: Problem[Any]) -> dict[str, Any]:
    return {"solution": problem.solution, "working": outline(problem.working)}
