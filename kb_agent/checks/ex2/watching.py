"""The explorer on a student's knowledge, with what that knowledge proves at each step."""

from dataclasses import replace
from typing import Any

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex2.symbols import pit, wumpus
from kb_agent.checks.replays import Watched, answers_of
from kb_agent.logic import KnowledgeBase
from kb_agent.wumpus import Action, Cave, Explorer, Percept, Square
from kb_agent.wumpus.recording import Claim


def replay(kind: Any, cave: Cave) -> Any:
    """Play a cave on your knowledge class, and show what it proves beside what can be proven."""
    return WatchedExplorer(kind, cave).playback()


def explorer_with(kind: Any, cave: Cave) -> Explorer:
    """The lesson's explorer: it has no arrow, and enters only what `kind` calls safe."""
    return Explorer(cave.size, "cautious", start=cave.start, arrows=0, knowledge_class=kind)


class WatchedExplorer(Watched):
    """`rash` tells of the first square that was called safe without proof."""

    logic_only = True

    def __init__(self, kind: Any, cave: Cave) -> None:
        super().__init__(f"explorer with {kind.__name__}", replace(cave, arrows=0))
        self.rash = ""
        self._kind, self._known = kind, Evidence(cave.size)
        self._explorer: Explorer | None = None

    @property
    def timid(self) -> list[Square]:
        """The squares that can now be proven safe, but are not called so."""
        doubted = (square for square, claim in self.beliefs.items() if not claim.safe)
        return [square for square in doubted if self._known.is_safe(square)]

    def choose(self, percept: Percept) -> Action:
        explorer = self._explorer = self._explorer or explorer_with(self._kind, self.cave)
        action, here = explorer.act(percept), explorer.state.square
        if here not in self._known.percepts:
            self._known.visit(here, percept)
            frontier = self._known.frontier
            self.beliefs = {each: _claim(explorer.knowledge, each) for each in [*frontier, here]}
            for square in frontier:
                if self.beliefs[square].safe and not self._known.is_safe(square):
                    self.rash = self.rash or f"{square}, on reaching {here}"
        safe = [str(each) for each in self._known.frontier if self.beliefs[each].safe]
        self.reason = f"your is_safe accepts {', '.join(safe) or 'no new square'}"
        if explorer.state.has_gold or percept.glitter:
            self.reason = "the gold is found, so it goes home"
        return action


def _claim(knowledge: Any, square: Square) -> Claim:
    safe, mine = bool(knowledge.is_safe(square)), getattr(knowledge, "mine", None)
    if not isinstance(mine, KnowledgeBase):
        return Claim(safe)
    has_pit, has_wumpus, reason = answers_of(mine, "self.mine", pit(square), wumpus(square))
    return Claim(safe, has_pit, has_wumpus, reason=reason)
