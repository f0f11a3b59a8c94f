"""Writing a run down, with its beliefs and proofs.

recorder.py      follows a game, with a knowledge base of its own
trace_writer.py  keeps only what has changed at each step
beliefs.py       what can be proven about every square
proof_steps.py   a proof's resolution steps, in words
odds.py          the chances, and the options that were weighed
claims.py        what the agent itself believes
"""

from kb_agent.wumpus.recording.claims import Claim

__all__ = ["Claim"]
