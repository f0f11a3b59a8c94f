"""Watch an agent think: in a Jupyter widget, or on a page that works offline.

1. `sources` finds the trace in whatever is to be watched.
2. `widget` shows it in a notebook, and `export` as a page.
3. `game` and `editor` are widgets that let a person play a cave, and build one.
4. `practice` sets problems to do by hand, and `clicking` turns clicks into their answers.
5. `still` is the picture that a saved notebook keeps of each.
6. `bundle` joins the JavaScript that all of them run.

In the browser, `player/` keeps time, `views/` draws each world, and `hosts/` fits the player to a
page or a notebook.
"""

from kb_agent.playback.editor import CaveEditor
from kb_agent.playback.export import page
from kb_agent.playback.game import PlayYourself
from kb_agent.playback.practice import Practice
from kb_agent.playback.widget import Playback

__all__ = ["CaveEditor", "PlayYourself", "Playback", "Practice", "page"]
