"""ex5: checks for chaining, resolution and WalkSAT, and for two kinds of puzzle."""

from kb_agent.checks.ex5.chaining import check_backward, check_forward, check_modus_ponens
from kb_agent.checks.ex5.clauses import dead_ends, is_satisfiable, random_clauses
from kb_agent.checks.ex5.knights import check_puzzle, check_says
from kb_agent.checks.ex5.local_search import check_best_flip, check_walksat
from kb_agent.checks.ex5.minefield import Board, mine, minefield
from kb_agent.checks.ex5.pictures import draw_proof, draw_transition
from kb_agent.checks.ex5.resolution import check_refute, check_resolvents, check_witnesses
from kb_agent.checks.ex5.sweeping import check_deduce, replay
from kb_agent.checks.integrity import seal

__all__ = [
    "Board",
    "check_backward",
    "check_best_flip",
    "check_deduce",
    "check_forward",
    "check_modus_ponens",
    "check_puzzle",
    "check_refute",
    "check_resolvents",
    "check_says",
    "check_walksat",
    "check_witnesses",
    "dead_ends",
    "draw_proof",
    "draw_transition",
    "is_satisfiable",
    "mine",
    "minefield",
    "random_clauses",
    "replay",
]

seal()
