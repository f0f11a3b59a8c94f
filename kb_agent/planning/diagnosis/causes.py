"""Follows a condition that cannot be reached down to the fact that is missing.

Working backward from the condition, it finds each literal's causes: the steps that would give it,
with what they lack. A literal's fixes are the literals of which any one, if it held at the start,
would bring it within reach. The blame goes to a fix that has no deeper fix of its own.
"""

import math
from collections import defaultdict, deque
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from kb_agent.planning.diagnosis.regression import Cause, Regression, distance, repeats
from kb_agent.planning.diagnosis.wording import in_a_circle, never_given
from kb_agent.planning.formulas import (
    And,
    Atom,
    Formula,
    Literal,
    Or,
    conjuncts,
    literals,
)
from kb_agent.planning.orderings import members

Fixes = int  # a set of literals, by their places in the order in which they were met


class Trail(NamedTuple):
    """Why a condition cannot be reached."""

    path: list[tuple[Literal, Cause]]  # from one of its literals down
    blamed: Literal
    ending: str  # a sentence on what is missing at the bottom
    alternatives: list[Literal]  # other literals, of which any would do as well


class Causes:
    """The graph of causes under some ground conditions."""

    def __init__(self, regression: Regression) -> None:
        self.regression = regression
        self.problem, self.budget = regression.problem, regression.budget
        self.causes: dict[Literal, list[Cause]] = {}
        self.fixes: dict[Literal, Fixes] = {}
        self._initial = defaultdict[str, list[Atom]](list)  # by predicate
        for atom in self.problem.init:
            self._initial[atom[0]].append(atom)

    def trail(self, lacks: Formula) -> Trail:
        """The way from an unmet condition down to what is missing."""
        path: list[tuple[Literal, Cause]] = []
        while True:
            self._explore(lacks)
            while not self._fixes(lacks):  # more than one thing is missing, so follow the first
                assert isinstance(lacks, And | Or)
                lacks = lacks.parts[0]
            root, *others = self._roots(self._fixes(lacks))
            path += self._path(lacks, root)
            if root in self.regression.unpriced:
                return Trail(path, root, f"{self.regression.unpriced[root]}.", [])
            cause = self._nearest_cause(root)
            if cause is None:
                return Trail(path, root, never_given(root, self.problem), self._stored(others))
            is_circle = (root, cause) in path or self._is_fixed_by(cause.lacks, root)
            path.append((root, cause))
            if is_circle:
                circle = self._sensible(self.fixes[root])
                others = [other for other in others if other not in circle]
                return Trail(path, root, in_a_circle(self._stored(circle)), self._stored(others))
            lacks = cause.lacks

    # The graph

    def _explore(self, lacks: Formula) -> None:
        """Find the causes of all that a condition lacks, breadth first, and then the fixes."""
        agenda = deque(literals(lacks))
        while agenda:
            literal = agenda.popleft()
            if literal not in self.causes:
                self.fixes[literal] = 1 << len(self.fixes)
                # One fix cannot supply two facts that nothing gives.
                self.causes[literal] = sorted(
                    self.regression.causes(literal, most_hopeless=1), key=distance
                )
                agenda += [each for c in self.causes[literal] for each in literals(c.lacks)]
        before = None
        while before != self.fixes:
            before = dict(self.fixes)
            for literal, causes in reversed(self.causes.items()):
                for cause in self.budget.counted(causes):
                    self.fixes[literal] |= self._fixes(cause.lacks)

    def _fixes(self, lacks: Formula) -> Fixes:
        if isinstance(lacks, Literal):
            return self.fixes.get(lacks, 0)
        assert isinstance(lacks, And | Or)
        parts = map(self._fixes, lacks.parts)
        return reduce(and_, parts) if isinstance(lacks, And) else reduce(or_, parts, 0)

    # The blame

    def _literals(self, fixes: Fixes) -> list[Literal]:
        met = list(self.fixes)
        return [met[place] for place in members(fixes)]

    def _is_fixed_by(self, lacks: Formula, fix: Literal) -> bool:
        """Whether a literal is a fix of a condition. If it is, so are all of its own fixes."""
        return self.fixes[fix] & ~self._fixes(lacks) == 0

    def _roots(self, fixes: Fixes) -> list[Literal]:
        """The deepest of some fixes, the likeliest first. Far-fetched ones are a last resort."""
        found = self._sensible(fixes)
        eligible = set(found)
        roots = []
        for fix in self.budget.counted(found):
            deeper = eligible.intersection(self._literals(self.fixes[fix]))
            if all(self._is_fixed_by(each, fix) for each in deeper):
                roots.append(fix)
        return sorted(self.budget.counted(roots), key=self._unlikeliness)

    def _sensible(self, fixes: Fixes) -> list[Literal]:
        found = self._literals(fixes)
        return [fix for fix in found if not self._is_far_fetched(fix)] or found

    def _is_far_fetched(self, literal: Literal) -> bool:
        """Whether it is such as (on a a), or comes only from steps that are too hopeless."""
        if repeats(literal):
            return True
        return not self.causes[literal] and any(self.regression.causes(literal, math.inf))

    def _unlikeliness(self, root: Literal) -> tuple[bool, ...]:
        """A key that puts first the roots that look most like something forgotten."""
        facts = self._initial[root.atom[0]]
        subjects = {fact[:-1] for fact in facts}
        # Where :init gives each parcel one place, a second place for one is hardly what is missing.
        is_second = len(subjects) == len(facts) > 1 and root.atom[:-1] in subjects
        has_causes = bool(self.causes[root])
        return (
            root not in self.regression.unpriced,
            not root.positive,
            is_second,
            has_causes,
            bool(facts),
        )

    def _path(self, lacks: Formula, root: Literal) -> list[tuple[Literal, Cause]]:
        """A shortest way from a condition down to a fix of it."""
        above: dict[Literal, tuple[Literal, Cause] | None] = dict.fromkeys(literals(lacks))
        agenda = deque(above)
        while root not in above:
            literal = agenda.popleft()
            for cause in self.budget.counted(self.causes[literal]):
                if self._is_fixed_by(cause.lacks, root):
                    news = [each for each in literals(cause.lacks) if each not in above]
                    above |= dict.fromkeys(news, (literal, cause))
                    agenda += news
        path, literal = [], root
        while link := above[literal]:
            path.append(link)
            literal = link[0]
        return path[::-1]

    def _nearest_cause(self, literal: Literal) -> Cause | None:
        """The cause that lacks least: one that leads back to the literal by others, if any does."""
        causes = self.causes[literal] or list(self.regression.causes(literal, math.inf))
        indirect = [cause for cause in causes if literal not in conjuncts(cause.lacks)]
        circular = [cause for cause in indirect if self._is_fixed_by(cause.lacks, literal)]
        return min(circular or indirect or causes, key=distance, default=None)

    def _stored(self, some: list[Literal]) -> list[Literal]:
        """Those that :init could give, since they are not derived."""
        return [literal for literal in some if literal.atom[0] not in self.problem.domain.rules]
