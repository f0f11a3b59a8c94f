"""The practice widget: a problem to do by hand, with a check, a hint and the worked solution.

>>> practice = Practice("resolution", level=2, seed=7)
>>> practice.answer = practice.problem.solution
>>> practice.problem.mark(practice.answer).score
1.0
"""

import random
import uuid
from collections.abc import Callable
from typing import Any

import traitlets
from anywidget import AnyWidget
from IPython.display import display, update_display

from kb_agent.drawing import Drawing
from kb_agent.files import InputError
from kb_agent.playback import bundle
from kb_agent.playback.clicking import BOARDS
from kb_agent.playback.still import still_output
from kb_agent.problems import KINDS, LEVELS, problem
from kb_agent.problems.base import RIGHT

SEEDS = range(1, 100_000)  # few enough digits to read out to a class


class Practice(AnyWidget):
    """Sets problems of one kind, or with no kind, of whichever the student chooses.

    `problem` is the one on show, and `answer` is the text in the box: set it, or observe it.
    A `seed` chooses the first problem, so that a whole class can have the same one.
    """

    answer = traitlets.Unicode()

    _esm = traitlets.Unicode().tag(sync=True)
    _still_name = traitlets.Unicode().tag(sync=True)
    _question = traitlets.Dict().tag(sync=True)
    _work = traitlets.Dict().tag(sync=True)

    def __init__(
        self, kind: str | None = None, level: int = 1, seed: int | str | None = None
    ) -> None:
        self._kinds = [kind] if kind else list(KINDS)
        self._displayed = False
        self._replies = 0  # so that the browser hears a reply even if it is the same as the last
        super().__init__(
            _esm=bundle.widget_module("practice", []), _still_name=f"kb-still-{uuid.uuid4().hex}"
        )
        self._set(self._kinds[0], level, seed)
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"Practice({self.problem.kind!r}, level={self.problem.level}, seed={self.seed!r})"

    def _ipython_display_(self, **_: object) -> None:
        """Show the still picture, and then the widget, which hides the picture while it lives."""
        self._displayed = True
        display(self._still(), raw=True, display_id=self._still_name)  # type: ignore[no-untyped-call]
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display(data, raw=True, metadata=metadata)  # type: ignore[no-untyped-call]

    def _still(self) -> dict[str, str]:
        pictures = [self.problem.picture.svg] if self.problem.picture else []
        return still_output(pictures, f"Practice: {self.problem.title}", self._still_name)

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        """Do what a control asks."""
        requests: dict[str, Callable[..., None]] = {
            "another": self._set,
            "type": lambda text: setattr(self, "answer", text),
            "click": self._click,
            "clear": lambda: self._edit(""),
            "undo": self._undo,
            "check": self._check,
            "hint": lambda: self._reply("hint", "Hint", self.problem.hint(self.answer)),
            "solution": self._turn_solution,
        }
        try:
            requests[message["request"]](*message["values"])
        except InputError as error:
            self._reply("hint", "Not done", _sentence(str(error)))
        self.send({"answered": True})

    def _set(self, kind: str, level: int, seed: int | str | None = None) -> None:
        """Begin a problem."""
        seed = random.SystemRandom().choice(SEEDS) if seed is None else seed
        self.problem, self.seed = problem(kind, level, seed), seed
        self._board = BOARDS[kind](self.problem) if kind in BOARDS else None
        self._past: list[str] = []
        self._shows_solution = False
        with self.hold_sync():
            self._question = {
                "kinds": [[name, KINDS[name].title] for name in self._kinds],
                "levels": list(LEVELS),
                "kind": kind,
                "level": level,
                "seed": str(seed),
                "title": self.problem.title,
                "question": _html(self.problem.question),
                "rules": _html(self.problem.rules),
                "picture": _svg(self.problem.picture),
                "lines": self.problem.answer_lines,
            }
            self.answer = ""
            self._reply()
        if self._displayed:
            update_display(self._still(), raw=True, display_id=self._still_name)  # type: ignore[no-untyped-call]

    def _click(self, *target: Any) -> None:
        if self._board:
            self._edit(self._board.click(self.answer, *target))

    def _edit(self, answer: str) -> None:
        if answer != self.answer:
            self._past.append(self.answer)
            self.answer = answer

    def _undo(self) -> None:
        if self._past:
            self.answer = self._past.pop()

    def _check(self) -> None:
        mark = self.problem.mark(self.answer)
        if not mark.readable:
            self._reply("hint", "This cannot be marked yet", _sentence(mark.message))
        elif mark.score == 1:
            message = "Press Another for a new problem." if mark == RIGHT else mark.message
            self._reply("right", "Right", message, mark.picture)
        else:
            heading = f"Partly right: {mark.score:.0%}" if mark.score else "Not yet"
            self._reply("wrong", heading, mark.message, mark.picture)

    def _turn_solution(self) -> None:
        self._shows_solution = not self._shows_solution
        self._work = self._work | {"solution": self._solution()}

    def _solution(self) -> dict[str, str | None] | None:
        """The browser is not sent it until it is asked for."""
        if not self._shows_solution:
            return None
        working, picture = _html(self.problem.working), _svg(self.problem.working_picture)
        return {"working": working, "picture": picture, "answer": self.problem.solution}

    @traitlets.observe("answer")
    def _forget_reply(self, _change: object) -> None:
        self._reply()

    def _reply(
        self, tone: str = "", heading: str = "", message: str = "", picture: Drawing | None = None
    ) -> None:
        """Tell the browser how the work stands, and what there is to say of it."""
        self._replies += 1
        said = {"tone": tone, "heading": heading, "message": message, "picture": _svg(picture)}
        self._work = {
            "answer": self.answer,
            "board": self._board and self._board.show(self.answer),
            "undo": bool(self._past),
            "said": said if tone else None,
            "solution": self._solution(),
            "reply": self._replies,
        }


def _html(markdown: str) -> str:
    """Markup in the text stays text."""
    from markdown_it import MarkdownIt  # here, so that a lesson without practice need not load it

    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown))


def _svg(picture: Drawing | None) -> str | None:
    return picture.svg if picture else None


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?")) else ".")
