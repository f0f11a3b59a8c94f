"""ex4: checks for a student's probabilities and agent, and the caves that it is scored on."""

from kb_agent.checks.ex4.caves import PIT_RATE, SIZE, dilemma, draw_odds
from kb_agent.checks.ex4.families import close_call, guarded
from kb_agent.checks.ex4.odds import check_fits, check_pit_probabilities, check_prior, check_value
from kb_agent.checks.ex4.plans import check_safe_plan
from kb_agent.checks.ex4.tiers import check_tiers
from kb_agent.checks.ex4.watching import replay
from kb_agent.checks.integrity import seal

__all__ = [
    "PIT_RATE",
    "SIZE",
    "check_fits",
    "check_pit_probabilities",
    "check_prior",
    "check_safe_plan",
    "check_tiers",
    "check_value",
    "close_call",
    "dilemma",
    "draw_odds",
    "guarded",
    "replay",
]

seal()
