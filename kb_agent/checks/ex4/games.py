"""Plays a student's agent in many caves, and says what stopped it if it does not finish one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex4 import luck, odds
from kb_agent.checks.ex4.watching import WatchedAgent
from kb_agent.checks.exam import Exam
from kb_agent.checks.replays import MOST_TURNS, ending, to_watch
from kb_agent.checks.wording import NO_RETURN, CheckFailed, Delegated, NotWritten, TooSlow, show
from kb_agent.wumpus import Action, Cave, Explorer, Outcome, Percept, Run, explorer_tree, play

NewAgent = Callable[[], Any]
Caves = dict[str, Cave]  # by the code that makes each
READY_MADE = (*odds.READY_MADE, luck, Evidence, Explorer, explorer_tree)
SECONDS = 3  # for one game
_WIDE = 9  # squares, more than a frontier has


class Games(NamedTuple):
    """The games that were finished, and why the others were not."""

    runs: dict[str, Run]
    forfeits: list[CheckFailed]


def play_all(exam: Exam, new_agent: NewAgent, caves: Caves, *, may_forfeit: bool) -> Games:
    """If the agent `may_forfeit`, a crash costs only its cave, so long as crashes are rare."""
    runs, forfeits = dict[str, Run](), list[CheckFailed]()
    for number, (name, cave) in enumerate(caves.items()):
        try:
            runs[name] = _play(exam, new_agent, name, cave)
        except Delegated:
            raise
        except CheckFailed as failure:
            forfeits.append(failure)
            if not may_forfeit or len(forfeits) > 2 + number / 10:
                raise forfeits[0] from None
    return Games(runs, forfeits)


def why_slow(new_agent: NewAgent, cave: Cave) -> str:
    """A hint for an agent that sums over more squares than it needs to, or nothing."""
    (watched := WatchedAgent(new_agent, cave)).play(record=False)
    if watched.widest < _WIDE:
        return ""
    return (
        f"it gives pit_probabilities {watched.widest} squares, and each doubles the work. "
        "Step 3 says why the frontier is enough."
    )


def _play(exam: Exam, new_agent: NewAgent, name: str, cave: Cave) -> Run:
    def game() -> Run:
        return play(cave, _Polite(exam, name, new_agent()), record=False, max_turns=MOST_TURNS)

    try:
        run = exam.call(f"playing {name}", game, seconds=SECONDS, forbid=READY_MADE)
        if run.outcome is Outcome.TIMEOUT:
            exam.fail(f"in {name} the agent {ending(run)}")
    except (NotWritten, Delegated):
        raise
    except CheckFailed as failure:
        hint = why_slow(new_agent, cave) if isinstance(failure, TooSlow) else ""
        raise CheckFailed(f"{failure}\n{to_watch('ex4', new_agent, name)}", hint) from None
    return run


class _Polite:
    """Passes an agent's actions on, and says so plainly if one is no action."""

    def __init__(self, exam: Exam, cave: str, agent: Any) -> None:
        self._exam, self._cave, self._agent = exam, cave, agent

    def act(self, percept: Percept) -> Action:
        if not isinstance(action := self._agent.act(percept), Action):
            hint = NO_RETURN if action is None else "a plan is a flat list of actions."
            self._exam.fail(f"in {self._cave} act() gave {show(action)}, not an action", hint)
        return action
