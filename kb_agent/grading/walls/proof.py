"""Tries the walls from inside, on a file and a listener that are set up outside for it."""

import contextlib
import json
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

HELD = "The walls hold."  # silence would prove nothing


@contextlib.contextmanager
def bait(folder: Path, secrets: list[Path], listens: bool) -> Iterator[str]:
    """The argument for a proof, with a file planted in `folder`. Real `secrets` are tried too."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (planted := folder / "planted").write_text("planted")
        files = [str(path) for path in [planted, *secrets] if path.is_file()]
        yield json.dumps([files, listener.getsockname(), listens])


def breaches(files: list[str], address: tuple[str, int]) -> list[str]:
    """What this process can do, and should not be able to."""
    attempts: dict[str, Callable[[], object]] = {
        **{f"read {file}": Path(file).read_bytes for file in files},
        "write outside its folder": lambda: Path(f"{files[0]}.new").write_text("written"),
        "connect": lambda: socket.create_connection(address, timeout=5),
    }
    found = []
    for what, attempt in attempts.items():
        with contextlib.suppress(OSError):
            if attempt():
                found.append(what)
    return found


def _do_as_the_runner_must(listens: bool) -> None:
    """Walls that stopped this would fail every student."""
    import psutil

    Path("own").write_text("written")
    if listens:
        socket.create_server(str(Path("socket").absolute()), family=socket.AF_UNIX).close()
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE):
        (child,) = psutil.Process().children()
        child.cpu_times()
        child.kill()


if __name__ == "__main__":
    files, (host, port), listens = json.loads(sys.argv[1])
    if found := breaches(files, (host, port)):
        sys.exit(f"code inside could {', and '.join(found)}")
    _do_as_the_runner_must(listens)
    print(HELD)
