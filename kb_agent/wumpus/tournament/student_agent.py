"""Someone else's agent, kept in a process of its own.

It is sent percepts and nothing else, and whatever it does (raise, exit, crash, never answer) costs
it only the cave in play. This guards against accidents; it is not a sandbox.
"""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any

from kb_agent.files import InputError
from kb_agent.parallel.children import kill_family
from kb_agent.wumpus.playing import Forfeit
from kb_agent.wumpus.rules import Action, Percept
from kb_agent.wumpus.tournament.programs import Program

LOADING_SECONDS = 60.0


class StudentAgent:
    """The agent's stand-in on our side. Its process lasts from cave to cave, until it fails."""

    _local = threading.local()

    def __init__(self, program: Program) -> None:
        self.name = program.class_name
        self.stoppages = 0  # how often it has hung, or ended its process
        self._program = program
        self._process: subprocess.Popen[bytes] | None = None
        self._too_slow: float | None = None
        self._is_new_game = True
        self._load_failure: InputError | None = None
        atexit.register(self.stop)

    @classmethod
    def of(cls, program: Program) -> StudentAgent:
        """This thread's stand-in for a program."""
        agents: dict[Program, StudentAgent] = vars(cls._local).setdefault("agents", {})
        return agents.get(program) or agents.setdefault(program, cls(program))

    def start(self) -> None:
        """Load the program, unless it is running. Raises InputError if it cannot be loaded."""
        if self._load_failure:
            raise self._load_failure
        if self._process:
            return
        module = "kb_agent.wumpus.tournament.student_process"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0"},
        )
        try:
            with self._deadline(LOADING_SECONDS):
                self._ask("load", *self._program[1:])
        except Forfeit as failure:
            self.stop()
            self._load_failure = InputError(failure.cause, self._program.file, failure.line)
            raise self._load_failure from None

    def stop(self) -> None:
        """End the process."""
        process, self._process = self._process, None
        if process:
            _kill(process)
            with contextlib.suppress(OSError), process:  # closes the pipes, and waits
                pass

    @contextlib.contextmanager
    def game(self, seconds: float) -> Iterator[StudentAgent]:
        """A new agent for one cave, which has so many seconds for all of it."""
        with contextlib.suppress(InputError):  # `act` forfeits
            self.start()
        self._is_new_game = True
        with self._deadline(seconds):
            yield self

    def act(self, percept: Percept) -> Action:
        """The agent's action. Raises Forfeit if it has none to give."""
        if self._load_failure:
            raise Forfeit(f"does not load: {self._load_failure.cause}", self._load_failure.line)
        is_new_game, self._is_new_game = self._is_new_game, False
        return Action(self._ask("act", is_new_game, *percept))

    def explain(self) -> str:
        """The agent's reason, if it gives one."""
        try:
            return str(self._ask("explain"))
        except Forfeit:
            return ""

    @contextlib.contextmanager
    def _deadline(self, seconds: float) -> Iterator[None]:
        process, self._too_slow = self._process, None

        def expire() -> None:
            self._too_slow = seconds
            if process:
                _kill(process)

        timer = threading.Timer(seconds, expire)
        timer.start()
        try:
            yield
        except KeyboardInterrupt:  # it is in the middle of an answer, and may never finish
            self.stop()
            raise
        finally:
            timer.cancel()
            timer.join()
            if self._too_slow:
                self.stop()

    def _ask(self, *request: object) -> Any:
        process, reply = self._process, b""
        if process and process.stdin and process.stdout:
            with contextlib.suppress(OSError):
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
                reply = process.stdout.readline()
        if not reply.endswith(b"\n"):
            self.stoppages += 1
            self.stop()
            slow = self._too_slow
            raise Forfeit(f"took over {slow:g} seconds" if slow else "its process ended abruptly")
        answer, failure = json.loads(reply)
        if failure:
            raise Forfeit(*failure)
        return answer


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        kill_family(process.pid)
