"""Linux without namespaces. Landlock guards the files, and seccomp what Landlock does not cover.

The libraries are imported where they are used, since only Linux has them.
"""

import contextlib
import ctypes
import errno
import os
import socket
import struct
from pathlib import Path

from kb_agent.grading.walls.plan import Plan

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")

# Landlock lets these by. A Unix socket may lead to a program that is not confined, such as Docker.
_REFUSED = (
    *("connect", "io_uring_setup", "truncate", "add_key", "keyctl", "request_key"),
    *("shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "semget", "semctl", "mq_open"),
    *("utime", "utimes", "futimesat"),
)
# These would work on any of the user's files. Honest code makes them in copying, so they "succeed".
_IGNORED = (
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
)
_NEWER_IGNORED = (452, 463, 466)  # fchmodat2, setxattrat and removexattrat, on every processor
_SIGNALING = ("tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal")
_SETTING_AN_OWNER = {"fcntl": (8, 15), "ioctl": (0x8901, 0x8902)}  # whom a file then signals
_OF_NO_PROCESS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")

_SCOPES_ABI, _SCOPE_SIGNALS, _PATH_BENEATH = 6, 2, 1
_CAPABILITIES_VERSION = 0x20080522

_entered: list[tuple[Plan, str]] = []  # what this process was shut in with, if it was


def has_scopes() -> bool:
    """Whether Landlock can keep signals in, as it can from Linux 6.12."""
    with contextlib.suppress(Exception):  # the proof will say what is wrong
        from landlock import plumbing

        return bool(plumbing.landlock_abi_version() >= _SCOPES_ABI)
    return False


def enter(plan: Plan, scratch: str) -> None:
    """Confine this process and all that it starts, for good."""
    from kb_agent.grading.walls.semaphores import do_without_names

    if plan.readable is not None:  # the supervisor measures its workers in /proc
        _guard_files([*plan.readable, "/proc"], plan.listable, scratch)
    if plan.has_scopes:
        _guard_signals(scratch)
    _guard_calls(plan.listens)
    do_without_names()
    _entered.append((plan, scratch))
    header, none = struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24)
    if ctypes.CDLL(None).capset(header, none):  # or root could undo the rest
        raise OSError("root's powers cannot be given up")


def hide_other_programs() -> None:
    """After `enter`, close /proc, which has their command lines. A fork loses its own part too."""
    for plan, scratch in _entered:
        if plan.readable is not None:
            _guard_files([*plan.readable, *_OF_NO_PROCESS, "/proc/self"], plan.listable, scratch)


def keep_signals_in() -> bool:
    """After `enter` on an older Linux, give up signaling any other process. Says whether it did."""
    if all(plan.has_scopes for plan, _ in _entered):
        return False
    import pyseccomp
    from pyseccomp import MASKED_EQ, NE, Arg

    calls, refuse = pyseccomp.SyscallFilter(pyseccomp.ALLOW), pyseccomp.ERRNO(errno.EPERM)
    calls.add_rule(refuse, "kill", Arg(0, NE, 0), Arg(1, NE, 0))  # its own group, or no signal
    for name in _SIGNALING:
        calls.add_rule(refuse, name)
    for name, requests in _SETTING_AN_OWNER.items():
        for request in requests:
            calls.add_rule(refuse, name, Arg(1, MASKED_EQ, 0xFFFFFFFF, request))
    calls.load()
    return True


def _guard_files(readable: list[str], listable: list[str], scratch: str) -> None:
    from landlock import FSAccess, Ruleset

    rules, read = Ruleset(), FSAccess.READ_FILE | FSAccess.EXECUTE
    for path in readable:
        with contextlib.suppress(PermissionError, FileNotFoundError):
            rules.allow(path, rules=read | FSAccess.READ_DIR if Path(path).is_dir() else read)
    rules.allow(*listable, rules=FSAccess.READ_DIR)
    rules.allow(*_DEVICES, rules=FSAccess.all_file())
    rules.allow(scratch)
    rules.apply()


def _guard_signals(scratch: str) -> None:
    """From Linux 6.12, no signal leaves the sandbox. The library has no word for that yet."""
    from landlock import FSAccess, plumbing

    handled = (ctypes.c_uint64 * 3)(FSAccess.REFER, 0, _SCOPE_SIGNALS)  # files, ports, scopes
    pointer = ctypes.cast(handled, ctypes.POINTER(plumbing.RulesetAttr))
    rules = plumbing.get_create_ruleset()(pointer, ctypes.sizeof(handled), 0)
    # Every set of rules forbids moving a file to another folder, unless it says otherwise.
    moving = plumbing.PathBeneathAttr(FSAccess.REFER, os.open(scratch, os.O_RDONLY))
    plumbing.get_add_rule()(rules, _PATH_BENEATH, ctypes.byref(moving), 0)
    plumbing.get_restrict_self()(rules, 0)


def _guard_calls(listens: bool) -> None:
    import pyseccomp

    calls, refuse = pyseccomp.SyscallFilter(pyseccomp.ALLOW), pyseccomp.ERRNO(errno.EPERM)
    for name in _REFUSED if listens else ("socket", *_REFUSED):
        calls.add_rule(refuse, name)
    for call in [*_IGNORED, *_NEWER_IGNORED]:
        calls.add_rule(pyseccomp.ERRNO(0), call)
    # Path.touch sets no particular times, and makes a file only if that call fails.
    calls.add_rule(refuse, "utimensat", pyseccomp.Arg(2, pyseccomp.EQ, 0))
    calls.add_rule(pyseccomp.ERRNO(0), "utimensat", pyseccomp.Arg(2, pyseccomp.NE, 0))
    datagrams = pyseccomp.Arg(1, pyseccomp.MASKED_EQ, 0xE, socket.SOCK_DGRAM)
    calls.add_rule(refuse, "socketpair", datagrams)  # either end could send to any address
    if listens:
        absent = pyseccomp.ERRNO(errno.EOPNOTSUPP)  # ZeroMQ aborts on any other answer
        calls.add_rule(absent, "socket", pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX))
        calls.add_rule(absent, "socket", datagrams)
    everyone = pyseccomp.Arg(0, pyseccomp.MASKED_EQ, 0xFFFFFFFF, 0xFFFFFFFF)
    calls.add_rule(refuse, "kill", everyone)
    calls.add_rule(refuse, "prlimit64", pyseccomp.Arg(0, pyseccomp.NE, 0))
    calls.load()
