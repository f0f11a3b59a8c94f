"""Which of the earlier steps an agent must be lent."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kb_agent.checks.ex4 import answers, odds, plans
from kb_agent.checks.exam import Exam, namespace_of
from kb_agent.checks.wording import CheckFailed


def stand_ins_for(new_agent: object) -> dict[str, Any]:
    """Right versions of those that fail their own tests.

    One that passes is never replaced, as that could change a score by the luck of a tie.
    """
    names, needed = namespace_of(new_agent) or {}, dict[str, Any]()
    tests: dict[str, Callable[[Exam, Any], None]] = {
        "safe_plan": partial(plans.insist_on_table, careful=names.get("Careful", new_agent)),
        "pit_probabilities": odds.insist_on_probabilities,
        "step_value": odds.insist_on_values,
    }
    for name, test in tests.items():
        try:
            test(Exam(name), names.get(name))
        except CheckFailed:
            needed |= {name: getattr(answers, name)} if name in names else {}
    return needed
