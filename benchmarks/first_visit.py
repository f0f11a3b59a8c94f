"""What a student's first visit to the site costs: `python -m benchmarks.first_visit out/site`.

It is timed from the click on ex0 to its first passed check, in a new profile of Chromium. The host
is on loopback and compresses nothing.
"""

import argparse
import statistics
import time
from pathlib import Path

from tests.browser import chromium
from tests.course.lessons import cells_of
from tests.platforms.hosting import Lite, new_student, web_host
from tools.masters import SOURCE


def first_visit(browser, site):
    """The seconds and the megabytes."""
    answers = {cell.id: cell.source for cell in cells_of(SOURCE / "ex0/linked_list.ipynb")}
    with web_host(site) as host:
        page = new_student(browser, host, [])
        page.goto(host.address)
        start = time.monotonic()
        page.get_by_role("link", name="ex0/linked_list.ipynb").click()
        notebook = Lite(page)
        notebook.run_cell("list-setup")
        notebook.type_in("list-new", answers["list-new"])
        notebook.run_cell("list-new")
        notebook.run_cell("test-list-new").get_by_text("Passed the tests.").wait_for()
        seconds = time.monotonic() - start
        page.context.close()
        return seconds, host.sent / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--visits", type=int, default=3)
    options = parser.parse_args()
    with chromium() as browser:
        visits = [first_visit(browser, options.site) for _ in range(options.visits)]
    seconds, megabytes = zip(*visits, strict=True)
    print(f"fetched: {max(megabytes):.1f} MB")
    print(
        f"first passed check: median {statistics.median(seconds):.1f} s, at most {max(seconds):.1f}"
    )


if __name__ == "__main__":
    main()
