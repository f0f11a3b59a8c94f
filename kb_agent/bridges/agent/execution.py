"""A plan that is being carried out: the order of its steps, and how far they have got."""

from collections import deque
from typing import NamedTuple

from kb_agent.bridges.agent.domain import changing_facts
from kb_agent.bridges.agent.metered_search import MeteredSearch
from kb_agent.bridges.agent.places import Crossing, Places
from kb_agent.bridges.grid import Square, manhattan
from kb_agent.bridges.world import PICK_UP, Action, Percept
from kb_agent.planning import FINISH, START, Link, PartialPlan, Step


class Waypoint(NamedTuple):
    """A step of a plan, with the place on the map where it is done."""

    step: Step
    place: Square | None  # where it is done; a `move` is merely part of the walk to the next
    crossing: Crossing | None = None

    def __str__(self) -> str:
        name, (thing, *rest) = self.step.name, self.step.args
        words = {
            "pick-up": f"pick up key {thing}",
            "pass": f"go through {thing}",
            "move": f"walk from {thing} to {rest[0]}",
            "leave": "leave by the exit",
        }
        return words.get(name, f"{name.removesuffix('-later')} {thing}")

    @property
    def bridge(self) -> str | None:
        """The bridge that must be down for it, if any."""
        return self.crossing.gate.name if self.crossing and not self.crossing.gate.key else None


class Intention:
    """Turns a plan's steps into actions, one a turn."""

    watched: tuple[str, ...] = ("in", "has", "opened", "down")  # the other facts cannot change

    def __init__(self, plan: PartialPlan, search: MeteredSearch, square: Square) -> None:
        self.plan, self.search = plan, search
        self.waypoints = _nearest_first(plan, search.places, square)
        if search.planner == "textbook":
            self.waypoints = _with_ways_back(self.waypoints, search.places, square)
        self.done = 0
        self.area = search.places.areas[square]  # as the plan has it, which a `move` runs ahead of
        self.actions: deque[Action] = deque()  # those left before the next waypoint is passed

    @property
    def ahead(self) -> list[Waypoint]:
        """The plan's steps that are not yet done, in order."""
        return self.waypoints[self.done :]

    def done_ids(self) -> set[int]:
        """The plan's steps that are done."""
        begun = {waypoint.step.id for waypoint in self.waypoints[: self.done]}
        return begun - {waypoint.step.id for waypoint in self.ahead}  # a way back is the same step

    def broken_links(self, percept: Percept) -> list[Link]:
        """The causal links that should hold now, but do not."""
        links = self.plan.broken_links(changing_facts(self.area, percept), self.done_ids())
        return [link for link in links if link.literal.atom[0] in self.watched]

    def barred_by(self, percept: Percept) -> str | None:
        """The bridge at whose head the agent stands, if that is next and it is up."""
        waypoint = self._present()
        barred = percept.square == waypoint.place and waypoint.bridge not in percept.down
        return waypoint.bridge if barred else None

    def prepare(self, square: Square) -> None:
        """Have the path search work out the next waypoint's actions, if it has not yet."""
        while not self.actions:
            step, place, crossing = self.waypoints[self.done]
            if place is None:
                self._finish_waypoint()
                continue
            on_gate = crossing and square in crossing.gate.squares
            path = (square,) if on_gate else self.search.path(square, place)
            if crossing:
                path += self.search.path_over(crossing.gate.squares, path[-1], crossing.end)[1:]
            self.actions.extend(Action("step", each) for each in path[1:])
            if step.name == "pick-up":
                self.actions.append(PICK_UP)
            elif step.name == "open":
                door = next(gate for gate in self.search.places.sides if gate.name == step.args[0])
                handle = min(door.squares, key=lambda each: manhattan(each, place))
                self.actions.append(Action("open", handle))

    def take_action(self) -> Action:
        """The next of the prepared actions."""
        action = self.actions.popleft()
        if not self.actions:
            self._finish_waypoint()
        return action

    def _present(self) -> Waypoint:
        return next(waypoint for waypoint in self.ahead if waypoint.place)

    def _finish_waypoint(self) -> None:
        for effect in self.waypoints[self.done].step.effects:
            if effect.literal.positive and effect.literal.atom[0] == "in":
                self.area = effect.literal.atom[1]
        self.done += 1


def _nearest_first(plan: PartialPlan, places: Places, square: Square) -> list[Waypoint]:
    """One order of the plan's steps: wherever it leaves a choice, the nearest comes next."""
    waypoints, done = [], 1 << START
    while (ready := plan.orderings.ready(done)) != [FINISH]:
        choices = [_waypoint(plan.steps[each], places) for each in ready]
        waypoint = min(choices, key=lambda choice: manhattan(square, choice.place or square))
        waypoints.append(waypoint)
        done |= 1 << waypoint.step.id
        square = waypoint.crossing.end if waypoint.crossing else waypoint.place or square
    return waypoints


def _with_ways_back(waypoints: list[Waypoint], places: Places, square: Square) -> list[Waypoint]:
    """A plan of reach.pddl has one way into each area. Go in and out by those, between the jobs."""
    jobs = [each for each in waypoints if each.place and not each.crossing]
    into = {each.step.args[-1]: each for each in waypoints if each not in jobs}

    def ways_to(area: str) -> list[Waypoint]:
        return [*ways_to(into[area].step.args[-2]), into[area]] if area in into else []

    route: list[Waypoint] = []
    came_by: list[Waypoint] = []
    for job in jobs:
        needed = ways_to(places.areas[job.place or square])
        for step, _, way in reversed([each for each in came_by if each not in needed]):
            if way:
                route.append(Waypoint(step, way.end, way._replace(start=way.end, end=way.start)))
        route += [*(each for each in needed if each not in came_by), job]
        came_by = needed
    return [*(Waypoint(each.step, None) for each in waypoints if each not in route), *route]


def _waypoint(step: Step, places: Places) -> Waypoint:
    if step.name == "move":
        return Waypoint(step, None)
    if step.name == "leave":
        return Waypoint(step, places.map.exit)
    place = places.squares[step.args[1]]
    if step.name in ("pick-up", "open"):
        return Waypoint(step, place)
    wanted = step.args[0], places.squares[step.args[2]]
    way = next(way for way in places.crossings[place] if (way.gate.name, way.end) == wanted)
    return Waypoint(step, place, way)
