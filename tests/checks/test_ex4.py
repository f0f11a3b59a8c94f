"""ex4: the odds are right, and an agent's points follow its score."""

import re
from itertools import count
from statistics import fmean, stdev

import pytest

from kb_agent.checks import ex4, replays
from kb_agent.checks.ex4 import answers as library
from kb_agent.checks.ex4 import caves, dilemma, games, luck, tiers
from kb_agent.checks.ex4.watching import WatchedAgent
from kb_agent.wumpus import Action, Explorer, play
from tests.course.lessons import answers, blank, grade

pytestmark = pytest.mark.slow

LESSON = "ex4/probability"
GO_HOME, NO_WUMPUS = "return self.go_home()", "self.knowledge.has_live_wumpus(s) is False"
RISKS = "risks = pit_probabilities(self.breezes, list(routes), PIT_RATE)"
BY_THE_LIBRARY = """
from kb_agent.logic import KnowledgeBase
def pit_probabilities(breezes, frontier, rate):
    return {square: KnowledgeBase().probability("P", {"P": rate}) for square in frontier}
"""
THE_EXPLORER = """
from kb_agent.wumpus import Explorer
def MyAgent(): return Explorer(SIZE, pit_rate=PIT_RATE)
"""

# The mistake: the step, the edit, and words of the message.
MISTAKES = {
    "the prior forgets the empty squares": (
        "prior", (" * (1 - rate) ** (len(frontier) - len(pits))", ""),
        "prior(set(), [(1, 3)], 0.2) gave 1, expected 0.8",
    ),
    "calm squares are no evidence": (
        "fits", ("!= felt", "< felt"), "(1, 1) is calm, with a pit beside it",
    ),
    "worlds are counted, not weighed": (
        "posterior", ("prior(pits, frontier, rate)", "1"),
        "gave 0.6666666667 for (2, 1), expected 0.5556",
    ),
    "the weights are not divided": ("posterior", (" / total", ""), "divide by their total"),
    "the rate is fixed": ("posterior", ("rate)\n ", "0.2)\n "), ", 0.1) gave"),
    "odds by the library": ("posterior", BY_THE_LIBRARY, "hands the work to kb_agent.logic"),
    "the dead find gold": ("value", (" * (1 - risk)", ""), "(1, 1) gave 0, expected -1000"),
    "no pit passes for safe": (
        "safe", (".is_safe(", ".is_pit_free("), "The agent was eaten by the Wumpus at (",
    ),
    "the gold is left lying": ("safe", ("Action.GRAB, ", ""), "must grab the gold"),
    "it grabs and stays": ("safe", (", *agent.go_home()", ""), "go all the way home"),
    "the plan is not returned": ("safe", "def safe_plan(agent): [].append(1)", "append(...)"),
    "a plan has a list in it": ("safe", ("*agent.go_home()", "agent.go_home()"), "a flat list"),
    "it shoots with no arrow": ("safe", ("agent.state.arrows and ", ""), "already spent"),
    "it never shoots": ("safe", ("agent.state.arrows and", "False and"), "a shot would open one"),
    "it takes the farthest": (
        "safe", ("routes.items()", "reversed(routes.items())"), "another is nearer",
    ),
    "decides nothing": ("mine", (GO_HOME, "return None"), "decide() must return"),
    "only turns": ("mine", (GO_HOME, "return [Action.TURN_LEFT]"), "still going after 300 actions"),
    "takes no risk": ("mine", ("0.5)", "0)"), "had a risk of only"),
    "thinks for ever": ("mine", (GO_HOME, "while True: pass"), "does not end"),
    "crashes when the Wumpus may be anywhere": (
        "mine", (RISKS, f"{RISKS}; min(s for s in routes if {NO_WUMPUS})"), "raised ValueError",
    ),
    "the library's explorer": ("mine", THE_EXPLORER, "hands the work to kb_agent.wumpus"),
}  # fmt: skip


def mark(step, edits, hidden=False):
    edits = {f"odds-{name}": edit for name, edit in edits.items()}
    return grade(LESSON, edits, [f"test-odds-{step}"], hidden)[f"test-odds-{step}"]


def agent(edit):
    return answers(LESSON, {"odds-mine": edit})["MyAgent"]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_fails_the_visible_test_and_is_named(mistake, monkeypatch):
    monkeypatch.setattr(games, "SECONDS", 0.5 if "for ever" in mistake else 3)
    monkeypatch.setattr(replays, "_SECONDS", 0.5 if "for ever" in mistake else 5)
    step, edit, words = MISTAKES[mistake]
    found = mark(step, {step: edit})
    assert found.score == 0
    assert words in found.said


@pytest.mark.parametrize(
    "risks",
    [
        "{s: float(self.knowledge.has_pit(s) is True) for s in routes}",
        "{s: self.knowledge.has_pit(s) or sum(map(bool, map(self.breezes.get, beside(s)))) / 20"
        " for s in routes}",
    ],
    ids=["anything that is not a proven pit", "the fewest breezes"],
)
def test_an_agent_with_no_odds_earns_at_most_half(risks):
    found = mark("mine", {"mine": (RISKS, f"risks = {risks}")})
    assert found.score <= found.points / 2
    assert "Close calls: 0% of this tier" in found.said


def test_an_agent_that_only_avoids_the_wumpus_loses_the_last_tier():
    found = mark("mine", {"mine": ("if self.state.arrows", "if False")})
    assert found.score == 0.7 * found.points
    assert "once a shot had cleared it" in found.said


def test_a_death_names_the_cave_the_cause_and_a_line_that_shows_the_agents_own_odds():
    edit = ("self.knowledge.has_live_wumpus(square) is False", "True")
    said = mark("mine", {"mine": edit}).said
    story = re.search(r"In (\S+) the agent was eaten by the Wumpus at .*\n.*new cell: (.*)", said)
    assert story[1] in story[2]
    assert "given a working" not in said
    playback = eval(story[2], answers(LESSON, {"odds-mine": edit}))
    fatal = playback.trace.steps[playback.step]
    assert "pit_probabilities gave" in fatal["reason"]
    assert "step_value(0.1, 0.5) gave 350" in fatal["reason"]


def test_the_replay_has_the_students_odds_beside_the_true_ones_at_the_lessons_rate():
    names = answers(LESSON, {"odds-posterior": ("prior(pits, frontier, rate)", "1")})
    steps = WatchedAgent(names["MyAgent"], ex4.close_call(0)).play().trace.steps
    step = next(s for s in steps if any(type(c.get("pit")) is float for c in s.get("claims", [])))
    true = [s["odds"] for s in steps[: steps.index(step) + 1] if "odds" in s][-1]
    right = library.pit_risks(caves.explored(ex4.close_call(0)))
    assert {tuple(o["square"]): o["pit"] for o in true} == pytest.approx(right, abs=0.001)
    assert 0.6 in [claim.get("pit") for claim in step["claims"]]


def test_a_replay_shows_the_way_to_a_crash_and_what_was_printed():
    kind = agent((RISKS, "risks = 1 / 0"))
    run = WatchedAgent(kind, dilemma(0)).play()
    assert run.actions
    assert "ZeroDivisionError" in run.trace.steps[-1]["reason"]
    steps = WatchedAgent(agent((RISKS, f"{RISKS}; print('hm')")), dilemma(0)).play().trace.steps
    assert any(step["reason"].endswith("It printed: hm") for step in steps)


def test_an_agent_that_sums_over_the_whole_cave_is_told_why_it_is_slow(monkeypatch):
    monkeypatch.setattr(games, "SECONDS", 0.02)
    monkeypatch.setattr(replays, "_SECONDS", 0.2)
    everywhere = "[(x, y) for x in range(1, 6) for y in range(1, 6) if (x, y) not in self.breezes]"
    monkeypatch.setattr(tiers, "stand_ins_for", lambda agent: {})
    found = mark("mine", {"mine": ("list(routes)", everywhere)})
    assert "too slow" in found.said
    assert "each doubles the work" in found.said


def test_an_agent_that_takes_an_unproven_wumpus_for_none_loses_the_last_tier():
    proof = "self.knowledge.has_live_wumpus(square)"
    found = mark("mine", {"mine": (f"{proof} is False", f"not {proof}")})
    assert found.score <= 0.7 * found.points
    assert "where the Wumpus might be, with its arrow unused" in found.said


def test_a_call_of_the_library_in_one_cave_alone_is_seen():
    counted = "Agent.n = getattr(Agent, 'n', 0) + 1"
    once = "Agent.n == 9 and ex4.answers.step_value(0, 0)"
    found = mark("mine", {"mine": (RISKS, f"{RISKS}; {counted}; {once}")})
    assert (found.score, "hands the work" in found.said) == (0, True)


def test_breaking_ties_another_way_costs_nothing():
    found = mark("mine", {"mine": ("sorted(routes,", "sorted(reversed(routes),")})
    assert found.score == found.points


def test_the_agent_earns_its_points_though_earlier_steps_are_unfinished():
    found = mark("mine", dict.fromkeys(["prior", "safe"], blank))
    assert found.score == found.points
    assert "given a working safe_plan and pit_probabilities:" in found.said


def test_an_agent_that_is_tuned_to_the_visible_caves_loses_in_the_hidden_ones(monkeypatch, capsys):
    monkeypatch.setattr(tiers, "TIERS", [tiers.TIERS[2]._replace(share=1)])
    kind, seen = agent(("", "")), 20 + len(tiers._AWKWARD)
    careful, made = answers(LESSON)["Careful"], count()
    assert ex4.check_tiers(lambda: kind() if next(made) < seen else careful(), hidden=True) < 0.7
    assert "clearly worse in hidden ones" in capsys.readouterr().out


def test_taking_the_luck_out_keeps_the_mean_and_lessens_the_noise():
    runs = [play(dilemma(seed), library.yardstick(), record=False) for seed in range(200)]
    real = [run.score + len(run.actions) + 10 * (Action.SHOOT in run.actions) for run in runs]
    fair = list(map(luck.fair_score, runs))
    error = stdev(a - b for a, b in zip(real, fair, strict=True)) / len(runs) ** 0.5
    assert fmean(fair) == pytest.approx(fmean(real), abs=3 * error)
    assert stdev(fair) < 0.6 * stdev(real)


def test_the_textbooks_example():
    breezes = {(1, 1): False, (2, 1): True, (1, 2): True}
    chances = library.pit_probabilities(breezes, caves.frontier_of(breezes), 0.2)
    assert chances == pytest.approx({(1, 3): 0.31, (2, 2): 0.86, (3, 1): 0.31}, abs=0.005)


@pytest.mark.parametrize("seed", range(10))
def test_the_librarys_odds_agree_with_a_sum_over_every_world(seed):
    breezes, names = caves.explored(dilemma(seed)), answers(LESSON)
    given = breezes, caves.frontier_of(breezes), 0.1
    assert library.pit_probabilities(*given) == pytest.approx(names["pit_probabilities"](*given))


def test_caution_never_finds_the_gold_in_a_dilemma():
    runs = [play(dilemma(n), Explorer(caves.SIZE, "cautious"), record=False) for n in range(60)]
    assert {run.outcome for run in runs} == {"escaped"}
