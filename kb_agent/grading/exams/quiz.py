"""`course quiz`: a bank of variants for each question, in a file that an LMS imports."""

from os import PathLike
from typing import Any, Literal

from kb_agent.grading.course import Course
from kb_agent.grading.exams.bank import Bank, item, problems_for, refuse_open_kinds
from kb_agent.grading.exams.moodle_xml import as_moodle_xml
from kb_agent.grading.exams.papers import secret_for
from kb_agent.grading.exams.qti import as_qti
from kb_agent.grading.storage.secrecy import write_private
from kb_agent.problems import Problem, load_kinds, read_questions

_WRITERS = {"canvas": as_qti, "moodle": as_moodle_xml}


def write_quiz(
    course: Course,
    name: str,
    questions: str,
    out: str | PathLike[str],
    system: Literal["canvas", "moodle"],
    *,
    points: int = 10,
) -> list[list[Problem[Any]]]:
    """Write the file to import, and list each question's problems."""
    load_kinds(course.root)
    asked = read_questions(questions)
    refuse_open_kinds(asked)
    secret = secret_for(course, "quiz", name)
    drawn: list[list[Problem[Any]]] = []
    for number, question in enumerate(asked, 1):
        taken = [each for problems in drawn for each in problems]
        drawn.append(problems_for(question, f"{secret}/{number}", taken))
    banks = [
        Bank(f"{number}. {problems[0].title}", list(map(item, problems)))
        for number, problems in enumerate(drawn, 1)
    ]
    write_private(out, _WRITERS[system](name, banks, points))
    return drawn
