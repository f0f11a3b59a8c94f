"""Why a score may not be final yet. A score that is held does not reach an LMS.

>>> print(Hold(Reason.LOWERED, "an earlier upload would get 90"))
lowered: an earlier upload would get 90
>>> Reason.REGRADE.remedy("ex0")
'run `kb-agent course grade ex0`'
"""

from enum import StrEnum

import msgspec


class Reason(StrEnum):
    """The kinds of hold, by the words that `course adjust --reason` takes."""

    UNGRADED = "ungraded"
    UNREADABLE = "unreadable"
    DAMAGED = "damaged"
    REGRADE = "regrade"
    MASTER_FAILS = "master-fails"
    RELEASE = "release"
    UNMARKED = "unmarked"
    REVIEW = "review"
    NO_DUE_DATE = "no-due-date"
    LATENESS = "lateness"
    LOWERED = "lowered"
    ALTERED = "altered"
    LACKING = "lacking"
    NAMESAKE = "namesake"
    WRONG_ID = "wrong-id"
    GROUP = "group"
    SECTION = "section"
    NEW_WORK = "new-work"

    @property
    def is_about_the_assignment(self) -> bool:
        """Whether it is no student's doing, and so will hold for work that has yet to come."""
        return self in (Reason.MASTER_FAILS, Reason.RELEASE, Reason.NO_DUE_DATE)

    def remedy(self, assignment: str, student: str = "STUDENT") -> str:
        """What settles it."""
        adjust = f"kb-agent course adjust {assignment}"
        return _REMEDIES[self].format(
            assignment=assignment,
            grade=f"`kb-agent course grade {assignment}`",
            give=f"`{adjust} {student} POINTS --why TEXT`",
            accept=f"`{adjust} {student} accept --reason {self} --why TEXT`",
            undo=f"`{adjust} {student} undo`",
            accept_all=f"`{adjust} all accept --reason {self} --why TEXT`",
        )


_REMEDIES = {
    Reason.UNGRADED: "run {grade}",
    Reason.UNREADABLE: "collect the work again, or give a score with {give}",
    Reason.DAMAGED: "run {grade}",
    Reason.REGRADE: "run {grade}",
    Reason.MASTER_FAILS: "mend the master and run {grade}, or run {accept_all}",
    Reason.RELEASE: "if students were given the new text, run `kb-agent course release "
    "{assignment}`; if the change is harmless, {accept_all}",
    Reason.UNMARKED: "run `jupyter lab`, and mark them in Nbgrader > Formgrader > Manual Grading",
    Reason.REVIEW: "mark again or press Resolve in Formgrader, or keep the marks with {accept}",
    Reason.NO_DUE_DATE: "run `kb-agent course due {assignment} WHEN`, or {accept_all}",
    Reason.LATENESS: "give the times with `kb-agent course collect {assignment} TIMES.csv`, or "
    "waive the penalty with {accept}",
    Reason.LOWERED: "run {accept}, or give a score with {give}",
    Reason.ALTERED: "read the work, and run {give} or {accept}",
    Reason.LACKING: "install it (for multiprocessing, bubblewrap) and run {grade}; or, if the "
    "loss is fair, run {accept}",
    Reason.NAMESAKE: "give `kb-agent course roster` the system's gradebook, or a list with an "
    "lms_user_id column, and collect again (with any worksheet as --times); or run {accept}",
    Reason.WRONG_ID: "if the id is the student's, give `kb-agent course roster` a list that has "
    "it; for a typo, run {accept}; or give a score with {give}",
    Reason.GROUP: "give the times with `kb-agent course collect {assignment} TIMES.csv`, move the "
    "other work out of submitted/, or run {give}",
    Reason.SECTION: "if they worked alone, give `kb-agent course roster --assignment {assignment}` "
    "the list with their group cells empty; if together, run {accept}",
    Reason.NEW_WORK: "keep it with {accept}, or go back to the work's own score with {undo}",
}


class Hold(msgspec.Struct, frozen=True, omit_defaults=True):
    """One reason why one score is not final."""

    reason: Reason
    detail: str
    facts: str = ""  # what it rests on, besides the work; to accept it is to accept only these

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"
