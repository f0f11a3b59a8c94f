"""Problems to do by hand: made from a seed, answered in a few lines, and marked by their meaning.

base.py     what every kind of problem is
catalog.py  the table of kinds, and the ways to get a problem

Each kind is one module, and traversal.py is the one to read first:

ex0  traversal.py
ex1  tick.py
ex2  translate.py, entails.py, cnf.py, dpll.py, safe_squares.py
ex3  threats.py
ex4  odds.py
ex5  chaining.py, resolution.py
ex6  places.py

support/ has what they share: dice, the reading of answers, and the writing of questions.

>>> p = problem("resolution", level=2, seed=7)
>>> p.mark(p.solution).score
1.0
"""

from kb_agent.problems.base import Mark, Problem, Slip
from kb_agent.problems.catalog import (
    KINDS,
    KINDS_FILE,
    LEVELS,
    Question,
    add_kind,
    load_kinds,
    problem,
    read_questions,
    restore,
)
from kb_agent.problems.support.closed_forms import Choice, Choices, Number
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import Line

__all__ = [
    "KINDS",
    "KINDS_FILE",
    "LEVELS",
    "Choice",
    "Choices",
    "Dice",
    "Line",
    "Mark",
    "Number",
    "Problem",
    "Question",
    "Slip",
    "add_kind",
    "load_kinds",
    "problem",
    "read_questions",
    "restore",
]
