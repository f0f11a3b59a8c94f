"""Linux namespaces: a file system, a network and a list of processes for the code alone."""

import os
from pathlib import Path

from kb_agent.files import Limit
from kb_agent.grading.walls.view import View

SCRATCH = "/tmp"  # the sandbox's own
SCRATCH_SIZE = Limit("a scratch folder in the sandbox", 256 << 20, "bytes")

_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def commands(bwrap: str, view: View) -> list[list[str]]:
    """What to put before a command, for newer versions and for older ones, which lack --size."""
    return [
        [
            *(bwrap, "--unshare-all", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL"),
            *("--proc", "/proc", "--dev", "/dev"),
            *(*size, "--tmpfs", "/dev/shm", *size, "--tmpfs", SCRATCH, *_mounts(view)),
            *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH),
        ]
        for size in (["--size", str(SCRATCH_SIZE.most)], [])
    ]


def sharing(command: list[str], folder: str) -> list[str]:
    """The same command, to start in a folder that can be reached from outside."""
    at = command.index("--remount-ro")
    return [*command[:at], "--bind", folder, folder, *command[at:-1], folder]


def remedy(bwrap: str, complaint: str) -> str:
    """What to do about a bubblewrap that fails."""
    # AppArmor's refusal shows as a failure to set up the loopback address, or else the user ids.
    restricts = _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1"
    if "RTM_NEWADDR" in complaint or (restricts and "uid map" in complaint):
        return (
            "Let bubblewrap past AppArmor with `echo 'abi <abi/4.0>, "
            f"profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' "
            "| sudo tee /etc/apparmor.d/bwrap && sudo systemctl reload apparmor`"
        )
    return "Allow unprivileged user namespaces, which bubblewrap needs"


def _mounts(view: View) -> list[str]:
    """Show the view, read-only, and cover whatever is private within it."""
    shown = set(view.shown)
    nested = {path for path in shown if not shown.isdisjoint(path.parents)}
    shown -= {path for path in nested if path.is_symlink()}  # nothing can be mounted on those
    mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown}
    sealed = []
    for secret in view.private:
        for path in shown:
            if path.resolve() in secret.parents:
                seen = path / secret.relative_to(path.resolve())
                cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                mounts[seen] = [*cover, str(seen)]
                sealed += ["--remount-ro", str(seen)] if secret.is_dir() else []
    return [word for path in sorted(mounts) for word in mounts[path]] + sealed
