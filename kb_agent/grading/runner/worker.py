"""The process that holds a notebook's variables, and forks to run each test."""

import builtins
import contextlib
import importlib
import os
import random
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import NamedTuple, NoReturn

from msgspec.json import decode, encode

from kb_agent.checks import guards
from kb_agent.checks.snapshot import Snapshot
from kb_agent.grading.runner.confinement import allow_memory, confine
from kb_agent.grading.runner.guard import Guard, library_snapshot
from kb_agent.grading.runner.messages import Job, Order, Reply
from kb_agent.grading.runner.shell import OutOfTime, Shell
from kb_agent.grading.walls import landlock

# The functions below get their own built-ins, since student code can change the shared ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_end, _kill = os._exit, os.kill  # the real ones: the notebook's are replaced
_SHARING = {
    f"multiprocessing.{m}" for m in ("synchronize", "managers", "shared_memory", "forkserver")
}


class Warm(NamedTuple):
    """What every worker begins with. Those that are forked inherit it."""

    shell: Shell
    library: Snapshot | None

    @classmethod
    def up(cls, job: Job) -> "Warm":
        """Make a shell, and load the assignment's modules."""
        shell = Shell()
        for module in job.preload:
            if module not in sys.modules:
                with contextlib.suppress(Exception):  # then the notebook's own import will say why
                    importlib.import_module(module)
        return cls(shell, library_snapshot(job.rules) if job.rules else None)


class _AskingForTime:
    """Passes on what a check allows each call. Many take microseconds, so not every one is told."""

    def __init__(self, say: Callable[[Reply], None], token: str) -> None:
        self._say, self._token = say, token
        self._seconds = self._said_at = 0.0

    def __call__(self, seconds: float) -> None:
        if seconds > self._seconds or time.monotonic() > self._said_at + 1:
            self._seconds, self._said_at = seconds, time.monotonic()
            self._say(Reply(self._token, more=seconds))


class Worker:
    """Runs the cells that come down `line`, and replies on it."""

    def __init__(self, line: socket.socket, shell: Shell, megabytes: int, rehearsal: bool) -> None:
        self._line, self._shell = line, shell
        self._megabytes, self._rehearsal = megabytes, rehearsal
        self._running, self._is_mute = False, landlock.keep_signals_in()
        self._sharing = _SHARING - sys.modules.keys()

    def serve(self) -> NoReturn:
        """Obey orders until there are no more."""
        for text in self._line.makefile("rb"):
            order = decode(text, type=Order)
            if order.fork:
                self._run_in_fork(order)
            else:
                self._run(order)
        _end(0)

    def _run_in_fork(self, order: Order) -> None:
        state = random.getstate()  # Python reseeds a fork, which would undo the notebook's seed
        if (child := os.fork()) == 0:
            try:
                os.setpgid(0, 0)
                random.setstate(state)
                self._run(order)
            finally:
                _end(0)
        _, status = os.waitpid(child, 0)
        self._say(Reply(order.token, exit_status=os.waitstatus_to_exitcode(status)))

    def _run(self, order: Order) -> None:
        pid = os.getpid()

        def progress(done: int) -> None:
            if os.getpid() != pid:  # the student's code forked, and both halves came back
                _end(0)
            if not order.step.apart:
                self._say(Reply(order.token, done=done))

        guards.listeners[:] = [_AskingForTime(self._say, order.token)] if order.step.is_test else []
        os._exit = partial(self._exit, pid)
        if self._is_mute:
            os.kill, os.killpg = (partial(self._signal, order.token, sign) for sign in (1, -1))
        allow_memory(self._megabytes)
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._interrupt)
        self._say(Reply(order.token, pid=pid))
        self._running, start = True, time.process_time()
        ran = self._shell.run(order.step, order.statements, progress)
        self._running, ran.seconds = False, time.process_time() - start
        ran.threaded = threading.active_count() > 1
        ran.shares = not self._sharing.isdisjoint(sys.modules)
        if self._rehearsal:
            ran.modules = _loaded_modules()
        if os.getpid() != pid:
            _end(0)
        self._say(Reply(order.token, ran=ran))

    def _interrupt(self, *_: object) -> None:
        if self._running:
            raise OutOfTime

    def _exit(self, runner: int, status: int) -> NoReturn:
        """Stands for `os._exit`, so that a test which tries one method can go on to the others."""
        if self._running and os.getpid() == runner:
            raise SystemExit(status)
        _end(status)

    def _signal(self, token: str, sign: int, pid: int, number: int) -> None:
        """Stands for `os.kill` where the walls forbid it. The supervisor knows who is ours."""
        _kill(sign * pid, 0 if pid else number)
        if pid and number:
            self._say(Reply(token, signal=(sign * pid, int(number))))

    def _say(self, reply: Reply) -> None:
        # The first newline ends whatever a killed fork left half said.
        self._line.sendall(b"\n" + encode(reply) + b"\n")


def work(line: socket.socket, warm: Warm | None, job: Job) -> NoReturn:
    """A worker's whole life. A forked one is `warm` already; a spawned one is not."""
    shell, library = warm or Warm.up(job)
    confine(job.megabytes)
    if job.is_shown:
        landlock.hide_other_programs()
    builtins.input = _no_input
    sys.path.append(os.path.abspath(os.curdir))  # noqa: PTH100 (last, so no file shadows a library)
    if job.rules and library:
        shell.guard = Guard(job, job.rules, library, shell.names)
    random.seed(0)  # the same work gets the same score, even if it gambles
    line.setblocking(True)
    Worker(line, shell, job.megabytes, job.rehearsal).serve()


def _loaded_modules() -> dict[str, str]:
    """Each module's file, read so as not to wake one that loads its attributes lazily."""
    modules = {name: m for name, m in sys.modules.copy().items() if isinstance(m, ModuleType)}
    return {name: str(vars(module).get("__file__", "")) for name, module in modules.items()}


def _no_input(prompt: object = "", /) -> str:
    raise EOFError("the code called input(), but nobody is there to type")
