"""Writes docs/commands.md from the commands' own help: `python -m tools.commands_page`."""

from collections import Counter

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


def row(parameter):
    """An argument's label, default and meaning."""
    is_flag = getattr(parameter, "is_flag", False)
    names = [*parameter.opts, *parameter.secondary_opts] if parameter.opts[0][0] == "-" else []
    value = "" if is_flag else parameter.metavar or parameter.name.upper()
    if parameter.required:
        default = "required"
    elif is_flag:
        default = "on" if parameter.default else ""
    elif isinstance(parameter.show_default, str):
        default = parameter.show_default
    else:
        default = "" if parameter.default is None else str(parameter.default)
    label = cell(f"{', '.join(names)} {value}")
    return f"`{label}`", default, cell(parameter.help or "")


def table(rows):
    lines = ["| Argument | Default | Meaning |", "|---|---|---|"]
    return "".join(f"{line}\n" for line in lines + [f"| {' | '.join(each)} |" for each in rows])


def commands_page():
    """An argument that several commands have in common is explained once, at the top."""
    rows = {words: [row(p) for p in command.params] for words, command in commands().items()}
    uses = Counter(each for own in rows.values() for each in own)
    common = [each for each, count in uses.items() if count >= 3]
    parts = [COMMANDS_HEAD, "## Arguments in common\n", table(common)]
    for words, command in commands().items():
        labels = ", ".join(each[0] for each in rows[words] if each in common)
        summary = cell(f"{command.help} Takes {labels}." if labels else command.help)
        parts += [f"## {' '.join(words)}\n", f"{summary}\n"]
        if own := [each for each in rows[words] if each not in common]:
            parts.append(table(own))
    return "\n".join(parts)


if __name__ == "__main__":
    (ROOT / "docs" / "commands.md").write_text(commands_page(), encoding="utf-8")
