"""`course problems`: makes and releases an assignment in which each student has other problems."""

import re
import secrets
from collections.abc import Callable
from typing import NamedTuple

import nbformat

from kb_agent.files import InputError, excerpt, read_text
from kb_agent.grading.course import Course
from kb_agent.grading.masters.fingerprints import files_in
from kb_agent.grading.masters.problem_set import master_of
from kb_agent.grading.masters.versions import notebook_text
from kb_agent.grading.roster import Roster
from kb_agent.grading.setup.dealing import insist_on_different_sets, new_deck, sharing
from kb_agent.grading.setup.releasing import release_assignment
from kb_agent.grading.storage.seed import seed_for
from kb_agent.grading.storage.transaction import transaction
from kb_agent.problems import KINDS, KINDS_FILE, load_kinds, read_questions


class MadeSet(NamedTuple):
    """A problem set that has been released."""

    questions: int
    students: int  # on the roster
    sharing: int  # how many of them have some problem in common with another
    own_kinds: list[str]  # the instructor's. If there are any, the notebook holds their code


def make_problem_set(
    course: Course, name: str, questions: str, *, warn: Callable[[str], None] = lambda message: None
) -> MadeSet:
    """Write the master for a list such as "safe-squares:2,odds:1", try it, and release it."""
    with course.lock():
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
            cause = "a name has up to 40 letters, digits, '-' and '_', such as set1"
            raise InputError(f"{cause}, not {excerpt(name)}")
        load_kinds(course.root)
        asked = read_questions(questions)
        own = sorted(
            {q.kind for q in asked if not KINDS[q.kind].__module__.startswith("kb_agent.")}
        )
        with course.gradebook() as book:
            students = list(Roster(course, book).people)
        deck = new_deck(asked, seed_for(course.root, name) or secrets.token_hex(), students)
        insist_on_different_sets(deck, students)
        master = master_of(name, deck, read_text(course.root / KINDS_FILE).strip() if own else "")
        text = notebook_text(nbformat.from_dict(master))  # type: ignore[no-untyped-call]
        source, files = course.folder("source", name), {f"{name}.ipynb": text.encode()}
        if is_new := files_in(source) != files:  # else this very command was cut short
            _insist_on_new(course, name)
            with transaction(course.root) as changes:
                changes.write_folder(source, files)
        try:
            release_assignment(course, name, warn=warn)
        except InputError:
            if is_new:
                with transaction(course.root) as changes:
                    changes.remove(source)
            raise
    return MadeSet(len(asked), len(students), sharing(deck, students), own)


def _insist_on_new(course: Course, name: str) -> None:
    """A set is never made over another, since students may be at work on that one's problems."""
    for folder in course.folder("source", name).parent.glob("*"):
        if folder.name.casefold() == name.casefold():
            raise InputError(
                f"there is an assignment {folder.name} already: choose another name, or hand that"
                f" one out with `kb-agent course release {folder.name}`",
                folder,
            )
    if course.submitters(name):
        raise InputError(f"work has been handed in for an earlier {name}: choose another name")
