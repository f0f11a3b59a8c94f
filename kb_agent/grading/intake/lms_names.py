"""Whose a downloaded file is and when it came, going by the name that each system gives it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from kb_agent.files import InputError, excerpt
from kb_agent.grading.storage.archives import Entry

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"

# Canvas takes digits between underscores out of the name. A text entry or a URL is a page.
_FORMS = {
    BLACKBOARD: r"(?P<user>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt|)",
    MOODLE: r"(?P<name>.+?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?",
    BRIGHTSPACE: (
        r"(?P<user>\d+)-\d+ ?- (?P<name>.+?) ?- "
        r"(?P<time>\d{4}-\d\d-\d\d[^-]*?|[^-]*\b\d{4}\b[^-]*?)(?: ?- (?P<file>.+))?"
    ),
    CANVAS: (
        r"(?:(?P<name>.*?)_)??(?P<late>LATE_|late_)?(?P<user>anon_[A-Za-z0-9]+|[1-9]\d{0,19})_"
        r"(?:(?P<upload>[1-9]\d{0,19})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
    ),
}
_PATTERNS = {system: re.compile(form, re.ASCII) for system, form in _FORMS.items()}
_LONGEST_NAME = 400  # no file system allows as much, and the patterns backtrack

AGAIN = r"(?: ?\([0-9]{1,4}\)|-[0-9]{1,3})"  # what browsers and Canvas add to a repeated name
_LATE = re.compile(r"(?:^|(?<=[_ -]))LATE(?:[_ -]|$)")
_FOR_A_CLASS = re.compile(
    r"all|archive|class|downloads?|exports?|files|gradebook|students|submissions?|submitted|"
    r"uploads?|(?:batch|section|week)\d*"
)
_FOR_A_VERSION = re.compile(
    r"(?:agent|assignment|attempt|backup|checkpoint|code|copy|draft|exercise|final|fixed|homework|"
    r"hw|kb|lab|my|new|notebooks?|of|old|part|project|question|solutions?|src|task|try|untitled|v|"
    r"version|work)\d*"
)


class Sent(NamedTuple):
    """A file, and what its name says."""

    student: str  # an id for its sender, should they be new to us; empty if it does not say
    entry: Entry  # under the name that the student gave it, which is empty for a system's receipt
    late: bool = False
    user: str | None = None  # the system's id for the student
    upload: int = 0  # higher for a later upload
    system: str = ""
    name: str = ""  # the student's
    time: str = ""
    source: str = ""  # its path in the download, from the part that names the student


def from_system(entry: Entry, systems: Iterable[str] = _FORMS) -> Sent | None:
    """What a name from a system's bulk download says, if it is one."""
    first, slash, rest = entry.path.partition("/")
    for system in systems if len(first) <= _LONGEST_NAME else ():
        if found := _PATTERNS[system].fullmatch(first):
            facts = defaultdict(
                str, {part: text for part, text in found.groupdict().items() if text}
            )
            name, user = facts["name"], facts["user"]
            if system == MOODLE and name == "Participant":  # marking is anonymous
                student, name = f"{name}_{user}", ""
            else:
                student = name if system == MOODLE else f"{name}_{user}".lstrip("_")
            file = f"{facts['file'] or facts['page']}{slash}{rest}".lstrip("/")
            late, upload = bool(facts["late"]), int(facts["upload"] or 0)
            return Sent(
                *(
                    safe_id(re.sub(r",? ", "_", student)),
                    entry._replace(path=file),
                    late,
                    user,
                    upload,
                ),
                *(system, name, facts["time"], entry.path),
            )
    return None


def sender(entry: Entry, titles: Iterable[str]) -> Sent:
    """Whose a file is. `titles` are the names of the assignment and of its notebooks."""
    if sent := from_system(entry):
        return sent
    first, slash, rest = entry.path.partition("/")
    stem = first if slash else _stem(first)
    pieces = _title(titles).split(stem)  # ada_Ex0_final, Ex0_ada
    names = (re.sub(r" ?\([0-9]{1,4}\)$", "", _LATE.sub("", p)).strip("_ .-") for p in pieces)
    name = next(filter(None, names), "")
    again = re.search(rf"{AGAIN}$", stem) if not slash and not stem.endswith(name or "/") else None
    upload = int(again[0].strip(" ()-")) if again else 0
    own = entry._replace(path=rest) if slash else entry
    return Sent(safe_id(name), own, bool(_LATE.search(stem)), None, upload, source=entry.path)


def from_pattern(entry: Entry, pattern: re.Pattern[str]) -> Sent | None:
    """What an instructor's own pattern finds at the start of a path."""
    if not (found := pattern.match(entry.path)):
        return None
    facts = {part.removesuffix("_id"): text for part, text in found.groupdict().items() if text}
    end = max(found.end(part) for part in pattern.groupindex)
    rest = entry.path[end:].partition("/")[2] or entry.path.rpartition("/")[2]
    file = facts.get("file", rest)
    if "file" in facts and "." not in file.rpartition("/")[2]:  # nbgrader's file_id has no ending
        file += entry.path[found.end("file" if "file" in pattern.groupindex else "file_id") :]
    if ".." in file.split("/"):
        file = rest
    return Sent(
        safe_id(facts.get("student", "")),
        entry._replace(path=file.lstrip("/")),
        late="late" in facts,
        time=facts.get("time") or facts.get("timestamp", ""),
        source=entry.path,
    )


def compiled(pattern: str) -> re.Pattern[str]:
    """An instructor's pattern, checked."""
    try:
        found = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"the pattern is not a regular expression: {error}") from None
    if not {"student", "student_id"} & found.groupindex.keys():
        raise InputError("the pattern needs a group for the student, as in (?P<student>[a-z]+)_")
    return found


def settled(sent: list[Sent], titles: list[str], knows: Callable[[str], bool]) -> list[Sent]:
    """The same files, with what can only be told from all of their names together."""
    senders = {(each.system, each.student) for each in sent if each.system}
    for system, _ in Counter(system for system, _ in sorted(senders)).most_common(1):
        # A student may upload a file that another system has named.
        again = (from_system(each.entry._replace(path=each.source), [system]) for each in sent)
        sent = [new or old for old, new in zip(sent, again, strict=True)]
    canvas = {(each.user, each.name) for each in sent if each.system == CANVAS}
    owners = Counter(user for user, _ in canvas)
    logins = _blackboard_logins([each for each in sent if each.system == BLACKBOARD], titles, knows)
    result = []
    for each in sent:
        if each.system == CANVAS and owners[each.user] > 1:  # a date, say, and nobody's id
            each = each._replace(user=None, system="", name="")
        elif each.system == BLACKBOARD:
            login, name = logins[each.user or ""]
            each = each._replace(student=safe_id(login), user=login, name=name)
        result.append(each)
    return result


def telling_words(name: str, titles: Iterable[str], *, is_file: bool = False) -> tuple[str, ...]:
    """The words of a file's or folder's name that might be somebody's name, or their number."""
    stem = _stem(name) if is_file else name
    rest = _LATE.sub("", _title(titles).sub(" ", re.sub(r" ?\([0-9]{1,4}\)", "", stem)))
    words = re.findall(r"[^\W_]+", rest.casefold())
    kept = [w for w in words if not (_FOR_A_CLASS.fullmatch(w) or _FOR_A_VERSION.fullmatch(w))]
    counts = all(word.isdigit() and len(word) < 3 for word in kept)  # part 1, or Ex0-2
    return () if counts and (len(kept) < len(words) or rest != stem) else tuple(kept)


def is_for_a_class(name: str) -> bool:
    """Whether a name such as "submissions" says that the work in it is not one student's."""
    return all(map(_FOR_A_CLASS.fullmatch, re.findall(r"[^\W_]+", name.casefold())))


def has_title(name: str, titles: Iterable[str]) -> bool:
    """Whether a file's name holds that of the assignment or of one of its notebooks."""
    return bool(_title(titles).search(name))


def series(sent: Sent) -> str:
    """What the uploads of one file have in common.

    "a (1).ipynb" may well be sent along with "a.ipynb", so that is left to their contents.
    """
    path = _LATE.sub("", sent.entry.path).casefold()
    if path.endswith(".zip"):
        return re.sub(rf"{AGAIN}*\.zip$", ".zip", path)
    return re.sub(r"-[0-9]{1,3}(?=\.ipynb$)", "", path)


def safe_id(name: str) -> str:
    """A name in any script, less what a path, or one of nbgrader's file patterns, would act on."""
    plain = re.sub(r'[\x00-\x1f/\\:*?"<>|\[\]{}]', "_", name).strip(". ")
    if len(plain.encode()) <= 120:
        return plain
    data = plain.encode()  # the end holds Canvas's id
    return f"{data[:80].decode(errors='ignore')}~{data[-30:].decode(errors='ignore')}"


def _blackboard_logins(
    sent: list[Sent], titles: list[str], knows: Callable[[str], bool]
) -> Mapping[str, tuple[str, str]]:
    """The login and the name for each TITLE_LOGIN. Both parts may hold underscores."""
    found = {}
    for each in sent:
        if not each.entry.path and each.entry.size < 100_000 and not each.entry.fault:
            text = each.entry.read().decode(errors="replace").lstrip("\ufeff")
            receipt = re.match(r"\w+ ?: ?(.*) \((\S+)\)\s*(\n|$)", text)  # Name: Kim Ash (kash)
            if receipt and (each.user or "").endswith(f"_{receipt[2]}"):
                found[each.user or ""] = receipt[2], receipt[1]
    heads = sorted({each.user or "" for each in sent})
    cuts = [at + 1 for at, letter in enumerate(heads[0] if heads else "") if letter == "_"]
    cuts = [cut for cut in cuts if all(head.startswith(heads[0][:cut]) for head in heads)]
    if heads and not cuts:
        cause = f"these names are of several assignments: {excerpt(heads[0])}, {excerpt(heads[-1])}"
        raise InputError(cause)
    if not heads:
        return {}

    def proof(cut: int) -> tuple[int, int, bool]:
        receipts = sum(head[cut:] == login for head, (login, _) in found.items())
        named = any(re.fullmatch(_loosely(t), heads[0][: cut - 1], re.IGNORECASE) for t in titles)
        return receipts, sum(knows(head[cut:]) for head in heads), named

    best = max(reversed(cuts), key=proof)
    if len(heads) == 1 < len(cuts) and not any(proof(best)):
        cause = f"cannot tell where the title ends and the login begins in {excerpt(heads[0], 80)}"
        raise InputError(f"{cause}; take in a roster first, or give --pattern")
    return {head: found.get(head, (head[best:], "")) for head in heads}


def _stem(file: str) -> str:
    return re.sub(r"(\.(ipynb|tar))?\.\w{1,5}$", "", file)


def _title(titles: Iterable[str]) -> re.Pattern[str]:
    words = "|".join(_loosely(title) for title in sorted(titles, key=len, reverse=True))
    return re.compile(rf"(?:^|[_ .-]+)(?:{words}){AGAIN}*(?=$|[_ .-])", re.IGNORECASE)


def _loosely(title: str) -> str:
    return "[_ -]?".join(map(re.escape, re.findall(r"[^\d_ -]+|\d+", title)))
