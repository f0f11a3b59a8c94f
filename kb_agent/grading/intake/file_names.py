"""Whose a downloaded file is and when it came, going by a system's name for it or a plain one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from kb_agent.files import InputError
from kb_agent.grading.lms import SYSTEMS
from kb_agent.grading.lms.identities import safe_id
from kb_agent.grading.lms.system import Upload
from kb_agent.grading.storage.archives import Entry

AGAIN = r"(?: ?\([0-9]{1,4}\)|-[0-9]{1,3})"  # what browsers and systems add to a repeated name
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


def from_system(entry: Entry) -> Upload | None:
    """What a name from a system's bulk download says, if it is one."""
    return next(filter(None, (system.read_name(entry) for system in SYSTEMS)), None)


def read_name(entry: Entry, titles: Iterable[str]) -> Upload:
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
    return Upload(safe_id(name), own, bool(_LATE.search(stem)), None, upload, source=entry.path)


def from_pattern(entry: Entry, pattern: re.Pattern[str]) -> Upload | None:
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
    return Upload(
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


def read_together(
    uploads: list[Upload], titles: list[str], knows: Callable[[str], bool]
) -> list[Upload]:
    """The same files, with what can only be told from all of their names together."""
    students = {(each.system, each.student) for each in uploads}
    counts = Counter(system for system, _ in students)
    commonest = max(SYSTEMS, key=counts.__getitem__)
    if counts[commonest]:  # a student may upload a file that another system has named
        uploads = [commonest.read_name(u.entry._replace(path=u.source)) or u for u in uploads]
    together = [each for each in uploads if each.system is None]
    for system in SYSTEMS:
        if its := [each for each in uploads if each.system is system]:
            together += system.read_together(its, titles, knows)
    return together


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


def series(sent: Upload) -> str:
    """What the uploads of one file have in common.

    "a (1).ipynb" may well be sent along with "a.ipynb", so that is left to their contents.
    """
    path = _LATE.sub("", sent.entry.path).casefold()
    if path.endswith(".zip"):
        return re.sub(rf"{AGAIN}*\.zip$", ".zip", path)
    return re.sub(r"-[0-9]{1,3}(?=\.ipynb$)", "", path)


def _stem(file: str) -> str:
    return re.sub(r"(\.(ipynb|tar))?\.\w{1,5}$", "", file)


def _title(titles: Iterable[str]) -> re.Pattern[str]:
    words = "|".join(_loosely(title) for title in sorted(titles, key=len, reverse=True))
    return re.compile(rf"(?:^|[_ .-]+)(?:{words}){AGAIN}*(?=$|[_ .-])", re.IGNORECASE)


def _loosely(title: str) -> str:
    return "[_ -]?".join(map(re.escape, re.findall(r"[^\d_ -]+|\d+", title)))
