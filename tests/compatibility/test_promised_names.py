"""What the manual and the notebooks show keeps working. docs/api.md is the list of those names."""

import importlib
import inspect
import json
import re
from pathlib import Path

import pytest

from tests.course.lessons import cells_of
from tools.commands_page import commands, flags
from tools.masters import NOTEBOOKS, ROOT

RELEASED = json.loads((Path(__file__).with_name("stored") / "manual-0.1.0.json").read_bytes())


def promised():
    """Each name's module, the name, its arguments and its members."""
    module = None
    for row in re.findall(r"(?m)^\|(?: `([\w.]+)`)? \| (`.*?) \| (.*) \|$", text("docs/api.md")):
        module = f"kb_agent.{row[0]}" if row[0] else module
        for name, arguments in re.findall(r"`(\w+)(?:\((.*?)\))?`", row[1]):
            yield module, name, re.findall(r"\w+", arguments), re.findall(r"`\.(\w+)`", row[2])


def text(path):
    return (ROOT / path).read_text(encoding="utf-8")


def has_member(kind, name):
    """Whether a class has it, or its instances are given it."""
    ours = [each for each in kind.__mro__ if each.__module__.startswith("kb_agent")]
    given = rf"(?m)self\.{name}\b[^=\n]*= |^    {name}:"
    return hasattr(kind, name) or any(re.search(given, inspect.getsource(each)) for each in ours)


@pytest.mark.parametrize("module", sorted({module for module, *_ in promised()}))
def test_a_promised_name_has_its_arguments_in_order_and_its_members(module):
    for _, name, arguments, members in (each for each in promised() if each[0] == module):
        thing = getattr(importlib.import_module(module), name)
        if arguments:
            taken = inspect.signature(thing).parameters
            assert [each for each in taken if each in arguments] == arguments, name
        assert [each for each in members if not has_member(thing, each)] == [], name


def test_whatever_a_page_or_a_notebook_imports_is_promised():
    pages = [text(page) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
    cells = [cell.source for path in NOTEBOOKS.rglob("[!.]*.ipynb") for cell in cells_of(path)]
    imports = re.findall(r"from (kb_agent\.[\w.]+) import (\([^)]*\)|.*)", "\n".join(pages + cells))
    shown = {
        f"{module}.{name}"
        for module, names in imports
        for name in re.findall(r"(?:^|[(,])\s*(\w+)", re.split("[#`]", names)[0])
    }
    assert len(shown) > 100
    unlisted = shown - {f"{module}.{name}" for module, name, *_ in promised()}
    assert sorted(name for name in unlisted if not re.match(r"kb_agent.checks.ex\d", name)) == []


def test_the_released_commands_keep_their_flags():
    today = {" ".join(words): set(flags(command)) for words, command in commands().items()}
    for command, released in RELEASED["flags"].items():
        assert set(released) <= today[command], command


@pytest.mark.slow
@pytest.mark.parametrize("page", RELEASED["examples"])
def test_the_released_manuals_examples_still_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for example in RELEASED["examples"][page]:
        exec(compile(example, page, "exec"), names)
