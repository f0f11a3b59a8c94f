"""One step backward from a literal: the steps that would give it, and what each of them lacks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kb_agent.planning.diagnosis.reach import Reach
from kb_agent.planning.diagnosis.wording import said
from kb_agent.planning.formulas import (
    FALSE,
    TRUE,
    And,
    Effect,
    ForAll,
    Formula,
    Literal,
    Or,
    Term,
    all_of,
    bracketed,
    conjuncts,
    is_variable,
    literals,
)
from kb_agent.planning.problem import Action, NoValue

Values = dict[Term, Term]


class Cause(NamedTuple):
    """A way to get a literal, and the part of its condition that cannot be reached."""

    step: str  # empty for the definition of a derived atom
    lacks: Formula

    def sentence(self, literal: Literal) -> str:
        """This cause in words."""
        if not self.step:
            return f"{literal} would be derived from {said(self.lacks)}."
        return f"{literal} comes from {self.step}, which needs {said(self.lacks)}."


class Regression:
    """Makes the steps that grounding leaves out, because they cannot be reached."""

    def __init__(self, reach: Reach) -> None:
        self.reach, self.problem, self.budget = reach, reach.problem, reach.budget
        self.unpriced: dict[Literal, str] = {}  # why a step that would give each has no cost
        # A domain without types uses such facts as (truck t1) in their place.
        self._sorts = defaultdict[Term, set[str]](set)  # of each object
        for predicate, *args in self.problem.init:
            if len(args) == 1 and predicate not in self.problem.domain.fluents:
                self._sorts[args[0]].add(predicate)
        self._overlaps = defaultdict[str, set[str]](set)  # the sorts that share an object with each
        for sorts in self._sorts.values():
            for sort in sorts:
                self._overlaps[sort] |= sorts

    def unmet(self, formula: Formula) -> Formula:
        """What is left of a condition without its parts that can be reached. TRUE if nothing."""
        if isinstance(formula, Literal):
            if self.reach.holds(formula):
                return TRUE
            return FALSE if formula.atom[0] == "=" else formula
        if isinstance(formula, And | Or):
            parts = [self.unmet(part) for part in formula.parts]
        else:
            cases = self.problem.assignments(formula.variables)
            parts = [self.unmet(formula.body.substitute(case)) for case in cases]
        if isinstance(formula, And | ForAll):
            return FALSE if FALSE in parts else all_of(dict.fromkeys(parts))
        options = tuple(dict.fromkeys(option for part in parts for option in _disjuncts(part)))
        if TRUE in options:
            return TRUE
        return options[0] if len(options) == 1 else Or(options)

    def nearest_step(self, action: Action) -> Cause | None:
        """The step of an action that lacks least. None if no change of facts would let one run."""
        for most_hopeless in range(2 * len(conjuncts(action.precondition)) + 1):
            steps = self._steps(action, action.precondition, {}, most_hopeless)
            if causes := [cause for cause, _ in steps]:
                return min(causes, key=distance)
        return None

    def causes(self, literal: Literal, most_hopeless: float) -> Iterator[Cause]:
        """A literal's causes, but for those that need too many facts that no action can give."""
        if literal.atom[0] in self.problem.domain.rules:
            body = self.problem.definition(literal.atom)
            lacks = self.unmet(body if literal.positive else body.negated())
            yield from (Cause("", option) for option in _disjuncts(lacks) if option != TRUE)
            return
        for action in self.problem.domain.actions.values():
            for effect in action.effects:
                if (values := self._match(action, effect, literal)) is None:
                    continue
                condition = all_of([action.precondition, effect.when])
                for cause, args in self._steps(action, condition, values, most_hopeless):
                    if cause.lacks == TRUE:
                        self._note_cost(literal, action, args)
                    else:
                        yield cause

    def _match(self, action: Action, effect: Effect, literal: Literal) -> Values | None:
        """The values with which an effect gives a literal, if it can."""
        pattern = effect.literal
        if (pattern.atom[0], pattern.positive) != (literal.atom[0], literal.positive):
            return None
        pairs = zip(pattern.atom, literal.atom, strict=True)
        values = {term: value for term, value in pairs if is_variable(term)}
        variables = (v for v in (*action.parameters, *effect.variables) if v.name in values)
        fits = all(values[v.name] in self.problem.range(v) for v in variables)
        return values if fits and pattern.substitute(values) == literal else None

    def _steps(
        self, action: Action, condition: Formula, values: Values, most_hopeless: float
    ) -> Iterator[tuple[Cause, list[Term]]]:
        """An action's steps that have some values, with their arguments, found by backtracking."""
        self.budget.tick()
        plain = {p.substitute(values) for p in conjuncts(condition) if isinstance(p, Literal)}
        if sum(map(self._hopelessness, plain)) > most_hopeless:
            return
        if unbound := [each for each in action.parameters if each.name not in values]:
            for value in self.problem.range(unbound[0]):
                more = values | {unbound[0].name: value}
                yield from self._steps(action, condition, more, most_hopeless)
        elif (lacks := self.unmet(condition.substitute(values))) != FALSE:
            args = [values[parameter.name] for parameter in action.parameters]
            yield Cause(bracketed(action.name, *args), lacks), args

    def _hopelessness(self, literal: Literal) -> int:
        """1 if it is false and no action changes its predicate. 2 if its sort is wrong, too."""
        domain, (predicate, *args) = self.problem.domain, literal.atom
        may_change = predicate in domain.fluents or predicate in domain.rules
        if may_change or any(map(is_variable, args)) or literal.holds(self.problem.init):
            return 0
        is_sort = literal.positive and predicate in self._overlaps
        return 2 if is_sort and self._sorts[args[0]] - self._overlaps[predicate] else 1

    def _note_cost(self, literal: Literal, action: Action, args: list[Term]) -> None:
        try:
            self.problem.cost(action, args)
        except NoValue as error:
            self.unpriced.setdefault(literal, str(error))


def _disjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Or) else (formula,)


def repeats(literal: Literal) -> bool:
    """Whether it has one object twice, as (on a a) does."""
    args = literal.atom[1:]
    return len(set(args)) < len(args)


def distance(cause: Cause) -> tuple[bool, int]:
    """A key that puts first the causes that lack least."""
    return any(map(repeats, literals(cause.lacks))), len(conjuncts(cause.lacks))
