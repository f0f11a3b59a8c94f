"""Where a course's gradebook is, whatever its folder is called."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote, unquote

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


def bring_home(own: Path) -> None:
    """Fill an empty gradebook from the one that nbgrader's own address put outside the course.

    That one is copied and not moved, since another course may have shared it.
    """
    stray = file_of(f"sqlite:///{own}")
    if stray and stray != own and stray.is_file() and own.is_file() and not own.stat().st_size:
        with closing(sqlite3.connect(stray)) as database:
            write_whole(own, database.serialize(), private=True)
        close_to_others(stray)
