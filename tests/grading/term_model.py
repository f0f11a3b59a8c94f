"""A simple model of a term: what each student's score is, and why it may not be final.

It knows nothing of files, digests or the gradebook, and imports nothing of the package.
"""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

MARK = 7  # what every essay gets, of 10


@dataclass(eq=False)
class Attempt:
    """Answers, and when they first came. `answers` is "note", "blank" or (points, cheats, ...)."""

    answers: object
    time: datetime
    is_timed: bool  # we have been told the time, and not only whether it was late
    is_flagged: bool  # the system says whether it was late

    @property
    def is_work(self):
        return isinstance(self.answers, tuple)

    @property
    def cheats(self):
        return self.is_work and self.answers[1]

    @property
    def points(self):
        return self.answers[0] if self.is_work else 0


@dataclass
class Folder:
    """All that is filed under one student."""

    attempts: list = field(default_factory=list)
    graded: Attempt | None = None
    by_nbgrader: bool = False
    master: tuple = ()  # the version that graded it
    compared: int = 0  # how many attempts there were at the last `course grade`
    found: set = field(default_factory=set)  # the holds that it found
    mark: int | None = None
    in_review: bool = False

    def take(self, attempt):
        """Only changed answers make a new attempt, and blank ones never follow others."""
        last = self.attempts[-1].answers if self.attempts else None
        is_first_notebook = attempt.answers == "blank" and last == "note"
        if last is None or is_first_notebook or (attempt.is_work and attempt.answers != last):
            self.attempts.append(attempt)

    @property
    def is_graded(self):
        return self.graded is self.attempts[-1]


@dataclass
class Model:
    teams: list
    lms_due: datetime
    policy: str | None = None
    due: datetime | None = None
    extensions: dict = field(default_factory=dict)
    folders: dict = field(default_factory=dict)
    master: tuple = (0, False)  # how often its tests were edited, and whether it fails one
    registered: tuple = (0, False)  # the master as nbgrader has it
    is_reworded: bool = False
    namesakes: set = field(default_factory=set)  # whose work the roster shows may be another's
    given: dict = field(default_factory=dict)  # a score or None, and the attempt that it was for
    accepted: set = field(default_factory=set)  # pairs of an attempt, or None for all, and a reason
    dropped: set = field(default_factory=set)

    def team_of(self, student):
        return next(team for team in self.teams if student in team)

    def grade(self):
        self.registered = self.master
        for student, folder in self.folders.items():
            if not self.dropped.issuperset(self.team_of(student)):
                last = folder.attempts[-1]
                is_new = folder.graded and folder.graded.answers != last.answers
                folder.in_review |= bool(is_new and folder.mark)
                folder.graded, folder.by_nbgrader, folder.master = last, False, self.master
                folder.compared = len(folder.attempts)
                folder.found = {"altered"} if last.cheats else set()
                folder.found |= {"master-fails"} if self.master[1] else set()

    def autograde(self, student):
        folder = self.folders[student]
        folder.graded, folder.by_nbgrader = folder.attempts[-1], True
        folder.master, folder.in_review = self.registered, bool(folder.mark)

    def mark(self, student):
        self.folders[student].mark, self.folders[student].in_review = MARK, False

    def counted(self, student):
        """The folder whose work counts for a student, and the others of the team."""
        folders = [self.folders[each] for each in self.team_of(student) if each in self.folders]
        worked = [each for each in folders if each.attempts[-1].is_work] or folders
        return max(worked, key=lambda each: each.attempts[-1].time, default=None), folders

    def after_penalty(self, student, earned, attempt):
        """A score, and the reason why its penalty cannot be worked out."""
        own = [self.extensions[each] for each in self.team_of(student) if each in self.extensions]
        is_on_time = attempt.is_flagged and attempt.time <= self.lms_due
        if attempt.is_timed and self.due:
            days = math.ceil((attempt.time - max([self.due, *own])) / timedelta(days=1))
            share = {None: 0, "zero": 1, "daily": min(days, 3) / 10}[self.policy] * (days > 0)
            return earned * (1 - share), set()
        if self.policy is None or is_on_time or not earned:
            return earned, set()
        if self.policy == "zero" and attempt.is_flagged and not own:
            return 0, set()
        return earned, {"lateness" if self.due else "no-due-date"}

    def result(self, student):
        """A score or None, and the reasons for which it is held."""
        folder, _ = self.counted(student)
        attempt = folder.attempts[-1] if folder else None
        score, reasons = self._of_the_work(student) if folder else (None, set())
        if student in self.given:
            score, then = self.given[student]
            reasons = {"new-work"} if score is not None and attempt not in (None, then) else set()
        if score is not None:
            reasons -= {reason for work, reason in self.accepted if work in (None, attempt)}
        return score, reasons

    def _of_the_work(self, student):
        folder, folders = self.counted(student)
        attempt = folder.attempts[-1]
        if not folder.is_graded:
            return None, {"ungraded"}
        if attempt.answers == "note":
            return None, {"unreadable"}
        essay = folder.mark or 0
        is_fooled = attempt.cheats and folder.by_nbgrader  # into passing the last test, worth 30
        earned = attempt.points + essay + 30 * (is_fooled and attempt.points == 60)
        score, reasons = self.after_penalty(student, earned, attempt)
        earlier = [
            each for f in folders for each in f.attempts if each is not attempt and each.is_work
        ]
        best = max(
            (self.after_penalty(student, e.points + essay, e)[0] for e in earlier), default=0
        )
        is_stale = folder.master[: 2 - folder.by_nbgrader] != self.master[: 2 - folder.by_nbgrader]
        has_unseen = any(
            (len(f.attempts) > max(1, f.compared)) or (f.attempts[-1].is_work and not f.is_graded)
            for f in folders
        )
        conditions = {
            "regrade": is_stale or has_unseen,
            "release": self.is_reworded,
            "unmarked": attempt.is_work and not folder.mark,
            "review": folder.in_review,
            "lowered": best > score + 0.005,
            "namesake": student in self.namesakes,
        }
        return score, reasons | folder.found | {r for r, holds in conditions.items() if holds}
