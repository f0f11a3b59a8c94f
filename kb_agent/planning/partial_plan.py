"""Partial plans, and the refinements that lead from one to the next. Every search answers with one.

A partial plan is Weld's tuple of actions, orderings, links and bindings, together with the agenda
that his POP algorithm passes beside it. `PartialPlan.empty` is his null plan.

>>> from kb_agent.planning import example, plan
>>> PartialPlan.empty(example("breakfast"))
<partial plan: 0 steps, 0 links, 1 open>
>>> len(list(plan(example("breakfast")).plan.linearizations()))
20
"""

from __future__ import annotations

import random
import typing
from bisect import insort
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from kb_agent.planning.bindings import Bindings, Range
from kb_agent.planning.formulas import (
    TRUE,
    Effect,
    Formula,
    Literal,
    State,
    Substitution,
    Term,
    bracketed,
)
from kb_agent.planning.orderings import FINISH, START, Orderings
from kb_agent.planning.problem import Problem

MOST_SHOWN = 300  # steps; a notebook shows a longer plan as text, since its graph is slow to draw


class Step(NamedTuple):
    """One use of an action. Its `id` is its place among the plan's steps."""

    id: int
    name: str
    args: tuple[Term, ...] = ()
    precondition: Formula = TRUE
    effects: tuple[Effect, ...] = ()

    def __str__(self) -> str:
        return self.name if self.id in (START, FINISH) else bracketed(self.name, *self.args)

    def __repr__(self) -> str:
        return f"<step {self.id} {self}>"

    def substitute(self, values: Substitution) -> Step:
        """This step with values in place of variables."""
        args = tuple(values.get(arg, arg) for arg in self.args)
        effects = tuple(effect.substitute(values) for effect in self.effects)
        return Step(self.id, self.name, args, self.precondition.substitute(values), effects)


class Link(NamedTuple):
    """A causal link: the producer makes a literal true, and it stays so until the consumer."""

    producer: int
    literal: Literal
    consumer: int

    def substitute(self, values: Substitution) -> Link:
        """This link with values in place of variables."""
        return Link(self.producer, self.literal.substitute(values), self.consumer)


class OpenCondition(NamedTuple):
    """A flaw: something must hold just before a step, and nothing yet sees to it."""

    condition: Formula
    step: int


class Threat(NamedTuple):
    """A flaw: a step may come within a link, and has an effect that may undo it.

    `effect` is None for a step that needs or gives something that cannot hold with the literal.
    """

    step: int
    link: Link
    effect: Effect | None = None

    def substitute(self, values: Substitution) -> Threat:
        """This threat with values in place of variables."""
        effect = self.effect and self.effect.substitute(values)
        return Threat(self.step, self.link.substitute(values), effect)


Kind = typing.Literal[
    "new step",  # these two close an open literal with a link
    "existing step",
    "expansion",  # these two take an open formula apart
    "choice",
    "promotion",  # these four resolve a threat
    "demotion",
    "separation",
    "confrontation",
    "binding",  # gives objects to variables
    "ordering",  # keeps an ordering of the plan that the search started from
]


class Refinement(NamedTuple):
    """One move in the space of plans: the flaw that it repairs, and all that it adds."""

    kind: Kind
    flaw: OpenCondition | Threat | None = None
    step: Step | None = None
    link: Link | None = None  # which also orders its producer before its consumer
    ordering: tuple[int, int] | None = None
    variables: tuple[Range, ...] = ()
    constraints: tuple[Literal, ...] = ()  # equalities and inequalities
    opens: tuple[OpenCondition, ...] = ()


class PartialPlan(NamedTuple):
    """Steps, orderings, causal links, bindings, and an agenda of open conditions."""

    problem: Problem
    steps: tuple[Step, ...]
    orderings: Orderings
    links: tuple[Link, ...]
    bindings: Bindings
    agenda: tuple[OpenCondition, ...]
    confronted: tuple[Threat, ...] = ()  # threats whose effect is planned not to fire

    def __repr__(self) -> str:
        counts = f"{len(self.steps) - 2} steps, {len(self.links)} links, {len(self.agenda)} open"
        return f"<partial plan: {counts}>"

    def _repr_svg_(self) -> str | None:
        from kb_agent.planning.display.picture import draw_plan  # which imports this module

        return draw_plan(self).svg if len(self.steps) - 2 <= MOST_SHOWN else None

    @classmethod
    def empty(cls, problem: Problem) -> PartialPlan:
        """The null plan: Start gives the initial state, and Finish needs the goal."""
        facts = tuple(Effect(Literal(atom)) for atom in sorted(problem.init))
        steps = Step(START, "Start", effects=facts), Step(FINISH, "Finish", (), problem.goal)
        agenda = (OpenCondition(problem.goal, FINISH),)
        return cls(problem, steps, Orderings.empty(), (), Bindings(), agenda)

    def refine(self, change: Refinement) -> PartialPlan | None:
        """The plan after a refinement, or None if its orderings or bindings would conflict."""
        problem, steps, orderings, links, bindings, agenda, confronted = self
        if change.variables or change.constraints:
            extended = bindings.extended(change.constraints, change.variables)
            if extended is None:
                return None
            bindings = extended
        if change.step:
            steps, orderings = (*steps, change.step), orderings.with_step()
        if change.link:
            links = (*links, change.link)
        for pair in (change.link and (change.link.producer, change.link.consumer), change.ordering):
            if pair:
                if not orderings.allows(*pair):
                    return None
                orderings = orderings.with_order(*pair)
        if isinstance(change.flaw, OpenCondition):
            place = agenda.index(change.flaw)
            agenda = agenda[:place] + agenda[place + 1 :]
        elif change.flaw and change.kind == "confrontation":
            confronted = (*confronted, change.flaw)
        agenda += change.opens
        return PartialPlan(problem, steps, orderings, links, bindings, agenda, confronted)

    def bound(self) -> PartialPlan:
        """The same plan, with each bound variable written as its value."""
        values = self.bindings.values
        if not values:
            return self
        return self._replace(
            steps=tuple(step.substitute(values) for step in self.steps),
            links=tuple(link.substitute(values) for link in self.links),
            agenda=tuple(OpenCondition(c.substitute(values), step) for c, step in self.agenda),
            confronted=tuple(threat.substitute(values) for threat in self.confronted),
        )

    def linearization(self, rng: random.Random | None = None) -> list[Step]:
        """The steps, without Start and Finish, in an allowed order: a random one, given `rng`."""
        order, done, step, ready = list[Step](), 1 << START, START, list[int]()
        while True:
            for following in self.orderings.next_after(step):
                if self.orderings.earlier[following] & ~done == 1 << following:
                    insort(ready, following)
            if ready == [FINISH]:
                return order
            ready.remove(step := rng.choice(ready) if rng else ready[0])
            order.append(self.steps[step])
            done |= 1 << step

    def linearizations(self) -> Iterator[list[Step]]:
        """Every allowed order of the steps. There may be very many."""
        stack: list[tuple[list[Step], int]] = [([], 1 << START)]
        while stack:
            order, done = stack.pop()
            for step in reversed(self.orderings.ready(done)):
                if step == FINISH:
                    yield order
                else:
                    stack.append(([*order, self.steps[step]], done | 1 << step))

    def broken_links(self, state: State, done: Collection[int] = ()) -> list[Link]:
        """The links that should hold now that the steps `done` are carried out, but do not."""
        past = {START, *done}
        current = (link for link in self.links if link.producer in past)
        return [k for k in current if k.consumer not in past and not k.literal.holds(state)]

    def without(self, done: Collection[int]) -> PartialPlan:
        """What is left after the steps `done`, to search on from. Start now gives what they did."""
        kept = [step for step in self.steps if step.id in (START, FINISH) or step.id not in done]
        ids = {step.id: place for place, step in enumerate(kept)}
        orderings = Orderings.empty()
        for _ in kept[2:]:
            orderings = orderings.with_step()
        for a in ids:
            for b in ids:
                if self.orderings.before(a, b):
                    orderings = orderings.with_order(ids[a], ids[b])

        def moved(link: Link) -> Link:
            return Link(ids.get(link.producer, START), link.literal, ids[link.consumer])

        return self._replace(
            steps=tuple(step._replace(id=ids[step.id]) for step in kept),
            orderings=orderings,
            links=tuple(moved(link) for link in self.links if link.consumer in ids),
            agenda=tuple(OpenCondition(c, ids[step]) for c, step in self.agenda if step in ids),
            confronted=tuple(
                Threat(ids[step], moved(link), effect)
                for step, link, effect in self.confronted
                if step in ids and link.consumer in ids
            ),
        )


def history(problem: Problem, refinements: Iterable[Refinement]) -> Iterator[PartialPlan]:
    """The empty plan, and the plan after each refinement. Raises ValueError if one does not fit."""
    plan = PartialPlan.empty(problem)
    yield plan
    for number, refinement in enumerate(refinements, 1):
        flaw = refinement.flaw
        if isinstance(flaw, OpenCondition) and flaw not in plan.agenda:
            raise ValueError(f"refinement {number} closes a condition that is not open")
        if isinstance(flaw, Threat) and flaw.link not in plan.links:
            raise ValueError(f"refinement {number} protects a link that is not in the plan")
        refined = plan.refine(refinement)
        if refined is None:
            raise ValueError(f"refinement {number} conflicts with the plan so far")
        yield (plan := refined)


def replay(problem: Problem, refinements: Iterable[Refinement]) -> PartialPlan:
    """The plan that some refinements make of the empty plan."""
    (last,) = deque(history(problem, refinements), maxlen=1)
    return last.bound()
