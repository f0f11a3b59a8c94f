"""Planning: from a description of actions to a partial-order plan that reaches a goal.

>>> plan(example("sussman"), search="textbook")
A plan of 3 steps and 10 causal links
  (unstack c a)
  (stack b table c)
  (stack a table b)

Read the files in this order.

What is asked:
    formulas.py       conditions and effects
    problem.py        actions, domains and problems
    validation.py     what a step does to a state, and so what it means for a plan to work

UCPOP as published, which is `search="textbook"`:
    partial_plan.py   steps, causal links, open conditions, and the refinements that add them
    orderings.py      which steps must come before which
    bindings.py       which variables must be equal, and which must differ
    ucpop.py          the search
    establishment.py  the ways to close an open condition
    conflicts.py      threats, and the ways to resolve one

The search of states, which is `search="forward"`:
    forward.py        greedy best-first search and A*
    deordering.py     from the sequence that they find to a partial-order plan

The way in and out:
    planner.py        `plan`, which chooses a search and holds it to its limits
    result.py         what it answers
    explanation.py    why there is no plan, and which actions can never run

Apart from the rest:
    paths.py          SMA*, a path search in bounded memory
    beam.py           beam search, its blunt cousin, which ex3 has students write

The default is `search="auto"`. It gives a small problem or a repair to the ground plan-space search
in tuned/ first, and otherwise searches forward. It runs UCPOP only if grounding is too much.

The other folders hold machinery. pddl/ reads files, ground/ replaces variables by objects, states/
has the forward search's states and heuristics, control/ has budgets, diagnosis/ finds why a goal
cannot be reached, display/ makes words and pictures, and examples/ has small problems.

"Weld" in these files is Daniel Weld, "An Introduction to Least Commitment Planning", AI Magazine,
1994. "Russell and Norvig" is "Artificial Intelligence: A Modern Approach", fourth edition.
"""

from kb_agent.planning.conflicts import resolutions, threats
from kb_agent.planning.control.budget import Statistics
from kb_agent.planning.display.picture import draw_plan
from kb_agent.planning.examples import EXAMPLES, example, example_files
from kb_agent.planning.formulas import Effect, Literal
from kb_agent.planning.orderings import FINISH, START
from kb_agent.planning.partial_plan import (
    Link,
    OpenCondition,
    PartialPlan,
    Refinement,
    Step,
    Threat,
    replay,
)
from kb_agent.planning.paths import PathResult, sma_star
from kb_agent.planning.pddl import (
    build_domain,
    build_problem,
    parse_domain,
    parse_pddl,
    read_domain,
    read_pddl,
)
from kb_agent.planning.planner import plan
from kb_agent.planning.problem import Domain, Problem
from kb_agent.planning.result import Result
from kb_agent.planning.validation import validate

__all__ = [
    "EXAMPLES",
    "FINISH",
    "START",
    "Domain",
    "Effect",
    "Link",
    "Literal",
    "OpenCondition",
    "PartialPlan",
    "PathResult",
    "Problem",
    "Refinement",
    "Result",
    "Statistics",
    "Step",
    "Threat",
    "build_domain",
    "build_problem",
    "draw_plan",
    "example",
    "example_files",
    "parse_domain",
    "parse_pddl",
    "plan",
    "read_domain",
    "read_pddl",
    "replay",
    "resolutions",
    "sma_star",
    "threats",
    "validate",
]
