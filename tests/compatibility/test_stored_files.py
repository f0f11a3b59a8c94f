"""The files that an earlier release wrote still open."""

import json
import pkgutil
from pathlib import Path

import pytest

from kb_agent.playback import page
from kb_agent.trace import VERSION, Trace, kinds
from kb_agent.wumpus import Cave

STORED = Path(__file__).with_name("stored")
TRACES = ["wumpus", "wumpus-with-derivations", "exercise", "bridges", "dungeon", "plan"]


@pytest.mark.parametrize("name", TRACES)
def test_a_stored_trace_opens_whole(name):
    path = STORED / f"{name}-1.json"
    trace = Trace.load(path)
    assert json.loads(trace.to_json()) == json.loads(path.read_text())
    assert trace.title in page(trace)


def test_every_kind_and_version_of_trace_has_a_stored_sample():
    stored = [json.loads(path.read_text()) for path in STORED.glob("*.json")]
    traces = [each for each in stored if each.get("format") == "kb-agent trace"]
    names = {kind.name for kind in pkgutil.iter_modules(kinds.__path__)}
    assert {trace["kind"] for trace in traces} == names
    assert {trace["version"] for trace in traces} == set(range(1, VERSION + 1))


def test_a_stored_cave_opens():
    expected = Cave(3, 2, [(1, 2), (3, 2)], [(3, 2), (3, 1)], (1, 2), start=(2, 1), arrows=2)
    assert Cave.load(STORED / "cave.txt") == expected


def test_a_stored_map_opens(cli):
    status, out, _ = cli("scenario", STORED / "map.txt", "--held-down", "--json")
    assert (status, json.loads(out)["reached_exit"]) == (0, True)
