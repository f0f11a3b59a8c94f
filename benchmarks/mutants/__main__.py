"""Do the checks notice small faults? python -m benchmarks.mutants [ex2 | ex2/logic | CELL ...]

Each solution of each master is mutated, one fault at a time, and the notebook is graded. A mutant
that keeps full marks counts against the checks, unless harmless/ASSIGNMENT.txt has its name with a
reason on the line below: "same: ..." if it cannot change behavior, or "allowed: ..." if it behaves
differently in a way that the lesson leaves free. Those labels are model-labelled.
"""

import contextlib
import io
import re
import sys
import warnings
from collections import Counter
from pathlib import Path

from benchmarks.mutants.mutation import mutants
from tests.course.lessons import LESSONS, cells_of, marking
from tools.masters import SOURCE


def loses(lesson, mutant, tests, hidden):
    """Whether any of the tests takes points from a mutant."""
    marks = marking(lesson, {mutant.cell: mutant.source}, tests, hidden)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return any(mark.score < mark.points for _, mark in marks)
    except Exception as error:  # nbgrader scores it 0 too, but the student gets a raw traceback
        print(f"  not put into words ({error!r}): {mutant.name}", file=sys.stderr)
        return True


def labels(lesson):
    file = Path(__file__).parent / "harmless" / f"{lesson.partition('/')[0]}.txt"
    text = file.read_text(encoding="utf-8") if file.exists() else ""
    groups = re.findall(r"((?:^\S.*\n)+) +(same|allowed): ", text, re.MULTILINE)
    return {name: label for names, label in groups for name in names.splitlines()}


def fates(lesson, wanted):
    """What becomes of each mutant: "visible", "hidden", "same", "allowed" or "survived"."""
    cells, harmless = cells_of(SOURCE / f"{lesson}.ipynb"), labels(lesson)
    for place, cell in enumerate(cells):
        if cell.is_answer and (not wanted or wanted & {cell.id, lesson, lesson.partition("/")[0]}):
            tests = [later.id for later in cells[place:] if later.is_test]
            for mutant in mutants(cell):
                if loses(lesson, mutant, tests, hidden=False):
                    fate = "visible"
                elif loses(lesson, mutant, tests, hidden=True):
                    fate = "hidden"
                else:
                    fate = harmless.get(mutant.name, "survived")
                if fate in ("hidden", "survived"):
                    print(f"  {fate}: {mutant.name}", file=sys.stderr, flush=True)
                yield fate


def row(name, tally):
    lose = tally["visible"] + tally["hidden"]
    differ = lose + tally["allowed"] + tally["survived"]
    return (
        f"| {name} | {tally.total()} | {differ} | {lose} ({lose / differ:.1%}) "
        f"| {tally['allowed']} | {tally['survived']} "
        f"| {tally['visible']} ({tally['visible'] / max(lose, 1):.1%}) |"
    )


def main():
    warnings.simplefilter("ignore", SyntaxWarning)
    print("| Lesson | Mutants | Change behavior | Lose points | Allowed | Missed | Seen to lose |")
    print("|---" * 7 + "|")
    total = Counter()
    for lesson in LESSONS:
        if tally := Counter(fates(lesson, set(sys.argv[1:]))):
            print(row(lesson, tally), flush=True)
            total += tally
    if not total:
        sys.exit(f"name an answer cell, an assignment, or one of {', '.join(LESSONS)}")
    print(row("All", total))


main()
