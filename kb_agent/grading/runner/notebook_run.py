"""The supervisor's hold on one notebook's worker, which it replaces whenever it is lost."""

import contextlib
import multiprocessing
import os
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec
import psutil

from kb_agent.checks.exam import LONGEST_TEST
from kb_agent.grading.runner.messages import Failure, Job, Order, Ran, Reply, Step
from kb_agent.grading.runner.meter import Meter
from kb_agent.grading.runner.worker import Warm, work
from kb_agent.parallel.children import has_ended, kill_descendants, kill_family

_GLANCE = 0.05  # seconds between looks at a running cell
_GRACE = 0.2  # seconds for an interrupted cell to say where it was
_JUDGING = 15  # seconds for a check's own work, between two calls of the student's code
_LONGEST_REPLY = 8_000_000


@dataclass
class _Attempt:
    """What is known so far of the cell that is running."""

    order: Order
    meter: Meter
    allowed: float  # seconds. A check limits each call itself, and moves this out of its way.
    pid: int | None = None
    done: int = 0
    ran: Ran | None = None
    exit_status: int | None = None
    stopped: Failure | None = None  # our own verdict, which outweighs the worker's

    def hear(self, reply: Reply) -> None:
        if reply.pid is not None and self.pid is None:
            self.pid = reply.pid
            self.meter.follow(reply.pid)
        if reply.more is not None:
            wanted = self.meter.spent + reply.more + _JUDGING
            self.allowed = max(self.allowed, min(wanted, LONGEST_TEST))
        if reply.signal is not None:
            _pass_on(*reply.signal)
        self.done = reply.done or self.done
        self.ran = self.ran or reply.ran
        if reply.exit_status is not None:
            self.exit_status = reply.exit_status

    def is_over(self) -> bool:
        return self.exit_status is not None if self.order.fork else self.ran is not None


class NotebookRun:
    """Runs one notebook's cells. `on_glance` is called often while a cell takes its time."""

    def __init__(self, job: Job, warm: Warm | None, on_glance: Callable[[], None]) -> None:
        self._job, self._warm, self._on_glance = job, warm, on_glance
        self._history: list[tuple[Step, int, float]] = []  # how to bring a new worker up to date
        self._worker: psutil.Process | None = None

    def run(self, step: Step, seconds: float) -> Ran:
        """Run a cell, for at most `seconds`."""
        if self._worker is None:
            self._catch_up()
        attempt = self._attempt(step, None, seconds)
        if not step.apart:
            self._history.append((step, attempt.done, seconds))
        elif not attempt.order.fork:
            self.close()  # without a fork, the only way to undo a test is to start again
        return _conclusion(attempt)

    def close(self) -> None:
        """End the worker, and every process that the student's code started."""
        if self._worker is not None:
            kill_descendants()
            kill_family(self._worker.pid)  # orphans, where we cannot adopt them
            self._line.close()
            self._worker = None

    def _catch_up(self) -> None:
        """Start a worker, and repeat those statements that the last one finished."""
        while self._worker is None:
            self._start()
            for past in self._history:
                self._attempt(*past)
                if self._worker is None:  # it did not go as it did before, so do without it
                    self._history.remove(past)
                    break

    def _start(self) -> None:
        self._line, theirs = socket.socketpair()
        self._heard, self._threaded = b"", False
        context = multiprocessing.get_context("spawn" if self._warm is None else "fork")
        arguments = (theirs, self._warm, self._job)
        process = context.Process(target=work, args=arguments)  # type: ignore[attr-defined]
        process.start()
        theirs.close()
        self._worker = psutil.Process(process.pid)

    def _attempt(self, step: Step, statements: int | None, seconds: float) -> _Attempt:
        assert self._worker is not None
        fork = step.apart and self._warm is not None and not self._threaded
        attempt = _Attempt(
            Order(step, secrets.token_hex(16), fork, statements), Meter(self._worker), seconds
        )
        with contextlib.suppress(OSError):  # a worker that has died is noticed below
            self._line.settimeout(60)
            self._line.sendall(msgspec.json.encode(attempt.order) + b"\n")
        glanced = time.monotonic()
        while not attempt.is_over() and self._worker is not None:
            for reply in self._replies(attempt.order.token):
                attempt.hear(reply)
            if not attempt.is_over() and time.monotonic() - glanced >= _GLANCE:
                self._glance(attempt)
                glanced = time.monotonic()
        if fork and attempt.pid is not None:
            kill_family(attempt.pid)
        if attempt.ran is not None:
            attempt.ran.seconds = max(attempt.ran.seconds, attempt.meter.spent)
            self._threaded = attempt.ran.threaded and not fork
        return attempt

    def _replies(self, token: str) -> Iterator[Reply]:
        """The replies to this order that arrive within a glance."""
        self._line.settimeout(_GLANCE)
        try:
            data = self._line.recv(1 << 20)
        except TimeoutError:
            return
        except OSError:
            data = b""
        if not data:
            self.close()
        *lines, rest = (self._heard + data).split(b"\n")
        self._heard = rest[:_LONGEST_REPLY]
        for line in filter(None, lines):
            with contextlib.suppress(ValueError, msgspec.DecodeError):
                if (reply := msgspec.json.decode(line, type=Reply)).token == token:
                    yield reply

    def _glance(self, attempt: _Attempt) -> None:
        """Interrupt a cell that has had its time, and kill one that goes on or grows too big."""
        self._on_glance()
        allowed = attempt.allowed + (30 if attempt.pid is None else 0)  # a spawned worker is slow
        spent = attempt.meter.read()
        if excess := attempt.meter.excess(self._job.megabytes):
            attempt.stopped = excess
            self.close()
        elif self._worker is None or has_ended(self._worker.pid):
            self.close()
        elif spent > allowed and attempt.stopped is None:
            message = "the code ran too long, and was stopped: it is too slow, or does not end"
            attempt.stopped = Failure.of("OutOfTime", message)
            if sys.platform != "win32" and attempt.pid is not None:
                with contextlib.suppress(OSError):
                    os.kill(attempt.pid, signal.SIGUSR1)
        elif spent > allowed + _GRACE:
            self.close()


def _pass_on(target: int, number: int) -> None:
    """Signal a process, or a group, if it is the student's own."""
    for member in psutil.Process().children(recursive=True):
        with contextlib.suppress(OSError, OverflowError):
            if target in (member.pid, -os.getpgid(member.pid)):
                os.kill(member.pid, number)


def _conclusion(attempt: _Attempt) -> Ran:
    """A cell passed only if it said so itself, and we had no cause to stop it."""
    ended = "the code ended Python itself, by os._exit() or a crash, before the cell was finished"
    ran = attempt.ran or Ran(Failure.of("ProcessEnded", ended), seconds=attempt.meter.spent)
    if stopped := attempt.stopped:
        places = ran.failure.traceback[:-1] if ran.failure else []
        ran.failure = Failure.of(stopped.ename, stopped.evalue, places)
    return ran
