"""The process in which a student's agent runs. It answers a `StudentAgent` in lines of JSON."""

import json
import os
import random
import re
import signal
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from kb_agent.parallel.children import end_with
from kb_agent.wumpus.rules import Action, Percept
from kb_agent.wumpus.tournament.notebook_code import CELL, run_cells

_BINDS = r"(?m)^(?:(?:class|def|.*\bimport\b.*) {0}\b|{0}\b.*=)"


class Host:
    """One method for each request."""

    def __init__(self) -> None:
        self.path = ""
        self.make_agent: Any = None
        self.agent: Any = None
        self.errors: list[tuple[BaseException, str]] = []  # those that a notebook went on after

    def load(self, path: str, source: str | list[str], class_name: str) -> None:
        """Run the file as an import would, with its own folder first on the path."""
        self.path = path
        module = sys.modules["entrant"] = ModuleType("entrant")
        module.__file__ = path
        sys.path.insert(0, str(Path(path).parent))
        if isinstance(source, str):
            exec(compile(source, path, "exec"), vars(module))
        else:
            self.errors = run_cells(source, vars(module))
        if not hasattr(module, class_name):
            agents = [name for name, value in vars(module).items() if _is_own_agent(value)]
            others = f"; add :{' or :'.join(agents)} to its name" if agents else ""
            raise NameError(f"the file defines no {class_name}{others}", name=class_name)
        self.make_agent = getattr(module, class_name)

    def act(self, is_new_game: bool, *percept: bool) -> Action:
        """Each game gets a new agent and the same random numbers, so that it can be replayed."""
        if is_new_game:
            random.seed(0)
            self.agent = self.make_agent()
        action = self.agent.act(Percept(*percept))
        if not isinstance(action, Action):
            raise TypeError(f"act() returned {action!r}, not an Action")
        return action

    def explain(self) -> str:
        """The reason for the last action, if the agent gives reasons."""
        return str(self.agent.explain())[:2000] if hasattr(self.agent, "explain") else ""

    def describe(self, error: BaseException) -> tuple[str, int | None]:
        """An error in words, and the line of the agent's file that it came from."""
        for earlier, code in reversed(self.errors):  # a name is missing because this failed
            if isinstance(error, NameError) and re.search(_BINDS.format(error.name), code):
                error = earlier
        if isinstance(error, SyntaxError):
            words, places = error.msg, [(error.filename or "", error.lineno)]
        else:
            frames = traceback.extract_tb(error.__traceback__)
            words, places = str(error), [(frame.filename, frame.lineno) for frame in frames]
        cause = f"{type(error).__name__}: {words}"[:300].removesuffix(": ")
        for file, line in reversed(places):
            if cell := CELL.fullmatch(file):
                return f"cell {cell[1]}, line {line}: {cause}", None
            if file == self.path:
                return cause, line
        return cause, None


def _is_own_agent(value: object) -> bool:
    return isinstance(value, type) and value.__module__ == "entrant" and hasattr(value, "act")


def serve(parent: int) -> None:
    """Answer requests until there are no more, or the process `parent` ends."""
    # The agent may print or call input(), so the conversation moves off the standard streams.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt is not the agent's failure
    end_with(parent, at_once=True)  # an endless loop must not outlive the tournament
    host = Host()
    for request in requests:
        method, *arguments = json.loads(request)
        try:
            reply = [getattr(host, method)(*arguments), None]
        except BaseException as error:
            reply = [None, host.describe(error)]
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
