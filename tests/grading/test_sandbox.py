"""What code in the runner can reach, and what it leaves behind."""

import socket
import sys
import uuid

import psutil
import pytest

from kb_agent.files.bundled import PACKAGE
from kb_agent.grading import Course
from kb_agent.grading.autograde.sandbox import Sandbox
from kb_agent.grading.autograde.whole_class import sandbox_for
from kb_agent.grading.runner.messages import Display, Job, Step


def run(box, *cells, **options):
    """Each cell's value, or its failure's name. One that begins with "?" is a test."""
    steps = [
        Step(str(n), cell.lstrip("?"), cell[0] == "?", cell[0] == "?")
        for n, cell in enumerate(cells)
    ]
    results = box.run(Job({"only": steps}, **options)).notebooks["only"]
    return [ran.failure.ename if ran.failure else ran.value for ran in results]


def walled(*private):
    box = Sandbox(private)
    if box.why_open:
        pytest.skip(box.why_open)
    return box


@pytest.fixture(params=["walled", "open"])
def box(request):
    return walled() if request.param == "walled" else Sandbox(wanted=False)


def test_the_course_and_our_own_server_are_out_of_reach(root):
    with socket.create_server(("127.0.0.1", 0)) as server:
        cells = (
            f"?import os; os.path.exists({str(root / 'gradebook.db')!r})",
            f"?import os; os.path.exists({str(PACKAGE.parent / 'course')!r})",
            f"?import socket; socket.create_connection({server.getsockname()!r}).close()",
        )
        assert run(walled(root), *cells) == ["False", "False", "ConnectionRefusedError"]
        assert run(Sandbox(wanted=False), *cells)[::2] == ["True", None]


def test_a_course_inside_a_library_folder_is_covered(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "seed.txt").write_text("1")
    (tmp_path / "module.py").write_text("")
    monkeypatch.setattr("site.getsitepackages", lambda: [str(tmp_path)])
    monkeypatch.syspath_prepend(tmp_path)
    cells = (
        "import module, os",
        f"os.listdir({str(tmp_path / 'course')!r})",
        f"open({str(tmp_path / 'module.py')!r}, 'w')",
    )
    assert run(walled(tmp_path / "course"), *cells) == [None, "[]", "OSError"]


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


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for bubblewrap is a shell script")
@pytest.mark.parametrize(
    ("complaint", "has_remedy"),
    [("loopback: Failed RTM_NEWADDR: Operation not permitted", True), ("no such option", False)],
)
def test_apparmor_s_refusal_comes_with_its_remedy(
    root, tmp_path, monkeypatch, complaint, has_remedy
):
    (bwrap := tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1")
    bwrap.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    warnings = []
    sandbox_for(Course(root), "", True, warnings.append)
    assert complaint in warnings[0]
    assert (f"profile bwrap {bwrap} flags=(unconfined) {{ userns, }}" in warnings[-1]) == has_remedy
