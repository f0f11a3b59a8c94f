"""Makes the ground operators that could ever apply, if nothing were ever deleted."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kb_agent.planning.control.budget import Budget
from kb_agent.planning.formulas import (
    TRUE,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Literal,
    Or,
    Variable,
    all_of,
    bracketed,
    conjuncts,
)
from kb_agent.planning.ground.goals import Condition, Goal, Goals, every
from kb_agent.planning.ground.joins import Facts, Join, Values, patterns_in
from kb_agent.planning.problem import Action, NoValue, Number, Problem

MOST_GOALS = 60_000  # each atom takes two numbers, and a set of goals takes a bit for each
MOST_CASES = 10_000_000  # of quantifiers, written out
FEW_CASES = 100  # of one quantifier; if it has more, a join finds those that can matter


class TooLargeToGround(Exception):
    """The problem has so many ground facts or cases that it is better left lifted."""


@dataclass(eq=False, slots=True)
class Operator:
    """A ground action. A literal in `effects` holds afterwards if its condition held before.

    The conditions of a literal and of its opposite never hold together.
    """

    name: str
    args: tuple[str, ...]
    precondition: Condition
    effects: dict[Goal, Condition]
    cost: Number = 1

    def __str__(self) -> str:
        return bracketed(self.name, *self.args)


class Grounder:
    """Turns a problem's formulas into conditions, settling whatever no action can change.

    A derived atom is replaced by its definition, unless it is chained: see `derivations`.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget, self.goals = problem, budget, Goals()
        literals = [e.literal for action in problem.domain.actions.values() for e in action.effects]
        self._added = {atom[0] for atom, positive in literals if positive}
        self._deleted = {atom[0] for atom, positive in literals if not positive}
        self.operators: list[Operator] = []
        self.unpriced = ""  # why some action was left out, if its cost has no value
        self._case_count = 0
        self._facts, self._all_reached = Facts(), False
        self._definitions: dict[Literal, Condition | None] = {}
        self._joins: dict[object, Join] = {}
        self._work = self._reach()

    def fixed(self, atom: Atom) -> bool | None:
        """The truth of an atom that can never change. None, if it may."""
        if atom[0] == "=":
            return atom[1] == atom[2]
        if atom in self.problem.init:
            return None if atom[0] in self._deleted else True
        if atom[0] in self.problem.domain.rules:
            return None
        may_be_added = atom in self._facts.all if self._all_reached else atom[0] in self._added
        return None if may_be_added else False

    def condition(self, formula: Formula, values: Values) -> Condition | None:
        """A formula, with values for its free variables and its quantifiers written out."""
        if isinstance(formula, Literal):
            atom = tuple(map(values.get, formula.atom, formula.atom))
            domain = self.problem.domain
            if atom[0] in domain.rules and atom[0] not in domain.chained:
                return self._definition(atom, formula.positive)
            truth = self.fixed(atom)
            if truth is None:
                return (self.goals.literal(atom, formula.positive),)
            return () if truth == formula.positive else None
        if isinstance(formula, And | Or):
            parts = (self.condition(part, values) for part in formula.parts)
        else:
            parts = (self.condition(formula.body, case) for case in self.cases(formula, values))
        return every(parts) if isinstance(formula, And | ForAll) else self.goals.some(parts)

    def cases(self, formula: ForAll | Exists, values: Values) -> Iterator[Values]:
        """Some values, extended to a quantifier's variables in each way that could decide it."""
        return self._cases(formula.variables, formula.body, isinstance(formula, Exists), values)

    def derivations(self) -> dict[Goal, tuple[Condition, ...]]:
        """The ways to derive each disjunction and each chained atom that has been met."""
        goals, found, goal = self.goals, {}, 0
        while goal < goals.size:  # which grows as the definitions mention more atoms
            if goal in goals.choices:
                found[goal] = goals.choices[goal]
            elif goals.atoms[goal][0] in self.problem.domain.rules:
                body = self._definition(goals.atoms[goal], True)
                found[goal] = () if body is None else (body,)
            goal += 2
        return found

    def advance(self, count: int) -> bool:
        """Try `count` more instances of the actions. True if none are left."""
        return sum(1 for _ in islice(self._work, count)) < count

    def finish(self) -> None:
        """Try all the instances that are left."""
        for _ in self._work:
            pass

    def _reach(self) -> Iterator[None]:
        """Collect the operators whose positive preconditions can be reached, pausing after each."""
        actions = self.problem.domain.actions.values()
        joins = {a.name: self._join(a.parameters, patterns_in(a.precondition)) for a in actions}
        unmatched = {action.name: self._unmatched(action) for action in actions}
        facts, news = self._facts, deque[Atom]()
        for atom in sorted(self.problem.init):
            facts.add(atom)
        known, tried = set(facts.all), set()
        for name, args in _instances(joins, facts, news):
            self._tick()
            if (name, args) in tried:
                continue
            tried.add((name, args))
            if operator := self._operator(unmatched[name], args):
                self.operators.append(operator)
                for goal in operator.effects:
                    if (added := self.goals.atoms.get(goal)) and added not in known:
                        known.add(added)
                        news.append(added)
            yield
        # Definitions are ground last, and shrink greatly once it is known what can be reached.
        self._all_reached = bool(self.problem.domain.rules)

    def _join(self, variables: tuple[Variable, ...], patterns: list[Atom]) -> Join:
        stored = [atom for atom in patterns if atom[0] not in self.problem.domain.rules]
        return Join(variables, stored, self.problem, self.budget.tick)

    def _is_static(self, atom: Atom) -> bool:
        domain = self.problem.domain
        return atom[0] not in domain.fluents and atom[0] not in domain.rules

    def _definition(self, atom: Atom, positive: bool) -> Condition | None:
        """When a derived atom is true, or when it is false."""
        literal = Literal(atom, positive)
        if literal not in self._definitions:
            if positive:
                bodies = self.problem.bodies(atom)
                meaning = self.goals.some(self.condition(*each) for each in bodies)
            else:
                opposite = self._definition(atom, True)
                meaning = () if opposite is None else self.goals.negation(opposite)
            self._definitions[literal] = meaning
        return self._definitions[literal]

    def _unmatched(self, action: Action) -> Action:
        """An action, without the static preconditions that its join has checked."""
        checked = set(map(Literal, filter(self._is_static, patterns_in(action.precondition))))
        rest = (part for part in conjuncts(action.precondition) if part not in checked)
        return action._replace(precondition=all_of(rest))

    def _operator(self, action: Action, args: tuple[str, ...]) -> Operator | None:
        """An action with these arguments, or None if it can never apply or changes nothing."""
        values = action.values(args)
        precondition = self.condition(action.precondition, values)
        if precondition is None:
            return None
        effects = self._simplified(self._effects(action, values), precondition)
        if not effects:
            return None
        try:
            cost = self.problem.cost(action, args)
        except NoValue as error:
            self.unpriced = self.unpriced or str(error)
            return None
        return Operator(action.name, args, precondition, effects, cost)

    def _effects(self, action: Action, values: Values) -> dict[Goal, Condition]:
        """Each literal that an action may give, and when."""
        effects: dict[Goal, Condition] = {}
        for (atom, positive), when, variables in action.effects:
            cases = self._cases(variables, when, True, values) if variables else [values]
            for full in cases:
                condition = () if when is TRUE else self.condition(when, full)
                if condition is not None:
                    goal = self.goals.literal(tuple(map(full.get, atom, atom)), positive)
                    if goal in effects:
                        condition = self.goals.some([effects[goal], condition]) or ()
                    effects[goal] = condition
        return effects

    def _simplified(
        self, effects: dict[Goal, Condition], precondition: Condition
    ) -> dict[Goal, Condition]:
        """Effects in which an add beats a delete, without those that can change nothing."""
        goals, simple = self.goals, {}
        for goal, condition in effects.items():
            when: Condition | None = condition
            if goal ^ 1 not in effects:  # then all that matters is whether it fires when needed
                when = when and goals.given(when, (goal ^ 1, *precondition))
            elif goal & 1:
                when = goals.given(every([when, goals.negation(effects[goal ^ 1])]), precondition)
            else:
                when = goals.given(when, precondition)
            if when is not None and goal not in precondition:
                simple[goal] = when
        return simple

    def _cases(
        self, variables: tuple[Variable, ...], body: Formula, truth: bool, values: Values
    ) -> Iterator[Values]:
        """Some values, extended to more variables, but not where a body cannot have this truth."""
        count = math.prod(len(self.problem.range(each)) for each in variables)
        if count > FEW_CASES or self._all_reached:
            key = variables, body, truth, self._all_reached
            if key not in self._joins:
                patterns = patterns_in(body if truth else body.negated())
                settled = [atom for atom in patterns if self._all_reached or self._is_static(atom)]
                self._joins[key] = self._join(variables, settled)
            if self._joins[key].patterns:
                names = [variable.name for variable in variables]
                outer = {name: value for name, value in values.items() if name not in names}
                for objects in self._joins[key].matches(self._facts, outer):
                    self._tick()
                    yield outer | dict(zip(names, objects, strict=True))
                return
        self._case_count += count
        if self._case_count > MOST_CASES:
            raise TooLargeToGround
        for case in self.problem.assignments(variables):
            self._tick()
            yield values | case

    def _tick(self) -> None:
        self.budget.tick()
        if self.goals.size > MOST_GOALS:
            raise TooLargeToGround


def grounded(problem: Problem, budget: Budget) -> Grounder:
    """A grounder that has made all of a problem's operators."""
    grounder = Grounder(problem, budget)
    grounder.finish()
    return grounder


def _instances(
    joins: dict[str, Join], facts: Facts, news: deque[Atom]
) -> Iterator[tuple[str, Atom]]:
    """The actions and arguments that fit the first facts, then those that each new fact allows."""
    triggers = defaultdict(list)
    for name, join in joins.items():
        for pattern in join.patterns:
            triggers[pattern[0]].append((name, pattern))
        yield from ((name, args) for args in join.matches(facts, {}))
    while news:
        facts.add(fact := news.popleft())
        for name, pattern in triggers[fact[0]]:
            for args in joins[name].matches_using(facts, pattern, fact):
                yield name, args
