"""Path searches that hope for the best of unseen squares, and ask the knowledge base of the rest.

One rule shapes them all. Standing beside an undecided square has not settled it, so a way may enter
it only from a square that is not visited yet. The percept there may well prove it safe. A hopeful
way therefore leads to the evidence that it needs, and its first new square is always proven safe.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from kb_agent.bridges.agent.metered_search import MeteredSearch
from kb_agent.bridges.agent.places import places_of
from kb_agent.bridges.grid import Square, beside, manhattan
from kb_agent.dungeon.knowledge import DungeonKnowledge
from kb_agent.dungeon.navigation.survey import Survey
from kb_agent.dungeon.world import Briefing
from kb_agent.planning import sma_star

Way = tuple[Square, ...]
UNDECIDED_COST = 1  # the turns that such a square is reckoned to cost, besides the step onto it
SHORT_LIST = 24


class Cut(Exception):
    """A walk has no hopeful way left. `square` is to blame, and more are now `barred`."""

    def __init__(self, square: Square) -> None:
        self.square = square


class Throttle:
    """When to ask again about a whole list of undecided squares, which seldom changes.

    A short list is asked about after every new square. A long one waits for about as many new
    squares as it has, so that a turn takes few queries however many Wumpuses there are.
    """

    def __init__(self, knowledge: DungeonKnowledge) -> None:
        self._knowledge, self._last = knowledge, -SHORT_LIST

    def is_due(self, length: int) -> bool:
        """Whether it is time. If so, the wait starts again."""
        due = self._knowledge.revision - self._last >= length - SHORT_LIST
        self._last = self._knowledge.revision if due else self._last
        return due


class HopefulSearch(MeteredSearch):
    """The dynamic world's searches and their bill, over what is left of the floor plan."""

    def __init__(self, briefing: Briefing, knowledge: DungeonKnowledge) -> None:
        self.floor_plan, self.knowledge = places_of(briefing.map), knowledge
        super().__init__(self.floor_plan, briefing.price, briefing.bounds)
        self.barred: set[Square] = set()  # proven hazards, and squares that no way could settle
        self.delay = 0  # the steps that ways have grown by, since this was last set to 0
        self._latest: dict[Square, Way] = {}  # by where it ends
        self._throttle = Throttle(knowledge)

    def survey(self, here: Square) -> None:
        """Cut the floor plan into areas again, leaving out the barred squares."""
        self.barred.update(self.knowledge.hazards)
        self.places = Survey(self.floor_plan, self.barred, self.places, here)

    def reconsider(self, here: Square) -> bool:
        """Unbar the squares that are now proven safe, and say whether there were any."""
        knowledge = self.knowledge
        undecided = self.barred - knowledge.hazards.keys()
        near = [at for at in undecided if at in knowledge.visited or at in beside(here)]
        asked = undecided if self._throttle.is_due(len(undecided)) else near
        cleared = set(filter(knowledge.is_safe, sorted(asked)))
        self.barred -= cleared
        return bool(cleared)

    def is_deadly(self, square: Square) -> bool:
        """Whether a square beside the visited ones is proven to kill."""
        return square in self.knowledge.frontier and self.knowledge.hazard(square) is not None

    def known_way(self, start: Square, end: Square) -> Way:
        """The way that was last found for a walk, or what is left of it. It may be out of date."""
        latest = self._latest.get(end, ())
        if start in latest:
            return latest[latest.index(start) :]
        return self._paths.get((start, end), ())

    def obstacle(self, way: Way) -> Square | None:
        """The first square at which a way breaks the rule, or meets a proven hazard."""
        steps = pairwise(way)
        return next((to for at, to in steps if to in self.barred or not self.allows(at, to)), None)

    def distance(self, start: Square, end: Square) -> int:
        return len(way) - 1 if (way := self.known_way(start, end)) else manhattan(start, end)

    def path(self, start: Square, end: Square) -> Way:
        """A hopeful way over ground, which is kept for as long as it holds. Raises Cut."""
        if deadly := next(filter(self.is_deadly, (start, end)), None):
            raise Cut(deadly)
        way = self.known_way(start, end)
        if (obstacle := self.obstacle(way)) or not way:
            old, way = way, self._hopeful_way(start, end, obstacle)
            self.delay += len(way) - len(old) if old else 0
        self._paths[start, end] = self._latest[end] = way
        return way

    def path_over(self, deck: Way, start: Square, end: Square) -> Way:
        """As in the dynamic world, but it raises Cut if the far side cannot be stepped onto."""
        way = super().path_over(deck, start, end)
        if self.obstacle(way[-2:]):
            self.barred.add(end)
            raise Cut(end)
        return way

    def allows(self, square: Square, near: Square) -> bool:
        """Whether a hopeful way may take this step."""
        knowledge = self.knowledge
        if near not in knowledge.frontier or knowledge.is_safe(near):
            return True
        return not knowledge.hazard(near) and square not in knowledge.visited

    def _hopeful_way(self, start: Square, end: Square, blame: Square | None) -> Way:
        knowledge, ground = self.knowledge, self.places.map.ground
        underfoot = gate.squares if (gate := self.places.map.gates.get(start)) else ()
        refused: dict[Square, None] = {}
        entered = set()

        def steps(square: Square) -> Iterator[tuple[Square, float]]:
            entered.add(square)
            for near in beside(square):
                if near not in ground and near not in underfoot:
                    continue
                if not self.allows(square, near):
                    refused[near] = None
                elif near in knowledge.frontier and not knowledge.is_safe(near):
                    yield near, 1 + UNDECIDED_COST
                else:
                    yield near, 1

        if end not in ground:
            raise Cut(end)
        if way := self.search(start, end.__eq__, steps, lambda at: manhattan(at, end)):
            return way
        boundary = [square for square in refused if square not in entered]
        self.barred.update(boundary)
        raise Cut(blame or min(boundary or [end], key=lambda at: manhattan(at, end)))

    def search(
        self,
        start: Square,
        is_goal: Callable[[Square], bool],
        steps: Callable[[Square], Iterator[tuple[Square, float]]],
        heuristic: Callable[[Square], float] = lambda square: 0,
    ) -> Way:
        """The cheapest way to a goal by SMA*, or () if there is none. Its nodes are charged."""
        bounds = self.bounds
        remembered = cache(lambda square: list(steps(square)))
        found = sma_star(
            start,
            is_goal,
            remembered,
            heuristic,
            memory=bounds.path_memory,
            depth=bounds.path_depth,
        )
        self.charge_path_nodes(found.expanded)
        if found.status == "limit":
            self.out_of_bounds(f"from {start}")
        return found.path
