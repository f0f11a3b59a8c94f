import socket

import psutil
import pytest
from distributed import LocalCluster

from kb_agent.wumpus.tournament import Entrant, evaluate, seeded_caves

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as cluster:
        yield cluster


def test_a_cluster_that_loses_a_worker_gives_the_same_results(cluster, cli):
    entrants, killed = [Entrant.named("rational"), Entrant.named("cautious")], []

    def caves():
        for number, cave in enumerate(seeded_caves(300)):
            if number == 150:  # tasks have been handed out, and half are yet to be
                killed.append(psutil.Process(cluster.workers[0].pid))
                killed[0].kill()
            yield cave

    there = evaluate(caves(), entrants, scheduler=cluster.scheduler_address)
    assert not killed[0].is_running() or killed[0].status() == psutil.STATUS_ZOMBIE
    assert there.summary() == evaluate(seeded_caves(300), entrants, jobs=1).summary()
    command = "evaluate", "aima", "ex0", "--json"
    assert cli(*command, "--scheduler", cluster.scheduler_address).out == cli(*command).out


def test_a_scheduler_that_does_not_answer_is_bad_input(cli, monkeypatch):
    monkeypatch.setattr("kb_agent.parallel.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        status, _, err = cli(
            "evaluate", "aima", "--scheduler", "tcp://{}:{}".format(*ours.getsockname())
        )
    assert status == 2
    assert "no Dask scheduler answers" in err
