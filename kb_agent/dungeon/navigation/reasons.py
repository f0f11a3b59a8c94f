"""The agent's decisions, in words."""

from dataclasses import dataclass

from kb_agent.bridges.agent.execution import Intention, Waypoint
from kb_agent.bridges.grid import Square
from kb_agent.dungeon.knowledge import DungeonKnowledge
from kb_agent.wumpus.grid import named


@dataclass
class Account:
    """What the playback shows beside the agent's reason."""

    way: tuple[Square, ...] = ()  # the squares that it means to walk next
    about: Square | None = None  # the square whose proof is behind the reason
    cause: tuple[str, Square | None] = "", None  # why the last plan was dropped


def destination(waypoint: Waypoint) -> str:
    """Such as "key b", "bridge 2" or "door A"."""
    kind, thing = waypoint.step.name, waypoint.step.args[0]
    if kind in ("leave", "pick-up"):
        return "the exit" if kind == "leave" else f"key {thing}"
    return thing.replace("bridge", "bridge ") if waypoint.bridge else f"door {thing[5].upper()}"


def crosses(goal: str, square: Square, knowledge: DungeonKnowledge) -> str:
    """Such as "The way to key b crosses (7,3), a proven pit"."""
    hazard = knowledge.hazard(square)
    what = f"a proven {hazard}" if hazard else "which is undecided"
    return f"The way to {goal} crosses {named(square)}, {what}"


def way_around(way: tuple[Square, ...], square: Square, knowledge: DungeonKnowledge) -> str:
    """What a new way does about a square that stopped the old one."""
    new = next((each for each in way if each not in knowledge.visited), None)
    if knowledge.hazard(square) or new is None:
        return "so it goes around"
    return f"so it goes by {named(new)} to learn more"


def new_route(old: Intention, new: Intention) -> str:
    """The first gate of a new plan that the old one would not have gone by next."""
    planned = [waypoint.crossing for waypoint in old.ahead if waypoint.crossing]
    gates = [waypoint for waypoint in new.ahead if waypoint.crossing]
    fresh = [waypoint for waypoint in gates if waypoint.crossing not in planned]
    if not fresh:
        return "so the plan does without it"
    ahead = [waypoint for waypoint in fresh if waypoint.crossing not in _ways_back(old)] or fresh
    return f"so the plan goes by {destination(ahead[0])}"


def _ways_back(old: Intention) -> list[object]:
    done = [waypoint.crossing for waypoint in old.waypoints[: old.done] if waypoint.crossing]
    return [way._replace(start=way.end, end=way.start) for way in done]
