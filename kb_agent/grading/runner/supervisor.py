"""Takes one student's notebooks through their cells, and decides how long each may run."""

import contextlib
import gc
import os
import shutil
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import msgspec

from kb_agent.grading.runner.confinement import guard_supervisor
from kb_agent.grading.runner.messages import Job, Ran, Report, Step
from kb_agent.grading.runner.notebook_run import NotebookRun
from kb_agent.grading.runner.worker import Warm
from kb_agent.parallel.children import has_ended, kill_descendants

_SLOWER = 10  # a right answer may be this many times slower than the instructor's
_LEAST = 0.4  # seconds that a cell gets, however many ran too long before it


def main() -> None:
    """Do the job on standard input, in the current folder, which is a scratch folder."""
    guard_supervisor()
    job = msgspec.json.decode(sys.stdin.buffer.read(), type=Job)
    scratch, out = Path.cwd(), sys.stdout
    sys.stdout = sys.stderr  # nothing but the report may reach the grader

    leave_with_grader = partial(_leave_with_grader, job)
    _lay_out(scratch, job.caches)
    warm = Warm.up(job) if job.fork and hasattr(os, "fork") else None
    gc.freeze()  # or each fork's first collection would copy every page
    gc.enable()
    report = Report({})
    for number, (name, steps) in enumerate(job.notebooks.items()):
        _lay_out(scratch / f"work{number}", job.files)
        os.chdir(scratch / f"work{number}")
        with contextlib.closing(NotebookRun(job, warm, leave_with_grader)) as run:
            report.notebooks[name] = _run_all(run, steps, job.seconds)
    if job.rehearsal:  # matplotlib would spend seconds on its list of fonts for every student
        fonts = scratch.glob("matplotlib/*.json")
        report.caches = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in fonts}
    leave_with_grader()
    out.buffer.write(msgspec.json.encode(report))
    out.flush()
    os._exit(0)  # tidying up the preloaded modules would take longer than most tests


def _leave_with_grader(job: Job) -> None:
    """Tidy up and end, if the grader has been killed. In a sandbox, bubblewrap sees to that."""
    if job.grader is not None and has_ended(job.grader):
        kill_descendants()
        if job.scratch is not None:
            shutil.rmtree(job.scratch, ignore_errors=True)
        os._exit(1)


def _run_all(run: NotebookRun, steps: list[Step], seconds: float) -> list[Ran]:
    """Run every cell. Each long failure halves the time of the rest, down to a fair minimum.

    So a loop in a method that every test calls costs seconds, not minutes.
    """
    results = []
    patience = defaultdict[tuple[bool, bool], float](lambda: seconds)
    for step in steps:
        kind = step.is_test, step.added  # so that an added cell takes no time from an answer
        fair = _SLOWER * step.usual + min(_LEAST, seconds)
        ran = run.run(step, max(patience[kind], fair))
        if ran.failure is not None and ran.seconds > fair:
            patience[kind] /= 2
        results.append(ran)
    return results


def _lay_out(folder: Path, files: dict[str, bytes]) -> None:
    with contextlib.suppress(OSError):  # an earlier notebook may have filled the disk
        folder.mkdir(exist_ok=True)
    for name, content in files.items():
        with contextlib.suppress(OSError):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
