"""Real processes, really killed."""

import subprocess
import sys
import time

from kb_agent.parallel.children import has_ended, kill_family

SLEEPER = """
import os, time
from kb_agent.parallel.children import end_with
{}
print(os.getpid(), flush=True)
time.sleep(60)
"""


def parent_and_child(first=""):
    code = SLEEPER.format(first)
    start = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {code!r}])"
    parent = subprocess.Popen([sys.executable, "-c", start], stdout=subprocess.PIPE)
    return parent, int(parent.stdout.readline())


def ends_soon(pid):
    deadline = time.monotonic() + 20
    while not has_ended(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    return has_ended(pid)


def test_a_family_is_killed_whole():
    parent, child = parent_and_child()
    with parent:
        assert not has_ended(child)
        kill_family(parent.pid)
        assert ends_soon(parent.pid)  # before anyone has waited for it
    assert ends_soon(child)


def test_a_child_ends_with_a_parent_that_was_killed_alone():
    parent, child = parent_and_child("end_with(os.getppid())")
    with parent:
        parent.kill()
    assert ends_soon(child)
