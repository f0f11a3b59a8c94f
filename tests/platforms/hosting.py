"""A plain web host on loopback, and a student's browser that can reach no other."""

import base64
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.browser import Notebook
from tests.course.lessons import cells_of
from tools.masters import SOLUTION, SOURCE

PATIENCE = 300_000  # milliseconds; Python starts slowly in a browser on a busy machine
CELLS = {cell.id: cell for cell in cells_of(SOURCE / "ex0/linked_list.ipynb")}


def answer(cell_id):
    return SOLUTION.sub(lambda found: "\n" + found[1], CELLS[cell_id].source)


class _Files(SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        data = source.read()
        self.server.sent += len(data)
        target.write(data)

    def end_headers(self):
        if self.server.cached:
            self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def web_host(folder, cached=False):
    """A server with an `address`, which counts the bytes `sent` and compresses nothing."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.sent, server.address = 0, f"http://127.0.0.1:{server.server_port}/"
        server.cached = cached
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def new_student(browser, host, elsewhere):
    """A page in a fresh profile. Requests for other hosts are stopped, and put in `elsewhere`."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, accept_downloads=True)
    context.set_default_timeout(PATIENCE)

    def stop(route):
        elsewhere.append(route.request.url)
        route.abort()

    context.route(lambda url: url.startswith("http") and not url.startswith(host.address), stop)
    return context.new_page()


def in_firefox(browser):
    """A page in a new profile of Firefox."""
    unset = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
    page = browser.firefox("light").new_page(viewport={"width": 1366, "height": 768}, **unset)
    page.set_default_timeout(PATIENCE)
    return page


class Lite(Notebook):
    """A notebook that is open in JupyterLite."""

    def __init__(self, page, kernel=True):
        self.page, self.cells = page, page.locator(".jp-Notebook .jp-CodeCell")
        self.cells.first.wait_for(state="attached")
        page.evaluate("""async () => {
            await jupyterapp.restored;
            await jupyterapp.shell.currentWidget.revealed;
        }""")
        if kernel:
            self.wait_for_kernel()

    def menu(self, name, item):
        self.page.get_by_role("menuitem", name=name, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def answer(self, title, button):
        """Press a button of the dialog that has a title, and give what the dialog said."""
        dialog = self.page.locator(".jp-Dialog", has_text=title)
        said = dialog.inner_text()
        dialog.get_by_role("button", name=button).click()
        dialog.wait_for(state="detached")
        return said

    def restore(self, backup):
        with self.page.expect_file_chooser() as chooser:
            self.menu("File", "Restore from a Back-up…")
        chooser.value.set_files(backup)

    def stored(self, path):
        """A file as the browser has saved it."""
        script = """async (path) => JSON.stringify(
            (await jupyterapp.serviceManager.contents.get(path, {content: true})).content)"""
        return self.page.evaluate(script, path)

    def save_zip(self, report, file):
        """Keep what the last cell's link holds."""
        address = report.get_by_role("link", name="Download Ex0.zip").get_attribute("href")
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(base64.b64decode(address.partition(",")[2]))
        return file

    def add_cell(self, source):
        script = """(source) => { jupyterapp.shell.currentWidget.model.sharedModel
            .insertCell(3, {cell_type: "code", source}) }"""
        self.page.evaluate(script, source)

    def wait_for_source(self, cell_id, text):
        script = """([id, text]) => jupyterapp.shell.currentWidget.model.toJSON().cells
            .some((cell) => cell.id === id && cell.source === text)"""
        self.page.wait_for_function(script, arg=[cell_id, text])

    def go_to(self, cell_id):
        """Make a cell the active one, and give it."""
        self.page.evaluate(
            """async (id) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = notebook.widgets.findIndex((c) => c.model.id === id);
                await notebook.scrollToItem(notebook.activeCellIndex, "start");
            }""",
            cell_id,
        )
        return self.page.locator(".jp-Notebook:visible .jp-Cell.jp-mod-active")

    def run(self, code):
        """Cells are drawn one by one in idle time, so the last on the page may not be the last."""
        super().run(code)
        last = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells.at(-1).id")
        return self.go_to(last).locator(".jp-OutputArea")

    def run_cell(self, cell_id):
        """Run a cell to its end, and give its output."""
        cell = self.go_to(cell_id)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea")

    def type_in(self, cell_id, text):
        """Replace what a cell holds, from the keyboard."""
        cell = self.go_to(cell_id)
        self.command("notebook:enter-edit-mode")
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.evaluate("(text) => document.execCommand('insertText', false, text)", text)
        self.page.keyboard.press("Escape")
        assert self.source(cell_id) == text

    def source(self, cell_id):
        script = "() => jupyterapp.shell.currentWidget.model.toJSON().cells"
        return next(c["source"] for c in self.page.evaluate(script) if c["id"] == cell_id)
