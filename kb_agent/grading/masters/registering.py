"""Enters an assignment's cells in nbgrader's gradebook, as `generate_assignment` does.

nbgrader refuses to add or remove a cell once anyone has been graded. Here that is allowed, as long
as no mark or comment that a person gave would be lost.
"""

from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    GradeCell,
    InvalidEntry,
    MissingEntry,
    SolutionCell,
    SourceCell,
    TaskCell,
)
from nbgrader.preprocessors import SaveCells
from sqlalchemy import delete, or_, select, update

from kb_agent.files import InputError
from kb_agent.grading.course import QUIET, Course
from kb_agent.grading.gradebook import fill_in

_BY_HAND = {
    Grade: or_(Grade.manual_score.is_not(None), Grade.extra_credit != 0),
    Comment: Comment.manual_comment != "",
}


def register(course: Course, assignment: str, blanks: dict[str, Any]) -> None:
    """Make the gradebook's idea of an assignment agree with its masters."""
    folder = course.folder("source", assignment)
    with course.gradebook() as book:
        entry = book.update_or_create_assignment(assignment)
        known = {notebook.name: _entered(notebook) for notebook in entry.notebooks}
        for notebook in [each for each in entry.notebooks if each.name not in blanks]:
            cells = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
            if marked := _marked_by_hand(book, cells):
                cause = f"{notebook.name}.ipynb is gone, but {marked} has manual marks: put it back"
                raise InputError(cause, folder)
            book.remove_notebook(notebook.name, assignment)
    for name, blank in blanks.items():
        if known.get(name) != _to_enter(blank):
            place = {"notebook": name, "assignment": assignment, "db_url": course.layout.db_url}
            try:
                SaveChangedCells(log=QUIET).preprocess(blank, {"nbgrader": place})
            except (RuntimeError, InvalidEntry) as error:
                raise InputError(str(error), folder / f"{name}.ipynb") from None
    with course.gradebook() as book:  # in case an earlier run was killed half-way
        fill_in(book, assignment)
        book.db.commit()


class SaveChangedCells(SaveCells):  # type: ignore[misc]
    """nbgrader's SaveCells, for a notebook that may have changed since grading began."""

    def _create_notebook(self, nb: Any) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook is not None and notebook.submissions:
            self._reconcile(notebook)
        super()._create_notebook(nb)
        fill_in(self.gradebook, self.assignment_id)
        self.gradebook.db.commit()

    def _reconcile(self, notebook: Any) -> None:
        db = self.gradebook.db
        kinds = [
            (GradeCell, notebook.grade_cells, self.new_grade_cells),
            (SolutionCell, notebook.solution_cells, self.new_solution_cells),
            (TaskCell, notebook.task_cells, self.new_task_cells),
        ]
        gone = [cell for _, old, new in kinds for cell in old if cell.name not in new]
        if marked := _marked_by_hand(self.gradebook, gone):
            raise RuntimeError(
                f"the cell {marked} is gone or has another id, but it has manual marks or "
                "comments: put it back, or clear them in Formgrader"
            )
        for table in _BY_HAND:
            db.execute(delete(table).where(table.cell_id.in_([cell.id for cell in gone])))
        for kind, old, new in [*kinds, (SourceCell, notebook.source_cells, self.new_source_cells)]:
            for cell in old:
                if cell.name not in new:
                    db.delete(cell)
                elif new[cell.name].get("max_score") != getattr(cell, "max_score", None):
                    out_of_other_points = update(Grade).where(Grade.manual_score.is_not(None))
                    reopened = out_of_other_points.values(needs_manual_grade=True)
                    db.execute(reopened.where(Grade.cell_id == cell.id))
            db.flush()
            for name in sorted(new.keys() - {cell.name for cell in old}):
                facts = {key: value for key, value in new[name].items() if key != "id"}
                db.add(kind(name=name, notebook_id=notebook.id, **facts))
        db.commit()


def _marked_by_hand(book: Gradebook, cells: list[Any]) -> str | None:
    """The name of one of the cells, if a person has marked or commented on it."""
    for cell in cells:
        for table, by_hand in _BY_HAND.items():
            if book.db.scalar(select(table.id).where(table.cell_id == cell.id, by_hand).limit(1)):
                return str(cell.name)
    return None


def _entered(notebook: Any) -> dict[str, tuple[str | None, float | None]]:
    points = {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells}
    return {cell.name: (cell.checksum, points.get(cell.name)) for cell in notebook.source_cells}


def _to_enter(blank: Any) -> dict[str, tuple[str | None, float | None]]:
    marks = [cell.metadata.get("nbgrader", {}) for cell in blank.cells]
    return {
        m["grade_id"]: (m.get("checksum"), m["points"] if m.get("grade") or m.get("task") else None)
        for m in marks
        if any(map(m.get, ("grade", "solution", "locked", "task")))
    }
