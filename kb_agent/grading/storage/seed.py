"""The course's secret, from which hidden tests draw their cases."""

import hashlib
from pathlib import Path

from kb_agent.files import InputError, read_text

SEED_FILE = "seed.txt"
SEED_VARIABLE = "KB_AGENT_SEED"


def seed_for(root: Path, assignment: str) -> str:
    """An assignment's own seed, so that one given away says nothing of the next. May be empty."""
    if not (root / SEED_FILE).is_file():
        return ""
    secret = read_text(root / SEED_FILE).strip()
    return hashlib.sha256(f"{secret}/{assignment}".encode()).hexdigest()[:32]


def insist_on_seed(root: Path) -> None:
    """Refuse to grade on public cases in a course that had a seed. A clone from git has none."""
    if (root / "lessons.json").exists() and not (root / SEED_FILE).is_file():
        cause = "the course's seed is gone: put it back, or `kb-agent course init` makes a new one"
        raise InputError(cause, root / SEED_FILE)


def holds_seed(root: Path, assignment: str, content: bytes) -> bool:
    """Whether a file has the course's seed in it, or the assignment's."""
    if not (seed := seed_for(root, assignment)):
        return False
    secrets = filter(None, (seed, read_text(root / SEED_FILE).strip()))
    return any(secret.encode() in content for secret in secrets)
