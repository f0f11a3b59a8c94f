"""A whole PDDL domain, judged by what can be done in it. Its predicates are the student's own.

The student's problem and the real vault are walked side by side, breadth first, so the first
difference comes with a shortest way to see it.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

from kb_agent.checks import Exam, check, show
from kb_agent.checks.ex7 import vault as rules
from kb_agent.checks.ex7.vault import SIGNATURES, Situation, Step, Vault, random_vault
from kb_agent.checks.ex7.watching import SECONDS
from kb_agent.checks.wording import NO_RETURN
from kb_agent.planning import Literal, Problem, plan
from kb_agent.planning.formulas import Formula, State, bracketed, conjuncts
from kb_agent.planning.problem import NoValue
from kb_agent.planning.validation import Model, successor

Translator = Callable[[Vault], Any]
MOST_STATES = 400  # the vaults have at most this many, unless a domain keeps needless facts

_LINE = {("hall", "den"): 2, ("well", "den"): 5}
_ROOMS = "den", "hall", "well"
_TWO = {"tea": "hall", "salt": "hall"}
CRATES = (
    Vault(("den", "hall"), "hall", {("hall", "den"): 3}, {"tea": "den"}, {"tea": "hall"}),
    Vault(_ROOMS, "hall", _LINE, _TWO, {"tea": "well", "salt": "den"}),
    Vault(_ROOMS, "den", _LINE, _TWO, {"salt": "hall"}),
    Vault(_ROOMS, "well", _LINE),
)
GATES = (
    Vault(
        ("den", "hall"),
        "hall",
        {},
        {"tea": "hall"},
        {},
        {"grille": ("hall", "den")},
        {"grille": "hall"},
    ),
    Vault(
        (*_ROOMS, "crypt"),
        "hall",
        {("hall", "den"): 2},
        _TWO,
        {"tea": "crypt"},
        {"grille": ("well", "den"), "hatch": ("den", "crypt")},
        {"grille": "hall", "hatch": "den"},
    ),
)
LEVERS = (
    Vault(_ROOMS, "hall", _LINE, levers={"hall": ("den",)}, flooded=("den",)),
    Vault(
        _ROOMS,
        "den",
        _LINE,
        {"tea": "well"},
        {"tea": "hall"},
        levers={"den": ("hall", "well"), "hall": ("well",)},
        flooded=("well",),
    ),
    Vault(
        _ROOMS,
        "hall",
        {("hall", "den"): 4},
        {"tea": "hall"},
        {},
        {"grille": ("den", "well")},
        {"grille": "hall"},
        {"hall": ("well",)},
        ("well",),
    ),
)


@check
def check_crates(exam: Exam, vault_problem: Translator) -> None:
    """Walking, lifting, dropping and the goal."""
    _compare_all(exam, vault_problem, CRATES, gates=0, levers=0)


@check
def check_gates(exam: Exam, vault_problem: Translator) -> None:
    """Gates, which are open while a crate lies on their plate."""
    _compare_all(exam, vault_problem, GATES, gates=2, levers=0)


@check
def check_levers(exam: Exam, vault_problem: Translator) -> None:
    """Levers, which flood and drain rooms."""
    _compare_all(exam, vault_problem, LEVERS, gates=1, levers=2)


@check
def check_costs(exam: Exam, vault_problem: Translator) -> None:
    """Each step that the domain has costs what it should. So unwritten actions cost no points."""
    for vault in (*CRATES[:2], LEVERS[2], *(random_vault(r, 1, 1) for r in exam.draws(2, 6))):
        problem = _problem(exam, vault_problem, vault)
        if not problem.has_costs:
            exam.fail("the problem counts steps, not costs", "what does each action increase?")
        for step in rules.steps_in(vault):
            action = problem.domain.actions.get(step[0])
            if step[0] == "walk" and not (action and problem.accepts(action, step[1:])):
                exam.fail(f"there is no step {bracketed(*step)} in\n{vault}")
            if action and problem.accepts(action, step[1:]):
                try:
                    got = problem.cost(action, step[1:])
                except ValueError as error:
                    exam.fail(f"{error}, in\n{vault}")
                if got != (right := rules.cost(vault, step)):
                    exam.fail(f"{bracketed(*step)} costs {got}, expected {right}, in\n{vault}")


def _compare_all(
    exam: Exam, translate: Translator, fixed: tuple[Vault, ...], gates: int, levers: int
) -> None:
    for vault in (*fixed, *(random_vault(rng, gates, levers) for rng in exam.draws(2, 4))):
        problem = _problem(exam, translate, vault)
        compare = partial(_first_difference, vault, problem)
        if difference := exam.call("going through your domain's states", compare, seconds=10):
            exam.fail(f"{difference}. The vault is\n{vault}")


def _problem(exam: Exam, translate: Translator, vault: Vault) -> Problem:
    problem = exam.call("vault_problem(vault)", translate, deepcopy(vault), seconds=SECONDS)
    if not isinstance(problem, Problem):
        hint = NO_RETURN if problem is None else "`build_problem` and `parse_pddl` each give one."
        exam.fail(f"vault_problem(vault) gave {show(problem)}, expected a Problem", hint)
    for name, action in problem.domain.actions.items():
        if name not in SIGNATURES:
            exam.fail(f"the porter has no action {name!r}, only {', '.join(SIGNATURES)}")
        if len(action.parameters) != len(SIGNATURES[name].split()):
            exam.fail(f"the action must have the parameters ({name} {SIGNATURES[name]})")
    return problem


def _first_difference(vault: Vault, problem: Problem) -> str:
    """How the problem and the vault differ, or "" if they do not."""
    written, real = dict(_candidates(problem)), rules.steps_in(vault)
    if not vault.levers:  # then a fault in `pull` is a later step's
        written = {step: needs for step, needs in written.items() if step[0] != "pull"}
    first = rules.beginning(vault), problem.init
    paths: dict[tuple[Situation, State], tuple[Step, ...]] = {first: ()}
    agenda = deque(paths)
    while agenda:
        now, state = pair = agenda.popleft()
        model, done = Model(state, problem), " ".join(bracketed(*step) for step in paths[pair])
        when = f"after {done}" if done else "at the start"
        left = rules.unfinished(vault, now)
        if model.holds(problem.goal) == bool(left):
            wrong = f"holds, but {left}" if left else "does not hold, but the job is done"
            return f"{when}, your goal {wrong}"
        for step in dict.fromkeys([*real, *written]):
            why_not = rules.obstacle(vault, now, step)
            allowed = step in written and all(map(model.holds, written[step]))
            if allowed and why_not:
                return f"{when}, your domain allows {bracketed(*step)}, but {why_not}"
            if not allowed and not why_not:
                return f"{when}, {bracketed(*step)} is possible, but {_refusal(model, step)}"
            if allowed and len(paths) < MOST_STATES:
                action = problem.domain.actions[step[0]]
                child = rules.after(vault, now, step), successor(state, action, step[1:], problem)
                if child not in paths:
                    paths[child] = (*paths[pair], step)
                    agenda.append(child)
    return ""


def _candidates(problem: Problem) -> Iterator[tuple[Step, list[Formula]]]:
    """Each step that the unchanging facts allow, with the rest of its precondition."""
    changing = problem.domain.fluents | problem.domain.rules.keys()
    for name, action in problem.domain.actions.items():
        for values in problem.assignments(action.parameters):
            needs = conjuncts(action.precondition.substitute(values))
            fixed = [n for n in needs if isinstance(n, Literal) and n.atom[0] not in changing]
            if all(each.holds(problem.init) for each in fixed):
                with suppress(NoValue):
                    problem.cost(action, list(values.values()))
                    yield (name, *values.values()), [n for n in needs if n not in fixed]


def _refusal(model: Model, step: Step) -> str:
    """Why the student's domain does not allow a step."""
    problem, (name, *args) = model.problem, step
    if (action := problem.domain.actions.get(name)) is None:
        return f"your domain has no action {name!r}"
    for arg, parameter in zip(args, action.parameters, strict=True):
        if arg not in problem.range(parameter):
            return f"your problem has no object {arg} that can stand for {parameter}"
    for need in conjuncts(action.precondition.substitute(action.values(args))):
        if not model.holds(need):
            return f"your action needs {need}, which is false there{_never(problem, need)}"
    return "its cost needs a value that your problem does not give"


def _never(problem: Problem, need: Formula) -> str:
    """The planner's explanation, if a condition is false in every state that can be reached."""
    result = plan(replace(problem, goal=need), time_limit=None, node_limit=10 * MOST_STATES)
    why = result.reason.removesuffix(".") if result.status == "no plan" else ""
    return why and f". The planner says: {why}"
