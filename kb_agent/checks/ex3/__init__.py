"""The checks of ex3: planning, and acting in a world that changes."""

from kb_agent.checks.ex3.actions import check_wind, winch_problem
from kb_agent.checks.ex3.monitoring import Rivers, check_broken_links, check_escape
from kb_agent.checks.ex3.searching import check_best_first, check_bounded, draw_roads
from kb_agent.checks.ex3.strategy import check_next_bridge
from kb_agent.checks.ex3.threats import (
    check_precedes,
    check_resolutions,
    check_threats,
    draw_partial_plan,
)
from kb_agent.checks.integrity import seal

__all__ = [
    "Rivers",
    "check_best_first",
    "check_bounded",
    "check_broken_links",
    "check_escape",
    "check_next_bridge",
    "check_precedes",
    "check_resolutions",
    "check_threats",
    "check_wind",
    "draw_partial_plan",
    "draw_roads",
    "winch_problem",
]

seal()
