"""A ground problem as a state space: each state is one integer, with a bit for each fact."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kb_agent.planning.control.budget import Budget
from kb_agent.planning.ground.goals import Condition, Goal, bits
from kb_agent.planning.ground.grounding import Grounder, Operator
from kb_agent.planning.ground.reachability import Way, ways_of
from kb_agent.planning.partial_plan import Step
from kb_agent.planning.states.axioms import Axioms, Derivations
from kb_agent.planning.states.bit_matrix import BitMatrix, descending, transposed

State = int  # a set of facts
Path = list[int]  # operators, by their numbers
Parents = dict[State, tuple[State, int] | None]  # the state and the operator that led to each


def path_to(state: State, parents: Parents) -> Path:
    """The operators that led from the root to a state."""
    path = []
    while parent := parents[state]:
        state, operator = parent
        path.append(operator)
    return path[::-1]


class StateSpace:
    """The operators and facts that can matter to a goal.

    A fact is a goal of the grounding: an atom, a negated atom that something needs, or a
    disjunction. So every condition is a set of facts. Way number n is the plain effects of operator
    number n. After those ways come the conditional effects, and then the derivations.
    """

    def __init__(self, grounder: Grounder, goal: Condition, budget: Budget) -> None:
        self.grounder, self.budget, self.condition = grounder, budget, goal
        self.derivations = grounder.derivations()
        needed, self.operators = _relevant(grounder.operators, self.derivations, goal, budget)
        self.facts = sorted(filter(self._is_fact, needed), key=self._kinship)
        self.number = {fact: number for number, fact in enumerate(self.facts)}
        self.all_facts, self.goal = (1 << len(self.facts)) - 1, self.set_of(goal)

        scale = math.lcm(*(operator.cost.denominator for operator in self.operators))
        self.costs = [int(operator.cost * scale) for operator in self.operators]

        self.ways = [self._plain(operator) for operator in budget.counted(self.operators)]
        self.owner = list(range(len(self.ways)))  # each way's operator, or -1 for a derivation
        self._conditional: dict[int, tuple[int, int]] = {}  # an operator's first way, and a mask
        for number, operator in enumerate(budget.counted(self.operators)):
            if ways := self._conditional_ways(operator):
                self._conditional[number] = len(self.ways), (1 << len(ways)) - 1
                self.ways += ways
                self.owner += [number] * len(ways)
        for head in filter(self.derivations.__contains__, self.facts):
            self.ways += [Way(body, (head,), None) for body in self.derivations[head]]
        self.owner += [-1] * (len(self.ways) - len(self.owner))

        self.needs = [self.set_of(way.needs) for way in budget.counted(self.ways)]
        self.adds = [self.set_of(way.gives) for way in budget.counted(self.ways)]
        self.deletes = [self.set_of(g ^ 1 for g in way.gives) for way in budget.counted(self.ways)]
        self.all_ways, self.all_operators = (
            (1 << len(self.ways)) - 1,
            (1 << len(self.operators)) - 1,
        )
        self.needing = BitMatrix(self.by_fact(way.needs for way in self.ways), budget)

        self.axioms = Axioms(grounder, self.derivations, self.number, budget)
        atoms, init = grounder.goals.atoms, grounder.problem.init
        stored = (fact for fact in self.facts if fact & ~1 not in self.derivations)
        self.initial = self.axioms(
            self.set_of(f for f in stored if (atoms[f & ~1] in init) != f & 1)
        )

    def set_of(self, goals: Iterable[Goal]) -> State:
        """The facts among some goals."""
        number = self.number
        return bits([number[goal] for goal in goals if goal in number])

    def by_fact(self, rows: Iterable[Iterable[Goal]]) -> list[int]:
        """For each fact, the set of the rows that list it."""
        number = self.number
        listed = [[number[goal] for goal in row if goal in number] for row in rows]
        return transposed(listed, len(self.facts), self.budget)

    def is_goal(self, state: State) -> bool:
        """Whether the goal holds in a state."""
        return state & self.goal == self.goal

    def enabled(self, facts: State) -> int:
        """The set of ways that need only these facts."""
        return self.all_ways ^ self.needing(self.all_facts ^ facts)

    def with_siblings(self, ways: int) -> int:
        """Some ways, and every other way of their operators."""
        if self._conditional:
            for operator in self._conditional.keys() & map(
                self.owner.__getitem__, descending(ways)
            ):
                first, mask = self._conditional[operator]
                ways |= 1 << operator | mask << first
        return ways

    def applicable(self, state: State) -> list[int]:
        """The operators that apply in a state, cheapest first."""
        operators = descending(self.enabled(state) & self.all_operators)
        self.budget.generated += len(operators)
        self.budget.work += len(operators) / 2
        return operators

    def successors(self, state: State) -> list[tuple[int, State]]:
        """Each operator that applies, and the state after it."""
        applicable = self.applicable(state)
        self.budget.work += 3 + len(applicable)
        if self._conditional or self.axioms.derived:
            enabled = self.enabled(state)
            return [(each, self.result(state, each, enabled)) for each in applicable]
        adds, deletes = self.adds, self.deletes
        return [(each, state & ~deletes[each] | adds[each]) for each in applicable]

    def result(self, state: State, operator: int, enabled: int = 0) -> State:
        """The state after an operator that applies. It saves time to pass what is `enabled`."""
        adds, deletes = self.adds[operator], self.deletes[operator]
        self.budget.work += 1
        if operator in self._conditional:
            first, mask = self._conditional[operator]
            for way in descending((enabled or self.enabled(state)) >> first & mask):
                adds, deletes = adds | self.adds[first + way], deletes | self.deletes[first + way]
        return self.axioms(state & ~deletes | adds)

    def attempt(self, state: State, path: Path) -> tuple[Path, State]:
        """The operators of a path that apply when their turn comes, and the state they leave."""
        done, needs = [], self.needs
        for operator in path:
            if state & needs[operator] == needs[operator]:
                done.append(operator)
                state = self.result(state, operator)
        self.budget.work += len(path) / 8
        return done, state

    def path_of(self, steps: Iterable[Step]) -> Path:
        """The operators of some steps, without those that cannot matter."""
        numbers = {(each.name, each.args): number for number, each in enumerate(self.operators)}
        return [numbers[key] for step in steps if (key := (step.name, step.args)) in numbers]

    def cost(self, path: Path) -> int:
        """What a path costs, in a unit that makes every cost a whole number."""
        return sum(map(self.costs.__getitem__, path))

    def trajectory(self, path: Path) -> Iterator[State]:
        """The initial state, and the state after each operator of a path."""
        yield (state := self.initial)
        for operator in path:
            yield (state := self.result(state, operator))

    def _is_fact(self, goal: Goal) -> bool:
        return goal ^ 1 not in self.grounder.goals.choices

    def _kinship(self, goal: Goal) -> tuple[int, tuple[str, ...], Goal]:
        """Facts that sort together often change together, which suits a BitMatrix."""
        return goal & 1, self.grounder.goals.atoms.get(goal & ~1, ()), goal

    def _plain(self, operator: Operator) -> Way:
        gives = tuple(goal for goal, when in operator.effects.items() if not when)
        return Way(operator.precondition, gives, operator)

    def _conditional_ways(self, operator: Operator) -> list[Way]:
        ways = ways_of(operator) if any(operator.effects.values()) else []
        conditional = (way for way in ways if operator.effects[way.gives[0]])
        return [
            w for w in conditional if any(g in self.number or g ^ 1 in self.number for g in w.gives)
        ]


def _relevant(
    operators: list[Operator], derivations: Derivations, wanted: Condition, budget: Budget
) -> tuple[set[Goal], list[Operator]]:
    """The goals that a plan might need, and the operators that give one, costliest first.

    Here `goal ^ 1` stands for the negation of a disjunction too.
    """
    givers, undoers = defaultdict(list), defaultdict(list)
    for operator in budget.counted(operators):
        for goal, when in operator.effects.items():
            givers[goal].append(operator)
            if when:
                undoers[goal ^ 1].append(when)
    needed, news, useful = set(wanted), list(wanted), set()
    while news:
        budget.tick()
        goal, more = news.pop(), set[Goal]()
        for operator in givers[goal]:
            more.update(operator.effects[goal], () if operator in useful else operator.precondition)
            useful.add(operator)
        for body in derivations.get(goal, ()):
            more.update(body)
        if goal ^ 1 in derivations:
            more.add(goal ^ 1)
        for unwanted in (*undoers[goal], *derivations.get(goal ^ 1, ())):
            more.update(unwanted, (each ^ 1 for each in unwanted))
        news += more - needed
        needed |= more
    return needed, sorted(useful, key=lambda each: (-each.cost, each.name, each.args))
