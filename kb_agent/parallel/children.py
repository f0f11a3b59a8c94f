"""Ending a child process, with whatever it has started, and ending when the parent does.

psutil is imported where it is used, since a browser's Python has none.

>>> has_ended(os.getpid())
False
"""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

_SET_PARENT_DEATH_SIGNAL = 1
_GLANCE = 0.1  # seconds between looks at the parent


def has_ended(pid: int) -> bool:
    """Whether a process is gone, or only waits for its parent to notice."""
    import psutil

    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.AccessDenied)


def kill_family(pid: int) -> None:
    """Kill a process, its descendants, and the orphans in the process group that it led."""
    import psutil

    with suppress(psutil.Error):
        head = psutil.Process(pid)
        for member in [head, *head.children(recursive=True)]:
            with suppress(psutil.Error):
                member.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def kill_session(pid: int) -> None:
    """Kill the orphans in the session that a process led, whatever groups they have made."""
    import psutil

    if sys.platform != "win32":
        for other in psutil.pids():
            with suppress(OSError):
                if os.getsid(other) == pid:
                    os.kill(other, signal.SIGKILL)


def kill_descendants() -> None:
    """Kill every process below this one. More may be born meanwhile, so look until none is left."""
    import psutil

    while family := psutil.Process().children(recursive=True):
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        for member in family:
            with suppress(psutil.Error):
                if member.ppid() == os.getpid():  # a dead child is listed until it is waited for
                    member.wait(1)


def end_with(parent: int, *, at_once: bool = False) -> None:
    """Have this process and its descendants end when its parent does, however that does.

    A thread watches for it. With `at_once`, Linux itself kills this process, which works even
    while one long operation keeps threads waiting.
    """

    def watch() -> None:
        while not has_ended(parent):  # not `os.getppid`, which on Windows never changes
            time.sleep(_GLANCE)
        kill_descendants()
        os._exit(1)

    if at_once and sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    threading.Thread(target=watch, daemon=True).start()
