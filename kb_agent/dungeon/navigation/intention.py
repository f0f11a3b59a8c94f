"""A plan that is carried out in a dungeon, where the lie of the land can change too."""

from collections.abc import Iterator

from kb_agent.bridges.agent.domain import all_ways, landmarks, whenever
from kb_agent.bridges.agent.execution import Intention
from kb_agent.bridges.grid import Square
from kb_agent.bridges.world import Percept
from kb_agent.dungeon.navigation.reasons import destination
from kb_agent.planning import FINISH, START, Link

WHEREABOUTS = ("lies", "unlocks", "way-out", "leads", "spans", "spans-later", "adjoins")


class HopefulIntention(Intention):
    """Also watches the links that say in which area each key, gate and exit can be reached."""

    watched = (*Intention.watched, *WHEREABOUTS)
    cut: tuple[Link, ...] = ()  # those that the latest survey has shown to be false

    def walks(self, square: Square) -> Iterator[tuple[Square, Square, str]]:
        """Each walk that is still to be made: its start, its end, and what it is to, in words."""
        for waypoint in self.ahead:
            if waypoint.place:
                yield square, waypoint.place, destination(waypoint)
                square = waypoint.crossing.end if waypoint.crossing else waypoint.place

    def check_against_survey(self, here: Square) -> None:
        """Find the links that the search's latest survey breaks."""
        places = self.search.places
        facts = {*landmarks(places), *all_ways(places)}
        facts |= {("in", places.areas[place]) for place in (here, *places.in_reach[here])}
        past = {START, *self.done_ids()}
        self.cut = tuple(
            link
            for link in self.plan.links
            if link.producer in past and link.consumer not in past and link.consumer != FINISH
            if link.literal.atom[0] in ("in", *WHEREABOUTS)
            if whenever(link.literal.atom) not in facts
        )

    def broken_links(self, percept: Percept) -> list[Link]:
        bridges = (k for k in super().broken_links(percept) if k.literal.atom[0] == "down")
        return list(self.cut or bridges)
