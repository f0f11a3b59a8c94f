"""Ctrl-C and dead workers, on real processes. How soon they end is in benchmarks/stopping.py."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

PATIENCE = 120
STUCK = """
import pathlib, subprocess, sys
class MyAgent:
    def act(self, percept):
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        pathlib.Path("stuck").touch()
        while True:
            try: 10 ** 10 ** 10
            except BaseException: pass
"""
LOOPING = "evaluate", "--agent", "stuck.py", "--time-limit", "3600", "--jobs"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def members(group):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def workers(command):
    children = psutil.Process(command.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


@contextmanager
def running(folder, *arguments, program=("-m", "kb_agent")):
    """A command in a process group of its own, as a terminal would start it."""
    (folder / "stuck.py").write_text(STUCK)
    with subprocess.Popen(
        [sys.executable, *program, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            yield command
        finally:
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGKILL)


def assert_stopped(command):
    _, err = command.communicate(timeout=PATIENCE)
    assert (command.returncode, err) == (130, "")
    wait_until(lambda: not members(command.pid))


@pytest.mark.parametrize(("jobs", "send"), [("1", "kill"), ("2", "killpg")])
def test_one_ctrl_c_stops_an_agent_in_a_loop_and_all_that_it_started(tmp_path, jobs, send):
    with running(tmp_path, *LOOPING, jobs) as command:
        wait_until((tmp_path / "stuck").exists)
        getattr(os, send)(command.pid, signal.SIGINT)
        assert_stopped(command)


@pytest.mark.parametrize(
    "arguments", [("evaluate", "--count", "1000000"), ("study", "--out", "results")]
)
def test_ctrl_c_again_and_again_while_the_workers_start(tmp_path, arguments):
    with running(tmp_path, *arguments, "--jobs", "2") as command:
        wait_until(lambda: len(workers(command)) == 2)
        for _ in range(5):
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGINT)
            time.sleep(0.01)
        assert_stopped(command)


def test_a_command_that_swallows_the_interrupt_still_ends(tmp_path):
    script = """
import pathlib, time, typer
from kb_agent.cli import _app
app = typer.Typer()
@app.command()
def stubborn():
    while True:
        try: pathlib.Path("stuck").touch(); time.sleep(600)
        except KeyboardInterrupt: pass
_app.build = lambda: app
_app.main()
"""
    with running(tmp_path, program=("-c", script)) as command:
        wait_until((tmp_path / "stuck").exists)
        command.send_signal(signal.SIGINT)
        assert_stopped(command)


def test_a_killed_worker_gets_one_line(tmp_path):
    with running(tmp_path, "evaluate", "--count", "1000000", "--jobs", "2") as command:
        wait_until(lambda: len(workers(command)) == 2)
        workers(command)[1].kill()
        _, err = command.communicate(timeout=PATIENCE)
        assert (command.returncode, err.count("\n")) == (1, 1)
        assert "a worker process was killed by signal 9" in err
        wait_until(lambda: not members(command.pid))


@pytest.mark.slow
def test_nothing_outlives_a_command_that_is_killed(tmp_path):
    with running(tmp_path, *LOOPING, "2") as command:
        wait_until((tmp_path / "stuck").exists)
        command.kill()
        wait_until(lambda: not members(command.pid))
