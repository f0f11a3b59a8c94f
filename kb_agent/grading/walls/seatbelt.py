"""macOS's sandbox. This has never been run on a Mac, so it is the proof that protects one."""

import json
from pathlib import Path

from kb_agent.grading.walls.plan import Plan

_SYSTEM = (
    *("/System/Library", "/System/Volumes/Preboot/Cryptexes", "/Library/Apple", "/Library/Fonts"),
    *("/private/var/db/timezone", "/opt/homebrew/Cellar", "/opt/homebrew/opt"),
)
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_RULES = (  # the supervisor measures its workers, and ends them
    "(allow process-info* (target same-sandbox))",
    "(allow process-info-listpids)",
    "(allow signal (target same-sandbox))",
)


def enter(plan: Plan, scratch: str) -> None:
    """Confine this process and all that it starts, for good."""
    import nono_py  # which only a Mac has

    allowed = nono_py.CapabilitySet()
    for path in [*(plan.readable or []), *_SYSTEM]:
        if Path(path).is_dir():
            allowed.allow_path(path, nono_py.AccessMode.READ)
        elif Path(path).exists():
            allowed.allow_file(path, nono_py.AccessMode.READ)
    for device in _DEVICES:
        allowed.allow_file(device, nono_py.AccessMode.READ_WRITE)
    allowed.allow_path(scratch, nono_py.AccessMode.READ_WRITE)
    home, *quoted = [json.dumps(folder, ensure_ascii=False) for folder in [scratch, *plan.listable]]
    rules = [*_RULES, *(f"(allow file-read* (literal {folder}))" for folder in quoted)]
    if plan.listens:
        rules.append("(allow system-socket (socket-domain AF_UNIX))")
        rules.append(f"(allow network-bind network-inbound (subpath {home}))")
    for rule in rules:
        allowed.platform_rule(rule)
    allowed.block_network()
    nono_py.apply(allowed)
