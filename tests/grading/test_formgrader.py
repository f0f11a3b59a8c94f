"""Formgrader, in a browser, on a course that was collected from each system."""

import csv
import io
import re
from datetime import datetime

import nbformat
import pytest

from kb_agent.grading import Course, grade, init_course, set_due, write_feedback
from tests.browser import browser, lab_page  # noqa: F401
from tests.grading.fake_lms import SYSTEMS, Lms
from tests.grading.intake import collected, configure, enrolled
from tests.grading.sample import Work, two_notebooks, write_files

NAMES = {"kash": "Kim Ash", "lbirch": "Lee Birch"}
DUE, EARLY, LATE = (datetime(2030, 1, day, 12) for day in (10, 9, 11))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """An assignment for each system. Kim is on time, and Lee a day late."""
    folder = tmp_path_factory.mktemp("formgrader")
    master = nbformat.writes(two_notebooks()["first"])
    write_files(folder / "masters", {f"{system}/first.ipynb": master for system in SYSTEMS})
    init_course(root := folder / "course", masters=folder / "masters", timezone="America/New_York")
    configure(root, "late_policy(c, percent_a_day=10)")
    enrolled(root, "id,name\n" + "".join(f"{login},{name}\n" for login, name in NAMES.items()))
    for system in SYSTEMS:
        lms = Lms(system, NAMES, DUE, system)
        for login, time in zip(NAMES, (EARLY, LATE), strict=True):
            lms.upload(login, time, {"first.ipynb": Work(root, f"{system}/first").bytes()})
        times = {"moodle": lms.gradebook(), "canvas": f"id,submitted\nlbirch,{LATE}\n"}.get(system)
        table = times and write_files(folder, {"times.csv": times}) / "times.csv"
        collected(root, lms.download(), system, times=table)
        set_due(Course(root), system, DUE)
        grade(Course(root), system)
    return root


@pytest.fixture(scope="module")
def formgrader(root, browser):  # noqa: F811
    """A function that opens one of its pages. No request may fail."""
    with lab_page(browser, root, "formgrader") as page:
        home, failures = page.url.partition("/formgrader")[0], []
        page.on("response", lambda r: r.status >= 500 and failures.append((r.status, r.url)))

        def show(address):
            assert page.goto(f"{home}/formgrader/{address}").ok
            return page

        yield show
        assert not failures


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_page_loads_and_the_feedback_agrees_with_the_export(formgrader, root, cli, system):
    for address, row in {
        "manage_assignments": system,
        "gradebook": system,
        f"gradebook/{system}": "first",
        "manage_students": "lbirch",
        "manage_students/kash": system,
        f"manage_students/kash/{system}": "first",
        f"manage_submissions/{system}": "needs manual grading",
        f"gradebook/{system}/first": "Submission #2",
    }.items():
        formgrader(address).locator("tbody tr", has_text=row).first.wait_for()

    for student in NAMES:  # the marks come after the penalty was last worked out
        with Course(root).gradebook() as book:
            copy = book.find_submission_notebook("first", system, student).id
        page = formgrader(f"submissions/{copy}")
        page.wait_for_function("() => window.formgrader?.grades?.loaded")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("input#why").fill("1.5")
            page.locator("input#why").blur()

    page = formgrader(f"manage_submissions/{system}")
    page.locator("tr", has_text="lbirch").locator(".generate-feedback a").click()
    page.locator("#success-modal").wait_for()
    stock = (root / f"feedback/lbirch/{system}/first.html").read_text()
    write_feedback(Course(root), system)
    ours = (root / f"feedback/lbirch/{system}/first.html").read_text()
    rows = list(csv.DictReader(io.StringIO(cli("course", "export", system, "--course", root).out)))
    assert [(row["score"], row["held"]) for row in rows] == [("6.5", ""), ("5.85", "")]
    assert "(Score: 5.85 / 7.0)" in stock
    assert all("5.85 of 7 points, after a late penalty of 0.65." in page for page in (stock, ours))


@pytest.mark.slow
def test_the_due_date_dialog_is_in_the_courses_zone(formgrader):
    page = formgrader("manage_assignments")
    page.locator("tbody tr", has_text="canvas").locator(".edit a").click()
    assert page.locator("input.modal-duedate").input_value().startswith("2030-01-10T12:00")
    assert re.fullmatch("-0[45]00", page.locator("input.modal-timezone").input_value())
