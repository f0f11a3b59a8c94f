"""A greedy variable order for counting, which keeps few clauses half-assigned at a time."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kb_agent.logic.counting.components import Shape

State = int  # the clauses under way that are satisfied already, one bit each
Layer = dict[State, float]  # the weight of the partial models that come to each state
Weight = tuple[float, float]  # a variable's, if it is false and if it is true

START: State = 0


class Step(NamedTuple):
    """What giving one variable its value does to a state."""

    variable: int
    satisfies: tuple[State, State]  # if it is false, and if it is true
    ends: State  # the clauses that have no later variable, so must be satisfied now
    under_way: dict[int, State]  # the bit of each clause that goes on, by its place in the shape

    def after(self, state: State, value: int) -> State | None:
        """The next state, or None if a clause has failed."""
        state |= self.satisfies[value]
        return state ^ self.ends if state & self.ends == self.ends else None


def order_variables(shape: Shape, size: int) -> list[Step]:
    """The steps, with a clause's bit used again once it has ended, so that states stay short."""
    mentions: dict[int, list[int]] = defaultdict(list)
    for place, clause in enumerate(shape):
        for literal in clause:
            mentions[literal].append(place)
    left = [len(clause) for clause in shape]
    bits: dict[int, int] = {}
    in_use, steps = 0, []
    for variable in _greedy(shape, size):
        satisfies, ends = [0, 0], 0
        for value, literal in enumerate((-variable, variable)):
            for place in mentions[literal]:
                if place not in bits:
                    bits[place] = (in_use + 1) & ~in_use  # the lowest free bit
                    in_use |= bits[place]
                satisfies[value] |= bits[place]
                left[place] -= 1
                ends |= 0 if left[place] else bits[place]
        in_use ^= ends
        bits = {place: bit for place, bit in bits.items() if left[place]}
        steps.append(Step(variable, (satisfies[0], satisfies[1]), ends, dict(bits)))
    return steps


def _greedy(shape: Shape, size: int) -> Iterator[int]:
    """Next comes the variable that goes furthest toward ending the clauses under way."""
    unvalued = [{abs(literal) for literal in clause} for clause in shape]
    mentions: dict[int, list[int]] = defaultdict(list)
    for place, variables in enumerate(unvalued):
        for variable in variables:
            mentions[variable].append(place)
    pull = {1: 0.0}  # on the variables beside those that have values
    under_way: set[int] = set()
    for _ in range(size):
        variable = max(pull, key=pull.__getitem__)
        del pull[variable]
        yield variable
        for place in mentions[variable]:
            others = unvalued[place]
            others.remove(variable)
            before = 1 / (len(others) + 1) if place in under_way else 0.0
            under_way.add(place)
            for other in others:
                pull[other] = pull.get(other, 0.0) + 1 / len(others) - before
