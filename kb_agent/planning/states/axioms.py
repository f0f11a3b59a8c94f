"""Works out the facts of a state that follow from its others: disjunctions and derived atoms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from kb_agent.planning.control.budget import Budget
from kb_agent.planning.ground.goals import Condition, Goal, bits
from kb_agent.planning.ground.grounding import Grounder
from kb_agent.planning.states.bit_matrix import BitMatrix, transposed

Derivations = Mapping[Goal, tuple[Condition, ...]]  # a goal holds if one of its conditions does


class Axioms:
    """Forward chaining in strata: a derived atom is known to be false once its stratum is done."""

    def __init__(
        self, grounder: Grounder, derivations: Derivations, number: dict[Goal, int], budget: Budget
    ) -> None:
        self.derivations, self.number, self.choices = derivations, number, grounder.goals.choices
        self.budget = budget
        atoms, depends_on = grounder.goals.atoms, grounder.problem.domain.depends_on
        # With itself, a predicate depends on all that a lower one does, and on more.
        sizes = {name: len(others) + (name not in others) for name, others in depends_on.items()}

        @cache
        def stratum(goal: Goal) -> int:
            if goal & ~1 not in derivations:
                return 0
            if goal & ~1 not in atoms:
                return max(stratum(each) for body in derivations[goal] for each in body)
            predicate = atoms[goal & ~1][0]
            return sizes[predicate] + (goal & 1)

        rules = [(head, body) for head in number for body in derivations.get(head, ())]
        negations = [goal for goal in number if goal ^ 1 in derivations]
        self.negated = bits(number[goal] for goal in negations)
        self.derived = self.negated | bits(number[goal] for goal in number if goal in derivations)
        self.all_facts = (1 << len(number)) - 1
        self._explained = -1, list[int]()  # the last state that was asked about, and its stages
        if not self.derived:
            return
        bodies = [[number[goal] for goal in body] for _, body in rules]
        self.needing = BitMatrix(transposed(bodies, len(number), budget), budget)
        self.heads = BitMatrix([1 << number[head] for head, _ in rules], budget)
        opposites = [
            1 << number[g ^ 1] if g in derivations and g ^ 1 in number else 0 for g in number
        ]
        self.opposites = BitMatrix(opposites, budget)
        strata: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0])
        for place, (head, _) in enumerate(rules):
            strata[stratum(head)][0] |= 1 << place
        for goal in negations:
            strata[stratum(goal ^ 1)][1] |= 1 << number[goal]
        self.strata = [strata[level] for level in sorted(strata)]  # its rules, and its negations

    def __call__(self, state: int) -> int:
        """A state with its derived facts brought up to date."""
        if self.derived:
            *_, state = self.stages(state)
        return state

    def stages(self, state: int) -> Iterator[int]:
        """The facts known after each round of chaining. Each follows from the stage before it."""
        yield (state := state & ~self.derived)
        for waiting, negations in self.budget.counted(self.strata):
            while fired := waiting & ~self.needing(self.all_facts ^ state):
                waiting ^= fired
                yield (state := state | self.heads(fired))
            if negations:
                yield (state := state | negations & ~self.opposites(state))

    def reasons(self, goal: Goal, state: int) -> Condition:
        """Literals of a state that make a derived fact true. None of them rests on that fact."""
        if goal & 1:
            bodies = self.derivations[goal ^ 1]
            return tuple(each for body in bodies for each in self.reasons_against(body, state))
        if self._explained[0] != state:
            self._explained = state, list(self.stages(state))
        before = next(s for s in reversed(self._explained[1]) if not s >> self.number[goal] & 1)
        body = next(
            b for b in self.derivations[goal] if all(before >> self.number[g] & 1 for g in b)
        )
        parts = (self.reasons(each, state) if each in self.choices else (each,) for each in body)
        return tuple(literal for part in parts for literal in part)

    def reasons_against(self, condition: Condition, state: int) -> Condition:
        """Literals of a state that make a condition false."""
        failed = [goal for goal in condition if not state >> self.number[goal] & 1]
        simplest = min(failed, key=lambda goal: goal & ~1 in self.derivations)
        return self.reasons(simplest ^ 1, state) if simplest in self.choices else (simplest ^ 1,)
