"""What the operating system can do to hold student code in. Elsewhere these do nothing."""

import contextlib
import ctypes
import os
import signal
import sys

import psutil

from kb_agent.files import Limit

MEGABYTE = 1 << 20
WRITTEN_FILE = Limit("a file that student code writes", 64 * MEGABYTE, "bytes")
PROCESSES = Limit("the number of a submission's processes", 64, "processes")

_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 4, 36


def guard_supervisor() -> None:
    """Adopt orphans, so that none gets away, and keep other processes out of our memory."""
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def confine(megabytes: int) -> None:
    """Cut a worker off from the supervisor's streams, and set bounds that it cannot raise."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if sys.platform != "win32":
        import resource

        os.setpgid(0, 0)
        _bound(resource.RLIMIT_CORE, 0)
        _bound(resource.RLIMIT_FSIZE, WRITTEN_FILE.most)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
            # A cell that used all of its memory, and kept it, leaves half as much for the others.
            _bound(resource.RLIMIT_DATA, _data_size() + 3 * megabytes * MEGABYTE // 2)


def allow_memory(megabytes: int) -> None:
    """Let the next cell take this much more than is taken now; past it, Python raises an error."""
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        with contextlib.suppress(ValueError, OSError, psutil.Error):
            allowed = min(_data_size() + megabytes * MEGABYTE, ceiling)
            resource.setrlimit(resource.RLIMIT_DATA, (allowed, ceiling))


def _data_size() -> int:
    return int(getattr(psutil.Process().memory_info(), "data", 0))


def _bound(kind: int, most: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError):  # the machine's own bound is lower
            resource.setrlimit(kind, (most, most))
