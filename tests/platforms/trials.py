"""What another platform's Python runs: `python -m tests.platforms.trials NAME...`.

A name is a notebook such as ex0/tree_node, or `tour`, or `loops`. It prints "ok NAME" for each.
"""

import contextlib
import io
import sys
import time

from kb_agent.checks.guards import within
from kb_agent.checks.wording import OutOfTime
from tests.course.lessons import grade, lost, run_examples
from tests.platforms.loops import LOOPS, RECURSION
from tools.masters import NOTEBOOKS, SOURCE


def try_loops():
    for code in [*LOOPS.values(), RECURSION]:
        with contextlib.suppress(OutOfTime, RecursionError):
            within(0.05, lambda code=code: exec(code, {"__name__": "student"}))
            raise AssertionError(f"this came to an end: {code}")


def try_lesson(name):
    marks = grade(name)
    assert marks and not lost(marks), {cell: marks[cell].said for cell in lost(marks)}
    run_examples(SOURCE / f"{name}.ipynb")


def main(names):
    special = {"loops": try_loops, "tour": lambda: run_examples(NOTEBOOKS / "tour.ipynb")}
    for name in names:
        start = time.monotonic()
        with contextlib.redirect_stdout(io.StringIO()):
            special[name]() if name in special else try_lesson(name)
        print(f"ok {name} in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
