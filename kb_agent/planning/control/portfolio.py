"""Searches that pause after each expansion, so that several can take turns."""

from collections.abc import Collection, Generator, Mapping, Sequence
from typing import TypeVar

from kb_agent.planning.control.budget import Budget, NoPlan

Solution = TypeVar("Solution")

# Both yield after each piece of work. A search returns a solution, or None if it has no more to
# try. A portfolio of searches returns a solution, or raises NoPlan.
Search = Generator[None, None, Solution | None]
Portfolio = Generator[None, None, Solution]

FIRST_TURN, LONGEST_TURN = 200, 1000  # expansions
TURN_OF_WORK = 5000


def take_turns(
    first: Sequence[Search[Solution]],
    complete: Sequence[Search[Solution]],
    last: Sequence[Search[Solution]] = (),
) -> Portfolio[Solution]:
    """Give each search a turn, round after round, until one finds a solution.

    A complete search that runs out has proven that there is no plan. Any other is just dropped.
    """
    searches, turn = [*first, *complete, *last], FIRST_TURN
    while True:
        for search in tuple(searches):
            try:
                for _ in range(turn):
                    yield next(search)
            except StopIteration as ended:
                solution: Solution | None = ended.value
                if solution is not None:
                    return solution
                if search in complete:
                    raise NoPlan("every partial plan comes to a dead end") from None
                searches.remove(search)
        turn = min(2 * turn, LONGEST_TURN)


def run(portfolio: Portfolio[Solution], pauses: int) -> Solution | None:
    """Go on for a while. None if there is no solution yet."""
    try:
        for _ in range(pauses):
            next(portfolio)
    except StopIteration as ended:
        solution: Solution = ended.value
        return solution
    return None


def finish(portfolio: Portfolio[Solution]) -> Solution:
    """Go on to the end."""
    while (solution := run(portfolio, LONGEST_TURN)) is None:
        pass
    return solution


def share_work(
    handicaps: Mapping[Search[Solution], float],
    complete: Collection[Search[Solution]],
    budget: Budget,
) -> Solution | None:
    """Always run the search that has done least work. None if a complete one runs out."""
    done = dict(handicaps)
    while True:
        search, began = min(done, key=done.__getitem__), budget.work
        try:
            while budget.work < began + TURN_OF_WORK:
                next(search)
        except StopIteration as ended:
            solution: Solution | None = ended.value
            if solution is not None or search in complete:
                return solution
            del done[search]
        else:
            done[search] += budget.work - began
