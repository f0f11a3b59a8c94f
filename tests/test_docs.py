"""The manual is true: its examples run, its links lead somewhere, and it lists every limit."""

import re
import shlex

import pytest

from kb_agent.wumpus import Cave
from tests.stated_limits import limits
from tools.commands_page import commands, commands_page, flags
from tools.masters import ROOT

PAGES = {str(p.relative_to(ROOT)): p for p in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def with_examples():
    """Those that make a whole course are slow."""
    for page in PAGES:
        if code := "".join(blocks(page, "python")):
            yield pytest.param(page, marks=[pytest.mark.slow] * ("init_course(" in code))


@pytest.mark.parametrize("page", list(with_examples()))
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)


def test_the_readmes_commands_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [line for block in blocks("README.md", "console") for line in block.splitlines()]
    assert lines
    for line in lines:
        assert cli(*shlex.split(line, comments=True)[1:]).status == 0, line


def test_the_sample_caves_load():
    samples = blocks("docs/formats.md", "text")
    assert [Cave.from_text(sample).gold for sample in samples] == [(2, 2)] + [(2, 3)] * 4


def test_every_command_shown_anywhere_has_the_flags_shown():
    known, checked = commands(), 0
    for page in PAGES:
        for line in re.findall(r"(?:^|`|\$ )kb-agent ([a-z][^`#\n]*)", text_of(page), re.MULTILINE):
            words = line.split()
            if name := next((n for n in known if tuple(words[: len(n)]) == n), None):
                assert set(re.findall(r"--[a-z-]+", line)) <= {*flags(known[name]), "--help"}, (
                    page,
                    line,
                )
                checked += 1
    assert checked > 20


def test_the_page_of_commands_is_up_to_date():
    assert text_of("docs/commands.md") == commands_page(), "run: python -m tools.commands_page"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_table_of_limits_has_every_limit():
    rows = text_of("docs/limits.md").lower().splitlines()
    starts = [f"| {what.strip(',')} | {most:,} {unit} |".lower() for what, most, unit in limits()]
    assert len(starts) > 30
    assert [start for start in starts if not any(row.startswith(start) for row in rows)] == []
