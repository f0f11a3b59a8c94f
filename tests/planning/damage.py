"""Problems with one thing deleted, each with the fact that an explanation should name."""

import re
from dataclasses import replace

from kb_agent.planning.formulas import bracketed, is_variable


def damaged(problem):
    """(what was deleted, the problem without it, a pattern for the fact)"""
    for atom in sorted(problem.init):
        fact = bracketed(*atom)
        yield fact, replace(problem, init=problem.init - {atom}), re.escape(fact)
    for action in problem.domain.actions.values():
        for effect in action.effects:
            rest = action._replace(effects=tuple(e for e in action.effects if e is not effect))
            domain = replace(problem.domain, actions={**problem.domain.actions, action.name: rest})
            terms = (r"[^\s()]+" if is_variable(t) else re.escape(t) for t in effect.literal.atom)
            pattern = rf"\({' '.join(terms)}\)"
            yield f"{effect} of {action.name}", replace(problem, domain=domain), pattern
