"""Locks for `multiprocessing` that need no /dev/shm, where submissions could reach each other.

They lie in memory that has no name, so only forks share them. That is enough for a pool.
"""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import mmap
from multiprocessing import heap
from typing import Any

_Named: Any = _multiprocessing.SemLock
_pages: list[mmap.mmap] = []  # never freed, since a fork may still use one


class _Nameless(_Named):  # type: ignore[misc]
    def __new__(cls, kind: int, value: int, most: int, name: str, only_forks: bool) -> Any:
        if not only_forks:
            return _Named(kind, value, most, name, only_forks)
        _pages.append(page := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), True, value)
        return _Named._rebuild(address, kind, most, None)


def do_without_names() -> None:
    """Have `multiprocessing` use those locks, and keep its shared values in the scratch folder."""
    _multiprocessing.SemLock = _Nameless
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
