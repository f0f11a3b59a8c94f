"""Decides which of a student's files is which notebook: by what is in it, then by its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from kb_agent.files import InputError, first_few
from kb_agent.notebook.cells import Cell, Files, Master, read_cells
from kb_agent.notebook.matching.answers import Answers, find_answers

_ALIKE = 0.3  # the share of a master's cells that makes a notebook a copy of it
_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # browsers add these endings
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2")


@dataclass
class Choice:
    """The notebooks to grade, by their master's name."""

    files: dict[str, str] = field(default_factory=dict)
    answers: dict[str, Answers] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    damaged: dict[str, str] = field(default_factory=dict)  # why a file could not be read


def is_notebook(file: str) -> bool:
    """Whether a file's name says that it is a notebook."""
    return bool(_NOTEBOOK.search(file))


def choose(masters: list[Master], files: Files, *, preferred: Sequence[str] = ()) -> Choice:
    """For each master, the copy with the most answers in it.

    A student's own hand-in has `preferred` files. The first of those is taken instead, unless
    another copy has over twice as many answers, and the student is told.
    """
    choice = Choice()
    copies: dict[str, dict[str, Answers]] = {master.name: {} for master in masters}
    for file in sorted(files):
        if file.lower().endswith(_OTHER_ARCHIVES):
            choice.damaged[file] = f"{file}: only zip archives can be opened"
        elif is_notebook(file):
            try:
                if answers := _identify(masters, file, read_cells(files[file], file)):
                    copies[answers.master.name][file] = answers
            except InputError as error:
                choice.damaged[file] = str(error)
    choice.notes += choice.damaged.values()
    for master in masters:
        _pick(master, copies[master.name], choice, preferred)
    if not choice.files and not choice.damaged and files:
        choice.notes.append(f"what was handed in: {first_few(sorted(files))}")
    return choice


def _identify(masters: list[Master], file: str, cells: list[Cell]) -> Answers | None:
    """The answers in a notebook, if it belongs to this assignment."""
    likeness, _, master = max(
        ((_likeness(m, cells), is_named(file, m), m) for m in masters), key=lambda row: row[:2]
    )
    if likeness >= _ALIKE:
        return find_answers(master, cells)
    named = [master for master in masters if is_named(file, master)]
    for master in sorted(named, key=lambda master: -len(master.name)):
        if (answers := find_answers(master, cells)).recognised:
            return answers
    if named:
        raise InputError("none of its cells belongs to this assignment", file)
    return None


def _likeness(master: Master, cells: list[Cell]) -> float:
    """The share of the master's cells that are here, untouched or as answers."""
    gists, labels = {cell.gist for cell in cells}, {cell.name for cell in cells}
    found = [
        slot.given.gist in gists or (slot.role == "answer" and slot.name in labels)
        for slot in master.slots
    ]
    return sum(found) / max(1, len(found))


def is_named(file: str, master: Master) -> bool:
    """Whether a file's name has the master's in it."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).casefold()

    return letters(master.name) in letters(_NOTEBOOK.sub("", PurePosixPath(file).name))


def _pick(
    master: Master, copies: dict[str, Answers], choice: Choice, preferred: Sequence[str]
) -> None:
    def merit(file: str) -> tuple[int, bool, int, list[int]]:
        numbers = [int(digits) for digits in re.findall(r"[0-9]{1,9}", file)]  # (2) follows (1)
        exact = PurePosixPath(file).name == master.file
        return copies[file].effort, exact, -file.count("/"), numbers

    best = max(copies, key=merit, default=None)
    meant = next((file for file in preferred if file in copies), None)
    if best and meant and copies[best].effort <= 2 * copies[meant].effort:
        if copies[best].effort > copies[meant].effort:
            advice = f"if that is the one to hand in, move {meant} out of this folder"
            choice.notes.append(f"{best} has more answers than {meant}; {advice}")
        best = meant
    damaged = any(is_named(file, master) for file in choice.damaged)
    if best is None or (damaged and not copies[best].effort):  # the work is in the damaged one
        choice.notes.append(f"{master.file} is {'unreadable' if damaged else 'absent'}")
        return
    choice.files[master.name], choice.answers[master.name] = best, copies[best]
    others = [file for file in copies if file != best]
    if best != master.file or others:
        renamed = f" as {master.file}" if best != master.file else ""
        passed_over = f", and not {first_few(others)}" if others else ""
        choice.notes.append(f"took {best}{renamed}{passed_over}")
