"""Each student's score, and whether it is final. Every command, page and export asks `decide`.

A score is given only if it belongs to the work that is there, or a person gave it. Where anything
about it is in doubt, it is held until that is settled. This takes the place of nbgrader's
CsvExportPlugin, which writes 0 for work that was never graded.

>>> waiting = Hold(Reason.UNMARKED, "written answers are not marked yet")
>>> ada = Result(Person("ada"), "graded", max_score=100, score=90, holds=[waiting])
>>> ada.score, ada.is_final
(90, False)
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry

from kb_agent.files import InputError, first_few, read_bytes
from kb_agent.grading.attempts import uploader
from kb_agent.grading.course import Course
from kb_agent.grading.deadlines import Deadlines
from kb_agent.grading.digests import work_digest
from kb_agent.grading.gradebook import Ledger, Person, Sheet
from kb_agent.grading.holds import Hold, Reason
from kb_agent.grading.lms.identities import Identity
from kb_agent.grading.masters.ownership import ids_of, is_problem_set, why_not_theirs
from kb_agent.grading.masters.releases import reworded, wording_digest
from kb_agent.grading.records import Status
from kb_agent.grading.roster import Roster, Team
from kb_agent.grading.storage.decisions import EVERYONE, Decisions
from kb_agent.grading.storage.receipts import receipt_in
from kb_agent.grading.storage.transaction import transaction
from kb_agent.grading.submissions import Submission, Submissions
from kb_agent.notebook.cells import SUBMISSION_SIZE, Json, read_notebook
from kb_agent.notebook.matching.student_ids import plain_id

_NOISE = 0.005  # points; scores are shown to two places


@dataclass(frozen=True, slots=True)
class Result:
    """One student's line in the export. Only the status "graded" has a score."""

    student: Person
    status: Status
    max_score: float
    notes: list[str] = field(default_factory=list)
    score: float | None = None  # after any late penalty
    late_penalty: float | None = None
    awaiting_manual: int = 0  # how many answers a person has still to grade
    holds: list[Hold] = field(default_factory=list)  # why it is not final
    adjusted: list[str] = field(default_factory=list)  # what the instructor decided, and why
    is_marked: bool = False  # the work that is there has been graded
    is_given: bool = False  # the score is the instructor's, and not the work's own
    group: str = ""
    shared_from: str = ""  # the other member of the group whose submission this is
    due: datetime | None = None  # with any extension
    known_as: Identity | None = field(default=None, repr=False, compare=False)
    work: str = field(default="", repr=False, compare=False)  # its digest
    # Who the upload said it was from, if only a name ties that to its student.
    uploader: Identity | None = field(default=None, repr=False, compare=False)

    @property
    def is_final(self) -> bool:
        """Whether there is a score, or an excuse, that may go to an LMS."""
        return self.status in ("graded", "excused") and not self.holds

    @property
    def submitter(self) -> str:
        """The student under whose id the work, its marks and its comments are kept."""
        return self.shared_from or self.student.id


def results(course: Course, assignment: str) -> list[Result]:
    """The result of every student of the course."""
    with course.lock(), course.gradebook() as book:
        return results_in(course, course.assignment_called(assignment), book)


def term_results(course: Course) -> dict[str, list[Result]]:
    """The same for each assignment that is in the gradebook."""
    with course.lock(), course.gradebook() as book:
        entered = {each.name for each in book.assignments if each.notebooks}
        names = [name for name in course.assignments() if name in entered]
        return {name: results_in(course, name, book) for name in names}


def results_in(course: Course, assignment: str, book: Gradebook) -> list[Result]:
    """The same from an open gradebook, whose late penalties it brings up to date."""
    with course.lock():
        roster = Roster(course, book)
        scorer = Scorer(course, assignment, book, roster)
        found = [result for team in roster.teams(assignment) for result in scorer.decide(team)]
        if roster.is_changed() and not course.is_read_only:
            with transaction(course.root, book) as changes:
                roster.save(changes)
        book.db.commit()
    return sorted(found, key=lambda result: result.student.id)


def open_ledger(course: Course, assignment: str, book: Gradebook) -> Ledger:
    """The assignment's part of the gradebook."""
    try:
        return Ledger(book, assignment)
    except MissingEntry:
        cause = f"{assignment} is not in the gradebook yet; run `kb-agent course grade` first"
        raise InputError(cause, course.root) from None


class Scorer:
    """All that one assignment's scores depend on."""

    def __init__(self, course: Course, assignment: str, book: Gradebook, roster: Roster) -> None:
        ledger = open_ledger(course, assignment, book)
        self._course, self._name, self._roster = course, assignment, roster
        self._most = sum(ledger.points.values())
        self._submissions = Submissions(course, assignment, ledger)
        self._decisions = Decisions.load(course.root, assignment)
        self._deadlines = Deadlines(course, assignment, book, roster)
        self._dates = self._deadlines.dates()
        self._deadlines.set(self._dates)  # enters the extensions that waited for their work

    def decide(self, team: Team) -> list[Result]:
        """The result of a student, or of each member of a group."""
        due = self._dates.of(team.entries)
        shared = Result(Person(""), "missing", self._most, group=team.name, due=due)
        shared, submitter = replace(shared, notes=["nothing was handed in"]), ""
        if works := [work for entry in team.entries if (work := self._submissions.of(entry))]:
            counted = self._submissions.counted(works)
            shared, submitter = self._scored(shared, counted, team), counted.student
            for each in works:  # so that Formgrader shows each one truly
                self._deadlines.enter_time(each.student, each.arrival, is_graded=each.is_graded)
                if each.sheet and each.student != submitter:
                    self._deadlines.penalize(each.student, each.sheet, each.arrival, due)
        return [self._adjusted(self._for(each, shared, submitter), team) for each in team.members]

    def _scored(self, result: Result, work: Submission, team: Team) -> Result:
        """What the work that counts has earned, and every reason why that may not be final."""
        result = replace(result, status=work.status, notes=work.notes, holds=work.holds)
        result = replace(result, work=work_digest(work.folder))
        if (sheet := work.sheet) is None:
            return result
        late = self._deadlines.penalize(work.student, sheet, work.arrival, result.due)
        score = max(0.0, sum(sheet.scores.values()) - late.penalty)
        return replace(
            result,
            notes=[*work.notes, *_above_points(sheet), *late.notes],
            score=score,
            is_marked=True,
            late_penalty=late.penalty,
            awaiting_manual=len(sheet.waiting),
            uploader=self._matched_by_name.get(work.student),
            holds=[
                *work.holds,
                *self._of_the_release,
                *_of_the_marking(sheet),
                *late.holds,
                *self._of_earlier_attempts(work, team, sheet, score),
                *self._of_namesakes(work),
                *self._of_the_typed_id(work, team),
            ],
        )

    @cached_property
    def _of_the_release(self) -> list[Hold]:
        task = self._submissions.task
        if task is None or not (changed := reworded(self._course, task)):
            return []
        cause = f"the text of {first_few(changed)} is not what was released"
        return [Hold(Reason.RELEASE, cause, wording_digest(task))]

    def _of_earlier_attempts(
        self, work: Submission, team: Team, sheet: Sheet, score: float
    ) -> Iterator[Hold]:
        if work.has_unseen_attempts and score < self._most - _NOISE:
            yield Hold(Reason.REGRADE, "an earlier upload, which may be better, is not graded yet")
        best, due = 0.0, self._dates.of(team.entries)
        for attempt in work.earlier:
            if attempt.made_for and not attempt.made_for <= self._own_ids(team):
                continue  # what another's problems earned was never this student's to lose
            scores = attempt.scores(sheet)
            late = self._deadlines.lateness(work.student, scores, attempt.arrival, due)
            best = max(best, sum(scores.values()) - late.penalty)
        if best > score + _NOISE:
            cause = f"a later upload lowered it to {round(score, 2):g} from {round(best, 2):g}"
            yield Hold(Reason.LOWERED, cause)

    def _of_the_typed_id(self, work: Submission, team: Team) -> Iterator[Hold]:
        """A problem set's id chooses its problems, so it must be one of the team's own."""
        task = self._submissions.task
        folder = self._course.folder("autograded", self._name, work.student)
        for master in filter(is_problem_set, task.masters if task else ()):
            ids = self._own_ids(team)
            if cause := why_not_theirs(master, _graded_notebook(folder / master.file), ids):
                yield Hold(Reason.WRONG_ID, cause)

    def _own_ids(self, team: Team) -> set[str]:
        ids = {each for entry in team.entries for each in ids_of(self._roster.identity(entry))}
        return ids - {plain_id(other) for other in self._roster.people.keys() - team.entries}

    def _of_namesakes(self, work: Submission) -> Iterator[Hold]:
        if others := self._namesakes.get(work.student):
            cause = f"the work was matched by name alone, and may be {first_few(others)}'s"
            yield Hold(Reason.NAMESAKE, cause, " ".join(others))

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        return self._roster.namesakes(self._uploaders)

    @cached_property
    def _matched_by_name(self) -> dict[str, Identity]:
        return {s: who for s, who in self._uploaders.items() if not self._roster.is_surely(s, who)}

    @cached_property
    def _uploaders(self) -> dict[str, Identity]:
        return {
            student: who
            for student in self._course.submitters(self._name)
            if (who := uploader(receipt_in(self._course.folder("submitted", self._name, student))))
        }

    def _for(self, student: str, shared: Result, submitter: str) -> Result:
        """A team's result, as one member's."""
        other = "" if submitter == student else submitter
        whose = f"group {shared.group}: handed in by" if shared.group else "handed in as"
        return replace(
            shared,
            student=self._roster.people[student],
            known_as=self._roster.identity(student),
            shared_from=other,
            notes=[f"{whose} {other}", *shared.notes] if other else shared.notes,
        )

    def _adjusted(self, result: Result, team: Team) -> Result:
        """A result, after what the instructor has decided."""
        entries = self._roster.entries_of(result.student.id)
        decided = self._decisions
        if given := next((decided.given[each] for each in entries if each in decided.given), None):
            is_excused = given.score is None
            has_new_work = not is_excused and result.work not in ("", given.work)
            new_work = Hold(Reason.NEW_WORK, "new work has come since you gave this score")
            what = "excused" if is_excused else f"given {given.score:g}"
            result = replace(
                result,
                status="excused" if is_excused else "graded",
                score=given.score,
                is_given=True,
                late_penalty=None,
                awaiting_manual=0,
                holds=[new_work] if has_new_work else [],
                adjusted=[f"{what}: {given.why}"],
            )
        whys = {
            (each.reason, each.facts): each.why
            for student in (EVERYONE, *team.entries)
            for each in decided.accepted.get(student, ())
            if each.work in ("", result.work) and result.score is not None
        }
        settled = [hold for hold in result.holds if (hold.reason, hold.facts) in whys]
        accepted = [f"accepted {hold.reason}: {whys[hold.reason, hold.facts]}" for hold in settled]
        holds = [hold for hold in result.holds if hold not in settled]
        if any(hold.reason is Reason.NAMESAKE for hold in settled):
            result = replace(result, uploader=None)
        return replace(result, holds=holds, adjusted=[*result.adjusted, *dict.fromkeys(accepted)])


def _graded_notebook(file: Path) -> Json:
    """One that is absent or damaged has no cells. Other holds say so."""
    try:
        return read_notebook(read_bytes(file, SUBMISSION_SIZE), file)
    except InputError:
        return {"cells": []}


def _of_the_marking(sheet: Sheet) -> Iterator[Hold]:
    if sheet.waiting - sheet.manual.keys():
        yield Hold(Reason.UNMARKED, "written answers are not marked yet")
    if reopened := sheet.waiting & sheet.manual.keys():
        cause = "since it was marked, the work or its points changed, or nbgrader regraded it"
        yield Hold(Reason.REVIEW, cause, repr([sheet.points[place] for place in sorted(reopened)]))


def _above_points(sheet: Sheet) -> list[str]:
    return [
        f"{cell} is marked {mark:g} but is now worth {points:g}: mark it again"
        for (notebook, cell), mark in sheet.manual.items()
        if mark > (points := sheet.points[notebook, cell])
    ]
