"""The dungeon: the dynamic world with pits and Wumpuses in it, and one agent that needs it all.

Read wumpus/knowledge.py and bridges/follower.py first. Then:

- layout.py: a dungeon and its file. generation.py makes random ones.
- world.py: the rules, and what an agent is told and perceives.
- knowledge.py: the Wumpus World's knowledge base, told the floor plan too.
- agent.py: the behavior tree that joins it to the planner. This is the lesson.
- replanning.py: the leaves that plan in hope, and repair the plan when a proof breaks a link.
- playing.py runs any agent in a dungeon, and recording.py writes the trace.

navigation/ holds the path searches that the agent calls.

>>> run = play("lair")
>>> run.verdict, run.shots
('Reached the exit', 1)
"""

from kb_agent.bridges import Action
from kb_agent.dungeon.agent import Adventurer
from kb_agent.dungeon.knowledge import DungeonKnowledge
from kb_agent.dungeon.layout import Dungeon
from kb_agent.dungeon.playing import Agent, Run, play
from kb_agent.dungeon.world import Briefing, Outcome, Percept, World

__all__ = [
    "Action",
    "Adventurer",
    "Agent",
    "Briefing",
    "Dungeon",
    "DungeonKnowledge",
    "Outcome",
    "Percept",
    "Run",
    "World",
    "play",
]
