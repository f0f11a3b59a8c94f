"""`course collect`: from a download to nbgrader's submitted/ folder, all of it or none."""

import secrets
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace as amend

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.attempts import are_strangers, shelf_of, uploader
from kb_agent.grading.course import Course
from kb_agent.grading.deadlines import Deadlines
from kb_agent.grading.digests import digest_of, work_digest
from kb_agent.grading.intake.arranging import arrange, several_people
from kb_agent.grading.intake.downloads import Download, DownloadError
from kb_agent.grading.intake.file_names import compiled
from kb_agent.grading.intake.resubmissions import Work, follow, retimed
from kb_agent.grading.intake.submitters import Submitter, complete, identify, submitters_of
from kb_agent.grading.lms.class_lists import ClassList
from kb_agent.grading.lms.identities import finder, match
from kb_agent.grading.lms.system import Upload
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.records import load_record, record_file
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.receipts import (
    RECEIPT,
    SECRET,
    TIMESTAMP,
    Receipt,
    receipt_in,
    stamp_in,
    time_in,
    work_in,
    work_of,
)
from kb_agent.grading.storage.times import parse_time, written
from kb_agent.grading.storage.transaction import Transaction, rehearsal, transaction
from kb_agent.parallel import with_progress

Change = Literal[
    "new", "replaced", "unchanged", "older", "timed", "extended", "removed", "refused", "skipped"
]

_TABLES = (".csv", ".tsv")
_CLOCK_SLACK = timedelta(minutes=1)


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
            dates = table.due_dates(course.timezone) if table else {}
            own = {student: dates[line] for student, (line, _) in rows.items() if line in dates}
            if own and not dry_run:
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
    _taken_back: set[Path] = field(default_factory=set)  # folders that were another student's
    _places: set[Path] = field(default_factory=set)  # on the shelves, that this run fills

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
            cause = "this seems to be the download of another assignment, " + min(
                self._foreign.values()
            )
            raise InputError(cause + "; --force collects it all the same")
        for student, time in sorted(times.items()):
            if (folder := self._folder(student)).is_dir() and folder not in self._taken_back:
                old = Work(self.task, {}, receipt_in(folder), stamp_in(folder))
                new, why = retimed(
                    old, written(time), is_correction=is_correction, force=self.force
                )
                change = self._amend(student, old, new)
                self.done.append(Collected(student, change, [why] * bool(why), time=time))

    def _take_back(self, submitters: list[Submitter]) -> None:
        """Shelve work that went to a student by name alone, and has proved to be a namesake's."""
        owners = {pair: each.student for each in submitters for pair in each.who.keys.items()}
        for student in self.course.submitters(self.task.name):
            folder = self.course.folder("submitted", self.task.name, student)
            who = uploader(receipt_in(folder))
            others = {owners.get(pair, student) for pair in (who.keys.items() if who else ())}
            if who and (others := others - {student}) and not self.roster.is_surely(student, who):
                self._shelve(student, folder, ruled_out=True)
                self._taken_back.add(folder)
                note = f"the work that was here is {min(others)}'s, and has gone to superseded/"
                self.done.append(Collected(student, "removed", [note], has_warning=True))

    def _take(self, submitter: Submitter, listed_time: datetime | None) -> Collected:
        student, folder = submitter.student, self._folder(submitter.student)
        *earlier, (files, time) = submitter.attempts(self.course.timezone)
        uploads = [self._arranged(submitter, *each, None) for each in earlier]
        uploads.append(newest := self._arranged(submitter, files, time, listed_time))
        change: Change = "new"
        old, notes = None, list[str]()
        if folder.exists() and folder not in self._taken_back:
            old = Work.read(self.task, folder)
            change, why = self._compare(student, newest)
            is_overruled = change in ("older", "unchanged") and self._is_forced(folder, newest)
            if is_overruled or are_strangers(old.receipt, newest.receipt):
                self._shelve(student, folder, ruled_out=True)
                change, old = "replaced", None
            elif change == "older":
                submitter.warning = why
        if change == "unchanged" and old:
            change = self._amend(student, old, self._seen_again(old, newest, listed_time, notes))
            notes += filter(None, [newest.receipt.refused])
        elif change != "older":
            change = self._take_uploads(submitter, old, uploads, notes) or change
        return Collected(
            student,
            "refused" if newest.receipt.refused and change != "older" else change,
            [*notes, *filter(None, [submitter.warning])],
            sorted({each.source.partition("/")[0] for each in submitter.uploads}),
            listed_time or time,
            bool(submitter.warning),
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

    def _compare(self, student: str, upload: Work) -> tuple[Change, str]:
        """Whether an upload is the one that is there, or an older one, and any reason for that."""
        folder = self._folder(student)
        old, new = receipt_in(folder), upload.receipt
        if new.refused or old.refused:
            same = new.refused == old.refused
        else:  # the instructor may have repaired it since
            whole = all((folder / name).exists() for name in upload.files)
            same = new.work == work_in(folder) or (new.work == old.work and whole)
        order = _order(folder, old, new, same)
        if same and order <= 0:
            return "unchanged", ""
        if order > 0:
            return "replaced", ""
        advice = "; --force takes it all the same"
        if order < 0:
            return "older", f"the work that is there came later, and stays{advice}"
        if new.upload and new.upload == old.upload and new.refused:
            return "older", f"this copy of an upload that is there was refused: {new.refused}"
        if new.work in self._shelved_works(student):
            return "older", f"other work replaced this very work before, and stays{advice}"
        if new.packed and old.packed and new.packed + _CLOCK_SLACK < old.packed:
            return "older", f"the work that is there came in a newer zip, and stays{advice}"
        return "replaced", ""

    def _is_forced(self, folder: Path, upload: Work) -> bool:
        """Whether --force is to put back files that differ from those which are there."""
        return self.force and any(
            not (folder / name).is_file() or (folder / name).read_bytes() != content
            for name, content in upload.files.items()
        )

    def _seen_again(
        self, old: Work, upload: Work, listed_time: datetime | None, notes: list[str]
    ) -> Work:
        """The work that is there, with what the system now says of when it came."""
        then, now = old.receipt, upload.receipt
        if (
            now.upload and now.upload == then.upload and not then.resent
        ):  # its due date may have moved
            old = replace(old, receipt=amend(then, late=now.late))
        if upload.stamp and (listed_time or not now.sent or not old.stamp):
            old, why = retimed(old, upload.stamp, is_correction=False, force=self.force)
            notes += [why] * bool(why)
        return old

    def _take_uploads(
        self, submitter: Submitter, old: Work | None, uploads: list[Work], notes: list[str]
    ) -> Change | None:
        """Stage what comes of the uploads that are new. Says so if they leave the work as it is."""
        student, folder = submitter.student, self._folder(submitter.student)
        seen = {old.receipt.work, *self._shelved_works(student)} if old else set()
        attempts = [old] if old else []
        for each in uploads:
            order = _order(folder, old.receipt, each.receipt, same=False) if old else 1
            if each is uploads[-1] or order > 0 or (order == 0 and each.receipt.work not in seen):
                attempts = follow(attempts, each)
        *earlier, last = attempts
        if last.receipt.resent:
            notes.append("the last upload changes no answer, so it is not a new attempt")
        if old and not earlier:
            return self._amend(student, old, last)
        if old:
            self._shelve(student, folder, ruled_out=False)
            del earlier[0]
            last = self._with_the_time_of(old, last, submitter)
        for each in earlier:
            self._write(self._place_on_shelf(student), each)
        self._write(folder, last)
        notes += [*last.receipt.notes, *filter(None, [last.receipt.refused])]
        return None

    def _with_the_time_of(self, old: Work, new: Work, submitter: Submitter) -> Work:
        """New work that comes with no time.

        A person's time stays, since later work is at least as late, unless it would hide that the
        system calls this work late. Ours was of the other work, and goes.
        """
        if new.stamp or not old.stamp:
            return new
        stays = old.stamp != old.receipt.stamp and new.receipt.late <= old.receipt.late
        fate = "stays, so correct it" if stays else "went with it, so give the new time"
        submitter.warning = f"the earlier work's {TIMESTAMP}, {excerpt(old.stamp)}, {fate}"
        return replace(new, stamp=old.stamp) if stays else new

    def _write(self, folder: Path, work: Work) -> None:
        # nbgrader's Release Feedback needs the secret. Formgrader cannot list an empty time.
        files = {SECRET: secrets.token_hex(32).encode(), **work.files}
        files |= {TIMESTAMP: work.stamp.encode()} if work.stamp else {}
        self.changes.write_folder(folder, files | {RECEIPT: msgspec.json.encode(work.receipt)})

    def _shelve(self, student: str, folder: Path, *, ruled_out: bool = False) -> None:
        if ruled_out:
            self.changes.write(
                folder / RECEIPT, msgspec.json.encode(amend(receipt_in(folder), ruled_out=True))
            )
        self.changes.move(folder, self._place_on_shelf(student))

    def _place_on_shelf(self, student: str) -> Path:
        shelf = shelf_of(self.course, self.task.name, self._entry(student))
        places = (shelf / str(number) for number in count(1))
        place = next(each for each in places if not each.exists() and each not in self._places)
        self._places.add(place)
        return place

    def _shelved_works(self, student: str) -> list[str]:
        shelf = shelf_of(self.course, self.task.name, self._entry(student))
        return [receipt_in(each).work or work_in(each) for each in shelf.glob("*/")]

    def _amend(self, student: str, old: Work, new: Work) -> Change:
        """Stage what is newly known of work that stays."""
        folder, entry = self._folder(student), self._entry(student)
        if (new.receipt, new.stamp) == (old.receipt, old.stamp):
            return "unchanged"
        if new.stamp != old.stamp:
            self.changes.write(folder / TIMESTAMP, new.stamp)
        self.changes.write(folder / RECEIPT, msgspec.json.encode(new.receipt))
        record = load_record(self.course, self.task.name, entry)
        if record and record.submitted == digest_of(folder):  # an older kind, which covers the time
            content = msgspec.json.encode(amend(record, submitted=work_digest(folder)))
            self.changes.write(record_file(self.course, self.task.name, entry), content)
        timing = [(each.stamp, each.receipt.late, each.receipt.at_most) for each in (old, new)]
        return "unchanged" if timing[0] == timing[1] else "timed"

    def _entry(self, student: str) -> str:
        """Under which of a student's entries their work lies."""
        entries = self.roster.entries_of(student)
        return next(
            (e for e in entries if self.course.folder("submitted", self.task.name, e).is_dir()),
            student,
        )

    def _folder(self, student: str) -> Path:
        return self.course.folder("submitted", self.task.name, self._entry(student))


def _order(folder: Path, old: Receipt, new: Receipt, same: bool) -> int:
    """Positive if the new work is known to be later than the old, and negative if earlier."""
    if old.upload and new.upload:
        return new.upload - old.upload
    if old.sent and new.sent:
        return int((new.sent - old.sent).total_seconds())
    if same:  # a table may correct the time of the same work
        return 0
    try:
        before = time_in(folder) if stamp_in(folder) == old.stamp or not old.work else None
        after = parse_time(new.stamp, UTC) if new.stamp else None
    except InputError:
        return 0
    return int((after - before).total_seconds()) if after and before else 0
