"""Chromium, Firefox and JupyterLab for the tests.

Import the fixtures `browser` and `open_page` into a test module, or use `jupyter_lab`.
A test that is marked `in_both` opens its pages in Chromium, and again in Firefox.
"""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PATIENCE = 60_000  # milliseconds; the machine may be busy
NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
FIREFOX = pytest.param("firefox", marks=pytest.mark.slow)
in_both = pytest.mark.parametrize("open_page", ["chromium", FIREFOX], indirect=True)
LAB_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # cells out of sight are drawn too
    "apputils-extension/notification": {"fetchNews": "false"},
}


def find_chromium():
    """The browser named by KB_AGENT_CHROMIUM, or else one on the PATH, or None."""
    chosen = os.environ.get("KB_AGENT_CHROMIUM")
    return next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)


def _lacking(advice):
    (pytest.fail if os.environ.get("KB_AGENT_REQUIRE_BROWSER") == "1" else pytest.skip)(advice)


@contextmanager
def chromium():
    """A headless browser. Without one the test is skipped, or fails if it must not be."""
    path = find_chromium()
    if path is None:
        _lacking("no Chromium for the browser tests: install it, or set KB_AGENT_CHROMIUM")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        firefoxes = {}
        browser.firefox = lambda theme: _firefox(playwright, firefoxes, theme)
        try:
            yield browser
        finally:
            for each in (*firefoxes.values(), browser):
                each.close()


def _firefox(playwright, running, theme):
    """A stock Firefox, driven by WebDriver BiDi. Its theme is fixed when it starts."""
    chosen = os.environ.get("KB_AGENT_FIREFOX")
    path = shutil.which(chosen or "firefox-esr") or shutil.which(chosen or "firefox")
    if path is None:
        _lacking("no Firefox for the browser tests: install it, or set KB_AGENT_FIREFOX")
    if theme not in running:
        settings = {"layout.css.prefers-color-scheme.content-override": int(theme == "light")}
        running[theme] = playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=settings
        )
    return running[theme]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser, tmp_path, request):
    """Open HTML, or its file, offline. The test fails if a script does, or asks for anything."""
    pages, problems = [], []

    def open_page(source, *, theme="light", width=900, height=800):
        if not isinstance(source, Path):
            text, source = source, tmp_path / f"page-{len(pages)}.html"
            source.write_text(text, encoding="utf-8")
        address = source.absolute().as_uri()
        viewport = {"width": width, "height": height}
        if getattr(request, "param", None) == "firefox":
            media = ("color_scheme", "reduced_motion", "forced_colors", "contrast")
            page = browser.firefox(theme).new_page(
                viewport=viewport, **dict.fromkeys(media, "null")
            )
        else:
            page = browser.new_page(color_scheme=theme, viewport=viewport, offline=True)
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda asked: asked.url != address and problems.append(asked.url))
        page.goto(address)
        page.locator("#notice", has_text="needs JavaScript").wait_for(state="detached")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


class Notebook:
    """A notebook that is open in JupyterLab, with its kernel ready."""

    def __init__(self, page):
        self.page = page
        self.cells = page.locator(".jp-Notebook .jp-CodeCell")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        """Wait until the kernel is there, and has nothing to do."""
        self.page.wait_for_function("""() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            return kernel?.connectionStatus === "connected" && kernel.status === "idle";
        }""")

    def command(self, name, **arguments):
        """Carry out one of JupyterLab's commands, and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def restart(self):
        """Restart the kernel, as the menu does once it is confirmed."""
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def reopen(self):
        """Save the notebook, end its kernel, and load the page again."""
        self.command("docmanager:save")
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.reload()
        self.wait_for_kernel()

    def start(self, code):
        """Set code running in a new last cell."""
        self.page.evaluate(
            """(source) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({cell_type: "code", source});
                notebook.activeCellIndex = notebook.widgets.length - 1;
                notebook.deselectAll();
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }""",
            code,
        )

    def run(self, code):
        """Run code in a new last cell, and return that cell's output."""
        self.start(code)
        self.page.evaluate("async () => { await running }")
        assert not self.errors()
        return self.cells.nth(self.cells.count() - 1).locator(".jp-OutputArea")

    def errors(self):
        """The exceptions and warnings that the cells show."""
        return self.page.evaluate("""() => jupyterapp.shell.currentWidget.model.toJSON().cells
            .flatMap((cell) => cell.outputs ?? [])
            .filter((output) => output.output_type === "error" || output.name === "stderr")""")


@contextmanager
def jupyter_lab(browser, path, *, width=1200, height=1000):
    """The notebook at `path`, open in a JupyterLab that shares no settings with the user's."""
    with lab_page(
        browser, path.parent, f"lab/tree/{path.name}", width=width, height=height
    ) as page:
        yield Notebook(page)


@contextmanager
def lab_page(browser, root, address, *, width=1200, height=1000):
    """Any page of such a JupyterLab, which was started in the folder `root`."""
    with tempfile.TemporaryDirectory() as home, _lab_server(Path(home), root) as server:
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        page.goto(f"{server['url']}{address}?token={server['token']}")
        try:
            yield page
        finally:
            page.close()


@contextmanager
def _lab_server(home, root):
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    for name, setting in LAB_SETTINGS.items():
        file = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(setting))
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": 0,
        "ServerApp.root_dir": root,
        "IdentityProvider.token": f"t{secrets.token_hex()}",
        "LabApp.expose_app_in_browser": True,
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += [f"--{name}={value}" for name, value in options.items()]
    environment = os.environ | dict.fromkeys(folders, str(home))
    with (home / "log").open("wb") as log:
        server = subprocess.Popen(command, cwd=root, env=environment, stdout=log, stderr=log)
    try:
        yield _announcement(server, home)
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _announcement(server, home):
    """The address and token that the server writes down once it has a port."""
    deadline = time.monotonic() + 2 * PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for announcement in home.glob("jpserver-*.json"):
            with contextlib.suppress(json.JSONDecodeError, ConnectionError):  # not ready yet
                details = json.loads(announcement.read_text())
                socket.create_connection(("127.0.0.1", details["port"])).close()
                return details
        time.sleep(0.1)
    raise AssertionError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
