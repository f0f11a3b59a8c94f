"""An estimate of a count that is past its budget, by stochastic beam search.

It is the dynamic program of exact.py, but each layer keeps only a weighted random selection of
its states.
"""

import math
import random
from contextlib import closing
from itertools import accumulate

from kb_agent.logic.counting.components import Shape
from kb_agent.logic.counting.exact import NO_MODELS, Count, advance, normalize
from kb_agent.logic.counting.marginals import share_out
from kb_agent.logic.counting.variable_order import (
    START,
    Layer,
    State,
    Step,
    Weight,
    order_variables,
)
from kb_agent.logic.solving.solver import Solver


def estimate(shape: Shape, weights: tuple[Weight, ...], room: int, seed: int | None) -> Count:
    """The count, with about `room` states in a layer."""
    steps, rng = order_variables(shape, len(weights)), random.Random(f"run {seed}")
    if not (sure_path := _one_model(shape, weights, steps)):
        return NO_MODELS
    layers, log_weight = [{START: 1.0}], 0.0
    boosts: list[Layer] = []  # what the states that outlived a thinning were multiplied by
    for done, step in enumerate(steps):
        layer, boost = advance(layers[-1], step, weights[step.variable - 1]), {}
        if len(layer) > room:
            promise = _promise(layer, shape, weights, steps[done:])
            boost = _thin(promise, room, sure_path[done], rng)
            layer = {state: layer[state] * factor for state, factor in boost.items()}
        log_weight += math.log(normalize(layer))
        layers.append(layer)
        boosts.append(boost)
    return Count(log_weight, False, *share_out(steps, weights, layers, boosts))


def _promise(layer: Layer, shape: Shape, weights: tuple[Weight, ...], steps: list[Step]) -> Layer:
    """Each state's weight, times a guess at its chance of satisfying its open clauses."""
    later, chances = {step.variable for step in steps[1:]}, []
    for place, bit in steps[0].under_way.items():
        fails = math.prod(weights[abs(n) - 1][n < 0] for n in shape[place] if abs(n) in later)
        chances.append((bit, 1 - fails))
    return {
        state: weight * math.prod([chance for bit, chance in chances if not state & bit])
        for state, weight in layer.items()
    }


def _thin(layer: Layer, room: int, sure: State, rng: random.Random) -> Layer:
    """Choose about `room` states, each with a factor that makes up for its chance of being lost."""
    weights = sorted(layer.values())
    totals = list(accumulate(weights))
    # The heaviest are kept outright, and the others share the room that is left.
    while room > 1 and weights[-1] * room > totals[-1]:
        del weights[-1], totals[-1]
        room -= 1
    threshold = totals[-1] / room
    boost, along = {sure: 1.0}, rng.random() * threshold
    for state, weight in layer.items():
        if weight > threshold or state == sure:
            boost[state] = 1.0
        elif weight and (along := along + weight) >= threshold:
            along -= threshold
            boost[state] = threshold / weight
    return boost


def _one_model(shape: Shape, weights: tuple[Weight, ...], steps: list[Step]) -> list[State]:
    """The states along one model, if there is one. Keeping them means that thinning leaves some."""
    barred = [[n if weight[1] else -n] for n, weight in enumerate(weights, 1) if not all(weight)]
    with closing(Solver([*map(list, shape), *barred])) as solver:
        if not solver.solve():
            return []
        model = set(solver.model())
    path = [0]
    for step in steps:
        path.append(step.after(path[-1], step.variable in model) or 0)
    return path[1:]
