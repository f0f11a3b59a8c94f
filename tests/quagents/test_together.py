"""Our client on our server, over real sockets, against the same explorer in process."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb_agent import quagents, wumpus
from kb_agent.wumpus import Action, Cave, Explorer, explorer_for
from kb_agent.wumpus.policies import POLICIES
from tests.quagents.wire import INSTANT, PATIENCE

pytestmark = pytest.mark.slow


def over_the_wire(cave, explorer, room_size=256, killable=True, **options):
    with quagents.Server(cave, port=0, speed_up=INSTANT, room_size=room_size, **options) as server:
        return quagents.play(
            explorer, port=server.port, room_size=room_size, killable=killable, timeout=PATIENCE
        )


def assert_same(remote, local):
    assert (remote.actions, remote.score) == (local.actions, local.score), local.cave.name
    assert remote.outcome == local.outcome or (remote.outcome == "died" and local.outcome.is_death)


def test_the_explorer_acts_as_in_process_on_200_caves_with_and_without_noise():
    actions = set()
    for seed in range(200):
        cave, policy = Cave.random((4, 4), seed), list(POLICIES)[seed % len(POLICIES)]
        local = wumpus.play(cave, explorer_for(cave, policy), record=False)
        for noise in (0, 0.1):
            assert_same(
                over_the_wire(cave, explorer_for(cave, policy), noise=noise, seed=seed), local
            )
        actions.update(local.actions)
    assert actions == set(Action)


@pytest.mark.parametrize("room_size", [64, 101, 8192])
def test_it_does_so_in_odd_caves_and_rooms_with_the_most_noise(room_size):
    for seed in range(4):
        cave = Cave.random((5, 3), seed, pit_rate=0.05, wumpuses=2, arrows=2, start=(2, 2))
        remote = over_the_wire(cave, explorer_for(cave), room_size, noise=0.25, seed=seed)
        assert_same(remote, wumpus.play(cave, record=False))


def test_the_trace_shows_the_same_beliefs_as_in_process():
    cave = Cave.load("aima")
    remote, local = (
        over_the_wire(cave, Explorer(policy="cautious")).trace,
        wumpus.play(cave, Explorer(policy="cautious")).trace,
    )
    for key in ("square", "facing", "percept", "action", "reason", "score", "tick"):
        assert [step[key] for step in remote.steps] == [step[key] for step in local.steps]
    assert remote.result == local.result
    beliefs = {b["square"]: b for step in remote.steps for b in step.get("beliefs", ())}
    assert (beliefs[3, 1]["pit"], beliefs[1, 3]["wumpus"]) == ("yes", "yes")


def test_without_killable_it_plays_as_an_explorer_with_no_arrow():
    cave = Cave(3, 1, wumpuses=[(2, 1)], gold=(3, 1))
    assert over_the_wire(cave, Explorer((3, 1), "cautious")).outcome == "gold"
    assert over_the_wire(cave, Explorer((3, 1), "cautious"), killable=False).actions == ["climb"]


def test_a_risk_that_kills_in_process_kills_over_the_wire():
    caves = (Cave.random((4, 4), seed) for seed in range(2000))
    runs = (wumpus.play(cave, Explorer(policy="rational"), record=False) for cave in caves)
    local = next(run for run in runs if run.outcome.is_death)
    assert_same(over_the_wire(local.cave, Explorer(policy="rational"), noise=0.1), local)


class Reckless(Explorer):
    def act(self, percept):
        super().act(percept)
        return Action.FORWARD


@pytest.mark.parametrize(
    ("pits", "wumpuses", "outcome"),
    [([(2, 1)], [(3, 3)], "fell"), ([], [(2, 1)], "eaten"), ([(2, 1)], [(1, 2)], "died")],
)
def test_a_death_is_named_only_if_the_senses_tell_its_cause(pits, wumpuses, outcome):
    run = over_the_wire(Cave(3, 3, pits, wumpuses), Reckless())
    assert (run.outcome, run.score, run.trace.result["outcome"]) == (outcome, -1001, outcome)


def test_100_clients_at_once_all_finish():
    cave, news = Cave(2, 1, gold=(2, 1)), []
    everyone = threading.Barrier(100, timeout=2 * PATIENCE)

    def client(number):
        return quagents.play(
            explorer_for(cave),
            port=server.port,
            timeout=PATIENCE,
            on_step=lambda trace: len(trace.steps) == 1 and everyone.wait(),
        )

    server = quagents.Server(cave, port=0, speed_up=50, noise=0.1, on_news=news.append)
    with server, ThreadPoolExecutor(100) as pool:
        runs = list(pool.map(client, range(100)))
    for run in runs:
        assert_same(run, wumpus.play(cave, record=False))
    assert sorted(news) == sorted(
        f"bot {n + 1} 'explorer' climbed out with the gold" for n in range(100)
    )
