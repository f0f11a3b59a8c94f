"""The exact number of models over chosen variables: DPLL with components and a cache.

counting/ weighs models in floating point, over all variables. This gives a whole number, and two
models that differ only outside the chosen variables count as one.
"""

import itertools
from collections import Counter
from collections.abc import Generator

from kb_agent.logic.counting.components import Shape, propagate, split
from kb_agent.logic.literals import YES, Clause, Literal, variables_in
from kb_agent.logic.solving.solver import Deadline, Solver

# A count under way. It yields each smaller count that it needs, and is sent the result.
_Task = Generator["_Task", int, int]


def count_models(clauses: list[Clause], chosen: set[int], deadline: Deadline | None) -> int:
    """In how many ways the chosen variables can be given values that extend to a model."""
    spare = itertools.count(max([YES, *variables_in(clauses), *chosen]) + 1)
    solver = Solver(clauses, spare.__next__)
    cache = dict[tuple[Shape, tuple[bool, ...]], int]()

    def count(clauses: list[Clause], chosen: set[int], guesses: list[Literal]) -> _Task:
        if not solver.solve(guesses, deadline):
            return 0
        forced = {YES, *guesses[-1:]}
        left = propagate(clauses, forced) or []
        total: int = 2 ** len(chosen - set(map(abs, forced)) - variables_in(left))
        for shape, variables in split(left):
            key = shape, tuple(variable in chosen for variable in variables)
            if key not in cache and (among := chosen.intersection(variables)):
                part = [
                    [variables[n - 1] if n > 0 else -variables[-n - 1] for n in c] for c in shape
                ]
                mentions = Counter(map(abs, itertools.chain.from_iterable(part)))
                busiest = max(sorted(among), key=mentions.__getitem__)
                if_true = yield count(part, among, [*guesses, busiest])
                if_false = yield count(part, among, [*guesses, -busiest])
                cache[key] = if_true + if_false
            total *= cache.get(key, 1)
        return total

    # A stack of our own, since the search can go deeper than Python's may.
    stack, result = [count(clauses, chosen, [])], None
    while stack:
        try:
            stack.append(next(stack[-1]) if result is None else stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result or 0
