"""A student's strategy for the real executive, run beside the library's turn by turn."""

from itertools import count
from typing import Any

from kb_agent.bridges import (
    Executive,
    Map,
    Scenario,
    Schedule,
    World,
    adaptive,
    forecast,
    monitoring,
)
from kb_agent.checks import Exam, check
from kb_agent.checks.ex3 import answers

SCENARIOS = "meadow-fast-east", "marsh-fast-west", "marsh-medium-east"
FAR_BRIDGE = "1aAbBcCdDeEfFgG.=.>"  # its plan has over twenty steps before the crossing


LIBRARY = monitoring, adaptive, forecast, answers


@check
def check_next_bridge(exam: Exam, strategy: Any) -> None:
    """Its condition is false just when the next bridge is up, and only asks."""
    for asks_only, private in ((False, 6), (True, 0)):  # a wrong answer is the graver fault
        for number, rng in enumerate(exam.draws(6, private)):
            name, seed = SCENARIOS[number % 3], rng.randrange(1000)
            where = f"in play({name!r}, NearSighted, seed={seed})"
            _compare(exam, strategy, Scenario.load(name), seed, where, asks_only)
    far = Scenario(Map.from_text(FAR_BRIDGE), rate=1 / 10)
    rising = next(seed for seed in count() if _rises_at_once(far, seed))
    _compare(exam, strategy, far, rising, f"on the map {FAR_BRIDGE}", asks_only=True)


def _rises_at_once(scenario: Scenario, seed: int) -> bool:
    """Whether the bridge is down to be planned for, and up soon after the plan is under way."""
    schedule = Schedule(scenario.map, scenario.rate, seed)
    return [bool(schedule.down(turn)) for turn in range(8)] == [True] * 3 + [False] * 5


def _compare(
    exam: Exam, strategy: Any, scenario: Scenario, seed: int, where: str, asks_only: bool
) -> None:
    terrain, rate = scenario.map, scenario.rate
    world = World(terrain, terrain.starts[scenario.start], Schedule(terrain, rate, seed))
    right = answers.NextBridgeMonitor(terrain, rate)
    theirs = exam.call("NearSighted(...)", strategy, terrain, rate)
    while not world.finished:
        now, ahead = world.percept, _bridges_ahead(right)
        steps = list(right.intention.ahead) if right.intention else []
        up = [bridge.name for bridge in terrain.bridges if bridge.name not in now.down]
        doing = (
            f"{where} on turn {now.turn}, with the bridges {ahead} ahead and {up} up, NearSighted"
        )
        action = right.act(now)  # first, so that the planner's answer is remembered for theirs
        if asks_only and (plan := theirs.intention):
            theirs.follower.begin_turn(now)
            exam.call(doing, lambda: [doubt.tick() for doubt in theirs.doubts()], forbid=LIBRARY)
            if theirs.intention is not plan:
                exam.fail(f"{doing} dropped its plan in a Condition", "only answer: a Task acts.")
        got = exam.call(doing, theirs.act, now, seconds=3, forbid=LIBRARY)
        if extra := theirs.follower.counts["failed_plans"] - right.follower.counts["failed_plans"]:
            did, due = ("dropped", "kept") if extra > 0 else ("kept", "dropped")
            hint = "only the next bridge matters." if extra > 0 and {*ahead} & {*up} else ""
            if extra < 0 and steps and not steps[0].bridge:
                hint = "the next step crosses no bridge here: the next bridge is further on."
            exam.fail(f"{doing} {did} its plan, but should have {due} it", hint)
        exam.expect(
            doing, (got, theirs.follower.counts["plans"]), (action, right.follower.counts["plans"])
        )
        world.step(action)


def _bridges_ahead(agent: Executive) -> list[str]:
    steps = agent.intention.ahead if agent.intention else []
    return [step.bridge for step in steps if step.bridge]
