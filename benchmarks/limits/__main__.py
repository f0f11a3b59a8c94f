"""Try each limit at its real size: python -m benchmarks.limits [TEXT]

Each is tried at ten times the usual size, at its bound, and just past it, every time in a new
process with caps on memory and time. TEXT picks the limits whose names hold it. It needs Linux.
"""

import contextlib
import multiprocessing
import resource
import sys
import tempfile
import time
import warnings

from benchmarks.limits import grading, inputs, problems, wire  # noqa: F401 (they register trials)
from benchmarks.limits.trials import TRIALS, Stopped
from kb_agent.files import InputError
from tests.stated_limits import limits

GIGABYTES, SECONDS = 3, 120


def attempt(trial, size, pipe):
    """In the new process: report what became of one size."""
    resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES << 30,) * 2)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        start, verdict = time.perf_counter(), "works"
        try:
            trial.use(size)
        except Stopped:
            verdict = "stopped"
        except InputError as error:
            verdict = "stopped" if trial.limit.what in str(error) else f"refused: {error}"[:200]
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        pipe.send((verdict, f"{time.perf_counter() - start:.1f} s, {megabytes:.0f} MB"))


def capped(trial, size):
    """The verdict and the cost, which includes making the input."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=attempt, args=(trial, size, theirs))
    process.start()
    theirs.close()
    try:
        result = ours.recv() if ours.poll(SECONDS) else ("too slow", f"over {SECONDS} s")
    except EOFError:
        result = "crashed", "see above"
    process.kill()
    process.join()
    return result


def main(wanted=""):
    surprises = 0
    for trial in TRIALS:
        if wanted in trial.limit.what:
            print(f"{trial.limit.what} ({trial.use.__name__})")
            for size in trial.sizes():
                verdict, cost = capped(trial, size)
                wrong = verdict != ("stopped" if size > trial.limit.most else "works")
                surprises += wrong
                print(f"  {size:>13,}: {verdict} ({cost}){' <- WRONG' * wrong}", flush=True)
    for limit in limits() - {trial.limit for trial in TRIALS}:
        print(f"not tried: {limit.what}")
    return bool(surprises)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
