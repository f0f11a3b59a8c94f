"""Gives a download's files to students of the roster, or refuses where two could become one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.intake.arranging import layers
from kb_agent.grading.lms.class_lists import ClassList
from kb_agent.grading.lms.identities import Identity, differ, match
from kb_agent.grading.lms.system import Upload
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.times import days_come_first, parse_time


@dataclass
class Submitter:
    """Somebody who has files in a download."""

    who: Identity
    uploads: list[Upload]
    student: str = ""  # in the gradebook
    is_group: bool = False  # the files bear a group's name, and `student` is one of its members
    warning: str = ""  # something that the instructor should look into

    def __str__(self) -> str:
        return excerpt(self.uploads[0].source.partition("/")[0], 80)

    def attempts(self, zone: tzinfo) -> list[tuple[list[Upload], datetime | None]]:
        """The files that came together, and when, oldest first."""
        texts = {each.time for each in self.uploads} - {""}
        try:
            times = {t: parse_time(t, zone, day_first=days_come_first(texts)) for t in texts}
        except InputError as error:
            if len({each.time for each in self.uploads}) > 1:
                cause = f"cannot tell which attempt is the last: {error.cause}"
                raise InputError(cause, self.uploads[0].source) from None
            self.warning, times = f"its time is not known: {error.cause}", {}
        together = defaultdict(list)
        for each in self.uploads:
            time = times.get(each.time)
            together[time.timestamp() if time else 0, each.late].append(each)
        return [
            (layer, times.get(layer[0].time))
            for _, uploads in sorted(together.items())
            for layer in layers(uploads)
        ]


def submitters_of(uploads: list[Upload], assignment: str) -> list[Submitter]:
    """The files, by submitter. Receipts, which hold no work, are left out."""
    found: dict[tuple[str, str], Submitter] = {}
    for each in sorted(uploads, key=lambda each: -each.number):  # the latest name is the student's
        if not each.entry.path:
            continue
        if system := each.system:
            who = Identity(
                "", each.name, {system.id_kind(assignment): each.user} if each.user else {}
            )
            account = system.name, system.account(each)
        else:
            who, account = Identity(each.student, each.name), ("", each.student.casefold())
        found.setdefault(account, Submitter(who, [])).uploads.append(each)
    return sorted(found.values(), key=lambda submitter: submitter.uploads[0].source)


def complete(submitters: list[Submitter], table: ClassList) -> None:
    """A system's own table may tie the number in a file's name to other ids."""
    rows = {pair: each.who for each in table.students for pair in each.who.keys.items()}
    for submitter in submitters:
        for pair in submitter.who.keys.items() if table.system else ():
            if (row := rows.get(pair)) and match([submitter.who], {"row": row}).students:
                submitter.who = replace(row, name=submitter.who.name or row.name)


def identify(
    submitters: list[Submitter],
    roster: Roster,
    assignment: str,
    handed: set[str],
    new_students: bool,
) -> None:
    """Set each one's student, and enroll those who are new. `handed` have handed in before."""
    people, groups = roster.identities(), roster.groups(assignment)
    known, ambiguous = match([submitter.who for submitter in submitters], people)
    for at, submitter in enumerate(submitters):
        group, own = roster.group_named(submitter.who, groups), submitter.uploads[0].student
        fits_own = own in people and not differ(submitter.who, people[own])
        if at in known:
            submitter.student = known[at]
            submitter.is_group = bool(group) and roster.is_listed(submitter.student)
        elif group and (free := [s for s in groups[group] if s not in known.values()]):
            known[at] = submitter.student = min(free, key=lambda member: member not in handed)
            submitter.is_group = True
        elif any(roster.is_listed(s) or s in handed for s in ambiguous.get(at, ())):
            raise InputError(_why_ambiguous(submitter, ambiguous[at], submitters, known, ambiguous))
        elif fits_own and at not in ambiguous and own not in known.values():
            known[at] = submitter.student = own  # entered by hand, under the id that we would give
    strangers = [submitter for submitter in submitters if not submitter.student]
    if any(map(roster.is_listed, people)) and not new_students:
        if 2 * len(strangers) > len(submitters):
            cause = (
                f"{len(strangers)} of the {len(submitters)} names here match nobody on the roster "
                f"({first_few([str(each) for each in strangers], 3)}); give `course roster` the "
                "system's own gradebook, say with --pattern how to read the names, or take them "
                "as they are with --new-students"
            )
            raise InputError(cause)
        for submitter in strangers:
            submitter.warning = "this student is not on the roster"
    names = Counter(submitter.uploads[0].student.casefold() for submitter in strangers)
    for submitter in strangers:
        first = submitter.uploads[0]
        numbered = f"{first.student}_{first.user}" if first.user else first.student
        namesake = names[first.student.casefold()] > 1
        submitter.student = roster.add(numbered if namesake else first.student, numbered)
    for submitter in submitters:
        if roster.is_dropped(submitter.student) and not submitter.is_group:
            submitter.warning = "this student was dropped, so the work is kept but not graded"
        if not submitter.is_group:
            roster.learn(submitter.student, submitter.who)


def _why_ambiguous(
    submitter: Submitter,
    students: list[str],
    submitters: list[Submitter],
    known: dict[int, str],
    ambiguous: dict[int, list[str]],
) -> str:
    if len(students) > 1:
        problem = f"{submitter} may be from {' or '.join(students)}"
    else:
        rivals = [
            s for at, s in enumerate(submitters) if students in ([known.get(at)], ambiguous.get(at))
        ]
        problem = f"{first_few([str(rival) for rival in rivals])} may each be from {students[0]}"
    if system := submitter.uploads[0].system:
        return f"{problem}; {system.for_namesakes}"
    return f"{problem}; name each file by its student's id, and collect one student's at a time"
