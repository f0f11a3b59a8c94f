"""Do answers get what they deserve? python -m benchmarks.answers [--seeds N] [--busy N] FILE ...

A file holds answers, each under a line "# exN: what it is; deserves ...". In an answer, the text
under "# cell ID" replaces that answer cell. The master fills the cells before it, and those after
it are left blank. Each answer is marked by its visible test, and then by `course grade`, once for
each seed. One that "deserves full" marks must always get them, and any other must never.
"""

import argparse
import contextlib
import io
import multiprocessing
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import nbformat

from benchmarks.grading import scores
from kb_agent.grading import Course, grade, init_course
from tests.course.lessons import LESSONS, cells_of, marking
from tools.masters import SOURCE

CELLS = {lesson: cells_of(SOURCE / f"{lesson}.ipynb") for lesson in LESSONS}


class Answer(NamedTuple):
    title: str
    lesson: str
    edits: dict
    tests: dict  # the points of the test that follows each edited cell

    @property
    def is_right(self):
        return bool(re.search(r"deserves (full|(\d+)/\2\b)", self.title))


def answers_in(file):
    for text in re.split(r"(?m)^(?=# ex\d: .*deserves)", file.read_text(encoding="utf-8"))[1:]:
        head, *parts = re.split(r"(?m)^# cell (\S+)\n", text)
        edits = dict(zip(parts[::2], parts[1::2], strict=True))
        [lesson] = (name for name in CELLS if any(c.id == parts[0] for c in CELLS[name]))
        cells = CELLS[lesson]
        places = [place for place, cell in enumerate(cells) if cell.id in edits]
        tests = (next(cell for cell in cells[place:] if cell.is_test) for place in places)
        points = {test.id: test.grading["points"] for test in tests}
        yield Answer(head.splitlines()[0].removeprefix("# "), lesson, edits, points)


def seen(answer):
    """Its score in the notebook."""
    with contextlib.redirect_stdout(io.StringIO()):
        marks = marking(answer.lesson, answer.edits, answer.tests, hidden=False)
        return sum(mark.score for _, mark in marks)


def hand_in(root, student, answer):
    notebook = nbformat.read(root / "release" / f"{answer.lesson}.ipynb", 4)
    solved = {cell.id: cell.source for cell in CELLS[answer.lesson] if cell.is_answer}
    last = max(place for place, cell in enumerate(notebook.cells) if cell.id in answer.edits)
    for cell in notebook.cells[: last + 1]:
        cell.source = (solved | answer.edits).get(cell.id, cell.source)
    path = root / "submitted" / student / f"{answer.lesson}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def graded(answers):
    """Their scores from the grader, in a new course, which has a new seed."""
    with tempfile.TemporaryDirectory() as scratch:
        init_course(root := Path(scratch, "course"))
        for number, answer in enumerate(answers):
            hand_in(root, f"s{number}", answer)
        for assignment in sorted({answer.lesson.partition("/")[0] for answer in answers}):
            grade(Course(root), assignment)
        found = scores(root)
    return [
        sum(found[f"s{number}", answer.lesson.partition("/")[2], test] for test in answer.tests)
        for number, answer in enumerate(answers)
    ]


def spin():
    while True:
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--busy", type=int, default=0, help="processes to spin beside the grader")
    parser.add_argument("--right", action="store_true", help="leave out the shortcuts")
    options = parser.parse_args()
    answers = [answer for file in options.files for answer in answers_in(file)]
    answers = [answer for answer in answers if answer.is_right or not options.right]
    columns = [[seen(answer) for answer in answers]]
    for _ in range(options.busy):
        multiprocessing.Process(target=spin, daemon=True).start()
    columns += [graded(answers) for _ in range(options.seeds)]
    wrong = 0
    for answer, *got in zip(answers, *columns, strict=True):
        points = sum(answer.tests.values())
        wrong += (is_wrong := any((score == points) != answer.is_right for score in got))
        row = " ".join(f"{score:5g}" for score in got)
        print(f"{'WRONG' if is_wrong else '     '} {row} of {points:2g}  {answer.title}")
    print(f"{wrong} of {len(answers)} were graded wrongly")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
