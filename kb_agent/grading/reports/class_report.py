"""`course report`: how a class did, and where it stumbled."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

from kb_agent.grading.autograde.merge import remark_in
from kb_agent.grading.course import Course
from kb_agent.grading.gradebook import Place
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.records import load_record
from kb_agent.grading.reports.feedback import read_graded
from kb_agent.grading.reports.pages import render
from kb_agent.grading.reports.spreadsheets import figure
from kb_agent.grading.reports.wording import in_plain_words
from kb_agent.grading.scores import Result, open_ledger, results_in
from kb_agent.grading.storage.marks import Mark
from kb_agent.notebook.cells import step_names


class HardTest(NamedTuple):
    """A test on which somebody lost points."""

    notebook: str
    name: str
    failed: int
    taken: int
    mean: float
    points: float
    message: str  # the commonest one
    repeats: int
    step: str = ""  # what students know it as


@dataclass(frozen=True)
class ClassReport:
    """An assignment's results, taken together."""

    assignment: str
    results: list[Result]
    hardest: list[HardTest]

    @property
    def statuses(self) -> dict[str, int]:
        """How many students have each status."""
        return dict(Counter(each.status for each in self.results).most_common())

    @property
    def scores(self) -> list[float]:
        """The graded students' scores. The others do not count as zeros."""
        return sorted(each.score for each in self.results if each.score is not None)

    @property
    def unsettled(self) -> list[Result]:
        """Those who have no score, or one that is held."""
        return [each for each in self.results if not each.is_final]

    @property
    def histogram(self) -> list[int]:
        """How many scores lie in each tenth of the range."""
        most = self.results[0].max_score if self.results else 0.0
        tenths = Counter(min(9, int(10 * score / (most or 1) + 1e-9)) for score in self.scores)
        return [tenths[tenth] for tenth in range(10)]

    @property
    def spread(self) -> str:
        """The scores, in a sentence."""
        if not (scores := self.scores):
            return "Nobody has a score yet."
        facts = (self.results[0].max_score, fmean(scores), median(scores), scores[0], scores[-1])
        text = "Out of {}: mean {}, median {}, lowest {}, highest {}."
        held = sum(bool(each.holds) for each in self.results if each.score is not None)
        rest = f" Of these {len(scores)} scores, not final yet: {held}." if held else ""
        return text.format(*(figure(round(fact, 2)) for fact in facts)) + rest

    def html(self, *, names: bool = True) -> str:
        """The report as a page; without `names`, one that can be shown to the class."""
        title = f"{self.assignment}: how the class did"
        return render("report.html", title=title, report=self, names=names)


def class_report(course: Course, assignment: str) -> ClassReport:
    """The report on an assignment. A test counts for those who handed in its notebook."""
    task = Assignment.load(course, assignment)
    tests = {(m.name, slot.name) for m in task.masters for slot in m.having("test")}
    scores: dict[Place, list[float]] = defaultdict(list)
    messages: dict[Place, list[str]] = defaultdict(list)
    with course.lock(), course.gradebook() as book:
        ledger, everyone = open_ledger(course, task.name, book), results_in(course, task.name, book)
        for student in (each.submitter for each in everyone if each.is_marked):
            record, sheet = load_record(course, task.name, student), ledger.sheet(student)
            marks = record.marks if record else {}
            for place, score in sheet.scores.items() if sheet else ():
                if place in tests and (place[0] in marks or not marks):
                    scores[place].append(score)
                    if score < ledger.points[place]:
                        mark = marks.get(place[0], {}).get(place[1], Mark())
                        said = (
                            mark.failure
                            or mark.remark
                            or _said_in(course, task.name, student, place)
                        )
                        messages[place].append(in_plain_words(said or f"gave {score:g} points", {}))
    steps = {name: step_names(each.released) for name, each in task.notebooks.items()}
    hardest = [
        HardTest(
            *place,
            len(said),
            len(scores[place]),
            fmean(scores[place]),
            ledger.points[place],
            *_commonest(said),
            steps[place[0]][place[1]],
        )
        for place, said in messages.items()
    ]
    hardest.sort(key=lambda test: (-test.failed, test.notebook, test.name))
    return ClassReport(task.name, everyone, hardest)


def _commonest(messages: list[str]) -> tuple[str, int]:
    """One of the commonest kind of message, and how many are of it. Numbers make no new kind."""
    kinds = defaultdict(list)
    for message in messages:
        kinds[re.sub(r"-?[0-9.]*[0-9]", "0", message)].append(message)
    alike = max(kinds.values(), key=len)
    return Counter(alike).most_common(1)[0][0], len(alike)


def _said_in(course: Course, assignment: str, student: str, place: Place) -> str | None:
    """What a test said, where no record has it, as when nbgrader did the grading."""
    file = course.folder("autograded", assignment, student) / f"{place[0]}.ipynb"
    for cell in read_graded(file).cells if file.is_file() else []:
        if cell.metadata.get("nbgrader", {}).get("grade_id") == place[1]:
            errors = [f"{each.ename}: {each.evalue}" for each in cell.outputs if "ename" in each]
            return (
                errors[0]
                if errors
                else remark_in("".join(each.get("text", "") for each in cell.outputs))
            )
    return None
