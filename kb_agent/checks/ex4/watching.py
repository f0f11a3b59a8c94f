"""A student's agent, with the odds that its own functions gave it at each decision."""

from collections.abc import Callable
from numbers import Real
from typing import Any

from kb_agent.checks.ex4.caves import PIT_RATE
from kb_agent.checks.exam import namespace_of
from kb_agent.checks.guards import replaced
from kb_agent.checks.replays import Watched
from kb_agent.wumpus import Action, AgentState, Cave, CaveKnowledge, Percept, Square
from kb_agent.wumpus.grid import LEFT_OF, RIGHT_OF, Pose, ahead
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.recording import Claim


def replay(new_agent: Callable[[], Any], cave: Cave) -> Any:
    """Play a cave with your agent's class, and show its odds and reasons beside the true ones."""
    return WatchedAgent(new_agent, cave).playback()


def target(pose: Pose, plan: Any) -> Square | None:
    """The square that a plan's last action steps or shoots into."""
    if (
        not isinstance(plan, list | tuple)
        or not plan
        or not all(isinstance(a, Action) for a in plan)
    ):
        return None
    square, facing = pose
    for action in plan[:-1]:
        square = ahead(square, facing) if action is Action.FORWARD else square
        turns = {Action.TURN_LEFT: LEFT_OF, Action.TURN_RIGHT: RIGHT_OF}
        facing = turns[action][facing] if action in turns else facing
    return ahead(square, facing) if plan[-1] in (Action.FORWARD, Action.SHOOT) else None


class WatchedAgent(Watched):
    """It listens to the notebook's `safe_plan`, `pit_probabilities` and `step_value`.

    `widest` is the most squares that were summed over at once.
    """

    priors = Priors(PIT_RATE)

    def __init__(self, new_agent: Callable[[], Any], cave: Cave) -> None:
        super().__init__(getattr(new_agent, "__name__", "your agent"), cave)
        self.widest = 0
        self._new_agent, self._agent = new_agent, None
        self._state = AgentState(CaveKnowledge(cave.size, len(cave.wumpuses)), cave.start)
        self._last: Any = None
        self._heard: list[str] = []

    def choose(self, percept: Percept) -> object:
        self._state.update(self._last, percept)
        self._heard = []
        names = namespace_of(self._new_agent) or {}
        ears = {
            "safe_plan": self._hear_plan,
            "pit_probabilities": self._hear_odds,
            "step_value": self._hear_value,
        }
        overheard = {
            name: self._overheard(names[name], ears[name]) for name in ears if name in names
        }
        with replaced(names, overheard):
            agent: Any = self._agent or self._new_agent()
            self._agent, self._last = agent, agent.act(percept)
        if self._heard:
            self.reason = "; ".join(list(dict.fromkeys(self._heard))[:8])
        return self._last

    def _overheard(self, function: Any, hear: Callable[[list[Any], Any], str]) -> Any:
        def call(*arguments: Any, **named: Any) -> Any:
            if hear == self._hear_odds:  # before the call, which may be too slow to end
                given = (
                    len(each)
                    for each in [*arguments, *named.values()]
                    if isinstance(each, list | set | tuple)
                )
                self.widest = max([self.widest, *given])
            answer = function(*arguments, **named)
            if not self._heard:  # a new decision: the last one's beliefs are stale
                self.beliefs = {}
            self._heard.append(hear([*arguments, *named.values()], answer))
            return answer

        return call

    def _hear_plan(self, arguments: list[Any], plan: Any) -> str:
        if (square := target(self._state.pose, plan)) is None:
            return "safe_plan found a plan" if plan else "safe_plan found no plan"
        if plan[-1] is Action.SHOOT:
            self.beliefs[square] = Claim(pit=False, reason="safe_plan chose to shoot into it.")
            return f"safe_plan shoots into {square}"
        self.beliefs[square] = Claim(safe=True, reason="safe_plan chose to step into it.")
        return f"safe_plan takes {square} to be safe"

    def _hear_odds(self, arguments: list[Any], chances: Any) -> str:
        odds = chances if isinstance(chances, dict) else {}
        frontier = [s for s in self._state.knowledge.frontier if isinstance(odds.get(s), Real)]
        for square in frontier:
            reason = f"pit_probabilities gave it {float(odds[square]):.3g}."
            self.beliefs[square] = Claim(pit=float(odds[square]), reason=reason)
        listed = ", ".join(f"{square} {float(odds[square]):.0%}" for square in frontier)
        return f"pit_probabilities gave {listed or 'nothing'}"

    def _hear_value(self, arguments: list[Any], value: Any) -> str:
        *given, worth = (
            f"{n:.3g}" if isinstance(n, float) else str(n) for n in [*arguments, value]
        )
        return f"step_value({', '.join(given)}) gave {worth}"
