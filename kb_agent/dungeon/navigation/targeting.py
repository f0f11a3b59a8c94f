"""Which square is most worth an arrow."""

from kb_agent.bridges.grid import Square, beside, manhattan
from kb_agent.dungeon.navigation.ways import HopefulSearch, Throttle
from kb_agent.dungeon.world import Percept


class Targeting:
    """Of the squares that only a Wumpus bars, aims at the one with most to hope for behind it."""

    def __init__(self, search: HopefulSearch) -> None:
        self.target: Square | None = None
        self.opens_the_way = False  # whether the exit could be hoped for, after that shot
        self._search, self._map = search, search.floor_plan.map
        self._choices: list[Square] = []
        self._throttle = Throttle(search.knowledge)

    def aim(self, now: Percept, urgent: bool = False) -> None:
        """Choose the target, unless the choices are as they were, or too many to go over yet."""
        knowledge = self._search.knowledge
        suspects = [at for at in knowledge.count.suspects if at in knowledge.frontier]
        is_stale = self.target and not knowledge.only_a_wumpus_bars(self.target)
        if not (self._throttle.is_due(len(suspects)) or urgent or is_stale):
            return
        choices = list(filter(knowledge.only_a_wumpus_bars, suspects)) if now.arrows else []
        if choices == self._choices:
            return
        self._choices, self.target, self.opens_the_way = choices, None, False
        anyway, most = self._spread(set(), now.square) if choices else set(), 0
        for choice in sorted(choices, key=lambda at: manhattan(at, now.square)):
            reached = self._spread(anyway, choice)
            if self._map.exit in reached and self._map.exit not in anyway:
                self.target, self.opens_the_way = choice, True
                return
            if len(reached) > most:
                self.target, most = choice, len(reached)

    def _spread(self, known: set[Square], start: Square) -> set[Square]:
        """Add all that hopeful ways could reach from a square, fetching keys as they go."""
        terrain, reached, queue = self._map, {*known, start}, [start]
        keys = {key for square, key in terrain.keys.items() if square in reached}
        for square in queue:
            if (key := terrain.keys.get(square)) and key not in keys:
                keys.add(key)
                doors = (at for door in terrain.doors if door.key == key for at in door.squares)
                queue += [side for at in doors for side in beside(at) if side in reached]
            for near in beside(square):
                is_new = near not in reached and terrain.admits(near, keys)
                if is_new and self._search.allows(square, near):
                    reached.add(near)
                    queue.append(near)
        self._search.charge_path_nodes(len(queue))
        return reached
