"""What code in the runner can reach, and what it leaves behind."""

import os
import socket
import subprocess
import sys
import uuid
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

from kb_agent.files import InputError
from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, grade
from kb_agent.grading.autograde.sandbox import Sandbox, sandbox_for
from kb_agent.grading.runner import meter
from kb_agent.grading.runner.messages import Display, Job, Step
from kb_agent.grading.walls import bubblewrap, landlock
from kb_agent.grading.walls.view import View
from tests.grading.sample import Work, submit, write_files

pytestmark = pytest.mark.slow


def run(box, *cells, **options):
    """Each cell's value, or its failure's name. One that begins with "?" is a test."""
    steps = [
        Step(str(n), cell.lstrip("?"), cell[0] == "?", cell[0] == "?")
        for n, cell in enumerate(cells)
    ]
    results = box.run(Job({"only": steps}, **options)).notebooks["only"]
    return [ran.failure.ename if ran.failure else ran.value for ran in results]


def walled(kind, monkeypatch, *private):
    if kind != "bubblewrap":
        monkeypatch.setenv("PATH", "")
    box = Sandbox(private)
    if box.walls is None or (box.walls == "bubblewrap") != (kind == "bubblewrap"):
        pytest.skip(f"this machine lacks {kind}")
    return box


KINDS = ["bubblewrap", "the system's own"]


@pytest.fixture(params=[*KINDS, "open"])
def box(request, monkeypatch):
    return Sandbox(wanted=False) if request.param == "open" else walled(request.param, monkeypatch)


@pytest.mark.parametrize("kind", KINDS)
def test_the_course_and_our_own_servers_are_out_of_reach(root, kind, monkeypatch):
    classmate = submit(root, "bo", {"answer.py": "x = 1"}) / "answer.py"
    monkeypatch.chdir(root)  # a socket's path must be short
    box, seed = walled(kind, monkeypatch, root), root / "seed.txt"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        unix.bind("s")
        unix.listen()
        attempts = [
            f"open({str(seed)!r}).close()",
            f"open({str(classmate)!r}).close()",
            f"open({str(bundled('course') / 'nbgrader_config.py')!r}).close()",
            f"open({str(root / 'new')!r}, 'w').close()",
            f"os.truncate({str(classmate)!r}, 0)",
            f"socket.create_connection({tcp.getsockname()!r}).close()",
            f"os.chdir({str(root)!r}); socket.socket(socket.AF_UNIX).connect('s')",
        ]
        quiet = [
            f"os.chmod({str(seed)!r}, 0o666)",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r});",
        ]
        cells = ["import os, socket", *(f"?{cell}" for cell in attempts + quiet)]
        refusals = {"PermissionError", "FileNotFoundError", "ConnectionRefusedError"}
        assert set(run(box, *cells)[1 : 1 + len(attempts)]) <= refusals
        assert seed.stat().st_mode & 0o777 == 0o600
        with pytest.raises(BlockingIOError):
            udp.recv(1)
        assert run(Sandbox(wanted=False), *cells) == [None] * len(cells)


@pytest.mark.parametrize("kind", KINDS)
def test_a_course_inside_a_library_folder_is_covered(tmp_path, kind, monkeypatch):
    write_files(tmp_path, {"course/seed.txt": "1", "module.py": ""})
    (tmp_path / "link").symlink_to(tmp_path / "course")
    monkeypatch.setattr("site.getsitepackages", lambda: [str(tmp_path)])
    monkeypatch.syspath_prepend(tmp_path)
    first, *others = run(
        walled(kind, monkeypatch, tmp_path / "course"),
        "import module",
        f"open({str(tmp_path / 'course/seed.txt')!r})",
        f"open({str(tmp_path / 'module.py')!r}, 'w')",
    )
    assert first is None and set(others) <= {"OSError", "PermissionError", "FileNotFoundError"}


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
@pytest.mark.parametrize("is_old", [False, True], ids=["this Linux", "as before 6.12"])
def test_under_landlock_code_can_signal_its_own_processes_and_no_others(monkeypatch, is_old):
    if is_old:
        monkeypatch.setattr(landlock, "has_scopes", lambda: False)
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as other:
        *_, environment, own = run(
            walled("Landlock", monkeypatch),
            "import ctypes, fcntl, os, subprocess",
            f"os.kill({other.pid}, 9)",
            f"ctypes.CDLL(None).kill({other.pid}, 9)",
            f"r, w = os.pipe(); fcntl.fcntl(r, fcntl.F_SETOWN, {other.pid})\n"
            "fcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC); os.write(w, b'x')",
            f"open('/proc/{other.pid}/environ')",
            "?child = subprocess.Popen(['sleep', '60']); child.terminate(); child.wait()",
        )
        assert (other.poll(), environment, own) == (None, "PermissionError", "-15")
        other.kill()


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_that_students_will_see_cannot_list_our_commands(kind, monkeypatch):
    cells = (
        f"?open('/proc/{os.getpid()}/cmdline')",
        "from kb_agent.planning.control import budget",
        "?budget._memory_in_use() > 0",
    )
    refused, *others = run(walled(kind, monkeypatch), *cells, is_shown=True)
    assert refused in ("PermissionError", "FileNotFoundError") and others == [None, "True"]


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_under_landlock_a_pool_earns_its_points_and_what_cannot_work_is_held(root, monkeypatch):
    walled("Landlock", monkeypatch)
    start = "import multiprocessing; mp = multiprocessing.get_context('fork')"
    bodies = {
        "manager": (start, "with mp.Manager() as boss: return boss.list([x])[0]"),
        "pool": (
            start,
            "with mp.Pool(2) as p: return mp.Value('i', p.apply(abs, [x])).value",
        ),
        "wrong": ("return 0",),
    }
    for student, body in bodies.items():
        submit(root, student, Work(root).body("base", *body))
    found = grade(Course(root), "ten").results
    assert [(each.score, [hold.reason for hold in each.holds]) for each in found] == [
        (0, ["lacking"]),
        (10, []),
        (0, []),
    ]


@pytest.mark.skipif(sys.platform != "linux" or os.getuid(), reason="only root can be another user")
def test_with_no_walls_but_another_user_there_is_still_no_network(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(View, "readable", lambda self: ["/"])  # so Landlock fails the proof
    box = Sandbox()
    assert box.walls is None
    if not box.run_as("nobody") and "as nobody" not in box.unconfined.why:
        pytest.skip("nobody cannot run this Python")
    with socket.create_server(("127.0.0.1", 0)) as tcp:
        cells = ("import socket", f"socket.create_connection({tcp.getsockname()!r})")
        assert (box.walls, run(box, *cells)) == ("seccomp", [None, "PermissionError"])


def test_honest_code_can_use_its_own_folder_and_processes(box):
    cells = (
        "import asyncio, os, shutil, subprocess, sys, tempfile, pathlib",
        "os.mkdir('d'); pathlib.Path('a').touch(); shutil.copy2('a', 'b'); os.rename('b', 'd/b')",
        "tempfile.TemporaryFile().close(); await asyncio.sleep(0)",
        "subprocess.run([sys.executable, '-c', 'import kb_agent.wumpus']).returncode",
    )
    assert run(box, *cells, seconds=30) == [None, None, None, "0"]


def test_the_environment_is_scrubbed_and_the_folder_is_new(box, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_VARIABLE", "1")
    cells = ("import os", "'INSTRUCTORS_VARIABLE' in os.environ", "os.listdir()", "open('x', 'w');")
    for _ in range(2):
        assert run(box, *cells, files={"given": b""}) == [None, "False", "['given']", None]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_no_process_is_left_behind(box):
    mark = uuid.uuid4().hex
    start = (
        "import subprocess, sys\n"
        f"command = [sys.executable, '-S', '-c', 'import time; time.sleep(300)', {mark!r}]\n"
        "subprocess.Popen(command, start_new_session=True).poll()"
    )
    assert run(box, start, "?" + start) == [None, None]
    assert not [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])]


@pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")
def test_limits_on_files_and_processes(box):
    many = (
        "?import subprocess as s\nfor p in [s.Popen(['sleep', '60']) for _ in range(70)]: p.wait()"
    )
    big = "?with open('big', 'wb') as f: f.seek(65 << 20); f.write(b'x')"
    assert run(box, many, big, "?1") == ["TooManyProcesses", "OSError", "1"]


@pytest.mark.parametrize("fork", [True, False], ids=["forked", "as on Windows"])
def test_each_test_starts_from_the_same_state(fork):
    cells = (
        "import os, random\nrandom.seed(1)\nxs = [1]",
        "?xs.append(2); len(xs), random.randrange(100)",
        "xs.append(3)\nos.abort()\nxs.append(4)",
        "?xs, random.randrange(100)",
    )
    expected = [None, "(2, 17)", "ProcessEnded", "([1, 3], 17)"]
    assert run(Sandbox(wanted=False), *cells, fork=fork) == expected


def test_cells_mean_what_they_mean_in_jupyter():
    cells = (
        "%time x = 2",
        "import asyncio, inspect\nawait asyncio.sleep(0)\ndef f(): return x",
        "?inspect.getsource(f).strip(), __name__",
        "def broken(:",
        "?def deep(): deep()\ndeep()",
        "?print('\\ud800'); f()",
    )
    source = "('def f(): return x', '__main__')"
    assert run(Sandbox(), *cells) == [None, None, source, "SyntaxError", "RecursionError", "2"]


def test_displayed_pictures_are_kept():
    source = "from IPython.display import SVG\ndisplay(SVG('<svg/>'))"
    (ran,) = Sandbox().run(Job({"only": [Step("a", source)]})).notebooks["only"]
    assert isinstance(ran.outputs[0], Display) and "<svg" in ran.outputs[0].data["image/svg+xml"]


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in for bubblewrap is a shell script")
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo 'loopback: Failed RTM_NEWADDR' >&2; exit 1", r"NEWADDR.*flags=\(unconfined\)"),
        ("exit 0", "bubblewrap: exit status 0"),
        (
            'until [ "$1" = --chdir ]; do shift; done; shift 2; exec "$@"',
            "bubblewrap: code inside could read .*planted, .*seed.txt.*, and write .*, and connect",
        ),
    ],
    ids=["refused by AppArmor", "runs nothing", "confines nothing"],
)
def test_walls_that_do_not_hold_are_refused(root, tmp_path, monkeypatch, script, said):
    (bwrap := tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}")
    bwrap.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(bubblewrap, "SCRATCH", str(tmp_path))
    monkeypatch.setattr(View, "readable", lambda self: ["/"])  # so Landlock fails the proof too
    with pytest.raises(InputError, match=f"{said}.*--no-sandbox"):
        sandbox_for(Course(root), "", True, print)
    warnings = []
    assert sandbox_for(Course(root), "", False, warnings.append).walls is None
    assert "not sandboxed" in warnings[0]


def test_a_blocked_cell_is_stopped_where_every_process_is_called_running(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(meter, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def seconds_to_spend_5(share_of_a_core):
        now[0] = 0.0
        process = Mock(status=lambda: "running", cpu_times=lambda: (now[0] * share_of_a_core, 0))
        watch = meter.Meter(process)
        while watch.read() < 5:
            now[0] += 0.25
        return now[0]

    assert seconds_to_spend_5(0) <= 8
    assert seconds_to_spend_5(1 / 8) == 40  # a busy machine costs nothing
    assert seconds_to_spend_5(1 / 1000) == 100
