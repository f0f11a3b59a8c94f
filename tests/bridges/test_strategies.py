from collections import Counter, deque
from copy import copy
from functools import partial
from itertools import product

import pytest

from kb_agent.behavior import Condition
from kb_agent.bridges import (
    STRATEGIES,
    Adaptive,
    Bounds,
    Executive,
    Map,
    Monitor,
    Outcome,
    Repair,
    Row,
    Scenario,
    Schedule,
    World,
    play,
    scenarios,
    study,
)
from kb_agent.bridges.agent import metered_search
from kb_agent.files import InputError
from kb_agent.planning import planner, validate
from kb_agent.trace import Trace
from tests.bridges.worlds import ONE_BRIDGE, SHORT_CUT, TWO_BRIDGES, Script, random_maps

LONG = range(1000)
MUTABLE = Counter, deque, dict, list, set
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def scripted(strategy, terrain, rate=0.01, price=0, **up):
    """The agent after a run under a script, and each turn's percept and kind of action."""
    world = World(terrain, next(iter(terrain.starts.values())), Script(terrain, **up))
    agent, turns = strategy(terrain, rate, price), []
    while not world.finished:
        action = agent.act(world.percept)
        turns.append((world.percept, action.kind, agent.follower.counts["failed_plans"]))
        world.step(action)
        assert len(turns) < 500
    return agent, turns


def first_failure(turns):
    return next(percept for percept, _, failed in turns if failed)


def squares(turns):
    return {percept.square for percept, _, _ in turns}


@every_strategy
def test_with_the_bridges_held_down_one_plan_does(strategy):
    for scenario in scenarios(rates=["still"]):
        run = play(scenario, strategy, record=False)
        assert (run.reached_exit, run.plans, run.failed_plans) == (True, 1, 0)
        assert run.waiting_turns == run.fruitless_calls == 0


def test_replan_goes_on_until_a_step_fails():
    _, turns = scripted(Executive, TWO_BRIDGES, bridge1=range(1, 1000), bridge2={0})
    assert first_failure(turns).square == (5, 4)
    assert (6, 1) in squares(turns)


@pytest.mark.parametrize("strategy", [Monitor, Repair])
def test_a_broken_link_is_noticed_at_once(strategy):
    agent, turns = scripted(strategy, TWO_BRIDGES, bridge1=range(1, 1000), bridge2={0})
    assert first_failure(turns).turn == 1
    assert [str(link.literal) for link in agent.follower.dropped.links] == ["(down bridge1)"]


@every_strategy
def test_a_bridge_underfoot_or_behind_breaks_nothing(strategy):
    agent, _ = scripted(STRATEGIES[strategy], ONE_BRIDGE, bridge1=range(3, 1000))
    assert (agent.follower.counts["plans"], agent.follower.counts["failed_plans"]) == (1, 0)


def test_with_no_plan_replan_waits_for_a_change_and_no_longer():
    agent, turns = scripted(Executive, ONE_BRIDGE, price=1, bridge1=range(30))
    assert [kind for _, kind, _ in turns] == ["think", *["wait"] * 29, "think", *["step"] * 6]
    assert agent.follower.counts["fruitless_calls"] == 1


def test_repair_searches_less_than_planning_afresh():
    def second_search(strategy):
        script = {"bridge2": range(5, 1000), "bridge6": range(5)}
        first, _ = scripted(strategy, Map.load("fortress"), bridge6=LONG)
        both, _ = scripted(strategy, Map.load("fortress"), **script)
        assert both.follower.counts["plans"] == 2
        return both.search.partial_plans - first.search.partial_plans

    assert second_search(Repair) < second_search(Monitor)


@pytest.mark.parametrize("terrain", [TWO_BRIDGES, SHORT_CUT])
def test_adaptive_waits_for_a_quick_bridge_and_goes_round_a_slow_one(terrain):
    bridge = terrain.bridges[0].squares[0]
    assert bridge in squares(scripted(Adaptive, terrain, 0.3, bridge1=range(7))[1])
    assert bridge not in squares(scripted(Adaptive, terrain, 0.01, bridge1=range(40))[1])


def test_adaptive_says_which_bridge_made_another_way_quicker():
    reasons = []
    for seed in range(8):
        down = []
        for step in play("marsh-medium-east", "adaptive", seed).trace.steps:
            down = step.get("down", down)
            if "broke" in step:
                _, number, _, state = step["reason"].split(",")[0].split()
                assert (f"bridge{number}" in down) == (state == "down")
                reasons.append(state)
    assert "up" in reasons


def test_adaptive_keeps_its_plan_when_thinking_costs_more_than_the_wait():
    def plans(price):
        script = {"bridge1": range(price + 2, 60)}
        return scripted(Adaptive, TWO_BRIDGES, 0.02, price, **script)[0].follower.counts["plans"]

    assert (plans(1), plans(30)) == (2, 1)


@every_strategy
def test_every_plan_is_the_planners_and_all_thinking_is_charged(strategy, monkeypatch):
    answers, made = [], []
    ask = metered_search._ask_planner

    def spy(*question):
        answers.append(ask(*question))
        return answers[-1]

    spy.__wrapped__ = ask.__wrapped__
    monkeypatch.setattr(metered_search, "_ask_planner", spy)

    class Watched(STRATEGIES[strategy]):
        def find_plan(self):
            made.append(super().find_plan())
            return made[-1]

    run = play("marsh-medium-east", Watched, seed=1, price=2)
    plans = [plan for plan in made if plan]
    assert plans == [answer.plan for answer in answers if answer.plan]
    assert len(plans) == run.plans > 1
    assert all(validate(plan.problem, plan.linearization()) is None for plan in plans)
    nodes = sum(max(20, answer.expanded) for answer in answers) + 20 * (len(made) - len(answers))
    assert run.planning_turns == 2 * (10 * nodes + run.path_nodes) // 200


@every_strategy
def test_on_odd_maps_it_escapes_if_anyone_could_and_never_beats_the_bound(strategy):
    for seed, terrain in enumerate(random_maps(80)):
        run = play(Scenario(terrain, 0.1), strategy, seed, price=seed % 2)
        if run.optimal_turns is None:
            assert run.outcome is Outcome.NO_WAY_OUT, terrain.to_text()
        else:
            assert run.reached_exit, terrain.to_text()
            assert run.turns >= run.optimal_turns
        assert len(Trace.from_json(run.trace.to_json()).steps) == run.turns + 1


@every_strategy
@pytest.mark.parametrize("rate", [0, 0.01, 1])
def test_a_world_that_cannot_be_finished_gets_that_verdict(strategy, rate):
    run = play(Scenario(Map.from_text("1.=.A.a>"), rate), strategy)
    assert (run.outcome, run.optimal_turns) == (Outcome.NO_WAY_OUT, None)
    assert run.turns < 3


@every_strategy
def test_a_bridge_that_is_up_for_now_is_no_such_verdict(strategy):
    seed = next(n for n in LONG if Schedule(ONE_BRIDGE, 0.001, n).next_down("bridge1", 0) > 500)
    run = play(Scenario(ONE_BRIDGE, 0.001), strategy, seed, record=False)
    assert run.reached_exit
    assert run.waiting_turns > 490


def test_nor_is_one_that_rises_when_the_key_is_in_hand_and_its_square_out_of_reach():
    agent, turns = scripted(Monitor, Map.from_text("a1A..=>"), bridge1=range(6, 20))
    assert first_failure(turns).square == (4, 1)
    assert agent.follower.counts["fruitless_calls"] == 1
    assert "give up" not in [kind for _, kind, _ in turns]


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        (Bounds(turns=5), "limit of 5 turns"),
        (Bounds(path_depth=2), "within 2 steps"),
        (Bounds(path_memory=2), "and 2 nodes"),
        (Bounds(partial_plans=0), "within 0 partial plans"),
    ],
)
def test_a_bound_that_runs_out_is_named(bounds, words):
    run = play("marsh-still-west", "replan", bounds=bounds)
    assert run.outcome is Outcome.LIMIT
    assert words in run.verdict


def test_adaptive_does_without_a_forecast_that_is_too_large(monkeypatch):
    monkeypatch.setattr("kb_agent.bridges.forecast.FORECAST_NODES", 3)
    assert play("marsh-slow-west", seed=2).reached_exit


@pytest.mark.slow
def test_adaptive_meets_its_targets():
    runs = study(None, ["replan", "adaptive"], range(50, 53), prices=(), jobs=1).runs
    ours = runs.where(strategy="adaptive")
    assert all(row.reached_exit for row in ours.rows)
    assert all(row.turns >= row.optimal_turns for row in runs.rows)
    assert ours.mean("turns", per="optimal_turns").value <= 1.3
    assert runs.ratio("adaptive", "replan").value <= 0.85


@pytest.mark.parametrize(
    "damage",
    [
        lambda trace: trace.setting["rows"].append("."),
        lambda trace: trace.setting["rows"].__setitem__(0, "<script>"),
        lambda trace: trace.steps[0].update(broke=[0]),
        lambda trace: trace.steps[1].update(broke=[99]),
        lambda trace: trace.steps[0]["plan"]["steps"].clear(),
    ],
)
def test_a_damaged_trace_is_refused(damage):
    trace = play("meadow-still-west").trace
    damage(trace)
    with pytest.raises(InputError, match="damaged"):
        Trace.from_json(trace.to_json())


@every_strategy
def test_a_condition_changes_nothing(strategy):
    def state(agent):
        parts = agent, agent.follower, agent.search, agent.intention, vars(agent).get("forecaster")
        return [
            {k: copy(v) if type(v) in MUTABLE else v for k, v in vars(p).items()}
            for p in parts
            if p
        ]

    def watched(agent, test):
        before, answer = state(agent), test()
        assert state(agent) == before
        return answer

    class Watched(STRATEGIES[strategy]):
        def make_tree(self):
            nodes = [super().make_tree()]
            for node in nodes:
                nodes += node.children
                if isinstance(node, Condition):
                    node.test = partial(watched, self, node.test)
            return nodes[0]

    assert play("marsh-medium-east", Watched, seed=1, record=False).failed_plans


def test_a_doubt_may_ask_or_drop_the_plan_itself():
    class Asking(Executive):
        def doubts(self):
            return [Condition("Next bridge down?", self.is_down)]

        def is_down(self):
            bridges = [each.bridge for each in self.intention.ahead if each.bridge]
            return not bridges or bridges[0] in self.percept.down

    class Dropping(Asking):
        def is_down(self):
            return super().is_down() or self.drop_plan("it is up")

    asking, dropping = (Row.of(play("marsh-fast-west", each)) for each in (Asking, Dropping))
    assert asking.failed_plans
    assert asking._replace(strategy="Dropping") == dropping


@every_strategy
@pytest.mark.parametrize("rate", [1, 0.999, 0.7])
def test_bridges_that_hardly_stay_still_are_crossed(strategy, rate):
    for terrain, seed in product([Map.from_text("1=>"), Map.from_text("1=.=.=>")], range(4)):
        run = play(Scenario(terrain, rate), strategy, seed, record=False)
        assert (run.reached_exit, run.plans) == (True, 1)


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 5), marks=pytest.mark.slow)])
def test_ucpop_as_published_runs_all_27_scenarios(seeds, monkeypatch):
    monkeypatch.setattr(planner, "tuned", None)
    runs = study(None, ["replan"], seeds, prices=(), jobs=1, search="textbook").runs
    assert len(runs.where(reached_exit=True)) == 27 * len(seeds)
    assert all(row.turns >= row.optimal_turns for row in runs.rows)


@every_strategy
def test_with_ucpop_every_plan_is_valid_and_it_escapes_if_anyone_could(strategy):
    class Watched(STRATEGIES[strategy]):
        def find_plan(self):
            plan = super().find_plan()
            assert not plan or validate(plan.problem, plan.linearization()) is None
            return plan

    for seed, terrain in enumerate([*random_maps(40), Map.load("marsh")]):
        run = play(Scenario(terrain, 0.05), Watched, seed, price=seed % 2, search="textbook")
        assert run.reached_exit == (run.optimal_turns is not None), terrain.to_text()
        assert len(Trace.from_json(run.trace.to_json()).steps) == run.turns + 1


def test_ucpop_watches_a_bridge_that_it_must_come_back_over():
    terrain = Map.from_text("a.=.1A>")
    world = World(terrain, (5, 1), Script(terrain, bridge1=range(3, 9)))
    agent = Monitor(terrain, 0.1, price=0, planner="textbook")
    while not agent.follower.dropped:
        world.step(agent.act(world.percept))
    assert [str(link.literal) for link in agent.follower.dropped.links] == ["(down bridge1)"]
    assert agent.percept.square == (2, 1)


def test_a_search_with_no_domain_is_refused():
    with pytest.raises(InputError, match="tuned or textbook"):
        play("meadow", search="forward")
