"""`course collect`: from a download to nbgrader's submitted/ folder, all of it or none."""

import secrets
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.course import Course
from kb_agent.grading.digests import digest_of, work_digest
from kb_agent.grading.intake.arranging import arrange, layers, several_people
from kb_agent.grading.intake.downloads import Download, DownloadError
from kb_agent.grading.intake.file_names import compiled
from kb_agent.grading.intake.submitters import Submitter, complete, identify, submitters_of
from kb_agent.grading.lms.class_lists import ClassList
from kb_agent.grading.lms.identities import finder, match
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.records import load_record, record_file
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.archives import Files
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

Change = Literal["new", "replaced", "unchanged", "older", "timed", "refused", "skipped"]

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
            intake.take_all(submitters, intake.times_in(table) if table else {})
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
    _foreign: list[str] = field(default_factory=list)  # another assignment's notebooks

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

    def times_in(self, table: ClassList) -> dict[str, datetime]:
        """Each student's time, from a table that must have one reading."""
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
                found[known[number]] = timed[at]
            else:
                why = f"line {rows[at].row.line} of the times is for nobody in the course"
                self.done.append(Collected(str(rows[at].who), "skipped", [why]))
        if places and not found:
            raise InputError("none of these rows is for a student of the course", table.table.file)
        return found

    def take_all(self, submitters: list[Submitter], times: dict[str, datetime]) -> None:
        """Stage every submitter's work, and the times of the work that is there already."""
        groups = self.roster.groups(self.task.name).values()
        partners = {student: members for members in groups for student in members}
        for submitter in with_progress(submitters, len(submitters), "Collecting"):
            members = [
                submitter.student,
                *(partners.get(submitter.student, []) if submitter.is_group else []),
            ]
            time = max((times.pop(each) for each in members if each in times), default=None)
            self.done.append(self._take(submitter, time))
        if 2 * len(self._foreign) > len(submitters):
            cause = f"this seems to be the download of another assignment, {self._foreign[0]}"
            raise InputError(cause + "; --force collects it all the same")
        for student in self.course.submitters(self.task.name):
            if student in times:
                notes: list[str] = []
                change = self._retime(student, times[student], notes)
                self.done.append(Collected(student, change, notes, time=times[student]))
        self.roster.save(self.changes)

    def _take(self, submitter: Submitter, listed_time: datetime | None) -> Collected:
        folder = self._folder(submitter.student)
        files, receipt = self._submission(submitter, listed_time)
        notes = [*receipt.notes, *filter(None, [receipt.refused])]
        change: Change = "new"
        if folder.exists():
            change, why = self._compare(folder, files, receipt)
            submitter.warning = why or submitter.warning
        if change in ("unchanged", "older"):
            notes = [] if change == "older" else [*filter(None, [receipt.refused])]
        if change == "unchanged":
            named_time = None if stamp_in(folder) else receipt.sent
            if time := listed_time or named_time:
                change = self._retime(submitter.student, time, notes)
        elif change != "older":
            self._install(folder, files, receipt, submitter)
        sources = sorted({each.source.partition("/")[0] for each in submitter.uploads})
        return Collected(
            submitter.student,
            "refused" if receipt.refused and change != "older" else change,
            [*notes, *filter(None, [submitter.warning])],
            sources,
            listed_time or receipt.sent,
            bool(submitter.warning),
        )

    def _submission(
        self, submitter: Submitter, listed_time: datetime | None
    ) -> tuple[Files, Receipt]:
        attempts, sent = submitter.attempts(self.course.timezone)
        uploads = layers(attempts)
        last, time = max(uploads[0], key=lambda each: each.number), listed_time or sent
        receipt = Receipt(
            late=any(each.late for each in uploads[0]),
            reply_name=last.system.reply_name(last) if last.system else None,
            sent=sent,
            packed=max(filter(None, (each.entry.packed for each in uploads[0])), default=None),
            stamp=written(time) if time else "",
        )
        try:
            files, notes, _, notebooks = arrange(self.task.masters, uploads)
        except InputError as error:
            return {}, replace(receipt, refused=str(error))
        ours = any(master.file in notebooks for master in self.task.masters)
        if not ours and not self.force:
            self._foreign += [
                other
                for other in self.course.assignments()
                if other != self.task.name
                and {master.name for master in self.course.masters(other)} & set(notebooks)
            ][:1]
        stamp = receipt.stamp or files.get(TIMESTAMP, b"").decode(errors="replace").strip()
        return files, replace(receipt, notes=notes, work=work_of(files), stamp=stamp)

    def _compare(self, folder: Path, files: Files, new: Receipt) -> tuple[Change, str]:
        """What to do with work that comes for a student who has some, and any reason for it."""
        old = receipt_in(folder)
        if new.refused or old.refused:
            same = new.refused == old.refused
        else:  # the instructor may have repaired it since
            whole = all((folder / name).exists() for name in files)
            same = new.work == work_in(folder) or (
                new.work == old.work and whole and not self.force
            )
        order = _order(folder, old, new, same)
        retimed = TIMESTAMP in files and new.stamp not in ("", old.stamp, stamp_in(folder))
        if same and not retimed and (order < 0 or (not order and new.late <= old.late)):
            return "unchanged", ""
        if self.force or order > 0:
            return "replaced", ""
        advice = "; --force takes it all the same"
        if order < 0:
            return "older", f"the work that is there came later, and stays{advice}"
        if new.upload and new.upload == old.upload and new.refused:
            return "older", f"this copy of an upload that is there was refused: {new.refused}"
        if not same and new.work in map(_work_as_it_came, self._shelf(folder).glob("*/")):
            return "older", f"other work replaced this very work before, and stays{advice}"
        if not same and new.packed and old.packed and new.packed + _CLOCK_SLACK < old.packed:
            return "older", f"the work that is there came in a newer zip, and stays{advice}"
        return "replaced", ""

    def _install(self, folder: Path, files: Files, receipt: Receipt, submitter: Submitter) -> None:
        """Stage a submission, and the shelving of the one that was there."""
        stamp = receipt.stamp
        if folder.exists():
            old, there = receipt_in(folder), stamp_in(folder)
            if there and not stamp:
                # A person's time stays, since later work is at least as late, unless it would hide
                # that the system calls this work late. Ours was of the other work, and goes.
                stays = there != old.stamp and receipt.late <= old.late
                stamp = there if stays else ""
                fate = "stays, so correct it" if stays else "went with it, so give the new time"
                submitter.warning = f"the earlier work's {TIMESTAMP}, {excerpt(there)}, {fate}"
            shelf = self._shelf(folder)
            free = next(shelf / str(n) for n in count(1) if not (shelf / str(n)).exists())
            self.changes.move(folder, free)
        # nbgrader's Release Feedback needs both of its files, and reads an empty time as none.
        content = {SECRET: secrets.token_hex(32).encode(), **files, TIMESTAMP: stamp.encode()}
        self.changes.write_folder(folder, content | {RECEIPT: msgspec.json.encode(receipt)})

    def _retime(self, student: str, time: datetime, notes: list[str]) -> Change:
        """Give a time to work that stays, unless a person has written one."""
        folder = self._folder(student)
        old, there = receipt_in(folder), stamp_in(folder)
        if there == written(time):
            return "unchanged"
        if there not in ("", old.stamp) and not self.force:
            notes.append(f"its own {TIMESTAMP}, {excerpt(there)}, stays; --force replaces it")
            return "unchanged"
        self.changes.write(folder / TIMESTAMP, written(time))
        self.changes.write(folder / RECEIPT, msgspec.json.encode(replace(old, stamp=written(time))))
        record = load_record(self.course, self.task.name, student)
        if record and record.submitted == digest_of(folder):  # an older kind, which covers the time
            content = msgspec.json.encode(replace(record, submitted=work_digest(folder)))
            self.changes.write(record_file(self.course, self.task.name, student), content)
        return "timed"

    def _folder(self, student: str) -> Path:
        return self.course.folder("submitted", self.task.name, student)

    def _shelf(self, folder: Path) -> Path:
        return self.course.root / "superseded" / folder.parent.name / folder.name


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


def _work_as_it_came(folder: Path) -> str:
    return receipt_in(folder).work or work_in(folder)
