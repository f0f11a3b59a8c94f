"""Lays one student's uploads out as nbgrader expects: each notebook at the top, rightly named."""

import contextlib
import re
from collections import defaultdict
from posixpath import basename, commonpath, dirname, splitext
from typing import NamedTuple

from kb_agent.files import InputError, excerpt
from kb_agent.grading.intake.file_names import AGAIN, series, telling_words
from kb_agent.grading.lms.system import Upload
from kb_agent.grading.storage.archives import Files, free_name, unpack
from kb_agent.grading.storage.receipts import SECRET, TIMESTAMP
from kb_agent.notebook.cells import Master
from kb_agent.notebook.matching.match_files import choose, is_notebook

_LONGEST_NAME = 255  # bytes, on every common file system
_MOST_DRAFTS = 3  # with more differently named copies, even a rightly named one proves nothing


class Arranged(NamedTuple):
    """A submission's files, and what there is to say of them."""

    files: Files
    notes: list[str]
    notebooks: list[str]  # as they were named


def layers(attempt: list[Upload]) -> list[list[Upload]]:
    """Files that came at one time, oldest first: what each later upload replaced, and the last."""
    numbers = defaultdict(set)
    for each in attempt:
        numbers[series(each)].add(each.number)
    by_age = defaultdict(list)
    for each in attempt:
        by_age[sum(other > each.number for other in numbers[series(each)])].append(each)
    return [by_age[age] for age in sorted(by_age, reverse=True)]


def several_people(masters: list[Master], sent: list[Upload], titles: list[str]) -> list[str]:
    """Copies of one notebook under names that differ as those of different students would."""
    found: Files = {}
    for each in sent:
        with contextlib.suppress(InputError):
            found |= unpack([each.entry._replace(path=each.source)])
    copies: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    notebooks = list(filter(is_notebook, found))
    spellings = {each.student for each in sent}
    for file in notebooks if len(notebooks) > 1 else ():
        *folders, name = file.split("/")
        words = [word for folder in folders for word in telling_words(folder, titles)]
        words += telling_words(name, titles, is_file=True)
        own = set(telling_words(sent[0].student, titles))
        label = [word for word in words if word not in own]
        if len(spellings) > 1:  # Ada and ada
            label += [spelling for spelling in spellings if spelling in file.partition("/")[0]]
        for master in choose(masters, {file: found[file]}).files:
            copies[master][tuple(label)] = file
    for files in copies.values():
        if len(files) > (_MOST_DRAFTS + 1 if () in files else 1):
            return sorted(files.values())
    return []


def arrange(masters: list[Master], sent: list[Upload]) -> Arranged:
    """One upload's files, unpacked and named."""
    found = unpack(each.entry for each in sorted(sent, key=lambda each: -each.number))
    # A time of submission counts only if it comes from the instructor's side.
    trusted = {each.entry.path for each in sent if not (each.system or each.time or each.number)}
    found = {
        name: content
        for name, content in found.items()
        if name in trusted or basename(name) not in (TIMESTAMP, SECRET)
    }
    notes = _restore_names(found, sent)
    top = len(commonpath([dirname(name) for name in found] or [""]))
    files = {name[top:].lstrip("/"): content for name, content in found.items()}
    choice = choose(masters, files)
    arranged = {f"{name}.ipynb": files[file] for name, file in choice.files.items()}
    homes = sorted({file.rpartition("/")[0] + "/" for file in choice.files.values()})
    for file, content in files.items():
        if file not in choice.files.values():
            beside = next((file.removeprefix(h) for h in homes if file.startswith(h)), file)
            arranged[free_name(beside, arranged)] = content
    notes += [
        f"{file} was renamed {name}.ipynb"
        for name, file in choice.files.items()
        if basename(file) != f"{name}.ipynb"
    ]
    notebooks = [basename(file) for file in files if is_notebook(file)]
    if clash := clash_in(arranged):
        raise InputError(clash)
    return Arranged(arranged, notes, notebooks)


def _restore_names(files: Files, sent: list[Upload]) -> list[str]:
    """A system makes helpers-1.py of a second helpers.py, and a browser "helpers (1).py".

    A file keeps its name if the student's other files use it, as in `%run step-1.py`.
    """

    def is_used(text: str) -> bool:
        return any(text.encode() in content for content in files.values())

    notes, uploads = [], {each.entry.path: each.number for each in sent}
    for name in sorted(uploads.keys() & files.keys(), key=lambda name: (uploads[name], name)):
        stem, ending = splitext(name)
        plain = re.sub(rf"{AGAIN}+$", "", stem)
        if plain == stem or not basename(plain) or is_notebook(name) or is_used(basename(stem)):
            continue
        wanted = ending == ".py" or is_used(basename(plain) + ending)
        newer = plain + ending not in files or uploads[name] > uploads.get(plain + ending, 0)
        if wanted and newer:
            files[plain + ending], uploads[plain + ending] = files.pop(name), uploads[name]
            notes.append(f"{name} was renamed {plain}{ending}")
    return notes


def clash_in(files: Files) -> str | None:
    """Why no disk could hold these files. Any other failure to write them is ours."""
    names = {name.casefold() for name in (*files, TIMESTAMP, SECRET)}
    for name in files:
        parts = name.split("/")
        if any(len(part.encode()) > _LONGEST_NAME for part in parts):
            return f"the name {excerpt(name)} is too long"
        if any("/".join(parts[:at]).casefold() in names for at in range(1, len(parts))):
            return f"{excerpt(name)} lies in a folder that is also a file"
    return None
