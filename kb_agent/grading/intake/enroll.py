"""`course roster`: a class list joins the students who are there, and adds the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike

from kb_agent.files import InputError, excerpt
from kb_agent.grading.course import Course
from kb_agent.grading.lms.class_lists import ClassList, Listed
from kb_agent.grading.lms.identities import (
    EMAIL,
    LISTED,
    LMS,
    LOGIN,
    SIS,
    differ,
    key,
    match,
    safe_id,
)
from kb_agent.grading.roster import EVERY_ASSIGNMENT, Roster
from kb_agent.grading.storage.transaction import transaction


@dataclass
class Enrolled:
    """What a class list did to the course."""

    system: str | None  # that wrote the list
    encoding: str
    added: list[str] = field(default_factory=list)
    joined: dict[str, str] = field(default_factory=dict)  # a known student, and their row's name
    unlisted: list[str] = field(default_factory=list)  # students with work, whom no list has had
    left: list[str] = field(default_factory=list)  # an earlier list had them, and this has not
    dropped: list[str] = field(default_factory=list)  # this has them, but they were dropped
    nameless: bool = False  # it gave nobody's name, and some are still without one
    groups: dict[str, list[str]] = field(default_factory=dict)
    individual: list[str] = field(default_factory=list)  # assignments that the groups leave alone


def import_roster(
    course: Course, file: str | PathLike[str], assignments: Iterable[str] = ()
) -> Enrolled:
    """Take in a class list or a system's gradebook. Nobody is renamed, and no work moves.

    Its groups hold for `assignments`. By default they hold for all that have no work yet.
    """
    names = [course.assignment_called(name) for name in assignments]
    listing = ClassList.read(file)
    rows = _distinct(listing)
    with course.lock(), course.gradebook() as book:
        roster, done = (
            Roster(course, book),
            Enrolled(listing.system.name if listing.system else None, listing.table.encoding),
        )
        with transaction(course.root, book) as changes:
            known, students = _known(roster, rows, file), []
            for at, each in enumerate(rows):
                if at in known:
                    done.joined[student := known[at]] = str(each.who)
                else:
                    done.added.append(student := roster.add(*_wishes(each)))
                roster.learn(
                    student, each.who, first_name=each.first_name, last_name=each.last_name
                )
                students.append(student)
            if listing.has_groups:
                groups = {s: each.group for s, each in zip(students, rows, strict=True)}
                _set_groups(course, roster, groups, names, done)
            roster.save(changes)
        grouped = {
            s for name in course.assignments() for g in roster.groups(name).values() for s in g
        }
        present = {s for s in roster.identities() if not roster.is_dropped(s)}
        strangers = {s for s in present if roster.has_work(s) and not roster.is_listed(s)}
        done.unlisted, done.dropped = sorted(strangers - grouped), sorted(set(students) - present)
        has_names = any(each.who.name for each in rows)
        done.nameless = not has_names and not all(roster.identity(s).name for s in students)
        if has_names or not listing.has_groups:  # a list of groups need not have everyone
            done.left = sorted(filter(roster.is_listed, present - set(students)))
    return done


def change_roster(
    course: Course,
    *,
    drop: Iterable[str] = (),
    restore: Iterable[str] = (),
    join: tuple[str, str] | None = None,
) -> list[str]:
    """Drop students, make two entries one, or undo either; and say what was done.

    No work or mark is deleted. Of two entries that are joined, the first is the one that stays.
    """
    done = []
    with course.lock(), course.gradebook() as book, transaction(course.root, book) as changes:
        roster = Roster(course, book)
        for student in map(roster.called, drop):
            roster.drop(student)
            done.append(f"{student} is dropped. Their work and marks are kept.")
        for name in restore:
            student = name if name in roster.people else roster.called(name)
            if student in roster.identities() and not roster.is_dropped(student):
                raise InputError(f"{student} was neither dropped nor joined to another")
            roster.restore(student)
            done.append(f"{student} is a student of the course again.")
        if join:
            student, twin = map(roster.called, join)
            if student == twin:
                raise InputError(f"{' and '.join(map(excerpt, join))} are one student already")
            roster.join(student, twin)
            done.append(f"{twin} is now {student}, whose work is that of both.")
        roster.save(changes)
    return done


def _distinct(listing: ClassList) -> list[Listed]:
    """The rows, less those that only repeat another, as for a student in two sections."""
    file, rows = listing.table.file, []
    seen: dict[tuple[str, str], Listed] = {}
    for each in listing.students:
        if each.who.id != safe_id(each.who.id):
            cause = f"the id {excerpt(each.who.id)} cannot be the name of a folder"
            raise InputError(cause, file, each.row.line)
        keys = {kind: value for kind, value in each.who.keys.items() if kind != EMAIL}
        for kind, value in (keys or each.who.keys or {"name": each.who.name}).items():
            if (first := seen.setdefault((kind, key(value)), each)) is each:
                continue
            if first[1:] == each[1:] and kind != "name":
                break
            cause = f"{excerpt(value)} is also on line {first.row.line}, and the rows differ"
            if kind == "name":
                cause = f"{excerpt(value)} is also on line {first.row.line}; add a column of ids"
            raise InputError(cause, file, each.row.line)
        else:
            rows.append(each)
    if not rows:
        raise InputError("this list has no students", file)
    return rows


def _known(roster: Roster, rows: list[Listed], file: str | PathLike[str]) -> dict[int, str]:
    """Whom each row speaks of. Two entries for one person become one, if one has no work."""
    people, claims = roster.identities(), [each.who for each in rows]
    known, ambiguous = match(claims, people)
    for at, students in ambiguous.items():
        cause = (
            f"cannot tell whether {excerpt(str(claims[at]))} is {' or '.join(students)}; "
            "first give a list whose id column has the right one, beside the login or email"
        )
        raise InputError(cause, file, rows[at].row.line)
    others = {student: people[student] for student in people.keys() - known.values()}
    for at, twin in match(claims, others).students.items():
        if at in known and not differ(people[known[at]], people[twin]):
            keep, drop = sorted((known[at], twin), key=lambda s: not roster.has_work(s))
            if roster.has_work(keep) and not roster.has_work(drop) and not roster.is_listed(keep):
                roster.absorb(keep, drop)
                known[at] = keep
    return known


def _wishes(each: Listed) -> list[str]:
    """The ids that a new student might get, best first."""
    keys, name = each.who.keys, each.who.name.replace(" ", "_")
    email = keys.get(EMAIL, "")
    wishes = [keys.get(LISTED), keys.get(LOGIN), email.partition("@")[0], email, keys.get(SIS)]
    wishes += [f"{name}_{keys[LMS]}".lstrip("_") if LMS in keys else name]
    return [*filter(None, wishes), *(f"{name or 'Participant'}_{v}" for v in keys.values())]


def _set_groups(
    course: Course, roster: Roster, groups: dict[str, str], names: list[str], done: Enrolled
) -> None:
    """New groups must not rewrite the scores of an assignment that is past."""
    spelled: dict[str, str] = {}
    groups = {s: spelled.setdefault(key(group), group) for s, group in groups.items()}
    for student, group in groups.items():
        if group:
            done.groups.setdefault(group, []).append(student)
    for name in () if names else course.assignments():
        before = {student: roster.group_of(student, name) for student in groups}
        if course.submitters(name) and any(key(before[s]) != key(groups[s]) for s in groups):
            done.individual.append(name)
            for student, group in before.items():
                roster.set_group(student, name, group)
    for student, group in groups.items():
        for name in names or [EVERY_ASSIGNMENT]:
            roster.set_group(student, name, group)
