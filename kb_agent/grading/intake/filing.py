"""Files one student's uploads: the last attempt in submitted/, and the others in superseded/."""

import secrets
from dataclasses import replace
from datetime import UTC, timedelta
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace as amend

from kb_agent.files import InputError, excerpt
from kb_agent.grading.attempts import are_strangers, shelf_of
from kb_agent.grading.course import Course
from kb_agent.grading.digests import digest_of, work_digest
from kb_agent.grading.intake.resubmissions import Work, follow, retimed
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.records import load_record, record_file
from kb_agent.grading.storage.receipts import (
    RECEIPT,
    SECRET,
    TIMESTAMP,
    Receipt,
    receipt_in,
    stamp_in,
    time_in,
    work_in,
)
from kb_agent.grading.storage.times import parse_time
from kb_agent.grading.storage.transaction import Transaction

Change = Literal[
    "new", "replaced", "unchanged", "older", "timed", "extended", "removed", "refused", "skipped"
]

_CLOCK_SLACK = timedelta(minutes=1)


class Filer:
    """Stages the changes to one student's folder, and keeps what there is to say of them."""

    def __init__(
        self, course: Course, task: Assignment, student: str, changes: Transaction, force: bool
    ) -> None:
        self._course, self._task, self._student = course, task, student
        self._changes, self._force = changes, force
        self._folder = course.folder("submitted", task.name, student)
        self._shelf = shelf_of(course, task.name, student)
        places = (self._shelf / str(number) for number in count(1))
        self._free_places = (place for place in places if not place.exists())
        self.has_work = self._folder.exists()
        self.notes: list[str] = []
        self.warning = ""  # something that the instructor should look into

    def take(self, uploads: list[Work], *, has_listed_time: bool) -> Change:
        """Take a student's uploads, oldest first. The last may have its time from a table."""
        newest = uploads[-1]
        if not self.has_work:
            return self._add(None, uploads)
        old = Work.read(self._task, self._folder)
        why_older = self._why_older(old.receipt, newest)
        is_there = self._is_there(old.receipt, newest)
        is_forced = (why_older or is_there) and self._force and self._differs(newest)
        if is_forced or are_strangers(old.receipt, newest.receipt):
            self.rule_out()
            self._add(None, uploads)
            return "replaced"
        if is_there:
            self.notes += filter(None, [newest.receipt.refused])
            return self._amend(old, self._seen_again(old, newest, has_listed_time))
        if why_older:
            self.warning = why_older
            return "older"
        return self._add(old, uploads)

    def retime(self, stamp: str, *, is_correction: bool) -> Change:
        """Give a time to the work that is there."""
        old = Work(self._task, {}, receipt_in(self._folder), stamp_in(self._folder))
        return self._amend(old, self._retimed(old, stamp, is_correction))

    def rule_out(self) -> None:
        """Shelve the work that is there, as no attempt of this student's."""
        receipt = amend(receipt_in(self._folder), ruled_out=True)
        self._changes.write(self._folder / RECEIPT, msgspec.json.encode(receipt))
        self._changes.move(self._folder, next(self._free_places))
        self.has_work = False

    def _is_there(self, old: Receipt, upload: Work) -> bool:
        """Whether this very upload was collected, though the instructor may have repaired it."""
        new = upload.receipt
        if new.refused or old.refused:
            is_same = new.refused == old.refused
        else:
            is_whole = all((self._folder / name).exists() for name in upload.files)
            is_same = new.work == work_in(self._folder) or (new.work == old.work and is_whole)
        return is_same and _order_by_names(old, new) <= 0

    def _why_older(self, old: Receipt, upload: Work) -> str:
        """What shows that an upload came before the work that is there, if anything does."""
        new, advice = upload.receipt, "; --force takes it all the same"
        if order := self._order(old, new):
            return f"the work that is there came later, and stays{advice}" if order < 0 else ""
        if new.upload and new.upload == old.upload and new.refused:
            return f"this copy of an upload that is there was refused: {new.refused}"
        if new.work in self._shelved_works():
            return f"other work replaced this very work before, and stays{advice}"
        if new.packed and old.packed and new.packed + _CLOCK_SLACK < old.packed:
            return f"the work that is there came in a newer zip, and stays{advice}"
        return ""

    def _order(self, old: Receipt, new: Receipt) -> float:
        """Positive if the new work is known to be later than the old, and negative if earlier."""
        if (old.upload and new.upload) or (old.sent and new.sent):
            return _order_by_names(old, new)
        try:
            is_ours = stamp_in(self._folder) == old.stamp or not old.work
            before = time_in(self._folder) if is_ours else None
            after = parse_time(new.stamp, UTC) if new.stamp else None
        except InputError:
            return 0
        return (after - before).total_seconds() if after and before else 0

    def _differs(self, upload: Work) -> bool:
        files = {self._folder / name: content for name, content in upload.files.items()}
        return any(not file.is_file() or file.read_bytes() != files[file] for file in files)

    def _shelved_works(self) -> list[str]:
        return [receipt_in(each).work or work_in(each) for each in self._shelf.glob("*/")]

    def _seen_again(self, old: Work, upload: Work, has_listed_time: bool) -> Work:
        """The work that is there, with what the system now says of when it came."""
        then, now = old.receipt, upload.receipt
        if now.upload and now.upload == then.upload and not then.resent:
            old = replace(old, receipt=amend(then, late=now.late))  # its due date may have moved
        if upload.stamp and (has_listed_time or not now.sent or not old.stamp):
            return self._retimed(old, upload.stamp, is_correction=False)
        return old

    def _retimed(self, work: Work, stamp: str, is_correction: bool) -> Work:
        work, why_not = retimed(work, stamp, is_correction=is_correction, force=self._force)
        self.notes += filter(None, [why_not])
        return work

    def _add(self, old: Work | None, uploads: list[Work]) -> Change:
        """Stage what comes of those uploads that are new."""
        seen = {old.receipt.work, *self._shelved_works()} if old else set()
        attempts = [old] if old else []
        for each in uploads:
            order = self._order(old.receipt, each.receipt) if old else 1
            if each is uploads[-1] or order > 0 or (order == 0 and each.receipt.work not in seen):
                attempts = follow(attempts, each)
        *earlier, last = attempts
        if last.receipt.resent:
            self.notes.append("the last upload changes no answer, so it is not a new attempt")
        if old and not earlier:
            return self._amend(old, last)
        if old:
            self._changes.move(self._folder, next(self._free_places))
            earlier, last = earlier[1:], self._with_the_time_of(old, last)
        for each in earlier:
            self._write(next(self._free_places), each)
        self._write(self._folder, last)
        self.notes += [*last.receipt.notes, *filter(None, [last.receipt.refused])]
        return "replaced" if old else "new"

    def _with_the_time_of(self, old: Work, new: Work) -> Work:
        """New work, which may have come with no time.

        A person's time stays, since later work is at least as late, unless it would hide that the
        system calls this work late. Ours was of the other work, and goes.
        """
        if new.stamp or not old.stamp:
            return new
        stays = old.stamp != old.receipt.stamp and new.receipt.late <= old.receipt.late
        fate = "stays, so correct it" if stays else "went with it, so give the new time"
        self.warning = f"the earlier work's {TIMESTAMP}, {excerpt(old.stamp)}, {fate}"
        return replace(new, stamp=old.stamp) if stays else new

    def _write(self, folder: Path, work: Work) -> None:
        # nbgrader's Release Feedback needs the secret. Formgrader cannot list an empty time.
        files = {SECRET: secrets.token_hex(32).encode(), **work.files}
        files |= {TIMESTAMP: work.stamp.encode()} if work.stamp else {}
        self._changes.write_folder(folder, files | {RECEIPT: msgspec.json.encode(work.receipt)})

    def _amend(self, old: Work, new: Work) -> Change:
        """Stage what is newly known of work that stays."""
        if (new.receipt, new.stamp) == (old.receipt, old.stamp):
            return "unchanged"
        if new.stamp != old.stamp:
            self._changes.write(self._folder / TIMESTAMP, new.stamp)
        self._changes.write(self._folder / RECEIPT, msgspec.json.encode(new.receipt))
        place = self._course, self._task.name, self._student
        record = load_record(*place)
        if record and record.submitted == digest_of(self._folder):  # an older kind, with the time
            content = msgspec.json.encode(amend(record, submitted=work_digest(self._folder)))
            self._changes.write(record_file(*place), content)
        before, after = ((e.stamp, e.receipt.late, e.receipt.at_most) for e in (old, new))
        return "unchanged" if before == after else "timed"


def _order_by_names(old: Receipt, new: Receipt) -> float:
    """The order of two uploads, as far as their numbers or times in the download tell it."""
    if old.upload and new.upload:
        return new.upload - old.upload
    return (new.sent - old.sent).total_seconds() if old.sent and new.sent else 0
