"""Model counting with a bound, such as "exactly 10 of these", by generating functions.

Clauses for such a bound tie all its symbols into one large component. So they are left out, and
each small component's count is instead a polynomial in z, whose coefficient of z^k is the weight of
the models in which k of the symbols are true. The product of the polynomials gives every total.

Within a component's circuit, a polynomial is one whole number: z is a power of two so large that
the coefficients do not overlap (Kronecker substitution). Nothing is rounded.

>>> models = Models({"A": 2, "B": 3, "C": 4}, clauses=[[2, 3]])  # A | B
>>> by_total = count_by_total(models, {}, ["A", "B", "C"], most=3)
>>> {total: round(math.exp(each.log_weight)) for total, each in by_total.items()}
{1: 2, 2: 3, 3: 1}
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from kb_agent.logic.counting.circuit import Branch, Node, compiled
from kb_agent.logic.counting.components import Component, Shape
from kb_agent.logic.counting.models import BUDGET, Distribution, Models, Worlds, some_of

Polynomial = list[int]  # its coefficients, from that of z^0
ByCount = dict[int, Worlds]  # worlds, by how many of the symbols are to be true in them
Term = tuple[int, int, bool]  # a variable's weights if false and if true, and whether it counts


def count_by_total(
    models: Models,
    priors: Mapping[str, float],
    names: Iterable[str],
    most: int,
    budget: int = BUDGET,
    seed: int | None = None,
) -> dict[int, WithTotal] | None:
    """The weighted models for each number of the `names` that can be true, up to `most`.

    It gives None if a component that has some of them is past the `budget`.
    """
    counted = {models.numbers[name] for name in names}
    others = Distribution(models, priors, budget, seed, apart=counted)
    least = len(counted & models.forced)
    if others.log_weight == -math.inf or least > most:
        return {}
    components = [c for c in models.components if not counted.isdisjoint(c.variables)]
    unmentioned = counted.difference(*(c.variables for c in components))
    free = [v for v in sorted(unmentioned) if models.forced.isdisjoint((v, -v))]
    ratios = {models.numbers.get(name): p.as_integer_ratio() for name, p in priors.items()}
    parts, log_scale = [], others.log_weight
    for shape, variables in (*components, *(Component((), [v]) for v in free)):
        terms = []
        for variable in variables:
            true, either = ratios.get(variable, (1, 2))
            terms.append((either - true, true, variable in counted))
            log_scale -= math.log(either) if variable in ratios else 0
        if (part := _count(shape, tuple(terms), most, budget)) is None:
            return None
        if not part.weights:
            return {}
        parts.append((part, variables))
        least += part.least
    product = _Product(parts, most - least)
    return {
        least + extra: WithTotal(models, others, product, extra, log_scale + math.log(weight))
        for extra, weight in enumerate(product.onward[0])
        if weight
    }


def polynomial_of(nodes: list[Node], counted: list[bool], most: int) -> Polynomial:
    """A circuit's models, by how many of its counted variables are true, up to `most`."""
    part = _Part(nodes, tuple((1, 1, counts) for counts in counted), most)
    return [0] * part.least + part.weights


class WithTotal:
    """The models with one total. It answers as a `Distribution` does."""

    def __init__(
        self, models: Models, others: Distribution, product: _Product, extra: int, log_weight: float
    ) -> None:
        self._numbers, self._others = models.numbers, others
        self._product, self._extra = product, extra
        self.log_weight, self.exact = log_weight, others.exact

    def probability(self, name: str) -> float:
        """The probability that a symbol is true."""
        if (variable := self._numbers.get(name, 0)) in self._product.places:
            return self._product.probability(variable, self._extra)
        return self._others.probability(name)

    def sample(self, names: Sequence[str], worlds: Worlds, rng: Random) -> list[Worlds]:
        """Draw a model for each of the `worlds`, all at once. Where is each symbol true?"""
        true_in = self._product.sample(self._extra, worlds, rng)
        rest = [name for name in names if self._numbers.get(name) not in true_in]
        drawn = dict(zip(rest, self._others.sample(rest, worlds, rng), strict=True))
        return [drawn[name] if name in drawn else true_in[self._numbers[name]] for name in names]


class _Product:
    """Components, which share out up to `room` true symbols beyond the least that each needs."""

    def __init__(self, parts: list[tuple[_Part, list[int]]], room: int) -> None:
        self._parts = parts
        self.places = {v: (part, n) for part, some in parts for n, v in enumerate(some)}
        self.onward: list[Polynomial] = [[1][: room + 1]]  # the product from each part on
        for part, _ in reversed(parts):
            self.onward.insert(0, times(part.weights, self.onward[0], room))
        self._without: dict[_Part, Polynomial] = {}

    def probability(self, variable: int, extra: int) -> float:
        part, place = self.places[variable]
        if part not in self._without:
            self._without[part] = _divided(self.onward[0], part.weights)
        rest, true = self._without[part], part.weights_if_true[place][: extra + 1]
        return sum([w * rest[extra - k] for k, w in enumerate(true)]) / self.onward[0][extra]

    def sample(self, extra: int, worlds: Worlds, rng: Random) -> dict[int, Worlds]:
        """Each part takes its share of the true symbols, and then draws a model with that many."""
        factors = [part.weights for part, _ in self._parts]
        shares = _share_out({extra: worlds}, factors, self.onward[1:], rng)
        return {
            variable: true_in
            for (part, variables), share in zip(self._parts, shares, strict=True)
            for variable, true_in in zip(variables, part.sample(share, rng), strict=True)
        }


class _Part:
    """One component. `weights[k]` is that of its models with `least` + k true symbols."""

    def __init__(self, nodes: list[Node], terms: tuple[Term, ...], most: int) -> None:
        self._nodes, self._terms = nodes, terms
        self._bits = math.prod(false + true for false, true, _ in terms).bit_length()
        degree = min(most, sum(counts for _, _, counts in terms))
        self._mask = (1 << self._bits * (degree + 1)) - 1  # drops the higher powers
        self._inside = [0] * len(nodes)  # each node's polynomial
        for place in reversed(range(len(nodes))):
            self._inside[place] = sum(map(self._value, nodes[place]))
        whole = self._unpacked(self._inside[0])
        self.least = next((k for k, weight in enumerate(whole) if weight), 0)
        self.weights = whole[self.least :]
        self._tables: dict[int, list[_Table]] = {}

    @cached_property
    def weights_if_true(self) -> list[Polynomial]:
        """For each variable, the part of `weights` in which it is true."""
        outside = [1] + [0] * (len(self._nodes) - 1)  # the weight of the ways down to each node
        true = [0] * len(self._terms)
        for place, node in enumerate(self._nodes):
            for branch in node:
                before = outside[place] * self._own(branch) & self._mask
                for child, after in zip(branch.children, self._onward(branch)[1:], strict=True):
                    outside[child] += before * after & self._mask
                    before = before * self._inside[child] & self._mask
                for literal in branch.literals:
                    if literal > 0:
                        true[literal - 1] += before
        return [self._unpacked(packed)[self.least :] for packed in true]

    def sample(self, share: ByCount, rng: Random) -> list[Worlds]:
        """Where each variable is true, when the worlds in `share[k]` have `least` + k true."""
        true_in = [0] * len(self._terms)
        waiting: dict[int, ByCount] = defaultdict(lambda: defaultdict(int))
        waiting[0] = {self.least + k: worlds for k, worlds in share.items()}
        for place, node in enumerate(self._nodes):
            if place not in waiting:
                continue
            if place not in self._tables:
                self._tables[place] = list(map(self._table, node))
            tables = self._tables[place]
            taken: list[ByCount] = [{} for _ in node]
            for count, worlds in waiting.pop(place).items():
                weights = [
                    table.value[count] if count < len(table.value) else 0 for table in tables
                ]
                for n, some in _deal(worlds, weights, rng):
                    taken[n][count - tables[n].own_count] = some
            for branch, table, left in zip(node, tables, taken, strict=True):
                for literal in branch.literals:
                    if literal > 0:
                        true_in[literal - 1] |= sum(left.values())
                shares = _share_out(left, table.children, table.onward, rng) if left else []
                for child, its_share in zip(branch.children, shares, strict=False):
                    for count, worlds in its_share.items():
                        waiting[child][count] |= worlds
        return true_in

    def _own(self, branch: Branch) -> int:
        """The weight of a branch's literals."""
        weight = math.prod([self._terms[abs(n) - 1][n > 0] for n in branch.literals])
        return weight << self._bits * self._own_count(branch)

    def _own_count(self, branch: Branch) -> int:
        return sum([self._terms[n - 1][2] for n in branch.literals if n > 0])

    def _onward(self, branch: Branch) -> list[int]:
        """The product of its children, from each one on."""
        products = [1]
        for child in reversed(branch.children):
            products.append(products[-1] * self._inside[child] & self._mask)
        return products[::-1]

    def _value(self, branch: Branch) -> int:
        return self._own(branch) * self._onward(branch)[0] & self._mask

    def _table(self, branch: Branch) -> _Table:
        children = [self._unpacked(self._inside[child]) for child in branch.children]
        onward = list(map(self._unpacked, self._onward(branch)[1:]))
        return _Table(
            self._unpacked(self._value(branch)), self._own_count(branch), children, onward
        )

    def _unpacked(self, packed: int) -> Polynomial:
        digit = (1 << self._bits) - 1
        return [packed >> shift & digit for shift in range(0, packed.bit_length(), self._bits)]


class _Table(NamedTuple):
    """What sampling needs to know of a branch."""

    value: Polynomial
    own_count: int
    children: list[Polynomial]
    onward: list[Polynomial]


@lru_cache(maxsize=256)
def _count(shape: Shape, terms: tuple[Term, ...], most: int, budget: int) -> _Part | None:
    nodes = compiled(shape, len(terms), budget)
    return None if nodes is None else _Part(nodes, terms, most)


def _share_out(
    unspent: ByCount, factors: list[Polynomial], onward: list[Polynomial], rng: Random
) -> Iterator[ByCount]:
    """Divide each world's count among factors. `onward` has the product of those after each."""
    for factor, rest in zip(factors, onward, strict=True):
        before, unspent = unspent, defaultdict(int)
        share: ByCount = defaultdict(int)
        for left, worlds in before.items():
            ways = [
                w * rest[left - k] if 0 <= left - k < len(rest) else 0 for k, w in enumerate(factor)
            ]
            for k, some in _deal(worlds, ways, rng):
                share[k] |= some
                unspent[left - k] |= some
        yield share


def _deal(worlds: Worlds, weights: list[int], rng: Random) -> Iterator[tuple[int, Worlds]]:
    """Give each world to one of the places, with chances in proportion to their weights."""
    total = sum(weights)
    for place, weight in enumerate(weights):
        if worlds and weight and (some := some_of(worlds, weight / total, rng, rounds=16)):
            yield place, some
            worlds ^= some
        total -= weight


def times(a: Polynomial, b: Polynomial, degree: int) -> Polynomial:
    """The product of two polynomials, without its powers above `degree`."""
    product = [0] * max(0, min(len(a) + len(b) - 1, degree + 1))
    for i, x in enumerate(a):
        for j, y in enumerate(b[: max(0, len(product) - i)]):
            product[i + j] += x * y
    return product


def _divided(product: Polynomial, factor: Polynomial) -> Polynomial:
    """The other factor, by long division from the lowest power."""
    other: Polynomial = []
    for coefficient in product:
        known = sum(x * y for x, y in zip(factor[1:], reversed(other), strict=False))
        other.append((coefficient - known) // factor[0])
    return other
