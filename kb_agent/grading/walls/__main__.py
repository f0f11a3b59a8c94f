"""Shut this process in its current folder, and run a module: `-m ...walls PLAN MODULE ARGUMENT...`.

PLAN is a file of JSON, with the paths that may be read and the folders that may only be listed.
"""

import json
import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.platform == "darwin":
        from kb_agent.grading.walls.seatbelt import enter
    else:
        from kb_agent.grading.walls.landlock import enter

    _, plan, *sys.argv = sys.argv
    readable, listable = json.loads(Path(plan).read_bytes())
    Path(plan).unlink()
    enter(readable, listable, str(Path.cwd()))
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
