"""How various, how hard to guess and how quick problems are: python benchmarks/problems.py [KIND]

For each kind and level it draws problems until 1,000 differ, and then reports:

seeds     how many draws that took
work      the least, the median and the most, and the standard deviation as a share of the mean
other     the mean score of the next seed's solution
constant  the mean score of the best single answer found. It tries the commonest solutions and their
          beginnings, their commonest lines, and every number and run of verdicts
ms        the median CPU time to make a problem and mark both its solution and a slip
"""

import json
import sys
import time
from collections import Counter
from itertools import pairwise, product
from statistics import mean, median, pstdev

from kb_agent.problems import KINDS, LEVELS, problem

DIFFERENT, MOST_SEEDS, TIMED = 1000, 5000, 30
GUESSES = {
    "odds": [str(n / 200) for n in range(201)],
    "entails": ["\n".join(row) for n in (3, 4) for row in product(["yes", "no"], repeat=n)],
}


def draw(kind, level):
    problems, seen = [], set()
    while len(seen) < DIFFERENT and len(problems) < MOST_SEEDS:
        problems.append(problem(kind, level, seed=len(problems)))
        seen.add(json.dumps(problems[-1].data))
    return problems, len(seen)


def milliseconds(kind, level, seed):
    slip = problem(kind, level, seed).slips()[0].answer
    began = time.process_time()
    made = problem(kind, level, seed)
    made.mark(made.solution), made.mark(slip)
    return 1000 * (time.process_time() - began)


def best_constant(kind, problems):
    """Narrowed down on ever more problems, and measured on the last of those samples."""
    solutions = [p.solution.splitlines() for p in problems]
    beginnings = Counter("\n".join(s[:n]) for s in solutions for n in range(1, len(s) + 1))
    wholes, lines = Counter(map("\n".join, solutions)), Counter(x for s in solutions for x in s)
    answers = [text for each in (beginnings, wholes, lines) for text, _ in each.most_common(15)]
    answers = sorted({*answers, *GUESSES.get(kind, [])})
    for size, keep in ((60, 8), (500, 1)):
        scores = {text: mean(score(p, text) for p in problems[:size]) for text in answers}
        answers = sorted(answers, key=scores.get, reverse=True)[:keep]
    return scores[answers[0]]


def score(p, answer):
    return 0 if p.unreadable(answer) else p.judge(p.read(answer)).score


if __name__ == "__main__":
    print("| kind | level | different | seeds | work | other | constant | ms |")
    print("|---|---|---|---|---|---|---|---|")
    for kind, level in product(sys.argv[1:] or KINDS, LEVELS):
        problems, different = draw(kind, level)
        work = [p.work for p in problems]
        spread = f"{min(work)}, {median(work):g}, {max(work)}; {pstdev(work) / mean(work):.0%}"
        other = mean(score(p, q.solution) for p, q in pairwise(problems))
        ms = median(milliseconds(kind, level, seed) for seed in range(TIMED))
        print(
            f"| {kind} | {level} | {different} | {len(problems)} | {spread} | {other:.3f} "
            f"| {best_constant(kind, problems):.3f} | {ms:.1f} |",
            flush=True,
        )
