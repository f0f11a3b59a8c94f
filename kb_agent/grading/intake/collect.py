"""`course collect`: from a download to nbgrader's submitted/ folder, all of it or none."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from pathlib import Path

from msgspec.structs import replace as amend

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.attempts import uploader
from kb_agent.grading.course import Course
from kb_agent.grading.deadlines import Deadlines
from kb_agent.grading.intake.arranging import arrange, several_people
from kb_agent.grading.intake.downloads import Download, DownloadError
from kb_agent.grading.intake.file_names import compiled
from kb_agent.grading.intake.filing import Change, Filer
from kb_agent.grading.intake.resubmissions import Work
from kb_agent.grading.intake.submitters import Submitter, complete, identify, submitters_of
from kb_agent.grading.lms.class_lists import ClassList
from kb_agent.grading.lms.identities import finder, match
from kb_agent.grading.lms.system import Upload
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.receipts import (
    TIMESTAMP,
    Receipt,
    receipt_in,
    work_of,
)
from kb_agent.grading.storage.times import written
from kb_agent.grading.storage.transaction import Transaction, rehearsal, transaction
from kb_agent.parallel import with_progress

_TABLES = (".csv", ".tsv")


@dataclass(frozen=True)
class Collected:
    """What became of one student's files, or of a file that was skipped as nobody's."""

    name: str
    change: Change
    notes: list[str]
    sources: list[str] = field(default_factory=list)  # the names in the download
    time: datetime | None = None
    has_warning: bool = False  # one of the notes is for the instructor to look into


def collect(
    course: Course,
    assignment: str,
    download: str | PathLike[str],
    *,
    times: str | PathLike[str] | None = None,
    pattern: str | None = None,
    dry_run: bool = False,
    new_students: bool = False,
    force: bool = False,
) -> list[Collected]:
    """Put each student's work in submitted/. What it replaces is moved to superseded/.

    `times` is a table of when each student handed in, which may also be given alone as `download`.
    `pattern` is a regular expression for the names, with the groups student, file, time and late.
    `new_students` accepts a download that is mostly of students who are not on the roster, and
    `force` one that seems older than what is there.
    """
    path = Path(download)
    if only_times := path.suffix.lower() in _TABLES and path.is_file() and not (times or pattern):
        times = path
    with course.lock(dry_run=dry_run), course.gradebook() as book, ExitStack() as opened:
        task, roster = Assignment.load(course, assignment), Roster(course, book)
        table = ClassList.read(times, task.name) if times else None
        changes = rehearsal(course.root) if dry_run else transaction(course.root, book)
        intake = _Intake(course, task, roster, opened.enter_context(changes), force)
        try:
            submitters = [] if only_times else intake.read(path, pattern, opened)
            if table:
                complete(submitters, table)
            identify(submitters, roster, task.name, set(course.submitters(task.name)), new_students)
            rows = intake.rows_in(table) if table else {}
            is_correction = only_times and table is not None and table.system is None
            intake.take_all(submitters, {s: time for s, (_, time) in rows.items()}, is_correction)
            if table and (dates := table.due_dates(course.timezone)) and not dry_run:
                own = {student: dates[line] for student, (line, _) in rows.items() if line in dates}
                intake.extend(Deadlines(course, task.name, book, roster), own)
            roster.save(intake.changes)
        except DownloadError as error:
            raise InputError(f"{error}, so nothing was changed; download it again", path) from None
        except InputError as error:
            raise error if error.file else InputError(error.cause, path) from None
    return intake.done


@dataclass
class _Intake:
    """One run of the command."""

    course: Course
    task: Assignment
    roster: Roster
    changes: Transaction
    force: bool
    done: list[Collected] = field(default_factory=list)
    _foreign: dict[str, str] = field(default_factory=dict)  # who sent another assignment's work
    _filers: dict[str, Filer] = field(default_factory=dict)

    def read(self, path: Path, pattern: str | None, opened: ExitStack) -> list[Submitter]:
        """The submitters in a download."""
        titles = [self.task.name, *(master.name for master in self.task.masters)]
        people = self.roster.identities()
        listed = finder({s: who for s, who in people.items() if self.roster.is_listed(s)})
        download = Download(opened, titles, listed, compiled(pattern) if pattern else None)
        download.read(path)
        self.done += [Collected(name, "skipped", [why]) for name, why in download.skipped.items()]
        if not (submitters := submitters_of(download.sent, self.task.name)):
            seen = f" ({first_few(list(download.skipped))})" if download.skipped else ""
            how = "the pattern asks" if pattern else f"ada_{self.task.name}.zip or ada/ would"
            raise InputError(f"no file here{seen} names its student, as {how}")
        for submitter in () if pattern else submitters:
            items = {each.source.partition("/")[0] for each in submitter.uploads}
            if submitter.uploads[0].system or (len(items) == 1 and listed(submitter.who.id)):
                continue
            if copies := several_people(self.task.masters, submitter.uploads, titles):
                raise InputError(
                    f"{first_few([excerpt(copy, 80) for copy in copies])} look like several "
                    f"people's work, but would all go to {excerpt(submitter.who.id)}; --pattern "
                    "says which part of a name is the student's, as in '(?P<student>[^/]+)/'"
                )
        return submitters

    def rows_in(self, table: ClassList) -> dict[str, tuple[int, datetime]]:
        """Each student's line and time, from a table that must have one reading."""
        times, rows = table.times(self.course.timezone), table.students
        latest: dict[str, int] = {}  # a log may have a row for each attempt
        timed = {at: time for at, time in enumerate(times) if time}
        for at in sorted(timed, key=timed.__getitem__):
            latest[repr(rows[at].who)] = at
        places = sorted(latest.values())
        people = self.roster.identities()
        known, ambiguous = match([rows[at].who for at in places], people)
        found = {}
        for number, at in enumerate(places):
            if number in ambiguous:
                cause = f"{excerpt(str(rows[at].who))} has two rows, or fits several students: "
                raise InputError(
                    cause + first_few(ambiguous[number]), table.table.file, rows[at].row.line
                )
            if number in known:
                found[known[number]] = rows[at].row.line, timed[at]
            else:
                why = f"line {rows[at].row.line} of the times is for nobody in the course"
                self.done.append(Collected(str(rows[at].who), "skipped", [why]))
        if places and not found:
            raise InputError("none of these rows is for a student of the course", table.table.file)
        return found

    def extend(self, deadlines: Deadlines, own: dict[str, datetime]) -> None:
        """Enter the extensions that the system has granted. None is ever shortened."""
        dates = deadlines.dates()
        later = {
            student: when
            for student, when in own.items()
            if (due := dates.of([student]) or dates.extensions.get(student)) is None or when > due
        }
        deadlines.set(dates._replace(extensions=dates.extensions | later))
        for student, when in later.items() if dates.everyone else ():
            note = f"has an extension until {written(when, self.course.timezone)}"
            self.done.append(Collected(student, "extended", [note]))

    def take_all(
        self, submitters: list[Submitter], times: dict[str, datetime], is_correction: bool
    ) -> None:
        """Stage every submitter's work, and the times of the work that is there already."""
        partners = {
            s: team.members for team in self.roster.teams(self.task.name) for s in team.members
        }
        self._take_back(submitters)
        for submitter in with_progress(submitters, len(submitters), "Collecting"):
            student = submitter.student
            members = partners.get(student, [student]) if submitter.is_group else [student]
            time = max((times.pop(each) for each in members if each in times), default=None)
            self.done.append(self._take(submitter, time))
        if 2 * len(self._foreign) > len(submitters):
            other = min(self._foreign.values())
            cause = f"this seems to be the download of another assignment, {other}"
            raise InputError(cause + "; --force collects it all the same")
        for student, time in sorted(times.items()):
            if (filer := self._filer(student)).has_work:
                change = filer.retime(written(time), is_correction=is_correction)
                self.done.append(Collected(student, change, filer.notes, time=time))

    def _take_back(self, submitters: list[Submitter]) -> None:
        """Shelve work that went to a student by name alone, and has proved to be a namesake's."""
        owners = {pair: each.student for each in submitters for pair in each.who.keys.items()}
        for student in self.course.submitters(self.task.name):
            folder = self.course.folder("submitted", self.task.name, student)
            who = uploader(receipt_in(folder))
            others = {owners.get(pair, student) for pair in (who.keys.items() if who else ())}
            if who and (others := others - {student}) and not self.roster.is_surely(student, who):
                self._filer(student).rule_out()
                note = f"the work that was here is {min(others)}'s, and has gone to superseded/"
                self.done.append(Collected(student, "removed", [note], has_warning=True))

    def _take(self, submitter: Submitter, listed_time: datetime | None) -> Collected:
        *earlier, (files, time) = submitter.attempts(self.course.timezone)
        uploads = [self._arranged(submitter, *each, None) for each in earlier]
        uploads.append(newest := self._arranged(submitter, files, time, listed_time))
        filer = self._filer(submitter.student)
        change = filer.take(uploads, has_listed_time=listed_time is not None)
        warnings = [*filter(None, [filer.warning, submitter.warning])]
        return Collected(
            submitter.student,
            "refused" if newest.receipt.refused and change != "older" else change,
            filer.notes + warnings,
            sorted({each.source.partition("/")[0] for each in submitter.uploads}),
            listed_time or time,
            bool(warnings),
        )

    def _arranged(
        self,
        submitter: Submitter,
        uploads: list[Upload],
        sent: datetime | None,
        listed_time: datetime | None,
    ) -> Work:
        """One upload, ready for submitted/."""
        last, time, who = (
            max(uploads, key=lambda each: each.number),
            listed_time or sent,
            submitter.who,
        )
        receipt = Receipt(
            late=any(each.late for each in uploads),
            reply_name=last.system.reply_name(last) if last.system else None,
            sent=sent,
            packed=max(filter(None, (each.entry.packed for each in uploads)), default=None),
            stamp=written(time) if time else "",
            source=last.source.partition("/")[0],
            uploader=None if submitter.is_group else (who.id, who.name, dict(who.keys)),
        )
        try:
            files, notes, notebooks = arrange(self.task.masters, uploads)
        except InputError as error:
            return Work(self.task, {}, amend(receipt, refused=str(error)), receipt.stamp)
        if not self.force and not any(master.file in notebooks for master in self.task.masters):
            for other in self.course.assignments():
                if {master.name for master in self.course.masters(other)} & set(notebooks):
                    self._foreign[submitter.student] = other
        own = files.pop(TIMESTAMP, b"").decode(errors="replace").strip()
        stamp = receipt.stamp or own
        receipt = amend(receipt, notes=notes, work=work_of(files), stamp=stamp)
        return Work(self.task, files, receipt, stamp)

    def _filer(self, student: str) -> Filer:
        """That of the entry under which the student's work lies, if they have several."""
        if student not in self._filers:
            filers = [
                Filer(self.course, self.task, entry, self.changes, self.force)
                for entry in self.roster.entries_of(student)
            ]
            self._filers[student] = next((each for each in filers if each.has_work), filers[0])
        return self._filers[student]
