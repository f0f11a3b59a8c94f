"""Turns moves on ground operators into the refinements of an ordinary partial plan."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from kb_agent.planning.formulas import And, Effect, ForAll, Formula, Literal, Or
from kb_agent.planning.ground.goals import Condition, Goal
from kb_agent.planning.ground.grounding import Grounder, Operator
from kb_agent.planning.ground.joins import Values
from kb_agent.planning.orderings import FINISH, START
from kb_agent.planning.partial_plan import Kind, Link, OpenCondition, Refinement, Step, Threat

GroundLink = tuple[int, Goal, int]  # producer, literal, consumer
Open = tuple[Goal, int]  # a goal, and the step that needs it
Support = list[Literal] | None  # the fixed literals that a condition relies on; None if it fails


class Move(NamedTuple):
    """A refinement. It repairs either an open condition, or a step's threat to a link."""

    kind: Kind
    step: int  # the step that it adds, links from, puts in order, or requires something of
    flaw: Open | None = None
    link: GroundLink | None = None
    requires: Condition = ()
    operator: Operator | None = None


def refinements(grounder: Grounder, moves: Sequence[tuple[Move, list[Open]]]) -> list[Refinement]:
    """The refinements for some moves, each given with what it opened. The first opens the goal."""
    writer, found = _Writer(grounder, [move for move, _ in moves]), list[Refinement]()
    for move, opened in grounder.budget.checked(moves):
        refinement = writer.refinement(move, opened)
        # A search never sees facts that cannot change, but whoever monitors the plan needs them.
        fixed = writer.fixed_needs(move.step) if move.operator or not found else []
        flaws = [OpenCondition(literal, move.step) for literal in fixed]
        found.append(refinement._replace(opens=(*refinement.opens, *flaws)))
        for flaw, literal in zip(flaws, fixed, strict=True):
            found.append(Refinement("existing step", flaw, link=Link(START, literal, move.step)))
    return found


class _Writer:
    def __init__(self, grounder: Grounder, moves: list[Move]) -> None:
        self.grounder, self.problem, self.goals = grounder, grounder.problem, grounder.goals
        self.operators = {move.step: move.operator for move in moves if move.operator}
        self.met: defaultdict[int, dict[Literal, None]] = defaultdict(dict)  # each step's needs
        self.given: defaultdict[int, list[Literal]] = defaultdict(list)  # and its effects in use
        for move in moves:
            if move.flaw and move.flaw[0] not in self.goals.choices:
                literal = self.goals.as_literal(move.flaw[0])
                self.met[move.flaw[1]][literal] = None
                if move.link:
                    self.given[move.step].append(literal)

    def refinement(self, move: Move, opened: list[Open]) -> Refinement:
        goals = self.goals
        opens = tuple(OpenCondition(goals.formula(goal), step) for goal, step in opened)
        step = self._step(move.operator, move.step) if move.operator else None
        flaw = move.flaw and OpenCondition(goals.formula(move.flaw[0]), move.flaw[1])
        if move.kind == "expansion" and not flaw:
            flaw = OpenCondition(self.problem.goal, FINISH)
        if move.link is None:
            return Refinement(move.kind, flaw, step, opens=opens)
        producer, goal, consumer = move.link
        if move.kind == "ordering":
            return Refinement("ordering", ordering=(producer, consumer))
        link = Link(producer, goals.as_literal(goal), consumer)
        if flaw:
            return Refinement(move.kind, flaw, step, link, opens=opens)
        when = self.operators[move.step].effects.get(goal ^ 1)
        effect = None if when is None else Effect(link.literal.negated(), goals.formula(*when))
        ordering = {"promotion": (consumer, move.step), "demotion": (move.step, producer)}
        threat = Threat(move.step, link, effect)
        return Refinement(move.kind, threat, ordering=ordering.get(move.kind), opens=opens)

    def fixed_needs(self, step: int) -> list[Literal]:
        """The literals that no action changes, on which a step and the effects in use rely."""
        met = self.met[step]
        if step == FINISH:
            supports = [self._support(self.problem.goal, {}, met)]
        else:
            operator = self.operators[step]
            action = self.problem.domain.actions[operator.name]
            values = action.values(operator.args)
            supports = [self._support(action.precondition, values, met)]
            for literal in self.given[step]:
                causes = _causes(literal, action.effects, values)
                supports.append(_some(self._support(*cause, met) for cause in causes))
        derived = (literal for literal in met if literal.atom[0] in self.problem.domain.rules)
        supports += [self._derivation(literal, met) for literal in derived]
        return list(dict.fromkeys(literal for support in supports for literal in support or ()))

    def _step(self, operator: Operator, place: int) -> Step:
        goals, action = self.goals, self.problem.domain.actions[operator.name]
        precondition = action.precondition.substitute(action.values(operator.args))
        effects = [
            Effect(goals.as_literal(g), goals.formula(*c)) for g, c in operator.effects.items()
        ]
        return Step(place, operator.name, operator.args, precondition, tuple(effects))

    def _support(self, formula: Formula, values: Values, met: Container[Literal]) -> Support:
        """Fixed literals that make a formula true together with those that are met, or None."""
        self.grounder.budget.tick()
        if isinstance(formula, Literal):
            literal, domain = formula.substitute(values), self.problem.domain
            if literal in met:
                return []
            if literal.atom[0] in domain.rules and literal.atom[0] not in domain.chained:
                return self._derivation(literal, met)
            if self.grounder.fixed(literal.atom) != literal.positive:
                return None
            return [] if literal.atom[0] == "=" else [literal]
        if isinstance(formula, And | Or):
            supports = (self._support(part, values, met) for part in formula.parts)
        else:
            cases = self.grounder.cases(formula, values)
            supports = (self._support(formula.body, case, met) for case in cases)
        if not isinstance(formula, And | ForAll):
            return _some(supports)
        found = _every(supports)
        # Under a `forall`, each object that it does not concern would get a link of its own.
        return found and [each for each in found if each.positive or isinstance(formula, And)]

    def _derivation(self, literal: Literal, met: Container[Literal]) -> Support:
        bodies = self.problem.bodies(literal.atom)
        if literal.positive:
            return _some(self._support(body, values, met) for body, values in bodies)
        return _every(self._support(body.negated(), values, met) for body, values in bodies)


def _some(supports: Iterator[Support]) -> Support:
    return next((support for support in supports if support is not None), None)


def _every(supports: Iterator[Support]) -> Support:
    found = []
    for support in supports:
        if support is None:
            return None
        found += support
    return found


def _causes(
    literal: Literal, effects: tuple[Effect, ...], values: Values
) -> Iterator[tuple[Formula, Values]]:
    """The conditions under which an action's effects give a literal."""
    for effect in effects:
        terms = dict(zip(effect.literal.atom, literal.atom, strict=False))
        case = {variable.name: terms.get(variable.name, "") for variable in effect.variables}
        if effect.literal.substitute(values | case) == literal:
            yield effect.when, values | case
