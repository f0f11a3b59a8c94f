"""The problems that can be answered by clicking. A click only writes text that could be typed.

Each board says what to draw for an answer, and what a click makes of that answer. None says
whether a step is right: that is for the problem's `mark`.

>>> from kb_agent.problems import restore
>>> problem = restore("dpll", 1, {"clauses": [["P", "Q"], ["~P", "~Q"]]})
>>> DpllBoard(problem).click("guess P", "unit ~Q")
'guess P\\nunit ~Q'
"""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar

from kb_agent.files import InputError

T = TypeVar("T")
VERDICTS = (None, "safe", "pit", "wumpus", "unknown")  # in the order that clicks go through them


class Board(Protocol):
    """What a kind needs in order to be clicked."""

    def show(self, answer: str) -> dict[str, Any]:
        """What its script in hosts/practice/ is to draw."""

    def click(self, answer: str, target: Any) -> str:
        """The answer after a click. Raises InputError if the click makes no sense."""


class SquaresBoard:
    """A click on a square gives it the next verdict."""

    def __init__(self, problem: Any) -> None:
        self.problem = problem

    def show(self, answer: str) -> dict[str, Any]:
        verdicts = _as_far_as_readable(self.problem.read, answer)
        asked = [[x, y, verdicts.get((x, y))] for x, y in self.problem.data["asked"]]
        return {**self.problem.data, "asked": asked}

    def click(self, answer: str, target: list[int]) -> str:
        verdicts, square = dict(self.problem.read(answer)), tuple(target)
        verdicts[square] = VERDICTS[(VERDICTS.index(verdicts.get(square)) + 1) % len(VERDICTS)]
        return "\n".join(f"({x},{y}) {verdict}" for (x, y), verdict in verdicts.items() if verdict)


class ResolutionBoard:
    """A click on two clauses adds their resolvent."""

    def __init__(self, problem: Any) -> None:
        self.problem = problem
        self.given = [frozenset(clause) for clause in problem.data["clauses"]]

    def show(self, answer: str) -> dict[str, Any]:
        steps = _as_far_as_readable(self.problem.read, answer)
        tree = _as_far_as_readable(self.problem.draw, answer) if steps else None
        clauses = [{"literals": _in_order(clause)} for clause in self.given]
        clauses += [{"literals": _in_order(s.clause), "parents": list(s.parents)} for s in steps]
        return {"clauses": clauses, "tree": tree and tree.svg}

    def click(self, answer: str, target: list[int]) -> str:
        clauses = self.given + [step.clause for step in self.problem.read(answer)]
        first, second = sorted(target)
        if second > len(clauses):
            raise InputError(f"there is no clause {second} now")
        one, other = clauses[first - 1], clauses[second - 1]
        clashing = _in_order(literal for literal in one if _opposite(literal) in other)
        both = f"clauses {first} and {second}"
        if not clashing:
            raise InputError(f"{both} do not resolve: no literal in one is negated in the other")
        if len(clashing) > 1:
            symbols = " and ".join(literal.lstrip("~") for literal in clashing)
            raise InputError(
                f"{both} clash on {symbols}. A step cancels only one pair, so the resolvent would"
                " hold a symbol and its negation. That is always true, and of no use"
            )
        [literal] = clashing
        resolvent = (one - {literal}) | (other - {_opposite(literal)})
        if resolvent in clauses:
            raise InputError(f"{both} give clause {clauses.index(resolvent) + 1} again")
        written = " | ".join(_in_order(resolvent)) or "(empty)"
        return _with_line(answer, f"{first}, {second}: {written}")


class DpllBoard:
    """Each click is a line: a literal in a clause is a unit, and one below them is a guess."""

    def __init__(self, problem: Any) -> None:
        self.problem = problem

    def show(self, answer: str) -> dict[str, Any]:
        trail = _as_far_as_readable(self.problem.trail, answer)
        return {"clauses": self.problem.data["clauses"], "trail": list(trail)}

    def click(self, answer: str, target: str) -> str:
        self.problem.trail(answer)
        return _with_line(answer, target)


BOARDS: dict[str, Callable[[Any], Board]] = {
    "safe-squares": SquaresBoard,
    "resolution": ResolutionBoard,
    "dpll": DpllBoard,
}


def _as_far_as_readable(read: Callable[[str], T], answer: str) -> T:
    """What `read` makes of the lines above the first that it refuses, which may be half typed."""
    try:
        return read(answer)
    except InputError as error:
        lines = answer.splitlines()
        if not lines:
            raise
        above = min(error.line or 1, len(lines)) - 1
        return _as_far_as_readable(read, "\n".join(lines[:above]))


def _with_line(answer: str, line: str) -> str:
    return f"{answer.rstrip()}\n{line}".lstrip("\n")


def _opposite(literal: str) -> str:
    return literal[1:] if literal.startswith("~") else f"~{literal}"


def _in_order(literals: Iterable[str]) -> list[str]:
    return sorted(literals, key=lambda literal: (literal.lstrip("~"), literal))
