"""Worker processes that can always be stopped.

Each has a pipe of its own and shares no lock or queue, so killing one at any moment leaves nothing
for another to wait on. The standard library's pools can hang when that happens.

>>> list(on_processes(abs, iter([-1, 2, -3]), count=2))
[1, 2, 3]
"""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import current_process, get_context
from typing import Any

from kb_agent.parallel.children import end_with, kill_family

BACKLOG = 8  # results for each worker that may be waiting for an earlier one


class WorkerDied(ChildProcessError):
    """A worker process ended without giving its result."""


def on_processes(
    work: Callable[[Any], Any], items: Iterator[Any], count: int
) -> Generator[Any, None, None]:
    """`work` of each item, in order. However this ends, no process outlives it."""
    from multiprocessing import connection  # not at the top: a browser's Python lacks it

    workers: list[_Worker] = []
    try:
        with _ctrl_c_held():
            workers.extend(_Worker() for _ in range(count))
        idle, numbered = list(workers), enumerate(items)
        busy: dict[Any, tuple[_Worker, int]] = {}
        done: dict[int, tuple[Any, BaseException | None]] = {}
        due = 0
        while True:
            while idle and len(done) < BACKLOG * count and (job := next(numbered, None)):
                worker = idle.pop()
                worker.send((work, job[1]))
                busy[worker.pipe] = worker, job[0]
            if due in done:
                result, error = done.pop(due)
                if error:
                    raise error
                due += 1
                yield result
            elif not busy:
                return
            for pipe in connection.wait(list(busy), 0 if due in done or not busy else None):
                worker, number = busy.pop(pipe)
                done[number] = worker.receive()
                idle.append(worker)
    finally:
        for worker in workers:
            worker.kill()


class _Worker:
    def __init__(self) -> None:
        context = get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, os.getpid()), daemon=True)
        with theirs:
            self._process.start()

    def send(self, job: object) -> None:
        try:
            self.pipe.send(job)
        except OSError:
            raise self._death() from None

    def receive(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            raise self._death() from None

    def kill(self) -> None:
        if self._process.pid and self._process.is_alive():
            kill_family(self._process.pid)
        self._process.join()
        self.pipe.close()

    def _death(self) -> WorkerDied:
        self._process.join(1)
        status = self._process.exitcode or 0
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return WorkerDied(f"a worker process {how}; if memory ran out, try fewer jobs")


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process started in here cannot be interrupted while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting this would let the signal through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any, parent: int) -> None:
    """Do jobs, leaving Ctrl-C to the parent, and end when the parent does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    current_process().daemon = False  # so that the work may start processes too
    end_with(parent)
    with suppress(EOFError, ConnectionError):
        while True:
            work, item = pipe.recv()
            try:
                reply: tuple[Any, Exception | None] = work(item), None
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                reply = None, error
            pipe.send(reply)
