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
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from typing import Any, NamedTuple

from nbgrader.api import Assignment, Gradebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.api import Notebook as NotebookRow
from nbgrader.plugins import BasePlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select, update
from traitlets import Float
from traitlets.config import Config

from kb_agent.files import InputError, write_whole
from kb_agent.grading.course import CONFIG, QUIET, Course, inside
from kb_agent.grading.gradebook import Sheet
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.receipts import TIMESTAMP, receipt_in, stamp_in, time_in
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

    penalty: float
    notes: list[str]
    undecided: bool  # the penalty depends on a time that we do not know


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

    def penalize(self, student: str, sheet: Sheet, own: Sequence[datetime]) -> Lateness:
        """Apply the policy to a student's scores. `own` are the extensions that cover the work."""
        folder = self._course.folder("submitted", self._name, student)
        flagged, notes = receipt_in(folder).late, []
        stored = self._rows[student].timestamp
        graded = self._course.folder("autograded", self._name, student)
        if stamp_in(graded) != stamp_in(folder):  # or Formgrader says that it needs grading
            write_whole(graded / TIMESTAMP, stamp_in(folder))
        try:
            sent = time_in(folder)
            if stored and not any((place / TIMESTAMP).exists() for place in (folder, graded)):
                sent = stored.replace(tzinfo=UTC)  # it was entered in the gradebook itself
        except InputError as error:
            sent = None
            notes.append(f"{TIMESTAMP} holds no time: {error.cause}")
        if (plain := sent and sent.replace(tzinfo=None)) != stored:
            self._change(student, timestamp=plain)
        scores = dict.fromkeys(sheet.penalties, 0.0)
        for (notebook, _), score in sheet.scores.items():
            scores[notebook] += score
        penalties: dict[str, float | None] = dict.fromkeys(scores)
        undecided = False
        if sent and self._due:
            late = sent - max([self._due, *own])
            if late > timedelta():
                penalties = self._penalties(student, scores, late.total_seconds())
                notes.append(f"handed in {duration(late.total_seconds())} late")
        elif flagged or (self._due and not receipt_in(folder).reply_name):
            first, *others = (self._penalties(student, scores, s) for s in _ANY_LATENESS)
            costs = any(any(each.values()) for each in (first, *others))
            extended = bool(own or student in self._extra)
            if flagged and not extended and all(each == first for each in others):
                penalties = first
                notes.append("handed in late")
            elif flagged or costs:
                undecided = costs
                notes.append(_unknown(flagged, extended, costs, has_time=bool(sent)))
        self._enter(student, penalties, sheet)
        return Lateness(sum(filter(None, penalties.values())), notes, undecided)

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

    def _enter(self, student: str, penalties: dict[str, float | None], sheet: Sheet) -> None:
        for name, penalty in penalties.items():
            if (penalty or 0.0) != sheet.penalties[name]:
                notebook = select(NotebookRow.id).filter_by(assignment_id=self._id, name=name)
                copy = update(SubmittedNotebook).filter_by(
                    assignment_id=self._rows[student].id, notebook_id=self._db.scalar(notebook)
                )
                self._db.execute(copy.values(late_submission_penalty=penalty))

    def _change(self, student: str, **values: object) -> None:
        row = update(SubmittedAssignment).filter_by(id=self._rows[student].id)
        self._db.execute(row.values(**values))


def _unknown(flagged: bool, extended: bool, costs: bool, *, has_time: bool) -> str:
    """The note for work whose lateness cannot be measured."""
    if not flagged:
        return "when it was handed in is not known, so no late penalty was applied"
    if not costs:
        return "marked late, with an extension" if extended else "handed in late"
    lacking = "there is no due date" if has_time else "by how much is not known"
    return f"marked late{', with an extension' * extended}, but {lacking}: no penalty was applied"
