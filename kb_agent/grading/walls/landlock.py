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

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")

# Landlock lets these by. A Unix socket may lead to a program that is not confined, such as Docker.
_REFUSED = (
    *("socket", "connect", "io_uring_setup", "truncate", "add_key", "keyctl", "request_key"),
    *("shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "semget", "semctl", "mq_open"),
    *("utime", "utimes", "futimesat"),
)
# These would work on any of the user's files. Honest code makes them in copying, so they "succeed".
_IGNORED = (
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
)
_NEWER_IGNORED = (452, 463, 466)  # fchmodat2, setxattrat and removexattrat, on every processor

_SCOPES_ABI, _SCOPE_SIGNALS, _PATH_BENEATH = 6, 2, 1
_CAPABILITIES_VERSION = 0x20080522


def enter(readable: list[str], listable: list[str], scratch: str) -> None:
    """Confine this process and all that it starts, for good."""
    _guard_files(readable, listable, scratch)
    _guard_signals(scratch)
    _guard_calls()
    header, none = struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24)
    if ctypes.CDLL(None).capset(header, none):  # or root could undo the rest
        raise OSError("root's powers cannot be given up")


def _guard_files(readable: list[str], listable: list[str], scratch: str) -> None:
    from landlock import FSAccess, Ruleset

    rules, read = Ruleset(), FSAccess.READ_FILE | FSAccess.EXECUTE
    for path in [*readable, "/proc"]:  # the supervisor measures its workers in /proc
        with contextlib.suppress(PermissionError):
            rules.allow(path, rules=read | FSAccess.READ_DIR if Path(path).is_dir() else read)
    rules.allow(*listable, rules=FSAccess.READ_DIR)
    rules.allow(*_DEVICES, rules=FSAccess.all_file())
    rules.allow(scratch)
    rules.apply()


def _guard_signals(scratch: str) -> None:
    """From Linux 6.12, no signal leaves the sandbox. The library has no word for that yet."""
    from landlock import FSAccess, plumbing

    if plumbing.landlock_abi_version() < _SCOPES_ABI:
        return
    handled = (ctypes.c_uint64 * 3)(FSAccess.REFER, 0, _SCOPE_SIGNALS)  # files, ports, scopes
    pointer = ctypes.cast(handled, ctypes.POINTER(plumbing.RulesetAttr))
    rules = plumbing.get_create_ruleset()(pointer, ctypes.sizeof(handled), 0)
    # Every set of rules forbids moving a file to another folder, unless it says otherwise.
    moving = plumbing.PathBeneathAttr(FSAccess.REFER, os.open(scratch, os.O_RDONLY))
    plumbing.get_add_rule()(rules, _PATH_BENEATH, ctypes.byref(moving), 0)
    plumbing.get_restrict_self()(rules, 0)


def _guard_calls() -> None:
    import pyseccomp

    calls, refuse = pyseccomp.SyscallFilter(pyseccomp.ALLOW), pyseccomp.ERRNO(errno.EPERM)
    for name in _REFUSED:
        calls.add_rule(refuse, name)
    for call in [*_IGNORED, *_NEWER_IGNORED]:
        calls.add_rule(pyseccomp.ERRNO(0), call)
    # Path.touch sets no particular times, and makes a file only if that call fails.
    calls.add_rule(refuse, "utimensat", pyseccomp.Arg(2, pyseccomp.EQ, 0))
    calls.add_rule(pyseccomp.ERRNO(0), "utimensat", pyseccomp.Arg(2, pyseccomp.NE, 0))
    datagrams = pyseccomp.Arg(1, pyseccomp.MASKED_EQ, 0xE, socket.SOCK_DGRAM)
    calls.add_rule(refuse, "socketpair", datagrams)  # either end could send to any address
    everyone = pyseccomp.Arg(0, pyseccomp.MASKED_EQ, 0xFFFFFFFF, 0xFFFFFFFF)
    calls.add_rule(refuse, "kill", everyone)
    calls.add_rule(refuse, "prlimit64", pyseccomp.Arg(0, pyseccomp.NE, 0))
    calls.load()
