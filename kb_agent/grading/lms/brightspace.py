"""Brightspace: `40101-7001 - Kim Ash - Jan 30, 2030 1159 PM/Ex0.zip` is by user 40101."""

from collections.abc import Mapping
from typing import ClassVar

from kb_agent.grading.lms.identities import SIS
from kb_agent.grading.lms.system import System
from kb_agent.grading.lms.tables import Table


class Brightspace(System):
    """Download, in an assignment's submissions, and Grades > Export."""

    name = "Brightspace"
    file_name = (  # the time is in the user's own format, and so is known only by its year
        r"(?P<user>\d+)-\d+ ?- (?P<name>.+?) ?- "
        r"(?P<time>\d{4}-\d\d-\d\d[^-]*?|[^-]*\b\d{4}\b[^-]*?)(?: ?- (?P<file>.+))?"
    )
    own_files = ("index.html",)
    headings: ClassVar[Mapping[str, str]] = {SIS: "orgdefinedid"}
    who_headings = "orgdefinedid username lastname firstname email endoflineindicator"
    score_heading = r"(?P<title>.+?) points grade( ?<(.*maxpoints: ?(?P<most>[\d.,]+))?.*>)?"

    def has_ids(self, table: Table) -> bool:
        """Either of its two."""
        return table.has("orgdefinedid", "username")

    def wrote(self, table: Table) -> bool:
        """Headings that no other has."""
        return table.has("orgdefinedid", "endoflineindicator")
