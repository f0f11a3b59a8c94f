"""Practice, and a graded problem set, in Chromium with no network but the site."""

import json

import pytest
from playwright.sync_api import expect

from kb_agent.grading import Course, collect, grade
from kb_agent.problems import problem
from tests.browser import browser  # noqa: F401
from tests.grading.solvers import worked
from tests.platforms.hosting import PATIENCE, Lite
from tests.platforms.test_site import first_page  # noqa: F401
from tests.playback.test_practice_view import button, clicks

pytestmark = pytest.mark.platform


def test_a_proof_is_clicked_together(first_page, tmp_path):  # noqa: F811
    page = first_page
    page.get_by_role("link", name="practice.ipynb").click()
    notebook = Lite(page)
    notebook.run_cell("practice-import")
    notebook.type_in("resolution", "Practice('resolution', seed=3)")
    widget = notebook.run_cell("resolution")
    for name in [*clicks(problem("resolution", 1, 3)), "Check"]:
        button(widget, name).click()
    expect(widget.get_by_role("status")).to_contain_text("Right", timeout=PATIENCE)
    page.screenshot(path=tmp_path / "practice.png")


def test_a_set_is_worked_handed_in_and_graded(first_page, course, tmp_path):  # noqa: F811
    page = first_page
    page.get_by_role("link", name="set1/set1.ipynb").click()
    notebook = Lite(page)
    notebook.run_cell("set1-set")
    notebook.run_cell("set1-id")
    expect(notebook.run_cell("set1-problem-1")).to_contain_text("type your id")
    released = (course / "release/set1/set1.ipynb").read_text(encoding="utf-8")
    for cell in json.loads(worked(released, "kash"))["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            notebook.type_in(cell["id"], cell["source"])
            notebook.run_cell(cell["id"])
    expect(notebook.run_cell("set1-test-1")).to_contain_text("Your answer can be read")
    expect(notebook.run_cell("set1-problem-1").locator("img")).to_be_visible()
    page.screenshot(path=tmp_path / "set.png")
    notebook.command("docmanager:save")
    with page.expect_download() as download:
        notebook.run_cell("hand-in").get_by_role("link", name="Download Set1.zip").click()
    download.value.save_as(tmp_path / "download" / "kash.zip")

    collect(Course(course), "set1", tmp_path / "download")
    [result] = [r for r in grade(Course(course), "set1").results if r.student.id == "kash"]
    assert (result.score, result.holds) == (100, [])
