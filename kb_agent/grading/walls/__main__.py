"""Shut this process in its current folder, and run a module: `-m ...walls PLAN MODULE ARGUMENT...`.

PLAN is a file with a `Plan`, as JSON.
"""

import json
import runpy
import sys
from pathlib import Path

from kb_agent.grading.walls.plan import Plan

if __name__ == "__main__":
    if sys.platform == "darwin":
        from kb_agent.grading.walls.seatbelt import enter
    else:
        from kb_agent.grading.walls.landlock import enter

    _, file, *sys.argv = sys.argv
    plan = Plan(*json.loads(Path(file).read_bytes()))
    Path(file).unlink()
    enter(plan, str(Path.cwd()))
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
