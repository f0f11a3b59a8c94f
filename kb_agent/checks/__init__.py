"""What the notebooks' test cells call: a package for each assignment, and the means to write one.

Start with exam.py, which runs a check and scores it. wording.py puts a failure into words,
guards.py limits the time, and spy.py sees calls of the library. Then ex1/ is a short example of
checks, and each lesson has its right answers in answers.py. reading.py shows a source file.

evidence.py judges what a cave's percepts prove, and replays.py plays a student's agent back.
integrity.py and snapshot.py undo a notebook's changes to the checks. runtime/ fits the checks to
Linux, Windows and a browser.
"""

from kb_agent.checks.exam import Exam, check
from kb_agent.checks.integrity import genuine
from kb_agent.checks.reading import show_source
from kb_agent.checks.wording import CheckFailed, show
from kb_agent.notebook.last_cell import hand_in

__all__ = ["CheckFailed", "Exam", "check", "genuine", "hand_in", "show", "show_source"]
