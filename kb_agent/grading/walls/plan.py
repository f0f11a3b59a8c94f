"""What a process is told, so that it can shut itself in where there is no bubblewrap."""

from typing import NamedTuple


class Plan(NamedTuple):
    """It may write only in the folder that it starts in."""

    readable: list[str] | None  # None leaves the files to their owners' permissions
    listable: list[str]
    listens: bool  # on Unix sockets in its folder, as a Jupyter kernel does
    has_scopes: bool  # whether Linux itself can keep its signals in
