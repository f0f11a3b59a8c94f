"""Which conditions might ever hold. What it rules out is proven impossible; the rest may be too."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations_with_replacement

from kb_agent.planning.control.budget import Budget
from kb_agent.planning.formulas import Literal
from kb_agent.planning.ground.goals import Goal, bits
from kb_agent.planning.ground.grounding import grounded
from kb_agent.planning.ground.mutexes import companions
from kb_agent.planning.ground.reachability import NEVER, Way, additive_costs, ways_of
from kb_agent.planning.problem import Problem
from kb_agent.planning.validation import Model


class Reach(Model):
    """A model in which a literal `holds` if it could be reached, were nothing ever undone."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        super().__init__(problem.init, problem)
        self.budget, self.grounder = budget, grounded(problem, budget)
        self.goals = goals = self.grounder.goals
        operators = budget.counted(self.grounder.operators)
        ways = [way for operator in operators for way in ways_of(operator)]
        rules = [
            Way(body, (head,), None)
            for head, bodies in self.grounder.derivations().items()
            for body in bodies
        ]
        self._initial = [goals.literal(atom, atom in problem.init) for atom in goals.atoms.values()]
        self._costs = additive_costs(ways + rules, goals, self._initial, budget)
        self.ways = [way for way in budget.counted(ways) if self.allows(way.needs)]
        self._given = {goals.as_literal(goal) for way in self.ways for goal in way.gives}
        self._may_be_false: dict[Literal, bool] = {}

    def allows(self, condition: Iterable[Goal]) -> bool:
        """Whether each part of an operator's condition can be reached."""
        return all(self._costs[goal] < NEVER for goal in condition)

    def clash(self, condition: Iterable[Goal]) -> list[Literal]:
        """A literal of a condition that never holds, or two that never hold together, or none."""
        together = self._companions
        pairs = combinations_with_replacement([g for g in condition if g in together], 2)
        clashes = [{a, b} for a, b in self.budget.counted(pairs) if not together[a] >> b & 1]
        return sorted(map(self.goals.as_literal, min(clashes, key=len, default=())))

    @cached_property
    def _companions(self) -> dict[Goal, int]:
        rules = self.problem.domain.rules
        stored = [goal for goal in self._initial if self.goals.atoms[goal & ~1][0] not in rules]
        literals = {*stored, *(goal ^ 1 for goal in stored)}
        return companions(self.ways, literals, bits(stored), self.budget)

    def _test(self, literal: Literal) -> bool:
        self.budget.tick()
        domain, predicate = self.problem.domain, literal.atom[0]
        if predicate not in domain.rules:
            return literal.holds(self.state) or literal in self._given
        if literal.positive:
            return super()._test(literal)
        if literal not in self._may_be_false:
            opposite = self.problem.definition(literal.atom).negated()
            self._may_be_false[literal] = predicate in domain.chained or self.holds(opposite)
        return self._may_be_false[literal]
