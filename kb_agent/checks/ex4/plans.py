"""Step 5: each of a student's safe plans beside those that the lesson's table allows."""

from collections.abc import Callable
from typing import Any

from kb_agent.checks.ex4 import answers
from kb_agent.checks.ex4.caves import random_caves
from kb_agent.checks.ex4.games import READY_MADE
from kb_agent.checks.ex4.watching import target
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.replays import ending, to_watch
from kb_agent.checks.wording import NO_RETURN, show
from kb_agent.wumpus import Action, Cave, Game, Run

Plan = list[Action]


@check
def check_safe_plan(exam: Exam, safe_plan: Callable[[Any], Any], careful: Any) -> None:
    """At each decision of many games, safe_plan gives the nearest plan of the table's first row."""
    insist_on_table(exam, safe_plan, careful)


def insist_on_table(exam: Exam, safe_plan: Callable[[Any], Any], careful: Any) -> None:
    """Fail at a wrong plan. `careful` is the class of the agent that it is shown."""
    seeds = [*range(60), *(rng.randrange(10**9) for rng in exam.draws(0, 60))]
    faults = (_fault(exam, safe_plan, careful, *named) for named in random_caves(seeds).items())
    first = None
    for deadly, message, hint in filter(None, faults):
        first = (message, hint) if deadly or not first else first
        if deadly:  # a death shows best why it matters
            break
    if first:
        exam.printout.text = ""
        exam.fail(*first)


def _fault(
    exam: Exam, safe_plan: Callable[[Any], Any], careful: Any, name: str, cave: Cave
) -> tuple[bool, str, str] | None:
    """Whether the first wrong plan in a cave kills, and the message and the hint for it."""
    agent, game, actions = careful(), Game(cave), list[Action]()
    watch, last = to_watch("ex4", careful, name), None
    while not game.outcome:
        agent.state.update(last, game.percept)
        agent.breezes[game.square] = game.percept.breeze
        doing = f"in {name}, at {game.square} after {len(actions)} actions, safe_plan"
        due = answers.safe_plan(agent)
        got = exam.call(doing, safe_plan, agent, forbid=READY_MADE)
        got = list(got) if isinstance(got, tuple) else got
        if not _is_as_good(agent, got, due):
            message = f"{doing} gave {show(got)}, expected {show(due)}"
            hint, square = _hint(agent, got, due), target(agent.state.pose, got)
            if square and got[-1] is Action.FORWARD and not agent.knowledge.is_safe(square):
                message += f"\nThe first square wrongly called safe is {square}."
                for action in got:
                    actions.append(action)
                    game.step(action)
                    if game.outcome:
                        message += (
                            f" The agent {ending(Run(cave, game.outcome, 0, actions, None))}."
                        )
                        return True, f"{message}\n{watch}", hint
            return False, f"{message}\n{watch}", hint
        if not got:
            return None
        for last in got[:-1]:
            agent.state.update(last, game.step(last))
        game.step(last := got[-1])
        actions += got
    return None


def _is_as_good(agent: Any, got: Any, due: Plan | None) -> bool:
    """Whether a plan is the library's, or another that the table allows just as well."""
    if not due:
        return got is None or got == []
    if due[0] is Action.GRAB:
        return got in (due, [due[0], *agent.go_home()])
    return _does_the_same(agent, got, due) and len(got) == len(due)


def _does_the_same(agent: Any, got: Any, due: Plan) -> bool:
    """Whether it too takes a route to a square that is fit for the last action, near or far."""
    square, knowledge = target(agent.state.pose, got), agent.knowledge
    if square is None or got != [*agent.routes().get(square, [None]), due[-1]]:
        return False
    return bool(
        knowledge.is_pit_free(square) if due[-1] is Action.SHOOT else knowledge.is_safe(square)
    )


def _hint(agent: Any, got: Any, plan: Plan | None) -> str:
    """The rule that a plan breaks."""
    due = plan[-1] if plan else None
    if got is None and due is not Action.SHOOT:
        return f"{NO_RETURN} So does `route.append(...)`."
    if got and not (isinstance(got, list) and all(isinstance(each, Action) for each in got)):
        return "a plan is a flat list of actions."
    if agent.state.percept.glitter:
        return "there is a glitter here: one plan must grab the gold and go all the way home."
    last, square = got[-1] if got else None, target(agent.state.pose, got)
    rules = (
        (last is Action.SHOOT and not agent.state.arrows, "the arrow is already spent."),
        (last is Action.SHOOT and due is Action.FORWARD, "a safe square comes before any shot."),
        (plan and _does_the_same(agent, got, plan), "that square will do, but another is nearer."),
        (last is Action.SHOOT and square, f"{square} is not proven free of pits."),
        (last is Action.FORWARD and square, f"{square} is not a frontier square proven safe."),
        (due is Action.SHOOT, "no square is safe here, but a shot would open one."),
        (due is None, "no row of the table applies here."),
    )
    return next((hint for applies, hint in rules if applies), "")
