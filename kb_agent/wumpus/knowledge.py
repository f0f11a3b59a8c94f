"""What an agent knows of its cave (Russell and Norvig, sections 7.2 and 7.4.3).

Percepts are told, and every conclusion is an entailment. This is the reasoning of Figure 7.4:

>>> knowledge = CaveKnowledge()
>>> knowledge.visit((1, 1), Percept())
>>> knowledge.visit((2, 1), Percept(breeze=True))
>>> knowledge.is_safe((2, 2))
False
>>> knowledge.visit((1, 2), Percept(stench=True))
>>> knowledge.is_safe((2, 2)), knowledge.has_wumpus((1, 3))
(True, True)

The cave's size may be unknown, so axioms are told square by square, as squares are visited. A
square past a wall that is not found yet is like any other that happens to be empty: nothing is
concluded that a bump could overturn.
"""

from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, Symbol
from kb_agent.wumpus.axioms import Fact, breeze, breeze_axiom, pit, stench, stench_axiom, wumpus
from kb_agent.wumpus.cave import check_counts, check_size
from kb_agent.wumpus.grid import COMPASS, EAST, NORTH, Facing, Size, Square, beside, inside, named
from kb_agent.wumpus.rules import Percept, Shot
from kb_agent.wumpus.wumpus_count import WumpusCount


class CaveKnowledge:
    """A knowledge base about one cave. `size` is None if the agent is not told it."""

    def __init__(self, size: Size | None = None, wumpuses: int = 1) -> None:
        if size is not None:
            check_size(size)
        check_counts(wumpuses, 0)
        self.width = size[0] if size else None  # None until that wall is found
        self.height = size[1] if size else None
        self.extent = (1, 1)  # the cave is at least this wide and high
        self.visited: dict[Square, None] = {}  # dicts, as sets that keep their order
        self.frontier: dict[Square, None] = {}  # unvisited, and beside a visited square
        self.bumps: dict[Facing, Fact] = {}  # how each wall was found, unless it was told
        self.kb = KnowledgeBase()
        self.wumpuses = wumpuses
        self.count = WumpusCount(self.kb, self, wumpuses)
        self.revision = 0  # grows with each new square, wall and shot
        self._ruled_out: set[str] = set()  # a proof stands for ever
        self._left_open: dict[str, int] = {}  # its lack, only while the kb's `revision` is this

    # Telling

    def visit(self, square: Square, percept: Percept) -> None:
        """Learn from standing in a square, alive."""
        if square in self.visited:
            return
        if not self.may_exist(square):
            raise InputError(f"the square {named(square)} is outside the cave")
        tell, around, alive = self.kb.tell, self.neighbors(square), self.count.alive(square)
        tell(breeze_axiom(breeze(square), *map(pit, around)))
        tell(stench_axiom(stench(square), wumpus(square), *map(wumpus, around)))
        tell(~pit(square), Fact("survived {}", square))
        tell(~alive, Fact("survived {}", square, arrow=len(self.count.shots)))
        if percept.breeze:
            tell(breeze(square), Fact("a breeze at {}", square))
        else:
            tell(~breeze(square), Fact("no breeze at {}", square))
        if percept.stench:
            tell(stench(square), Fact("a stench at {}", square))
        else:
            tell(~stench(square), Fact("no stench at {}", square))
        self.count.consider([square, *around], cleared=not percept.stench)
        self._mark_visited(square, around)

    def _mark_visited(self, square: Square, around: list[Square]) -> None:
        self.visited[square] = None
        self.frontier.pop(square, None)
        for near in around:
            if near not in self.visited:
                self.frontier[near] = None
        if not inside(square, self.extent):
            self.extent = max(self.extent[0], square[0]), max(self.extent[1], square[1])
        self.revision += 1

    def bump(self, square: Square, facing: Facing) -> None:
        """Learn from walking into a wall: what lay beyond it holds nothing."""
        if facing == EAST and self.width != square[0]:
            self.width = square[0]
        elif facing == NORTH and self.height != square[1]:
            self.height = square[1]
        else:
            return
        bump = self.bumps[facing] = Fact(f"a bump into the {COMPASS[facing]} wall at {{}}", square)
        for beyond in [s for s in self.count.considered if not self.may_exist(s)]:
            self.kb.tell(~pit(beyond), bump)
            self.kb.tell(~wumpus(beyond), bump)
            self.frontier.pop(beyond, None)
            del self.count.considered[beyond]
        self.count.close_shots()
        self.revision += 1

    def shot(
        self, origin: Square, facing: Facing | None, scream: bool, reach: int | None = None
    ) -> None:
        """Learn from an arrow, and from the scream or the silence after it. See `Shot`."""
        self.count.add_shot(Shot(origin, facing, scream, reach))
        self.revision += 1

    # Asking

    def is_safe(self, square: Square) -> bool:
        """Whether the percepts so far prove that entering `square` cannot kill."""
        return self.rules_out(pit(square)) and self.rules_out(self.live_wumpus(square))

    def is_pit_free(self, square: Square) -> bool:
        """Whether the percepts so far prove that `square` has no pit."""
        return self.rules_out(pit(square))

    def has_pit(self, square: Square) -> bool | None:
        """True or False if that is proven, and otherwise None."""
        return self.may_exist(square) and self.kb.ask(pit(square))

    def has_wumpus(self, square: Square) -> bool | None:
        """Whether it holds a Wumpus, alive or dead: True or False if proven, otherwise None."""
        self.count.consider([square])
        return self.may_exist(square) and self.kb.ask(wumpus(square))

    def has_live_wumpus(self, square: Square) -> bool | None:
        """Whether it holds a live Wumpus: True or False if proven, and otherwise None."""
        return self.may_exist(square) and self.kb.ask(self.live_wumpus(square))

    def live_wumpus(self, square: Square) -> Symbol:
        """The symbol that says that a live Wumpus is in `square` now."""
        if square not in self.count.considered:
            self.count.consider([square])
        return self.count.alive(square)

    def rules_out(self, symbol: Symbol) -> bool:
        """Whether the knowledge base entails ¬symbol. It is asked no more often than need be."""
        name, kb = symbol.name, self.kb
        if name in self._ruled_out:
            return True
        if self._left_open.get(name) == kb.revision:
            return False
        if kb.entails(~symbol):
            self._ruled_out.add(name)
            return True
        self._left_open[name] = kb.revision
        return False

    # The walls. Those to the west and south are known from the outset.

    def may_exist(self, square: Square) -> bool:
        """Whether the square is inside all the walls that are known."""
        x, y = square
        return 1 <= x <= (self.width or x) and 1 <= y <= (self.height or y)

    def exists(self, square: Square) -> bool:
        """Whether the square is certainly in the cave, which is a rectangle."""
        width, height = self.width or self.extent[0], self.height or self.extent[1]
        return 1 <= square[0] <= width and 1 <= square[1] <= height

    def neighbors(self, square: Square) -> list[Square]:
        """The squares beside one that may be in the cave."""
        return list(filter(self.may_exist, beside(square)))
