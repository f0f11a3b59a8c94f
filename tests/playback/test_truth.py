"""All that the player can say about any square, held against a knowledge base made afresh."""

# ruff: noqa: F811
import json
import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from kb_agent.playback import bundle
from kb_agent.playback.sources import for_browser
from kb_agent.trace import Trace
from kb_agent.wumpus import Action, Cave, Percept, Recorder, explorer_for, play
from kb_agent.wumpus.grid import ahead, beside
from kb_agent.wumpus.rules import Game
from tests.browser import browser  # noqa: F401
from tests.playback.oracle import Facts, read_clause, read_grounds, read_literal, squares_in

pytestmark = pytest.mark.browser

# The player's own functions, on every square that a map shows and a rim beyond, at each step that
# shows something new. They must say the same when they are given a false cave.
SAY_ALL = """([text, side]) => {
    const { History } = load("views/wumpus/history.js");
    const { statementsAbout } = load("views/wumpus/statements.js");
    const { believedCell } = load("views/wumpus/cells.js");
    function sayAll(trace) {
        const [history, said, last] = [new History(trace), [], new Map()];
        trace.steps.forEach((_, step) => {
            const state = history.at(step);
            for (let x = 1; x <= side; x++) for (let y = 1; y <= side; y++) {
                const words = statementsAbout(trace, state, [x, y], true);
                const now = JSON.stringify({ ...words, cell: believedCell([x, y], state, true) });
                if (last.get(`${x},${y}`) !== now) said.push(`[${step},[${x},${y}],${now}]`);
                last.set(`${x},${y}`, now);
            }
        });
        return `[${said}]`;
    }
    const [trace, decoy] = [JSON.parse(text), JSON.parse(text)];
    Object.assign(decoy.setting.cave, { width: 2, height: 9, pits: [[1, 2]], wumpuses: [[2, 1]] });
    for (const step of decoy.steps) step.killed = [[1, 2], [2, 1], [2, 2], [3, 1]];
    const said = sayAll(trace);
    if (said !== sayAll(decoy)) throw new Error("a statement depends on the true cave");
    return said;
}"""


@pytest.fixture(scope="module")
def say_all(browser):
    tab = browser.new_page()
    tab.add_script_tag(content=bundle.script("page", ["wumpus"]))

    def say_all(trace, side):
        saved = Trace.from_json(trace.to_json())
        return json.loads(tab.evaluate(SAY_ALL, [json.dumps(for_browser(saved)), side]))

    yield say_all
    tab.close()


class Wanderer:
    """Shoots freely, bumps into walls, and peeks at the cave so that it does not die too soon."""

    def __init__(self, cave, draw, size):
        self.twin, self.draw, self.size = Game(cave), draw, size

    def act(self, percept):
        twin, draw = self.twin, self.draw
        deadly = ahead(twin.square, twin.facing) in {*twin.cave.pits, *twin.alive}
        if twin.arrows and draw.random() < (0.5 if percept.stench else 0.05):
            action = Action.SHOOT
        elif draw.random() < (0.05 if deadly else 0.7):
            action = Action.FORWARD
        else:
            action = draw.choice([Action.TURN_LEFT, Action.TURN_LEFT, Action.TURN_RIGHT])
        twin.step(action)
        return action


def game(seed):
    """A run, and the size that its agent was told."""
    draw = random.Random(seed)
    size = draw.randint(2, 5), draw.randint(2, 5)
    counts = {"wumpuses": draw.choice([0, 1, 1, 1, 2, 2, 3]), "arrows": draw.randint(1, 3)}
    start = draw.choice([(1, 1), (1, 1), (2, 2)])
    cave = Cave.random(size, seed, pit_rate=0.1, start=start, **counts)
    told = size if seed % 5 == 0 else None
    if seed % 3:
        return play(cave, Wanderer(cave, draw, told), max_turns=40), told
    policy = "rational" if seed % 4 == 0 else "cautious"
    return play(cave, explorer_for(cave, policy, tell_size=bool(told))), told


def facts_by_step(run, told, side):
    """What the percepts up to each step give. Nothing is learned from the square that kills."""
    facts, found = Facts(side, len(run.cave.wumpuses), list(told or (None, None))), []
    steps = run.trace.steps[: -1 if run.outcome.is_death else None]
    for before, step in zip([{}, *steps], steps, strict=False):
        facts = replace(facts, walls=[*facts.walls], shots={**facts.shots}, atoms={**facts.atoms})
        at, percept = tuple(step["square"]), step["percept"]
        if before.get("action") == "shoot" and len(facts.shots) < run.cave.arrows:
            facts.shots[len(facts.shots) + 1] = at, step["facing"], "scream" in percept
        if "bump" in percept and step["facing"] in ("east", "north"):
            facts.walls[step["facing"] == "north"] = at[step["facing"] == "north"]
        if ("P", at) not in facts.atoms:
            facts.atoms |= {("P", at): False, ("L", at, len(facts.shots)): False}
            facts.atoms |= {("B", at): "breeze" in percept, ("S", at): "stench" in percept}
        found.append(facts)
    return found + found[-1:]


def heading_for(pit, wumpus, alive, visited, kills):
    if pit is False and alive is False:
        return "is safe" + (
            ": its Wumpus is dead" if wumpus else ", and has been visited" * visited
        )
    kinds = {True: f"a {'live ' * kills}Wumpus", False: "a dead Wumpus"}
    found = ["a pit"] * bool(pit) + [kinds.get(alive, "a Wumpus, alive or dead")] * bool(wumpus)
    return f"has {' and '.join(found)}" if found else "is still undecided"


def check_statements(said, at, facts, ask):
    """The heading, the doubts, the chances and the picture: each true, and nothing left out."""
    words = said["heading"].removeprefix("({},{}) ".format(*at))
    outside = any(wall and n > wall for n, wall in zip(at, facts.walls, strict=True))
    assert outside == (words == "is outside the cave")
    if outside:
        return
    pit, wumpus, alive = (ask((kind, at)) for kind in "PWL")
    visited, safe = ("B", at) in facts.atoms, pit is False and alive is False
    kills = any(hit for *_, hit in facts.shots.values())
    assert words == heading_for(pit, wumpus, alive, visited, kills)
    signs = {
        kind
        for (kind, (x, y), *_), sensed in facts.atoms.items()
        if sensed and abs(x - at[0]) + abs(y - at[1]) == 1
    }
    doubts = " ".join(said["doubts"])
    both = "nothing rules them out" in doubts
    assert (both or "A pit here" in doubts) == (pit is None)
    assert (both or "Wumpus here" in doubts) == (wumpus is None and not safe)
    assert ("A dead Wumpus here" in doubts) == (wumpus is None and alive is False and not safe)
    assert ("explain a breeze" in doubts) == (pit is None and "B" in signs)
    assert ("explain a stench" in doubts) == (wumpus is None and not safe and "S" in signs)
    for sign, kind in ("breeze", "B"), ("stench", "S"):
        if named := re.search(f"explain a {sign}([^.]*), but", doubts):
            felt = {near for near in beside(at) if facts.atoms.get((kind, near))}
            assert {*squares_in(named[1])} == felt
            assert pit or alive or felt <= {*map(tuple, said["signs"])}
    if said.get("chances"):
        for figure, proven in zip(re.findall(r"\S+%", said["chances"]), (pit, alive), strict=True):
            assert (figure == "0%", figure == "100%") == (proven is False, proven is True)
    cell = said["cell"] or {}
    icons = {*cell.get("icons", ()), *cell.get("marks", ())}
    assert ("pit" in icons, "wumpus" in icons) == (bool(pit), bool(alive))
    assert ("dead-wumpus" in icons) == (bool(wumpus) and alive is False)
    assert (cell.get("fill") == "floor") == visited
    assert (cell.get("fill") == "good-soft") == (safe and not visited)
    assert (cell.get("fill") == "bad-soft") == bool(pit or alive)
    for danger, _ in cell.get("guesses", ()):
        assert {"pit": pit, "wumpus": alive}[danger] is None


CONCLUSIONS = {
    "is safe": {"P": False, "L": False},
    "has a pit": {"P": True},
    "has no pit": {"P": False},
    "has a Wumpus": {"L": True},
    "has a live Wumpus": {"L": True},
    "has a dead Wumpus": {"W": True, "L": False},
    "has a Wumpus, alive or dead": {"W": True},
    "has no Wumpus": {"W": False},
    "has no live Wumpus": {"L": False},
}


def check_words(text, at, then):
    """A proof's grounds were true at its step, and alone they give its conclusion."""
    conclusion, grounds = text.removeprefix("({},{}) ".format(*at)).split(": ")
    told = read_grounds(grounds, then.side)
    known = then.asker()
    assert all(known(atom) == value for atom, value in told.atoms.items())
    assert told.shots.items() <= then.shots.items() and told.wumpuses in (None, then.wumpuses)
    assert all(wall in (None, true) for wall, true in zip(told.walls, then.walls, strict=True))
    told.untold_kills = any(hit and n not in told.shots for n, (*_, hit) in then.shots.items())
    ask = told.asker()
    assert {kind: ask((kind, at)) for kind in CONCLUSIONS[conclusion]} == CONCLUSIONS[conclusion]


def check_steps(lines, then):
    """Each line is true, or supposed, or the resolvent of the two that it names."""
    ask, clauses, supposed = then.asker(), [], None
    for line in lines:
        assert sorted(map(tuple, line["squares"])) == sorted(squares_in(line["text"]))
        origin, _, words = line["text"].removesuffix(".").partition(": ")
        if origin.startswith("Suppose that "):
            (supposed,) = clause = read_clause(origin.removeprefix("Suppose that "))
        elif parents := re.fullmatch(r"From (\d+) and (\d+)", origin):
            one, other = (clauses[int(n) - 1] for n in parents.groups())
            (pivot,) = {atom for atom, value in one if (atom, not value) in other}
            clause = {literal for literal in one | other if literal[0] != pivot}
            if clause:
                assert clause == read_clause(words)
            else:
                atom, value = read_literal(words.removeprefix("a contradiction, so "))
                assert supposed == (atom, not value)
        else:
            clause = read_clause(words)
            assert any(atom[0] == "H" for atom, _ in clause) or ask(*clause)
        clauses.append(clause)
    assert clauses[-1] == set()


def check_run(say_all, run, told, tally, checked):
    side = max(run.cave.size) + 1
    facts = facts_by_step(run, told, side + 2 + len(run.cave.wumpuses))
    news, shown = say_all(run.trace, side), {}
    for number, step in enumerate(run.trace.steps):
        changed = {tuple(at): said for when, at, said in news if when == number}
        shown |= changed
        if step is run.trace.steps[-1] and run.outcome.is_death:
            at, cause = tuple(step["square"]), {"fell": "pit", "eaten": "wumpus"}[run.outcome]
            fatal = shown.pop(at)
            assert fatal["heading"].lower().endswith(cause) and not fatal.get("chances")
            assert fatal["cell"] == {"fill": "bad-soft", "icons": [cause]}
            tally["deaths"] += 1
        now, learned = facts[number], number == 0 or facts[number] != facts[number - 1]
        ask = now.asker()
        for at, said in shown.items():
            if learned or at in changed:
                try:
                    check_statements(said, at, now, ask)
                    tally["squares"] += 1
                    for proof in said["proofs"] if at in changed else ():
                        check_proof(proof, at, facts[proof["step"]], tally, checked)
                except AssertionError as error:
                    error.add_note(f"{run.cave.name}, step {number}: {said}\n{now}")
                    raise
    tally.update("hits" if hit else "misses" for *_, hit in facts[-1].shots.values())


def check_proof(proof, at, then, tally, checked):
    if (key := (proof["text"], tuple(then.shots.items()), str(proof["derivations"]))) in checked:
        return
    checked.add(key)
    assert {*map(tuple, proof["evidence"])} == {*squares_in(proof["text"].split(": ")[1])}
    check_words(proof["text"], at, then)
    for derivation in proof["derivations"]:
        check_steps(derivation["lines"], then)
    tally.update(["proofs", *["with steps"] * bool(proof["derivations"])])


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 500), marks=pytest.mark.slow)])
def test_every_statement_about_every_square_is_what_a_fresh_knowledge_base_gives(say_all, seeds):
    tally, checked = Counter(), set()
    for seed in seeds:
        check_run(say_all, *game(seed), tally, checked)
    print(dict(tally))
    assert min(tally["hits"], tally["misses"], tally["deaths"]) > len(seeds) / 25
    assert tally["with steps"] > 0.98 * tally["proofs"] > 10 * len(seeds)


# The proof panel itself: each step's chips and proofs, and what a click on each chip shows.
READ_THE_NEWS = """(text) => {
    const { History } = load("views/wumpus/history.js");
    const { createProofPanel } = load("views/wumpus/proof.js");
    const trace = JSON.parse(text), history = new History(trace);
    let chosen;
    const panel = createProofPanel(trace, (square) => (chosen = square));
    const all = (selector) => [...panel.element.querySelectorAll(`.proofs ${selector}`)];
    const texts = (selector) => all(selector).map((each) => each.textContent);
    return JSON.stringify(trace.steps.map((_, step) => {
        const state = history.at(step);
        panel.show(state, null, true);
        const proofs = texts("> p:not(.muted)");
        const chips = all(".chip").map((chip) => {
            chip.click();
            panel.show(state, chosen, true);
            return [chip.textContent, texts("> p > span:first-child")[0] ?? null];
        });
        return { proofs, chips };
    }));
}"""


def concludes(proof, announced):
    """Whether what a proof concludes is all or part of an announcement, about the same square."""
    (square, conclusion), (named, verdict) = (
        words.split(" ", 1) for words in (proof.split(": ")[0], announced)
    )
    said = {"is safe"} if verdict.startswith("is safe") else set()
    said |= {"has a dead Wumpus"} if verdict.endswith("its Wumpus is dead") else set()
    said |= {f"has {part}" for part in verdict.removeprefix("has ").split(" and ")}
    return square == named and conclusion in said


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 500), marks=pytest.mark.slow)])
def test_the_proof_under_the_news_is_of_what_is_announced(browser, seeds):
    tab, seen = browser.new_page(), Counter()
    tab.add_script_tag(content=bundle.script("page", ["wumpus"]))
    for run in play(Cave.load("aima")), *(game(seed)[0] for seed in seeds):
        text = json.dumps(for_browser(run.trace))
        for step, news in enumerate(json.loads(tab.evaluate(READ_THE_NEWS, text))):
            where = run.cave.name, step, news
            assert bool(news["proofs"]) == bool(news["chips"]), where
            assert all(concludes(proof, news["chips"][0][0]) for proof in news["proofs"]), where
            for chip, first_proof in news["chips"]:
                # The square that has just killed is explained by that, and needs no proof.
                is_fatal = first_proof is None and step == len(run.trace.steps) - 1
                assert is_fatal or concludes(first_proof, chip), where
                seen[chip.split(" ", 1)[1]] += 1
    tab.close()
    print(dict(seen))
    assert seen.keys() >= {"is safe", "has a pit", "has a Wumpus"}


def test_the_beliefs_are_the_same_when_the_recorder_never_sees_the_cave():
    for seed in range(20):
        cave = Cave.random((3 + seed % 4, 4), seed, pit_rate=0.05, wumpuses=1 + seed % 2)
        seen, agent = (
            play(cave, explorer_for(cave, "cautious")).trace,
            explorer_for(cave, "cautious"),
        )
        recorder = Recorder(agent, None)
        for step in seen.steps[:-1]:
            recorder.perceive(percept := Percept(**dict.fromkeys(step["percept"], True)), 0)
            recorder.decide(agent.act(percept))
            for key in ("beliefs", "regions", "width", "height"):
                assert recorder.trace.steps[-1].get(key) == step.get(key)
        assert recorder.trace.proofs == seen.proofs


def last_said(say_all, trace, number, at):
    return [s for n, square, s in say_all(trace, 12) if n <= number and tuple(square) == at][-1]


def test_a_proof_gives_the_direction_of_the_shot_and_says_that_the_wumpus_is_dead(say_all):
    cave = Cave.random(seed=6)
    said = last_said(say_all, play(cave, explorer_for(cave, "cautious")).trace, 1, (2, 1))
    dead = said["proofs"][-1]["text"]
    assert dead.startswith("(2,1) has a dead Wumpus: ") and "shooting east from (1,1)" in dead


def test_a_far_square_has_no_wumpus_once_the_only_one_is_found(say_all):
    cave = Cave.random((12, 12), 2, pit_rate=0.05)
    said = last_said(say_all, play(cave, explorer_for(cave, "cautious")).trace, 60, (8, 3))
    assert [proof["text"].split(":")[0] for proof in said["proofs"]] == ["(8,3) has no Wumpus"]
    assert "rules them out" not in " ".join(said["doubts"])
