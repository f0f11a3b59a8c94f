"""Writes docs/commands.md from the commands' own help: `python -m tools.commands_page`."""

import typer.main

from kb_agent.cli import build
from tools.masters import ROOT

COMMANDS_HEAD = """# Commands

Results go to standard output, and progress and warnings to standard error. Files are written whole
or not at all.

| Exit status | Meaning |
|---|---|
| 0 | Done. A run in which the agent dies is done. |
| 1 | A worker process died |
| 2 | Bad input, explained in one line with the file, the line and the cause |
| 3 | Proven to have no plan |
| 4 | A limit on time, nodes, memory or turns ran out |
| 130 | Stopped by Ctrl-C |

With `--json`, `run` prints `cave`, `score`, `outcome` and the list of `actions`. `evaluate` prints
`caves`, `unreadable`, the leader's `mean`, `stderr`, `gold` and `deaths`, and the same for each of
the `agents`.
"""


def commands(group=None, path=()):
    """Each command, by its words."""
    found = {}
    for name, command in (group or typer.main.get_command(build())).commands.items():
        words = (*path, name)
        found |= commands(command, words) if hasattr(command, "commands") else {words: command}
    return found


def flags(command):
    return [flag for p in command.params for flag in [*p.opts, *p.secondary_opts] if flag[0] == "-"]


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def commands_page():
    lines = [COMMANDS_HEAD]
    for words, command in commands().items():
        lines += [f"## {' '.join(words)}\n", f"{cell(command.help)}\n"]
        lines += ["| Argument | Default | Meaning |", "|---|---|---|"]
        for p in command.params:
            is_flag = getattr(p, "is_flag", False)
            names = [*p.opts, *p.secondary_opts] if p.opts[0][0] == "-" else []
            label = " ".join(
                [", ".join(names), "" if is_flag else p.metavar or p.name.upper()]
            ).strip()
            default = p.show_default if isinstance(p.show_default, str) else p.default
            if is_flag:
                default = "on" if default else ""
            default = "required" if p.required else "" if default is None else default
            lines.append(f"| `{label}` | {default} | {cell(p.help or '')} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    (ROOT / "docs" / "commands.md").write_text(commands_page(), encoding="utf-8")
