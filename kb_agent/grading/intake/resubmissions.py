"""What a later upload makes of the work that is there, in the same download or in another.

An upload that changes no answer is no new attempt, and keeps the earlier one's time. Blank work
never displaces answered work, and what an upload lacks stays as it was.
"""

import contextlib
from dataclasses import dataclass, replace
from datetime import UTC
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace as amend

from kb_agent.files import InputError, excerpt
from kb_agent.grading.attempts import Substance, files_in_use, is_answered
from kb_agent.grading.digests import EXCHANGE_FILES
from kb_agent.grading.intake.arranging import clash_in
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.storage.archives import Files, list_folder, unpack
from kb_agent.grading.storage.receipts import TIMESTAMP, Receipt, receipt_in, stamp_in
from kb_agent.grading.storage.times import parse_time
from kb_agent.notebook.matching.match_files import Choice, choose, is_notebook


@dataclass(frozen=True)
class Work:
    """A submission's files and what is known of them."""

    task: Assignment
    files: Files
    receipt: Receipt
    stamp: str  # the text of its timestamp.txt. It is a person's if the receipt has another

    @classmethod
    def read(cls, task: Assignment, folder: Path) -> "Work":
        """What is in submitted/. Files that cannot be read are as good as none."""
        files: Files = {}
        with contextlib.suppress(InputError):
            files = unpack(e for e in list_folder(folder) if e.path not in EXCHANGE_FILES)
        return cls(task, files, receipt_in(folder), stamp_in(folder))

    @cached_property
    def choice(self) -> Choice:
        """Its notebooks."""
        return choose(self.task.masters, self.files)

    @cached_property
    def substance(self) -> Substance:
        """What the student wrote."""
        files = {name: data for name, data in self.files.items() if name not in EXCHANGE_FILES}
        return Substance.of(self.choice, files, self.task.support)

    @property
    def is_damaged(self) -> bool:
        """Whether some of it cannot be read, so that nobody can say what it answers."""
        return bool(self.receipt.refused or self.choice.damaged)

    def answered(self) -> dict[str, str]:
        """The files of the notebooks that hold any work, by their masters' names."""
        choice = self.choice
        return {name: choice.files[name] for name, a in choice.answers.items() if is_answered(a)}

    def helpers(self) -> list[str]:
        """The student's other files that the notebooks may use."""
        ours = {*self.task.support, *EXCHANGE_FILES}
        return [name for name in files_in_use(self.choice, self.files) if name not in ours]


def follow(attempts: list[Work], upload: Work) -> list[Work]:
    """A student's attempts, oldest first, after one more upload."""
    if not attempts or upload.is_damaged:  # never older work in place of newer
        return [*attempts, _sealed(upload)]
    *older, last = attempts
    whole = _completed(upload, last)
    is_empty = not upload.answered() and not upload.helpers()
    if last.receipt.refused:
        return [*older, _resent(last, upload)] if is_empty else [*attempts, _sealed(upload)]
    if whole.substance.text in (last.substance.text, last.receipt.text):
        return [*older, _resent(last, upload)]
    if whole.substance.answers == last.substance.answers:  # only the prose around them differs
        resent = _resent(last, upload)
        receipt = amend(resent.receipt, work=upload.receipt.work, notes=whole.receipt.notes)
        return [*attempts, _sealed(replace(resent, files=whole.files, receipt=receipt))]
    return [*attempts, _sealed(whole)]


def retimed(work: Work, stamp: str, *, is_correction: bool, force: bool) -> tuple[Work, str]:
    """Work that stays, with a time that was given for it; and why not, if it is not taken.

    A system's time is that of the last upload. A person's own table `is_correction`.
    """
    receipt, there = work.receipt, work.stamp
    if there not in ("", receipt.stamp, stamp) and not force:
        return work, f"its own {TIMESTAMP}, {excerpt(there)}, stays; --force replaces it"
    is_exact = bool(there) and not receipt.at_most
    was_on_time = not there and receipt.resent and receipt.reply_name and not receipt.late
    is_later = was_on_time or (is_exact and _is_before(there, stamp))
    if is_later and not force and (receipt.resent or not is_correction):
        return work, f"{stamp} is when a later upload came, so the time stays; --force changes it"
    at_most = receipt.resent and not (is_exact or is_correction or force)
    if at_most and there and _is_before(there, stamp):
        return work, ""
    return replace(work, receipt=amend(receipt, stamp=stamp, at_most=at_most), stamp=stamp), ""


def _completed(upload: Work, last: Work) -> Work:
    """An upload, with the answered notebooks and the helpers of the last that it does not have."""
    new, taken = upload.answered(), {name.casefold() for name in upload.files}
    kept = {f"{n}.ipynb": last.files[file] for n, file in last.answered().items() if n not in new}
    if len(new) + len(kept) < len(upload.task.masters):
        blank = {f"{n}.ipynb": file for n, file in last.choice.files.items()}
        damaged = {file: file for file in last.choice.damaged}
        lacking = {n: f for n, f in (blank | damaged).items() if n.casefold() not in taken}
        kept = {name: last.files[file] for name, file in lacking.items()} | kept
    used = {*last.helpers(), *_documents_named(upload, last)}
    kept |= {name: last.files[name] for name in sorted(used) if name.casefold() not in taken}
    if not kept or clash_in(upload.files | kept):
        return upload
    notes = [*upload.receipt.notes, *(f"{name} is from an earlier upload" for name in kept)]
    return replace(upload, files=upload.files | kept, receipt=amend(upload.receipt, notes=notes))


def _documents_named(upload: Work, last: Work) -> list[str]:
    """The files that came first, such as a picture, for a notebook that came after them."""
    others = {name: data for name, data in last.files.items() if not is_notebook(name)}
    return [name for name in files_in_use(upload.choice, others) if name not in EXCHANGE_FILES]


def _resent(last: Work, upload: Work) -> Work:
    """The last attempt, which knows that a later upload has been seen."""
    old, new = last.receipt, upload.receipt
    is_known = old.reply_name or last.stamp
    receipt = amend(
        old,
        resent=True,
        first_upload=old.first_upload or old.upload,
        late=old.late if is_known else new.late,
        reply_name=new.reply_name or old.reply_name,
        source=new.source or old.source,
        sent=new.sent or old.sent,
        packed=new.packed or old.packed,
    )
    work = replace(last, receipt=receipt)
    return (
        retimed(work, upload.stamp, is_correction=False, force=False)[0] if upload.stamp else work
    )


def _sealed(work: Work) -> Work:
    """Its receipt keeps what it said as it came, for the instructor may repair it."""
    return replace(work, receipt=amend(work.receipt, text=work.substance.text))


def _is_before(one: str, other: str) -> bool:
    try:
        return parse_time(one, UTC) < parse_time(other, UTC)
    except InputError:
        return False
