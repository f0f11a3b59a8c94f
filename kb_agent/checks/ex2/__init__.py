"""ex2: checks for a student's propositional logic, and the symbols that the lesson uses."""

from kb_agent.checks.ex2.cave import check_axioms, check_is_safe
from kb_agent.checks.ex2.inference import (
    check_inference,
    check_locate,
    check_one_wumpus,
    tricky_cave,
)
from kb_agent.checks.ex2.meaning import check_entails, check_holds, check_sentences
from kb_agent.checks.ex2.normal_form import check_distribute, check_eliminate, check_move_not
from kb_agent.checks.ex2.solving import check_assign, check_dpll, random_clauses
from kb_agent.checks.ex2.symbols import breeze, pit, stench, wumpus
from kb_agent.checks.ex2.watching import replay
from kb_agent.checks.integrity import seal

__all__ = [
    "breeze",
    "check_assign",
    "check_axioms",
    "check_distribute",
    "check_dpll",
    "check_eliminate",
    "check_entails",
    "check_holds",
    "check_inference",
    "check_is_safe",
    "check_locate",
    "check_move_not",
    "check_one_wumpus",
    "check_sentences",
    "pit",
    "random_clauses",
    "replay",
    "stench",
    "tricky_cave",
    "wumpus",
]

seal()
