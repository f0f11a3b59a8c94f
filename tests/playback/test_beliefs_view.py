"""A proof's steps, a death, an agent's own beliefs, a lost agent, and the first release."""

# ruff: noqa: F811
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from kb_agent.files import InputError
from kb_agent.playback import page as export
from kb_agent.trace import Trace
from kb_agent.wumpus import Action, Cave, explorer_for, play
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.recording import Claim
from kb_agent.wumpus.temporal import AGENTS
from tests.browser import browser, in_both, open_page  # noqa: F401
from tests.playback.screen import click_square, icons, panel, press, slider, square, values
from tests.playback.story import story

pytestmark = pytest.mark.browser
MIND, OWN = "What the agent knows", "What your agent believes"
STORED = Path(__file__).parents[1] / "compatibility" / "stored"
DRAFTY = Cave(4, 4, pits=[(2, 2)], wumpuses=[(4, 4)], gold=(3, 3))
TRACES = sorted(set(STORED.glob("*-1.json")) - {STORED / "exams-1.json"})


class Rash:
    """Walks into the pit at (2,2)."""

    def __init__(self):
        self.actions = [Action.FORWARD, Action.TURN_LEFT, Action.FORWARD]

    def act(self, percept):
        return self.actions.pop(0)


class Mistaken(Rash):
    size, priors = (4, 4), Priors(pit_rate=0.1)

    def claims(self):
        if len(self.actions) == 2:
            return {(2, 1): Claim(safe=True), (1, 2): Claim(safe=True), (-1, 1): Claim(safe=True)}
        wrong = {(2, 2): Claim(safe=True, reason="<b>no stench</b>"), (1, 2): Claim(safe=False)}
        return wrong | {(3, 1): Claim(pit=1 / 1.9 if self.actions else 0.1, risk=float("nan"))}


@in_both
def test_each_step_of_a_proof_is_in_words_and_lights_its_own_squares(open_page):
    cave = Cave.load("aima")
    page = open_page(export(play(cave, explorer_for(cave, "cautious"))), width=1366, height=768)
    press(page, "Last step")
    click_square(panel(page, "True cave"), 1, 3, (4, 4))
    steps, lit = panel(page, "Steps of the proof"), panel(page, MIND).locator(".evidence")
    assert not steps.is_visible()
    press(page, "Show the steps")
    press(steps, "Perceived: there is a stench at (1,2).")
    assert values(lit, "at") == ["1,2"]
    page.keyboard.press("Tab")
    assert "1,3" in values(lit, "at")
    assert (
        steps.locator("ol").first.locator("li").last.inner_text().endswith("so (1,3) has a Wumpus.")
    )
    assert steps.bounding_box()["y"] < panel(page, MIND).bounding_box()["y"] + 10
    press(page, "Hide the steps")
    assert panel(page, "Behavior tree").is_visible() and len(values(lit, "at")) > 1


@in_both
def test_after_a_fall_the_square_is_a_pit_and_has_no_odds(open_page):
    page = open_page(export(play(DRAFTY, Rash())))
    mind = panel(page, MIND)
    slider(page).fill("2")
    click_square(mind, 2, 2, (4, 4))
    assert "Chance of a pit: 56%" in panel(page, "Proof").inner_text()
    press(page, "Next step")
    assert panel(page, "Proof").locator("h3").inner_text() == "(2,2) has a pit"
    assert icons(mind, 2, 2) == ["pit"] and "%" not in page.locator(".scene").inner_text()


@in_both
def test_an_agents_own_beliefs_stand_beside_the_true_ones_with_its_mistakes_marked(open_page):
    page = open_page(export(Trace.from_json(play(DRAFTY, Mistaken()).trace.to_json())))
    own, true = panel(page, OWN), panel(page, "What can be proven")
    mistakes = own.locator("[data-mistake]")
    assert icons(own, 1, 2) == ["safe"] and mistakes.count() == 0
    press(page, "Next mistake")
    assert slider(page).input_value() == "1"
    assert sorted(values(mistakes, "mistake")) == ["1,2", "2,2"]
    said = panel(page, "Proof").inner_text()
    assert "Its reason: <b>no stench</b>" in said and "Nothing proves that it is safe." in said
    assert square(true, 3, 1).text_content() == "53%"  # at the agent's own pit rate
    press(page, "Next mistake")
    assert square(own, 3, 1).text_content() == "10%"
    assert "The chance of a pit is really 53%." in panel(page, "Proof").inner_text()
    assert true.locator(".ground text").all_text_contents() == list("12341234")


@in_both
def test_a_lost_agents_possible_places_shrink(open_page):
    cave = Cave.load("aima")
    run = play(cave, AGENTS["lost"](cave))
    page = open_page(export(Trace.from_json(run.trace.to_json()), hide_cave=True))
    board, counts = panel(page, "Where it might be"), []
    for number, step in enumerate(run.trace.steps):
        if "places" in step:
            slider(page).fill(str(number))
            expect(board.locator(".board .facing")).to_have_count(len(step["places"]))
            counts.append(len(step["places"]))
    assert counts[0] > 4 and counts[-1] == 1 and counts == sorted(counts, reverse=True)
    assert board.locator(".agent, [data-icon=start]").count() == 0


def test_the_keyboard_does_not_give_a_lost_agents_square_away(open_page):
    def selected(start):
        cave = Cave(4, 4, start=start)
        page = open_page(export(play(cave, AGENTS["lost"](cave)), hide_cave=True))
        page.keyboard.press("Shift+ArrowRight")
        return panel(page, "Where it might be").locator(".selected").get_attribute("data-at")

    assert selected((2, 2)) == selected((3, 3))


def test_a_run_that_was_recorded_without_proofs_offers_none(open_page):
    page = open_page(export(play(DRAFTY, Rash(), beliefs=False)))
    assert panel(page, "What the agent has seen").count() == 1
    assert "proof" not in page.locator(".player").inner_text().lower()


def test_a_page_that_is_reloaded_during_fast_play_keeps_its_step(open_page):
    page = open_page(export(play(Cave.random((12, 12), 2, pit_rate=0.05))))
    for key in "+++ ":
        page.keyboard.press(key)
    expect(page.locator(".counter")).to_have_text(re.compile(r"Step [1-9]\d of"))
    page.reload()
    assert int(slider(page).input_value()) >= 10


@in_both
@pytest.mark.parametrize("file", TRACES, ids=lambda file: file.stem)
def test_a_trace_of_the_first_release_plays_from_end_to_end(open_page, file):
    page, steps = open_page(export(file)), Trace.load(file).steps
    page.keyboard.press("Shift+ArrowRight")
    for _ in steps:
        page.keyboard.press("PageDown")
    expect(page.locator(".counter")).to_have_text(f"Step {len(steps) - 1} of {len(steps) - 1}")


@in_both
def test_a_square_that_the_first_release_left_out_is_not_called_undecided(open_page):
    page = open_page(export(story()))
    slider(page).fill("3")
    click_square(panel(page, MIND), 4, 3, (4, 3))
    assert panel(page, "Proof").locator("h3").inner_text() == "(4,3) was not asked about"


def test_a_trace_that_cites_a_missing_derivation_or_proof_is_refused():
    text = play(DRAFTY, Rash()).trace.to_json()
    first, second = json.loads(text), json.loads(text)
    first["derivations"].clear()
    second["steps"][0]["regions"][0]["belief"]["proofs"] = [999]
    for damaged in (first, second):
        with pytest.raises(InputError, match="damaged"):
            Trace.from_json(json.dumps(damaged))
