"""The player shows every step of each trace that a release stored."""

# ruff: noqa: F811
import pytest
from playwright.sync_api import expect

from kb_agent.playback import page as export
from kb_agent.trace import Trace
from tests.browser import browser, open_page  # noqa: F401
from tests.compatibility.test_stored_files import STORED, TRACES
from tests.playback.screen import slider


@pytest.mark.parametrize("name", TRACES)
def test_a_stored_trace_plays_to_its_end(open_page, name):
    trace = Trace.load(STORED / f"{name}-1.json")
    page = open_page(export(trace))
    for _ in trace.steps:
        page.keyboard.press("ArrowRight")
    expect(slider(page)).to_have_value(str(len(trace.steps) - 1))
