"""What the tests of collecting, rosters and deadlines have in common."""

import errno
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from kb_agent.grading import Course, collect, import_roster, results
from tests.grading.sample import Work, write_files, zipped

OURS = ("timestamp.txt", "submission_secret.txt")


def version(root, label, wrong=0, solved=True):
    """Work on "ten" that differs with its label, and has this many wrong answers."""
    work = Work(root, solved=solved)
    work["base"].source += f"\n# {label}"
    for number in range(wrong):
        work.body(f"add-{number}", "return None")
    return work.bytes()


def zip_file(path, files):
    return write_files(path.parent, {path.name: zipped(files)}) / path.name


def collected(root, files, assignment="ten", **options):
    """Collect a class's zip of these files, and give what became of each name."""
    with tempfile.TemporaryDirectory() as folder:
        download = zip_file(Path(folder, "submissions.zip"), files)
        return {e.name: e for e in collect(Course(root), assignment, download, **options)}


def enrolled(root, text, *assignments):
    """Take in a class list with this text."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), {"class.csv": text})
        return import_roster(Course(root), Path(folder, "class.csv"), assignments)


def files_of(root, student, assignment="ten"):
    """A student's own files in submitted/."""
    folder = root / "submitted" / student / assignment
    paths = (path for path in folder.rglob("[!.]*") if path.is_file() and path.name not in OURS)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def stamp_of(root, student, assignment="ten"):
    file = root / "submitted" / student / assignment / "timestamp.txt"
    return file.read_text() if file.exists() else ""


def by_student(root, assignment="ten"):
    return {each.student.id: each for each in results(Course(root), assignment)}


def scores(root, assignment="ten"):
    return {student: each.score for student, each in by_student(root, assignment).items()}


def configure(root, *lines):
    with (root / "nbgrader_config.py").open("a") as file:
        file.writelines(f"{line}\n" for line in lines)


def everything(root):
    """All that a course holds: its folders, its files, and the rows of its gradebook."""
    paths = (
        path for path in root.rglob("*") if not path.name.startswith((".lock", "gradebook.db"))
    )
    held = {path.relative_to(root): path.is_file() and path.read_bytes() for path in paths}
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return held, list(database.iterdump())


def each_step(monkeypatch, act):
    """Call `act`, with the step's name, before each write, rename and commit."""

    def watch(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: act(name) or real(*arguments))

    watch(os, "fsync")
    watch(Path, "rename")
    watch(Session, "commit")


def disk_full(step):
    """The error that a step meets on a full disk."""
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return OperationalError("", None, full) if step == "commit" else full
