"""One run of one check: its random cases, its calls of the student's code, and its score.

>>> @check
... def check_double(exam, double):
...     exam.expect("double(3)", exam.call("double(3)", double, 3), 6)
>>> check_double(lambda n: n + n)
Passed the tests.
"""

import gc
import inspect
import os
import random
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache, partial, wraps
from operator import is_
from typing import Any, NamedTuple, NoReturn, TypeVar

from kb_agent.checks.guards import Printout, by_the_clock, replaced, traced, within
from kb_agent.checks.integrity import honest
from kb_agent.checks.spy import Spy
from kb_agent.checks.wording import (
    NO_RETURN,
    CheckFailed,
    NotWritten,
    OutOfTime,
    TooSlow,
    describe,
    show,
)
from kb_agent.drawing import Drawing

T = TypeVar("T")
Check = Callable[..., float | None]
SECONDS = 1.0  # of the processor, for one call of a student's code, unless its step says otherwise
SECONDS_IN_ALL = 300  # for a visible test. A hidden one has more cases, and twice as long.
LONGEST_TEST = 4 * SECONDS_IN_ALL  # what a grader must allow a cell with both, and some to spare
MISHAPS = (Exception, SystemExit, OutOfTime)


class Exam:
    """What a check works with. `hidden` is whether it runs as a hidden test.

    A check may set `seconds`, `forbidden` and `allowed`, which then hold for its every `call`.
    """

    def __init__(self, name: str, hidden: bool = False, passed: bool = False) -> None:
        self.name, self.hidden = name, hidden
        self.passed = passed  # the visible test has just given these very answers full marks
        self.seconds = SECONDS
        self.forbidden: tuple[object, ...] = ()
        self.allowed: tuple[object, ...] = ()  # these may be called, and may call the forbidden
        self._began = time.process_time()
        self._spy = cache(Spy)  # which remembers the functions that it has met
        self.share = 1.0  # of the points
        self.remarks: list[str] = []
        self.printout = Printout()

    def draws(self, public: int, private: int) -> Iterator[random.Random]:
        """A generator of random numbers for each case: everyone's, then, if hidden, the course's.

        A hidden test thus repeats the visible one, as part marks need: a cell's last value counts.
        """
        for number in range(public):
            yield random.Random(f"visible/{self.name}/{number}")
        seed = os.environ.get("KB_AGENT_SEED", "public")
        for number in range(private if self.hidden else 0):
            yield random.Random(f"{seed}/{self.name}/{number}")

    def once(self, cases: Iterable[T]) -> list[T]:
        """Fixed cases that are slow. A hidden test leaves them out if the visible one `passed`."""
        return [] if self.passed else list(cases)

    def call(
        self,
        doing: str,
        function: Callable[..., T],
        *arguments: Any,
        seconds: float | None = None,
        forbid: tuple[object, ...] = (),
        hint: str = "",
    ) -> T:
        """Call a student's code. It fails if that raises, takes too long or calls the forbidden.

        `doing` is the call in words, such as "dpll([[1], [-1]])". `forbid` adds to `forbidden`:
        packages, modules, classes and functions, or the starts of full names, such as "networkx.".
        """
        self.printout.text = ""
        self._insist_on_time_left()
        forbid = (*self.forbidden, *forbid)
        spy = self._spy(forbid, self.allowed) if forbid else None
        try:
            answer: T = within(seconds or self.seconds, lambda: honest(function(*arguments)), spy)
            return answer
        except CheckFailed:
            raise
        except NotImplementedError as error:
            raise NotWritten(f"{doing} {describe(error)}") from None
        except OutOfTime as error:
            raise TooSlow(self._with_printout(f"{doing} {describe(error)}"), hint) from None
        except MISHAPS as error:
            self.fail(f"{doing} {describe(error)}", hint)
        finally:
            if spy and spy.caught:
                verdict, spy.caught = spy.verdict(doing), None
                raise verdict from None

    def _insist_on_time_left(self) -> None:
        most = SECONDS_IN_ALL * (2 if self.hidden else 1)
        if time.process_time() - self._began > by_the_clock(most):
            raise TooSlow(f"your code is too slow: a test's cases may take {most} s together")

    def expect(self, doing: str, got: object, expected: object, hint: str = "") -> None:
        """Fail unless `got` equals `expected`."""
        if honest(got) != expected:
            message = f"{doing} gave {show(got)}, expected {show(expected)}"
            self.fail(message, NO_RETURN if got is None else hint)

    def fail(self, message: str, hint: str = "", picture: Drawing | None = None) -> NoReturn:
        """End the check with no points. What the last call printed is shown: it helps to debug."""
        raise CheckFailed(self._with_printout(message), hint, picture) from None

    def _with_printout(self, message: str) -> str:
        printed = self.printout.text.rstrip().splitlines()[:8]
        return "\n  ".join([f"{message}\nYour code printed:", *printed]) if printed else message

    def deduct(self, share: float, why: str) -> None:
        """Take off a share of the points."""
        self.share = max(0.0, self.share - share)
        self.remarks.append(why)

    def with_stand_ins(self, function: object, test: Callable[[], object], **right: Any) -> None:
        """Run `test`. If it loses points, try again with `right` versions of earlier answers.

        So a step that is done earns its points even when one that `function` calls is not. Only the
        stand-ins that make a difference are named to the student.
        """
        share, remarks, namespace = self.share, self.remarks, namespace_of(function)

        def attempt(names: list[str]) -> _Attempt:
            self.share, self.remarks = share, remarks[:]
            try:
                with replaced(
                    {} if namespace is None else namespace,
                    {name: _lent(right[name]) for name in names},
                ):
                    test()
            except CheckFailed as failure:
                return _Attempt(-1, [], failure)
            return _Attempt(self.share, self.remarks, None)

        best, needed = attempt([]), list(right)
        if best.share < share and namespace is not None and right:
            helped = attempt(needed)
            if helped.share > best.share:
                for name in right if len(right) > 1 else []:
                    fewer = [other for other in needed if other != name]
                    needed = fewer if attempt(fewer).share >= helped.share else needed
                if needed:
                    done = "is right" if helped.share == share else "was marked"
                    names = " and ".join(needed)
                    helped.remarks.append(f"This step {done}, given a working {names}: look there.")
            best = helped if helped.share > best.share or best.failure else best
        if best.failure:
            raise best.failure
        self.share, self.remarks = best.share, best.remarks


class _Attempt(NamedTuple):
    share: float
    remarks: list[str]
    failure: CheckFailed | None


def check(test: Callable[..., object]) -> Check:
    """Make `test(exam, ...)` into what a test cell calls, which also takes `points` and `hidden`.

    That raises CheckFailed, or returns None for all of the cell's `points`, or a number for part.
    """
    told: list[str] = []  # by the visible call, just above the hidden one on a feedback page
    passed: list[tuple[Any, ...]] = []  # its arguments, if it gave them full marks

    @wraps(test)
    def run(*arguments: Any, points: float = 1, hidden: bool = False) -> float | None:
        is_same = bool(passed) and all(map(is_, passed.pop(), arguments))
        exam = Exam(test.__name__, hidden, passed=hidden and is_same)
        try:
            with _quietly(exam.printout):
                test(exam, *arguments)
        except CheckFailed as failure:
            _display(failure.picture)
            raise failure.with_traceback(None) from None
        earned = round(points * exam.share, 2)
        tests = "hidden tests" if hidden else "tests"
        verdict = f"Passed the {tests}."
        if exam.share < 1:
            verdict = f"These {tests} give {earned:g} of {points:g} points."
        news = [remark for remark in exam.remarks if not (hidden and remark in told)]
        told[:] = [] if hidden else news
        passed[:] = [arguments] if not hidden and exam.share == 1 else []
        print(*news, verdict, sep="\n")
        return earned if exam.share < 1 else None

    return run


@contextmanager
def _quietly(printout: Any) -> Iterator[None]:
    """Hold back output, as nbgrader fails a cell that warns, and make garbage collection quick."""
    gc.freeze()
    try:
        with redirect_stdout(printout), redirect_stderr(printout), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        gc.unfreeze()


def _display(picture: Drawing | None) -> None:
    ipython = sys.modules.get("IPython")
    if picture is not None and ipython is not None and ipython.get_ipython() is not None:
        ipython.display.display(picture)


def namespace_of(function: object) -> dict[str, Any] | None:
    """The notebook's variables, by way of a function or class that it defines."""
    candidates = vars(function).values() if inspect.isclass(function) else [function]
    functions = [inspect.unwrap(each) for each in candidates if callable(each)]
    found = (each.__globals__ for each in functions if inspect.isfunction(each))
    return next((n for n in found if not str(n.get("__name__")).startswith("kb_agent")), None)


def _lent(value: Any) -> Any:
    """A stand-in, which may call what the student may not."""
    if not inspect.isfunction(value):
        return value
    return lambda *arguments, **named: traced(None, partial(value, *arguments, **named))
