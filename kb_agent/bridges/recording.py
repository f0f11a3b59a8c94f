"""Writes a run down turn by turn, as the trace that trace/kinds/bridges.py describes.

>>> from kb_agent.bridges import Map, play
>>> trace = play(Scenario(Map.from_text("1=>"), rate=0)).trace
>>> [step["action"] for step in trace.steps]
['think', 'step', 'step', None]
"""

from typing import Any

from kb_agent.behavior import Behavior, TickLog, outline
from kb_agent.bridges.agent.execution import Intention
from kb_agent.bridges.follower import Dropped, follower_of
from kb_agent.bridges.grid import Gate
from kb_agent.bridges.scenario import Scenario
from kb_agent.bridges.world import Action, Percept
from kb_agent.planning import FINISH, START, Link
from kb_agent.trace import Trace


class Recorder:
    """Watches an agent from outside, and keeps only what changes.

    Any agent will do. Its `name`, `reason`, `tree` and plans are recorded if it has them.
    """

    kind = "bridges"

    def __init__(self, scenario: Scenario, agent: object, seed: int, price: float) -> None:
        tree = getattr(agent, "tree", None)
        self.agent, self.ticks = agent, TickLog(tree) if isinstance(tree, Behavior) else None
        name = name_of(agent)
        setting = {
            "rows": list(scenario.map.rows),
            "bridges": [_gate(each) for each in scenario.map.bridges],
            "doors": [_gate(each) for each in scenario.map.doors],
            "rate": scenario.rate,
            "price": price,
            "strategy": name,
            "seed": seed,
            "tree": outline(tree) if isinstance(tree, Behavior) else [],
        }
        self.trace = Trace(self.kind, f"{scenario.name}, {name}, seed {seed}", setting)
        self._last: dict[str, object] = {}
        self._intention: Intention | None = None
        self._dropped: Dropped | None = None

    def note(self, percept: Percept, action: Action | None, reason: str | None = None) -> None:
        """Add a turn: what was seen, and what the agent chose to do."""
        step: dict[str, Any] = {
            "square": percept.square,
            "action": action.kind if action else None,
            "reason": reason or str(getattr(self.agent, "reason", "")),
            "tick": self.ticks.take() if self.ticks else [],
        }
        self._note_plans(step)
        now = {
            "down": sorted(percept.down),
            "keys": sorted(percept.keys),
            "opened": sorted(percept.opened),
            "done": self._steps_done(action),
        }
        step |= {name: value for name, value in now.items() if value != self._last.get(name)}
        self._last = now
        self.trace.steps.append(step)

    def finish(self, percept: Percept, outcome: str, verdict: str, optimal: int | None) -> None:
        """Add how things ended."""
        self.note(percept, None, verdict)
        self.trace.result = {"outcome": str(outcome), "optimal_turns": optimal}

    def _note_plans(self, step: dict[str, Any]) -> None:
        if not (follower := follower_of(self.agent)):
            return
        dropped, intention = follower.dropped, follower.intention
        if dropped and dropped is not self._dropped:
            links = watched_links(dropped.intention)
            step["broke"] = [links.index(link) for link in dropped.links]
        if intention and intention is not self._intention:
            step["plan"] = _plan(intention)
        self._dropped, self._intention = dropped, intention

    def _steps_done(self, action: Action | None) -> int:
        """Before the turn's action, though the agent has already struck that off."""
        if not self._intention:
            return 0
        acting = action is not None and action.kind not in ("think", "wait")
        return self._intention.done - (acting and not self._intention.actions)


def name_of(agent: object) -> str:
    """An agent's `name`, or else that of its class."""
    return str(getattr(agent, "name", type(agent).__name__))


def _gate(gate: Gate) -> dict[str, object]:
    return {"name": gate.name, "squares": list(gate.squares)}


def watched_links(intention: Intention) -> list[Link]:
    """The causal links that a trace shows."""
    links = intention.plan.links
    return [k for k in links if k.literal.atom[0] in intention.watched and k.consumer != FINISH]


def _plan(intention: Intention) -> dict[str, object]:
    places = {waypoint.step.id: place for place, waypoint in enumerate(intention.waypoints)}
    steps = [
        {
            "text": str(waypoint),
            "step": str(waypoint.step),
            "squares": [waypoint.place, *([waypoint.crossing.end] if waypoint.crossing else [])]
            if waypoint.place
            else [],
        }
        for waypoint in intention.waypoints
    ]
    links = [
        {
            "producer": None if link.producer == START else places[link.producer],
            "fact": str(link.literal),
            "consumer": places[link.consumer],
        }
        for link in watched_links(intention)
    ]
    return {"steps": steps, "links": links}
