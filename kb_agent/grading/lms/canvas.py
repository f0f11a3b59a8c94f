"""Canvas: `ashkim_LATE_101_9001_Ex0.zip` is upload 9001, by user 101. It gives no times.

This follows lib/content_zipper.rb and lib/gradebook_exporter.rb in Canvas's source. The name is
the sortable name in lower case, without spaces or punctuation. Re-Upload Submissions finds the
student from the first two numbers in a file's name, which it cannot do for anonymous downloads.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar

from kb_agent.grading.lms.identities import LISTED, LMS, LOGIN, SIS, Identity
from kb_agent.grading.lms.system import Places, ScoreColumn, System, Upload
from kb_agent.grading.lms.tables import Row, Table, heading, number_in
from kb_agent.grading.storage.receipts import Receipt


class Canvas(System):
    """Download Submissions, and Grades > Export."""

    name = "Canvas"
    # A group's name may end in a small number, as in team_1_5101_9001_Ex0.zip. A text entry or a
    # link is a page, with no upload's number.
    file_name = (
        r"(?:(?P<name>.*?(?:_\d\d?(?=(?:_[1-9]\d{2,19}){2}_))?)_)??"
        r"(?P<late>LATE_|late_)?(?P<user>anon_[A-Za-z0-9]+|[1-9]\d{0,19})_"
        r"(?:(?P<number>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<file>.+)"
    )
    headings: ClassVar[Mapping[str, str]] = {
        LOGIN: "sisloginid",
        SIS: "sisuserid",
        LMS: "canvasuserid canvasid",
    }
    who_headings = (
        "student lastname firstname id sisuserid sisloginid integrationid rootaccount section"
    )
    score_heading = (
        r"(?!notes$|.*(current|final|override) (score|points|grade|status)$)"
        r"(?P<title>.+?)( \(\d+\))?"
    )
    excused = "EX"
    feedback_route = "Re-Upload Submissions"

    def is_unmistakable(self, upload: Upload) -> bool:
        """ada_12_25_work.ipynb has the same form, but real uploads have higher numbers."""
        return upload.number > 99

    def read_together(
        self, uploads: list[Upload], titles: list[str], knows: Callable[[str], bool]
    ) -> list[Upload]:
        """A number that goes with several names is a date, say, and nobody's id."""
        names = Counter(user for user, _ in {(each.user, each.name) for each in uploads})
        return [
            each._replace(user=None, system=None, name="") if names[each.user] > 1 else each
            for each in uploads
        ]

    def reply_name(self, upload: Upload) -> str | None:
        """The name, the user's number and the upload's."""
        return f"{upload.student}_{upload.number}" if upload.number else None

    def feedback_name(self, who: Identity, assignment: str, receipt: Receipt) -> str | None:
        """The upload's own beginning."""
        return receipt.reply_name and f"{Path(receipt.reply_name).name}_feedback.html"

    def has_ids(self, table: Table) -> bool:
        """An id, and a name in one column or two."""
        return table.has("id", "sisloginid", "sisuserid") and table.has("student", "lastname")

    def wrote(self, table: Table) -> bool:
        """Its other ids, an assignment's number in brackets, or the row of points."""
        numbered = any(re.search(r"\(\d+\)", title) for title in table.header)
        return table.has("sisloginid", "sisuserid") or numbered or _points(table) is not None

    def places(self, table: Table, usual: Places) -> Places:
        """ID is the number in a file's name."""
        return usual | {LMS: table.place(["id"]), LISTED: None}

    def identity(self, who: Identity, assignment: str) -> Identity | None:
        """Student View adds a Test Student, who has no number at the institution."""
        is_test = who.name == "Test Student" and SIS not in who.keys
        return None if is_test else super().identity(who, assignment)

    def score_column(self, table: Table, name: str) -> ScoreColumn:
        """The points are in a row of their own."""
        at, points = super().score_column(table, name).at, _points(table)
        return ScoreColumn(at, number_in(points.cells[at]) if points else None)


def _points(table: Table) -> Row | None:
    return next((r for r in table.rows[:3] if "pointspossible" in map(heading, r.cells)), None)
