"""A tired student's slips on the site, none of which may cost the work or the grade."""

import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from kb_agent.grading import Course, collect, grade
from tests.browser import browser  # noqa: F401
from tests.platforms.hosting import CELLS, PATIENCE, Lite, answer, new_student, web_host

pytestmark = pytest.mark.platform
LIST = "ex0/linked_list.ipynb"
ESSAY = "list-written"


@pytest.fixture
def student(browser, site):  # noqa: F811
    """Opens a notebook in a new profile."""
    pages = []
    with web_host(site) as host:

        def student(kernel=True):
            pages.append(new_student(browser, host, []))
            if not kernel:  # which is most of a test's time
                pages[-1].context.route("**/pyodide.mjs", lambda never_answered: None)
            pages[-1].goto(f"{host.address}lite/lab/index.html?path={LIST}")
            return Lite(pages[-1], kernel)

        yield student
        for page in pages:
            page.context.close()


def test_what_is_typed_survives_a_reload_at_once_whether_or_not_it_was_run(student):
    notebook = student(kernel=False)
    page = notebook.page
    page.on("dialog", lambda leave: leave.accept())
    for text, keys in [("ran = 1", ["Shift+Enter"]), ("only_typed = 2", [])]:
        notebook.type_in("list-new", text)
        for key in keys:
            page.keyboard.press(key)
        page.reload()
        notebook = Lite(page, kernel=False)
        notebook.wait_for_source("list-new", text)


def test_a_second_tab_of_the_same_notebook_catches_up_and_overwrites_nothing(student):
    first = student(kernel=False)
    first.type_in("list-new", "in_the_first = 1")
    first.command("docmanager:save")
    tab = first.page.context.new_page()
    tab.goto(f"{first.page.url.partition('?')[0]}?path={LIST}")
    second = Lite(tab, kernel=False)
    second.type_in("list-enqueue", "in_the_second = 2")
    second.command("docmanager:save")
    tab.close()
    first.page.evaluate("dispatchEvent(new Event('focus'))")  # a headless page never loses it
    first.wait_for_source("list-enqueue", "in_the_second = 2")
    assert first.source("list-new") == "in_the_first = 1"


def test_a_back_up_is_restored_in_a_new_profile_handed_in_and_graded(student, course, tmp_path):
    first = student(kernel=False)
    for step in ("list-new", "list-enqueue"):
        first.type_in(step, answer(step))
    with first.page.expect_download() as download:
        first.menu("File", "Back Up All My Work")
    download.value.save_as(backup := tmp_path / download.value.suggested_filename)
    assert [file["path"] for file in json.loads(backup.read_bytes())["files"]] == [LIST]
    first.page.close()

    second = student()
    second.restore(backup)
    second.answer("Restored 1 file", "Ok")
    second.type_in(ESSAY, "Typed after the back-up, and never saved by hand.")
    second.restore(backup)
    second.page.screenshot(path=tmp_path / "restore.png")
    second.answer("This browser has other work", "Keep this browser's")
    second.answer("Nothing was replaced", "Ok")

    second.add_cell("while True: pass")
    second.type_in(ESSAY, "The very last words.")
    report = second.run_cell("hand-in")
    expect(report).to_contain_text("linked_list.ipynb: 2 of")
    expect(report).to_contain_text(re.compile(r"tree_node.ipynb: not answered.*tree-written"))
    second.page.screenshot(path=tmp_path / "hand-in.png")
    upload = second.save_zip(report, tmp_path / "download/leeann_2_2_Ex0.zip")
    assert b"The very last words." in zipfile.ZipFile(upload).read("linked_list.ipynb")
    collect(Course(course), "ex0", upload.parent)
    [result] = [r for r in grade(Course(course), "ex0").results if "leeann" in r.student.id]
    step = CELLS["test-list-enqueue"].grading["points"]  # 70% of its worth; the rest is for no leak
    assert result.score == pytest.approx(step / 0.7, abs=0.01)


def test_a_download_that_is_dragged_back_is_the_one_handed_in(student, tmp_path):
    notebook = student()
    page = notebook.page
    blank = notebook.source("list-new")
    notebook.type_in("list-new", answer("list-new"))
    with page.expect_download() as download:
        notebook.menu("File", "Download")
    download.value.save_as(copy := tmp_path / download.value.suggested_filename)
    notebook.type_in("list-new", blank)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(copy)
    page.locator(".jp-DirListing-item", has_text=copy.name).wait_for()
    report = notebook.run_cell("hand-in")
    expect(report).to_contain_text(f"took {copy.name} as linked_list.ipynb")
    expect(report).to_contain_text("linked_list.ipynb: 1 of")


def test_renaming_a_file_over_work_asks_first_and_keeps_the_work(student):
    notebook = student(kernel=False)
    page = notebook.page
    notebook.type_in("list-new", "newer = 'work'")
    notebook.command("docmanager:save")
    page.locator(".jp-DirListing-item", has_text="tree_node.ipynb").click(button="right")
    page.locator(".lm-Menu").get_by_text("Rename", exact=True).click()
    page.locator(".jp-DirListing-editor").fill("linked_list.ipynb")
    page.keyboard.press("Enter")
    notebook.answer("Overwrite file?", "Overwrite")
    [kept] = json.loads(notebook.stored("ex0/earlier"))
    assert "newer = 'work'" in notebook.stored(kept["path"])


def test_a_loop_that_prints_is_stopped_and_one_that_does_not_can_be(student):
    notebook = student()
    page = notebook.page
    notebook.type_in("list-new", "node = 1\nwhile node:\n    print(node)")
    output = notebook.run_cell("list-new")
    expect(output).to_contain_text("This cell was stopped, as it went on printing")
    assert len(output.inner_text()) < 51_000
    notebook.type_in("list-new", "print('x ' * 10**7)")
    expect(notebook.run_cell("list-new")).to_contain_text("is not shown: there is too much")

    notebook.start("while node: pass")
    page.get_by_text("Python (Pyodide) | Busy").wait_for()
    page.get_by_role("button", name="Interrupt the kernel").click()
    notebook.answer("To stop this cell, restart Python", "Restart Python")
    notebook.wait_for_kernel()
    notebook.type_in("list-new", "print(6 * 7)")
    expect(notebook.run_cell("list-new")).to_contain_text("42")
    assert "while node: pass" in notebook.stored(LIST)


def test_a_correction_arrives_with_the_answers_kept_past_any_cache(browser, site, course, tmp_path):  # noqa: F811
    from kb_agent.grading.site.building import build_site

    www = shutil.copytree(site, tmp_path / "www")
    with web_host(www, cached=True) as host, browser.new_context() as profile:
        page = profile.new_page()  # with no routes, which would turn the cache off
        page.set_default_timeout(PATIENCE)
        page.goto(f"{host.address}lite/lab/index.html?path={LIST}")
        notebook = Lite(page)
        notebook.type_in("list-new", answer("list-new"))
        notebook.run("my_own = 'cell'")

        corrected = shutil.copytree(course, tmp_path / course.name)
        released = json.loads((corrected / "release" / LIST).read_bytes())
        released["cells"][0]["source"].append("\n\nA correction.")
        (corrected / "release" / LIST).write_text(json.dumps(released))
        (corrected / "release/ex0/added.txt").write_text("new")
        build_site(Course(corrected), www)

        page.goto("about:blank")
        page.goto(f"{host.address}lite/lab/index.html?path={LIST}")
        notebook.answer(f"There is a newer {LIST}", "Update")
        said = notebook.answer(f"Updated {LIST}", "Ok")
        page.get_by_role("tab", name="linked_list.ipynb").click()
        page.screenshot(path=tmp_path / "correction.png")
        now, before = notebook.stored(LIST), notebook.stored(re.search(r"ex0/earl.*ipynb", said)[0])
        assert "A correction." in now and "A correction." not in before
        assert notebook.source("list-new") == answer("list-new")
        assert "my_own" in now and "my_own" in before
        code = "from kb_agent.files.bundled import bundled as b\nimport os\n"
        code += "(b('notebooks') / 'ex0/added.txt').exists(), os.path.exists('added.txt')"
        expect(notebook.run(code)).to_contain_text("(True, True)")
