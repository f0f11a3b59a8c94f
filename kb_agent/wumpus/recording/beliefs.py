"""What can be proven about every square, as a trace shows it.

A cave of unknown size has endlessly many squares, but the knowledge base can tell few of them
apart. Those beside the agent's path, and those in an arrow's, are watched one by one. The rest fall
into regions whose squares are all alike, so that asking about one of them answers for all: the far
end of each arrow's path, and everywhere else. The true cave plays no part in this.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, product
from typing import Any, cast

from kb_agent.trace import Trace
from kb_agent.trace.kinds.wumpus import FARTHEST, Belief, Region, Verdict
from kb_agent.wumpus.axioms import pit, wumpus
from kb_agent.wumpus.grid import (
    COMPASS,
    EAST,
    NORTH,
    Facing,
    Square,
    ahead,
    beside,
    inside,
    squares,
)
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.proof_text import kills, why_pit, why_safe, why_wumpus
from kb_agent.wumpus.recording.proof_steps import ProofWriter

AWAY = 8  # squares past the explored part of the cave

Answers = tuple[bool | None, bool | None, bool | None]  # a pit, a Wumpus, a live Wumpus


class BeliefWatcher:
    """Reports the beliefs that have changed, citing their proofs in a trace.

    Squares that are `known` from the outset belong to no region, and are reported only if visited.
    """

    def __init__(
        self, knowledge: CaveKnowledge, trace: Trace, known: Iterable[Square] = ()
    ) -> None:
        self._knowledge, self._proofs = knowledge, ProofWriter(knowledge, trace)
        self._shown: dict[Square, object] = dict.fromkeys(known)  # each one's last report
        self._open: dict[Square, None] = {}  # those of which more may yet be proven
        self._samples: dict[Square, Facing | None] = {}  # the square that speaks for each region
        self._regions: dict[object, Region] | None = None
        self._walls = knowledge.width, knowledge.height
        self._revision = self._regions_revision = -1

    def changes(self, here: Square) -> list[Belief]:
        """The beliefs that differ from the last call's, now that the agent stands `here`."""
        if self._revision == self._knowledge.revision:
            return []
        self._revision = self._knowledge.revision
        self._watch(here)
        asked, self._open, changed = self._ask(list(self._open)), {}, []
        for square, answers in asked:
            has_pit, has_wumpus, alive = answers
            if has_pit is None or has_wumpus is None or alive is not False:
                self._open[square] = None
            if (report := self._report(square, answers)) != self._shown[square]:
                self._shown[square] = report
                changed.append(self._belief(square, answers))
        return changed

    def regions(self) -> list[Region] | None:
        """What holds for all other squares, or None if that is as it was. Call `changes` first."""
        if self._regions_revision == self._revision:
            return None
        self._regions_revision = self._revision
        before, now = self._regions or {}, dict[object, Region]()
        for square, answers in self._ask(list(self._samples)):
            facing = self._samples[square]
            key = square, facing, answers
            now[key] = before.get(key) or Region(
                belief=self._belief(square, answers), toward=cast("Any", facing and COMPASS[facing])
            )
        unchanged, self._regions = now == self._regions, now
        return None if unchanged else list(now.values())

    def _watch(self, here: Square) -> None:
        """Watch each square that is like no other, and choose one to speak for each region."""
        knowledge = self._knowledge
        if self._walls != (knowledge.width, knowledge.height):
            self._walls = knowledge.width, knowledge.height
            self._shown = {s: r for s, r in self._shown.items() if knowledge.may_exist(s)}
            self._open = {s: None for s in self._open if s in self._shown}
        former, self._samples = list(self._samples), {}
        special = [here, *beside(here), *self._in_arrows_paths()]
        for square in filter(knowledge.may_exist, special):
            if square == here or square not in self._shown:
                self._open[square] = None
                self._shown.setdefault(square)
        width, height = knowledge.width or FARTHEST, knowledge.height or FARTHEST
        if width * height - len(self._shown) <= knowledge.count.left:  # they may all be needed
            for square in filter(self._is_elsewhere, squares((width, height))):
                self._shown[square] = self._open[square] = None
            return
        # It is some way off, so that it lasts; but not far, lest an arrow's path grow long for it.
        near = min(width, knowledge.extent[0] + AWAY), min(height, knowledge.extent[1] + AWAY)
        backward = product(range(near[0], 0, -1), range(near[1], 0, -1))
        anywhere = product(range(1, width + 1), range(1, height + 1))
        if sample := next(filter(self._is_elsewhere, chain(former, backward, anywhere)), None):
            self._samples[sample] = None

    def _is_elsewhere(self, square: Square) -> bool:
        knowledge = self._knowledge
        shot_at = any(shot.passes(square) for shot in knowledge.count.shots)
        return square not in self._shown and knowledge.may_exist(square) and not shot_at

    def _in_arrows_paths(self) -> Iterator[Square]:
        """Where a path has no known end, its squares are alike once each kill could lie before."""
        knowledge = self._knowledge
        margin = 1 + len(kills(knowledge))
        near = (
            knowledge.width or min(FARTHEST - 1, knowledge.extent[0] + margin),
            knowledge.height or min(FARTHEST - 1, knowledge.extent[1] + margin),
        )
        for shot in knowledge.count.shots:
            yield from (path := shot.path(partial(inside, size=near)))
            if (shot.facing, None) in ((EAST, knowledge.width), (NORTH, knowledge.height)):
                assert shot.facing
                self._samples[ahead((path or [shot.origin])[-1], shot.facing)] = shot.facing

    def _ask(self, squares: list[Square]) -> list[tuple[Square, Answers]]:
        knowledge = self._knowledge
        queries = [q for s in squares for q in (pit(s), wumpus(s), knowledge.live_wumpus(s))]
        found = knowledge.kb.ask_all(queries)
        answers = zip(found[0::3], found[1::3], found[2::3], strict=True)
        return list(zip(squares, answers, strict=True))

    def _report(self, square: Square, answers: Answers) -> object:
        """All that a belief depends on. That a Wumpus lives must be proven anew after each kill."""
        visited = self._knowledge.visited
        near_visited = None in answers and any(near in visited for near in beside(square))
        return answers, square in visited, near_visited, answers[2] and self._knowledge.count.left

    def _belief(self, square: Square, answers: Answers) -> Belief:
        knowledge = self._knowledge
        has_pit, has_wumpus, alive = answers
        safe = has_pit is False and alive is False
        reasons = [why_safe(knowledge, square)] if safe else []
        if has_pit is not None and not safe:
            reasons.append(why_pit(knowledge, square, has_pit))
        if has_wumpus or (alive is False and not safe):
            reasons.append(why_wumpus(knowledge, square, has_wumpus, alive))
        belief = Belief(
            square=square,
            visited=square in knowledge.visited,
            safe=safe,
            pit=self._verdict(has_pit, square),
            wumpus=self._verdict(has_wumpus, square),
            proofs=[self._proofs.cite(reason) for reason in reasons],
        )
        if alive != has_wumpus:
            belief["alive"] = self._verdict(alive, square)
        return belief

    def _verdict(self, answer: bool | None, square: Square) -> Verdict:
        if answer is not None:
            return "yes" if answer else "no"
        # Beside a visited square, only a breeze or a stench can have left the question open.
        near_visited = any(near in self._knowledge.visited for near in beside(square))
        return "maybe" if near_visited else "unknown"
