"""The practice widget in a browser: by mouse, by keyboard alone, and under axe-core."""

# ruff: noqa: F811
import re

import nbformat
import pytest
from playwright.sync_api import expect

from kb_agent.playback import Practice
from kb_agent.problems import KINDS, problem
from tests.browser import browser, jupyter_lab, open_page  # noqa: F401
from tests.playback.desk import open_practice, settle, violations

CLICKABLE = ["safe-squares", "resolution", "dpll"]
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}


def clicks(problem):
    """The buttons that give the model answer, as patterns for their names."""
    for line in problem.solution.splitlines():
        if problem.kind == "safe-squares":
            square, verdict = line.split()
            times = ["safe", "pit", "wumpus", "unknown"].index(verdict) + 1
            yield from [re.escape(square)] * times
        elif problem.kind == "resolution":
            yield from (f"Clause {number} ?:" for number in line.partition(":")[0].split(", "))
        elif line.startswith("backtrack"):
            yield "Backtrack$"
        elif line != "conflict":
            yield (line[0].upper() + line[1:]).replace("~", "¬") + "$"


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name}")).first


def tab_to(page, target):
    for _ in range(120):
        if target.evaluate("(element) => element.matches(':focus')"):
            return
        after = "(e) => e.getRootNode().activeElement?.compareDocumentPosition(e) !== 2"
        page.keyboard.press("Tab" if target.evaluate(after) else "Shift+Tab")
    pytest.fail("Tab never reaches it")


@pytest.mark.parametrize("kind", CLICKABLE)
def test_a_problem_is_solved_by_mouse(open_page, kind):
    practice = Practice(kind, level=2, seed=3)
    page = open_practice(open_page, practice)
    for name in clicks(practice.problem):
        button(page, name).click()
    button(page, "Check").click()
    expect(page.get_by_role("status")).to_contain_text("Right")
    assert practice.problem.mark(page.get_by_role("textbox").input_value()).score == 1


@pytest.mark.parametrize("kind", CLICKABLE)
def test_a_problem_is_solved_by_keyboard_alone(open_page, kind):
    practice = Practice(kind, level=1, seed=5)
    page = open_practice(open_page, practice)
    for number, name in enumerate([*clicks(practice.problem), "Check"]):
        tab_to(page, button(page, name))
        page.keyboard.press(["Enter", "Space"][number % 2])
        settle(page)
        assert page.locator(".practice :focus").count() == 1
    expect(page.get_by_role("status")).to_contain_text("Right")


def test_typing_draws_what_clicking_would_and_the_proof_grows(open_page):
    practice = Practice("resolution", level=2, seed=3)
    page = open_practice(open_page, practice)
    tree = page.get_by_role("region", name="Your proof")
    first, second = practice.problem.solution.splitlines()[:2]
    assert not tree.is_visible()
    page.get_by_role("textbox").press_sequentially(f"{first}\n{second[:2]}")
    settle(page)
    assert page.locator(".derived").count() == 1
    before = tree.locator("text").count()
    page.get_by_role("textbox").press_sequentially(second[2:])
    settle(page)
    assert practice.answer == f"{first}\n{second}"
    assert page.locator(".derived").count() == 2
    assert tree.locator("text").count() > before > 0


def test_arrows_move_among_clauses_and_escape_drops_a_choice(open_page):
    page = open_practice(open_page, Practice("resolution", seed=3), width=1300)
    button(page, "Clause 1 ?:").press("Enter")
    expect(button(page, "Clause 1 ?:")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("ArrowRight")
    expect(button(page, "Clause 2 ?:")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(page, "Clause 1 ?:")).to_have_attribute("aria-pressed", "false")


def test_an_answer_stays_text(open_page):
    page = open_practice(open_page, Practice("resolution", seed=3))
    page.get_by_role("textbox").fill("<img src=x>")
    button(page, "Check").click()
    expect(page.get_by_role("status")).to_contain_text("ine 1")
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("theme", "kinds"),
    [
        ("light", CLICKABLE),
        ("dark", CLICKABLE),
        pytest.param("light", sorted({*KINDS} - {*CLICKABLE}), marks=pytest.mark.slow),
    ],
)
def test_axe_finds_nothing_against_wcag_21_aa(open_page, theme, kinds):
    practice = Practice(level=2)
    page = open_practice(open_page, practice, theme=theme, width=1200)
    for kind in kinds:
        practice._set(kind, 2, 3)
        practice.answer = "\n".join(practice.problem.solution.splitlines()[:-1]) or "?"
        button(page, "Solution").click()
        button(page, "Check").click()
        settle(page)
        if kind == "resolution":
            button(page, "Clause 1 ?:").click()
        assert violations(page) == [], kind


@pytest.mark.slow
def test_in_jupyterlab_keys_stay_in_the_box_and_a_restart_is_told(browser, tmp_path):
    nbformat.write(nbformat.v4.new_notebook(metadata=KERNEL), path := tmp_path / "try.ipynb")
    with jupyter_lab(browser, path) as notebook:
        output = notebook.run("from kb_agent.playback import Practice\nPractice('dpll', seed=3)")
        cells = notebook.cells.count()
        output.get_by_role("textbox").press_sequentially("# dd aa\n")
        for name in clicks(problem("dpll", 1, 3)):
            button(output, name).click()
        button(output, "Check").click()
        expect(output.get_by_role("status")).to_contain_text("Right")
        assert output.get_by_role("textbox").input_value().startswith("# dd aa\n")
        assert notebook.cells.count() == cells
        assert not output.locator(".kb-still").is_visible()
        notebook.restart()
        expect(output.get_by_role("alert")).to_contain_text("Run this cell again")
