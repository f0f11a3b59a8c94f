"""The rational policy, which goes by expected score (Russell and Norvig, section 16.1)."""

from functools import partial

from kb_agent.wumpus.grid import Pose, Square
from kb_agent.wumpus.policies.cautious import CautiousPolicy, Errand
from kb_agent.wumpus.policies.expected_score import Appraisal, Option
from kb_agent.wumpus.policies.odds import Odds
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.routes import QueueClass
from kb_agent.wumpus.rules import FORWARD, SHOOT, Action
from kb_agent.wumpus.state import AgentState


class RationalPolicy(CautiousPolicy):
    """Explores all that is safe, and then takes the shots and the risks that pay."""

    weighs_odds = True

    def __init__(self, state: AgentState, queue_class: QueueClass, priors: Priors) -> None:
        super().__init__(state, queue_class, priors)
        self.weighed: list[Option] = []  # best first
        self.weighed_at = -1  # the knowledge's revision at the time

    def explore(self) -> Errand | None:
        """Enter a safe square, preferring those that it would be a detour to come back for.

        Each unknown neighbor counts as one more action against a square. So nooks are finished
        before open ground is entered, as in Warnsdorff's rule for the knight's tour.
        """
        knowledge = self.state.knowledge
        if not any(map(knowledge.is_safe, reversed(knowledge.frontier))):
            return None
        search = self.search()
        best: tuple[int, Pose, Square] | None = None
        for cost, pose, faced in search:
            if best and cost >= best[0]:
                break
            if faced in knowledge.frontier and knowledge.is_safe(faced):
                price = cost + sum(map(self._is_unknown, knowledge.neighbors(faced)))
                if best is None or price < best[0]:
                    best = price, pose, faced
        if best is None:
            return None
        return Errand([*search.actions_to(best[1]), FORWARD], partial(self._why_explore, best[2]))

    def shoot(self) -> Errand | None:
        """Shoot, if that is the best thing left to do."""
        return self._best(SHOOT)

    def gamble(self) -> Errand | None:
        """Step into a square that may kill, if that is the best thing left to do."""
        return self._best(FORWARD)

    def options(self) -> list[Option]:
        return self.weighed if self.weighed_at == self.state.knowledge.revision else []

    def _is_unknown(self, square: Square) -> bool:
        knowledge = self.state.knowledge
        return square not in knowledge.visited and square not in knowledge.frontier

    def _best(self, action: Action) -> Errand | None:
        """The best option, if it beats going home and ends with this action."""
        knowledge = self.state.knowledge
        if self.weighed_at != knowledge.revision:
            self.weighed = self._weigh()
            self.weighed_at = knowledge.revision
        if not self.weighed:
            return None
        best = self.weighed[0]
        if best.value > 0 and best.actions[-1] is action:
            return Errand(best.actions, partial(str, best))
        return None

    def _weigh(self) -> list[Option]:
        odds = Odds(self.state.knowledge, self.priors)
        return Appraisal(self.state, odds, self.search()).options() if odds.cases else []

    def _why_leave(self) -> str:
        if self.state.has_gold:
            return super()._why_leave()
        best = f"; the best is {self.weighed[0]}" if self.weighed else ""
        return f"going home: nothing safe is left, and no risk pays{best}"
