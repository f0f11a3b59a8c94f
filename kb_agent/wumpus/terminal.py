"""Runs and tournaments as text for a terminal."""

import shlex
from collections.abc import Iterator
from typing import Any

from kb_agent.drawing.columns import columns
from kb_agent.trace import Trace
from kb_agent.wumpus.cave import Cave
from kb_agent.wumpus.exercise import ExerciseRun
from kb_agent.wumpus.grid import named
from kb_agent.wumpus.playing import Run

LEGEND = "A start, W Wumpus, P pit, G gold"
HEADINGS = "Turn", "At", "Facing", "Percept", "Action", "Reason"


def run_summary(cave: Cave, run: Run | ExerciseRun) -> dict[str, Any]:
    """A run, ready for JSON. The exercise keeps no score."""
    score = run.score if isinstance(run, Run) else None
    return {"cave": cave.name, "score": score, "outcome": run.outcome, "actions": run.actions}


def run_lines(cave: Cave, run: Run | ExerciseRun) -> Iterator[str]:
    """The cave, the steps, and how it ended."""
    yield from (f"Cave {cave.name} ({LEGEND})", "", *str(cave).split("\n"), "")
    if isinstance(run, ExerciseRun):
        yield from run.transcript.splitlines()
        return
    if run.trace:
        steps = [step_row(run.trace, place) for place in range(len(run.actions))]
        yield from columns([HEADINGS, *steps], right={0})
    fault = f" ({run.fault})" if run.fault else ""
    yield from ("", f"The agent {run.outcome.words}{fault}. Score: {run.score}")


def step_row(trace: Trace, place: int) -> tuple[str, ...]:
    """A step, under `HEADINGS`. A reason is given once, on the first step that it accounts for."""
    step = trace.steps[place]
    reason = '"' if place and trace.steps[place - 1]["reason"] == step["reason"] else step["reason"]
    percept, action = ", ".join(step["percept"]) or "-", step["action"].replace("_", " ")
    return str(place + 1), named(step["square"]), step["facing"], percept, action, reason


def leaderboard(summary: dict[str, Any]) -> Iterator[str]:
    """The table of a `Standings.summary()`, and each agent's worst caves."""
    agents, caves = summary["agents"], summary["caves"]
    unreadable = f", {summary['unreadable']:,} unreadable" if summary["unreadable"] else ""
    yield f"{caves:,} {'cave' if caves == 1 else 'caves'}{unreadable}"
    yield ""
    headings = "Agent", "Mean", "Std. error", "Gold", "Deaths", "Forfeits"
    rows: list[tuple[str, ...]] = [("", *headings, "Against the leader (95%)")]
    for rank, agent in enumerate(agents, 1):
        gap = agent["against_leader"]
        behind = "{:+.2f} ({:+.2f} to {:+.2f})".format(gap["mean"], *gap["interval"])
        figures = (f"{agent[key]:.2f}" for key in ("mean", "stderr"))
        counts = (f"{agent[key]:,}" for key in ("gold", "deaths", "forfeits"))
        rows.append((str(rank), agent["agent"], *figures, *counts, behind if rank > 1 else ""))
    if len(agents) == 1:
        yield from columns([row[1:6] for row in rows], right={1, 2, 3, 4})
    else:
        yield from columns(rows, right={0, 2, 3, 4, 5, 6})
    for agent in agents:
        if agent["worst"]:
            yield from ("", f"Worst caves for {agent['agent']}:")
        for cave in agent["worst"]:
            command = shlex.join(["kb-agent", "run", *cave["run"]])
            yield f"  {cave['score']:>6}  {cave['outcome']:<8} {command}"
            if cave["fault"]:
                yield f"{'':19}{cave['fault']}"
