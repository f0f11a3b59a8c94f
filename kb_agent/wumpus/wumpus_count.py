"""How many Wumpuses there are, and what the arrows did (Russell and Norvig, section 7.7.1).

The book says "at most one Wumpus" with a sentence for each pair of squares. That cannot be done in
a cave of unknown size, so here the count grows: a square is `considered` when it first matters, and
its sentences are told then. The count is what clears a square that no percept has touched:

>>> from kb_agent.wumpus import CaveKnowledge, Percept
>>> knowledge = CaveKnowledge(wumpuses=1)
>>> knowledge.visit((1, 1), Percept(stench=True))
>>> knowledge.count.suspects
[(2, 1), (1, 2)]
>>> knowledge.has_wumpus((4, 4))
False
"""

from collections.abc import Iterable
from typing import Protocol

from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, Quota, Sentence, Symbol, any_of, at_least
from kb_agent.wumpus.axioms import Fact, alive_after, arrow_axiom, wumpus
from kb_agent.wumpus.grid import COMPASS, EAST, NORTH, Size, Square, inside, squares
from kb_agent.wumpus.rules import Shot


class Known(Protocol):
    """What the count needs of a `CaveKnowledge`."""

    width: int | None
    height: int | None
    extent: Size

    def may_exist(self, square: Square) -> bool: ...
    def rules_out(self, symbol: Symbol) -> bool: ...


class WumpusCount:
    """Tells a knowledge base about `total` Wumpuses, of which `left` are alive."""

    def __init__(self, kb: KnowledgeBase, known: Known, total: int) -> None:
        self._kb, self._known = kb, known
        self.total = self.left = total
        self.shots: list[Shot] = []
        self.considered: dict[Square, None] = {}
        self.suspects: list[Square] = []  # those of them that were not cleared at first sight
        self._alive: dict[tuple[Square, int], Symbol] = {}  # by square and arrow
        self._open_shots: list[int] = []  # flew toward a wall that is not found yet
        self._all_counted = False
        self._quota = self._new_quota()

    def alive(self, square: Square, arrows: int | None = None) -> Symbol:
        """The symbol for a live Wumpus in a square, now or after so many arrows."""
        alive = wumpus(square)
        if not self.shots:
            return alive
        for arrow, shot in enumerate(self.shots[:arrows], 1):
            if shot.passes(square):
                if (square, arrow) not in self._alive:
                    self._alive[square, arrow] = self._tell_arrow(square, arrow, alive)
                alive = self._alive[square, arrow]
        return alive

    def consider(self, places: Iterable[Square], cleared: bool = False) -> None:
        """Bring squares under the count. One that is already `cleared` adds nothing to it."""
        known = self._known
        for square in places:
            if square not in self.considered and known.may_exist(square):
                self.considered[square] = None
                if cleared and not self.shots:
                    continue
                alive = self.alive(square)  # this tells what each arrow did there
                if not (cleared or known.rules_out(alive)):
                    self.suspects.append(square)
                    self._quota.include(alive)
        if known.width and known.height and not self._all_counted:
            self._count_all((known.width, known.height))

    def add_shot(self, shot: Shot) -> None:
        """Tell what an arrow did. After a scream, one Wumpus fewer may be alive."""
        if shot.hit and not self.left:
            raise InputError(f"heard more screams than the cave has Wumpuses ({self.total})")
        self.shots.append(shot)
        self._open_shots.append(len(self.shots))
        survivors = [self.alive(square) for square in self.suspects]
        if shot.hit:
            self.left -= 1
            self._quota = self._new_quota()
            for survivor in survivors:
                self._quota.include(survivor)
        self.close_shots()

    def close_shots(self) -> None:
        """Once an arrow's whole path is known, a scream means that a Wumpus was in it."""
        known = self._known
        for arrow in list(self._open_shots):
            shot = self.shots[arrow - 1]
            if shot.facing == EAST and known.width is None:
                continue
            if shot.facing == NORTH and known.height is None:
                continue
            self._open_shots.remove(arrow)
            if shot.hit:
                size = known.width or known.extent[0] + 1, known.height or known.extent[1] + 1
                walls = (shot.facing,) if shot.facing else (EAST, NORTH)
                self._kb.tell(self._victim(arrow, size), self.heard(arrow)._replace(walls=walls))
            self.consider(shot.path(known.may_exist))
        self.consider([])  # a new wall may have left too little room elsewhere

    def open_victims(self, size: Size) -> list[Sentence]:
        """What the screams from the other arrows would mean, if the cave were of this size."""
        return [self._victim(n, size) for n in self._open_shots if self.shots[n - 1].hit]

    def heard(self, arrow: int) -> Fact:
        """Which way an arrow went, and whether a scream followed."""
        origin, facing, hit, _ = self.shots[arrow - 1]
        which = f"arrow {arrow} " if arrow > 1 else ""
        way = f"{COMPASS[facing]} from" if facing else "all around"
        return Fact(
            f"{'a' if hit else 'no'} scream after shooting {which}{way} {{}}", origin, arrow
        )

    def _victim(self, arrow: int, size: Size) -> Sentence:
        path = self.shots[arrow - 1].path(lambda square: inside(square, size))
        return any_of(self.alive(square, arrow - 1) for square in path)

    def _new_quota(self) -> Quota:
        return self._kb.quota(self.left, Fact(_count_words(self.total)))

    def _count_all(self, size: Size) -> None:
        """Tell that the Wumpuses must be somewhere, once "elsewhere" is too small to hold them."""
        if size[0] * size[1] - len(self.considered) < self.left:
            self._all_counted = True
            self.consider(squares(size))
            within = filter(self._known.may_exist, self.suspects)
            somewhere = at_least(self.left, map(self.alive, within))
            self._kb.tell(somewhere, Fact(_count_words(self.total), walls=(EAST, NORTH)))

    def _tell_arrow(self, square: Square, arrow: int, alive_before: Symbol) -> Symbol:
        """Tell what an arrow did to one square in its path, and return the square's new symbol."""
        shot = self.shots[arrow - 1]
        if not shot.hit:
            self._kb.tell(~alive_before, self.heard(arrow))
            return alive_before
        in_front = [
            self.alive(s, arrow - 1) for s in shot.before(square) if self._known.may_exist(s)
        ]
        alive_now = alive_after(arrow, square)
        self._kb.tell(arrow_axiom(alive_now, alive_before, *in_front), self.heard(arrow))
        return alive_now


def _count_words(total: int) -> str:
    few = {0: "the cave has no Wumpus", 1: "there is only one Wumpus"}
    return few.get(total, f"there are only {total} Wumpuses")
