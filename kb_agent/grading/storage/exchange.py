"""What nbgrader's exchange asks of a folder of feedback."""

import secrets
from pathlib import Path

from kb_agent.files import write_whole


def make_releasable(folder: Path) -> None:
    """Give a folder of feedback the two files without which `release_feedback` stops.

    Only work from the exchange has them. An empty timestamp means "unknown" to nbgrader.
    """
    for name, text in (("timestamp.txt", ""), ("submission_secret.txt", secrets.token_hex(32))):
        if folder.is_dir() and not (folder / name).exists():
            write_whole(folder / name, text)
