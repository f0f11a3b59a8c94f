"""Moodle: `Kim Ash_4001_assignsubmission_file/Ex0.zip`. The times are in the grading worksheet.

This follows mod/assign in Moodle's source. 4001 is the worksheet's "Participant 4001", and holds
for this assignment only.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from kb_agent.files import InputError
from kb_agent.grading.lms.identities import PARTICIPANT, SIS, Identity, match
from kb_agent.grading.lms.system import Places, ScoreColumn, System, Upload
from kb_agent.grading.lms.tables import Row, Table, heading, number_in
from kb_agent.grading.storage.receipts import Receipt

_EXTENSION = re.compile(r"Extension granted until: *(.+?)(?= - |\n|[ -]*$)")


class Moodle(System):
    """Download all submissions, and Download grading worksheet."""

    name = "Moodle"
    gradebook = "grading worksheet"
    file_name = r"(?P<name>.+?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
    headings: ClassVar[Mapping[str, str]] = {SIS: "idnumber", "time": "lastmodifiedsubmission"}
    feedback_route = "Upload multiple feedback files in a zip, after the worksheet"
    import_advice = (
        "Upload this before the feedback files: Moodle skips a row that has changed since."
    )
    has_ceiling = True
    for_namesakes = "give the assignment's grading worksheet with --times"

    def student_and_name(self, name: str, user: str) -> tuple[str, str]:
        """The number is left out, as the next assignment has another, unless it is all there is."""
        is_anonymous = name == "Participant"
        return (f"{name}_{user}", "") if is_anonymous else (name, name)

    def account(self, upload: Upload) -> str:
        """A group's number may also be a student's."""
        return f"{upload.user} {upload.name}"

    def id_kind(self, assignment: str) -> str:
        """Another for each assignment."""
        return PARTICIPANT + assignment

    def feedback_name(self, who: Identity, assignment: str, receipt: Receipt) -> str | None:
        """As in the download. The number must follow the first underscore."""
        number, name = who.ids.get(self.id_kind(assignment)), who.name or who.id
        if found := re.fullmatch(self.file_name, receipt.source):  # it may be a group's
            number, name = found["user"] or number, found["name"]
        name = re.sub(r"[\\/_]", " ", name)
        return number and f"{name}_{number}_assignsubmission_file_feedback.html"

    def has_ids(self, table: Table) -> bool:
        """The participant's number."""
        return table.has("identifier")

    def wrote(self, table: Table) -> bool:
        """Each identifier is a word and a number."""
        at = table.place(["identifier"]) or 0
        is_worksheet = table.has(
            "fullname", "emailaddress", "status", "grade", "lastmodifiedsubmission"
        )
        return is_worksheet and any(
            re.fullmatch(r"\D+ \d+", row.cells[at].strip()) for row in table.rows
        )

    def places(self, table: Table, usual: Places) -> Places:
        """The identifier holds the participant's number."""
        return usual | {PARTICIPANT: table.place(["identifier"])}

    def identity(self, who: Identity, assignment: str) -> Identity | None:
        """Of "Participant 4001", only the number counts."""
        keys = dict(who.keys)
        if identifier := keys.pop(PARTICIPANT, ""):
            keys[self.id_kind(assignment)] = re.sub(r"^\D+", "", identifier)
        return super().identity(replace(who, keys=keys), assignment)

    def is_locked(self, table: Table, row: Row) -> bool:
        """A grade that was overridden or locked in the course's gradebook."""
        at = table.place(["gradecanbechanged"])
        return at is not None and heading(row.cells[at]) == "no"

    def due_dates(self, table: Table, row: Row) -> list[str]:
        """An override has a column, and an extension is one of the parts of the status."""
        status, due = table.place(["status"]), table.place(["duedate"])
        granted = status is not None and _EXTENSION.search(row.cells[status])
        return [*([granted[1]] if granted else []), *([] if due is None else [row.cells[due]])]

    def is_imported_as_is(self, title: str) -> bool:
        """A comment that differs at all replaces the one in Moodle."""
        return heading(title) == "feedbackcomments"

    def goes_back(self, title: str) -> bool:
        """A worksheet is of one assignment, and goes back whole."""
        return True

    def check_assignment(
        self, rows: list[Identity], people: list[Identity], assignment: str
    ) -> None:
        """A worksheet does not name its assignment, but numbers students as its download did."""
        kind = self.id_kind(assignment)
        by_number = {row.keys.get(kind): row for row in rows}
        numbered = [who for who in people if kind in who.ids]
        same = [
            who
            for who in numbered
            if (row := by_number.get(who.ids[kind]))
            and match([row], {who.id: Identity(who.id, who.name, who.ids)}).students
        ]
        if 2 * len(same) < len(numbered):
            raise InputError(
                f"these are not the participants who handed in {assignment}: is this its worksheet?"
            )

    def score_column(self, table: Table, name: str) -> ScoreColumn:
        """There is only one."""
        at, most = table.place(["grade"]), table.place(["maximumgrade"])
        if at is None or table.has("scale"):
            raise InputError("this worksheet has no column for a grade in points", table.file)
        points = (number_in(row.cells[most]) for row in table.rows if most is not None)
        return ScoreColumn(at, next(points, None))
