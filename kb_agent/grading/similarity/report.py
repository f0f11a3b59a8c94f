"""Reads a class's answers, the master's and the library's, and lists the pairs that are alike."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from kb_agent.files import read_text
from kb_agent.files.bundled import PACKAGE
from kb_agent.grading.autograde.handed_in import class_work
from kb_agent.grading.course import Course
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.reports.pages import render
from kb_agent.grading.reports.spreadsheets import csv_text
from kb_agent.grading.roster import Roster
from kb_agent.grading.similarity.fingerprints import Passage, passages, prose
from kb_agent.grading.similarity.ranking import Features, Scales, Shelf
from kb_agent.notebook.cells import step_names
from kb_agent.notebook.matching import names
from kb_agent.notebook.matching.answers import Answers, solutions_of

MASTER, LIBRARY = "master", "library"
CODE, PROSE = "code", "written answers"

_WORTH_LISTING = 0.1
_HINT = re.compile(r"```[^\n]*\n(.*?)```|`([^`\n]+)`", re.DOTALL)
_NOT_LESSONS = ("cli", "grading", "files", "drawing", "parallel", "playback", "quagents", "trace")

Work = dict[str, list[Passage]]  # by kind
Side = list[tuple[str, bool]]  # each line, and whether it is part of the likeness


class Pair(NamedTuple):
    """A student's answers, and others like them. `other` is a student, "master" or "library"."""

    student: str
    other: str
    similarity: float  # from 0 to 1
    kind: str  # "code" or "written answers", whichever is more alike
    also: float = 0.0  # the similarity of the other kind, if that is worth listing too

    @property
    def kinds(self) -> dict[str, float]:
        """The similarity of each kind in which they are alike."""
        other = {PROSE if self.kind == CODE else CODE: self.also} if self.also else {}
        return {self.kind: self.similarity, **other}

    @property
    def summary(self) -> str:
        """Such as "code 93%, written answers 80%"."""
        each = (f"{kind} {share:.0%}" for kind, share in self.kinds.items())
        return ", ".join(each) if self.also else self.kind


class _Exhibit(NamedTuple):
    places: tuple[str, str]
    sides: tuple[Side, Side]


@dataclass(frozen=True)
class Similarities:
    """The pairs of an assignment, the likest first. They are evidence, and change no score."""

    assignment: str
    students: int
    pairs: list[Pair]
    _exhibits: Callable[[Pair, str], list[_Exhibit]]

    def csv(self) -> str:
        """Every pair, as a spreadsheet."""
        rows = [["student", "other", "similarity", "kind", "code", "written_answers"]]
        for pair in self.pairs:
            shares = [f"{pair.kinds[k]:.3f}" if k in pair.kinds else "" for k in (CODE, PROSE)]
            rows.append([pair.student, pair.other, f"{pair.similarity:.3f}", pair.kind, *shares])
        return csv_text(rows, ",")

    def html(self, most: int = 50) -> str:
        """A page with the likest pairs side by side."""
        shown = [
            (pair, {kind: self._exhibits(pair, kind) for kind in pair.kinds})
            for pair in self.pairs[:most]
        ]
        title = f"{self.assignment}: answers that are alike"
        return render("similar.html", title=title, found=self, shown=shown)


def find_similar(
    course: Course, assignment: str, *, warn: Callable[[str], None] = lambda message: None
) -> Similarities:
    """Compare each student's answers with classmates', the master's and the library's."""
    read = lru_cache(4096)(passages)  # much of a class's code is the same to the letter
    with course.lock():
        task = Assignment.load(course, assignment)
        with course.gradebook() as book:
            everyone = Roster(course, book).teams(task.name)
        teams = {entry: team.members for team in everyone for entry in team.entries}
        works: dict[str, Work] = {}
        for student, choice, helpers in class_work(course, task, warn):
            works[student] = _work(task, list(choice.answers.values()), read)
            for file in sorted(f for f in helpers.keys() - task.support if f.endswith(".py")):
                works[student][CODE] += read(helpers[file].decode(errors="replace"), file)
    master = _work(task, [solutions_of(each) for each in task.masters], read)
    library, given = Shelf(list(_library(task))), _given(task)
    scales = {
        kind: Scales({student: _by_file(work[kind]) for student, work in works.items()}, given)
        for kind in (CODE, PROSE)
    }
    pairs = []
    for kind, each in scales.items():
        pairs += [
            Pair(a, b, s, kind) for a, b, s in each.pairs() if teams.get(a, 0) != teams.get(b)
        ]
        alike = each.likeness_to(_by_file(master[kind]), is_code=kind == CODE)
        pairs += [Pair(student, MASTER, share, kind) for student, share in alike]
    for student, work in works.items():
        sources = [(own, library.likest(own)) for own in work[CODE]]
        taken = {f for own, source in sources if source for f in own.features & source.features}
        pairs.append(Pair(student, LIBRARY, scales[CODE].share_from(student, taken), CODE))

    def exhibits(pair: Pair, kind: str) -> list[_Exhibit]:
        theirs = works.get(pair.other, master)[kind]
        shelf = library if pair.other == LIBRARY and LIBRARY not in works else Shelf(theirs)
        matched = [(a, b) for a in works[pair.student][kind] if (b := shelf.likest(a, 0.25))]
        shared = [(a, b, (a.features & b.features) - given) for a, b in matched]
        shared.sort(key=lambda each: -scales[kind].weight(each[2], 0.01))
        return [
            _Exhibit((a.place, b.place), (_side(a, both), _side(b, both)))
            for a, b, both in shared
            if both
        ]

    best: dict[tuple[str, str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (-round(pair.similarity, 9), pair)):
        if pair.similarity >= _WORTH_LISTING:
            first = best.setdefault(pair[:2], pair)
            best[pair[:2]] = first._replace(also=pair.similarity) if first is not pair else pair
    return Similarities(task.name, len(works), list(best.values()), exhibits)


def _work(
    task: Assignment, notebooks: list[Answers], read: Callable[[str, str], list[Passage]]
) -> Work:
    work: Work = {CODE: [], PROSE: []}
    for answers in notebooks:
        steps = step_names(task.notebooks[answers.master.name].released)
        cells = [(steps.get(s.name, s.name), s.given.kind, c) for s, c in answers.written.items()]
        cells += [("an added cell", c.kind, c) for group in answers.added.values() for c in group]
        for name, kind, cell in cells:
            place = f"{answers.master.file}, {name}"
            work[CODE] += read(cell.source, place) if kind == "code" else []
            work[PROSE] += [] if kind == "code" else [prose(cell.source, place)]
    return work


def _given(task: Assignment) -> Features:
    """What everyone was handed: the stubs, the examples, the text, and the code in the hints."""
    found = []
    for cell in [slot.given for master in task.masters for slot in master.slots]:
        if cell.kind == "code":
            found += passages(cell.source)
        else:
            hints = [textwrap.dedent(block or span) for block, span in _HINT.findall(cell.source)]
            found += [prose(cell.source), *(part for hint in hints for part in passages(hint))]
    return _all(found)


def _library(task: Assignment) -> Iterator[Passage]:
    """The files that students are sent to read, and the checks, if the assignment is of ours."""
    words = {
        word
        for m in task.masters
        for slot in m.slots
        for word in names.used(slot.solution or slot.given.source)
    }
    if "kb_agent" in words:
        files = [file for file in PACKAGE.glob("*/*.py") if file.parent.name not in _NOT_LESSONS]
        files += [file for file in PACKAGE.glob("checks/*/*.py") if file.parent.name in words]
        for file in sorted(files):
            yield from passages(read_text(file), file.relative_to(PACKAGE.parent).as_posix())


def _all(some: list[Passage]) -> Features:
    return {feature for passage in some for feature in passage.lines}


def _by_file(some: list[Passage]) -> dict[str, Features]:
    """Helper files count with the first notebook, so that moving code into one hides nothing."""
    files: dict[str, Features] = {}
    for passage in some:
        notebook, is_cell, _ = passage.place.partition(".ipynb, ")
        files.setdefault(notebook if is_cell else next(iter(files), ""), set()).update(
            passage.lines
        )
    return files


def _side(passage: Passage, shared: Features) -> Side:
    marked = {line for feature in shared for line in passage.lines[feature]}
    lines = enumerate(passage.text.splitlines(), passage.first_line)
    return [(text, number in marked) for number, text in lines]
