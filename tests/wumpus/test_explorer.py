import json
import pickle
import random
import re
import subprocess
import sys

import pytest

from kb_agent.behavior import Condition, Selector, Sequence, Status, Task
from kb_agent.files import InputError
from kb_agent.structures import LinkedList
from kb_agent.trace import Trace
from kb_agent.wumpus import (
    Action,
    CautiousPolicy,
    Cave,
    CaveKnowledge,
    Explorer,
    Game,
    ManualGame,
    Outcome,
    Percept,
    RationalPolicy,
    explorer_for,
    explorer_tree,
    play,
)
from kb_agent.wumpus.routes import RouteSearch
from tests.structures.stand_ins import OtherQueue, OtherTreeNode
from tests.wumpus.brute_force import board


def any_cave(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 9), rng.randint(1, 9)
    return Cave.random(
        size,
        seed,
        pit_rate=rng.choice([0, 0.05, 0.2]),
        wumpuses=min(rng.randint(0, 3), size[0] * size[1] - 1),
        arrows=rng.randint(0, 3),
        start=rng.choice(board(size)),
    )


def test_the_cautious_explorer_never_dies_and_leaves_nothing_safe_behind():
    found = 0
    for seed in range(400):
        cave = any_cave(seed)
        agent = explorer_for(cave, "cautious", tell_size=seed % 3 == 0)
        run = play(cave, agent, record=False)
        assert run.outcome in (Outcome.GOLD, Outcome.ESCAPED), seed
        found += run.outcome is Outcome.GOLD
        if run.outcome is Outcome.ESCAPED:
            assert not any(map(agent.knowledge.is_safe, agent.knowledge.frontier))
            assert not (
                agent.state.arrows
                and any(map(agent.knowledge.is_pit_free, agent.knowledge.frontier))
            )
    assert found > 200


def test_the_rational_explorer_dies_only_of_a_risk_that_it_declared():
    deaths = 0
    for seed in range(300):
        cave = any_cave(seed)
        agent = explorer_for(cave, tell_size=seed % 3 == 0)
        run = play(cave, agent, record=False)
        assert run.outcome is not Outcome.TIMEOUT, seed
        if run.outcome.is_death:
            deaths += 1
            pattern = r"stepping to \(\d,\d\): \d+% risk, worth \+\d+ against going home"
            assert re.fullmatch(pattern, agent.explain())
    assert deaths


def test_recording_changes_nothing_and_every_recorded_belief_is_true():
    for seed in range(40):
        cave = any_cave(seed)
        run = play(cave)
        assert run == play(cave, record=False)
        trace = Trace.from_json(run.trace.to_json())
        assert [step["action"] for step in trace.steps] == [*run.actions, None]
        assert trace.result == {"outcome": run.outcome, "score": run.score}
        for belief in (belief for step in trace.steps for belief in step.get("beliefs", ())):
            for verdict, things in ((belief["pit"], cave.pits), (belief["wumpus"], cave.wumpuses)):
                assert verdict != ("no" if belief["square"] in things else "yes")
        texts = [proof["text"] for proof in trace.proofs]
        assert len(texts) == len(set(texts))


def test_routes_take_the_fewest_actions():
    for seed in range(20):
        rng = random.Random(seed)
        floor = {(1, 1)} | {square for square in board((5, 5)) if rng.random() < 0.8}
        cave = Cave(5, 5, set(board((5, 5))) - floor)

        def pose_after(actions, cave=cave):
            game = Game(cave)
            alive = all(game.step(action) and not game.outcome for action in actions)
            return alive and (game.square, game.facing)

        fewest, level = {}, [[]]
        while level:
            fresh = [r for r in level if (p := pose_after(r)) and fewest.setdefault(p, r) is r]
            level = [[*route, action] for route in fresh for action in list(Action)[:3]]
        search = RouteSearch(((1, 1), (1, 0)), floor.__contains__, LinkedList)
        costs = {pose: cost for cost, pose, _ in search}
        assert costs == {pose: len(route) for pose, route in fewest.items()}
        for pose, cost in costs.items():
            assert (pose_after(route := search.actions_to(pose)), len(route)) == (pose, cost)


@pytest.mark.parametrize("policy", ["cautious", "rational"])
@pytest.mark.parametrize("grid", ["W G\nA .", ". G\nA W"])
def test_hit_or_miss_a_shot_opens_the_way(policy, grid):
    run = play(Cave.from_text(grid), Explorer(policy=policy))
    assert (run.actions.count(Action.SHOOT), run.outcome) == (1, Outcome.GOLD)


@pytest.mark.parametrize("policy", ["cautious", "rational"])
def test_a_breeze_at_the_start_sends_it_home(policy):
    assert Explorer(policy=policy).act(Percept(breeze=True)) is Action.CLIMB


def test_a_risk_is_taken_when_the_gold_must_be_near():
    cave = Cave.random((5, 5), 41)  # most of it can be explored safely, and has no gold
    assert play(cave, Explorer(policy="cautious")).outcome is Outcome.ESCAPED
    run = play(cave, Explorer(policy="rational"))
    weighed = next(step["options"] for step in run.trace.steps if "% risk" in step["reason"])
    assert weighed[0]["chosen"]
    assert weighed[0]["value"] > 0 < weighed[0]["risk"]
    assert "going home" in [option["text"] for option in weighed]


def test_a_cave_far_larger_than_expected_is_still_explored():
    assert play(Cave(12, 12, gold=(11, 12)), record=False).outcome is Outcome.GOLD


def test_it_plays_the_same_on_a_students_classes():
    cave, made = Cave.load("aima"), OtherQueue.made
    agent = Explorer(queue_class=OtherQueue, node_class=OtherTreeNode)
    assert play(cave, agent) == play(cave)
    assert OtherQueue.made > made + 5
    assert isinstance(agent.tree.child(1).node, OtherTreeNode)


def test_safety_comes_from_entailment_alone():
    class Doubting(CaveKnowledge):
        def __init__(self, *told):
            super().__init__(*told)
            self.kb.entails = lambda query: False

    assert Explorer(policy="cautious", knowledge_class=Doubting).act(Percept()) is Action.CLIMB


def test_an_explorer_that_was_told_something_false_is_refused():
    with pytest.raises(InputError, match=r"needs start=\(6, 6\)"):
        play(Cave.load("ex0"), Explorer())
    play(Cave.load("aima"), agent := Explorer())
    with pytest.raises(InputError, match="played already"):
        play(Cave.load("aima"), agent)


def test_an_agent_in_a_loop_runs_out_of_turns():
    class Spinner:
        def act(self, percept):
            return Action.TURN_LEFT

    run = play(Cave.load("aima"), Spinner(), max_turns=9)
    assert (run.outcome, run.score, len(run.trace.steps)) == (Outcome.TIMEOUT, -9, 10)


def test_a_person_sees_what_can_be_proven_and_where_they_fell():
    game = ManualGame(Cave.load("aima"))
    game.step(Action.FORWARD)
    doubtful = {b["square"] for b in game.trace.steps[-1]["beliefs"] if b["pit"] == "maybe"}
    assert doubtful == {(3, 1), (2, 2)}
    game.step(Action.FORWARD)
    assert (game.trace.steps[-1]["square"], game.trace.result["outcome"]) == ((3, 1), "fell")


def test_where_pits_are_rare_a_first_risk_is_worth_the_later_ones_that_it_leads_to():
    cave = Cave.from_text(". W . G\n. P . .\n. . . .\nA . P .")
    assert play(cave, Explorer((4, 4), pit_rate=0.1), record=False).outcome is Outcome.GOLD
    assert play(cave, Explorer((4, 4), pit_rate=0.3), record=False).outcome is Outcome.ESCAPED


def plays(**options):
    caves = [Cave.load("aima"), Cave.from_text("W G\nA ."), Cave.random((5, 5), 41)]
    return [play(cave, Explorer(**options), record=False).actions for cave in caves]


def test_asking_a_condition_changes_nothing():
    def nosy(agent):
        root = explorer_tree(agent)
        asks = Task("", lambda: len([agent.can_explore(), agent.can_shoot()]) > 0)
        return Sequence("", Task("", agent.process_percepts), asks, root)

    assert plays(tree=nosy, policy="cautious") == plays(policy="cautious")


def test_a_default_game_ticks_the_tree_and_queues_on_the_linked_list(monkeypatch):
    queued, enqueue = [], LinkedList.enqueue
    monkeypatch.setattr(LinkedList, "enqueue", lambda q, x: queued.append(x) or enqueue(q, x))
    run = play(Cave.load("aima"), agent := Explorer(), record=False)
    assert agent.tree.status is Status.SUCCESS
    assert [each for each in queued if isinstance(each, Action)] == run.actions


def test_no_game_depends_on_one_that_another_policy_played():
    class Homebody(RationalPolicy):
        def search(self, passable=None):
            return super().search(passable or (lambda square: False))

    def scores(policy):
        caves = (Cave.random((4, 4), seed) for seed in range(40))
        return [play(cave, Explorer(policy=policy), record=False).score for cave in caves]

    theirs, ours = scores(Homebody), scores("rational")
    code = (
        "from kb_agent.wumpus import *\n"
        "print([play(Cave.random((4, 4), seed), record=False).score for seed in range(40)])"
    )
    alone = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert theirs != ours == json.loads(alone)


def test_an_explorer_can_be_pickled_in_the_middle_of_a_game():
    cave = Cave.load("aima")
    game, agent, actions = Game(cave), explorer_for(cave), []
    while not game.outcome:
        agent = pickle.loads(pickle.dumps(agent))
        actions.append(agent.act(game.percept))
        game.step(actions[-1])
    assert actions == play(cave, record=False).actions


def test_the_named_tasks_need_no_conditions():
    def bare(agent):
        tasks = agent.explore, agent.shoot, agent.gamble, agent.go_home
        gold = (
            Sequence("", Condition("", agent.sees_glitter), Task("", agent.grab)),
            Sequence("", Condition("", agent.has_gold), Task("", agent.go_home)),
        )
        choice = Selector("", *gold, *(Task("", task) for task in tasks))
        return Sequence("", Task("", agent.process_percepts), choice)

    assert plays(tree=bare) == plays()


def test_a_task_uses_what_its_condition_found_without_asking_again():
    asked = []

    class Counting(CautiousPolicy):
        def explore(self):
            asked.append(self.state.knowledge.revision)
            return super().explore()

    assert plays(policy=Counting) == plays(policy="cautious")
    asked.clear()
    run = play(Cave.load("aima"), Explorer(policy=Counting))
    assert len(asked) == len(set(asked)) > 3
    assert run.trace.setting["agent"] == "Counting explorer"


def test_a_subclass_can_replace_a_task():
    class Pacifist(Explorer):
        def shoot(self):
            return Status.FAILURE

    assert play(Cave.from_text("W G\nA ."), Pacifist()).actions == [Action.CLIMB]


@pytest.mark.parametrize("policy", ["bold", dict, None])
def test_what_is_no_policy_is_refused(policy):
    with pytest.raises(InputError, match="cautious, rational or a subclass"):
        Explorer(policy=policy)


def test_a_subclass_whose_own_conditions_say_yes_leaves_the_choice_to_the_tasks():
    class Eager(Explorer):
        def can_explore(self):
            return True

        def can_shoot(self):
            return True

    for seed in range(20):
        cave = Cave.random((4, 4), seed)
        assert play(cave, Eager()).actions == play(cave, Explorer()).actions
