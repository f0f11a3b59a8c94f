"""The exercise's agent: its own behavior tree, on the same knowledge base as the explorer's."""

from collections.abc import Callable
from functools import partial

from kb_agent.behavior import Condition, Observer, Selector, Sequence, Task
from kb_agent.behavior.node import NodeClass
from kb_agent.logic import any_of
from kb_agent.structures import LinkedList, TreeNode
from kb_agent.wumpus.exercise.rules import STEPS, Move
from kb_agent.wumpus.grid import Size, Square, ahead
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.proof_text import explain, why_safe
from kb_agent.wumpus.routes import QueueClass
from kb_agent.wumpus.rules import Percept


class ExerciseAgent:
    """Knows the cave's size. One tick of its tree is one turn."""

    def __init__(
        self,
        size: Size,
        start: Square,
        wumpuses: int = 1,
        arrows: int = 1,
        *,
        queue_class: QueueClass = LinkedList,
        node_class: NodeClass = TreeNode,
    ) -> None:
        self.knowledge = CaveKnowledge(size, wumpuses)
        self.square, self.arrows = start, arrows
        self.observer: Observer | None = None
        self._queue_class = queue_class
        self._percept = Percept()
        self._move: Move | None = None
        self._reason: Callable[[], str] = str
        self._way: tuple[Move, Square] | None = None
        # fmt: off
        self.tree = Sequence("Basic Behavior",
            Task("Process Percepts", self._process_percepts),
            Selector("Choose Action",
                Sequence("Look For Gold",
                    Condition("Check For Gold", lambda: self._percept.glitter),
                    Task("Pick Up Gold", self._pick_up_gold)),
                Task("Shoot Wumpus", self._shoot_wumpus),
                Selector("Explore",
                    Task("Explore Up", partial(self._explore, Move.UP)),
                    Task("Explore Down", partial(self._explore, Move.DOWN)),
                    Task("Explore Left", partial(self._explore, Move.LEFT)),
                    Task("Explore Right", partial(self._explore, Move.RIGHT)))),
        ).built_on(node_class)
        # fmt: on

    def act(self, percept: Percept) -> Move | None:
        """Tick the tree once. Returns its move, or None if it failed."""
        self._percept = percept
        self._reason = lambda: "no unvisited square is proven safe"
        self.tree.tick(self.observer)
        return self._move

    def explain(self) -> str:
        """The reason for the last move, in plain words."""
        return self._reason()

    def learn(self, percept: Percept) -> None:
        """Tell the knowledge base how the last move turned out. Telling it again does no harm."""
        if self._move in STEPS:
            self.square = ahead(self.square, STEPS[self._move])
        elif self._move is Move.SHOOT:
            self.arrows -= 1
            self.knowledge.shot(self.square, None, percept.scream)
        self._move = self._way = None
        self.knowledge.visit(self.square, percept)

    def _process_percepts(self) -> None:
        self.learn(self._percept)

    def _pick_up_gold(self) -> bool:
        return self._choose(Move.PICK_UP, lambda: "there is a glitter, so the gold is here")

    def _shoot_wumpus(self) -> bool:
        knowledge = self.knowledge
        adjacent = any_of(map(knowledge.live_wumpus, knowledge.neighbors(self.square)))
        if not (self.arrows and knowledge.kb.entails(adjacent)):
            return False
        conclusion = "a live Wumpus is in an adjacent square"
        return self._choose(Move.SHOOT, lambda: explain(knowledge, conclusion, adjacent).text)

    def _explore(self, move: Move) -> bool:
        way = self._way = self._way or self._first_step()
        if way is None or way[0] is not move:
            return False
        return self._choose(move, lambda: why_safe(self.knowledge, way[1]).text)

    def _first_step(self) -> tuple[Move, Square] | None:
        """A nearest unvisited safe square, and the first move in STEPS that starts toward one."""
        knowledge, queue = self.knowledge, self._queue_class()
        first: dict[Square, Move | None] = {self.square: None}
        queue.enqueue(self.square)
        while not queue.is_empty():
            square = queue.dequeue()
            for move, facing in STEPS.items():
                near = ahead(square, facing)
                if near not in first and knowledge.may_exist(near) and knowledge.is_safe(near):
                    first[near] = opening = first[square] or move
                    if near not in knowledge.visited:
                        return opening, near
                    queue.enqueue(near)
        return None

    def _choose(self, move: Move, reason: Callable[[], str]) -> bool:
        self._move, self._reason = move, reason
        return True
