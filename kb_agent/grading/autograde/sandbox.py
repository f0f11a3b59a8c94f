"""Starts the runner in a scratch folder with a bare environment, inside bubblewrap if it works."""

import contextlib
import os
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec
import psutil

from kb_agent.files import Limit
from kb_agent.files.bundled import PACKAGE
from kb_agent.grading.runner.messages import Job, Report
from kb_agent.parallel.children import kill_family, kill_session

SCRATCH_SIZE = Limit("a scratch folder in the sandbox", 256 << 20, "bytes")

T = TypeVar("T")

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("ld.so.cache", "alternatives", "fonts", "localtime", "matplotlibrc")
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without which some Pythons do not start
_FIXED = {
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "NBGRADER_EXECUTION": "autograde",
    "KB_AGENT_GUARDED": "1",  # so that the checks need not guard themselves
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_REMEDY = (
    "AppArmor refuses bubblewrap its namespaces, as Ubuntu 24.04 does by default. To allow "
    "them, run: echo 'abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' "
    "| sudo tee /etc/apparmor.d/bwrap && sudo systemctl reload apparmor"
)


class RunnerError(Exception):
    """The runner gave no report, so nothing is known of the work that it was given."""


class Sandbox:
    """A way to run jobs where the `private` files and folders cannot be seen."""

    def __init__(
        self,
        private: Iterable[Path] = (),
        variables: dict[str, str] | None = None,
        *,
        wanted: bool = True,
    ) -> None:
        self._private = [path.resolve() for path in private]
        self._variables = variables or {}
        self._libraries = _libraries(self._private)
        self._cancelled = threading.Event()
        self._walls: list[str] = []
        self._who: dict[str, Any] = {}
        self.remedy: str | None = None  # for `why_open`, where one is known
        self.why_open = self._build_walls() if wanted else "that was asked for"

    def run(self, job: Job) -> Report:
        """Run a job to its end. Several threads may do so at once."""
        command = [*self._walls, sys.executable, "-P", "-m", "kb_agent.grading.runner"]
        with contextlib.ExitStack() as stack:
            folder = "/tmp"  # the sandbox's own
            if not self._walls:
                folder = stack.enter_context(_scratch_folder())
                job = msgspec.structs.replace(job, grader=os.getpid(), scratch=folder)
                if self._who:
                    shutil.chown(folder, self._who["user"])
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=self._environment(folder),
                start_new_session=True,
                **self._who,
            )
            stack.enter_context(process)
            stack.callback(_sweep, process)
            out, err = self._converse(process, msgspec.json.encode(job))
        try:
            return msgspec.json.decode(out, type=Report)
        except msgspec.DecodeError:
            said = err.decode(errors="replace").strip().splitlines()
            raise RunnerError(said[-1] if said else f"exit status {process.returncode}") from None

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
        """Run jobs as another user from now on, if we may and if that user can run this Python."""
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
        return bool(self._who)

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
            "PYTHONPATH": os.pathsep.join(map(str, [*self._libraries, PACKAGE.parent])),
            **self._variables,
        }

    def _build_walls(self) -> str | None:
        """Find a bubblewrap command that works here, or say why there is none."""
        if (bwrap := shutil.which("bwrap")) is None:
            return "bubblewrap is not installed" if psutil.LINUX else "bubblewrap needs Linux"
        for size in (["--size", str(SCRATCH_SIZE.most)], []):  # older versions know no --size
            walls = [bwrap, "--unshare-all", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL"]
            walls += ["--proc", "/proc", "--dev", "/dev"]
            walls += [*size, "--tmpfs", "/dev/shm", *size, "--tmpfs", "/tmp", *self._mounts()]
            walls += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp"]
            trial = subprocess.run(
                [*walls, sys.executable, "-P", "-c", "import kb_agent"],
                env=self._environment("/tmp"),
                capture_output=True,
                text=True,
                errors="replace",
            )
            if trial.returncode == 0:
                self._walls = walls
                return None
        if _is_apparmors_doing(trial.stderr):
            self.remedy = _APPARMOR_REMEDY.format(bwrap=bwrap)
        return "bubblewrap does not work here: " + trial.stderr.strip().rpartition("\n")[2]

    def _mounts(self) -> list[str]:
        """Show the system and Python, read-only, and cover whatever is private within them."""
        python = (
            sys.prefix,
            sys.base_prefix,
            sys.exec_prefix,
            *map(str, _links_to(Path(sys.executable))),
        )
        named = [*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS), *python]
        shown = {path for path in [*map(Path, named), *self._libraries, PACKAGE] if path.exists()}
        nested = {path for path in shown if not shown.isdisjoint(path.parents)}
        shown -= {path for path in nested if path.is_symlink()}  # nothing can be mounted on those
        mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown}
        sealed = []
        for secret in filter(Path.exists, [*self._private, PACKAGE / "_bundled"]):
            for path in shown:
                if secret != path.resolve() and secret.is_relative_to(path.resolve()):
                    seen = path / secret.relative_to(path.resolve())
                    cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                    mounts[seen] = [*cover, str(seen)]
                    sealed += ["--remount-ro", str(seen)] if secret.is_dir() else []
        return [word for path in sorted(mounts) for word in mounts[path]] + sealed


def _is_apparmors_doing(complaint: str) -> bool:
    """Its refusal shows as a failure to set up the loopback address, or else the user ids."""
    restricts = _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1"
    return "RTM_NEWADDR" in complaint or (restricts and "uid map" in complaint)


def _libraries(private: list[Path]) -> list[Path]:
    """Where this Python finds modules, less the folders that merely happen to be on its path."""
    installed = {Path(path) for path in [*site.getsitepackages(), site.getusersitepackages()]}
    incidental = {Path.cwd(), Path(sys.argv[0]).absolute().parent, Path.home(), PACKAGE.parent}
    incidental |= {parent for path in private for parent in [path, *path.parents]}
    places = dict.fromkeys(Path(entry) for entry in sys.path if Path(entry).is_absolute())
    return [path for path in places if path in installed or path.resolve() not in incidental]


def _links_to(file: Path) -> list[Path]:
    """The links that lead from a file's name to the file itself: a venv's Python is a chain."""
    if not file.is_symlink():
        return [file]
    return [file, *_links_to(Path(os.path.normpath(file.parent / file.readlink())))]


def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="kb-agent-", ignore_cleanup_errors=True)


def _send(pipe: IO[bytes], job: bytes) -> None:
    with contextlib.suppress(OSError), pipe:  # a runner that cannot start says why on stderr
        pipe.write(job)


def _sweep(process: subprocess.Popen[bytes]) -> None:
    """End what is left of a runner that did not tidy up after itself."""
    if process.returncode is None:
        kill_family(process.pid)
    if process.returncode != 0:
        kill_session(process.pid)
