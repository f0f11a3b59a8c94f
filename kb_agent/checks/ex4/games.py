"""Plays a student's agent in many caves, and tells a crash, a loop and slowness apart."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex4 import answers, luck, odds
from kb_agent.checks.ex4.watching import WatchedAgent
from kb_agent.checks.exam import Exam
from kb_agent.checks.replays import MOST_TURNS, ending, to_watch
from kb_agent.checks.wording import NO_RETURN, CheckFailed, Delegated, NotWritten, show
from kb_agent.wumpus import Action, Cave, Explorer, Outcome, Percept, Run, explorer_tree, play

NewAgent = Callable[[], Any]
Caves = dict[str, Cave]  # by the code that makes each
READY_MADE = (*odds.READY_MADE, *answers.READY_MADE, luck, Evidence, Explorer, explorer_tree)
_PATIENCE, _HASTE = 3, 0.3  # seconds for one cave: at first, and once the agent has forfeited one
_WATCH_EVERY = 8  # caves, for calls of the library, as watching is slow
_WIDE = 9  # squares, more than a frontier has


class Games(NamedTuple):
    """The games that were finished, why the others were not, and the seconds for a cave."""

    runs: dict[str, Run]
    forfeits: list[CheckFailed]
    seconds: float


def play_all(
    exam: Exam, new_agent: NewAgent, caves: Caves, *, most_seconds: float, may_forfeit: bool
) -> Games:
    """Play until the caves are done, or until the agent is sure to average over `most_seconds`.

    If it `may_forfeit`, a crash costs only its cave, so long as crashes are rare.
    """
    runs, forfeits, times = dict[str, Run](), list[CheckFailed](), list[float]()
    for number, (name, cave) in enumerate(caves.items()):
        began, watched = time.process_time(), number % _WATCH_EVERY == 0
        try:
            runs[name] = _play(exam, new_agent, name, cave, watched, bool(forfeits))
            times += [] if watched else [time.process_time() - began]
        except Delegated:
            raise
        except CheckFailed as failure:
            forfeits.append(failure)
            if not may_forfeit or len(forfeits) > 2 + number / 10:
                raise forfeits[0] from None
        if sum(times) > most_seconds * len(caves):
            break
    return Games(runs, forfeits, sum(times) / max(1, len(times)))


def why_slow(new_agent: NewAgent, caves: Caves) -> str:
    """A hint for an agent that sums over more squares than it needs to, or nothing."""
    for cave in list(caves.values())[:3]:
        (watched := WatchedAgent(new_agent, cave)).play(record=False)
        if watched.widest >= _WIDE:
            return (
                f"it gives pit_probabilities {watched.widest} squares, and each doubles the work. "
                "Step 3 says why the frontier is enough."
            )
    return ""


def _play(
    exam: Exam, new_agent: NewAgent, name: str, cave: Cave, watched: bool, hasty: bool
) -> Run:
    def game() -> Run:
        return play(cave, _Polite(exam, name, new_agent()), record=False, max_turns=MOST_TURNS)

    try:
        seconds, forbidden = _HASTE if hasty else _PATIENCE, READY_MADE if watched else ()
        run = exam.call(f"playing {name}", game, seconds=seconds, forbid=forbidden)
        if run.outcome is Outcome.TIMEOUT:
            exam.fail(f"in {name} the agent {ending(run)}")
    except (NotWritten, Delegated):
        raise
    except CheckFailed as failure:
        raise CheckFailed(f"{failure}\n{to_watch('ex4', new_agent, name)}") from None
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
