"""The Wumpus World: caves, rules, and the explorer that reasons its way through them.

It follows chapter 7 of Russell and Norvig's *Artificial Intelligence: A Modern Approach*, fourth
edition. Read the world first, then follow a percept on its way to an action:

grid.py          squares and directions
cave.py          where the pits, the Wumpuses and the gold are
rules.py         actions, percepts and the score
playing.py       the loop that gives an agent a percept and takes its action
state.py         the agent works out where it stands
axioms.py        what a breeze and a stench mean, as sentences
knowledge.py     percepts are told to a knowledge base, which is asked what is safe
wumpus_count.py  "there is only one Wumpus", and what an arrow proves
explorer.py      the behavior tree that chooses what to do
routes.py        the fewest actions that get there
proof_text.py    the grounds of a proof, in words
terminal.py      a run, as text
gym.py           the same game, for reinforcement learning

One folder down, `policies` has the choices that the tree asks for, `temporal` the agents that
reason about time, `exercise` the first assignment's game, `formats` the cave files, `recording` the
traces, and `tournament` the playing of many caves.
"""

from kb_agent.wumpus.cave import Cave
from kb_agent.wumpus.exercise import ExerciseRun, play_exercise
from kb_agent.wumpus.explorer import Explorer, explorer_tree
from kb_agent.wumpus.grid import Square
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.playing import Agent, ManualGame, Run, explorer_for, play
from kb_agent.wumpus.policies import POLICIES
from kb_agent.wumpus.policies.cautious import CautiousPolicy, Errand
from kb_agent.wumpus.policies.rational import RationalPolicy
from kb_agent.wumpus.recording.recorder import Recorder
from kb_agent.wumpus.routes import RouteSearch
from kb_agent.wumpus.rules import Action, Game, Outcome, Percept
from kb_agent.wumpus.state import AgentState

__all__ = [
    "POLICIES",
    "Action",
    "Agent",
    "AgentState",
    "CautiousPolicy",
    "Cave",
    "CaveKnowledge",
    "Errand",
    "ExerciseRun",
    "Explorer",
    "Game",
    "ManualGame",
    "Outcome",
    "Percept",
    "RationalPolicy",
    "Recorder",
    "RouteSearch",
    "Run",
    "Square",
    "explorer_for",
    "explorer_tree",
    "play",
    "play_exercise",
]
