"""The practice widget on a bare page, with this process for its kernel."""

import json

import pytest

from tests.browser import _lacking
from tools.masters import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SYNCED = ("_question", "_work", "_still_name")
WCAG_21_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]

PAGE = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Practice</title>
<body style="margin: 0"><main></main><script type="module">
{script}
const [state, listeners] = [{state}, []];
const fire = (event) => listeners.filter(([name]) => name === event).forEach(([, f]) => f());
window.waiting = 0;
let queue = Promise.resolve();
host.render({{el: document.querySelector("main"), model: {{
  get: (name) => state[name],
  on: (event, listener) => listeners.push([event, listener]),
  send(message) {{
    window.waiting += 1;
    queue = queue.then(() => kernel(message)).then((now) => {{
      const same = (name) => JSON.stringify(now[name]) === JSON.stringify(state[name]);
      const changed = Object.keys(now).filter((name) => !same(name));
      Object.assign(state, now);
      for (const name of changed) fire(`change:${{name}}`);
      fire("msg:custom");
      window.waiting -= 1;
    }});
  }},
}}}});
</script></html>"""


def ask(practice, request, *values):
    """Send what a control sends, and return what is then said to the student."""
    practice._receive(practice, {"request": request, "values": values}, [])
    return practice._work["said"]


def open_practice(open_page, practice, **looks):
    def state():
        return {name: getattr(practice, name) for name in SYNCED}

    def kernel(message):
        ask(practice, message["request"], *message["values"])
        return state()

    stored = json.dumps(state()).replace("<", "\\u003c")
    page = open_page(PAGE.format(script=practice._esm, state=stored), **looks)
    page.expose_function("kernel", kernel)
    page.get_by_role("button", name="Check").wait_for()
    return page


def settle(page):
    """Wait until the kernel has answered everything."""
    page.wait_for_function("waiting === 0")


def violations(page):
    """What axe-core finds against WCAG 2.1 AA."""
    if not AXE.exists():
        _lacking("axe-core is not installed: run `make node_modules/ready`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("(tags) => axe.run({runOnly: tags})", WCAG_21_AA)
    if not found["passes"]:
        pytest.fail("axe-core checked nothing")
    return [(rule["id"], node["html"]) for rule in found["violations"] for node in rule["nodes"]]
