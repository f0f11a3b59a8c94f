"""Python's part in the course's site. Each kernel there begins by calling `start`.

Every `print` is a message to the page, which freezes for good if they come faster than it can draw
them. So a cell shows only so much, and one that goes on and on is stopped.
"""

import json
import sys
import time
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Any

SHOWN_CHARACTERS, SHOWN_DISPLAYS = 50_000, 200
MOST_CHARACTERS, MOST_DISPLAYS = 50_000_000, 2_000
MOST_WRITES = 200_000  # a print is two, or more
_AT_ONCE = 50  # writes. Later ones are gathered, and sent together
_GATHERING = 0.5  # seconds
_CUT = "\n[The rest of this cell's output is not shown: there is too much.]\n"


class TooMuchOutput(BaseException):
    """Stops a loop that prints. It is no Exception, so `except Exception` cannot swallow it."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would end in our own lines."""
        return ["This cell was stopped, as it went on printing. Is there an endless loop?"]


class Output:
    """What one cell shows. `send` takes the name of a stream, and some text for it."""

    def __init__(self, send: Callable[[str, str], object]) -> None:
        self._send = send
        self._held: list[tuple[str, str]] = []
        self.next_cell()

    def next_cell(self, *_: object) -> None:
        """Send what is held, and count afresh."""
        self._flush()
        self._writes = self._characters = self._displays = 0
        self._is_cut = False

    def write(self, stream: str, text: str) -> None:
        """Show as much of `text` as there is room for."""
        room = SHOWN_CHARACTERS - self._characters
        self._writes += 1
        self._characters += len(text)
        self._stop_if_endless()
        if not self._is_cut:
            self._held.append((stream, text[:room]))
            if len(text) > room:
                self._cut()
            elif self._writes <= _AT_ONCE or time.monotonic() > self._sent + _GATHERING:
                self._flush()

    def may_display(self) -> bool:
        """Count a picture, a table or a widget, and tell whether there is room for it."""
        self._displays += 1
        self._stop_if_endless()
        self._flush()
        if self._displays > SHOWN_DISPLAYS and not self._is_cut:
            self._cut()
        return not self._is_cut

    def _stop_if_endless(self) -> None:
        printed = self._writes > MOST_WRITES or self._characters > MOST_CHARACTERS
        if self._is_cut and (printed or self._displays > MOST_DISPLAYS):
            raise TooMuchOutput

    def _cut(self) -> None:
        self._is_cut = True
        self._held.append(("stdout", _CUT))
        self._flush()

    def _flush(self) -> None:
        for stream, writes in groupby(self._held, key=itemgetter(0)):
            self._send(stream, "".join(text for _, text in writes))
        self._held, self._sent = [], time.monotonic()


def start() -> None:
    """Bound what JupyterLite's kernel prints and displays."""
    kernel: Any = sys.modules["pyodide_kernel"]
    shell = sys.modules["IPython"].get_ipython()
    write, publish = kernel.LiteStream.write, shell.display_pub.publish
    output = Output(lambda name, text: write(getattr(kernel, f"{name}_stream"), text))

    def bounded_publish(*arguments: Any, **options: Any) -> None:
        if output.may_display():
            publish(*arguments, **options)

    kernel.LiteStream.write = lambda stream, text: output.write(stream.name, text)
    shell.display_pub.publish = bounded_publish
    shell.events.register("pre_run_cell", output.next_cell)
    shell.events.register("post_run_cell", output.next_cell)


def correct(both: str) -> None:
    """Answer the page, which has sent a student's notebook and its newer edition, as JSON."""
    from IPython.display import publish_display_data

    from kb_agent.notebook.editions import carry_over

    carried = carry_over(*json.loads(both))
    publish_display_data({"text/plain": json.dumps(carried._asdict())})  # type: ignore[no-untyped-call]
