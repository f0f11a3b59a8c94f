"""The machinery that searches for models: a SAT solver that can be stopped."""

from kb_agent.logic.solving.solver import Deadline, Solver, deadline_in

__all__ = ["Deadline", "Solver", "deadline_in"]
