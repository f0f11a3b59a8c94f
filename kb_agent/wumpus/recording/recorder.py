"""Writing a run down, moment by moment, as a trace."""

from kb_agent.behavior import Observer
from kb_agent.trace import Trace
from kb_agent.wumpus.cave import Cave
from kb_agent.wumpus.explorer import Explorer
from kb_agent.wumpus.grid import COMPASS, Size, Square, ahead
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.recording.claims import ClaimWatcher
from kb_agent.wumpus.recording.odds import OddsWatcher, describe_options
from kb_agent.wumpus.recording.trace_writer import TraceWriter
from kb_agent.wumpus.rules import Action, Game, Outcome, Percept
from kb_agent.wumpus.state import AgentState


class Recorder:
    """Records any agent under the textbook's rules: call `perceive` and `decide` in turn.

    It reasons with a knowledge base of its own. So recording cannot change what an agent does, and
    the trace shows what could be proven even when the agent is a person. `cave` may be None if the
    agent is an Explorer, which then says what it was told. Without `beliefs`, it leaves out the
    proofs and odds of the squares, which are most of its work.

    An agent may have any of these, and its trace will show them:

    `name`, `explain()`   what it is called, and the reason for its last action
    `size`, `priors`      what it was told of the cave; the odds are left out if it is `logic_only`
    `claims()`            its own beliefs, as a `Claim` for each square
    `places()`            the poses in which it may be, if it is lost. It then has no beliefs
    """

    def __init__(
        self, agent: object, cave: Cave | None, title: str | None = None, *, beliefs: bool = True
    ) -> None:
        self._agent = agent
        if isinstance(agent, Explorer):
            told = agent.size, agent.knowledge.wumpuses, agent.state.start, agent.state.arrows
            name, tree = f"{agent.policy_name} explorer", agent.tree
            logic_only = not agent.policy.weighs_odds
        elif cave is not None:
            size = cave.size if getattr(agent, "size", None) == cave.size else None
            told = size, len(cave.wumpuses), cave.start, cave.arrows
            name, tree = str(getattr(agent, "name", type(agent).__name__)), None
            logic_only = getattr(agent, "logic_only", False)
        else:
            raise TypeError("only an Explorer can be recorded without its cave")
        self._lost = callable(getattr(agent, "places", None))
        beliefs &= not self._lost
        self.state = _fresh_state(*told)
        self._writer = TraceWriter(
            "textbook", cave, name, tree, self.state.knowledge, title, beliefs
        )
        self.trace = self._writer.trace
        self._action: Action | None = None
        self._claims = ClaimWatcher()
        self._odds = None
        if beliefs and not logic_only:
            priors = getattr(agent, "priors", None)
            priors = priors if isinstance(priors, Priors) else Priors()
            self._odds = OddsWatcher(_fresh_state(*told), priors)
        if isinstance(agent, Explorer):
            agent.observer = _both(agent.observer, self._writer.ticks)

    def perceive(self, percept: Percept, score: int | None, game: Game | None = None) -> None:
        """Add the moment that the last action led to. `game` tells which Wumpuses died."""
        state = self.state
        if self._lost and game:
            state.square, state.facing = game.square, game.facing
            state.arrows, state.has_gold = game.arrows, game.has_gold
        else:
            state.update(self._action, percept)
        self._moment(state.square, percept, score, game)
        if self._odds and (odds := self._odds.changes(self._action, percept)) is not None:
            self.trace.steps[-1]["odds"] = odds

    def decide(self, action: Action, reason: str | None = None) -> None:
        """Note the action chosen at this moment. The reason is by default the agent's own."""
        self._action = action
        if reason is None:
            explain = getattr(self._agent, "explain", None)
            reason = str(explain()) if callable(explain) else ""
        self._writer.decision(str(action), reason)
        if isinstance(self._agent, Explorer) and (options := self._agent.options()):
            self.trace.steps[-1]["options"] = describe_options(options)
        self._note_own_beliefs()

    def finish(self, outcome: Outcome, score: int | None, game: Game | None = None) -> None:
        """Add the last moment. Nothing is learned from the square that kills."""
        percept = game.percept if game else self.state.percept._replace(bump=False, scream=False)
        if outcome.is_death:
            self._moment(ahead(*self.state.pose), percept if game else Percept(), score, game)
        elif outcome is Outcome.TIMEOUT and game:
            self.perceive(percept, score, game)
        else:
            self._moment(self.state.square, percept, score, game)
        self._writer.end(outcome.value, score, f"the agent {outcome.words}")

    def forfeit(self, cause: str, score: int) -> Trace:
        """End the trace at this moment, where the agent failed to choose."""
        self._note_own_beliefs()
        return self.stop(Outcome.FORFEIT.value, score, f"{Outcome.FORFEIT.words}: {cause}")

    def stop(self, outcome: str, score: int, words: str) -> Trace:
        """End the trace at this moment, with `words` for what became of the agent."""
        if self.trace.steps:
            self.trace.steps[-1].update(action=None, reason=f"the agent {words}")
        self.trace.result = {"outcome": outcome, "score": score}
        return self.trace

    def _note_own_beliefs(self) -> None:
        claims, places = (getattr(self._agent, name, None) for name in ("claims", "places"))
        if callable(claims) and (changed := self._claims.changes(claims())):
            self.trace.steps[-1]["claims"] = changed
        if callable(places):
            self._writer.note(places=sorted((*at, COMPASS[facing]) for at, facing in places()))

    def _moment(
        self, square: Square, percept: Percept, score: int | None, game: Game | None
    ) -> None:
        state, alive = self.state, game.alive if game else None
        held = {"arrows": state.arrows, "has_gold": state.has_gold}
        self._writer.moment(square, state.facing, percept, score, alive, **held)


def _fresh_state(size: Size | None, wumpuses: int, start: Square, arrows: int) -> AgentState:
    return AgentState(CaveKnowledge(size, wumpuses), start, arrows)


def _both(first: Observer | None, second: Observer | None) -> Observer | None:
    """One observer that tells two."""
    if first is None or second is None:
        return first or second
    return lambda behavior, status: (first(behavior, status), second(behavior, status))
