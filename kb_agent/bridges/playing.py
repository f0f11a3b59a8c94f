"""A strategy and a scenario, brought together: `play`, and the `Run` that it returns.

>>> run = play("meadow-still-west", "replan")
>>> run.verdict, run.plans, run.turns >= run.optimal_turns
('Reached the exit', 1, True)
"""

from dataclasses import dataclass
from enum import StrEnum
from os import PathLike

from kb_agent.bridges.adaptive import Adaptive
from kb_agent.bridges.agent.metered_search import Bounds
from kb_agent.bridges.episode import Totals, play_out
from kb_agent.bridges.executive import Executive
from kb_agent.bridges.experiment.clairvoyant import clairvoyant_turns
from kb_agent.bridges.monitoring import Monitor, Repair
from kb_agent.bridges.recording import Recorder
from kb_agent.bridges.scenario import Scenario
from kb_agent.bridges.terrain import Map
from kb_agent.bridges.world import THINK, WAIT, Schedule, World
from kb_agent.files import InputError, excerpt

Strategy = str | type[Executive]
STRATEGIES = {each.name: each for each in (Executive, Monitor, Repair, Adaptive)}


class Outcome(StrEnum):
    """How a run ends."""

    ESCAPED = "escaped"
    NO_WAY_OUT = "no way out"  # proven: not even with every bridge down
    LIMIT = "limit"


@dataclass(frozen=True, repr=False)
class Run(Totals):
    """How a run went. Sizes and nodes are totals over all its plans."""

    scenario: Scenario
    strategy: str
    price: float
    outcome: Outcome
    fruitless_calls: int  # of the planner, which found no plan
    plan_steps: int
    plan_links: int
    plan_orderings: int
    plan_nodes: int  # partial plans expanded
    path_nodes: int

    @property
    def reached_exit(self) -> bool:
        """Whether the agent got out."""
        return self.outcome is Outcome.ESCAPED

    def __repr__(self) -> str:
        nodes = f"nodes: {self.plan_nodes:,} partial plans, {self.path_nodes:,} on paths"
        return self._report(self.scenario.name, self.strategy, nodes)


def strategy_class(strategy: Strategy) -> type[Executive]:
    """The executive that a name stands for. A subclass of Executive stands for itself."""
    if isinstance(strategy, type) and issubclass(strategy, Executive):
        return strategy
    if strategy not in STRATEGIES:
        choices = ", ".join(STRATEGIES)
        raise InputError(f"there is no strategy {excerpt(str(strategy))}; choose from {choices}")
    return STRATEGIES[strategy]


def play(
    scenario: Scenario | Map | str | PathLike[str],
    strategy: Strategy = "adaptive",
    seed: int = 0,
    *,
    price: float = 1,
    bounds: Bounds | None = None,
    record: bool = True,
    search: str = "tuned",
) -> Run:
    """Play a scenario to the end. `price` multiplies the standard charges for thinking.

    `search` is the planner's: "tuned", or "textbook" for UCPOP as it was published.
    """
    if not isinstance(scenario, Scenario):
        scenario = Scenario(scenario) if isinstance(scenario, Map) else Scenario.load(scenario)
    terrain, start = scenario.map, scenario.map.starts[scenario.start]
    schedule = Schedule(terrain, scenario.rate, seed)
    world = World(terrain, start, schedule)
    agent = strategy_class(strategy)(terrain, scenario.rate, price, bounds, search)
    recorder = Recorder(scenario, agent, seed, price) if record else None
    ticks, note = (recorder.ticks, recorder.note) if recorder else (None, None)
    episode = play_out(world, lambda seen: agent.act(seen, ticks), agent.search.bounds.turns, note)
    if episode.limit:
        outcome, verdict = Outcome.LIMIT, episode.limit
    elif episode.gave_up:
        outcome, verdict = Outcome.NO_WAY_OUT, agent.reason
    else:
        outcome, verdict = Outcome.ESCAPED, "Reached the exit"
    optimal = clairvoyant_turns(terrain, start, schedule)
    if recorder:
        recorder.finish(world.percept, outcome, verdict, optimal)
    counts = agent.follower.counts
    return Run(
        scenario,
        agent.name,
        price,
        outcome,
        seed=seed,
        verdict=verdict,
        turns=world.percept.turn,
        planning_turns=episode.turns_spent(THINK),
        waiting_turns=episode.turns_spent(WAIT),
        optimal_turns=optimal,
        plans=counts["plans"],
        failed_plans=counts["failed_plans"],
        fruitless_calls=counts["fruitless_calls"],
        plan_steps=counts["steps"],
        plan_links=counts["links"],
        plan_orderings=counts["orderings"],
        plan_nodes=agent.search.partial_plans,
        path_nodes=agent.search.path_nodes,
        trace=recorder.trace if recorder else None,
    )
