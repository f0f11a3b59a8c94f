"""How much time and memory a cell has used, in a way that a busy machine does not change."""

import contextlib
import time

import psutil

from kb_agent.grading.runner.confinement import MEGABYTE, PROCESSES
from kb_agent.grading.runner.messages import Failure

_NOT_ITS_CHOICE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_LONGEST_WAIT = 3.0  # seconds. Even a crowded machine gives a process some of a core by then.
_CROWDING = 20  # a cell is stopped by the clock once it has taken this many times its allowance


class Meter:
    """Watches the process that runs a cell, from the cell's start."""

    def __init__(self, worker: psutil.Process) -> None:
        self._process = worker
        self._memory = 0
        self.spent = self._cpu_before = self._cpu = self._asleep = 0.0
        self._began = self._read_at = self._worked_at = time.monotonic()
        with contextlib.suppress(psutil.Error):
            self._memory = worker.memory_info().rss
            self._cpu_before = sum(worker.cpu_times()[:2])

    def follow(self, pid: int) -> None:
        """Watch the fork that runs the cell, if it is not the worker itself that does."""
        if pid != self._process.pid:
            with contextlib.suppress(psutil.Error):
                self._process, self._cpu_before = psutil.Process(pid), 0.0

    def read(self) -> float:
        """Time spent computing or sleeping. Waiting for a core or for the disk is nearly free."""
        now, cpu = time.monotonic(), self._cpu
        with contextlib.suppress(psutil.Error):
            cpu = sum(self._process.cpu_times()[:2]) - self._cpu_before
        if cpu > self._cpu:
            self._worked_at = now
        elif not self._kept_waiting(now):
            self._asleep += now - self._read_at
        self._read_at, self._cpu = now, cpu
        self.spent = max(self._cpu + self._asleep, (now - self._began) / _CROWDING)
        return self.spent

    def _kept_waiting(self, now: float) -> bool:
        """Windows and macOS call every live process running, even one that is blocked for ever."""
        if now - self._worked_at > _LONGEST_WAIT:
            return False
        try:
            return not psutil.WINDOWS and self._process.status() in _NOT_ITS_CHOICE
        except psutil.Error:
            return False

    def excess(self, megabytes: int) -> Failure | None:
        """The failure to report if the student's processes are too many or, together, too big."""
        family = psutil.Process().children(recursive=True)
        alive = growth = 0
        for member in family:
            with contextlib.suppress(psutil.Error):
                size = member.memory_info().rss
                alive += size > 0
                growth += max(0, size - self._memory)
        if alive > PROCESSES.most:
            return Failure.of("TooManyProcesses", f"the code started over {PROCESSES.most}")
        # The margin lets Linux refuse first, which gives the student a line number.
        if growth > 1.25 * megabytes * MEGABYTE:
            return Failure.of("MemoryError", f"the code used more than {megabytes} MB of memory")
        return None
