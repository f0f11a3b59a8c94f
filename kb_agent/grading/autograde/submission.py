"""Grades one submission, from its files to its marks. It changes nothing on disk."""

import compileall
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from kb_agent.files import InputError, first_few
from kb_agent.files.bundled import PACKAGE
from kb_agent.grading.attempts import Substance
from kb_agent.grading.autograde.handed_in import open_work
from kb_agent.grading.autograde.merge import rebuild, take_tests
from kb_agent.grading.autograde.sandbox import RunnerError, Sandbox
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.ownership import ids_marked
from kb_agent.grading.records import Status
from kb_agent.grading.runner.messages import Job, Ran, Report, Step
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.marks import Mark
from kb_agent.grading.storage.secrecy import is_private
from kb_agent.notebook.cells import Json
from kb_agent.notebook.lacking import missed_by
from kb_agent.notebook.matching.answers import Answers, solutions_of

ALTERED = "the code tried to alter the tests"

_REHEARSAL_SECONDS = 60.0

Marks = dict[str, dict[str, Mark]]  # by notebook and cell
Failures = dict[str, dict[str, str]]  # why each test failed, likewise


@dataclass
class Marked:
    """A submission, graded or found to be beyond grading."""

    status: Status
    notes: list[str]
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)
    notebooks: dict[str, Json] = field(default_factory=dict)
    files: Files = field(default_factory=dict)  # to lie beside the notebooks
    altered: dict[str, list[str]] = field(default_factory=dict)  # by notebook
    holds: list[Hold] = field(default_factory=list)  # why its score cannot be final
    answers: str = ""  # their digest


class Autograder:
    """Grades submissions of one assignment. Several threads may use it at once."""

    def __init__(
        self,
        assignment: Assignment,
        sandbox: Sandbox,
        seconds: float = 5.0,
        megabytes: int = 1024,
        *,
        is_shown: bool = False,
    ):
        self._assignment, self._sandbox = assignment, sandbox
        files, rules = assignment.support, assignment.rules()
        self._job = Job({}, files, seconds, megabytes, rules=rules, is_shown=is_shown)
        self._usual: dict[tuple[str, str], float] = {}
        self.chained: set[str] = set()  # notebooks whose tests build on each other

    def rehearse(self, warn: Callable[[str], None]) -> Failures:
        """Grade the instructor's own answers, before a broken set-up can fail a whole class."""
        failures = _failures(self.try_masters())
        for master in self._assignment.masters:
            if master.name in self.chained:
                warn(f"{master.file}: its tests depend on each other, so they are not run apart")
            failed = [f"{test}: {why}" for test, why in failures[master.name].items()]
            if failed and len(failed) == len(master.having("test")):
                cause = f"the master fails all of its own tests, so nobody was graded: {failed[0]}"
                raise InputError(cause, master.file)
            for failure in failed:
                warn(f"{master.file}: the master fails its own test {failure}")
        return failures

    def try_masters(self) -> Marks:
        """The marks that the instructor's own answers get.

        This also shows how long each cell should take, and which modules to load ahead.
        """
        report, marks = self._run_masters()
        apart = _failures(marks)
        if stuck := {name for name in apart if apart[name]}:
            self.chained = stuck
            _, again = self._run_masters()
            together = _failures(again)
            self.chained = {name for name in stuck if len(together[name]) < len(apart[name])}
            marks |= {name: again[name] for name in self.chained}
        results = [ran for notebook in report.notebooks.values() for ran in notebook]
        modules = {name: file for ran in results for name, file in ran.modules.items()}
        # A sandbox cannot save bytecode, and would compile anew. The runner does not list itself.
        for file in [*modules.values(), *map(str, PACKAGE.glob("grading/runner/*.py"))]:
            compileall.compile_file(file, quiet=2)
        excused = frozenset(name for ran in results for name in ran.altered)
        rules = self._job.rules and replace(self._job.rules, excused=excused)
        self._job = replace(self._job, preload=[*modules], caches=report.caches, rules=rules)
        return marks

    def mark(self, folder: Path) -> Marked:
        """Grade the submission in a folder. Whatever is wrong with it stops nobody else's."""
        try:
            return self._mark(folder)
        except InputError as error:
            return Marked("unreadable", [str(error).replace(f"{folder}{os.sep}", "")])
        except RunnerError as error:
            return Marked("error", [f"the process that ran the notebooks failed: {error}"])
        except Exception as error:
            return Marked("error", [f"grading failed: {error!r}"])

    def _mark(self, folder: Path) -> Marked:
        choice, helpers, exchange = open_work(folder, self._assignment.masters)
        if not choice.answers:
            return Marked("unreadable" if choice.damaged else "missing", choice.notes)
        marked = self.mark_answers(choice.answers, helpers, choice.notes)
        public = {name: data for name, data in marked.files.items() if not is_private(name)}
        marked.files = public | exchange
        for name, marks in marked.marks.items():
            ids = ids_marked(marked.notebooks[name])
            marks |= {
                cell: replace(marks[cell], made_for=ids[cell]) for cell in marks if cell in ids
            }
        marked.answers = Substance.of(choice, helpers, self._assignment.support).answers
        if choice.damaged and len(choice.answers) < len(self._assignment.masters):
            cause = f"{first_few(sorted(choice.damaged))} cannot be read, so a notebook scored 0"
            marked.holds.append(Hold(Reason.UNREADABLE, cause))
        return marked

    def mark_answers(self, answers: dict[str, Answers], helpers: Files, notes: list[str]) -> Marked:
        """Run each notebook's answers among the student's other files, and add to the `notes`."""
        marked = Marked("graded", notes, files=helpers | self._assignment.support)
        rebuilt = {
            name: rebuild(each, apart=name not in self.chained) for name, each in answers.items()
        }

        def run(notebooks: dict[str, list[Step]]) -> dict[str, list[Ran]]:
            steps = {name: self._timed(name, each) for name, each in notebooks.items()}
            return self._sandbox.run(
                replace(self._job, notebooks=steps, files=marked.files)
            ).notebooks

        for name, (marks, gained, altered, shares) in take_tests(rebuilt, run).items():
            marked.marks[name], marked.notebooks[name] = marks, rebuilt[name].notebook()
            said = [*answers[name].notes, *_stoppages(marks)]
            if any(mark.score != mark.points for mark in marks.values() if mark.points):
                lacks = _lacks(answers[name], marked.files)
                if shares and self._sandbox.walls not in ("bubblewrap", None):
                    lacks.append("uses multiprocessing, of which this grader has only a part")
                said += lacks
                marked.holds += [Hold(Reason.LACKING, f"{name}.ipynb {each}") for each in lacks]
            if gained:
                said.append(
                    f"ran all of the student's cells, in their order, for {first_few(gained)}"
                )
            if altered:
                marked.altered[name] = altered
                marked.holds.append(
                    Hold(Reason.ALTERED, f"{ALTERED} in {name}.ipynb ({first_few(altered)})")
                )
                # Students read the notes, and their code can put the seed in what it alters.
                said.insert(0, f"{ALTERED}; only unaltered tests gave points")
            notes += [f"{name}.ipynb: {note}" for note in said]
        return marked

    def _timed(self, notebook: str, steps: list[Step]) -> list[Step]:
        return [replace(s, usual=self._usual.get((notebook, s.name), 0.0)) for s in steps]

    def _run_masters(self) -> tuple[Report, Marks]:
        """The report on the instructor's answers, and their marks."""
        rebuilt = {
            m.name: rebuild(solutions_of(m), apart=m.name not in self.chained)
            for m in self._assignment.masters
        }
        steps = {name: self._timed(name, each.steps) for name, each in rebuilt.items()}
        seconds = max(_REHEARSAL_SECONDS, self._job.seconds)
        try:
            job = replace(self._job, notebooks=steps, seconds=seconds, rehearsal=True)
            report = self._sandbox.run(job)
        except RunnerError as error:
            raise InputError(
                f"notebooks cannot be run here, so nobody was graded: {error}"
            ) from None
        marks = {}
        for name, results in report.notebooks.items():
            marks[name] = rebuilt[name].record(rebuilt[name].outcomes(results))
            for step, ran in zip(steps[name], results, strict=True):
                self._usual[name, step.name] = 0.0 if ran.failure else ran.seconds
        return report, marks


def _failures(marks: Marks) -> Failures:
    return {
        name: {cell: mark.failure for cell, mark in each.items() if mark.failure}
        for name, each in marks.items()
    }


def _lacks(answers: Answers, files: Files) -> list[str]:
    """A word on what the answers use, and cannot import here."""
    cells = [*answers.written.values(), *answers.needed]
    missed = missed_by("\n".join(cell.source for cell in cells if cell.kind == "code"), files)
    return [f"uses {first_few(missed)}, which the grader does not have"] if missed else []


def _stoppages(marks: dict[str, Mark]) -> list[str]:
    """Points lost to a limit, which an instructor may want to look at."""
    causes = {
        "OutOfTime": "ran out of time",
        "MemoryError": "ran out of memory",
        "ProcessEnded": "ended the process",
        "TooManyProcesses": "started too many processes",
        "NotAScore": "ended on a value that is no score",
    }
    notes = []
    for kind, cause in causes.items():
        if cells := [cell for cell, m in marks.items() if (m.failure or "").startswith(f"{kind}:")]:
            notes.append(f"{first_few(cells)} {cause}")
    return notes
