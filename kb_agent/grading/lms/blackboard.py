"""Blackboard: `TITLE_kash_attempt_2030-01-30-10-00-00_Ex0.zip`, with a receipt that ends .txt."""

import contextlib
import re
from collections.abc import Callable

from kb_agent.files import InputError, clean, decode, excerpt
from kb_agent.grading.lms.identities import LISTED, LOGIN, SIS, safe_id
from kb_agent.grading.lms.system import Places, System, Upload
from kb_agent.grading.lms.tables import Table, heading

_LARGEST_RECEIPT = 100_000  # bytes


class Blackboard(System):
    """Assignment File Download, and Grade Center > Work Offline."""

    name = "Blackboard"
    file_name = r"(?P<user>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt|)"
    who_headings = "lastname firstname username studentid lastaccess availability childcourseid"
    score_heading = (
        r"(?P<title>.+?) ?(\[total pts: (?P<most>[\d.,]+)? ?(?P<shown>.*?)\])? ?(\| ?\d+)?"
    )
    for_namesakes = "take in a roster whose username column has the login in the name"

    def read_together(
        self, uploads: list[Upload], titles: list[str], knows: Callable[[str], bool]
    ) -> list[Upload]:
        """So far each `user` is TITLE_LOGIN, and both parts may hold underscores."""
        heads = sorted({each.user or "" for each in uploads})
        receipts = {each.user or "": found for each in uploads if (found := _receipt(each))}
        start = _start_of_login(heads, receipts, titles, knows)
        people = {head: receipts.get(head, (head[start:], "")) for head in heads}
        return [
            each._replace(student=safe_id(login), user=login, name=name)
            for each in uploads
            for login, name in [people[each.user or ""]]
        ]

    def id_kind(self, assignment: str) -> str:
        """The login."""
        return LOGIN

    def grade_in(self, cell: str) -> str:
        """An attempt that waits is shown in place of the grade, or with it in brackets."""
        waiting = re.fullmatch(r"(?i)\s*(?:needs grading|in progress) ?(?:\((.*)\))?\s*", cell)
        return super().grade_in((waiting[1] or "") if waiting else cell)

    def has_ids(self, table: Table) -> bool:
        """The login."""
        return table.has("username")

    def wrote(self, table: Table) -> bool:
        """An assignment's points in its heading, or headings that no other has."""
        has_points = any("[total pts" in title.casefold() for title in table.header)
        return has_points or table.has("lastaccess", "availability")

    def places(self, table: Table, usual: Places) -> Places:
        """Student ID is the institution's number."""
        return usual | {SIS: usual[LISTED], LISTED: None}


def _receipt(upload: Upload) -> tuple[str, str] | None:
    """The login and the name in a receipt, which begins `Name: Kim Ash (kash)`."""
    entry = upload.entry
    if not entry.path and entry.size < _LARGEST_RECEIPT and not entry.fault:
        data = entry.read()
        with contextlib.suppress(InputError):  # it is not text, and so no receipt
            found = re.match(r"\w+ ?: ?(.*) \((\S+)\)\s*(\n|$)", clean(decode(data)))
            if found and (upload.user or "").endswith(f"_{found[2]}"):
                return found[2], found[1]
    return None


def _start_of_login(
    heads: list[str],
    receipts: dict[str, tuple[str, str]],
    titles: list[str],
    knows: Callable[[str], bool],
) -> int:
    """After which underscore the login begins, by the receipts, the roster and then the title."""
    cuts = [at + 1 for at, letter in enumerate(heads[0]) if letter == "_"]
    cuts = [cut for cut in cuts if all(head.startswith(heads[0][:cut]) for head in heads)]
    if not cuts:
        cause = f"these names are of several assignments: {excerpt(heads[0])}, {excerpt(heads[-1])}"
        raise InputError(cause)

    def evidence(cut: int) -> tuple[int, int, bool]:
        confirmed = sum(head[cut:] == login for head, (login, _) in receipts.items())
        is_title = heading(heads[0][:cut]) in map(heading, titles)
        return confirmed, sum(knows(head[cut:]) for head in heads), is_title

    best = max(reversed(cuts), key=evidence)
    if len(heads) == 1 < len(cuts) and not any(evidence(best)):
        cause = f"cannot tell where the title ends and the login begins in {excerpt(heads[0], 80)}"
        raise InputError(f"{cause}; take in a roster first, or give --pattern")
    return best
