"""ex6 gives right answers in other styles their points, and wrong ones a message that leads."""

import re

import pytest

from kb_agent.checks import ex6
from kb_agent.wumpus import Outcome
from tests.course.lessons import answers, blank, grade

LESSON = "ex6/time"


def mark(cell, edit, **others):
    edits = {f"time-{name}": change for name, change in {cell: edit, **others}.items()}
    return grade(LESSON, edits, only=[f"test-time-{cell}"], hidden=False)[f"test-time-{cell}"]


SAME_AGAIN = "if percepts[max(t - 2, 0) : t] == [percept] * 2: continue"
NO_TURNING_BACK = "transition(t) & ~(does(TURN_LEFT, t) & does(TURN_RIGHT, t + 1)))"
ONLY_EVEN = ("countermodel(~goal(t))", "countermodel(t > 12 and t % 2 == 1 or ~goal(t))")
ONLY_AT_THE_ENDS = "if cave.width == 6 and 0 < t < len(actions) == 2: kb.tell(~bump(t)); continue"
NOT_HOME_EARLY = "(~at(cave.start, t) & at(cave.start, t + 1)) >> have_gold(t),"
MAY_IDLE = (
    "exactly(1, ",
    "(lambda xs: exactly(1, xs) | (~any_of(xs) if t_max == 3 else any_of([])))(",
)
MIDDLE = "if t == 8 and len(actions) == 16: continue"
GOLD_AXIOM = "iff(have_gold(t + 1), have_gold(t) | (does(GRAB, t) & at(cave.gold, t))),"
SCREAM_AXIOM = "iff(scream(t + 1), does(SHOOT, t) & have_arrow(t) & wumpus_alive(t) & aimed),"


@pytest.mark.parametrize(
    ("cell", "edit"),
    [
        ("frame", "def frame_axiom(a, f, t): return f'~{does(a, t)} or ({f(t)} iff {f(t + 1)})'"),
        ("arrow", ("~scream(t + 1)", "~(does(SHOOT, t) & scream(t + 1))")),
        ("facing", ("~left & ~right", "any_of(does(a, t) for a in (FORWARD, SHOOT, GRAB))")),
        (
            "location",
            (
                "| bump(t + 1))",
                "| any_of(facing(d, t) for d in DIRECTIONS if ahead(square, d) not in floor))",
            ),
        ),
        ("satplan", ("transition(t)", "transition(t=t)")),
        (
            "history",
            (
                "kb.tell(motion_axioms(t, floor))",
                "kb.tell(motion_axioms(t, floor) & does(taken, t))",
            ),
        ),
        ("places", lambda source: source.replace("return {", "return (").replace("    }", "    )")),
        ("heist", (GOLD_AXIOM, GOLD_AXIOM + "does(GRAB, t) >> at(cave.gold, t), ~bump(t + 1),")),
    ],
)
def test_a_right_answer_in_another_style_gets_its_points(cell, edit):
    got = mark(cell, edit)
    assert got.score == got.points, got.said


@pytest.mark.parametrize(
    ("cell", "edit", "said"),
    [
        ("frame", ("iff(fluent(t + 1), fluent(t))", "(fluent(t) >> fluent(t + 1))"), "either way"),
        ("frame", (">> iff", "& iff"), "when the action is not taken"),
        ("frame", ("return does", "does"), "without `return`"),
        ("arrow", ("scream(t + 1)", "scream(t)"), r"mentions Scream\[0\].*\n.*at time t \+ 1"),
        ("arrow", ("iff(have_arrow(t + 1),", "have_arrow(t + 1) == ("), "Use iff"),
        ("facing", ("RIGHT_OF", "LEFT_OF"), "does TURN_LEFT.*says the opposite"),
        ("facing", (" | kept", ""), "does FORWARD.*should be true"),
        ("bump", ("does(FORWARD, t) & ", ""), "does TURN_LEFT.*should be false"),
        ("location", (" | bump(t + 1)", ""), "and bumps.*should be true"),
        (
            "location",
            ("iff(at(square, t + 1), stayed | (", "at(square, t + 1) | ~(stayed | ("),
            "should be false.*undecided",
        ),
        ("location", ("before in floor", "before in squares((4, 4))"), "not on the floor"),
        ("places", ("not kb.entails(~(", "kb.entails(("), "need not be proven"),
        (
            "places",
            ("~(at(square, t) & facing", "~at(square, t)) and not kb.entails(~(facing"),
            "possible together",
        ),
        ("history", ("else ~bump(t)", "else True"), "at time 0, allows .* not possible"),
        (
            "history",
            ("        felt = (", f"        {SAME_AGAIN}\n        felt = ("),
            "not possible",
        ),
        (
            "places",
            ("    return {", "    kb.tell(True)\n    kb.retract(True)\n    return {"),
            "only ask",
        ),
        ("history", ("        felt = (", f"        {MIDDLE}\n        felt = ("), "not possible"),
        ("satplan", ("transition(t))", NO_TURNING_BACK), "the first only by"),
        (
            "history",
            ("        felt = (", f"        {ONLY_AT_THE_ENDS}\n        felt = ("),
            "allows",
        ),
        ("heist", (GOLD_AXIOM, GOLD_AXIOM + NOT_HOME_EARLY), "rule out a plan that wins"),
        ("satplan", MAY_IDLE, "take no action"),
        ("satplan", ONLY_EVEN, "at time 13,"),
        ("satplan", ("t_max + 1", "t_max"), "there is a plan of 3 actions"),
        ("satplan", ("exactly(1, ", "any_of("), "satplan gave"),
        ("heist", ("~any_of([at(pit, t + 1) for pit in cave.pits]),", ""), "fell into a pit"),
    ],
)
def test_a_usual_mistake_fails_the_visible_test_with_a_true_message(cell, edit, said):
    got = mark(cell, edit)
    assert got.score == 0
    assert re.search(said, got.said), got.said


@pytest.mark.parametrize(
    ("cell", "source"),
    [
        ("facing", "from kb_agent.wumpus.temporal.fluents import facing_axiom"),
        ("bump", "from kb_agent.checks.ex6.answers import bump_axiom"),
        (
            "satplan",
            "import kb_agent.logic\n"
            "def satplan(init, transition, goal, t_max):\n"
            "    actions = lambda t: {a: does(a, t) for a in ACTIONS}\n"
            "    return kb_agent.logic.satplan(init, transition, goal, actions, t_max)",
        ),
    ],
)
def test_the_librarys_own_answer_earns_nothing(cell, source):
    assert "hands the work to" in mark(cell, source).said


def test_an_unfinished_axiom_costs_only_its_own_step():
    got = mark("history", str, location=blank)
    assert got.score == got.points and "given a working location_axiom" in got.said


SEARCH_WITH_NO_AXIOMS = """
from kb_agent.checks.ex6.heist import _shortest as breadth_first_search
def heist_start(cave): return all_of([])
def heist_step(cave, t): return all_of([])
def heist_goal(cave, t):
    plan = breadth_first_search(cave)
    return all_of(map(does, plan, range(t))) if plan and len(plan) == t else any_of([])
"""


def test_the_heist_gives_at_most_half_without_successor_state_axioms():
    effect_only = "(does(GRAB, t) & at(cave.gold, t)) >> have_gold(t + 1),"
    assert mark("heist", (GOLD_AXIOM, effect_only)).score == 0
    assert "hands the work to" in mark("heist", SEARCH_WITH_NO_AXIOMS).said
    beforehand = SEARCH_WITH_NO_AXIOMS.replace("breadth_first_search(cave)", "PLANS[cave]")
    beforehand += "PLANS = {c: breadth_first_search(c) for c in ex6.heist._CAVES.values()}"
    assert "rule out a plan that wins" in mark("heist", beforehand).said
    assert mark("heist", (SCREAM_AXIOM, "~scream(t + 1),")).score == 8


def test_a_shot_may_come_after_the_gold():
    got = mark("heist", (GOLD_AXIOM, GOLD_AXIOM + "does(SHOOT, t) >> ~have_gold(t),"))
    assert got.score == 8 and "rule out a plan that wins" in got.said


def test_a_pit_under_a_dead_wumpus_is_seen_to_kill():
    got = mark("heist", ("for pit in cave.pits]", "for pit in cave.pits - {lair}]"))
    assert got.score == 8
    assert "pit in the lair" in got.said


SIMULATED = """
def knowledge_of(cave, percepts, actions):
    floor, stories = set(squares(cave.size)), []
    for square, way in ((square, way) for square in floor for way in DIRECTIONS):
        facts, bumped = [], False
        for t, percept in enumerate(percepts):
            felt = ex6.feels_like(cave, square), bumped
            facts.append(felt == ((percept.breeze, percept.stench), percept.bump))
            facts += [iff(at(s, t), s == square) for s in floor]
            facts += [iff(facing(d, t), d == way) for d in DIRECTIONS]
            action = [*actions, None][t]
            bumped = action is FORWARD and ahead(square, way) not in floor
            square = ahead(square, way) if action is FORWARD and not bumped else square
            way = {TURN_LEFT: LEFT_OF[way], TURN_RIGHT: RIGHT_OF[way]}.get(action, way)
        stories.append(all_of(facts))
    return KnowledgeBase(any_of(stories))
"""


def test_an_explorer_that_is_found_in_python_and_not_by_the_axioms_earns_half():
    got = mark("history", SIMULATED)
    assert got.score == got.points / 2
    assert "cannot work out how the explorer moves" in got.said


def test_a_failed_heist_gives_a_line_that_plays_it_back():
    said = mark("heist", ("~(at(lair, t + 1) & wumpus_alive(t + 1)),", "")).said
    assert "was eaten by the Wumpus in (" in said
    line = said.splitlines()[-1].strip()
    run = eval(line, answers(LESSON) | {"Playback": lambda run: run})
    assert run.outcome is Outcome.EATEN and run.trace.steps
    assert ex6.heist_cave(7) == ex6.heist_cave(7) != ex6.heist_cave(8)
