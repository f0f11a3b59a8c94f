"""Who each row speaks of, in a plain class list or in a system's gradebook."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from os import PathLike
from typing import NamedTuple

from kb_agent.files import InputError, Limit, excerpt
from kb_agent.grading.lms import SYSTEMS
from kb_agent.grading.lms.identities import EMAIL, LISTED, LMS, LOGIN, PARTICIPANT, SIS, Identity
from kb_agent.grading.lms.system import System
from kb_agent.grading.lms.tables import Row, Table, heading
from kb_agent.grading.storage.times import days_come_first, parse_time

CLASS_SIZE = Limit("a class list's length", 20_000, "rows")

_PLAIN_HEADINGS = {
    LISTED: "id studentid userid studentnumber studentno",
    LOGIN: "username login loginid netid githubusername",
    SIS: "sisid",
    LMS: "lmsuserid",
    EMAIL: "email emailaddress mail",
    PARTICIPANT: "",
    "name": "fullname name studentname legalname displayname",
    "first": "firstname first givenname givennames forename forenames",
    "last": "lastname last surname familyname",
    "group": "group groupname team teamname",
    "time": "submittedat submitted submissiontime submissiondate datesubmitted submittedon "
    "timestamp time datetime date when",
}
_HEADINGS = {  # by what the column holds, the most telling first
    part: " ".join([*(system.headings.get(part, "") for system in SYSTEMS[::-1]), plain]).split()
    for part, plain in _PLAIN_HEADINGS.items()
}
_KINDS = (LISTED, LOGIN, SIS, LMS, EMAIL, PARTICIPANT)
_ABOUT_A_PERSON = (*_KINDS, "name", "first", "last", "group")
_NO_GROUP = ("", "none", "na", "nogroup", "defaultgroup")
_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE)!)")
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)


class Listed(NamedTuple):
    """A student's row."""

    row: Row
    who: Identity
    first_name: str
    last_name: str
    group: str


@dataclass
class ClassList:
    """A table with a row for each student."""

    table: Table
    system: System | None  # unless it is a plain list
    students: list[Listed]
    has_groups: bool

    @classmethod
    def read(
        cls, file: str | PathLike[str], assignment: str = "", system: System | None = None
    ) -> "ClassList":
        """`assignment` is the one that participants' numbers hold for, if that is known."""
        cause = f"this is not a gradebook from {system}" if system else "this is not a class list"
        cause += ": no row has headings such as id, username, email or name"
        about_people = {name for part in _ABOUT_A_PERSON for name in _HEADINGS[part]}
        about_people |= {"student", "identifier"}
        table = Table.read(file, lambda names: len(names & about_people), cause)
        CLASS_SIZE.check(len(table.rows), file)
        system = _system(table, system)
        places = {part: table.place(_HEADINGS[part]) for part in _ABOUT_A_PERSON}
        places["first"] = _name_part(table, "first") if places["first"] is None else places["first"]
        places["last"] = _name_part(table, "last") if places["last"] is None else places["last"]
        for at in (table.place(["student"]), None if system else table.place(["identifier"])):
            part = LISTED if system is None and _holds_ids(table, at) else "name"
            if at is not None and not any(_cell(row, places[part]) for row in table.rows):
                places[part] = at  # these two may hold either
        if system:
            places = system.places(table, places)
        students = []
        for row in table.rows:
            facts = {part: _cell(row, at) for part, at in places.items()}
            if listed := _listed(table, row, facts, system, assignment):
                students.append(listed)
            elif system is None:
                raise InputError("this row has no id, email address or name", file, row.line)
        return cls(table, system, students, places["group"] is not None)

    def times(self, zone: tzinfo) -> list[datetime | None]:
        """When each of `students` handed in, if they did."""
        if (at := self.table.place(_HEADINGS["time"])) is None:
            cause = "no column has the times; call it 'submitted', or give the system's own table"
            raise InputError(cause, self.table.file)
        texts = [each.row.cells[at].strip() for each in self.students]
        times, day_first = [], days_come_first(texts)
        for each, text in zip(self.students, texts, strict=True):
            try:
                absent = heading(text) in ("", "na", "none")
                times.append(None if absent else parse_time(text, zone, day_first=day_first))
            except InputError as error:
                raise InputError(error.cause, self.table.file, each.row.line) from None
        return times

    def due_dates(self, zone: tzinfo) -> dict[int, datetime]:
        """The due dates that a system's table gives to single students, by their row's line."""
        found: dict[int, datetime] = {}
        for row in (each.row for each in self.students):
            texts = self.system.due_dates(self.table, row) if self.system else []
            try:
                if dates := [parse_time(text, zone) for text in texts if heading(text)]:
                    found[row.line] = max(dates)
            except InputError as error:
                raise InputError(error.cause, self.table.file, row.line) from None
        return found


def _system(table: Table, expected: System | None) -> System | None:
    """The system that wrote the table. One that is expected needs only its ids to be there."""
    found = next((each for each in SYSTEMS if each.has_ids(table) and each.wrote(table)), None)
    if expected and (found not in (None, expected) or not expected.has_ids(table)):
        seen = f"it looks like {found}'s" if found else "it lacks that system's columns of ids"
        raise InputError(f"this is not a gradebook from {expected}: {seen}", table.file)
    return expected or found


def _name_part(table: Table, part: str) -> int | None:
    """The column of a registrar's own heading, such as "Student Last" or "Legal First Name"."""
    form = rf"(student|legal|preferred|primary)*(name)?{part}(name)?((and)?middle(name)?)?"
    return next((at for at, t in enumerate(table.header) if re.fullmatch(form, heading(t))), None)


def _holds_ids(table: Table, at: int | None) -> bool:
    """Whether a column has mostly single words, and so holds ids and not names."""
    names = sum(bool(re.search("[ ,]", _cell(row, at))) for row in table.rows)
    return at is not None and 2 * names < len(table.rows)


def _cell(row: Row, at: int | None) -> str:
    text = "" if at is None else " ".join(row.cells[at].split())
    if re.fullmatch(r"\d{1,3}([,. '’])\d{3}(\1\d{3})*", text):  # an id, formatted as a number
        return re.sub(r"\D", "", text)
    return re.sub(r"""^="(.*)"$|^'(?=[0-9=+@-])(.*)""", r"\1\2", text)  # Excel's marks of text


def _listed(
    table: Table, row: Row, facts: dict[str, str], system: System | None, assignment: str
) -> Listed | None:
    """The student in a row, unless it is one of the rows that hold no student."""
    keys = {kind: facts[kind].removeprefix("#") for kind in _KINDS}  # a mark of text, like '
    keys = {
        kind: value
        for kind, value in keys.items()
        if heading(value) not in ("", "na") and value != "NaN"
    }
    if errors := [facts[part] for part in (*_KINDS, "group") if _ERROR.fullmatch(facts[part])]:
        raise InputError(f"this row has the spreadsheet error {errors[0]}", table.file, row.line)
    for kind in [kind for kind, value in keys.items() if _ROUNDED.fullmatch(value)]:
        if kind == LISTED or len(keys) == 1:
            cause = f"a spreadsheet has rounded the id {excerpt(keys[kind])}; export it again"
            raise InputError(cause, table.file, row.line)
        del keys[kind]
    first, last = facts["first"], facts["last"]
    if not (first or last) and facts["name"]:
        last, comma, first = map(str.strip, facts["name"].partition(","))
        if not comma:
            first, _, last = facts["name"].rpartition(" ")
    name = f"{first} {last}".strip()
    who = Identity(keys.get(LISTED, ""), name, keys)
    student = system.identity(who, assignment) if system else who if keys or name else None
    group = "" if heading(facts["group"]) in _NO_GROUP else facts["group"]
    return Listed(row, student, first, last, group) if student else None
