"""Who gets which problems, and the code by which a marker finds them again.

A paper follows from the course's seed, the exam's name and its holder, so nobody's depends on who
else is in the class. Every paper is also kept in exams.json, since it must be printed and marked
the same under a later release, which might draw other problems from that seed.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, Literal, NamedTuple

import msgspec

from kb_agent.files import InputError, Limit, excerpt, read_bytes
from kb_agent.grading.course import Course
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.secrecy import write_private
from kb_agent.grading.storage.seed import SEED_FILE, seed_for
from kb_agent.problems import Problem, Question, load_kinds, problem, restore

EXAMS_FILE = "exams.json"
PAPERS = Limit("an exam", 3000, "papers")
TITLE = Limit("the name of an exam or a quiz", 80, "characters")
RECORD_SIZE = Limit(f"a course's {EXAMS_FILE}", 200_000_000, "bytes")

_CODE_LETTERS = "234679ACDEFGHJKMNPQRTUVWXY"  # no two of which are mistaken for each other
_CODE_LENGTH = 5


class Holder(NamedTuple):
    """Whom a paper is for: a student, or whoever is handed that spare or version."""

    role: Literal["student", "spare", "version"]
    id: str
    name: str = ""

    def __str__(self) -> str:
        return (
            (self.name or self.id) if self.role == "student" else f"{self.role.title()} {self.id}"
        )


class Paper(msgspec.Struct, frozen=True):
    """One holder's exam. Each question is a kind, a level and a problem's data."""

    code: str
    exam: str
    holder: Holder
    points: int  # for each question
    questions: list[tuple[str, int, dict[str, Any]]]

    def problems(self) -> list[Problem[Any]]:
        """The problems, in order."""
        return [restore(*question) for question in self.questions]


class _Record(msgspec.Struct):
    version: Literal[1]
    papers: list[Paper]


def class_list(course: Course) -> list[Holder]:
    """The students who are in the class now, by surname."""
    with course.lock(), course.gradebook() as book:
        roster = Roster(course, book)
    present = {s: who for s, who in roster.identities().items() if not roster.is_dropped(s)}
    order = sorted(present, key=lambda s: ((roster.people[s].last_name or s).casefold(), s))
    return [Holder("student", student, present[student].name) for student in order]


def secret_for(course: Course, use: str, name: str) -> str:
    """The seed of an exam or a quiz. No assignment shares it, as no folder's name has a slash."""
    TITLE.check(len(name))
    if not name.strip() or not name.isprintable():
        raise InputError(f"the {use} needs a name on one line, such as Midterm")
    if secret := seed_for(course.root, f"{use}/{name}"):
        return secret
    cause = f"without it anyone could work out the {use}; `kb-agent course init .` makes one"
    raise InputError(f"this file is missing, and {cause}", course.root / SEED_FILE)


def variants(question: Question, seed: str) -> Iterator[Problem[Any]]:
    """A question's problems from one seed. They end only if a kind has very few."""
    return (problem(*question, seed=f"{seed}/{draw}") for draw in range(1000))


def set_papers(
    course: Course, exam: str, questions: Sequence[Question], holders: Sequence[Holder], points: int
) -> list[Paper]:
    """Each holder's paper: the one that they were given before, or else a new one."""
    PAPERS.check(len(holders))
    secret = secret_for(course, "exam", exam)
    with course.lock():
        kept = _read(course)
        codes = {
            paper.holder[:2]: code
            for code, paper in kept.items()
            if paper.exam == exam and [each[:2] for each in paper.questions] == list(questions)
        }
        papers = []
        for holder in holders:
            seed = f"{secret}/{holder.role}/{holder.id}"
            if code := codes.get(holder[:2]):
                drawn = kept[code].questions
            else:
                code = next(each for each in _codes(f"{seed}/{questions}") if each not in kept)
                drawn = [(p.kind, p.level, p.data) for p in _draw(questions, seed)]
            kept[code] = Paper(code, exam, holder, points, drawn)
            papers.append(kept[code])
        record = msgspec.json.encode(_Record(1, list(kept.values())))
        write_private(course.root / EXAMS_FILE, record)
    return papers


def paper_with_code(course: Course, code: str) -> Paper:
    """The paper that has this code printed on it."""
    load_kinds(course.root)
    if paper := _read(course).get(code.strip().upper()):
        return paper
    cause = f"no paper has the code {excerpt(code)}; it is at the top of each of a paper's pages"
    raise InputError(cause, course.root / EXAMS_FILE)


def _draw(questions: Sequence[Question], seed: str) -> list[Problem[Any]]:
    """A problem for each question. A question that is set twice gets two different ones."""
    drawn: list[Problem[Any]] = []
    for number, question in enumerate(questions, 1):
        fresh = (each for each in variants(question, f"{seed}/{number}") if each not in drawn)
        if (found := next(fresh, None)) is None:
            raise InputError(f"{question.kind} has too few problems to be set so often")
        drawn.append(found)
    return drawn


def _codes(seed: str) -> Iterator[str]:
    for attempt in count():
        digest = hashlib.sha256(f"code/{seed}/{attempt}".encode()).digest()
        yield "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:_CODE_LENGTH])


def _read(course: Course) -> dict[str, Paper]:
    file = course.root / EXAMS_FILE
    if not file.exists():
        return {}
    try:
        record = msgspec.json.decode(read_bytes(file, RECORD_SIZE), type=_Record)
    except msgspec.DecodeError as error:
        raise InputError(f"this file is damaged, or from a later release: {error}", file) from None
    return {paper.code: paper for paper in record.papers}
