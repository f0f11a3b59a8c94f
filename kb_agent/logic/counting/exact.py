"""Exact weighted model counting, by dynamic programming over the variables.

To sum over every model takes twice as long with each variable. But give the variables their
values one at a time, and all that matters about the values so far is which of the clauses under way
they have satisfied. That is a *state*. Partial models with the same state have the same future, so
their weights are added, and from then on they are one. A *layer* has the weight of each state.

A cave's frontier is long and thin, so few clauses are under way at once, and no layer is large.

>>> from kb_agent.logic.counting.variable_order import order_variables
>>> breeze, pit = ((1, 2),), (0.8, 0.2)  # a pit in square 1 or square 2, and each one's prior
>>> count = count_exactly(order_variables(breeze, 2), (pit, pit), budget=100)
>>> round(math.exp(count.log_weight), 2), round(count.marginals[0], 2)
(0.36, 0.56)
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kb_agent.logic.counting.marginals import share_out
from kb_agent.logic.counting.variable_order import START, Layer, Step, Weight


class Count(NamedTuple):
    """The total weight of some clauses' models, and how it is shared out."""

    log_weight: float
    exact: bool = True
    marginals: Sequence[float] = ()  # the probability of variable n, at place n - 1
    choices: Sequence[tuple[Step, Layer]] = ()  # the chance of "true" at each step and state


class OverBudget(NamedTuple):
    """There were too many states. An estimate can afford to keep `room` of them in each layer."""

    room: int


NO_MODELS = Count(log_weight=-math.inf)
LEAST_ROOM = 8


def count_exactly(
    steps: list[Step], weights: tuple[Weight, ...], budget: int
) -> Count | OverBudget:
    """Give one variable its value at each step, keeping at most `budget` states in all."""
    layers = [{START: 1.0}]
    log_weight, states = 0.0, 0
    for step in steps:
        layer = advance(layers[-1], step, weights[step.variable - 1])
        states += len(layer)
        if states > budget:
            affordable = sum(map(len, layers))
            return OverBudget(room=max(LEAST_ROOM, affordable // len(steps)))
        if not any(layer.values()):
            return NO_MODELS
        log_weight += math.log(normalize(layer))
        layers.append(layer)
    marginals, choices = share_out(steps, weights, layers)
    return Count(log_weight, exact=True, marginals=marginals, choices=choices)


def advance(layer: Layer, step: Step, weight: Weight) -> Layer:
    """The next layer: try both values of the step's variable in each state."""
    following: Layer = defaultdict(float)
    for value in (False, True):
        if weight[value] == 0:
            continue
        for state, so_far in layer.items():
            after = step.after(state, value)
            if after is not None:  # no clause has failed
                following[after] += so_far * weight[value]
    return following


def normalize(layer: Layer) -> float:
    """Make the weights add up to 1, or a long count would underflow. Returns what they came to."""
    total = sum(layer.values())
    for state in layer:
        layer[state] /= total
    return total
