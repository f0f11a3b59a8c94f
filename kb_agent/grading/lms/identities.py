"""Decides which known student a file's name, or a row of a table, speaks of.

Each system knows a student by something else. So the evidence is tried from the strongest, an id of
the same kind, to the weakest, the name. A match must be the only one from both sides.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

# The kinds of id. A participant's number holds for one assignment, so that one's name is added to
# its kind. PARTICIPANT alone is the number in a table whose assignment we were not told.
LMS, LOGIN, SIS, EMAIL, LISTED = "lms", "login", "sis", "email", "listed"
PARTICIPANT = "moodle:"  # as roster.json spells it


@dataclass(frozen=True)
class Identity:
    """All that one source says of who somebody is."""

    id: str = ""  # as the gradebook might have it
    name: str = ""
    keys: Mapping[str, str] = field(default_factory=dict)  # by kind
    guessed: Mapping[str, str] = field(default_factory=dict)  # ids that only a name ties to them
    other_ids: tuple[str, ...] = ()  # of the gradebook's entries that were joined to theirs

    @property
    def ids(self) -> dict[str, str]:
        """Their ids, sure or guessed."""
        return {**self.guessed, **self.keys}

    def __str__(self) -> str:
        return self.name or self.id or next(iter(self.keys.values()), "")


class Matches(NamedTuple):
    """By each claim's place: its student, or else the students among whom we cannot choose."""

    students: dict[int, str]
    ambiguous: dict[int, list[str]]


def match(claims: Sequence[Identity], people: Mapping[str, Identity]) -> Matches:
    """Find the person, if any, that each claim speaks of. No person gets two claims."""
    return _match(claims, people, (*_BY_ID, *_BY_NAME))


def is_tied_by_id(claim: Identity, person: Identity) -> bool:
    """Whether more than a name says that a claim speaks of this person."""
    return bool(_match([claim], {"": person}, _BY_ID).students)


def _match(
    claims: Sequence[Identity], people: Mapping[str, Identity], kinds: "Iterable[_Evidence]"
) -> Matches:
    found = Matches({}, {})
    for evidence in kinds:
        index, taken = defaultdict(list), set(found.students.values())
        for student, person in people.items():
            for token in evidence.tokens(person):
                index[token].append(student)
        options = {}
        for at, claim in enumerate(claims):
            if at not in found.students and at not in found.ambiguous:
                near = {s for token in evidence.tokens(claim) for s in index.get(token, ())}
                near -= set() if evidence.decisive else taken
                options[at] = sorted(s for s in near if evidence.allows(claim, people[s]))
        wanted = Counter(student for students in options.values() for student in students)
        for at, students in options.items():
            if len(students) == 1 and wanted[students[0]] == 1 and students[0] not in taken:
                found.students[at] = students[0]
            elif students:
                found.ambiguous[at] = students
    return found


def finder(people: Mapping[str, Identity]) -> Callable[[str], bool]:
    """A quick test of whether a text is one of these people's ids, addresses or names."""
    known = {
        token
        for who in people.values()
        for token in _handles(who) | _mailboxes(who) | spellings(who.name)
    }
    return lambda text: key(text) in known or letters(text) in known


def key(text: str) -> str:
    """An id, less its case and what a spreadsheet does to one that looks like a number."""
    plain = unicodedata.normalize("NFKC", text).strip().casefold()
    number = re.fullmatch(r"""['=]?"?0*([0-9]+)(?:[.,]0{1,2})?"?""", plain)
    return number[1] if number else plain


@lru_cache(maxsize=1 << 14)
def letters(name: str) -> str:
    """A name's letters and digits, in lower case and without accents."""
    return "".join(_words(name))


def spellings(name: str) -> set[str]:
    """A name's letters, starting from each word: "Kim Ash" is "Ash, Kim" and "ashkim" too."""
    words = _words(name)
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def safe_id(name: str) -> str:
    """A name in any script, less what a path, or one of nbgrader's file patterns, would act on."""
    plain = re.sub(r'[\x00-\x1f/\\:*?"<>|\[\]{}]', "_", name).strip(". ")
    if len(plain.encode()) <= 120:
        return plain
    data = plain.encode()  # the end holds the system's id
    return f"{data[:80].decode(errors='ignore')}~{data[-30:].decode(errors='ignore')}"


def differ(one: Identity, other: Identity) -> bool:
    """Whether they have different ids of one kind."""
    shared = (one.keys.keys() & other.keys.keys()) - {PARTICIPANT}
    return any(key(one.keys[kind]) != key(other.keys[kind]) for kind in shared)


def _words(name: str) -> list[str]:
    apart = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(c for c in apart if not "\u0300" <= c <= "\u036f")  # Latin accents only
    parts = re.split(r"[\s,._-]+", bare)
    words = ("".join(c for c in part if unicodedata.category(c)[0] in "LMN") for part in parts)
    return list(filter(None, words))[:12]


def _alike(one: Identity, other: Identity) -> bool:
    """Whether they have a part of a name in common, or one has no name."""
    ours, theirs = _words(one.name), _words(other.name)
    return (
        not (ours and theirs)
        or any(len(word) > 1 and word in "".join(theirs) for word in ours)
        or any(len(word) > 1 and word in "".join(ours) for word in theirs)
    )


def _one_name(one: Identity, other: Identity) -> bool:
    """Whether one's whole name is in the other's, or one has no name."""
    pairs = ((one.name, other.name), (other.name, one.name))
    return any(not a or any(form in letters(b) for form in spellings(a)) for a, b in pairs)


def _ids(who: Identity, *kinds: str) -> set[str]:
    return {key(who.keys[kind]) for kind in kinds if kind in who.keys}


def _handles(who: Identity) -> set[str]:
    return _ids(who, LISTED, LOGIN, SIS, EMAIL) | ({*map(key, (who.id, *who.other_ids))} - {""})


def _mailboxes(who: Identity) -> set[str]:
    return {handle.partition("@")[0] for handle in _handles(who)}


def _numbers(who: Identity) -> set[str]:
    return {value for value in map(key, (who.id, *who.keys.values())) if value.isdigit()}


def _participants(who: Identity) -> set[str]:
    return {
        f"{k} {v}" for k, v in who.keys.items() if k.startswith(PARTICIPANT) and k != PARTICIPANT
    }


def _every_id(who: Identity) -> set[str]:
    return {f"{kind} {key(value)}" for kind, value in who.ids.items() if kind != PARTICIPANT}


def _same_account(claim: Identity, person: Identity) -> bool:
    """One number may stand for a student and for a group, so the name must fit too."""
    fits = _one_name(claim, person) or not _participants(claim)
    return fits and not differ(claim, person) and not _have_other_handles(claim, person)


def _same_number(claim: Identity, person: Identity) -> bool:
    """A number that one source does not explain, or that comes with the same name."""
    if differ(claim, person) or not _alike(claim, person):
        return False
    for one, other in ((claim, person), (person, claim)):
        participants = [kind for kind in other.keys if kind.startswith(PARTICIPANT)]
        if key(one.id) in _ids(other, LMS):
            return True
        if _ids(one, PARTICIPANT) & _ids(other, *participants) and _one_name(one, other):
            return True
    numbered = _ids(claim, LMS) & _ids(person, SIS) or _ids(claim, SIS) & _ids(person, LMS)
    return bool(numbered and claim.name and person.name and _one_name(claim, person))


def _same_name(claim: Identity, person: Identity) -> bool:
    is_other = differ(Identity(keys=claim.ids), Identity(keys=person.ids))
    return (
        bool(claim.name or person.name) and not is_other and not _have_other_handles(claim, person)
    )


def _have_other_handles(claim: Identity, person: Identity) -> bool:
    """Namesakes are told apart by ids that look like the same kind, whatever they were called."""
    ours, theirs = (_ids(who, LISTED, LOGIN, SIS) for who in (claim, person))
    return any(_shape(a) == _shape(b) for a in ours for b in theirs) and not ours & theirs


def _shape(handle: str) -> tuple[bool, bool]:
    return "@" in handle, sum(map(str.isdigit, handle)) * 2 > len(handle)


def _agree(claim: Identity, person: Identity) -> bool:
    return not differ(claim, person)


class _Evidence(NamedTuple):
    tokens: Callable[[Identity], Iterable[str]]  # a claim and a person must have one in common
    allows: Callable[[Identity, Identity], bool] = lambda claim, person: True
    decisive: bool = True  # then a second claim to one person is ambiguous, and not somebody else


_BY_ID = (
    _Evidence(lambda who: {who.id, *who.other_ids} - {""}),
    _Evidence(lambda who: _ids(who, LMS)),
    _Evidence(_participants, _one_name),
    _Evidence(lambda who: _ids(who, LOGIN)),
    _Evidence(lambda who: _ids(who, SIS)),
    _Evidence(lambda who: _ids(who, EMAIL), _alike, decisive=False),
    _Evidence(_handles, _agree),
    _Evidence(_numbers, _same_number, decisive=False),
    _Evidence(_mailboxes, lambda a, b: _agree(a, b) and _alike(a, b), decisive=False),
)
_BY_NAME = (
    _Evidence(_every_id, _same_account, decisive=False),  # an earlier match by name stands
    _Evidence(lambda who: spellings(who.name or who.id), _same_name, decisive=False),
)
