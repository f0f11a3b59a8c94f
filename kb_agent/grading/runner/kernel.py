"""Runs a Jupyter kernel for `nbgrader autograde`: `-m ...kernel FOLDER MODULE ARGUMENT...`."""

import os
import runpy
import sys
import warnings
from pathlib import Path

from kb_agent.grading.walls import landlock

if __name__ == "__main__":
    _, folder, *sys.argv = sys.argv
    os.chdir(folder)
    sys.path.append(str(Path.cwd()))  # last, so that no file shadows a library
    landlock.keep_signals_in()
    warnings.filterwarnings("ignore", "Couldn.t bind IOPub Pipe")  # which is over TCP
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
