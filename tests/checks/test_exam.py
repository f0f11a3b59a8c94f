"""What every check relies on: the seed, the score, and the guards around a student's code."""

import os
import signal
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from kb_agent.checks import CheckFailed, Exam, check, guards, show


@check
def check_double(exam, double):
    for rng in exam.draws(2, 2):
        n = rng.randrange(10**9)
        got = exam.call(f"double({n})", double, n, seconds=0.05, forbid=("fractions.",))
        exam.expect(f"double({n})", got, 2 * n)


def asked(**options):
    numbers = []
    check_double(lambda n: numbers.append(n) or 2 * n, **options)
    return numbers


def endless(n):
    while True:
        n += 1


def stubborn(n):
    while True:
        try:
            endless(n)
        except:  # noqa: E722 (students write this)
            n = 0


def test_only_hidden_cases_come_from_the_private_seed(monkeypatch):
    monkeypatch.setenv("KB_AGENT_SEED", "one")
    visible, hidden = asked(), asked(hidden=True)
    assert hidden == asked(hidden=True)
    monkeypatch.setenv("KB_AGENT_SEED", "another")
    assert asked() == visible == hidden[:2]
    assert not set(hidden[2:]) & set(asked(hidden=True))


def test_full_marks_are_none_and_part_marks_are_points(capsys):
    assert check_double(lambda n: 2 * n, points=5) is None
    assert check(lambda exam: exam.deduct(0.3, "a leak"))(points=5) == 3.5
    assert capsys.readouterr().out.endswith("a leak\nThese tests give 3.5 of 5 points.\n")


def test_a_hidden_test_does_not_repeat_the_visible_ones_remarks(capsys):
    leaky = check(lambda exam: exam.deduct(0.3, "a leak"))
    assert leaky(points=5) == leaky(points=5, hidden=True) == 3.5
    assert capsys.readouterr().out.count("a leak") == 1
    leaky(points=5, hidden=True)
    assert "a leak" in capsys.readouterr().out


def test_a_students_output_and_warnings_are_held_back(capsys, recwarn):
    def noisy(n):
        print("out"), print("err", file=sys.stderr), warnings.warn("careful", stacklevel=1)
        return 2 * n

    check_double(noisy)
    assert capsys.readouterr() == ("Passed the tests.\n", "")
    assert not recwarn


def test_a_failure_shows_what_its_own_call_printed():
    with pytest.raises(CheckFailed, match=r"expected \d+\nYour code printed:\n  got here\n"):
        check_double(lambda n: print("got here"))


@pytest.mark.skipif(not guards.has_timer(), reason="no interval timer here")
@pytest.mark.parametrize("loop", [endless, stubborn])
def test_an_endless_loop_is_stopped_and_nothing_is_left_behind(loop):
    before = signal.getsignal(signal.SIGPROF), sys.gettrace()
    with pytest.raises(CheckFailed, match="does not end"):
        check_double(loop)
    assert (signal.getsignal(signal.SIGPROF), sys.gettrace()) == before
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


@pytest.mark.skipif(not guards.has_timer(), reason="no interval timer here")
def test_a_loop_that_keeps_only_the_system_busy_is_stopped():
    def busy(n):
        until = os.times().system + 1
        while os.times().system < until:
            os.urandom(10**7)

    with pytest.raises(CheckFailed, match="does not end"):
        check_double(busy)


def test_the_guards_work_without_signals_as_on_windows():
    from fractions import Fraction

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(check_double, lambda n: 2 * n).result() is None
        with pytest.raises(CheckFailed, match=r"does not end\n  in endless, line"):
            thread.submit(check_double, endless).result()
        with pytest.raises(CheckFailed, match=r"hands the work to fractions\.Fraction"):
            thread.submit(check_double, lambda n: Fraction(2) * n).result()


def test_stand_ins_are_taken_away_again():
    names = {"__name__": "notebook"}
    exec("def helper(): return 0\ndef answer(): return helper() + other()", names)
    before, exam = dict(names), Exam("test")

    def test():
        exam.expect("answer()", exam.call("answer()", names["answer"]), 3)

    exam.with_stand_ins(names["answer"], test, helper=lambda: 1, other=lambda: 2)
    assert names == before


def test_any_value_can_be_shown_briefly():
    class Broken:
        def __repr__(self):
            raise RuntimeError

    assert len(show([Broken(), "x" * 10**6, list(range(10**6))])) < 300
    assert show([type("Plain", (), {})()]) == "[a Plain object]"


@pytest.mark.parametrize(("same", "share", "runs"), [(True, 0, 1), (False, 0, 2), (True, 0.5, 2)])
def test_a_slow_case_is_left_out_only_after_the_same_answer_got_full_marks(same, share, runs):
    ran, answer = [], object()

    @check
    def slow(exam, answer):
        ran.extend(exam.once(["case"]))
        exam.deduct(share, "")

    slow(answer)
    slow(answer if same else object(), hidden=True)
    assert len(ran) == runs
    slow(answer, hidden=True)
    slow(answer)
    slow(answer)
    assert len(ran) == runs + 3


def test_a_call_of_the_library_is_not_held_against_the_next_call():
    exam = Exam("spied")
    with pytest.raises(CheckFailed, match="hands the work"):
        exam.call("f()", lambda: Fraction(1), forbid=("fractions.",))
    assert exam.call("g()", lambda: 1, forbid=("fractions.",)) == 1
    with pytest.raises(CheckFailed, match="hands the work"):
        exam.call("f()", lambda: Fraction(1), forbid=("fractions.",))
