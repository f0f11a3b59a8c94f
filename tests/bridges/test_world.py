from itertools import pairwise

import pytest

from kb_agent.bridges import RATES, Action, Map, Schedule, World, clairvoyant_turns
from kb_agent.bridges.forecast import expected_wait
from tests.bridges.worlds import ONE_BRIDGE, Script, fewest_turns, random_maps

FORTRESS = Map.load("fortress")


def step(x):
    return Action("step", (x, 1))


def test_a_door_needs_its_key_and_an_opening():
    terrain = Map.from_text("1aA>")
    world = World(terrain, (1, 1), Script(terrain))
    opening = Action("open", (3, 1))
    for action in step(2), opening, step(3), Action("pick up"), step(3), step(4):
        assert world.step(action).square == (2, 1)
    for action in opening, step(3), step(4):
        world.step(action)
    assert world.finished
    assert world.percept.turn == 9


def test_a_raised_bridge_bars_entry_but_lets_the_agent_off():
    terrain = Map.from_text("1==>")
    world = World(terrain, (1, 1), Script(terrain, bridge1={0, 2, 3}))
    assert [world.step(step(x)).square[0] for x in (2, 2, 3, 4)] == [1, 2, 3, 4]


def test_the_schedule_follows_from_the_seed_whatever_is_asked_first():
    forward, backward = Schedule(FORTRESS, 0.1, 7), Schedule(FORTRESS, 0.1, 7)
    backward.next_down("bridge5", 300)
    history = [forward.down(turn) for turn in range(200)]
    assert history == [backward.down(turn) for turn in reversed(range(200))][::-1]
    other = Schedule(FORTRESS, 0.1, 8)
    assert history != [other.down(turn) for turn in range(200)]


@pytest.mark.parametrize("rate", RATES.values())
def test_bridges_flip_at_their_rate_from_even_odds(rate):
    schedule = Schedule(FORTRESS, rate, 0)
    flips = sum(len(a ^ b) for a, b in pairwise(map(schedule.down, range(10_001))))
    assert flips / 80_000 == pytest.approx(rate, rel=0.12)
    at_first = sum(len(Schedule(FORTRESS, rate, seed).down(0)) for seed in range(100))
    assert at_first / 800 == pytest.approx(0.5, abs=0.06)


def test_the_expected_wait_is_the_mean_of_real_waits():
    waits = {True: [], False: []}
    for seed in range(3000):
        schedule = Schedule(ONE_BRIDGE, 0.1, seed)
        waits[not schedule.is_down("bridge1", 0)].append(schedule.next_down("bridge1", 3) - 3)
    for up, found in waits.items():
        assert sum(found) / len(found) == pytest.approx(expected_wait(up, 0.1, 3), rel=0.12)


def test_the_clairvoyant_bound_is_what_brute_force_finds():
    bounds = []
    for seed, terrain in enumerate(random_maps(150)):
        start, schedule = terrain.starts["1"], Schedule(terrain, 0.15, seed)
        bounds.append(clairvoyant_turns(terrain, start, schedule))
        assert bounds[-1] == fewest_turns(terrain, start, schedule, most=90), terrain.to_text()
    assert 10 < bounds.count(None) < 100


@pytest.mark.parametrize("name", ["meadow", "marsh", "fortress"])
def test_so_it_is_on_the_studys_maps(name):
    terrain = Map.load(name)
    start, schedule = terrain.starts["east"], Schedule(terrain, 0.1, 3)
    assert clairvoyant_turns(terrain, start, schedule) == fewest_turns(terrain, start, schedule)
