"""The domain that the dungeon's agent plans in, and the check of the problems that it poses."""

import random
from collections.abc import Callable, Collection
from typing import Any

from kb_agent.bridges import Map
from kb_agent.bridges.grid import Square, beside
from kb_agent.checks import Exam, check, show
from kb_agent.checks.ex7.watching import SECONDS
from kb_agent.checks.wording import NO_RETURN
from kb_agent.dungeon import Action, Dungeon, Percept
from kb_agent.planning import Problem, Step, parse_domain, plan

WALKING_PDDL = """(define (domain walking)
  (:types square key)
  (:predicates (at ?s - square) (beside ?s ?t - square) (passable ?s - square)
               (lies ?k - key ?s - square) (has ?k - key) (locks ?k - key ?door - square))
  (:action step :parameters (?from ?to - square)
    :precondition (and (at ?from) (beside ?from ?to) (passable ?to))
    :effect (and (at ?to) (not (at ?from))))
  (:action pick-up :parameters (?k - key ?s - square)
    :precondition (and (at ?s) (lies ?k ?s))
    :effect (has ?k))
  (:action open :parameters (?k - key ?from ?door - square)
    :precondition (and (at ?from) (beside ?from ?door) (locks ?k ?door) (has ?k))
    :effect (passable ?door)))"""
WALKING = parse_domain(WALKING_PDDL)

Place = tuple[Square, frozenset[str], frozenset[Square]]  # with the keys held, and the open doors
Journey = tuple[Map, Percept, set[Square], set[Square]]  # with the barred squares, and the targets


def name(square: Square) -> str:
    """A square as a PDDL object.

    >>> name((3, 12))
    's3-12'
    """
    return f"s{square[0]}-{square[1]}"


def action_of(step: Step) -> Action:
    """What to do in the dungeon, for a step of a plan in WALKING."""
    if step.name == "pick-up":
        return Action("pick up")
    x, y = step.args[-1].removeprefix("s").split("-")
    return Action("open" if step.name == "open" else "step", (int(x), int(y)))


def _journey(text: str, targets: str = ">", barred: Collection[Square] = (), **now: Any) -> Journey:
    terrain = Map.from_text(text)
    percept = Percept(0, now.pop("square", terrain.starts["1"]), **now)
    return terrain, percept, set(barred), {s for s, c in terrain.symbols.items() if c in targets}


def _fixed_journeys() -> list[Journey]:
    return [
        _journey("1.>"),
        _journey(">..\n#~.\n1.."),
        _journey("1#>"),
        _journey("1~>"),
        _journey("1=>"),  # which is up
        _journey("1..>\n....", barred=[(3, 2)]),
        _journey("1.>", barred=[(2, 1)]),
        _journey("1..>", square=(3, 1)),
        _journey("a.1A>"),
        _journey("a.1A>", keys=frozenset("a")),
        _journey("a.1A>", keys=frozenset("a"), opened=frozenset(["door-a"])),
        _journey("a.1A.A>", keys=frozenset("a"), opened=frozenset(["door-a"])),
        _journey("b.A1a.B>"),
        _journey("b1A.a.B>"),
        _journey("z1.>", keys=frozenset("z")),  # a key that opens nothing
        _journey("a...1.>", targets="a>"),
        _journey("a.1...>", targets="a>"),
        _journey("a#1...>", targets="a>"),
        _journey("1.>", targets="1"),
        _journey("1.>", targets=""),
        _journey("1.>", barred=[(3, 1)]),
        _journey("a1..>", targets="a>", barred=[(1, 1)]),
        _journey("1=.>", targets="=>"),
        _journey("a1A.>", targets="A"),
        _journey("1.a.A>", barred=[(3, 1)]),
        _journey("1=.>", square=(2, 1)),
        _journey("aA1.A>", square=(2, 1), keys=frozenset("a"), opened=frozenset(["door-a"])),
    ]


def _random_journey(rng: random.Random) -> Journey:
    terrain = Dungeon.random((7, 7), rng.randrange(10**9)).map
    here, *others = rng.sample(sorted(terrain.ground), 7)
    keys = frozenset(key for key in sorted(terrain.locks) if rng.random() < 0.3)
    return (
        terrain,
        Percept(0, here, keys),
        set(others[:5]),
        {terrain.exit, *others[5 : rng.randint(5, 6)]},
    )


@check
def check_problem(exam: Exam, problem_for: Callable[..., Any]) -> None:
    """A shortest plan for the problem is a shortest way to a target in the dungeon."""
    for journey in (*_fixed_journeys(), *map(_random_journey, exam.draws(3, 8))):
        terrain, percept, barred, targets = journey
        given = terrain, percept, set(barred), set(targets)
        problem = exam.call("problem_for(...)", problem_for, *given, seconds=SECONDS)
        if not isinstance(problem, Problem) or problem.domain != WALKING:
            message = f"problem_for(...) gave {show(problem)}, expected a Problem in WALKING"
            exam.fail(message, NO_RETURN * (problem is None))
        if given != journey:
            exam.fail("problem_for(...) changed the sets that it was given")
        if fault := _fault(journey, problem):
            holding = f"keys={show(set(percept.keys))}, opened={show(set(percept.opened))}"
            asked = f"barred={show(barred)} and targets={show(targets)}"
            exam.fail(
                f"{fault}. The agent is at {percept.square}, with {holding}, {asked}, in\n{terrain}"
            )


def _fault(journey: Journey, problem: Problem) -> str:
    terrain, percept, _, targets = journey
    doors = frozenset(at for at, gate in terrain.gates.items() if gate.name in percept.opened)
    place: Place = percept.square, percept.keys, doors
    fewest = _fewest_turns(journey, place)
    result = plan(problem, optimal=True, time_limit=None, node_limit=20_000)
    if not result.solved:
        if fewest is None:
            return ""
        why = result.reason.removesuffix(".")
        return f"your problem has no plan, but {fewest} turns would do. The planner says: {why}"
    for step in result.steps:
        if any(arg not in map(name, terrain.symbols) for arg in step.args[step.name != "step" :]):
            return f"your problem's plan has {step}, with a square that `name` did not name"
        if (action := action_of(step)) not in (moves := _moves(journey, place)):
            return f"your problem's plan has {step}, which is needless or impossible there"
        place = moves[action]
    if place[0] not in targets:
        return f"your problem's plan ends at {place[0]}, which is no target"
    length = len(result.steps)
    return "" if length == fewest else f"your problem needs {length} turns, but {fewest} would do"


def _moves(journey: Journey, place: Place) -> dict[Action, Place]:
    (terrain, _, barred, _), (here, keys, doors) = journey, place
    moves: dict[Action, Place] = {}
    if here in terrain.keys:
        moves[Action("pick up")] = here, keys | {terrain.keys[here]}, doors
    for there in beside(here):
        if there in doors or (terrain.admits(there, ()) and there not in barred):
            moves[Action("step", there)] = there, keys, doors
        elif there not in barred and terrain.admits(there, keys):
            moves[Action("open", there)] = here, keys, doors | {there}
    return moves


def _fewest_turns(journey: Journey, start: Place) -> int | None:
    turns, queue = {start: 0}, [start]
    for place in queue:
        if place[0] in journey[3]:
            return turns[place]
        for after in _moves(journey, place).values():
            if after not in turns:
                turns[after] = turns[place] + 1
                queue.append(after)
    return None
