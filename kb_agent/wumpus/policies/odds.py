"""The odds of pits and Wumpuses, by counting the knowledge base's models.

The knowledge base speaks only of the squares near the agent's path. How much its models weigh
depends on two things that it leaves open, so they are counted case by case: which of those squares
exist, and how many of the live Wumpuses are among them rather than somewhere else.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from statistics import stdev
from typing import NamedTuple

from kb_agent.logic import exactly
from kb_agent.logic.counting.by_total import WithTotal, count_by_total
from kb_agent.logic.counting.models import Distribution
from kb_agent.wumpus.axioms import pit, wumpus
from kb_agent.wumpus.grid import Size, Square, inside
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.policies.priors import Priors

# States for one component. The budget is cut once the cases have used a total between them, which
# keeps a decision under a second.
BUDGET, TOTAL, CUT_BUDGET = 40_000, 200_000, 2_000
NO_GOLD = 1e-9  # a little weight for a cave without gold, so that some case is always possible

RUNS = 4  # further estimates, whose spread gives the error of one

Weighed = tuple[int, int, Distribution | WithTotal]  # by group of sizes, and near Wumpuses


class Case(NamedTuple):
    """Sizes that the knowledge base cannot tell apart, with one number of Wumpuses elsewhere."""

    sizes: dict[Size, float]  # each one's probability, jointly with this case
    elsewhere: int
    models: Distribution | WithTotal


class Chances(NamedTuple):
    """Probabilities for one square. `wumpus` is of a live one, and `risk` of that or a pit."""

    exists: float
    pit: float
    wumpus: float
    risk: float


class Odds:
    """What the percepts so far make likely. `gold_seen` is whether there has been a glitter."""

    def __init__(
        self,
        knowledge: CaveKnowledge,
        priors: Priors,
        gold_seen: bool = False,
        seed: int | None = None,
    ) -> None:
        self._seed = seed
        self.knowledge, self.priors, self._gold_seen = knowledge, priors, gold_seen
        widths = priors.side(knowledge.width, knowledge.extent[0])
        heights = priors.side(knowledge.height, knowledge.extent[1])
        sizes = {(w, h): a * b for w, a in widths.items() for h, b in heights.items()}
        self.bounds = max(widths), max(heights)
        count = knowledge.count
        _consider_arrows(knowledge, self.bounds)
        self.suspects = [s for s in count.suspects if not knowledge.rules_out(count.alive(s))]
        doubtful = [square for square in count.considered if not knowledge.exists(square)]
        outside = {size: [s for s in doubtful if not inside(s, size)] for size in sizes}
        # For each size, how many of its squares the knowledge base says nothing about.
        self.room = {s: s[0] * s[1] - len(count.considered) + len(outside[s]) for s in sizes}
        self.cases = _normalized(self._cases(sizes, self._group(outside)))
        self.exact = all(case.models.exact for case in self.cases)

    def at(self, square: Square) -> Chances:
        """The chances for any square. Pits and Wumpuses are independent within a case."""
        knowledge = self.knowledge
        near = square in knowledge.frontier or square in knowledge.visited
        alive = square in self.suspects and knowledge.live_wumpus(square).name
        exists = pits = wumpuses = risk = 0.0
        for sizes, elsewhere, models in self.cases:
            p = models.probability(pit(square).name) if near else self.priors.pit_rate
            w = models.probability(alive) if alive else 0.0
            for size, chance in sizes.items():
                if inside(square, size):
                    if elsewhere and square not in knowledge.count.considered:
                        w = elsewhere / self.room[size]
                    exists += chance
                    pits += chance * p
                    wumpuses += chance * w
                    risk += chance * (p + w - p * w)
        return Chances(min(exists, 1.0), min(pits, 1.0), min(wumpuses, 1.0), min(risk, 1.0))

    def error(self, square: Square) -> float:
        """The standard error of a square's risk, which is 0 if that is `exact`."""
        if self.exact:
            return 0.0
        return stdev(other.at(square).risk for other in self._other_runs) / math.sqrt(RUNS)

    @cached_property
    def _other_runs(self) -> list["Odds"]:
        return [Odds(self.knowledge, self.priors, self._gold_seen, seed) for seed in range(RUNS)]

    def _group(self, outside: dict[Size, list[Square]]) -> dict[tuple[Square, ...], list[Size]]:
        """The sizes, by which of the squares that could hold something they leave out."""
        knowledge, groups = self.knowledge, defaultdict(list)
        telling = {
            square
            for square in dict.fromkeys(s for squares in outside.values() for s in squares)
            if square in knowledge.frontier or not knowledge.rules_out(wumpus(square))
        }
        for size, squares in outside.items():
            groups[tuple([s for s in squares if s in telling])].append(size)
        return groups

    def _cases(
        self, sizes: dict[Size, float], groups: dict[tuple[Square, ...], list[Size]]
    ) -> Iterator[Case]:
        """Each case, with the logs of its sizes' weights."""
        count = self.knowledge.count
        pits = {pit(square).name: self.priors.pit_rate for square in self.knowledge.frontier}
        priors = [
            pits | {symbol(s).name: 0.0 for s in outside for symbol in (pit, wumpus)}
            for outside in groups
        ]
        members = list(groups.values())
        found = self._by_total(priors) if count.total > 1 else None
        for group, near, weighed in self._by_clauses(priors) if found is None else found:
            elsewhere = count.left - near
            logs = {
                size: weighed.log_weight + math.log(sizes[size]) + self._fit(size, elsewhere)
                for size in members[group]
            }
            yield Case(logs, elsewhere, weighed)

    def _by_clauses(self, priors: list[dict[str, float]]) -> Iterator[Weighed]:
        """Say "exactly n of the suspects" in clauses, for each n. This suits one Wumpus."""
        kb, count = self.knowledge.kb, self.knowledge.count
        alive = [count.alive(square) for square in self.suspects]
        victims, spent = count.open_victims(self.bounds), 0
        for near in range(min(count.left, len(alive)) + 1):
            if not (models := kb.models(exactly(near, alive), *victims)):
                continue
            for group, own in enumerate(priors):
                weighed = models.weighed(own, BUDGET if spent < TOTAL else CUT_BUDGET, self._seed)
                spent += weighed.states
                yield group, near, weighed

    def _by_total(self, priors: list[dict[str, float]]) -> list[Weighed] | None:
        """The same for every n at once, with no clauses for the number. None if past the budget.

        A case says just how many Wumpuses are alive, and the arrows' axioms say how many died. So
        the counts that the knowledge base was told add nothing, and are left out.
        """
        count, suspects = self.knowledge.count, set(self.suspects)
        cleared = [~count.alive(square) for square in count.suspects if square not in suspects]
        models = self.knowledge.kb.models(*cleared, *count.open_victims(self.bounds), counts=False)
        names, found = [count.alive(square).name for square in self.suspects], list[Weighed]()
        for group, own in enumerate(priors):
            totals = count_by_total(models, own, names, count.left, BUDGET, self._seed)
            if totals is None:
                return None
            found += [(group, near, weighed) for near, weighed in totals.items()]
        return found

    def _fit(self, size: Size, elsewhere: int) -> float:
        """The log chance of one placing of the nearer Wumpuses, and of the gold being as found."""
        area, count = size[0] * size[1], self.knowledge.wumpuses
        if elsewhere > self.room[size] or count >= area:
            return -math.inf
        placing = _log_choose(self.room[size], elsewhere) - _log_choose(area - 1, count)
        hiding_places = 1 if self._gold_seen else area - len(self.knowledge.visited) or NO_GOLD
        return placing + math.log(hiding_places / max(area - 1, 1))


def _consider_arrows(knowledge: CaveKnowledge, bounds: Size) -> None:
    """Have the knowledge base speak of each arrow's whole path, in the largest cave expected."""
    for shot in knowledge.count.shots:
        knowledge.count.consider(shot.path(lambda square: inside(square, bounds)))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _normalized(cases: Iterable[Case]) -> list[Case]:
    """The possible cases, with probabilities in place of log weights."""
    cases = [c._replace(sizes={s: n for s, n in c.sizes.items() if n > -math.inf}) for c in cases]
    logs = [log for case in cases for log in case.sizes.values()]
    most = max(logs, default=0.0)
    total = sum(math.exp(log - most) for log in logs)
    return [
        case._replace(sizes={s: math.exp(log - most) / total for s, log in case.sizes.items()})
        for case in cases
        if case.sizes
    ]
