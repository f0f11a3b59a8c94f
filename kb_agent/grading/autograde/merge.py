"""A master with a student's answers in it: the steps to run, and the scores that come of them."""

import copy
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from kb_agent.grading.runner.messages import Failure, Ran, Step, Stream
from kb_agent.grading.storage.marks import Mark
from kb_agent.notebook.cells import ADDED, Cell, Json, Slot
from kb_agent.notebook.matching import names
from kb_agent.notebook.matching.answers import Answers

SUPERSEDED = "# Answered in an earlier cell."

_VERDICT = re.compile(r"^(Passed the|These) (hidden )?tests.*\n?", re.MULTILINE)

Outcomes = dict[Slot | Cell, Ran]
Run = Callable[[dict[str, list[Step]]], dict[str, list[Ran]]]  # by notebook


class Taken(NamedTuple):
    """What came of a notebook's tests."""

    marks: dict[str, Mark]
    gained: list[str]  # the tests that did better at the second try
    altered: list[str]  # what the student's code changed of the tests
    shares: bool  # whether it used what `multiprocessing` shares between processes


class _Part(NamedTuple):
    slot: Slot | None  # None for a cell that the student added
    cell: Json
    step: Step | None
    key: Slot | Cell


@dataclass
class Rebuilt:
    """The notebook that is graded. Nothing in it is the student's but the text of some cells."""

    answers: Answers
    parts: list[_Part]

    @property
    def steps(self) -> list[Step]:
        """The cells to run."""
        return [part.step for part in self.parts if part.step]

    def outcomes(self, results: list[Ran]) -> Outcomes:
        """What came of each cell that ran."""
        return dict(zip([part.key for part in self.parts if part.step], results, strict=True))

    def run_all(self, outcomes: Outcomes) -> "Rebuilt | None":
        """A second try at the tests that lost points, as Restart and Run All would take them.

        Every cell that the student added runs, in the student's order, and a test leaves behind
        any name that the student's code uses. If none of that is different, there is no second try.
        """
        lost = [s for s in self.answers.master.having("test") if _share(outcomes[s], s) < 1]
        own = [
            part.cell["source"] for part in self.parts if part.slot in (None, *self.answers.written)
        ]
        used = {name for source in own for name in names.used(source)}
        parts = []
        for part in self._all_parts():
            if part.step and part.step.is_test and names.defined(part.step.source) & used:
                part = part._replace(step=replace(part.step, apart=False))
            parts.append(part)
        last = max((at for at, part in enumerate(parts) if part.slot in lost), default=-1)

        def needed(parts: list[_Part]) -> list[_Part]:
            return [p for p in parts if p.step and (not p.step.apart or p.slot in lost)]

        second = needed(parts[: last + 1])
        if [p.step for p in second] == [p.step for p in needed(self.parts)[: len(second)]]:
            return None
        return Rebuilt(self.answers, _named_apart(second))

    def all_steps(self) -> list[Step]:
        """Every code cell, added or not, in the student's order."""
        return [part.step for part in self._all_parts() if part.step]

    def _all_parts(self) -> Iterator[_Part]:
        for part in _in_students_order(self.parts, self.answers.order):
            is_added_code = part.slot is None and part.cell["cell_type"] == "code"
            yield part._replace(step=_added_step(part.cell["source"])) if is_added_code else part

    def record(self, outcomes: Outcomes) -> dict[str, Mark]:
        """Put what the steps gave into the cells, and mark every cell that the gradebook knows."""
        marks = {}
        for count, part in enumerate(self.parts, 1):
            slot, ran = part.slot, outcomes.get(part.key)
            if slot and slot.role == "test" and ran:
                marks[slot.name] = _mark(ran, slot.points or 0.0)
            elif slot and slot.role == "answer" and slot not in self.answers.written:
                marks[slot.name] = self._unanswered(slot)
            elif slot and (slot.role == "answer" or slot.points is not None):
                marks[slot.name] = Mark()
            if ran:
                part.cell["metadata"] = part.cell["metadata"] if slot else {}  # it was not skipped
                is_test = slot is not None and slot.role == "test"
                part.cell.update(execution_count=count, outputs=_outputs(ran, count, is_test))
        return marks

    def _unanswered(self, slot: Slot) -> Mark:
        if slot in self.answers.astray or slot in self.answers.superseded:
            return Mark()
        return Mark(0.0 if slot.points is not None else None, blank=True)

    def notebook(self) -> Json:
        """As an .ipynb file holds it."""
        cells = [part.cell for part in self.parts]
        for number, part in enumerate(self.parts):
            part.cell.setdefault("id", f"kb-agent-{number}" if part.slot else f"{ADDED}{number}")
        metadata = self.answers.master.metadata
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def rebuild(answers: Answers, *, apart: bool = True) -> Rebuilt:
    """Fill a master's slots with the answers, keeping the student's own cells in their places.

    Tests run `apart`, unless they build on each other.
    """
    parts = [_added(cell, answers) for cell in answers.added.get(None, [])]
    for slot in answers.master.slots:
        parts.append(_filled(slot, answers, apart))
        parts += [_added(cell, answers) for cell in answers.added.get(slot, [])]
    return Rebuilt(answers, _named_apart(parts))


def take_tests(rebuilt: dict[str, Rebuilt], run: Run) -> dict[str, Taken]:
    """Run each notebook, and once more if its added cells might earn the points that it lost.

    The better try at each test counts, so a cell that was added can earn points and can cost none.
    """

    def outcomes(some: dict[str, Rebuilt]) -> dict[str, Outcomes]:
        results = run({name: each.steps for name, each in some.items()}) if some else {}
        return {name: each.outcomes(results[name]) for name, each in some.items()}

    first = outcomes(rebuilt)
    again = {name: each.run_all(first[name]) for name, each in rebuilt.items()}
    second = outcomes({name: each for name, each in again.items() if each})
    return {name: _best(each, first[name], second.get(name, {})) for name, each in rebuilt.items()}


def _best(rebuilt: Rebuilt, first: Outcomes, second: Outcomes) -> Taken:
    tests = [test for test in rebuilt.answers.master.having("test") if test in second]
    better = {t: second[t] for t in tests if _share(second[t], t) > _share(first[t], t)}
    every = [*first.values(), *second.values()]
    altered = sorted({what for ran in every for what in ran.altered})
    marks = rebuilt.record(second | first | better)
    return Taken(marks, [test.name for test in better], altered, any(ran.shares for ran in every))


def _in_students_order(parts: list[_Part], order: list[Slot | Cell]) -> list[_Part]:
    """The student's cells move. The instructor's keep their order, so no test loses its set-up."""
    places, last = {key: place for place, key in enumerate(order)}, -1
    ranks = []
    for part in parts:
        last = places.get(part.key, last)
        ranks.append(last)
    earliest = len(order)
    for at in reversed(range(len(parts))):
        if (slot := parts[at].slot) and slot.role != "answer":
            ranks[at] = earliest = min(earliest, ranks[at])
    return [parts[at] for at in sorted(range(len(parts)), key=ranks.__getitem__)]


def _named_apart(parts: list[_Part]) -> list[_Part]:
    seen: set[str] = set()
    for number, part in enumerate(parts):
        if part.step:  # a traceback finds a cell's lines by its name
            name = part.step.name if part.step.name not in seen else f"{part.step.name} {number}"
            parts[number] = part._replace(step=replace(part.step, name=name))
            seen.add(name)
    return parts


def _filled(slot: Slot, answers: Answers, apart: bool) -> _Part:
    cell, answer = copy.deepcopy(slot.whole), answers.written.get(slot)
    if slot in answers.superseded:
        cell["source"] = SUPERSEDED
    if answer is not None:
        cell["source"] = answer.source
        if answer.attachments and cell["cell_type"] == "markdown":
            cell["attachments"] = answer.attachments
    is_test = slot.role == "test"
    if cell["cell_type"] != "code" or slot.is_skipped:
        return _Part(slot, cell, None, slot)
    own, judges = slot.role == "answer", is_test or slot in answers.master.judges
    step = Step(
        slot.name, _harmless(cell["source"]), is_test, is_test and apart, own=own, judges=judges
    )
    return _Part(slot, cell, step, slot)


def _added(cell: Cell, answers: Answers) -> _Part:
    """One that is not run is still kept, for whoever grades by hand."""
    if cell.kind != "code":
        prose = {"cell_type": "markdown", "source": cell.source, "attachments": cell.attachments}
        return _Part(None, {**prose, "metadata": {}}, None, cell)
    code: Json = {
        "cell_type": "code",
        "source": cell.source,
        "outputs": [],
        "execution_count": None,
    }
    if cell in answers.needed:
        return _Part(None, {**code, "metadata": {}}, _added_step(cell.source), cell)
    return _Part(None, {**code, "metadata": {"tags": ["skip-execution"]}}, None, cell)


def _added_step(source: str) -> Step:
    return Step("added", _harmless(source), added=True)


def _harmless(source: str) -> str:
    """Code without the lines that install packages: there is no network, and Python is shared."""
    return names.INSTALLS.sub(r"\1pass", source)


def _share(ran: Ran, test: Slot) -> float:
    """How much of its points a test gave."""
    mark = _mark(ran, test.points or 0.0)
    return (mark.score or 0.0) / test.points if test.points else float(mark.failure is None)


def _mark(ran: Ran, points: float) -> Mark:
    """As in nbgrader, a test that ends on a number gives that many points."""
    number = _number(ran.value)
    if ran.failure is None and (ran.value == "False" or not 0 <= (number or 0) <= points):
        message = f"the test ended on {ran.value}, which is not a score from 0 to {points:g}"
        ran.failure = Failure.of("NotAScore", message)
    if ran.failure is not None:
        return Mark(0.0, f"{ran.failure.ename}: {ran.failure.evalue}"[:500], points=points)
    if number is None or number == points:
        return Mark(points, points=points)
    printed = "".join(each.text for each in ran.outputs if isinstance(each, Stream))
    return Mark(number, points=points, remark=remark_in(printed))


def remark_in(printed: str) -> str | None:
    """Why a test gave only some of its points: what it printed, less a check's verdicts."""
    return _VERDICT.sub("", printed).strip()[:500] or None


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return math.inf if math.isnan(number) else number


def _outputs(ran: Ran, count: int, is_test: bool) -> list[Json]:
    """Outputs from which nbgrader would read the same score as we do."""
    outputs: list[Json] = msgspec.to_builtins(ran.outputs)
    for output in outputs:
        if is_test and output.get("name") == "stderr":  # which nbgrader takes for a failure
            output["name"] = "stdout"
    if ran.failure is not None:
        outputs.append(msgspec.to_builtins(ran.failure))
    elif is_test and ran.value is not None:
        result = {"output_type": "execute_result", "execution_count": count, "metadata": {}}
        outputs.append({**result, "data": {"text/plain": ran.value}})
    return outputs
