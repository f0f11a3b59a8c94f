import contextlib
from collections import Counter
from itertools import pairwise

import pytest

from kb_agent.behavior import Task
from kb_agent.bridges import Bounds
from kb_agent.dungeon import Action, Adventurer, Dungeon, World, play
from kb_agent.files import InputError
from kb_agent.planning import validate
from kb_agent.trace import Trace
from tests.dungeon.oracle import around, can_escape, odd_dungeon, provable_walk


def odd_dungeons(seeds):
    for seed in seeds:
        with contextlib.suppress(InputError):
            dungeon = Dungeon.from_text(odd_dungeon(seed))
            yield seed, dungeon


def check_against_the_oracle(dungeons, record):
    outcomes = Counter()
    for seed, dungeon in dungeons:
        rate, price = [0, 0.1, 1 / 30, 1][seed % 4], seed // 4 % 2
        run = play(dungeon, seed=seed, rate=rate, price=price, record=record)
        walk = provable_walk(dungeon.to_text())
        outcomes[run.outcome, dungeon.map.exit in walk] += 1
        assert all(b in around(a) for a, b in pairwise(run.path))
        assert run.shots or set(run.path) <= walk, "it stepped where nothing was proven"
        assert run.outcome != "no safe way" or set(run.path) >= walk
        assert (run.outcome == "no way out") != can_escape(dungeon.map.to_text())
        assert not run.escaped or run.turns >= run.optimal_turns
        if record:
            steps = Trace.from_json(run.trace.to_json()).steps
            assert len(steps) == run.turns + 1
            assert all(step["reason"] for step in steps)
    assert set(outcomes) <= {
        ("escaped", True),
        ("escaped", False),
        ("no safe way", False),
        ("no way out", False),
    }
    return outcomes


def test_it_never_dies_and_escapes_whenever_the_oracle_can():
    assert len(check_against_the_oracle(odd_dungeons(range(120)), record=True)) == 4


@pytest.mark.slow
def test_and_so_in_many_more():
    check_against_the_oracle(odd_dungeons(range(120, 1500)), record=False)
    check_against_the_oracle(((n, Dungeon.random(seed=n)) for n in range(40)), record=False)


def told(name):
    run = play(name)
    assert run.escaped
    turn = next(turn for turn, step in enumerate(run.trace.steps) if "broke" in step)
    plan = next(step["plan"] for step in reversed(run.trace.steps[:turn]) if "plan" in step)
    broken = [plan["links"][place]["fact"] for place in run.trace.steps[turn]["broke"]]
    return run, turn, broken


def test_a_proof_breaks_a_plan():
    run, turn, broken = told("pitfall")
    assert broken == ["(lies b key-b area2)"]
    assert run.trace.steps[turn]["cause"]["square"] in run.dungeon.pits
    assert run.trace.steps[turn]["reason"].endswith("a proven pit, so the plan goes by bridge 2")


def test_a_shot_opens_the_way():
    run, _, _ = told("lair")
    assert run.shots == 1 and run.dungeon.wumpuses <= set(run.path)
    assert play(Dungeon.from_text(f"{run.dungeon}\narrows 0")).outcome == "no safe way"


def test_a_bridge_rises_while_it_gathers_evidence():
    run, turn, broken = told("drawbridge")
    assert broken == ["(down bridge1)"]
    assert "to learn more" in run.trace.steps[turn - 1]["reason"]
    assert run.trace.steps[turn]["reason"].startswith("Bridge 1 is up")


def test_a_broken_plan_is_repaired_and_every_plan_is_valid():
    starts, plans = [], []

    class Watched(Adventurer):
        def find_plan(self):
            starts.append(self.follower.remnant())
            plans.append(super().find_plan())
            return plans[-1]

    play("pitfall", Watched, record=False)
    assert [start is not None for start in starts] == [False, True]
    assert all(validate(plan.problem, plan.linearization()) is None for plan in plans)


def test_it_turns_back_on_a_bridge_whose_far_side_is_a_pit():
    run = play(Dungeon.from_text("1.==*.>\n..~~...\n..==..."), rate=0)
    assert run.escaped and {(4, 3), (4, 1)} <= set(run.path)


def test_it_fetches_a_key_only_for_the_evidence_behind_its_door():
    """Only the doorway can show that (3,2) has no pit, and the door leads nowhere."""
    run = play(Dungeon.from_text("z.Z#\n1..>\n.*##"))
    assert run.escaped and (3, 3) in run.path


def test_the_agent_cannot_tell_apart_two_dungeons_that_feel_the_same():
    near, far = (
        Dungeon.from_text(f"1.....>\n.......\n.......\n{row}") for row in ("*&.....", ".....&*")
    )
    assert play(near).path == play(far).path


@pytest.mark.parametrize(
    ("bounds", "words"), [(Bounds(turns=5), "limit of 5 turns"), (Bounds(path_depth=2), "2 steps")]
)
def test_a_bound_that_runs_out_is_named(bounds, words):
    run = play("pitfall", bounds=bounds)
    assert run.outcome == "limit" and words in run.verdict


class Scripted:
    def __init__(self, *actions):
        self.actions = iter(actions)

    def act(self, percept):
        return next(self.actions)


def test_an_agent_of_ones_own_is_briefed_and_its_tree_and_reasons_are_recorded():
    class Mine:
        def __init__(self, briefing):
            assert briefing[:4] == (Dungeon.from_text("1..>").map, 1, 1, 0.1)
            self.tree = Task("Go", lambda: True)

        def act(self, percept, observer=None):
            self.tree.tick(observer)
            self.reason = f"turn {percept.turn}"
            return Action("step", [percept.square[0] + 1, 1])

    run = play(Dungeon.from_text("1.&>"), Mine, rate="fast")
    assert (run.outcome, run.agent, run.path) == ("eaten", "Mine", ((1, 1), (2, 1), (3, 1)))
    step = Trace.from_json(run.trace.to_json()).steps[1]
    assert (step["reason"], step["tick"]) == ("turn 1", [(0, "success")])
    assert [each["square"] for each in step["beliefs"] if each["wumpus"] == "yes"] == [(3, 1)]


def test_an_agent_that_gives_up_too_soon_is_not_believed():
    dungeon, step, stop = Dungeon.from_text("1.*>"), Action("step", (2, 1)), Action("give up")
    assert play(dungeon, Scripted(stop)).outcome == "gave up"
    assert play(dungeon, Scripted(step, stop)).outcome == "no safe way"


@pytest.mark.parametrize("action", [None, "step", Action("step"), Action("jump", (2, 1))])
def test_what_is_no_action_is_refused(action):
    with pytest.raises(InputError, match="on turn 0 the agent chose"):
        play("lair", Scripted(action))


def test_recording_changes_nothing_and_the_world_can_be_stepped_by_hand():
    world = World(Dungeon.load("lair"), "medium")
    agent = Adventurer(world.briefing)
    while not world.outcome:
        world.step(agent.act(world.percept))
    assert play("lair") == play("lair", record=False)
    assert play("lair").turns == world.percept.turn
