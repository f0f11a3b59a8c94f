"""All that differs between systems: file names, ids, times, and the gradebook's columns."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.lms.identities import LMS, Identity, safe_id
from kb_agent.grading.lms.tables import Row, Table, heading, number_in
from kb_agent.grading.storage.archives import Entry
from kb_agent.grading.storage.receipts import Receipt

Places = dict[str, int | None]  # where a table has each kind of id, and each part of a name

_LONGEST_NAME = 400  # no file system allows as much, and the patterns backtrack


class Upload(NamedTuple):
    """A file in a download, and what its name says."""

    student: str  # an id for its student, should they be new to us; empty if it does not say
    entry: Entry  # under the name that the student gave it, which is empty for a system's receipt
    late: bool = False
    user: str | None = None  # the system's id for the student
    number: int = 0  # higher for a later upload
    system: "System | None" = None
    name: str = ""  # the student's
    time: str = ""
    source: str = ""  # its path in the download, from the part that names the student


class ScoreColumn(NamedTuple):
    """Where a gradebook holds an assignment's scores."""

    at: int
    most: float | None  # the points that the system has for the assignment


class System(ABC):
    """A learning management system. The methods here do what most of them need."""

    name: ClassVar[str]
    gradebook: ClassVar[str] = "gradebook"  # what it calls the file that takes the scores
    # A name in its download. The groups, all optional: name, user, time, late, number and file.
    file_name: ClassVar[str]
    own_files: ClassVar[tuple[str, ...]] = ()  # what a download holds besides the work
    headings: ClassVar[Mapping[str, str]] = {}  # its own for ids and times; any list may use them
    who_headings: ClassVar[str] = ""  # the columns that go back with the scores
    score_heading: ClassVar[str] = ""  # with the groups title, and perhaps most and shown
    excused: ClassVar[str] = ""  # what excuses a student, if an import can
    has_ceiling: ClassVar[bool] = False  # it skips a score above the assignment's points
    import_advice: ClassVar[str] = ""
    feedback_route: ClassVar[str] = ""  # where it takes a zip of feedback, if it does
    for_namesakes: ClassVar[str] = (
        "take in a roster whose lms_user_id column has the number in the name"
    )

    def __str__(self) -> str:
        return self.name

    # Downloads

    def read_name(self, entry: Entry) -> Upload | None:
        """What a name says, if it is one that this system gives."""
        first, slash, rest = entry.path.partition("/")
        found = len(first) <= _LONGEST_NAME and re.fullmatch(self.file_name, first, re.ASCII)
        if not found:
            return None
        facts = {part: text for part, text in found.groupdict().items() if text}
        student, name = self.student_and_name(facts.get("name", ""), facts.get("user", ""))
        return Upload(
            student=safe_id(re.sub(r",? ", "_", student)),
            entry=entry._replace(path=f"{facts.get('file', '')}{slash}{rest}".lstrip("/")),
            late="late" in facts,
            user=facts.get("user", ""),
            number=int(facts.get("number", 0)),
            system=self,
            name=name,
            time=facts.get("time", ""),
            source=entry.path,
        )

    def student_and_name(self, name: str, user: str) -> tuple[str, str]:
        """An id for a student who is new to us, and their name."""
        return f"{name}_{user}".lstrip("_"), name

    def is_unmistakable(self, upload: Upload) -> bool:
        """Whether no student would name a file like this by chance."""
        return True

    def read_together(
        self, uploads: list[Upload], titles: list[str], knows: Callable[[str], bool]
    ) -> list[Upload]:
        """The same uploads, with what can only be told from all of their names together."""
        return uploads

    def account(self, upload: Upload) -> str:
        """What one student's uploads have in common, and nobody else's."""
        return upload.user or upload.student.casefold()

    def id_kind(self, assignment: str) -> str:
        """The kind of id that a file's name holds."""
        return LMS

    def reply_name(self, upload: Upload) -> str | None:
        """How the name of a file must begin to go back to this upload. The receipt keeps it."""
        return None

    def feedback_name(self, who: Identity, assignment: str, receipt: Receipt) -> str | None:
        """The name by which it finds a feedback page's student, if the work came from it."""
        return None

    # Gradebooks

    @abstractmethod
    def has_ids(self, table: Table) -> bool:
        """Whether a table has the columns by which this system knows students."""

    @abstractmethod
    def wrote(self, table: Table) -> bool:
        """Whether a table that has those columns also has this system's own marks."""

    def places(self, table: Table, usual: Places) -> Places:
        """Where the ids are, given where they would be in a plain list."""
        return usual

    def identity(self, who: Identity, assignment: str) -> Identity | None:
        """Who a row is for, given how a plain list would be read. None if it is for nobody."""
        return who if who.keys else None

    def is_locked(self, table: Table, row: Row) -> bool:
        """Whether the system would not let this row's score change."""
        return False

    def due_dates(self, table: Table, row: Row) -> list[str]:
        """Any due dates that the row gives for its own student."""
        return []

    def grade_in(self, cell: str) -> str:
        """The grade that a cell holds, or "" if it holds none."""
        return "" if cell.strip() in ("", "-") else cell.strip()

    def is_imported_as_is(self, title: str) -> bool:
        """Whether a column of text is imported too, and so must go back to the letter."""
        return False

    def goes_back(self, title: str) -> bool:
        """Whether a column is imported with the scores. Another's scores would undo newer ones."""
        return heading(title) in self.who_headings.split()

    def check_assignment(
        self, rows: list[Identity], people: list[Identity], assignment: str
    ) -> None:
        """Refuse a gradebook that is another assignment's, if its columns would not show that."""
        return

    def score_column(self, table: Table, name: str) -> ScoreColumn:
        """The one column of this name, with or without the system's additions or a subtitle."""
        choices = {
            at: found
            for at, title in enumerate(table.header)
            if heading(title)
            and not self.goes_back(title)
            and (found := re.fullmatch(self.score_heading, _plain(title)[:500]))
        }
        words = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", _plain(name))))
        fits = [at for at, found in choices.items() if found[0] == _plain(name)]
        for pattern in (words, rf"(.*\W)?{words}(?![.,]\d)(\W.*)?"):
            fits = fits or [
                at for at, found in choices.items() if re.fullmatch(pattern, found["title"])
            ]
        if len(fits) != 1:
            titles = first_few([repr(table.header[at]) for at in fits or choices], 12) or "none"
            problem = "several columns are" if fits else "no column is"
            cause = f"{problem} called {excerpt(name)}; choose with --column from: {titles}"
            raise InputError(cause, table.file)
        facts = choices[at := fits[0]].groupdict()
        if facts.get("shown") not in (None, "", "score"):
            cause = f"{table.header[at]!r} does not hold points; set its primary display to Score"
            raise InputError(cause, table.file)
        return ScoreColumn(at, number_in(facts.get("most") or ""))


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").split()).casefold()
