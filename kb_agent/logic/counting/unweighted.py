"""`count_models`: the number of models as a whole number, from the circuits of circuit.py.

The clauses for a wide count or xor tie all its operands together. So, as in by_total.py, the widest
is left out, and the models of the rest are counted by how many of its operands are true.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from contextlib import closing, suppress
from itertools import chain, count
from typing import NamedTuple

from kb_agent.logic.clauses import Encoder
from kb_agent.logic.counting.by_total import Polynomial, polynomial_of, times
from kb_agent.logic.counting.circuit import Node, Residue, search
from kb_agent.logic.counting.components import Component, connected, propagate, split
from kb_agent.logic.literals import YES, Clause, Literal, Variables, variables_in
from kb_agent.logic.sentences import COUNTS, Compound, Sentence, symbols_in
from kb_agent.logic.solving import Deadline, Solver
from kb_agent.logic.steps.clause_form import true_range

WIDE = 4  # operands
TRIAL, TRIAL_PER_CLAUSE = 50_000, 200  # clauses to look at, before the widest is put back
FEW_CLAUSES = 32  # so few are quicker to search than to ask the solver about


def count_models(told: Iterable[Sentence], names: Set[str], deadline: Deadline | None) -> int:
    """In how many ways some symbols can be given values that extend to a model."""
    parts = _conjuncts(told)
    unmentioned = names - set(symbols_in(parts))
    counts = (_Counter(group, names, deadline).count() for group in _independent(parts))
    return math.prod(counts) << len(unmentioned)


def _conjuncts(told: Iterable[Sentence]) -> list[Sentence]:
    seen: dict[int, Sentence] = {}  # by identity, as a part may be shared many times over
    parts, stack = list[Sentence](), list(told)[::-1]
    while stack:
        if id(part := stack.pop()) not in seen:
            seen[id(part)] = part
            if isinstance(plain := part.plain(), Compound) and plain.connective == "&":
                stack += reversed(plain.operands)
            else:
                parts.append(plain)
    return parts


def _independent(parts: list[Sentence]) -> Iterable[list[Sentence]]:
    """Groups of sentences that share no symbol with any other group."""
    variables, groups = Variables(), defaultdict(list)
    mentions = [[*map(variables.named, symbols_in([part]))] or [YES] for part in parts]
    group_of = {v: n for n, (_, some) in enumerate(connected(mentions)) for v in some}
    for part, (first, *_) in zip(parts, mentions, strict=True):
        groups[group_of[first]].append(part)
    return groups.values()


class _Gate(NamedTuple):
    """A wide count or xor. It has no clauses yet, so nothing ties its `output` to its operands."""

    sentence: Compound
    operands: list[Literal]
    output: Literal


class _PastBudget(Exception):
    pass


class _Counter(Encoder):
    """Encodes some sentences but for their gates, and counts their models."""

    def __init__(self, parts: list[Sentence], names: Set[str], deadline: Deadline | None) -> None:
        super().__init__(Variables())
        self.deadline, self.budget = deadline, math.inf
        self.gates: list[_Gate] = []
        self.turn: dict[int, int] = {}  # each operand's place in a count that has its clauses
        for part in parts:
            self.require(part)
        numbers = self.variables.numbers
        self.hidden = {number for name, number in numbers.items() if name not in names}
        self.shown = set(numbers.values()) - self.hidden

    def join(self, sentence: Compound, operands: list[Literal]) -> Literal:
        if sentence.connective not in (*COUNTS, "^") or len(operands) < WIDE:
            return super().join(sentence, operands)
        self.gates.append(_Gate(sentence, operands, self.variables.helper()))
        return self.gates[-1].output

    def count(self) -> int:
        """The number of models, where those that differ only in hidden symbols are one."""
        self.gates.sort(key=lambda gate: len(gate.operands))
        # Models that count as one could have different totals, so then no gate can be left out.
        widest = self.gates.pop() if self.gates and not self.hidden else None
        for gate in self.gates:
            self._add_clauses(gate)
        if widest:
            self.budget = TRIAL + TRIAL_PER_CLAUSE * len(self.clauses)
            with suppress(_PastBudget):  # it may be the gate that makes the rest easy
                counted = self._distinct(widest.operands)
                return sum(self._count_where(widest, counted, value) for value in (True, False))
            self.budget = math.inf
            self._add_clauses(widest)
        return sum(self._by_total(self.clauses, set(), 0))

    def _add_clauses(self, gate: _Gate) -> None:
        self._equate(gate.output, super().join(gate.sentence, gate.operands))
        if gate.sentence.connective in COUNTS:
            for operand in gate.operands:
                self.turn.setdefault(abs(operand), len(self.turn))

    def _equate(self, one: Literal, other: Literal) -> None:
        self.clauses += [[-one, other], [one, -other]]

    def _distinct(self, operands: list[Literal]) -> set[int]:
        """A variable for each operand. A negated or repeated one gets a helper."""
        counted: set[int] = set()
        for operand in operands:
            variable = operand
            if operand <= YES or operand in counted:
                variable = self.variables.helper()
                self._equate(variable, operand)
            counted.add(variable)
        return counted

    def _count_where(self, gate: _Gate, counted: set[int], value: bool) -> int:
        """The number of models in which a gate has a value."""
        clauses = [*self.clauses, [gate.output if value else -gate.output]]
        if gate.sentence.connective == "^":
            return sum(self._by_total(clauses, counted, None)[value::2])
        low, high = true_range(gate.sentence)
        if high >= len(counted) and low > 0:  # "at least 3" is "not at most 2": fewer totals
            low, high, value = 0, low - 1, not value
        within = sum(self._by_total(clauses, counted, min(high, len(counted)))[low:])
        return within if value else sum(self._by_total(clauses, set(), 0)) - within

    def _by_total(self, clauses: list[Clause], counted: set[int], most: int | None) -> Polynomial:
        """The models for each number of true `counted`, up to `most`. None asks only for parity."""
        forced, degree = {YES}, len(counted) if most is None else most
        if (left := propagate(clauses, forced)) is None:
            return []
        free = (self.shown | counted) - variables_in(left) - set(map(abs, forced))
        product = [0] * len(counted & forced) + [2 ** len(free - counted)]
        product = times(product, _binomials(len(free & counted), most), degree)
        for component in split(left):
            marks = [variable in counted for variable in component.variables]
            product = times(product, polynomial_of(self._circuit(component), marks, degree), degree)
        return product

    def _circuit(self, component: Component) -> list[Node]:
        shape, variables = component
        # A helper follows from the symbols, so it is a fair guess unless some of them are hidden.
        places = enumerate(variables, 1)
        guessable = {n for n, v in places if not self.hidden or v in self.shown}
        turn = {n: self.turn[v] for n, v in enumerate(variables, 1) if v in self.turn}

        def choose(residue: Residue) -> int | None:
            """A count's operands go in turn. Otherwise the middle of the busiest splits a chain."""
            if self.deadline:
                self.deadline.check()
            bits, clauses = residue
            mentions = Counter(map(abs, chain.from_iterable(clauses))) or {bits.bit_length() - 1: 0}
            options = guessable & mentions.keys()
            if in_turn := options & turn.keys():
                return min(in_turn, key=turn.__getitem__)
            most = max(map(mentions.__getitem__, options), default=0)
            busiest = sorted(v for v in options if mentions[v] == most)
            return busiest[len(busiest) // 2] if busiest else None

        def may_hold(residue: Residue, guesses: list[Literal]) -> bool:
            is_small = len(residue[1]) < FEW_CLAUSES and not self.hidden
            return is_small or solver.solve(guesses, self.deadline)

        with closing(Solver(map(list, shape), count(len(variables) + 1).__next__)) as solver:
            if not solver.solve((), self.deadline):
                return [[]]
            nodes = search(shape, len(variables), choose, self.budget, may_hold)
        if nodes is None:
            raise _PastBudget
        return nodes


def _binomials(size: int, most: int | None) -> Polynomial:
    """The ways to make each number of some free variables true. Half of all ways are odd."""
    if most is None:
        return [2 ** (size - 1)] * 2 if size else [1]
    ways = [1]
    for k in range(min(size, most)):
        ways.append(ways[-1] * (size - k) // (k + 1))
    return ways
