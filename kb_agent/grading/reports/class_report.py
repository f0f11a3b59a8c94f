"""`course report`: how a class did, and where it stumbled."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from types import SimpleNamespace
from typing import Any, NamedTuple

from kb_agent.grading.autograde.explaining import Explainer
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
from kb_agent.parallel import with_progress


class HardTest(NamedTuple):
    """A test on which somebody lost points."""

    notebook: str
    name: str
    failed: int
    taken: int
    mean: float
    points: float
    message: str  # what feedback tells one of those who failed in the commonest way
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
    """The report on an assignment. A test counts for those who handed in its notebook.

    It is for a projector, so like feedback it quotes no run that had the hidden tests and the seed.
    """
    task = Assignment.load(course, assignment)
    tests = {(m.name, slot.name) for m in task.masters for slot in m.having("test")}
    scores: dict[Place, list[float]] = defaultdict(list)
    messages: dict[Place, dict[str, str]] = defaultdict(dict)  # by student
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
                        said = mark.failure or mark.remark
                        messages[place][student] = said or _said_in(
                            _graded(course, task.name, student, place[0]), place[1]
                        )
        commonest = {place: _commonest(said) for place, said in messages.items()}
        told = _told(course, task.name, {place: alike[0] for place, alike in commonest.items()})
    steps = {name: step_names(each.released) for name, each in task.notebooks.items()}
    hardest = [
        HardTest(
            *place,
            len(said),
            len(scores[place]),
            fmean(scores[place]),
            ledger.points[place],
            in_plain_words(told[place], {}),
            len(commonest[place]),
            steps[place[0]][place[1]],
        )
        for place, said in messages.items()
    ]
    hardest.sort(key=lambda test: (-test.failed, test.notebook, test.name))
    return ClassReport(task.name, everyone, hardest)


def _commonest(messages: dict[str, str]) -> list[str]:
    """The students who got the commonest kind of message. Numbers make no new kind."""
    kinds = defaultdict(list)
    for student, message in messages.items():
        kinds[re.sub(r"-?[0-9.]*[0-9]", "0", message)].append(student)
    return max(kinds.values(), key=len)


def _told(course: Course, assignment: str, students: dict[Place, str]) -> dict[Place, str]:
    """What feedback says of each test, to the one student who is named for it."""
    if not students:
        return {}
    explainer, told = Explainer.where_safe(course, assignment), dict[Place, str]()
    work = defaultdict(list)
    for (name, test), student in students.items():
        work[student, name].append(test)
    for (student, name), tests in with_progress(work.items(), len(work), "Explaining"):
        graded = _graded(course, assignment, student, name)
        graded.cells = [cell for cell in graded.cells if _id(cell) in tests]
        explainer.explain({name: graded}, course.folder("submitted", assignment, student))
        told |= {(name, test): _said_in(graded, test) for test in tests}
    return told


def _graded(course: Course, assignment: str, student: str, notebook: str) -> Any:
    file = course.folder("autograded", assignment, student) / f"{notebook}.ipynb"
    return read_graded(file) if file.is_file() else SimpleNamespace(cells=[])


def _id(cell: Any) -> object:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def _said_in(graded: Any, test: str) -> str:
    """Why a test in a graded notebook lost points."""
    outputs = [each for cell in graded.cells if _id(cell) == test for each in cell.outputs]
    errors = [f"{each.ename}: {each.evalue}"[:500] for each in outputs if "ename" in each]
    printed = "".join(each.get("text", "") for each in outputs)
    return errors[0] if errors else remark_in(printed) or "it took points off"
