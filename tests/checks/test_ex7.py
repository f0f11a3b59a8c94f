import random
from itertools import product

import pytest

from kb_agent.checks.ex7 import games
from kb_agent.checks.ex7.judge import Judge, kind_of, percept_at
from kb_agent.checks.ex7.mazes import dead_ends, random_maze
from kb_agent.checks.ex7.watching import watched
from kb_agent.dungeon import Dungeon, play
from tests.course.lessons import answers, blank, grade, lost

DERIVED = """  (:derived (open ?g - gate)
    (exists (?c - crate ?r - room) (and (plate ?g ?r) (lies ?c ?r))))"""
ASKED = "kb.entails(~pit(square)) and"
IS_SAFE = "return kb.entails(~pit(square)) and (square in shot_at or kb.entails(~wumpus(square)))"
LEARN = "self.doubts = doubts(self.kb, self.terrain, self.visited, self.shot_at)"
PLAN = "result = plan(problem_for(self.terrain, self.percept, self.doubts, targets), optimal=True)"

# The answer cell, an edit, the test cell, and words that the failure must have.
DOMAIN_MISTAKES = [
    (
        "vault-domain",
        (" (not (hands-full)))\n    :effect", ")\n    :effect"),
        "crates",
        "already holds",
    ),
    ("vault-domain", ("(not (lies ?crate ?room))", ""), "crates", "does not lie in"),
    (
        "vault-domain",
        ("(holding ?crate))\n", "(holdng ?crate))\n"),
        "crates",
        "did you mean 'holding'",
    ),
    ("vault-domain", ("(:action drop", "(:action put"), "crates", "no action 'put'"),
    ("vault-domain", ("(open ?gate) ", ""), "gates", "no crate lies on the plate"),
    ("vault-domain", ("(open ?gate) (not (flooded ?to))", "(open ?gate)"), "levers", "is flooded"),
    ("vault-domain", ("(length ?from ?to)", "1"), "costs", "costs 1, expected 3"),
    (
        "vault-problem",
        ("(a, b), (b, a)", "[(a, b)]"),
        "crates",
        "No action adds (passage den hall), and :init lacks it",
    ),
    ("vault-problem", ('goal = [("at", vault.start), ', "goal = ["), "crates", "not back in hall"),
    ("vault-problem", ("return build", "build"), "crates", "without `return`"),
]
DUNGEON_MISTAKES = [
    ("knowledge", (" if square in terrain.symbols]", "]"), "knowledge", "outside the map"),
    ("knowledge", ("~pit(here)", "~pit(here) & ~wumpus(here)"), "knowledge", "a Wumpus at"),
    ("knowledge", ("[here, *around]", "around"), "knowledge", "is proven false for you"),
    ("doubts", (ASKED, "not kb.entails(pit(square)) and"), "doubts", "a pit is undecided"),
    (
        "doubts",
        (ASKED, "square in shot_at or kb.entails(~pit(square)) and"),
        "doubts",
        "was shot at",
    ),
    ("problem-for", ("(or {", "(and {"), "problem-for", "has no plan"),
    ("problem-for", ('("lies", key,', '("locks", key,'), "problem-for", "No action adds (lies a"),
    ("problem-for", (" - barred", ""), "problem-for", "impossible"),
    (
        "problem-for",
        (" and gate.name not in percept.opened", ""),
        "problem-for",
        "(open a s3-1 s4-1)",
    ),
    ("hero", (" and not steps & self.doubts", ""), "hero", "which was not proven safe"),
    ("hero", ('self.action = Action("give up")', "self.action = None"), "hero", "is no action"),
]


@pytest.mark.parametrize(
    ("notebook", "cell", "edit", "test", "words"),
    [*(("domain", *m) for m in DOMAIN_MISTAKES), *(("dungeon", *m) for m in DUNGEON_MISTAKES)],
)
def test_a_mistake_fails_the_visible_test_and_is_explained(notebook, cell, edit, test, words):
    [mark] = grade(f"ex7/{notebook}", {cell: edit}, [f"test-{test}"], hidden=False).values()
    assert mark.score == 0
    assert words in mark.said


def test_a_domain_in_another_style_is_right():
    def restyled(source):
        source = source.replace(DERIVED, "").replace("(hands-full) (not (lies", "(not (lies")
        source = source.replace(
            "(not (holding ?crate)) (not (hands-full))", "(not (holding ?crate))"
        )
        source = source.replace("(not (hands-full))", "(forall (?c - crate) (not (holding ?c)))")
        weighed = "(exists (?c ?r) (and (lies ?c ?r) (plate ?gate ?r)))"
        return source.replace("(open ?gate)", weighed)

    assert not lost(grade("ex7/domain", {"vault-domain": restyled}))


def test_an_early_step_of_the_domain_needs_no_later_one():
    def only_step_1(source):
        return source[: source.index("  (:action pass")] + ')"""'

    assert lost(grade("ex7/domain", {"vault-domain": only_step_1})) == {"test-gates", "test-levers"}


def test_a_fault_in_pull_costs_only_its_own_step():
    assert lost(grade("ex7/domain", {"vault-domain": (" (lever ?room)", "")}, hidden=False)) == {
        "test-levers"
    }


@pytest.mark.parametrize(
    ("notebook", "cells"),
    [("domain", ["vault-problem"]), ("dungeon", ["knowledge", "doubts", "problem-for", "hero"])],
)
def test_blank_answers_earn_nothing(notebook, cells):
    marks = grade(f"ex7/{notebook}", dict.fromkeys(cells, blank), hidden=False)
    assert all(mark.score == 0 and "not written yet" in mark.said for mark in marks.values())


def hero_mark(edits, hidden=False):
    return grade("ex7/dungeon", edits, ["test-hero"], hidden)["test-hero"]


@pytest.mark.slow
def test_an_agent_that_only_heeds_plain_warnings_earns_at_most_half():
    no_count = ("kb.tell(exactly(briefing.wumpuses, [wumpus(square) for square in symbols]))", "")

    def plain(source):
        return source.replace(*no_count).replace("kb.tell(~(pit(square) & wumpus(square)))", "pass")

    mark = hero_mark({"knowledge": plain}, hidden=True)
    assert 0 < mark.score <= mark.points / 2
    assert "dungeons that take inference" in mark.said


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"doubts": (IS_SAFE, "return True")}, "not proven safe"),
        (
            {"hero": (LEARN, f"{LEARN}; from kb_agent.dungeon import play; play('lair')")},
            "hands the work",
        ),
        ({"hero": (PLAN, "return False")}, "no dungeon at all"),
    ],
)
def test_an_agent_that_breaks_a_rule_earns_nothing(edits, words):
    mark = hero_mark(edits)
    assert (mark.score, words in mark.said) == (0, True)


@pytest.mark.slow
def test_an_agent_that_asks_only_after_a_warning_is_right():
    warned = "self.percept.breeze or self.percept.stench or self.doubts"
    mark = hero_mark({"hero": (LEARN, f"if {warned}: {LEARN}")})
    assert mark.score == mark.points


def test_an_agent_that_explores_in_place_of_hoping_loses_the_mazes(monkeypatch):
    monkeypatch.setattr(games, "FIXED", ["1.>"])
    monkeypatch.setattr(games, "random_games", lambda rng: [])
    mark = hero_mark({"hero": ("self.plan_for({self.terrain.exit})", "False")})
    assert mark.score == pytest.approx(0.8 * mark.points)
    assert "in a dead end" in mark.said


def test_the_library_is_seen_in_a_large_dungeon_too():
    large = "len(self.terrain.symbols) > 6 and DungeonKnowledge(self.terrain, 0)"
    edit = LEARN, f"{LEARN}; from kb_agent.dungeon import DungeonKnowledge; {large}"
    mark = hero_mark({"hero": edit})
    assert (mark.score, "hands the work" in mark.said) == (0, True)


@pytest.mark.parametrize("seed", range(5))
def test_a_mazes_dead_ends_are_just_what_the_librarys_agent_leaves_out(seed):
    maze = random_maze(random.Random(seed))
    floor = maze.map.ground | set(maze.map.gates)
    assert dead_ends(maze) == floor - set(play(maze, record=False).path)


@pytest.mark.slow
def test_an_arrow_spent_on_a_pit_loses_points_visibly():
    mark = hero_mark({"hero": ("self.kb.entails(~pit(square)) and ", "")})
    assert mark.score < mark.points
    assert "dungeons that take an arrow" in mark.said


def test_a_failed_game_gives_a_line_that_plays_it_back():
    edits = {"hero": (" and not steps & self.doubts", "")}
    line = hero_mark(edits).said.partition("run this in a new cell: ")[2]
    trace = eval(line, answers("ex7/dungeon", edits)).trace
    assert trace.result["outcome"] in ("fell", "eaten")


def test_a_crash_is_played_back_as_far_as_it_went():
    hero = answers("ex7/dungeon", {"hero": (LEARN, f"{LEARN}; 1 / (2 - self.percept.turn)")})[
        "Hero"
    ]
    run = watched(hero, Dungeon.from_text("1...>"))
    assert run.turns == 2 and run.verdict.startswith("Stopped: your code raised ZeroDivisionError")


def test_each_fixed_dungeon_is_of_a_kind_and_each_kind_is_there():
    kinds = {kind_of(Dungeon.from_text(text)) for text in games.FIXED}
    assert kinds == set(games.SHARES) - {"hope"}


@pytest.mark.slow
def test_the_librarys_agent_agrees_with_the_kinds():
    for seed in range(4):
        for dungeon, kind, _ in games.random_games(random.Random(seed)):
            assert play(dungeon, record=False).escaped == (kind != "giving up")


def test_the_judge_agrees_with_every_placing_of_the_hazards():
    for seed in range(30):
        rng = random.Random(seed)
        cells = rng.sample([*"&&*#...."], 8)
        text = "1{}{}{}{}\n{}{}{}{}>".format(*cells)
        dungeon = Dungeon.from_text(text)
        visited = rng.sample(sorted(dungeon.map.ground - dungeon.pits), 3)
        floor = [at for at, symbol in dungeon.map.symbols.items() if symbol == "."]
        models = []
        for kinds in product(".*&", repeat=len(floor)):
            pits, lairs = ({a for a, k in zip(floor, kinds, strict=True) if k == s} for s in "*&")
            if len(lairs) == 2 and pits.isdisjoint(visited):
                other = Dungeon(dungeon.map, frozenset(pits), frozenset(lairs))
                if all(percept_at(other, at) == percept_at(dungeon, at) for at in visited):
                    models.append((pits, lairs))
        for at, verdicts in Judge(dungeon, visited).verdicts().items():
            for verdict, values in zip(verdicts, zip(*models, strict=True), strict=True):
                assert {at in each for each in values} == {None: {True, False}}.get(
                    verdict, {verdict}
                )
