"""A class gets its problem sets, hands in, and is graded.

    python -m benchmarks.problem_sets [--students 150] [--questions LIST]

Of each ten students, seven are right, one slips, one copies a neighbor's answers, and one hands in
that neighbor's whole notebook. It fails if a right answer loses points, or a hold is wrong.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import mean

from kb_agent.grading import Course, init_course, results
from tests.grading.solvers import deck_in, worked

QUESTIONS = "safe-squares:2,entails:2,dpll:2,odds:2,resolution:2"


def course(root, *arguments):
    before, start = os.times(), time.monotonic()
    command = [sys.executable, "-m", "kb_agent", "course", *arguments]
    subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{arguments[0]:9} {time.monotonic() - start:6.1f} s wall {cpu:6.1f} s CPU", flush=True)


def slip(problem):
    return next((each.answer for each in problem.slips()), "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--questions", default=QUESTIONS)
    options = parser.parse_args()
    students = [f"student{number:04}" for number in range(options.students)]
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        init_course(root, masters=root / "no lessons")
        with (root / "class.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["id"], *([each] for each in students)])
        course(root, "roster", "class.csv")
        course(root, "problems", "set1", "--questions", options.questions)
        released = (root / "release/set1/set1.ipynb").read_text(encoding="utf-8")
        deck = deck_in(released)
        numbers = range(1, len(deck.piles) + 1)
        sets = [tuple(deck.deal(each, n).question for n in numbers) for each in students]
        fewest = min(len(set(column)) for column in zip(*sets, strict=True))
        print(f"{len(set(sets))} different sets; at least {fewest} different problems a question")
        print(f"the notebook has {len(released) / 1000:.0f} kB")
        with zipfile.ZipFile(root / "download.zip", "w") as download:
            for place, student in enumerate(students):
                neighbor = students[place - place % 10]
                odd = {
                    7: {"student_id": student, "answer": slip},
                    8: {"student_id": student, "problems_of": neighbor},
                    9: {"student_id": neighbor},
                }
                how = odd.get(place % 10, {"student_id": student})
                download.writestr(f"{student}/set1.ipynb", worked(released, **how))
        course(root, "collect", "set1", "download.zip")
        course(root, "grade", "set1")
        course(root, "export", "set1", "--out", "scores.csv")
        graded = results(Course(root), "set1")
    for name, places in {"slipped": graded[7::10], "copied": graded[8::10]}.items():
        scores = [each.score for each in places]
        print(f"{len(scores)} {name}: mean {mean(scores):.1f}, most {max(scores):.1f}")
    held = [each.student.id for each in graded if not each.is_final]
    print(f"{len(held)} held")
    assert len(set(sets)) == len(students)
    assert held == students[9::10]
    assert all(each.score == 100 for place, each in enumerate(graded) if place % 10 < 7)


if __name__ == "__main__":
    main()
