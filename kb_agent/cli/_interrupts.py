"""One Ctrl-C ends any command, with all the processes that it started."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from kb_agent.cli._output import INTERRUPTED

GRACE = 1.2  # seconds that a command has to clean up after itself


def stop_on_ctrl_c() -> None:
    """Make the first Ctrl-C raise KeyboardInterrupt, and ignore the rest.

    A second exception would land in the middle of cleaning up. If that takes too long, or the
    first one is swallowed, a timer ends the process.
    """
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not in a background job
        signal.signal(signal.SIGINT, _Handler())


def end_if_interrupted() -> None:
    """After a Ctrl-C, end now, whatever error it turned into and whichever threads still run."""
    if isinstance(handler := signal.getsignal(signal.SIGINT), _Handler) and handler.pressed:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        _end()


class _Handler:
    pressed = False

    def __call__(self, *_: object) -> None:
        if not self.pressed:
            self.pressed = True
            threading.Timer(GRACE, _end).start()
            raise KeyboardInterrupt


def _end() -> NoReturn:
    try:
        from kb_agent.parallel.children import kill_descendants

        kill_descendants()
    finally:
        os._exit(INTERRUPTED)
