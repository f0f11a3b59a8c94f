"""Python's part in the course's site. Each kernel there begins by calling `start`.

Every `print` is a message to the page, which freezes for good if they come faster than it can draw
them. So a cell shows only so much, and one that goes on and on is stopped.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

SHOWN_WRITES, SHOWN_CHARACTERS = 4_000, 200_000  # a print is two writes, or more
MOST_WRITES, MOST_CHARACTERS = 500_000, 50_000_000
WRITES_A_DISPLAY = 10


class TooMuchOutput(BaseException):
    """Stops a loop that prints. It is no Exception, so `except Exception` cannot swallow it."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would end in our own lines."""
        return ["This cell was stopped, as it went on printing. Is there an endless loop?"]


class OutputBound:
    """Counts what one cell has shown."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self.reset()

    def reset(self, *_: object) -> None:
        """Start on another cell."""
        self._writes = self._characters = 0
        self._is_cut = False

    def show(self, writes: int, characters: int, send: Callable[[int], object]) -> None:
        """Count some output, and `send` as many of its characters as there is room for."""
        room = SHOWN_CHARACTERS - self._characters
        self._writes += writes
        self._characters += characters
        if not self._is_cut:
            send(room)
            self._is_cut = self._writes >= SHOWN_WRITES or characters >= room
            if self._is_cut:
                self._tell("\n[The rest of this cell's output is not shown: there is too much.]\n")
        elif self._writes > MOST_WRITES or self._characters > MOST_CHARACTERS:
            raise TooMuchOutput


def start() -> None:
    """Bound what JupyterLite's kernel prints and displays."""
    kernel: Any = sys.modules["pyodide_kernel"]
    shell, stream = sys.modules["IPython"].get_ipython(), kernel.LiteStream
    write, publish = stream.write, shell.display_pub.publish
    bound = OutputBound(lambda notice: write(kernel.stdout_stream, notice))

    def bounded_write(self: object, text: str) -> None:
        bound.show(1, len(text), lambda room: write(self, text[:room]))

    def bounded_publish(*arguments: Any, **options: Any) -> None:
        bound.show(WRITES_A_DISPLAY, 0, lambda _: publish(*arguments, **options))

    stream.write, shell.display_pub.publish = bounded_write, bounded_publish
    shell.events.register("pre_run_cell", bound.reset)
    shell.events.register("post_run_cell", bound.reset)


def correct(both: str) -> None:
    """Answer the page, which has sent a student's notebook and its newer edition, as JSON."""
    from IPython.display import publish_display_data

    from kb_agent.notebook.editions import carry_over

    carried = carry_over(*json.loads(both))
    publish_display_data({"text/plain": json.dumps(carried._asdict())})  # type: ignore[no-untyped-call]
