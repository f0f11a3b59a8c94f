"""Plays a student's agent in the sandbox. The caves stay here, and its process gets percepts."""

import pickle
import time
from pathlib import Path
from typing import NamedTuple

import msgspec

from kb_agent.files import InputError
from kb_agent.wumpus import Action, Cave, Outcome, Run, play
from kb_agent.wumpus.rules import DEATH_COST
from kb_agent.wumpus.tournament import Program
from kb_agent.wumpus.tournament.student_agent import StudentAgent

_MOST_STOPPAGES = 3  # caves in which an agent hangs or ends its process, before it is retired
_SECONDS_A_CAVE, _SECONDS_MORE = 0.25, 60.0  # for all of the caves together


class Fixture(NamedTuple):
    """All that the referee is told."""

    program: Program
    caves: list[Cave]
    max_turns: int
    seconds: float  # for one cave

    @property
    def allowance(self) -> float:
        """The seconds after which no new cave is begun."""
        return _SECONDS_MORE + _SECONDS_A_CAVE * len(self.caves)


class Card(msgspec.Struct):
    """How an agent did. A cave that it did not finish scores as a death."""

    scores: list[int]
    gold: int = 0
    deaths: int = 0
    forfeits: int = 0
    fault: str | None = None  # of the first forfeit
    replays: dict[str, tuple[int, list[Action]]] = {}  # its best and worst: the cave, the actions


def referee(pickled: bytes) -> str:
    """The card, as JSON, for a fixture that the grader pickled."""
    fixture: Fixture = pickle.loads(pickled)
    program = fixture.program._replace(path=str(Path(fixture.program.file).resolve()))
    agent, runs = StudentAgent(program), list[Run]()
    deadline, fault = time.monotonic() + fixture.allowance, "it is too slow to play every cave"
    try:
        agent.start()
        for cave in fixture.caves:
            with agent.game(fixture.seconds):
                runs.append(play(cave, agent, record=False, max_turns=fixture.max_turns))
            if agent.stoppages >= _MOST_STOPPAGES or time.monotonic() > deadline:
                break
    except InputError as error:
        fault = f"it does not load: {error.cause}"
    agent.stop()
    return msgspec.json.encode(_card(runs, len(fixture.caves), fault)).decode()


def _card(runs: list[Run], caves: int, why_unplayed: str) -> Card:
    unfinished = (Outcome.FORFEIT, Outcome.TIMEOUT)
    finished = {at: run for at, run in enumerate(runs) if run.outcome not in unfinished}
    faults = [run.fault or run.outcome.words for run in runs if run.outcome in unfinished]
    ranked = sorted(finished, key=lambda at: finished[at].score)
    shown = {"best": ranked[-1], "worst": ranked[0]} if ranked else {}
    return Card(
        [finished[at].score if at in finished else -DEATH_COST for at in range(caves)],
        sum(run.outcome is Outcome.GOLD for run in runs),
        sum(run.outcome.is_death for run in runs),
        caves - len(finished),
        [*faults, why_unplayed][0] if len(finished) < caves else None,
        {label: (at, finished[at].actions) for label, at in shown.items()},
    )
