"""How long a student waits for a check: `python -m benchmarks.site_checks out/site [exN ...]`.

Each lesson is opened in Chromium and given the master's answers. Its tests are timed by the clock.
"""

import argparse
import time
from pathlib import Path

from tests.browser import chromium
from tests.course.lessons import LESSONS, cells_of
from tests.platforms.hosting import Lite, new_student, web_host
from tools.masters import SOURCE

FILL = """([id, text]) => jupyterapp.shell.currentWidget.content.widgets
    .find((cell) => cell.model.id === id).model.sharedModel.setSource(text)"""


def waits(page, lesson):
    """The seconds of each test, and its cell's id."""
    page.get_by_role("link", name=f"{lesson}.ipynb").click()
    notebook = Lite(page)
    for cell in cells_of(SOURCE / f"{lesson}.ipynb"):
        if cell.is_answer:
            page.evaluate(FILL, [cell.id, cell.source])
        if cell.kind == "code" and cell.grading:
            start = time.monotonic()
            output = notebook.run_cell(cell.id)
            if cell.is_test:
                output.get_by_text("Passed the tests.").wait_for()
                yield time.monotonic() - start, cell.id


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("assignments", nargs="*")
    options = parser.parse_args()
    with chromium() as browser, web_host(options.site) as host:
        for lesson in LESSONS:
            if not options.assignments or lesson.partition("/")[0] in options.assignments:
                page = new_student(browser, host, [])
                page.goto(host.address)
                slowest = sorted(waits(page, lesson), reverse=True)[:3]
                print(lesson, *(f"{name} {s:.1f} s" for s, name in slowest), sep=", ", flush=True)
                page.context.close()


if __name__ == "__main__":
    main()
