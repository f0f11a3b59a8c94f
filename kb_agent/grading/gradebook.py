"""One assignment's part of nbgrader's gradebook, written as its own autograder would write it.

nbgrader's objects add up the whole class's scores whenever one is loaded, and commit cell by cell.
So this asks for columns, and writes a student in one transaction: whole, or not at all.

A `Sheet` is what the gradebook holds for one student:

>>> scores = {("logic", "test-1"): 8.0, ("logic", "essay"): 4.5}
>>> Sheet(None, {}, scores, set(), {}, {}, manual={("logic", "essay"): 4.5}).settled_marks()
{'logic': {'essay': 4.5}}
"""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from sqlalchemy import insert, select, update

from kb_agent.grading.storage.marks import Mark

Place = tuple[str, str]  # a notebook's name and a cell's


class Person(NamedTuple):
    """A student, as the gradebook knows them."""

    id: str
    last_name: str | None = None
    first_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None


class Sheet(NamedTuple):
    """One student's entries for the assignment."""

    timestamp: datetime | None
    automatic: dict[Place, float | None]
    scores: dict[Place, float]  # with manual grades and extra credit
    waiting: set[Place]  # for a person to grade
    comments: dict[Place, str]
    penalties: dict[str, float]
    points: Mapping[Place, float] = {}
    manual: Mapping[Place, float] = {}  # the marks that a person gave

    def settled_marks(self) -> dict[str, dict[str, float]]:
        """A person's marks that are not up for review, by notebook and cell."""
        marks: dict[str, dict[str, float]] = {}
        for (notebook, cell), mark in self.manual.items():
            if (notebook, cell) not in self.waiting:
                marks.setdefault(notebook, {})[cell] = mark
        return marks


def enroll(book: Gradebook, student: str) -> None:
    """Add a student who is not there yet. The caller commits."""
    if book.db.scalar(select(Student.id).where(Student.id == student)) is None:
        book.db.execute(insert(Student).values(id=student))


def fill_in(book: Gradebook, assignment: str) -> None:
    """Give every submission a row for each notebook and cell that is new. The caller commits."""
    entry, db, copy = book.find_assignment(assignment), book.db, SubmittedNotebook
    submissions = set(db.scalars(select(SubmittedAssignment.id).filter_by(assignment_id=entry.id)))
    for notebook in entry.notebooks if submissions else []:
        having = db.scalars(select(copy.assignment_id).filter_by(notebook_id=notebook.id))
        for key in submissions.difference(having):
            db.execute(insert(copy).values(assignment_id=key, notebook_id=notebook.id))
        copies = set(db.scalars(select(copy.id).filter_by(notebook_id=notebook.id)))
        for table, cells in ((Grade, notebook.grade_cells), (Comment, notebook.solution_cells)):
            for cell in cells + notebook.task_cells:
                having = db.scalars(select(table.notebook_id).filter_by(cell_id=cell.id))
                if rows := [
                    {"cell_id": cell.id, "notebook_id": c} for c in copies.difference(having)
                ]:
                    db.execute(insert(table), rows)


class Ledger:
    """Reads and writes the scores of an assignment that is in the gradebook."""

    def __init__(self, book: Gradebook, assignment: str) -> None:
        entry = book.find_assignment(assignment)
        self._book, self._db = book, book.db
        self._id = entry.id
        self._notebooks = {notebook.name: notebook.id for notebook in entry.notebooks}
        self._graded: dict[str, Place] = {}  # by the cell's id
        self._commented: dict[str, Place] = {}
        self.points: dict[Place, float] = {}
        for notebook in entry.notebooks:
            for cell in notebook.grade_cells + notebook.task_cells:
                self._graded[cell.id] = notebook.name, cell.name
                self.points[notebook.name, cell.name] = cell.max_score
            for cell in notebook.solution_cells + notebook.task_cells:
                self._commented[cell.id] = notebook.name, cell.name

    def sheet(self, student: str) -> Sheet | None:
        """A student's entries, if the gradebook has a submission."""
        if (submission := self._submission(student)) is None:
            return None
        copies = self._copies(submission.id)
        columns = (Grade.auto_score, Grade.manual_score, Grade.score, Grade.needs_manual_grade)
        grades = self._rows(Grade, self._graded, copies, *columns)
        comments = self._rows(Comment, self._commented, copies, Comment.comment)
        manual = {p: row.manual_score for p, row in grades.items() if row.manual_score is not None}
        # These marks are from before the points were lowered.
        excess = {p: mark - self.points[p] for p, mark in manual.items() if mark > self.points[p]}
        return Sheet(
            submission.timestamp,
            {place: row.auto_score for place, row in grades.items()},
            {place: row.score - excess.get(place, 0.0) for place, row in grades.items()},
            {place for place, row in grades.items() if row.needs_manual_grade or place in excess},
            {place: row.comment for place, row in comments.items() if row.comment},
            {name: copy.late_submission_penalty or 0.0 for name, copy in copies.items()},
            self.points,
            manual,
        )

    def automatic(self, marks: dict[str, dict[str, Mark]]) -> dict[Place, float | None]:
        """The score that each cell gets from `marks`. A notebook that is not there scores 0."""
        return {
            (notebook, cell): marks[notebook].get(cell, Mark()).score if notebook in marks else 0.0
            for notebook, cell in self.points
        }

    def write(
        self,
        student: str,
        marks: dict[str, dict[str, Mark]],
        *,
        resubmitted: bool,
    ) -> None:
        """Replace a student's automatic scores; with no `marks`, by none.

        Manual marks stay. If the work was `resubmitted`, they are put up for review.
        """
        enroll(self._book, student)
        submission = self._submission(student)
        if submission is None and not marks:
            return
        key = submission.id if submission else self._add_submission(student)
        self._db.execute(update(SubmittedAssignment).filter_by(id=key).values(timestamp=None))
        copies, scores = self._copies(key), self.automatic(marks)
        grades = self._rows(
            Grade, self._graded, copies, Grade.manual_score, Grade.needs_manual_grade
        )
        changes = []
        for place, row in grades.items():
            score = scores[place] if marks else None
            waiting = score is None
            if row.manual_score is not None:
                doubted = resubmitted or row.manual_score > self.points[place]
                waiting = doubted or row.needs_manual_grade
            changes.append({"id": row.id, "auto_score": score, "needs_manual_grade": waiting})
        self._change(Grade, changes)
        blank = {(name, cell) for name in marks for cell, mark in marks[name].items() if mark.blank}
        remarks = [
            {"id": row.id, "auto_comment": "No response." if place in blank else None}
            for place, row in self._rows(Comment, self._commented, copies).items()
        ]
        self._change(Comment, remarks)

    def flag(self, student: str, notebooks: Collection[str]) -> None:
        """Raise Formgrader's flag on some of a student's notebooks."""
        if notebooks and (submission := self._submission(student)):
            copies = self._copies(submission.id)
            self._change(
                SubmittedNotebook, [{"id": copies[n].id, "flagged": True} for n in notebooks]
            )

    def commit(self) -> None:
        """Make what was written permanent."""
        self._db.commit()

    def _submission(self, student: str) -> Any:
        table = SubmittedAssignment
        query = select(table.id, table.timestamp, table.extension)
        return self._db.execute(query.filter_by(assignment_id=self._id, student_id=student)).first()

    def _copies(self, submission: str) -> dict[str, Any]:
        """The submission's notebooks, by name."""
        table = SubmittedNotebook
        names = {key: name for name, key in self._notebooks.items()}
        query = select(table.id, table.notebook_id, table.late_submission_penalty)
        query = query.where(table.notebook_id.in_(names), table.assignment_id == submission)
        return {names[row.notebook_id]: row for row in self._db.execute(query)}

    def _rows(
        self, table: Any, cells: dict[str, Place], copies: dict[str, Any], *columns: Any
    ) -> dict[Place, Any]:
        """A submission's grades or comments. Naming the cells lets the database use its index."""
        keys = [copy.id for copy in copies.values()]
        query = select(table.id, table.cell_id, *columns)
        query = query.where(table.cell_id.in_(cells), table.notebook_id.in_(keys))
        return {cells[row.cell_id]: row for row in self._db.execute(query)}

    def _add_submission(self, student: str) -> str:
        key: str = new_uuid()
        copies = {name: new_uuid() for name in self._notebooks}
        self._add(
            SubmittedAssignment, [{"id": key, "assignment_id": self._id, "student_id": student}]
        )
        notebooks = [
            {"id": copies[name], "assignment_id": key, "notebook_id": notebook}
            for name, notebook in self._notebooks.items()
        ]
        self._add(SubmittedNotebook, notebooks)
        for table, cells in ((Grade, self._graded), (Comment, self._commented)):
            self._add(
                table, [{"cell_id": c, "notebook_id": copies[n]} for c, (n, _) in cells.items()]
            )
        return key

    def _add(self, table: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(insert(table), rows)

    def _change(self, table: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(update(table), rows)
