"""Who is in the class, what each system calls them, and who works with whom.

The students are the rows of nbgrader's Student table. What that table has no column for is in the
course's roster.json: other ids, groups, and the extensions of students who have no submission yet.

>>> people = {"kash": Identity("kash", "Kim Ash"), "lbirch": Identity("lbirch", "Lee Birch")}
>>> match([Identity(name="birchlee", keys={LMS: "102"})], people).students
{0: 'lbirch'}
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from difflib import get_close_matches
from itertools import count
from typing import NamedTuple

import msgspec
from nbgrader.api import Gradebook, Student, SubmittedAssignment
from sqlalchemy import delete, insert, select, update

from kb_agent.files import InputError, excerpt, read_bytes
from kb_agent.grading.course import Course
from kb_agent.grading.gradebook import Person
from kb_agent.grading.lms.identities import (
    EMAIL,
    LMS,
    LOGIN,
    PARTICIPANT,
    Identity,
    differ,
    is_tied_by_id,
    key,
    letters,
    match,
    safe_id,
    spellings,
)
from kb_agent.grading.storage.transaction import Transaction

ROSTER_FILE = "roster.json"
EVERY_ASSIGNMENT = "*"


class _Extra(msgspec.Struct, omit_defaults=True):
    listed: bool = False  # on a class list, and not only seen in a download
    name: str = ""  # as a download gave it
    keys: dict[str, str] = {}
    guessed: list[str] = []  # the kinds of id that only a name ties to the student
    enrolled: bool = False  # by us, so if the gradebook lacks the student, a person removed them
    dropped: bool = False
    same_as: str = ""  # the entry that this one was joined to
    groups: dict[str, str] = {}  # by assignment
    extensions: dict[str, datetime] = {}  # by assignment


class Team(NamedTuple):
    """Those who share one score: a group, or one student."""

    name: str  # empty for one who works alone
    members: list[str]
    entries: list[str]  # under which their work may lie: joined and dropped ones too


class Roster:
    """The class. Changes last once `save` is called, and its transaction commits the gradebook."""

    def __init__(self, course: Course, book: Gradebook) -> None:
        self._course, self._db, self._file = course, book.db, course.root / ROSTER_FILE
        rows = self._db.execute(select(*(getattr(Student, column) for column in Person._fields)))
        self.people = {row.id: Person(*row) for row in rows}
        self._workers = set(self._db.scalars(select(SubmittedAssignment.student_id)))
        self._assignments = course.assignments()
        for assignment in self._assignments:
            self._workers.update(course.submitters(assignment))
        self._enrolled = set(self.people)
        self.people = {student: Person(student) for student in self._workers} | self.people
        self._taken = {student.casefold() for student in self.people}  # some disks ignore case
        try:
            text = read_bytes(self._file) if self._file.exists() else b"{}"
            stored = msgspec.json.decode(text, type=dict[str, _Extra])
        except msgspec.DecodeError as error:
            raise InputError(f"this file is damaged: {error}", self._file) from None
        self._extras = defaultdict(_Extra, {s: stored[s] for s in stored if s in self.people})
        self._stored = self._encoded()
        self._added: set[str] = set()
        self._joined: dict[str, list[str]] = defaultdict(list)
        self._guesses: dict[tuple[str, str], str] = {}  # whose each guessed id is taken to be
        for student, extra in sorted(self._extras.items()):
            if extra.same_as not in self.people:
                extra.same_as = ""
            elif extra.same_as:
                self._joined[extra.same_as].append(student)
            for kind, value in self.identity(student).guessed.items() if extra.guessed else ():
                self._guesses[kind, key(value)] = student
        self._notice_removals(stored)

    def _notice_removals(self, stored: Mapping[str, _Extra]) -> None:
        """`nbgrader db student remove` leaves the work behind, which must not bring anyone back."""
        removed = [
            student
            for student in self._workers - self._enrolled
            if student in stored
            or any(
                self._course.folder("autograded", a, student).is_dir() for a in self._assignments
            )
        ]
        is_lost = not self._enrolled and len(removed) > 1  # the gradebook itself, that is
        for student in removed:
            if is_lost:
                self.learn(student, Identity())
            else:
                self.drop(student)

    def identity(self, student: str) -> Identity:
        """All that is known of who a student is."""
        extra = self._extras[student]
        known = identity_of(self.people[student])
        named = self.people[student].first_name or self.people[student].last_name
        name = known.name if named else extra.name or known.name
        ids = {**extra.keys, **known.keys}
        for twin in map(self.identity, self._joined.get(student, ())):
            name, ids = name or twin.name, {**twin.ids, **ids}
        guessed = {kind: ids.pop(kind) for kind in extra.guessed if kind in ids}
        return Identity(student, name, ids, guessed, tuple(self._joined.get(student, ())))

    def identities(self) -> dict[str, Identity]:
        """The same, for everyone. An entry that was joined to another is part of that one."""
        return {s: self.identity(s) for s in self.people if not self._extras[s].same_as}

    def entries_of(self, student: str) -> list[str]:
        """A student's own entry, and any that were joined to it."""
        return [student, *self._joined.get(student, ())]

    def is_dropped(self, student: str) -> bool:
        """Whether the student has left the course."""
        return self._extras[student].dropped

    def is_surely(self, student: str, who: Identity) -> bool:
        """Whether an id, or the instructor's word, says that `who` is this student."""
        return bool(self._extras[student].same_as) or is_tied_by_id(who, self.identity(student))

    def namesakes(self, uploaders: Mapping[str, Identity]) -> dict[str, list[str]]:
        """Given who each student's work said that it was from, whose else it may be."""
        people = {s: replace(who, guessed={}) for s, who in self.identities().items()}
        claims = {student: who for student, who in uploaders.items() if student in people}
        sure, unsure = match(list(claims.values()), people)
        strangers = defaultdict(list)  # who came by a download, and so may be the one on the list
        for student in people:
            for spelling in () if self.is_listed(student) else spellings(people[student].name):
                strangers[spelling].append(student)
        found = {}
        for at, (student, who) in enumerate(claims.items()):
            others = {sure.get(at, student), *unsure.get(at, ())}
            others.update(s for spelling in spellings(who.name) for s in strangers[spelling])
            others.discard(student)
            if not others and differ(who, people[student]):
                others.add("someone else")
            if others and not self.is_surely(student, who):
                found[student] = sorted(others)
        return found

    def is_listed(self, student: str) -> bool:
        """Whether a class list has the student, be it ours or one that nbgrader imported."""
        person = self.people[student]
        return self._extras[student].listed or any((person.last_name, person.email))

    def has_work(self, student: str) -> bool:
        """Whether the student has handed in anything, for any assignment."""
        return not self._workers.isdisjoint(self.entries_of(student))

    def called(self, text: str, *, or_new: bool = False) -> str:
        """The student who has this id, login, email address or name. `or_new` may add one."""
        found = match([Identity(text)], self.identities())
        if found.students:
            return found.students[0]
        if found.ambiguous:
            raise InputError(f"{excerpt(text)} may be any of {', '.join(found.ambiguous[0])}")
        if or_new and safe_id(text):
            return self.add(text)
        names = {key(n): s for s, who in self.identities().items() for n in (who.name, s) if n}
        close = dict.fromkeys(names[each] for each in get_close_matches(key(text), names))
        if close:
            advice = f"did you mean {' or '.join(close)}?"
        elif any(map(self.is_listed, self.people)):
            advice = "`kb-agent course export` lists them"
        else:
            advice = "`kb-agent course roster` adds a class list"
        raise InputError(f"no student is called {excerpt(text)}; {advice}")

    def add(self, *wishes: str) -> str:
        """Enroll a new student under the first of these ids that is free, and give that id."""
        taken = self._taken
        ids = list(filter(None, map(safe_id, wishes))) or ["student"]
        free = next((each for each in ids if each.casefold() not in taken), None)
        student = free or next(
            each for n in count(2) if (each := f"{ids[0]}_{n}").casefold() not in taken
        )
        self.people[student] = Person(student)
        taken.add(student.casefold())
        self._added.add(student)
        self.learn(student, Identity())
        return student

    def learn(self, student: str, who: Identity, **columns: str) -> None:
        """Keep a student's ids. Giving `columns` of the gradebook marks them as on a class list."""
        extra, keys = self._extras[student], dict(who.keys)
        self._weigh(student, who, is_listed=bool(columns))
        extra.enrolled = True
        if columns:
            extra.listed = True
            columns["email"] = keys.pop(EMAIL, "")
        elif who.name:
            extra.name = who.name
        columns["lms_user_id"] = keys.pop(LMS, "")
        if extra.keys.get(PARTICIPANT) in keys.values():  # now its assignment is known
            del extra.keys[PARTICIPANT]
        extra.keys |= keys
        if student not in self._enrolled:
            self._db.execute(insert(Student).values(id=student))
            self._enrolled.add(student)
        before = self.people[student]
        if news := {
            c: value for c, value in columns.items() if value not in ("", getattr(before, c))
        }:
            self._db.execute(update(Student).filter_by(id=student).values(**news))
            self.people[student] = before._replace(**news)

    def _weigh(self, student: str, who: Identity, *, is_listed: bool) -> None:
        """Note which of a student's ids rest on a name alone, once `who` is taken to be them."""
        extra, before = self._extras[student], self.identity(student)
        is_sure = student in self._added or is_tied_by_id(who, before)
        guessed = set(extra.guessed)
        if not is_sure and not is_listed:
            guessed |= who.keys.keys() - before.keys.keys()
        else:
            if not is_sure and not self.is_listed(student):  # the ids that the downloads gave
                guessed |= before.keys.keys()
            guessed -= who.keys.keys()
            for kind, value in who.keys.items():
                if (other := self._guesses.pop((kind, key(value)), student)) != student:
                    self._forget(other, kind)
        extra.guessed = sorted(guessed)

    def _forget(self, student: str, kind: str) -> None:
        """Take back an id that was guessed to be this student's, and has proved to be another's."""
        extra = self._extras[student]
        if kind in extra.guessed:
            extra.guessed.remove(kind)
            extra.keys.pop(kind, None)
            if kind == LMS:
                self._db.execute(update(Student).filter_by(id=student).values(lms_user_id=None))
                self.people[student] = self.people[student]._replace(lms_user_id=None)

    def drop(self, student: str) -> None:
        """Leave a student out of all that follows. Their work and marks are kept."""
        self._extras[student].dropped = True

    def restore(self, student: str) -> None:
        """Undo `drop` or `join`."""
        extra = self._extras[student]
        if extra.same_as:
            self._joined[extra.same_as].remove(student)
        extra.dropped, extra.same_as = False, ""
        self.learn(student, Identity())

    def join(self, student: str, twin: str) -> None:
        """Make two entries one student. The twin's work stays where it is, and counts as theirs."""
        ours, theirs = self._extras[student], self._extras[twin]
        for entry in self.entries_of(twin):
            self._extras[entry].same_as = student
            self._joined[student].append(entry)
        self._joined.pop(twin, None)
        ours.groups, ours.listed = theirs.groups | ours.groups, ours.listed or self.is_listed(twin)

    def absorb(self, student: str, twin: str) -> None:
        """Make one of two entries for the same person. The `twin` has no work, and goes."""
        person, ours, theirs = self.people[twin], self._extras[student], self._extras[twin]
        keys = {**self.identity(twin).keys, **self.identity(student).keys}
        names = {"first_name": person.first_name or "", "last_name": person.last_name or ""}
        self.learn(student, Identity(student, keys=keys), **names)
        ours.groups = theirs.groups | ours.groups
        ours.extensions = theirs.extensions | ours.extensions
        self._db.execute(delete(Student).filter_by(id=twin))
        del self.people[twin], self._extras[twin]

    def set_group(self, student: str, assignment: str, group: str) -> None:
        """Put a student in a group, or with "" in none, for one assignment or EVERY_ASSIGNMENT."""
        self._extras[student].groups[assignment] = group

    def group_of(self, student: str, assignment: str) -> str:
        """The name of a student's group. It is empty for one who works alone."""
        groups = self._extras[student].groups
        return groups.get(assignment, groups.get(EVERY_ASSIGNMENT, ""))

    def groups(self, assignment: str) -> dict[str, list[str]]:
        """Each group's members. Work that came under a group's own name counts as a member."""
        members: dict[str, list[str]] = defaultdict(list)
        names: dict[str, str] = {}
        students = [student for student in sorted(self.people) if not self._extras[student].same_as]
        for student in students:
            if group := self.group_of(student, assignment):
                members[names.setdefault(key(group), group)].append(student)
        unlisted = [s for s in students if not (self.is_listed(s) or self.group_of(s, assignment))]
        for student in unlisted if members else ():
            if team := self.group_named(self.identity(student), members):
                members[team].append(student)
        return dict(members)

    def teams(self, assignment: str) -> list[Team]:
        """The groups, and each other student. Work by a member who has left still counts."""
        groups = self.groups(assignment)
        alone = self.identities().keys() - {s for members in groups.values() for s in members}
        teams = []
        for name, students in [*groups.items(), *(("", [student]) for student in sorted(alone))]:
            if members := [student for student in students if not self.is_dropped(student)]:
                teams.append(Team(name, members, [e for s in students for e in self.entries_of(s)]))
        return teams

    def group_named(self, who: Identity, groups: Mapping[str, list[str]]) -> str | None:
        """The group whose name stands where a student's would, alone or before a member's."""
        name = who.name or who.id or who.keys.get(LOGIN, "")
        for group, members in groups.items():
            if letters(name) == letters(group):
                return group
            if name.startswith((f"{group}-", f"{group} - ")):
                names = set().union(*(spellings(self.identity(each).name) for each in members))
                if not names or letters(name.removeprefix(group)) in names:
                    return group
        return None

    def extensions(self, student: str) -> dict[str, datetime]:
        """A student's own due dates that wait for a submission, by assignment. Change at will."""
        return self._extras[student].extensions

    def save(self, changes: Transaction) -> None:
        """Write roster.json with the rest of a transaction, if it has changed."""
        if self.is_changed():
            changes.write(self._file, msgspec.json.format(self._encoded()), private=True)

    def is_changed(self) -> bool:
        """Whether roster.json is out of date."""
        return self._encoded() != self._stored

    def _encoded(self) -> bytes:
        extras = {student: extra for student, extra in self._extras.items() if extra != _Extra()}
        return msgspec.json.encode(extras, order="sorted")


def identity_of(person: Person) -> Identity:
    """What the gradebook alone says. An id such as ashkim_101 holds a name."""
    keys = {LMS: person.lms_user_id, EMAIL: person.email}
    name = f"{person.first_name or ''} {person.last_name or ''}".strip()
    if not name and person.id.endswith(suffix := f"_{person.lms_user_id}"):
        name = person.id.removesuffix(suffix)
    return Identity(person.id, name, {kind: value for kind, value in keys.items() if value})
