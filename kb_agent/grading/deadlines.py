"""Due dates, extensions, and what lateness costs.

The rule is that of "Late submission plugin" in nbgrader's manual: a plugin gets a notebook's score
and the seconds by which it was late, and gives the penalty. `late_policy` sets up one such plugin.

>>> config = Config()
>>> late_policy(config, percent_a_day=10, grace_minutes=15, at_most_percent=30)
>>> plugin = ByTheDay(config=config)
>>> [plugin.late_submission_penalty("ada", 80, hours * 3600) for hours in (0.25, 1, 25, 500)]
[0.0, 8.0, 16.0, 24.0]
"""

import math
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, time
from typing import Any, NamedTuple

from nbgrader.api import Assignment, Gradebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.api import Notebook as NotebookRow
from nbgrader.plugins import BasePlugin
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc
from sqlalchemy import select, update
from traitlets import Float
from traitlets.config import Config

from kb_agent.files import InputError, write_whole
from kb_agent.grading.course import CONFIG, QUIET, Course, inside
from kb_agent.grading.gradebook import Place, Sheet
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.receipts import TIMESTAMP, Arrival, stamp_in
from kb_agent.grading.storage.times import duration, parse_time, written
from kb_agent.grading.storage.transaction import transaction

_DAY = 24 * 60 * 60
_ANY_LATENESS = (1, 3600, _DAY + 1, 7 * _DAY + 1, 365 * _DAY)  # seconds


def late_policy(
    config: Config, *, percent_a_day: float, grace_minutes: float = 0, at_most_percent: float = 100
) -> None:
    """In a course's settings: take a share of the score for each day late, or part of a day."""
    given = {
        "percent_a_day": percent_a_day,
        "grace_minutes": grace_minutes,
        "at_most_percent": at_most_percent,
    }
    for name, value in given.items():
        most = 100 if "percent" in name else 1_000_000
        if not isinstance(value, int | float) or not 0 <= value <= most:
            raise InputError(f"{name} must be a number from 0 to {most:,}, and is {value!r}")
        config.ByTheDay[name] = value
    config.AssignLatePenalties.plugin_class = ByTheDay


class ByTheDay(BasePlugin):  # type: ignore[misc]
    """The plugin that `late_policy` sets up. `nbgrader autograde` uses it too."""

    percent_a_day = Float(0).tag(config=True)
    grace_minutes = Float(0).tag(config=True)
    at_most_percent = Float(100).tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        """Nothing within the grace period. Past it, days count from the due date itself."""
        if total_seconds_late <= 60 * self.grace_minutes:
            return 0.0
        days = math.ceil(total_seconds_late / _DAY)
        return score * min(days * self.percent_a_day, self.at_most_percent) / 100


class DueDates(NamedTuple):
    """When an assignment is due, and the later dates that some students have."""

    everyone: datetime | None
    extensions: dict[str, datetime]

    def of(self, students: Iterable[str]) -> datetime | None:
        """When a group's work is due. One member's extension covers them all."""
        own = [self.extensions[student] for student in students if student in self.extensions]
        return max([self.everyone, *own]) if self.everyone else None


def due_dates(course: Course, assignment: str) -> DueDates:
    """An assignment's due dates."""
    with course.lock(), course.gradebook() as book:
        name = course.assignment_called(assignment)
        return Deadlines(course, name, book, Roster(course, book)).dates()


def set_due(
    course: Course, assignment: str, when: str | datetime | None, student: str | None = None
) -> DueDates:
    """Set the due date, or one student's, or with None remove it. A day alone means its end."""
    name, zone = course.assignment_called(assignment), course.timezone
    if when is not None:
        when = parse_time(str(when), zone, by_default=time(23, 59, 59))
    with course.lock(), course.gradebook() as book:
        book.update_or_create_assignment(name)
        roster = Roster(course, book)
        deadlines = Deadlines(course, name, book, roster)
        everyone, extensions = deadlines.dates()
        if student is None:
            everyone = when
        elif when is None:
            extensions.pop(roster.called(student), None)
        elif everyone is None:
            raise InputError(f"{name} has no due date to extend; set the class's first")
        elif when < everyone:
            cause = f"an extension cannot end before the class's date, {written(everyone, zone)}"
            raise InputError(cause)
        else:
            is_known = any(map(roster.is_listed, roster.people)) or course.submitters(name)
            extensions[roster.called(student, or_new=not is_known)] = when
        with transaction(course.root, book) as changes:
            deadlines.set(DueDates(everyone, extensions))
            roster.save(changes)
        return deadlines.dates()


class Lateness(NamedTuple):
    """What the late policy made of one submission."""

    penalties: dict[str, float | None]  # by notebook
    notes: list[str]
    holds: list[Hold]  # the penalty depends on what is not known, so none was applied

    @property
    def penalty(self) -> float:
        """For all of the notebooks."""
        return float(sum(filter(None, self.penalties.values())))


class Deadlines:
    """One assignment's dates and penalties in the gradebook. The caller commits and saves.

    nbgrader keeps an extension with a submission. Until there is one, it waits in the roster.
    """

    def __init__(self, course: Course, assignment: str, book: Gradebook, roster: Roster) -> None:
        self._course, self._name, self._db, self._roster = course, assignment, book.db, roster
        entry = self._db.execute(
            select(Assignment.id, Assignment.duedate).filter_by(name=assignment)
        )
        found: Any = entry.first() or (None, None)
        self._id, due = found
        table = SubmittedAssignment
        rows = select(table.id, table.student_id, table.timestamp, table.extension)
        rows = rows.where(table.assignment_id == self._id)
        self._rows = {row.student_id: row for row in self._db.execute(rows)}
        self._due: datetime | None = due and due.replace(tzinfo=UTC)
        self._extra = {s: row.extension for s, row in self._rows.items() if row.extension}
        self._plugin: Any = None

    def dates(self) -> DueDates:
        """The dates as they stand."""
        own = {s: self._due + extra for s, extra in self._extra.items() if self._due}
        for student in self._roster.people:
            if self._name in (waiting := self._roster.extensions(student)):
                own.setdefault(student, waiting[self._name])
        return DueDates(self._due, dict(sorted(own.items())))

    def set(self, dates: DueDates) -> None:
        """Enter dates. A student's own date stays where it is when the class's moves."""
        if dates.everyone != self._due:
            due = dates.everyone and dates.everyone.replace(tzinfo=None)
            self._db.execute(update(Assignment).filter_by(id=self._id).values(duedate=due))
        before, self._due = self._due, dates.everyone
        for student in self._roster.people:
            own, waiting = dates.extensions.get(student), self._roster.extensions(student)
            waiting.pop(self._name, None)
            extra = None
            if own and self._due and own > self._due and student in self._rows:
                extra = own - self._due
            elif own:
                waiting[self._name] = own
            if (own or before) and extra != self._extra.get(student):
                self._change(student, extension=extra)
                self._extra.pop(student, None)
                self._extra |= {student: extra} if extra else {}

    def lateness(
        self, student: str, scores: Mapping[Place, float], arrival: Arrival, due: datetime | None
    ) -> Lateness:
        """Apply the policy to some scores. `due` is the date that holds for this work."""
        totals: dict[str, float] = {}
        for (notebook, _), score in scores.items():
            totals[notebook] = totals.get(notebook, 0.0) + score
        if arrival.time and due:
            if (seconds := (arrival.time - due).total_seconds()) <= 0:
                return Lateness({}, [], [])
            penalties = self._penalties(student, totals, seconds)
            if not arrival.at_most:
                return Lateness(penalties, [f"handed in {duration(seconds)} late"], [])
            cause = "the only time known is that of a later upload, which changed no answer"
            return Lateness({}, [], [Hold(Reason.LATENESS, cause)] * any(penalties.values()))
        if arrival.late is False and not arrival.problem:
            return Lateness({}, [], [])
        notes = [*filter(None, [arrival.problem]), *["handed in late"] * bool(arrival.late)]
        first, *others = (self._penalties(student, totals, s) for s in _ANY_LATENESS)
        if not any(any(each.values()) for each in (first, *others)):
            return Lateness({}, notes, [])
        is_extended = due != self._due or self._name in self._roster.extensions(student)
        if arrival.late and not is_extended and all(each == first for each in others):
            return Lateness(first, notes, [])
        if due is None:
            hold = Hold(Reason.NO_DUE_DATE, "there is a late policy, but no due date")
        elif arrival.late:
            extension = ", with an extension" * is_extended
            hold = Hold(Reason.LATENESS, f"marked late{extension}, but by how much is not known")
        else:
            hold = Hold(Reason.LATENESS, arrival.problem or "when it was handed in is not known")
        return Lateness({}, notes, [hold])

    def penalize(
        self, student: str, sheet: Sheet, arrival: Arrival, due: datetime | None
    ) -> Lateness:
        """The same for a student's own scores, and enter the penalty in the gradebook."""
        late = self.lateness(student, sheet.scores, arrival, due)
        for name, before in sheet.penalties.items():
            if ((penalty := late.penalties.get(name)) or 0.0) != before:
                notebook = select(NotebookRow.id).filter_by(assignment_id=self._id, name=name)
                copy = update(SubmittedNotebook).filter_by(
                    assignment_id=self._rows[student].id, notebook_id=self._db.scalar(notebook)
                )
                self._db.execute(copy.values(late_submission_penalty=penalty))
        return late

    def enter_time(self, student: str, arrival: Arrival, *, is_graded: bool) -> None:
        """Give nbgrader one time in all three places, or Formgrader calls the work ungraded."""
        submitted, graded = (
            self._course.folder(step, self._name, student) for step in ("submitted", "autograded")
        )
        stamp = stamp_in(submitted)
        if not self._course.is_read_only:
            if not stamp:  # Formgrader cannot list an empty one, which release 0.1.0 wrote
                (submitted / TIMESTAMP).unlink(missing_ok=True)
                (graded / TIMESTAMP).unlink(missing_ok=True)
            elif is_graded and stamp_in(graded) != stamp:
                write_whole(graded / TIMESTAMP, stamp)
        try:  # as nbgrader reads it, which is wrong for a zone such as EDT
            time = parse_utc(stamp) if stamp else arrival.time and arrival.time.replace(tzinfo=None)
        except (ValueError, OverflowError):
            time = None
        if is_graded and time != self._rows[student].timestamp:
            self._change(student, timestamp=time)

    def _penalties(
        self, student: str, scores: dict[str, float], seconds: float
    ) -> dict[str, float | None]:
        penalties: dict[str, float | None] = {}
        try:
            with inside(self._course.root):
                if self._plugin is None:
                    step = AssignLatePenalties(config=self._course.config, log=QUIET)
                    step.init_plugin()
                    self._plugin = step.plugin_inst
                for notebook, score in scores.items():
                    cost = self._plugin.late_submission_penalty(student, score, seconds)
                    if cost is not None and math.isnan(cost):
                        raise ValueError("the penalty is not a number")
                    penalties[notebook] = None if cost is None else min(max(float(cost), 0), score)
        except Exception as error:  # it is the instructor's own code
            cause = f"the late-submission plugin failed: {type(error).__name__}: {error}"
            raise InputError(cause, self._course.root / CONFIG) from None
        return penalties

    def _change(self, student: str, **values: object) -> None:
        row = update(SubmittedAssignment).filter_by(id=self._rows[student].id)
        self._db.execute(row.values(**values))
