# ruff: noqa: F811
import pytest

from kb_agent.checks.ex7.watching import watched
from kb_agent.dungeon import Action, Dungeon, play
from kb_agent.playback import page
from kb_agent.playback.views.dungeon import still
from tests.browser import browser, in_both, open_page  # noqa: F401
from tests.course.lessons import answers
from tests.playback.screen import panel, press, slider, stat, values

pytestmark = pytest.mark.browser
TRUTH, MIND = "The true dungeon", "What the agent knows"
PROVEN, OWN = "What can be proven", "What your agent believes"


def cell(view, heading, x, y):
    return panel(view, heading).locator(f'.cell[data-square="{x},{y}"]')


def icons(view, heading, x, y):
    return values(cell(view, heading, x, y).locator("[data-icon]"), "icon")


def heading(view):
    return panel(view, "Proof").locator("h3").inner_text()


@in_both
def test_a_broken_link_leads_to_its_proof_and_all_fits_a_laptop(open_page):
    view = open_page(page(play("pitfall")), width=1366, height=768)
    assert (icons(view, TRUTH, 15, 7), icons(view, MIND, 15, 7)) == (["pit"], [])
    press(view, "Next failure")
    turn = stat(view, "Turn").inner_text()
    assert "a proven pit, so the plan goes by bridge 2" in stat(view, "Action").inner_text()
    assert icons(view, MIND, 15, 7) == ["pit"]
    for each in TRUTH, MIND, "Plan", "Proof", "Behavior tree":
        box = panel(view, each).bounding_box()
        assert box["y"] + box["height"] <= 768 and box["x"] + box["width"] <= 1366
    assert view.locator(".tree").evaluate("tree => tree.scrollHeight <= tree.clientHeight")

    cell(view, MIND, 9, 8).locator(".edge").click()
    assert heading(view) == "(9,8) has a Wumpus"
    assert "9,7" in values(panel(view, MIND).locator(".evidence"), "lit")
    panel(view, "Plan").get_by_role("button", name="key b lies in area 2").click()
    assert heading(view) == "(15,7) has a pit"
    assert "a breeze at (14,7)" in panel(view, "Proof").inner_text()

    slider(view).fill("50")
    cell(view, TRUTH, 17, 1).locator(".edge").click()
    assert heading(view) == "(17,1) is safe"
    press(view, "Why?")
    assert (stat(view, "Turn").inner_text(), heading(view)) == (turn, "(15,7) has a pit")


def numbers(view):
    return panel(view, MIND).locator(".margin text").all_text_contents()


def test_the_maps_are_numbered_and_a_broken_link_shows_the_areas_that_it_speaks_of(open_page):
    run = play("pitfall")
    view, terrain = open_page(page(run)), run.dungeon.map
    assert numbers(view) == [str(n + 1) for n in (*range(terrain.width), *range(terrain.height))]
    areas = panel(view, MIND).locator(".area")
    assert areas.count() == 0
    view.get_by_label("Show the areas").check()
    before = values(areas, "area")
    view.get_by_label("Show the areas").uncheck()
    press(view, "Next failure")
    assert "area2" in before and set(before) < set(values(areas, "area"))


def test_no_link_is_left_in_the_planners_terms(open_page):
    for seed in 3, 11:
        run = play(Dungeon.random((16, 12), seed, pit_rate=0.04), seed=seed)
        links = []
        for step in run.trace.steps:
            if "broke" in step:
                step["broke"] = list(range(len(links)))  # so that every link is on show
            links = step["plan"]["links"] if "plan" in step else links
        view = open_page(page(run))
        press(view, "Next failure")
        said = panel(view, "Plan").locator(".link").all_inner_texts()
        assert len(said) > 5
        assert not [words for words in said if "(" in words or "undefined" in words]


def test_every_step_of_the_plan_is_done_after_an_escape(open_page):
    run = play(Dungeon.from_text("a1A>"))  # the doorway leads straight onto the exit
    view = open_page(page(run))
    slider(view).fill(str(run.turns))
    assert "4 of 4 steps done" in panel(view, "Plan").inner_text()


def test_a_zoomed_map_keeps_the_selection_in_sight(open_page):
    rows = ["1.>" + "." * 47, *["." * 50] * 2]
    view = open_page(page(play(Dungeon.from_text("\n".join(rows)))))
    assert "45" not in numbers(view)
    for _ in range(44):
        view.keyboard.press("Shift+ArrowRight")
    assert heading(view).startswith("(45,3)") and "45" in numbers(view)


def test_the_steps_of_a_proof_open_in_sight_in_a_narrow_window(open_page):
    view = open_page(page(play("pitfall")), width=950, height=620)
    press(view, "Next failure")
    press(view, "Show the steps")
    first = panel(view, "Steps of the proof").locator("li").first.bounding_box()
    assert 0 <= first["y"] <= 620 - first["height"]


def test_a_shot_kills_and_the_true_dungeon_can_be_hidden(open_page):
    run = play("lair")
    turn = next(n for n, step in enumerate(run.trace.steps) if step["action"] == "shoot")
    view = open_page(page(run))
    slider(view).fill(str(turn))
    assert icons(view, TRUTH, 14, 6) == icons(view, MIND, 14, 6) == ["wumpus"]
    assert len(panel(view, TRUTH).locator(".shot").get_attribute("points").split()) == 2
    slider(view).fill(str(turn + 1))
    assert icons(view, TRUTH, 14, 6) == icons(view, MIND, 14, 6) == ["dead-wumpus"]
    assert stat(view, "Percept").inner_text().split() == ["stench", "scream"]
    view.get_by_label("Show the true dungeon").uncheck()
    assert panel(view, TRUTH).count() == 0


def test_an_agent_with_no_tree_and_no_plan_is_shown_to_its_death(open_page):
    class Eastward:
        reason = "<b>east</b>"

        def act(self, percept):
            return Action("step", (percept.square[0] + 1, 1))

    view = open_page(page(play(Dungeon.from_text("1.*>"), Eastward())))
    assert "<b>east</b>" in stat(view, "Action").inner_text()
    assert panel(view, "Behavior tree").count() == 0
    assert (panel(view, MIND).count(), panel(view, PROVEN).count()) == (0, 1)
    slider(view).fill("2")
    assert stat(view, "Outcome").inner_text() == "Fell into the pit at (3,1)"
    assert "dead-agent" in values(panel(view, TRUTH).locator("[data-icon]"), "icon")


def hero(edits=None):
    return answers("ex7/dungeon", edits)["Hero"]


@in_both
def test_a_students_false_belief_is_shown_beside_the_truth_with_its_reason(open_page):
    deaf = hero({"knowledge": ("breezy if percept.breeze else ~breezy", "~breezy")})
    view = open_page(page(watched(deaf, Dungeon.from_text("1.*>"))), width=1366, height=768)
    press(view, "Next mistake")
    assert stat(view, "Turn").inner_text() == "1"
    assert (icons(view, PROVEN, 3, 1), icons(view, OWN, 3, 1)) == (["pit"], ["safe"])
    assert values(panel(view, OWN).locator(".mistake.wrong"), "lit") == ["3,1"]
    said = panel(view, "Proof").inner_text()
    assert "self.kb proves ~P[3,1] from" in said and "Nothing proves that it is safe." in said
    for each in TRUTH, PROVEN, OWN, "Proof", "Behavior tree":
        box = panel(view, each).bounding_box()
        assert box["y"] + box["height"] <= 768 and box["x"] + box["width"] <= 1366


def test_a_square_that_was_missed_is_shown_where_the_student_gave_up(open_page):
    timid = hero({"doubts": ("if not is_safe(square)", "if square != terrain.exit")})
    view = open_page(page(watched(timid, Dungeon.from_text("1..>\narrows 0"))))
    assert values(panel(view, OWN).locator(".mistake.missed"), "lit") == ["2,1"]


@pytest.mark.parametrize("text", ["1.&>", "1..#>\n...&.\n...#.", "1.&#.\n.....\n..#.>\narrows 0"])
def test_a_right_hero_is_accused_of_nothing(open_page, text):
    run = watched(hero(), Dungeon.from_text(text))
    view = open_page(page(run))
    for turn in range(run.turns + 1):
        slider(view).fill(str(turn))
        assert panel(view, OWN).count() == 1 and view.locator(".mistake").count() == 0


def test_a_still_picture_keeps_the_hazards_secret_if_asked():
    one, other = (play(Dungeon.from_text(f"1>\n..\n{row}")).trace for row in ("*&", "&*"))
    assert still(one, None, hide_cave=True) == still(other, None, hide_cave=True)
    assert still(one, None, hide_cave=False) != still(other, None, hide_cave=False)
