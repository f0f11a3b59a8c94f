"""Where each student stands now. A score is given only if it belongs to the work that is there.

This takes the place of nbgrader's CsvExportPlugin, which writes 0 for work that was never graded.

>>> absent = Result(Person("ada"), "missing", max_score=100)
>>> absent.score is None
True
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry

from kb_agent.files import InputError
from kb_agent.grading.course import Course
from kb_agent.grading.deadlines import Deadlines
from kb_agent.grading.digests import tests_digest
from kb_agent.grading.gradebook import Ledger, Person
from kb_agent.grading.lms.identities import Identity
from kb_agent.grading.records import Status, standing
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.receipts import receipt_in, time_in, work_in
from kb_agent.grading.storage.transaction import transaction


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
    awaiting_time: bool = False  # a late penalty may be due, once the work's time is known
    group: str = ""
    shared_from: str = ""  # the other member of the group whose submission this is
    known_as: Identity | None = field(default=None, repr=False, compare=False)

    @property
    def submitter(self) -> str:
        """The student under whose id the work, its marks and its comments are kept."""
        return self.shared_from or self.student.id


def results(course: Course, assignment: str) -> list[Result]:
    """The result of every student who is in the gradebook or has handed something in."""
    with course.lock(), course.gradebook() as book:
        return results_in(course, course.assignment_called(assignment), book)


def results_in(course: Course, assignment: str, book: Gradebook) -> list[Result]:
    """The same, from an open gradebook. Late penalties are brought up to date first."""
    with course.lock():
        ledger, roster = open_ledger(course, assignment, book), Roster(course, book)
        deadlines = Deadlines(course, assignment, book, roster)
        deadlines.set(dates := deadlines.dates())  # enters extensions that waited for their work
        groups = roster.groups(assignment)
        partners = {student: members for members in groups.values() for student in members}
        most, tests = sum(ledger.points.values()), tests_digest(course, assignment)
        found = {}
        for student, person in sorted(roster.people.items()):
            sheet = ledger.sheet(student)
            status, notes = standing(course, assignment, student, sheet, tests)
            result = Result(person, status, most, notes, known_as=roster.identity(student))
            if status == "graded" and sheet is not None:
                own = [dates.extensions.get(each) for each in partners.get(student, [student])]
                late = deadlines.penalize(student, sheet, list(filter(None, own)))
                notes = [note for note in notes if note != "handed in late"]  # in older records
                result = replace(
                    result,
                    notes=notes + late.notes,
                    score=max(0.0, sum(sheet.scores.values()) - late.penalty),
                    late_penalty=float(late.penalty),
                    awaiting_manual=len(sheet.waiting),
                    awaiting_time=late.undecided,
                )
            found[student] = result
        for group, members in groups.items():
            found |= _shared(course, assignment, group, [found[student] for student in members])
        if roster.is_changed():
            with transaction(course.root, book) as changes:
                roster.save(changes)
        book.db.commit()
    return list(found.values())


def open_ledger(course: Course, assignment: str, book: Gradebook) -> Ledger:
    """The assignment's part of the gradebook."""
    try:
        return Ledger(book, assignment)
    except MissingEntry:
        cause = f"{assignment} is not in the gradebook yet; run `kb-agent course grade` first"
        raise InputError(cause, course.root) from None


def _shared(
    course: Course, assignment: str, group: str, members: list[Result]
) -> dict[str, Result]:
    """The result of a group's one submission, for each of its members."""
    folders = {m.student.id: course.folder("submitted", assignment, m.student.id) for m in members}
    senders = [m for m in members if folders[m.student.id].is_dir()]
    senders = [m for m in senders if m.status != "missing"] or senders or members[:1]
    ours, notes = senders[0], []
    if len(senders) > 1:
        names = ", ".join(each.student.id for each in senders)
        if counted := _counted(senders, folders):
            ours, notes = counted, [f"{names} each handed in, and {counted.student.id}'s counts"]
        else:
            doubt = (
                f"{names} of group {group} each handed in, and we cannot tell whose work counts; "
                "move the others out of submitted/, or remove the group for this assignment"
            )
            ours = Result(ours.student, "error", ours.max_score, [doubt])
    shared = {}
    for member in members:
        other = "" if member.student == ours.student else ours.student.id
        whose = (
            [f"group {group}: handed in by {other}"] if other and folders[other].is_dir() else []
        )
        shared[member.student.id] = replace(
            ours,
            student=member.student,
            known_as=member.known_as,
            group=group,
            shared_from=other if whose else "",
            notes=[*whose, *notes, *ours.notes],
        )
    return shared


def _counted(senders: list[Result], folders: dict[str, Path]) -> Result | None:
    """Of a group's submissions, the latest; or of copies of one, the one that has been marked."""
    works = {each.student.id: work_in(folders[each.student.id]) for each in senders}
    if len(set(works.values())) > 1:
        for clock in (_time, _upload):
            times = {student: clock(folders[student]) for student in works}
            latest = {works[student] for student in works if times[student] == max(times.values())}
            if all(times.values()) and len(latest) == 1:
                senders = [each for each in senders if works[each.student.id] in latest]
                break
        else:
            return None
    graded = [each for each in senders if each.score is not None] or senders[:1]
    marked = [e for e in graded if e.awaiting_manual == min(e.awaiting_manual for e in graded)]
    earned = {round((each.score or 0.0) + (each.late_penalty or 0.0), 6) for each in marked}
    return max(marked, key=lambda each: each.score or 0.0) if len(earned) == 1 else None


def _time(folder: Path) -> float:
    try:
        return sent.timestamp() if (sent := time_in(folder)) else 0.0
    except InputError:
        return 0.0


def _upload(folder: Path) -> float:
    return receipt_in(folder).upload
