"""The dynamic world of keys, doors and moving bridges, after Brian Warner's study of UCPOP.

Read it in this order:

- grid.py and terrain.py: squares, gates and the map. map_format.py reads one; picture.py draws it.
- world.py: the rules, and when the bridges move. scenario.py adds a rate and a start.
- executive.py: the behavior tree that plans, acts and plans again. This is the lesson.
- follower.py: the leaves that hold a plan and carry it out. The dungeon's agent has them too.
- monitoring.py and adaptive.py: three strategies that doubt a plan sooner, or more wisely.
- forecast.py: the expected wait at a bridge, and the quickest route with such waits.
- playing.py runs a strategy in a scenario, by episode.py's loop. recording.py writes the trace.

agent/ holds the PDDL domain and the searches that the executive calls. experiment/ is the study.
Plans come from the planner's "tuned" search, unless `play` is given `search="textbook"` for UCPOP.

>>> play("marsh-medium-east", "adaptive", seed=4).reached_exit
True
"""

from kb_agent.bridges.adaptive import Adaptive
from kb_agent.bridges.agent.metered_search import Bounds
from kb_agent.bridges.executive import Executive
from kb_agent.bridges.experiment.clairvoyant import clairvoyant_turns
from kb_agent.bridges.experiment.intervals import Estimate
from kb_agent.bridges.experiment.results import Results, Row
from kb_agent.bridges.experiment.study import Study, study
from kb_agent.bridges.monitoring import Monitor, Repair
from kb_agent.bridges.picture import draw_map
from kb_agent.bridges.playing import STRATEGIES, Outcome, Run, play
from kb_agent.bridges.scenario import RATES, Scenario, scenarios
from kb_agent.bridges.terrain import Map
from kb_agent.bridges.world import Action, Percept, Schedule, World

__all__ = [
    "RATES",
    "STRATEGIES",
    "Action",
    "Adaptive",
    "Bounds",
    "Estimate",
    "Executive",
    "Map",
    "Monitor",
    "Outcome",
    "Percept",
    "Repair",
    "Results",
    "Row",
    "Run",
    "Scenario",
    "Schedule",
    "Study",
    "World",
    "clairvoyant_turns",
    "draw_map",
    "play",
    "scenarios",
    "study",
]
