"""The cautious policy, which never takes a risk and so never dies."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from kb_agent.wumpus.grid import Square, ahead, named
from kb_agent.wumpus.policies.expected_score import Option
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.proof_text import why_pit, why_safe
from kb_agent.wumpus.routes import QueueClass, RouteSearch
from kb_agent.wumpus.rules import CLIMB, FORWARD, GRAB, SHOOT, Action
from kb_agent.wumpus.state import AgentState


class Errand(NamedTuple):
    """Actions, and a function that words the reason: a proof is made only if someone asks."""

    actions: list[Action]
    reason: Callable[[], str]


class CautiousPolicy:
    """Enters only squares that are proven safe.

    `explore`, `shoot` and `gamble` each give an errand, or None if there is none worth running.
    They change nothing, and are asked again only once something has been learned.
    """

    weighs_odds = False  # whether a playback should show the odds

    def __init__(self, state: AgentState, queue_class: QueueClass, priors: Priors) -> None:
        self.state, self.queue_class, self.priors = state, queue_class, priors

    def grab(self) -> Errand:
        """Pick up the gold."""
        return Errand([GRAB], self._why_grab)

    def explore(self) -> Errand | None:
        """Enter the nearest unvisited square that is proven safe."""
        knowledge = self.state.knowledge
        return self._approach(knowledge.is_safe, FORWARD, self._why_explore)

    def shoot(self) -> Errand | None:
        """Shoot into the nearest square that only a Wumpus might close, so making it safe."""
        if not self.state.arrows:
            return None
        return self._approach(self._only_wumpus, SHOOT, self._why_shoot)

    def gamble(self) -> Errand | None:
        """Take the best risk: there is none."""
        return None

    def go_home(self) -> Errand:
        """Return to the start and climb out, cutting across unvisited safe squares if need be."""
        state, knowledge = self.state, self.state.knowledge

        def passable(square: Square) -> bool:
            if square in knowledge.visited:
                return True
            return (
                square in knowledge.frontier
                and knowledge.exists(square)
                and knowledge.is_safe(square)
            )

        if state.square == state.start:
            return Errand([CLIMB], self._why_leave)
        search = self.search(passable)
        home = next(pose for _, pose, _ in search if pose[0] == state.start)
        return Errand([*search.actions_to(home), CLIMB], self._why_leave)

    def options(self) -> list[Option]:
        """The risks and shots that were weighed on what is known now, best first."""
        return []

    def search(self, passable: Callable[[Square], bool] | None = None) -> RouteSearch:
        """A search from where the agent stands, by default over the visited squares."""
        passable = passable or self.state.knowledge.visited.__contains__
        return RouteSearch(self.state.pose, passable, self.queue_class)

    def _approach(
        self, wanted: Callable[[Square], bool], action: Action, reason: Callable[[Square], str]
    ) -> Errand | None:
        """Face the nearest wanted square of the frontier, and then take an action."""
        frontier, faced = self.state.knowledge.frontier, ahead(self.state.square, self.state.facing)
        if faced in frontier and wanted(faced):
            return Errand([action], partial(reason, faced))
        if not any(map(wanted, reversed(frontier))):  # the newest are the likeliest
            return None
        search = self.search()
        for _, pose, faced in search:
            if faced in frontier and wanted(faced):
                return Errand([*search.actions_to(pose), action], partial(reason, faced))
        return None

    def _only_wumpus(self, square: Square) -> bool:
        return self.state.knowledge.is_pit_free(square) and not self.state.knowledge.is_safe(square)

    def _why_grab(self) -> str:
        return "there is a glitter, so the gold is here"

    def _why_explore(self, square: Square) -> str:
        return why_safe(self.state.knowledge, square).text

    def _why_shoot(self, square: Square) -> str:
        no_pit = why_pit(self.state.knowledge, square, present=False).text
        return f"hit or miss, a shot opens {named(square)}; {no_pit}"

    def _why_leave(self) -> str:
        if self.state.has_gold:
            return "taking the gold home"
        return "going home: no unvisited square is proven safe, and no shot would open one"
