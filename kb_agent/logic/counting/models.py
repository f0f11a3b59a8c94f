"""Probabilities over a knowledge base's models.

A model's weight is the product of its symbols' priors. The probability of a sentence is the share
of the total weight that lies in the models where it is true. A symbol with no prior weighs the
same either way, which is right for one that the others determine, such as a breeze.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cached_property, lru_cache
from random import Random
from typing import Self

from kb_agent.files import InputError
from kb_agent.logic.counting.components import Component, Shape, propagate, split
from kb_agent.logic.counting.estimate import estimate
from kb_agent.logic.counting.exact import Count, OverBudget, count_exactly
from kb_agent.logic.counting.variable_order import State, Weight, order_variables
from kb_agent.logic.literals import YES, Clause, Literal, variables_in

BUDGET = 500_000  # states kept in counting one component; past it, the count is an estimate
_LOG_2 = math.log(2)

Worlds = int  # a set of sampled worlds, one bit each


class Probability(float):
    """A probability. If it is not `exact`, it is an estimate with the standard error `error`."""

    exact: bool
    error: float

    def __new__(cls, value: float, exact: bool = True, error: float = 0.0) -> Self:
        probability = super().__new__(cls, min(1.0, value))
        probability.exact, probability.error = exact, error
        return probability

    def __repr__(self) -> str:
        if self.exact:
            return float.__repr__(self)
        return f"about {self:.3g} ± {self.error:.2g} (an estimate, with its standard error)"


class Models:
    """All the models of some clauses, as forced literals and independent components."""

    def __init__(
        self,
        numbers: Mapping[str, int],
        forced: Iterable[Literal] = (YES,),
        clauses: Iterable[Clause] = (),
        free: Iterable[int] = (),
    ) -> None:
        self.numbers = numbers
        self.forced = set(forced)
        clauses = list(clauses)
        self._left = propagate(clauses, self.forced)
        loose = variables_in(clauses).union(free) - variables_in(self._left or [])
        self.free = {v for v in loose if v not in self.forced and -v not in self.forced}

    def __bool__(self) -> bool:
        """False if unit propagation alone shows that there are no models."""
        return self._left is not None

    def narrowed(self, clauses: Iterable[Clause]) -> Models:
        """Those that also satisfy more clauses."""
        left = [[]] if self._left is None else self._left
        return Models(self.numbers, self.forced, [*left, *clauses], self.free)

    @cached_property
    def components(self) -> list[Component]:
        """The parts that can be counted separately."""
        return list(split(self._left or []))

    def weighed(
        self, priors: Mapping[str, float], budget: int = BUDGET, seed: int | None = None
    ) -> Distribution:
        """The distribution over these models, given the priors of some symbols, by name.

        Each `seed` gives an independent estimate of what is past the budget, at a quarter the cost.
        """
        return Distribution(self, priors, budget, seed)


class Distribution:
    """Weighted models. `log_weight` is the log of their total weight: -inf if that is nothing.

    It leaves out the variables that are set `apart`, and the components that have any of them.
    """

    def __init__(
        self,
        models: Models,
        priors: Mapping[str, float],
        budget: int,
        seed: int | None = None,
        apart: Set[int] = frozenset(),
    ) -> None:
        self._models, self._priors = models, priors
        self.log_weight = 0.0 if models else -math.inf
        weights: dict[int, Weight] = {}
        for name, prior in priors.items():
            if not 0 <= prior <= 1:
                raise InputError(f"the prior of {name} must be from 0 to 1, not {prior}")
            variable = models.numbers.get(name, 0)
            weights[variable] = 1 - prior, prior
            if variable in models.forced or -variable in models.forced:
                weight = weights[variable][variable in models.forced]
                self.log_weight += math.log(weight) if weight else -math.inf
        self._counts: list[tuple[list[int], Count]] = []
        self._marginals: dict[int, float] = {}
        components = models.components if self.log_weight > -math.inf else []
        for shape, variables in components:
            if not apart.isdisjoint(variables):
                continue
            own = tuple([weights.get(v, (0.5, 0.5)) for v in variables])
            counted = (_count_small if len(variables) <= 12 else _count_large)(shape, own, budget)
            if isinstance(counted, OverBudget):
                room = counted.room if seed is None else counted.room // 4
                counted = _estimate(shape, own, room, seed)
            unweighted = sum(v not in weights for v in variables)
            self.log_weight += counted.log_weight + _LOG_2 * unweighted
            self._counts.append((variables, counted))
            self._marginals.update(zip(variables, counted.marginals, strict=False))
        # A symbol that the clauses have ceased to mention is free, and both its values count.
        self.log_weight += _LOG_2 * sum(variable not in weights for variable in models.free - apart)
        self.exact = all(counted.exact for _, counted in self._counts)

    @property
    def states(self) -> int:
        """How much counting it took, whether or not that came from the cache."""
        return sum(len(chances) for _, counted in self._counts for _, chances in counted.choices)

    def probability(self, name: str) -> float:
        """The probability that a symbol is true."""
        variable, forced = self._models.numbers.get(name, 0), self._models.forced
        if variable in forced or -variable in forced:
            return float(variable in forced)
        return self._marginals.get(variable, self._priors.get(name, 0.5))

    def sample(self, names: Iterable[str], worlds: Worlds, rng: Random) -> list[Worlds]:
        """Draw a model for each of the `worlds`, all at once. Where is each symbol true?"""
        true_in: dict[int, Worlds] = defaultdict(int)
        for variables, counted in self._counts:
            at: dict[State | None, Worlds] = {0: worlds}
            for step, chance in counted.choices:
                before, at = at, defaultdict(int)
                true_in[variables[step.variable - 1]] = 0
                for state, here in before.items():
                    if here and state is not None:
                        yes = some_of(here, chance[state], rng, rounds=16)
                        true_in[variables[step.variable - 1]] |= yes
                        at[step.after(state, 1)] |= yes
                        at[step.after(state, 0)] |= here ^ yes
        numbers = self._models.numbers
        return [
            true_in[numbers[name]]
            if numbers.get(name) in true_in
            else some_of(worlds, self.probability(name), rng)
            for name in names
        ]


def _count(shape: Shape, weights: tuple[Weight, ...], budget: int) -> Count | OverBudget:
    return count_exactly(order_variables(shape, len(weights)), weights, budget)


_count_small = lru_cache(maxsize=4096)(_count)
_count_large = lru_cache(maxsize=64)(_count)  # these can hold megabytes each
_estimate = lru_cache(maxsize=64)(estimate)


def forget() -> None:
    """Empty the cache of counts."""
    for cache in (_count_small, _count_large, _estimate):
        cache.cache_clear()


def some_of(worlds: Worlds, chance: float, rng: Random, rounds: int = 12) -> Worlds:
    """Each of the worlds with a given chance, to `rounds` binary places.

    Every world draws a random binary fraction, a digit a round, until it differs from `chance`.
    """
    if chance >= 1 or chance <= 0:
        return worlds if chance > 0 else 0
    chosen, size = 0, worlds.bit_length()
    for _ in range(rounds):
        decided = worlds & rng.getrandbits(size)
        worlds ^= decided
        if (chance := 2 * chance) >= 1:
            chance -= 1
            chosen |= decided
        if not (worlds and chance):
            break
    return chosen
