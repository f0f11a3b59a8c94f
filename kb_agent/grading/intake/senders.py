"""Gives a download's files to students of the roster, or refuses where two could become one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from kb_agent.files import InputError, excerpt, first_few
from kb_agent.grading.intake.class_lists import ClassList
from kb_agent.grading.intake.identities import LMS, LOGIN, PARTICIPANT, Identity, differ, match
from kb_agent.grading.intake.lms_names import BLACKBOARD, MOODLE, Sent
from kb_agent.grading.roster import Roster
from kb_agent.grading.storage.times import days_come_first, parse_time


@dataclass
class Sender:
    """Somebody who has files in a download."""

    who: Identity
    sent: list[Sent]
    student: str = ""  # in the gradebook
    is_group: bool = False  # the files bear a group's name, and `student` is one of its members
    doubt: str = ""  # something that the instructor should look into

    def __str__(self) -> str:
        return excerpt(self.sent[0].source.partition("/")[0], 80)

    def attempts(self, zone: tzinfo) -> tuple[list[list[Sent]], datetime | None]:
        """The files of each attempt, newest first, and the time of that one."""
        by_time = defaultdict(list)
        for each in self.sent:
            by_time[each.time].append(each)
        order = days_come_first(by_time)
        try:
            times = {text: parse_time(text, zone, day_first=order) for text in by_time if text}
        except InputError as error:
            if len(by_time) > 1:
                cause = f"cannot tell which attempt is the last: {error.cause}"
                raise InputError(cause, self.sent[0].source) from None
            self.doubt, times = f"its time is not known: {error.cause}", {}
        texts = sorted(by_time, key=lambda t: times[t].timestamp() if t in times else 0)[::-1]
        return [by_time[text] for text in texts], times.get(texts[0])


def senders_of(sent: list[Sent], assignment: str) -> list[Sender]:
    """The files, by sender. Receipts, which hold no work, are left out."""
    found: dict[tuple[str, str], Sender] = {}
    for each in sorted(sent, key=lambda each: -each.upload):  # the latest name is the student's
        if each.entry.path:
            kinds = {BLACKBOARD: LOGIN, MOODLE: PARTICIPANT + assignment}
            keys = {kinds.get(each.system, LMS): each.user} if each.user else {}
            who = Identity("" if each.system else each.student, each.name, keys)
            # Moodle's number for a group may also be its number for a student.
            label = f"{each.user} {each.name}" if each.system == MOODLE else each.user
            place = each.system, label or each.student.casefold()
            found.setdefault(place, Sender(who, [])).sent.append(each)
    return sorted(found.values(), key=lambda sender: sender.sent[0].source)


def complete(senders: list[Sender], worksheet: ClassList) -> None:
    """Moodle's worksheet ties the number in a file's name to an email address."""
    rows = {v: e.who for e in worksheet.students for k, v in e.who.keys.items() if PARTICIPANT in k}
    for sender in senders:
        number = sender.sent[0].user if sender.sent[0].system == MOODLE else None
        if (row := rows.get(number or "")) and match([sender.who], {"row": row}).students:
            sender.who = replace(row, name=sender.who.name or row.name)


def identify(
    senders: list[Sender], roster: Roster, assignment: str, handed: set[str], new_students: bool
) -> None:
    """Set each sender's student, and enroll those who are new. `handed` have handed in before."""
    people, groups = roster.identities(), roster.groups(assignment)
    known, doubts = match([sender.who for sender in senders], people)
    for at, sender in enumerate(senders):
        group, own = roster.group_named(sender.who, groups), sender.sent[0].student
        fits_own = own in people and not differ(sender.who, people[own])
        if at in known:
            sender.student = known[at]
            sender.is_group = bool(group) and roster.is_listed(sender.student)
        elif group and (free := [s for s in groups[group] if s not in known.values()]):
            known[at] = sender.student = min(free, key=lambda member: member not in handed)
            sender.is_group = True
        elif any(roster.is_listed(s) or s in handed for s in doubts.get(at, ())):
            raise InputError(_doubt(sender, doubts[at], senders, known, doubts))
        elif fits_own and at not in doubts and own not in known.values():
            known[at] = sender.student = own  # entered by hand, under the id that we would give
    strangers = [sender for sender in senders if not sender.student]
    if any(map(roster.is_listed, people)) and not new_students:
        if 2 * len(strangers) > len(senders):
            cause = (
                f"{len(strangers)} of the {len(senders)} names here match nobody on the roster "
                f"({first_few([str(each) for each in strangers], 3)}); give `course roster` the "
                "system's own gradebook, say with --pattern how to read the names, or take them "
                "as they are with --new-students"
            )
            raise InputError(cause)
        for sender in strangers:
            sender.doubt = "this student is not on the roster"
    names = Counter(sender.sent[0].student.casefold() for sender in strangers)
    for sender in strangers:
        first = sender.sent[0]
        numbered = f"{first.student}_{first.user}" if first.user else first.student
        namesake = names[first.student.casefold()] > 1
        sender.student = roster.add(numbered if namesake else first.student, numbered)
    for sender in senders:
        if not sender.is_group:
            roster.learn(sender.student, sender.who)


def _doubt(
    sender: Sender,
    students: list[str],
    senders: list[Sender],
    known: dict[int, str],
    doubts: dict[int, list[str]],
) -> str:
    if len(students) > 1:
        problem = f"{sender} may be from {' or '.join(students)}"
    else:
        rivals = [
            s for at, s in enumerate(senders) if students in ([known.get(at)], doubts.get(at))
        ]
        problem = f"{first_few([str(rival) for rival in rivals])} may each be from {students[0]}"
    if sender.sent[0].system == MOODLE:
        return f"{problem}; give the assignment's grading worksheet with --times"
    if LMS in sender.who.keys:
        return f"{problem}; take in a roster whose lms_user_id column has the number in the name"
    return f"{problem}; name each file by its student's id, and collect one student's at a time"
