"""A policy that gambles by a rule of thumb. Agents in the lesson ex4 are measured against it."""

from collections.abc import Sequence
from functools import partial

from kb_agent.wumpus.grid import Square, named
from kb_agent.wumpus.policies.cautious import CautiousPolicy, Errand
from kb_agent.wumpus.policies.odds import Odds
from kb_agent.wumpus.rules import FORWARD, SHOOT

BREAK_EVEN = 1 / 3  # the risk that just pays, if to survive it gives an even chance of the gold


class LeastRiskPolicy(CautiousPolicy):
    """Takes the least risk of a pit if that pays, and never a risk of a Wumpus: it shoots first."""

    weighs_odds = True
    favorites: Sequence[Square | None] = ()  # among equal risks, the first of these is taken

    def gamble(self) -> Errand | None:
        """Step or shoot into the square that is least likely to have a pit."""
        knowledge = self.state.knowledge
        odds = Odds(knowledge, self.priors)
        risks = {
            square: round(odds.at(square).pit, 9)
            for square in knowledge.frontier
            if self.state.arrows or knowledge.has_live_wumpus(square) is False
        }
        least = min(risks.values(), default=1)
        if least >= round(BREAK_EVEN, 9):
            return None
        best = [square for square in risks if risks[square] == least]
        best = [square for square in self.favorites if square in best][:1] or best
        search = self.search()
        pose, square = next((pose, faced) for _, pose, faced in search if faced in best)
        action = FORWARD if knowledge.has_live_wumpus(square) is False else SHOOT
        reason = f"{named(square)} has the least risk of a pit, {least:.0%}"
        return Errand([*search.actions_to(pose), action], partial(str, reason))
