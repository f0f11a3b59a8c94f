"""The cost of an exam and its key: `python benchmarks/exams.py [PAPERS...]`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

QUESTIONS = "tick:2,translate:2,entails:2,dpll:2,safe-squares:2,resolution:2"  # the notes' midterm
CONFIG = Path(__file__).parents[1] / "course" / "nbgrader_config.py"


def run(*arguments, folder):
    """What a command of the course used."""
    command = [sys.executable, "-m", "kb_agent", "course", *arguments]
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    assert status == 0
    return used


for count in map(int, sys.argv[1:] or (150, 1500)):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(CONFIG, folder)
        Path(folder, "seed.txt").write_text("benchmark")
        rows = "".join(f"s{n},Student Number{n}\n" for n in range(count))
        Path(folder, "class.csv").write_text(f"id,name\n{rows}")
        run("roster", "class.csv", folder=folder)
        flags = "--questions", QUESTIONS, "--spares", "0", "--out", "out"
        used = run("exam", "Midterm", *flags, folder=folder)
        seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
        print(f"{count} papers: {seconds:.1f} CPU s, {megabytes:.0f} MB")
