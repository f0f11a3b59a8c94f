"""Finds out why points were lost, in a second run that has no secret to give away.

A student's code shares a process with the hidden tests and the seed, and may print, raise or return
them in any disguise. So nothing that the scored run put out is ever shown to a student. The tests
that lost points run again, with no seed, no private file, and only what is public of each test.
"""

import copy
import dataclasses
import re
import threading
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import determine_grade

from kb_agent.files import InputError
from kb_agent.grading.autograde.handed_in import open_work
from kb_agent.grading.autograde.merge import remark_in
from kb_agent.grading.autograde.sandbox import RunnerError, Sandbox, sandbox_for
from kb_agent.grading.autograde.submission import Autograder
from kb_agent.grading.course import QUIET, Course
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.messages import Messages
from kb_agent.grading.records import load_record
from kb_agent.notebook.cells import Master, Slot

ALWAYS = "always-explain"  # the tag of a test whose outputs are wanted even at full marks

_USUAL_LIMITS = "5 s, 1024 MB"  # as a record has them
_LESSON = re.compile(r'(?<=genuine\(")ex\d+\.')
_WORDS = re.compile(r"\w+")
_TO_CALL_A_CHECK = {"from", "kb_agent", "checks", "import", "genuine", "hidden", "True"}


class Explainer:
    """Gives graded notebooks outputs that students may see. `box` must not have the seed.

    Without a box no code is run, and a test says only what kind of failure it met.
    """

    def __init__(self, task: Assignment, box: Sandbox | None, seconds: float, megabytes: int):
        self._task, self._messages = _public(task), Messages(task)
        self._autograder = box and Autograder(self._task, box, seconds, megabytes, is_shown=True)
        self._rehearsing, self._has_rehearsed = threading.Lock(), False

    @classmethod
    def of(cls, course: Course, assignment: str, box: Sandbox | None) -> "Explainer":
        """One for a course's assignment, with the limits under which it was graded."""
        task = Assignment.load(course, assignment)
        records = (load_record(course, task.name, each) for each in course.submitters(task.name))
        limits = next((each.limits for each in records if each and each.limits), _USUAL_LIMITS)
        seconds, _, megabytes, _ = limits.split()
        try:
            task.insist_on_current_checks()
        except InputError:
            box = None
        return cls(task, box, float(seconds), int(megabytes))

    @classmethod
    def where_safe(cls, course: Course, assignment: str) -> "Explainer":
        """The same with a box of its own, or with none if no walls hold."""
        box = sandbox_for(course, "", True, lambda message: None, may_be_open=True)
        return cls.of(course, assignment, None if box.unconfined else box)

    def explain(self, graded: dict[str, Any], submission: Path) -> None:
        """Replace every output in a student's notebooks. Several threads may do so at once."""
        wanted = {name: to_explain(notebook) for name, notebook in graded.items()}
        again = self._run_again(submission, wanted) if any(wanted.values()) else {}
        for name, notebook in graded.items():
            twins = {_id(cell): cell for cell in again.get(name, []) if _id(cell)}
            for cell in notebook.cells:
                twin = twins.get(_id(cell))
                if _id(cell) in wanted[name]:
                    cell.outputs = self._outputs(cell, twin)
                elif cell.cell_type == "code":
                    cell.outputs = twin.get("outputs", []) if twin and not _is_test(cell) else []

    def _run_again(self, submission: Path, wanted: dict[str, set[str]]) -> dict[str, list[Any]]:
        """Each notebook's cells, after a run of the `wanted` tests."""
        if not self._autograder:
            return {}
        with self._rehearsing:
            if not self._has_rehearsed:
                self._autograder.try_masters()
                self._has_rehearsed = True
        masters = [
            each if each.name in self._autograder.chained else _only(each, wanted.get(each.name))
            for each in self._task.masters
        ]
        try:
            choice, helpers, _ = open_work(submission, masters)
            answers = {name: each for name, each in choice.answers.items() if wanted.get(name)}
            notebooks = self._autograder.mark_answers(answers, helpers, []).notebooks
        except (InputError, RunnerError):
            return {}
        return {name: nbformat.from_dict(each).cells for name, each in notebooks.items()}  # type: ignore[no-untyped-call]

    def _outputs(self, test: Any, twin: Any) -> list[Any]:
        """What the second run showed, and a word on any loss that it does not account for."""
        if twin and _result(twin) <= _result(test):
            return list(twin.outputs)
        if not _has_lost(test):
            return []
        printed = "".join(each.get("text", "") for each in twin.outputs) if twin else ""
        remark = remark_in(printed) if twin and _has_lost(twin) else None
        which = "A hidden test" if twin else "A test"
        if errors := _errors(test):
            said = f"{which} failed{self._messages.about(errors[0].ename, errors[0].evalue)}"
        else:
            said = f"{which} took points off."
        new: Any = nbformat.v4.new_output
        return [
            *([new("stream", name="stdout", text=remark)] if remark else []),
            new("error", ename="CheckFailed", evalue=said, traceback=[said]),
        ]


def to_explain(notebook: Any) -> set[str]:
    """The tests of a graded notebook that have something to say."""
    tests = filter(_is_test, notebook.cells)
    return {_id(t) for t in tests if _has_lost(t) or ALWAYS in t.metadata.get("tags", [])}


def _public(task: Assignment) -> Assignment:
    """The assignment, less what is secret.

    A hidden test that only calls the visible one's check with `hidden=True` is no secret. Without
    the seed it draws other cases, and those nearly always show the same mistake.
    """
    made = {}
    for name, each in task.notebooks.items():
        blank = copy.deepcopy(each.released)
        for cell, whole in zip(blank["cells"], each.blank["cells"], strict=True):
            visible = "".join(cell["source"]).splitlines()
            lines = "".join(whole["source"]).splitlines()
            hidden = "\n".join(line.partition("#")[0] for line in lines if line not in visible)
            known = {*_WORDS.findall(" ".join(visible)), *_TO_CALL_A_CHECK}
            if "hidden=True" in hidden and known.issuperset(
                _WORDS.findall(_LESSON.sub("", hidden))
            ):
                cell["source"] = "\n".join(
                    x if x in visible else x.partition("#")[0] for x in lines
                )
        made[name] = each._replace(blank=blank)
    return Assignment.of(task.name, made, task.public_files, "")


def _only(master: Master, tests: set[str] | None) -> Master:
    """A master in which the other tests are empty."""

    def kept(slot: Slot) -> Slot:
        if slot.role != "test" or slot.name in (tests or ()):
            return slot
        return dataclasses.replace(slot, whole={**slot.whole, "source": ""})

    return dataclasses.replace(master, slots=[kept(slot) for slot in master.slots])


def _id(cell: Any) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _is_test(cell: Any) -> bool:
    marks = cell.metadata.get("nbgrader", {})
    return bool(cell.cell_type == "code" and marks.get("grade") and not marks.get("solution"))


def _errors(cell: Any) -> list[Any]:
    return [output for output in cell.outputs if output.output_type == "error"]


def _result(test: Any) -> tuple[float, bool]:
    """A test's score, and whether it passed, which is all that one of no points has to show."""
    return determine_grade(test, QUIET)[0], not _errors(test)


def _has_lost(test: Any) -> bool:
    return _result(test) < (float(test.metadata.nbgrader.points), True)
