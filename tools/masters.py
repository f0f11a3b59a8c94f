"""Where the lessons' masters are, and how their private parts are marked."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE, NOTEBOOKS = ROOT / "course" / "source", ROOT / "notebooks"
MASTERS = sorted(SOURCE.glob("[!.]*/*.ipynb"))
ASSIGNMENTS = sorted({master.parent.name for master in MASTERS})
SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)
HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS\n(.*?)### END HIDDEN TESTS", re.DOTALL)
