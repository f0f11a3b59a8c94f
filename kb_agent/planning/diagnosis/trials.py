"""Finds what stands in the way of a plan by planning for problems that differ a little.

These are the "excuses" of Göbelbecker and others, "Coming up with Good Excuses", 2010.
"""

from collections.abc import Iterator
from dataclasses import replace

from kb_agent.planning.control.budget import Budget, LimitReached, NoPlan
from kb_agent.planning.diagnosis.wording import change, listed
from kb_agent.planning.formulas import (
    Effect,
    Formula,
    Literal,
    Variable,
    all_of,
    bracketed,
    literals,
)
from kb_agent.planning.ground.grounding import Operator, grounded
from kb_agent.planning.problem import Action, Problem
from kb_agent.planning.states.improvement import without_useless_steps
from kb_agent.planning.states.solving import first_path, state_space

TRIAL = 3000  # states that one trial may expand
MOST_EXCUSES = 3
WISH, WISH_USED = "a wish", Literal(("wish used",))  # no name in PDDL has a space

Kind = tuple[str, bool]  # a predicate, and whether it is wanted true


def conflicting_goals(problem: Problem, goals: list[Formula], budget: Budget) -> list[Formula]:
    """Few of some goals that still have no plan: each is dropped if that is proven of the rest."""
    for goal in reversed(goals):
        rest = [each for each in goals if each != goal]
        try:
            _try(replace(problem, goal=all_of(rest)), budget)
        except NoPlan:
            goals = rest
    return goals


def excuses(problem: Problem, budget: Budget) -> Iterator[str]:
    """A sentence for each fact that would give a plan, if it could be changed once for free."""
    found = 0
    for kind in _suspects(problem):
        try:
            steps = _try(_with_wish(problem, kind), budget) or []
        except NoPlan:
            continue
        for place, step in enumerate(steps):
            if step.name == WISH:
                literal = Literal((kind[0], *step.args), kind[1])
                yield _excuse(problem, literal, steps[:place], is_first=not found)
                found += 1
        if found == MOST_EXCUSES or (found and _is_one_way(problem, kind)):
            return


def _try(problem: Problem, budget: Budget) -> list[Operator] | None:
    """A plan, or None if a short search finds none. Raises NoPlan if it is proven that none is."""
    budget.nodes = budget.expanded + TRIAL
    space, relaxation = state_space(grounded(problem, budget), budget)
    try:
        path = without_useless_steps(space, first_path(space, relaxation, []))
        return [space.operators[number] for number in path]
    except LimitReached:
        budget.check()  # only the trial's own limit may be passed over
        return None


def _suspects(problem: Problem) -> list[Kind]:
    """What conditions ask for, the likeliest first. To wish for a goal would explain nothing."""
    domain = problem.domain
    actions = domain.actions.values()
    asked = [each for action in actions for each in literals(action.precondition)]
    either_way = [effect.when for action in actions for effect in action.effects]
    either_way += [rule.body for rules in domain.rules.values() for rule in rules]
    for literal in literals(all_of(either_way)):
        asked += [literal, literal.negated()]
    wanted = set(map(_kind, literals(problem.goal)))
    kinds = dict.fromkeys(map(_kind, asked))
    stored = domain.predicates.keys() - domain.rules.keys()
    return sorted(
        (kind for kind in kinds if kind[0] in stored and kind not in wanted),
        key=lambda kind: (not _is_one_way(problem, kind), not kind[1]),
    )


def _kind(literal: Literal) -> Kind:
    return literal.atom[0], literal.positive


def _is_one_way(problem: Problem, kind: Kind) -> bool:
    """Whether actions change a predicate, but never in this direction."""
    return kind[0] in problem.domain.fluents and not _givers(problem, kind)


def _givers(problem: Problem, kind: Kind) -> list[str]:
    actions = problem.domain.actions.values()
    return [a.name for a in actions if any(_kind(effect.literal) == kind for effect in a.effects)]


def _with_wish(problem: Problem, kind: Kind) -> Problem:
    """The problem with one more action, which can be done once, and gives any fact of a kind."""
    predicate, positive = kind
    declared = problem.domain.predicates[predicate]
    parameters = tuple(Variable(f"?{n}", each.types) for n, each in enumerate(declared))
    literal = Literal((predicate, *(each.name for each in parameters)), positive)
    wish = Action(WISH, parameters, WISH_USED.negated(), (Effect(literal), Effect(WISH_USED)))
    domain = replace(problem.domain, actions={**problem.domain.actions, WISH: wish})
    return replace(problem, domain=domain)


def _excuse(problem: Problem, literal: Literal, before: list[Operator], is_first: bool) -> str:
    opening = "That changes if" if is_first else "It also changes if"
    givers = _givers(problem, _kind(literal))
    if literal.atom[0] not in problem.domain.fluents:
        verb = "has" if literal.positive else "lacks"
        return f"{opening} :init {verb} {bracketed(*literal.atom)}."
    when = f"after {before[-1]}" if before else "at the start"
    who = f"only {listed(givers)} can" if givers else "no action does"
    return f"{opening} something {change(literal)} {when}, but {who}."
