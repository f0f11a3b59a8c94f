"""A planning problem: a domain's actions, some objects, an initial state and a goal.

These are the definitions of Russell and Norvig's section 11.1, with types.

>>> from kb_agent.planning import example
>>> problem = example("sussman")
>>> unstack = problem.domain.actions["unstack"]
>>> print(unstack.precondition)
(and (clear ?b) (on ?b ?from))
>>> problem.range(unstack.parameters[0])
('a', 'b', 'c')
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from typing import NamedTuple

from kb_agent.files import InputError
from kb_agent.planning.formulas import (
    FALSE,
    TRUE,
    Atom,
    Effect,
    Exists,
    Formula,
    Or,
    Substitution,
    Term,
    Variable,
    all_of,
    bracketed,
    equal,
    is_variable,
    literals,
)

Kinds = frozenset[str]  # some types, with all of their ancestors
Number = int | Fraction

ARITHMETIC: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}


@dataclass(frozen=True)
class Arithmetic:
    """A sum, difference, product or quotient in an action's cost."""

    sign: str
    operands: tuple[Amount, ...]


Amount = Number | Atom | Arithmetic  # an atom here is a function, such as ("toll", "?road")


class NoValue(InputError):
    """An action's cost needs a value that the problem does not give, so it cannot be done."""


class Rule(NamedTuple):
    """A way to derive a predicate: it holds of the parameters whenever the body does."""

    name: str
    parameters: tuple[Variable, ...]
    body: Formula


class Action(NamedTuple):
    """An action schema. Giving its parameters values makes a step."""

    name: str
    parameters: tuple[Variable, ...]
    precondition: Formula
    effects: tuple[Effect, ...]
    costs: tuple[Amount, ...] = ()  # what it adds to `total-cost`

    def values(self, args: Sequence[Term]) -> dict[Term, Term]:
        """The substitution that gives each parameter its argument."""
        return {variable.name: arg for variable, arg in zip(self.parameters, args, strict=True)}


@dataclass(frozen=True, repr=False)
class Domain:
    """What can be said and done in a world."""

    name: str
    types: Mapping[str, Kinds]
    constants: Mapping[str, Kinds]
    predicates: Mapping[str, tuple[Variable, ...]]
    actions: Mapping[str, Action]
    functions: Mapping[str, tuple[Variable, ...]] = field(default_factory=dict)
    rules: Mapping[str, Sequence[Rule]] = field(default_factory=dict)  # of each derived predicate

    def __repr__(self) -> str:
        return f"<domain {self.name}: {', '.join(self.actions)}>"

    @cached_property
    def fluents(self) -> frozenset[str]:
        """The predicates that some action changes. The others are static, or derived."""
        return frozenset(e.literal.atom[0] for a in self.actions.values() for e in a.effects)

    @cached_property
    def depends_on(self) -> Mapping[str, frozenset[str]]:
        """Each derived predicate, with all that its rules mention, directly or through others."""
        direct = {
            name: {literal.atom[0] for rule in rules for literal in literals(rule.body)}
            for name, rules in self.rules.items()
        }
        found = {}
        for name, newest in direct.items():
            reached: set[str] = set()
            while newest:
                reached |= newest
                newest = {other for each in newest for other in direct.get(each, ())} - reached
            found[name] = frozenset(reached)
        return found

    @cached_property
    def recursive(self) -> frozenset[str]:
        """The derived predicates that depend on themselves."""
        return frozenset(name for name, others in self.depends_on.items() if name in others)

    @cached_property
    def chained(self) -> frozenset[str]:
        """The derived predicates that grounding leaves to be worked out in each state.

        Any other is replaced by its definition. That cannot be done for a recursive one, and for
        one that rests on two levels of others, each level could double the size.
        """
        inlined = self.rules.keys() - self.recursive
        nested = {name for name in inlined if not inlined.isdisjoint(self.depends_on[name])}
        deep = (name for name in nested if not nested.isdisjoint(self.depends_on[name]))
        return self.recursive.union(deep)


@dataclass(frozen=True, repr=False)
class Problem:
    """A task in a domain. `objects` includes the domain's constants."""

    name: str
    domain: Domain
    objects: Mapping[str, Kinds]
    init: frozenset[Atom]
    goal: Formula
    values: Mapping[Atom, Number] = field(default_factory=dict)  # of the functions
    has_costs: bool = False  # whether its metric is `total-cost`; if not, each step costs 1
    _ranges: dict[tuple[str, ...], tuple[str, ...]] = field(
        default_factory=dict, init=False, compare=False
    )

    def __repr__(self) -> str:
        return f"<problem {self.name} in {self.domain.name}: {len(self.objects)} objects>"

    def range(self, variable: Variable) -> tuple[str, ...]:
        """The objects that a variable may stand for, in the order they were declared."""
        types = variable.types
        if types not in self._ranges:
            fitting = (name for name, kinds in self.objects.items() if not kinds.isdisjoint(types))
            self._ranges[types] = tuple(fitting)
        return self._ranges[types]

    def accepts(self, action: Action, args: Sequence[Term]) -> bool:
        """Whether some terms are objects of the right number and types for an action."""
        pairs = zip(args, action.parameters, strict=False)
        return len(args) == len(action.parameters) and all(a in self.range(p) for a, p in pairs)

    def assignments(self, variables: Sequence[Variable]) -> Iterator[dict[Term, Term]]:
        """Every way to give objects to some variables."""
        names = [variable.name for variable in variables]
        for objects in product(*map(self.range, variables)):
            yield dict(zip(names, objects, strict=True))

    def bodies(self, atom: Atom) -> Iterator[tuple[Formula, dict[Term, Term]]]:
        """The body of each rule that fits a ground derived atom, with its variables' values."""
        for _, parameters, body in self.domain.rules[atom[0]]:
            pairs = list(zip(parameters, atom[1:], strict=True))
            if all(self._fits(*pair) is TRUE for pair in pairs):
                yield body, {parameter.name: term for parameter, term in pairs}

    def definition(self, atom: Atom) -> Formula:
        """The condition under which an atom of a derived predicate is true."""
        ways = []
        for _, parameters, body in self.domain.rules[atom[0]]:
            pairs = list(zip(parameters, atom[1:], strict=True))
            instance = body.substitute({parameter.name: term for parameter, term in pairs})
            ways.append(all_of([*(self._fits(*pair) for pair in pairs), instance]))
        return ways[0] if len(ways) == 1 else Or(tuple(ways))

    def cost(self, action: Action, args: Sequence[Term]) -> Number:
        """What one step costs. Raises NoValue if that is not defined."""
        values = action.values(args) if action.costs else {}
        try:
            total = sum(self._evaluate(amount, values) for amount in action.costs)
        except KeyError as missing:
            cause = f"its cost needs {bracketed(*missing.args[0])}, which has no value"
            raise NoValue(f"{bracketed(action.name, *args)} cannot be done: {cause}") from None
        except ZeroDivisionError:
            raise InputError(f"the cost of {bracketed(action.name, *args)} divides by 0") from None
        if total < 0:
            raise InputError(f"the cost of {bracketed(action.name, *args)} is less than 0")
        return total if self.has_costs else 1

    def _evaluate(self, amount: Amount, values: Substitution) -> Number:
        if isinstance(amount, tuple):
            return self.values[tuple(map(values.get, amount, amount))]
        if isinstance(amount, Arithmetic):
            operands = (self._evaluate(each, values) for each in amount.operands)
            return reduce(ARITHMETIC[amount.sign], operands)
        return amount

    def _fits(self, parameter: Variable, term: Term) -> Formula:
        """The condition that a term is of a parameter's type."""
        if is_variable(term):
            return Exists((parameter,), equal(parameter.name, term))
        return FALSE if self.objects[term].isdisjoint(parameter.types) else TRUE
