"""The FF heuristic (Hoffmann and Nebel, 2001): a plan that would work if nothing were deleted."""

from typing import NamedTuple

from kb_agent.planning.states.bit_matrix import BitMatrix
from kb_agent.planning.states.space import State, StateSpace

COMPARED = 4  # achievers of a fact among which the easiest is chosen


class RelaxedPlan(NamedTuple):
    """What would reach the goal if nothing were deleted."""

    operators: set[int]  # their number is the heuristic, and those that apply now are preferred
    facts: State  # those that it must make true on the way


class Relaxation:
    """Builds a relaxed planning graph a whole layer at a time, and reads a plan from it."""

    def __init__(self, space: StateSpace) -> None:
        self.space = space
        self.giving = BitMatrix(space.adds, space.budget)
        self.achievers = space.by_fact(way.gives for way in space.ways)
        self.free = space.axioms.negated  # what makes a derived atom false is not worked out

    def graph(self, state: State, wanted: State) -> tuple[list[State], list[int]]:
        """The facts and the ways of each layer, until some facts are there or no more can be."""
        enabled, giving = self.space.enabled, self.giving
        facts, ways = [reached := state | self.free], []
        while reached & wanted != wanted:
            ways.append(enabled(reached))
            reached |= giving(ways[-1])
            if reached == facts[-1]:
                break
            facts.append(reached)
        return facts, ways

    def plan(self, state: State) -> RelaxedPlan | None:
        """A relaxed plan from a state, or None if even that is impossible: a dead end."""
        space = self.space
        facts, ways = self.graph(state, space.goal)
        if not space.is_goal(facts[-1]):
            return None
        needs, adds, owner, achievers = space.needs, space.adds, space.owner, self.achievers
        operators, wanted = set(), space.goal
        for layer in reversed(range(len(ways))):
            todo = wanted & facts[layer + 1] & ~facts[layer]
            while todo:
                options = achievers[todo.bit_length() - 1] & ways[layer]
                way = options.bit_length() - 1
                if options := options ^ 1 << way:
                    way = self._easiest(way, options, ~(wanted | state))
                operators.add(owner[way])
                wanted |= needs[way]
                todo &= ~adds[way]
        operators.discard(-1)
        space.budget.work += len(operators) * (2 + 4 * space.needing.union_work)
        return RelaxedPlan(operators, wanted & ~state)

    def _easiest(self, best: int, others: int, unplanned: State) -> int:
        """Of a few ways, the one that needs the fewest facts that are not planned for anyway."""
        needs = self.space.needs
        least = (needs[best] & unplanned).bit_count()
        for _ in range(COMPARED - 1):
            if not (least and others):
                break
            way = others.bit_length() - 1
            others ^= 1 << way
            if (count := (needs[way] & unplanned).bit_count()) < least:
                best, least = way, count
        return best
