"""Starts the runner in a scratch folder with a bare environment, inside walls that were proven."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import msgspec
import psutil

from kb_agent.files import InputError
from kb_agent.files.bundled import PACKAGE
from kb_agent.grading.course import Course
from kb_agent.grading.runner.messages import Job, Report
from kb_agent.grading.storage.seed import SEED_VARIABLE
from kb_agent.grading.walls import bubblewrap, landlock, proof
from kb_agent.grading.walls.plan import Plan
from kb_agent.grading.walls.view import View
from kb_agent.parallel.children import has_ended, kill_family, kill_session

T = TypeVar("T")

_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without which some Pythons do not start
_FIXED = {
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}
_GUARDED = {"KB_AGENT_GUARDED": "1"}  # so that the checks need not guard themselves
_OWN_WALLS = {"linux": "Landlock", "darwin": "Seatbelt"}
_SCRATCH = re.compile(r"kb-agent-(\d+)-\w+")
_PROOF_SECONDS = 120


class RunnerError(Exception):
    """The runner gave no report, so nothing is known of the work that it was given."""


class Unconfined(NamedTuple):
    """Why there are no walls, and what would give some."""

    why: str
    remedy: str

    @property
    def refusal(self) -> str:
        """Both, in a message."""
        why, remedy = self
        return f"students' code cannot be confined here, so none was run ({why}). {remedy}"


class Room(NamedTuple):
    """A place for one process inside the walls."""

    command: list[str]  # to put before a module's name
    folder: str
    environment: dict[str, str]


class Sandbox:
    """A way to run jobs where the `private` files and folders cannot be read.

    If walls are `wanted` and none hold, `unconfined` says why, and the caller must decide.
    Code that `listens` may be reached through Unix sockets in its folder.
    """

    def __init__(
        self,
        private: Iterable[Path] = (),
        variables: dict[str, str] | None = None,
        *,
        wanted: bool = True,
        listens: bool = False,
    ) -> None:
        self._view = View.without(list(private))
        self._variables, self._listens = variables or {}, listens
        self._cancelled = threading.Event()
        self._bubblewrap: list[str] = []  # its command
        self._plan: Plan | None = None  # or else what a process needs to shut itself in
        self._who: dict[str, Any] = {}
        _clear_old_scratch()
        self.unconfined = self._build_walls() if wanted else None

    @property
    def walls(self) -> str | None:
        """What the walls are made with, if there are any."""
        if self._bubblewrap:
            return "bubblewrap"
        if self._plan and self._plan.readable is None:
            return "seccomp"
        return _OWN_WALLS[sys.platform] if self._plan else None

    def run(self, job: Job) -> Report:
        """Run a job to its end. Several threads may do so at once."""
        with self._started("kb_agent.grading.runner") as (process, folder):
            if not self._bubblewrap:
                job = msgspec.structs.replace(job, grader=os.getpid(), scratch=folder)
            out, err = self._converse(process, msgspec.json.encode(job))
        try:
            return msgspec.json.decode(out, type=Report)
        except msgspec.DecodeError:
            raise RunnerError(_last_words(err, process)) from None

    def each(
        self, work: Callable[[str], T], students: list[str], jobs: int
    ) -> Generator[T, None, None]:
        """What `work` gives for each student as it comes, with only a few in memory at a time.

        Threads are enough: each only waits for a job, which is a process of its own. Closing the
        generator ends the jobs that are running.
        """
        waiting, running = iter(students), set[Future[T]]()
        with ThreadPoolExecutor(jobs) as pool:
            try:
                while running := running | {
                    pool.submit(work, student)
                    for student in islice(waiting, 2 * jobs - len(running))
                }:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
            finally:
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)

    def run_as(self, user: str) -> bool:
        """Run jobs as another user from now on, and say whether that or the walls confine them.

        Where there are no walls, that user still gets no network, which is proven in the same way.
        """
        if sys.platform == "win32":
            return False
        import pwd

        with contextlib.suppress(OSError, KeyError):
            entry = pwd.getpwnam(user)
            who: dict[str, Any] = {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}
            trial = [sys.executable, "-P", "-c", "import kb_agent.grading.runner.messages"]
            if not subprocess.run(
                trial, env=self._environment("/"), capture_output=True, **who
            ).returncode:
                self._who = who
        if self._who and self.unconfined:
            self._plan = Plan(None, [], self._listens, has_scopes=False)
            if why := self._disproof():
                self._plan = None
                self.unconfined = self.unconfined._replace(why=f"as {user}: {why}")
        return self.walls is not None

    @contextlib.contextmanager
    def room(self) -> Iterator[Room]:
        """A new one, whose folder is removed afterward."""
        is_own = bool(self._bubblewrap) and not self._listens
        with contextlib.nullcontext(bubblewrap.SCRATCH) if is_own else _scratch() as folder:
            walls = self._bubblewrap
            if walls and self._listens:
                walls = bubblewrap.sharing(walls, folder)
            command = [*walls, sys.executable, "-P", "-m"]
            if self._who and not is_own:
                shutil.chown(folder, self._who["user"])
            if self._plan:
                (plan := Path(folder, "walls.json")).write_text(json.dumps(self._plan))
                plan.chmod(0o644)
                command += ["kb_agent.grading.walls", str(plan)]
            yield Room(command, folder, self._environment(folder))

    @contextlib.contextmanager
    def _started(self, *module: str) -> Iterator[tuple[subprocess.Popen[bytes], str]]:
        """A module running inside the walls, and its folder. Nothing of either is left after."""
        with contextlib.ExitStack() as stack:
            command, folder, environment = stack.enter_context(self.room())
            process = subprocess.Popen(
                [*command, *module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment | _GUARDED,
                start_new_session=True,
                **self._who,
            )
            stack.enter_context(process)
            stack.callback(_sweep, process)
            yield process, folder

    def _converse(self, process: subprocess.Popen[bytes], job: bytes) -> tuple[bytes, bytes]:
        """Send the job and wait for the report, unless we are cancelled or the runner is frozen."""
        threading.Thread(target=_send, args=(process.stdin, job), daemon=True).start()
        process.stdin = None
        while not self._cancelled.is_set():
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=0.2)
            with contextlib.suppress(psutil.Error):
                if psutil.Process(process.pid).status() == psutil.STATUS_STOPPED:
                    raise RunnerError("it was stopped by a signal")
        raise RunnerError("it was cancelled")

    def _environment(self, home: str) -> dict[str, str]:
        """Nothing of the instructor's: that may hold tokens and passwords."""
        return {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), home),
            **_FIXED,
            "MPLCONFIGDIR": str(Path(home, "matplotlib")),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "PYTHONPATH": os.pathsep.join(map(str, [*self._view.libraries, PACKAGE.parent])),
            **self._variables,
        }

    def _build_walls(self) -> Unconfined | None:
        """Take the first kind of walls that passes the proof, or say why none does."""
        if sys.platform not in _OWN_WALLS:
            return Unconfined("this system has no sandbox", "Grade on Linux, such as in WSL 2")
        whys, remedy = [], "Grade on Linux, such as in a virtual machine"
        if sys.platform == "linux" and (bwrap := shutil.which("bwrap")):
            for command in bubblewrap.commands(bwrap, self._view):
                self._bubblewrap = command
                if (why := self._disproof()) is None:
                    return None
            self._bubblewrap = []
            whys, remedy = [f"bubblewrap: {why}"], bubblewrap.remedy(bwrap, why or "")
        elif sys.platform == "linux":
            whys, remedy = ["bubblewrap is not installed"], "Install bubblewrap"
        readable, listable = (
            [*map(str, x)] for x in (self._view.readable(), self._view.listable())
        )
        self._plan = Plan(readable, listable, self._listens, landlock.has_scopes())
        if (why := self._disproof()) is None:
            return None
        self._plan = None
        return Unconfined("; ".join([*whys, f"{_OWN_WALLS[sys.platform]}: {why}"]), remedy)

    def _disproof(self) -> str | None:
        """What is wrong with the present walls, if anything is."""
        try:
            with (
                _scratch() as outside,
                proof.bait(Path(outside), self._view.private, self._listens) as bait,
                self._started(proof.__name__, bait) as (process, _),
            ):
                out, err = process.communicate(timeout=_PROOF_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"it could not be tried ({type(error).__name__})"
        return None if out.strip() == proof.HELD.encode() else _last_words(err, process)


def sandbox_for(
    course: Course,
    seed: str,
    wanted: bool,
    warn: Callable[[str], None],
    *,
    may_be_open: bool = False,
) -> Sandbox:
    """Where code runs: out of reach of the course, and with its `seed`, if any.

    Students' code is refused if no walls hold, unless none were wanted.
    """
    variables = {SEED_VARIABLE: seed} if seed else {}
    box = Sandbox([course.root, *course.secrets], variables, wanted=wanted)
    if box.unconfined and not may_be_open:
        instead = "or give --no-sandbox, and it runs with your files and your network"
        raise InputError(f"{box.unconfined.refusal}; {instead}")
    if not wanted and not may_be_open:
        warn("students' code is not sandboxed, as you asked: it has your files and your network")
    return box


def _last_words(err: bytes, process: subprocess.Popen[bytes]) -> str:
    said = err.decode(errors="replace").strip().splitlines()
    return said[-1] if said else f"exit status {process.returncode}"


def _scratch() -> tempfile.TemporaryDirectory[str]:
    prefix = f"kb-agent-{os.getpid()}-"
    return tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)


def _clear_old_scratch() -> None:
    """Remove the folders of commands that were killed."""
    for folder in Path(tempfile.gettempdir()).glob("kb-agent-*"):
        if (named := _SCRATCH.fullmatch(folder.name)) and has_ended(int(named[1])):
            shutil.rmtree(folder, ignore_errors=True)


def _send(pipe: IO[bytes], job: bytes) -> None:
    with contextlib.suppress(OSError), pipe:  # a runner that cannot start says why on stderr
        pipe.write(job)


def _sweep(process: subprocess.Popen[bytes]) -> None:
    """End what is left of a runner that did not tidy up after itself."""
    if process.returncode is None:
        kill_family(process.pid)
    if process.returncode != 0:
        kill_session(process.pid)
