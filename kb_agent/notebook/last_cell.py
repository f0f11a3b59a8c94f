"""A notebook's last cell: the hand-in, for a student who has no terminal.

A kernel cannot see the notebook on the screen. Colab gives it when asked, the course's site saves
it before any cell runs, and elsewhere the kernel's history tells of an answer that is not saved.
"""

import os
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from kb_agent.files import InputError
from kb_agent.notebook.cells import Files, Json, Master, as_text, read_notebook
from kb_agent.notebook.handing_in import HandIn, masters_of, notebooks_in, pack
from kb_agent.notebook.matching import names
from kb_agent.notebook.matching.answers import Answers
from kb_agent.notebook.matching.handed_out import masters_in
from kb_agent.notebook.matching.match_files import choose, is_named

COLAB_SECONDS = 60
_OPEN_FILE, _IS_SAVED = "JPY_SESSION_NAME", "KB_AGENT_SAVED"  # in the environment


class NotHandedIn(Exception):
    """Why there is no zip, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"No zip was made: {self}"]


def hand_in(assignment: str, notebook: str, *others: str, partial: bool = False) -> HandIn:
    """From a cell of `notebook`, zip it with the assignment's `others`, and try them all.

    A notebook that is absent, or not saved, stops it. With `partial`, others may be absent.
    """
    try:
        made = _hand_in(assignment, [notebook, *others], partial)
    except InputError as error:
        raise NotHandedIn(f"{error}.") from None
    if _in_colab():  # where a link in a cell's output does nothing
        import_module("google.colab.files").download(str(made.zip.resolve()))
    return made


def saved(path: str) -> None:
    """Hear from the course's site that the notebook on the screen is saved, and where."""
    os.environ.update({_OPEN_FILE: path, _IS_SAVED: "1"})


def _hand_in(assignment: str, files: list[str], partial: bool) -> HandIn:
    home, own = Path.cwd(), Path(files[0]).stem
    found = notebooks_in(home) | ({files[0]: _from_colab()} if _in_colab() else {})
    masters = _masters(assignment, files, found)
    choice = choose(masters, found, preferred=[_open_file(), *files])
    absent = [file for file in files if Path(file).stem not in choice.files]
    if own not in choice.files or (absent and not partial):
        why = "; ".join(choice.damaged.values()) or f"{absent[0]} is not in this folder"
        raise NotHandedIn(f"{why}. {_how_to_get(absent[0], is_own=own not in choice.files)}")
    file = choice.files[own]
    if unsaved := _unsaved(choice.answers[own], read_notebook(found[file], file)):
        raise NotHandedIn(
            f"the saved {file} has another {unsaved[0]} than the one that you last ran. "
            "Save with Ctrl+S, and run this cell again."
        )
    if _shell():
        print("Trying your work on the visible tests. This can take a few minutes.", flush=True)
    return pack(assignment, home, choice, found)


def _masters(assignment: str, files: list[str], found: Files) -> list[Master]:
    """What each of `files` was handed out as. One that is nowhere is a master with no cells."""
    ours = [master for master in masters_of(assignment) if master.file in files]
    known = masters_in(found, ours, others=True)
    masters = []
    for file in files:
        empty = Master(Path(file).stem, [], {})
        copies = sorted((m for m in known if is_named(m.file, empty)), key=lambda m: len(m.name))
        if not copies and file in found:  # it has no cell of nbgrader's
            copies = [Master.given(empty.name, read_notebook(found[file], file))]
        masters.append(replace(copies[0], name=empty.name) if copies else empty)
    return masters


def _open_file() -> str:
    """The name of the notebook that this kernel was started for."""
    return Path(os.environ.get(_OPEN_FILE, "")).name


def _unsaved(answers: Answers, notebook: Json) -> list[str]:
    """What the answers define, and this kernel has defined otherwise since the file was saved."""
    history = _history()
    sources = {"".join(cell.get("source", "")).strip(): cell for cell in notebook["cells"]}
    in_file = [
        number
        for number, source in enumerate(history)
        if sources.get(source.strip(), {}).get("execution_count") == number
    ]
    since = history[max(in_file, default=0) + 1 :]
    slots = answers.master.having("answer")
    wanted = {n for slot in slots for n in _defined(answers.written.get(slot, slot.given).source)}
    latest = {name: source.strip() for source in since for name in _defined(source) & wanted}
    return sorted(name for name, source in latest.items() if source not in sources)


def _defined(source: str) -> set[str]:
    return names.members(source) or names.defined(source)


def _history() -> list[str]:
    """The cells that this kernel has run, by their numbers, unless the file is surely saved."""
    shell = _shell()
    is_saved = _in_colab() or _IS_SAVED in os.environ
    return list(shell.history_manager.input_hist_raw) if shell and not is_saved else []


def _shell() -> Any:
    ipython: Any = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _from_colab() -> bytes:
    """The open notebook, which Colab keeps away from the machine that runs it."""
    message = import_module("google.colab._message")
    try:
        reply = message.blocking_request("get_ipynb", timeout_sec=COLAB_SECONDS)
    except message.MessageError:
        reply = None
    if not reply:  # which is how it tells of a time-out
        raise NotHandedIn(
            "Colab did not give this notebook when asked. Keep its tab in front, and run this cell "
            "again. Or choose File, Download, Download .ipynb, and hand in that file."
        )
    return as_text(reply["ipynb"])


def _how_to_get(file: str, is_own: bool) -> str:
    if is_own:
        return f"Save this notebook as {file}, and run this cell again."
    advice = f"Put {file} beside this notebook."
    if _in_colab():
        advice = f"Download {file} from its own tab, and drop it on this tab's Files pane."
    return f"{advice} To hand in the others without it, add partial=True to this call."


def _in_colab() -> bool:
    return "google.colab" in sys.modules
