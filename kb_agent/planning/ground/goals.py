"""Ground conditions as small integers, which the search can keep in sets of bits."""

from collections.abc import Collection, Iterable

from kb_agent.planning.formulas import Atom, Formula, Literal, Or, all_of

# A goal is a ground literal or a disjunction. A literal's opposite is `goal ^ 1`.
Goal = int
Condition = tuple[Goal, ...]  # all of these; so () is true, and None stands for false


def bits(numbers: Iterable[int]) -> int:
    """A set of numbers as the bits of one integer."""
    total = 0
    for number in numbers:
        total |= 1 << number
    return total


def highest_bit(numbers: int) -> int:
    """The set that has only the largest of a set's numbers, or none if it is empty."""
    return 1 << numbers.bit_length() >> 1


def every(conditions: Iterable[Condition | None]) -> Condition | None:
    """The conjunction of some conditions."""
    goals: dict[Goal, None] = {}
    for condition in conditions:
        if condition is None:
            return None
        for goal in condition:
            if goal ^ 1 in goals:
                return None
            goals[goal] = None
    return tuple(goals)


class Goals:
    """Numbers each atom and each disjunction as it is met, and does logic with the numbers."""

    def __init__(self) -> None:
        self.size = 0
        self.atoms: dict[Goal, Atom] = {}
        self.choices: dict[Goal, tuple[Condition, ...]] = {}  # each disjunction's alternatives
        self.numbers: dict[Atom | tuple[Condition, ...], Goal] = {}
        self._negations: dict[Condition, Condition | None] = {}
        self._formulas: dict[Goal, Formula] = {}

    def literal(self, atom: Atom, positive: bool) -> Goal:
        """The number of a ground literal."""
        goal = self.numbers.get(atom)
        if goal is None:
            goal = self._number(atom)
            self.atoms[goal] = atom
        return goal if positive else goal + 1

    def some(self, conditions: Iterable[Condition | None]) -> Condition | None:
        """The disjunction of some conditions."""
        found: set[Condition] = set()
        for condition in conditions:
            if condition == ():
                return ()
            if condition is not None:
                nested = len(condition) == 1 and self.choices.get(condition[0])
                found.update(nested or [tuple(sorted(condition))])
        if len(found) < 2:
            return found.pop() if found else None
        alternatives = tuple(sorted(found))
        if alternatives not in self.numbers:
            self.choices[self._number(alternatives)] = alternatives
        return (self.numbers[alternatives],)

    def negation(self, condition: Condition) -> Condition | None:
        """The opposite of a condition."""
        if condition not in self._negations:
            self._negations[condition] = self.some(
                every(map(self.negation, self.choices[g])) if g in self.choices else (g ^ 1,)
                for g in condition
            )
        return self._negations[condition]

    def given(self, condition: Condition | None, known: Collection[Goal]) -> Condition | None:
        """What is left of a condition when some goals are known to hold."""
        return condition and every(self._goal_given(goal, known) for goal in condition)

    def formula(self, *condition: Goal) -> Formula:
        """The formula that some goals stand for."""
        return all_of(map(self._formula, condition))

    def as_literal(self, goal: Goal) -> Literal:
        """The literal that has a number."""
        return Literal(self.atoms[goal & ~1], not goal & 1)

    def _formula(self, goal: Goal) -> Formula:
        if goal not in self.choices:
            return self.as_literal(goal)
        if goal not in self._formulas:  # a definition may be a part of many others
            self._formulas[goal] = Or(tuple(self.formula(*each) for each in self.choices[goal]))
        return self._formulas[goal]

    def _goal_given(self, goal: Goal, known: Collection[Goal]) -> Condition | None:
        if goal in known:
            return ()
        if goal in self.choices:
            return self.some(self.given(each, known) for each in self.choices[goal])
        return None if goal ^ 1 in known else (goal,)

    def _number(self, meaning: Atom | tuple[Condition, ...]) -> Goal:
        self.numbers[meaning] = self.size
        self.size += 2
        return self.size - 2
