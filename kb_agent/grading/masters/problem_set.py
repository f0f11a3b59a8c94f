"""A problem set as an ordinary nbgrader master, whose solutions are those of the id `example`."""

import hashlib
from typing import Any

from kb_agent.checks.problem_sets.deck import Deck
from kb_agent.notebook.cells import Json
from kb_agent.notebook.matching.student_ids import CODE_LINE

POINTS = 100

_EXAMPLE = "example"
_TITLE = """\
# {name}: problems to do by hand

These problems are yours alone: your id chooses them. Work each one out on paper, and type the \
answer.

1. Run the next cell. Then type your id, and run that cell too.
2. Run the cell under a problem's heading to see the problem.
3. Type your answer between the lines that have `\"\"\"`, and run its cell and the one below.

That tells you whether your answer **can be read**. It does not tell you whether it is right: your \
feedback will, with a worked solution. Work that is right up to a slip earns part of the points. \
To try others of the same kind first, run `from kb_agent.playback import Practice` and \
`Practice("{kind}")` in a new cell."""
_SETUP = """\
# @title Run this cell first
{own_kinds}
from kb_agent.checks.problem_sets import ProblemSet

problems = ProblemSet("{stored}")"""
_ASK_ID = """\
## Your id

Type the id or username that you have in this course, and check its spelling now: if you change \
it, your problems change. Work under another id has no score until your instructor has looked."""
_ID = f"""\
student_id = ""  # Type your id between the quotes.
### BEGIN SOLUTION
student_id = "{_EXAMPLE}"
### END SOLUTION
{{code}}"""
_ANSWER = '''\
answer_{number} = r"""
### BEGIN SOLUTION
{solution}
### END SOLUTION
"""'''
_TEST = """\
problems.check(
    {number}, student_id, answer_{number}, points={points},
    ### BEGIN HIDDEN TESTS
    hidden=True,
    ### END HIDDEN TESTS
)"""
_FINISH = """\
## Before you hand in

Save, and run the cell below. Here a visible test passes when its answer can be read."""
_HAND_IN = 'from kb_agent.checks import hand_in\n\nhand_in("{name}", "{name}.ipynb")'


def master_of(name: str, deck: Deck, own_kinds: str = "") -> Json:
    """The notebook. `own_kinds` is the instructor's code for any kinds that the package lacks."""
    stored = deck.to_text()
    code = CODE_LINE.format(hashlib.sha256(stored.encode()).hexdigest()[:8])
    setup = _SETUP.format(own_kinds=own_kinds, stored=stored)
    cells = [
        _text(f"{name}-title", _TITLE.format(name=name, kind=deck.piles[0].kind)),
        _folded(_code(f"{name}-set", setup, locked=True)),
        _text(f"{name}-who", _ASK_ID),
        _code(f"{name}-id", _ID.format(code=code), "no-stub", solution=True),
    ]
    each, spare = divmod(POINTS, len(deck.piles))
    for number in range(1, len(deck.piles) + 1):
        example, points = deck.deal(_EXAMPLE, number), each + (number <= spare)
        heading = f"## Problem {number}: {example.title} ({points} points)"
        show = f"problems.show({number}, student_id)"
        answer = _ANSWER.format(number=number, solution=example.solution)
        test = _TEST.format(number=number, points=points)
        cells += [
            _text(f"{name}-heading-{number}", heading),
            _code(f"{name}-problem-{number}", show, "skip-execution"),
            _code(f"{name}-answer-{number}", answer, "no-stub", solution=True),
            _code(f"{name}-test-{number}", test, "always-explain", locked=True, points=points),
        ]
    cells.append(_text(f"{name}-finish", _FINISH))
    cells.append(_code("hand-in", _HAND_IN.format(name=name), "skip-execution"))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _text(name: str, source: str) -> Json:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _code(name: str, source: str, *tags: str, **role: Any) -> Json:
    metadata: Json = {"tags": list(tags)} if tags else {}
    if role:
        plain = {"grade": "points" in role, "locked": False, "solution": False, "task": False}
        metadata["nbgrader"] = {**plain, **role, "grade_id": name, "schema_version": 3}
    cell = {"cell_type": "code", "id": name, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []}


def _folded(cell: Json) -> Json:
    """JupyterLab and Colab then show only the cell's first line."""
    cell["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return cell
