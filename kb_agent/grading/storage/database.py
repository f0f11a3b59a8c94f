"""Where a course's gradebook is, whatever its folder is called."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote, unquote

from nbgrader.api import Gradebook
from sqlalchemy.engine import URL, make_url

from kb_agent.files import write_whole
from kb_agent.grading.storage.secrecy import close_to_others

GRADEBOOK = "gradebook.db"


def url_of(file: Path) -> str:
    """The address of a SQLite file. nbgrader's own misreads a path with a "?" or a "%" in it."""
    if file_of(plain := f"sqlite:///{file}") == file:
        return plain
    escaped = "file:" + quote(os.fsencode(file.as_posix()), safe="/:")
    return URL.create("sqlite", database=escaped, query={"uri": "true"}).render_as_string()


def file_of(url: str) -> Path | None:
    """The file at an address, unless that is a database server's."""
    parts = make_url(url)
    if parts.get_backend_name() != "sqlite" or not parts.database:
        return None
    if parts.query.get("uri") == "true":
        return Path(unquote(parts.database.removeprefix("file:"), errors="surrogateescape"))
    return Path(parts.database)


def fill_if_empty(own: Path, course_id: str) -> None:
    """Write a new gradebook whole: nbgrader's own way, if it is killed, leaves half of one.

    If nbgrader's address put the course's gradebook outside it, that one is taken. It is copied
    and not moved, since another course may have shared it.
    """
    if own.exists() and own.stat().st_size:
        return
    stray = file_of(f"sqlite:///{own}")
    if stray and stray != own and _is_gradebook(stray):
        write_whole(own, stray.read_bytes(), private=True)
        close_to_others(stray)
        return
    with Gradebook("sqlite://", course_id) as book:
        write_whole(own, book.db.connection().connection.serialize(), private=True)


def _is_gradebook(file: Path) -> bool:
    if not file.is_file():
        return False
    with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as database:
        return bool(database.execute("SELECT count(*) FROM submitted_notebook"))
    return False
