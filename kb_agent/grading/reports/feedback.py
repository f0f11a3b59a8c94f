"""`course feedback`: pages that say why each point was lost, and show no test's source."""

import io
import json
import zipfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from nbformat.v4.nbjson import JSONReader
from nbgrader.utils import rmtree

from kb_agent.files import InputError, read_bytes, write_whole
from kb_agent.grading.autograde.explaining import Explainer
from kb_agent.grading.autograde.sandbox import sandbox_for
from kb_agent.grading.course import Course
from kb_agent.grading.digests import EXCHANGE_FILES
from kb_agent.grading.gradebook import Ledger, Sheet
from kb_agent.grading.holds import Reason
from kb_agent.grading.lms import SYSTEMS
from kb_agent.grading.lms.identities import Identity
from kb_agent.grading.reports.pages import render
from kb_agent.grading.reports.wording import headline, in_plain_words, may_be_shown, with_step_names
from kb_agent.grading.scores import Result, open_ledger, results_in
from kb_agent.grading.storage.archives import SUBMISSION_SIZE
from kb_agent.grading.storage.exchange import make_releasable
from kb_agent.grading.storage.receipts import receipt_in
from kb_agent.grading.storage.secrecy import write_private
from kb_agent.grading.submissions import REGRADE
from kb_agent.notebook.cells import headings, step_names
from kb_agent.parallel import cores, with_progress


class _Item(NamedTuple):
    """An answer or a test, as a page shows it."""

    name: str
    step: str
    answer: str
    points: float | None
    score: float
    waiting: bool
    messages: list[str]
    printed: str
    shown: list[tuple[str, str]]  # each "markdown", "picture" or "printed", and its content
    comment: str | None

    @property
    def verdict(self) -> tuple[str, str]:
        """A colour, and the same in words."""
        if self.points is None or self.waiting:
            return "", "to be graded by hand"
        if not self.points:
            return ("bad", "failed") if self.messages else ("good", "passed")
        if self.score >= self.points:
            return "good", "full marks"
        return ("part", "partly right") if self.score else ("bad", "no points")


class _Section(NamedTuple):
    name: str
    boxes: list[list[_Item]]  # each has the heading of its last item
    score: float
    points: float
    steps: dict[str, str]  # by cell


def write_feedback(
    course: Course,
    assignment: str,
    bundle: str | PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    sandbox: bool = True,
    warn: Callable[[str], None] = lambda message: None,
) -> list[str]:
    """Write a page a notebook in feedback/, and list the students who got them.

    The zip file `bundle` gets one page a student, named for its system to hand back.
    The tests that lost points are run again, without their secrets, to find what to say of them.
    """
    assignment = course.assignment_called(assignment)
    with course.lock(), course.gradebook() as book:
        ledger = open_ledger(course, assignment, book)
        everyone = {each.student.id: each for each in results_in(course, assignment, book)}
        sheets = {
            student: sheet
            for student, result in everyone.items()
            if _has_pages(result) and (sheet := ledger.sheet(result.submitter))
        }
        for student in everyone.keys() - sheets.keys():  # an earlier page must not be handed back
            if (folder := course.folder("feedback", assignment, student)).is_dir():
                rmtree(str(folder))
        box = sandbox_for(course, "", sandbox, warn)
        explainer = Explainer.of(course, assignment, box)

        def explained(student: str) -> tuple[str, dict[str, Any]]:
            submitter = everyone[student].submitter
            folder = course.folder("autograded", assignment, submitter)
            files = [folder / f"{name}.ipynb" for name in sorted(sheets[student].penalties)]
            notebooks = {file.stem: read_graded(file) for file in files if file.is_file()}
            explainer.explain(notebooks, course.folder("submitted", assignment, submitter))
            return student, notebooks

        pages = {}
        with closing(box.each(explained, list(sheets), jobs or cores())) as done:
            for student, notebooks in with_progress(done, len(sheets), "Writing feedback"):
                sections = [_section(*each, ledger, sheets[student]) for each in notebooks.items()]
                _file(course, assignment, everyone[student], sections)
                pages[student] = _page(assignment, everyone[student], sections) if bundle else ""
        if bundle is not None:
            write_private(bundle, _zipped(course, assignment, everyone, pages))
    return list(sheets)


def _has_pages(result: Result) -> bool:
    """Whether there are marks that belong to this student's present work.

    A page for a problem set done under another's id would give away that classmate's solutions.
    """
    is_unsure = any(hold.reason in (Reason.DAMAGED, Reason.WRONG_ID) for hold in result.holds)
    return result.is_marked and result.score is not None and may_be_shown(result) and not is_unsure


def _zipped(
    course: Course, assignment: str, everyone: dict[str, Result], pages: dict[str, str]
) -> bytes:
    """A page for each student who handed something in, even if it could not be read."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, result in everyone.items():
            entry = student if result.group else result.submitter
            submitted = course.folder("submitted", assignment, entry)
            if result.status != "error" and submitted.is_dir() and may_be_shown(result):
                name = _name_in_bundle(assignment, result, submitted)
                if name not in archive.NameToInfo:  # a group's members may share one
                    archive.writestr(name, pages.get(student) or _page(assignment, result, []))
    return buffer.getvalue()


def _name_in_bundle(assignment: str, result: Result, submitted: Path) -> str:
    """The name by which the system that the work came from finds a page's student."""
    who, receipt = result.known_as or Identity(result.student.id), receipt_in(submitted)
    names = (system.feedback_name(who, assignment, receipt) for system in SYSTEMS)
    return next(filter(None, names), f"{result.student.id}_feedback.html")


def _page(assignment: str, result: Result, sections: list[_Section]) -> str:
    title = f"{assignment}: feedback for {result.student.id}"
    steps = {f"{section.name}.ipynb": section.steps for section in sections}
    notes = [
        with_step_names(note, steps.get(note.partition(":")[0], {}))
        for note in result.notes
        if note != REGRADE
    ]
    facts = {"headline": headline(result), "is_held": bool(result.holds), "notes": notes}
    return render("feedback.html", title=title, sections=sections, **facts)


def _file(course: Course, assignment: str, result: Result, sections: list[_Section]) -> None:
    """Lay the pages out as `nbgrader release_feedback` expects them."""
    folder = course.folder("feedback", assignment, result.student.id)
    for section in sections:
        write_whole(folder / f"{section.name}.html", _page(assignment, result, [section]))
    submitted = course.folder("submitted", assignment, result.student.id)
    for name in EXCHANGE_FILES:
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            write_whole(folder / name, read_bytes(submitted / name))
    make_releasable(folder)


def _section(name: str, notebook: Any, ledger: Ledger, sheet: Sheet) -> _Section:
    """Each graded cell, with the answers that come before it under the same heading."""
    steps, boxes, last = step_names(notebook), list[list[_Item]](), None
    for cell, heading in zip(notebook.cells, headings(notebook), strict=True):
        if item := _item(name, cell, steps, ledger, sheet):
            if heading != last or boxes[-1][-1].points is not None:
                boxes.append([])
            boxes[-1].append(item)
            last = heading
    items = [item for box in boxes for item in box]
    points = sum(item.points or 0.0 for item in items)
    return _Section(name, boxes, sum(item.score for item in items), points, steps)


def read_graded(file: Path) -> Any:
    """A notebook in autograded/."""
    try:
        return JSONReader().to_notebook(json.loads(read_bytes(file, SUBMISSION_SIZE)))  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError):
        raise InputError("this notebook is damaged; grade again", file) from None


def _item(
    notebook: str, cell: Any, steps: dict[str, str], ledger: Ledger, sheet: Sheet
) -> _Item | None:
    marks = cell.metadata.get("nbgrader", {})
    place = (notebook, marks.get("grade_id"))
    points, score = ledger.points.get(place), sheet.scores.get(place, 0.0)
    if points is None and not marks.get("solution"):
        return None
    errors, printed = said_by(cell, steps)
    explains = points is not None and bool(shown_by(cell, "text/markdown"))
    return _Item(
        place[1],
        steps.get(place[1], place[1]),
        cell.source if marks.get("solution") else "",
        points,
        score,
        place in sheet.waiting,
        errors,
        printed if score < (points or 0.0) and not explains else "",
        list(_shown(cell, explains)) if errors or points is not None else [],
        sheet.comments.get(place),
    )


def said_by(cell: Any, steps: dict[str, str]) -> tuple[list[str], str]:
    """A graded cell's errors, in plain words, and what it printed."""
    outputs = cell.get("outputs", [])
    errors = ["\n".join(output.traceback) for output in outputs if output.output_type == "error"]
    printed = "".join(output.text for output in outputs if output.output_type == "stream")
    plain = [in_plain_words(error, steps) for error in errors]
    return plain, printed.strip()


def shown_by(cell: Any, media: str) -> list[str]:
    """What a cell displayed in one form."""
    forms = [output.get("data", {}).get(media) for output in cell.get("outputs", [])]
    return [form for form in forms if form]


def _shown(cell: Any, explains: bool) -> Iterator[tuple[str, str]]:
    """What a check drew. If it `explains` in Markdown, its words too, all in their order."""
    for output in cell.get("outputs", []):
        forms = output.get("data", {})
        if drawing := forms.get("image/svg+xml"):  # in a data: address, no script can run
            yield "picture", f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
        elif explains and "text/markdown" in forms:
            yield "markdown", forms["text/markdown"]
        elif explains and output.output_type == "stream":
            yield "printed", output.text
