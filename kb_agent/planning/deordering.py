"""Deordering: from a sequence of steps to a partial-order plan with causal links.

This is explanation-based generalization (Kambhampati and Kedar, 1994). It makes UCPOP's
refinements, but never has to search, because the sequence shows a choice that works. Each condition
is linked to the step that last made it true. A threat stays on the side of the link where it
already is, and one within the link did not fire, so it is confronted.

>>> from kb_agent.planning import example, plan
>>> found = plan(example("breakfast"), search="forward").plan
>>> len(list(found.linearizations()))
20
"""

from collections import defaultdict, deque
from collections.abc import Iterable

from kb_agent.planning.ground.goals import Goal
from kb_agent.planning.ground.to_partial_plan import GroundLink, Move, Open, refinements
from kb_agent.planning.orderings import FINISH, START, Orderings, members
from kb_agent.planning.partial_plan import Refinement
from kb_agent.planning.states.space import Path, StateSpace

FIRST = 2  # the place of a plan's first step, after Start and Finish


def deorder(space: StateSpace, path: Path) -> list[Refinement]:
    """The refinements that lead from the empty plan to one that allows a path's order."""
    return refinements(space.grounder, _Deordering(space, path).moves)


class _Deordering:
    def __init__(self, space: StateSpace, path: Path) -> None:
        self.space, self.end = space, FIRST + len(path)
        self.operators = {step: space.operators[n] for step, n in enumerate(path, FIRST)}
        states = space.budget.counted(space.trajectory(path))
        self.before = dict(enumerate(states, FIRST))  # the state before each step
        self.before[FINISH] = self.before[self.end]
        self.givers = defaultdict[Goal, int](int)  # the set of steps that may give each literal
        for step, operator in self.operators.items():
            for literal in operator.effects:
                self.givers[literal] |= 1 << step

        self.moves: list[tuple[Move, list[Open]]] = []
        self.orderings, self.agenda, self.needed = Orderings.empty(), deque[Open](), set[Open]()
        self.links: list[GroundLink] = []
        self.make(Move("expansion", FINISH, requires=space.condition))
        goals, self.agenda = self.agenda, deque()
        for step, operator in self.operators.items():
            self.orderings = self.orderings.with_step()
            self.make(Move("new step", step, None, None, operator.precondition, operator))
            self.close_agenda()
        self.agenda = goals
        self.close_agenda()
        for link in space.budget.checked(self.links):
            self.order_threats(link)

    def make(self, move: Move) -> None:
        """Record a move, and put what it requires on the agenda."""
        self.space.budget.check()
        flaws: Iterable[Open] = dict.fromkeys((goal, move.step) for goal in move.requires)
        opened = [flaw for flaw in flaws if flaw not in self.needed]
        self.needed.update(opened)
        self.agenda += opened
        self.moves.append((move, opened))

    def close_agenda(self) -> None:
        """Link each open literal. A disjunction or a derived atom needs whatever made it true."""
        space = self.space
        while self.agenda:
            goal, step = flaw = self.agenda.popleft()
            if goal & ~1 not in space.derivations:
                self.link(goal, step)
            else:
                is_choice = goal in space.grounder.goals.choices
                reasons = space.axioms.reasons(goal, self.before[step])
                self.make(Move("choice" if is_choice else "expansion", step, flaw, None, reasons))

    def link(self, literal: Goal, consumer: int) -> None:
        """Link a literal from the step that last made it true, and confront the threats within."""
        space, place = self.space, self.end if consumer == FINISH else consumer
        producer = self.last_to_give(literal, before=place)
        when = self.operators[producer].effects[literal] if producer != START else ()
        self.links.append(link := (producer, literal, consumer))
        self.make(Move("existing step", producer, (literal, consumer), link, when))
        self.orderings = self.orderings.with_order(producer, consumer)
        for step in members(self.givers[literal ^ 1] & (1 << place) - (1 << producer)):
            if step != producer:
                unwanted = self.operators[step].effects[literal ^ 1]
                reasons = space.axioms.reasons_against(unwanted, self.before[step])
                self.make(Move("confrontation", step, None, link, reasons))
            elif literal & 1:  # its add would beat its own delete, but `when` has ruled that out
                self.make(Move("confrontation", step, None, link))

    def last_to_give(self, literal: Goal, before: int) -> int:
        """The last step before some place that changed a literal from false to true, or Start."""
        earlier = self.givers[literal] & (1 << before) - 1
        while earlier:
            step = earlier.bit_length() - 1
            if not self.before[step] >> self.space.number[literal] & 1:
                return step
            earlier ^= 1 << step
        return START

    def order_threats(self, link: GroundLink) -> None:
        """Keep out of a link the steps that would undo it, nearest first: the rest may follow."""
        producer, literal, consumer = link
        threats = self.givers[literal ^ 1]
        while loose := threats & (1 << producer) - 1 & ~self.orderings.earlier[producer]:
            step = loose.bit_length() - 1
            self.make(Move("demotion", step, None, link))
            self.orderings = self.orderings.with_order(step, producer)
        threats = 0 if consumer == FINISH else threats >> consumer << consumer
        while loose := threats & ~self.orderings.later[consumer]:
            step = next(members(loose))
            self.make(Move("promotion", step, None, link))
            self.orderings = self.orderings.with_order(consumer, step)
