"""A student's first hour, in Chromium with no network but the site, and in Firefox."""

import json
import zipfile
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, collect, grade
from kb_agent.grading.storage.seed import seed_for
from tests.browser import browser  # noqa: F401
from tests.platforms.hosting import CELLS, Lite, answer, in_firefox, new_student, web_host
from tools.masters import MASTERS

pytestmark = pytest.mark.platform


@pytest.fixture
def first_page(browser, site, request):  # noqa: F811
    elsewhere = []
    with web_host(site.parent) as host:
        is_firefox = getattr(request, "param", None) == "firefox"
        page = in_firefox(browser) if is_firefox else new_student(browser, host, elsewhere)
        page.goto(f"{host.address}{quote(site.name)}/")
        yield page
        page.context.close()
    assert not elsewhere


@pytest.mark.parametrize("first_page", ["chromium", "firefox"], indirect=True)
def test_from_the_first_page_to_a_graded_zip(first_page, course, tmp_path):
    page = first_page
    expect(page.get_by_text("Your work is kept in this browser only")).to_be_visible()
    page.get_by_role("link", name="ex0/linked_list.ipynb").click()
    notebook = Lite(page)
    notebook.run_cell("list-setup")
    notebook.type_in("list-new", answer("list-new"))
    notebook.run_cell("list-new")
    endless = "while True:\n            try: [x for x in iter(int, 1)]\n            except: pass"
    chain = "while True:\n            n = Node(0); n.next = self.head; self.head = n"
    faults = {"node = Nod(value)": "NameError", endless: "does not end", chain: "does not end"}
    faults['len(type("R", (), {"__len__": lambda r: len(r)})())'] = "recursed too deeply"
    for wrong, said in faults.items():
        notebook.type_in(
            "list-enqueue", answer("list-enqueue").replace("node = Node(value)", wrong)
        )
        notebook.run_cell("list-enqueue")
        expect(notebook.run_cell("test-list-enqueue")).to_contain_text(said)
    notebook.type_in("list-enqueue", answer("list-enqueue"))
    notebook.run_cell("list-enqueue")
    expect(notebook.run_cell("test-list-enqueue")).to_contain_text("Passed the tests.")

    widget = notebook.run(
        "from kb_agent.playback import Playback\nfrom kb_agent.wumpus import Cave, play\n"
        "Playback(play(Cave.load('aima')))"
    )
    widget.get_by_role("button", name="Play", exact=True).click()
    expect(widget.get_by_role("slider")).not_to_have_value("0")
    page.screenshot(path=tmp_path / "widget.png")

    page.on("dialog", lambda leave: leave.accept())
    page.reload()
    notebook = Lite(page)
    assert notebook.source("list-enqueue") == answer("list-enqueue")
    report = notebook.run_cell("hand-in")
    expect(report).to_contain_text("linked_list.ipynb: 2 of")
    page.screenshot(path=tmp_path / "hand-in.png")
    with page.expect_download() as download:
        report.get_by_role("link", name="Download Ex0.zip").click()
    assert download.value.suggested_filename == "Ex0.zip"
    download.value.save_as(tmp_path / "download" / "kimash_1_1_Ex0.zip")

    collect(Course(course), "ex0", tmp_path / "download")
    [result] = [r for r in grade(Course(course), "ex0").results if "kimash" in r.student.id]
    step = CELLS["test-list-enqueue"].grading["points"]  # 70% of its worth; the rest is for no leak
    assert result.score == pytest.approx(step / 0.7, abs=0.01)


def test_a_copy_for_colab_installs_from_wherever_the_site_is(first_page, site):
    with first_page.expect_download() as download:
        first_page.locator("a[href='colab/ex0/tree_node.ipynb']").click()
    assert download.value.suggested_filename == "tree_node.ipynb"
    first = json.loads(download.value.path().read_bytes())["cells"][0]["source"]
    [wheel] = site.glob("*.whl")
    assert first.endswith(f"%pip install --quiet {first_page.url}{wheel.name}")


def test_a_copy_for_colab_that_cannot_be_fetched_is_not_saved(first_page):
    downloads = []
    first_page.on("download", lambda download: downloads.append(download))
    first_page.route("**/colab/**", lambda route: route.fulfill(status=404, body="Not found"))
    first_page.on("dialog", lambda dialog: dialog.dismiss())
    with first_page.expect_event("dialog") as told:
        first_page.locator("a.colab").first.click()
    assert "could not be fetched" in told.value.message and not downloads


def test_the_first_page_fits_a_phone_and_its_links_lead_somewhere(first_page, site, tmp_path):
    first_page.set_viewport_size({"width": 320, "height": 640})
    first_page.screenshot(path=tmp_path / "phone.png", full_page=True)
    assert first_page.evaluate("document.documentElement.scrollWidth") <= 320
    wheel = first_page.locator("a[href$='.whl']").get_attribute("href")
    assert "kb_agent/cli/learn.py" in zipfile.ZipFile(site / wheel).namelist()
    for path in bundled("notebooks").glob("*.ipynb"):
        expect(first_page.get_by_role("link", name=path.name, exact=True)).to_be_visible()


def test_the_site_holds_no_master_hidden_test_or_seed(site, course):
    secrets = {"BEGIN HIDDEN TESTS", "BEGIN SOLUTION", (course / "seed.txt").read_text().strip()}
    secrets |= {seed_for(course, master.parent.name) for master in MASTERS} | {str(course)}
    contents = {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    for wheel in site.rglob("kb_agent*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            contents |= {wheel / name: archive.read(name) for name in archive.namelist()}
    notebooks = [path for path in contents if path.suffix == ".ipynb"]
    notebooks = [path for path in notebooks if path.stem != "jupyter-lite"]  # its settings
    each = len([*course.glob("source/*/*.ipynb")]) + len([*bundled("notebooks").glob("*.ipynb")])
    assert len(notebooks) == 4 * each  # for the browser, for Colab, and in the two wheels
    assert [path for path in notebooks if b"hidden=True" in contents[path]] == []
    assert [(p, s) for p, data in contents.items() for s in secrets if s.encode() in data] == []
