"""An endless loop is stopped, with a timer and without one, whatever it catches."""

import sys

import pytest

from kb_agent.checks import guards
from kb_agent.checks.runtime import steps
from kb_agent.checks.spy import Spy
from kb_agent.checks.wording import OutOfTime
from tests.platforms.loops import LOOPS, RECURSION


def as_student(code, seconds=0.005, spy=None):
    names = {"__name__": "student"}
    guards.within(seconds, lambda: exec(code, names), spy)
    return names


@pytest.fixture
def no_timer(monkeypatch):
    monkeypatch.setattr(guards, "has_timer", lambda: False)


@pytest.mark.parametrize("timer", [True, False])
@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_is_stopped_and_leaves_no_tracer(loop, timer, request):
    if not timer:
        request.getfixturevalue("no_timer")
    before = sys.gettrace(), sys.getrecursionlimit()
    with pytest.raises(OutOfTime):
        as_student(LOOPS[loop])
    assert (sys.gettrace(), sys.getrecursionlimit()) == before
    assert sys.exception() is None


def test_a_students_stop_iteration_stays_one():
    with pytest.raises(StopIteration):
        as_student("next(iter([]))", seconds=1)


def test_a_recursion_that_catches_its_own_error_is_stopped(no_timer):
    with pytest.raises(RecursionError):
        as_student(RECURSION, seconds=1)


def test_a_recursion_that_a_grader_allows_is_allowed(no_timer):
    code = "def down(n):\n    return n and 1 + down(n - 1)\ndepth = down(850)"
    assert as_student(code, seconds=1)["depth"] == 850


def test_an_interpreter_twenty_times_slower_fails_no_right_answer(no_timer, monkeypatch):
    clock = iter([0])
    monkeypatch.setattr(steps.time, "process_time", lambda: next(clock, 20))
    assert as_student("n = 0\nwhile n < 10_000: n += 1", seconds=1)["n"] == 10_000


def test_a_loop_of_slow_lines_is_stopped_by_the_clock(no_timer, monkeypatch):
    clock = iter([0])
    monkeypatch.setattr(steps.time, "process_time", lambda: next(clock, steps.SLOWEST + 1))
    with pytest.raises(OutOfTime):
        as_student("n = 0\nwhile n < 10_000: n += 1", seconds=1)


def test_a_loop_is_still_watched_where_the_spy_is_lifted(no_timer):
    code = (
        "from kb_agent.checks.guards import traced\ndef f():\n  while True: x = 1\ntraced(None, f)"
    )
    with pytest.raises(OutOfTime):
        as_student(code, spy=Spy(["nothing."]))
