"""The phrases that explanations share."""

from collections.abc import Sequence

from kb_agent.planning.formulas import And, Formula, Literal, Or, bracketed
from kb_agent.planning.problem import Problem

MOST_LISTED = 10


def listed(things: Sequence[object], word: str = "and") -> str:
    """Such as "a, b and c". A long list ends with the number that are left out."""
    names = [str(thing) for thing in things[:MOST_LISTED]]
    if len(things) > MOST_LISTED:
        names[-1] = f"{len(things) - MOST_LISTED + 1:,} more"
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else names[0]


def said(formula: Formula) -> str:
    """A condition, with its outermost "and" or "or" in words."""
    if isinstance(formula, And | Or) and formula.parts:
        return listed(formula.parts, "and" if isinstance(formula, And) else "or")
    return str(formula)


def change(literal: Literal) -> str:
    """What an action does that gives a literal: "adds (at a)" or "deletes (at a)"."""
    return f"{'adds' if literal.positive else 'deletes'} {bracketed(*literal.atom)}"


def never_together(goals: Sequence[Formula]) -> str:
    """The verdict on one goal that never holds, or on several that never hold at once."""
    if len(goals) == 1:
        return f"nothing can make {said(goals[0])} true."
    return f"{listed(goals)} can never {'be' if len(goals) == 2 else 'all be'} true together."


def in_a_circle(circle: Sequence[Literal]) -> str:
    """The sentence for literals of which each can be had only after another of them."""
    if not circle:
        return "That definition leads in a circle."
    return f"That leads in a circle, and :init does not give {listed(circle, 'or')}."


def never_given(literal: Literal, problem: Problem) -> str:
    """The sentence for a literal that is false at the start, and that nothing gives."""
    predicate, *args = literal.atom
    if predicate in problem.domain.rules:
        return f"By its definition, {literal} is never true."
    if not literal.positive:
        return f"No action {change(literal)}, and :init has it."
    swapped = (a for a in problem.init if a[0] == predicate and sorted(a[1:]) == sorted(args))
    near_miss = min(swapped, default=None)
    hint = f", though it has {bracketed(*near_miss)}" if near_miss else ""
    return f"No action {change(literal)}, and :init lacks it{hint}."
