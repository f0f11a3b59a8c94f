"""What the knowledge base concludes, against brute force over every cave that fits."""

import math
from collections import Counter
from itertools import product

import pytest

from kb_agent.logic import Contradiction, KnowledgeBase
from kb_agent.wumpus import Action, Cave, CaveKnowledge, Game, Percept, explorer_for
from kb_agent.wumpus.axioms import pit
from kb_agent.wumpus.policies import odds as odds_module
from kb_agent.wumpus.policies.odds import Odds
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.proof_text import why_safe
from tests.wumpus import brute_force as brute

SIZES = [(2, 2), (3, 2), (2, 3), (3, 3), (3, 3)]
SETTINGS = [(told, wumpuses) for told in (True, False) for wumpuses in (0, 1, 2)]


def verdict(values):
    values = set(values)
    return values.pop() if len(values) == 1 else None


@pytest.mark.parametrize(("told", "wumpuses"), SETTINGS)
def test_it_concludes_all_that_holds_in_every_cave_that_fits_and_no_more(told, wumpuses):
    for seed in range(25):
        for cave, knowledge, history in brute.wander(seed, SIZES, told, wumpuses):
            moments = list(brute.retrace(cave.start, history))
            sizes = [cave.size] if told else product([2, 3, 5], repeat=2)
            pits, lairs, alive = ({s: set() for s in brute.board(cave.size)} for _ in range(3))
            for size in (size for size in sizes if brute.size_fits(size, moments)):
                near, pit_sets = brute.pit_layouts(size, moments)
                placings = list(brute.wumpus_layouts(size, moments, wumpuses))
                for square in pits if pit_sets and placings else ():
                    pits[square] |= {square in layout for layout in pit_sets}
                    if square in brute.board(size) and square not in [*near, *knowledge.visited]:
                        pits[square].add(True)
                    lairs[square] |= {square in everyone for everyone, _ in placings}
                    alive[square] |= {square in living for _, living in placings}
            for square in pits:
                where = seed, square, history
                assert knowledge.is_safe(square) is (pits[square] == alive[square] == {False}), (
                    where
                )
                assert knowledge.has_pit(square) is verdict(pits[square]), where
                assert knowledge.has_live_wumpus(square) is verdict(alive[square]), where
                assert knowledge.has_wumpus(square) is verdict(lairs[square]), where


@pytest.mark.parametrize(("told", "wumpuses"), SETTINGS)
def test_the_odds_are_those_of_brute_force(told, wumpuses):
    priors = Priors(0.3, sides=(2, 3), larger=0.1)
    sides = {2: 0.45, 3: 0.45, 6: 0.1}
    for seed in range(12):
        for cave, knowledge, history in brute.wander(seed, SIZES, told, wumpuses, steps=20):
            moments = list(brute.retrace(cave.start, history))
            gold_seen = any(percept.glitter for _, percept in history)
            total, sums = 0, Counter()
            for size in [cave.size] if told else product(sides, repeat=2):
                if not brute.size_fits(size, moments):
                    continue
                area, squares = size[0] * size[1], brute.board(size)
                prior = sides[size[0]] * sides[size[1]] / math.comb(area - 1, wumpuses)
                prior *= (1 if gold_seen else area - len(knowledge.visited)) / (area - 1)
                near, pit_sets = brute.pit_layouts(size, moments)
                for pits, (_, alive) in product(
                    pit_sets, brute.wumpus_layouts(size, moments, wumpuses)
                ):
                    weight = prior * 0.3 ** len(pits) * 0.7 ** (len(near) - len(pits))
                    total += weight
                    for kind, places in enumerate([squares, pits, alive, pits | alive]):
                        for square in knowledge.frontier.keys() & places:
                            sums[square, kind] += weight
            odds = Odds(knowledge, priors, gold_seen)
            assert odds.exact
            for square in knowledge.frontier:
                expected = [sums[square, kind] / total for kind in range(4)]
                assert odds.at(square) == pytest.approx(expected, abs=1e-6), (seed, square, history)


def test_the_textbooks_odds():
    knowledge = CaveKnowledge((4, 4))
    for square in [(1, 1), (1, 2), (2, 1)]:
        knowledge.visit(square, Percept(breeze=square != (1, 1)))
    odds = Odds(knowledge, Priors())
    assert [round(odds.at(square).pit, 2) for square in [(1, 3), (2, 2), (4, 4)]] == [
        0.31,
        0.86,
        0.2,
    ]


def test_every_proof_of_safety_is_sufficient_and_minimal():
    checked = 0
    for seed in range(15):
        for _, knowledge, _ in brute.wander(seed, [(4, 4)], False, 1 + seed % 2):
            for square in knowledge.frontier:
                for claim in (~pit(square), ~knowledge.live_wumpus(square), pit(square)):
                    if proof := knowledge.kb.why(claim):
                        texts = [str(told) for told in proof]
                        assert KnowledgeBase(*texts).entails(claim)
                        for n in range(len(texts)):
                            assert not KnowledgeBase(*texts[:n], *texts[n + 1 :]).entails(claim)
                        checked += 1
    assert checked > 200


def test_a_proof_in_words():
    knowledge = CaveKnowledge()
    knowledge.visit((1, 1), Percept())
    knowledge.visit((1, 2), Percept(stench=True))
    knowledge.visit((2, 1), Percept(breeze=True))
    words = "(2,2) is safe: no breeze at (1,2), no stench at (2,1)"
    assert why_safe(knowledge, (2, 2))[:2] == (words, [(1, 2), (2, 1)])


def test_percepts_that_no_cave_could_give_are_a_contradiction():
    knowledge = CaveKnowledge(wumpuses=0)
    with pytest.raises(Contradiction):
        knowledge.visit((1, 1), Percept(stench=True))
        knowledge.is_safe((2, 1))


@pytest.mark.parametrize(("scream", "verdicts"), [(False, [False, None]), (True, [True, False])])
def test_an_arrow_says_nothing_past_its_reach(scream, verdicts):
    knowledge = CaveKnowledge((5, 1))
    knowledge.visit((1, 1), Percept())
    knowledge.shot((1, 1), (1, 0), scream, reach=2)
    assert [knowledge.has_wumpus(square) for square in [(3, 1), (4, 1)]] == verdicts


def test_many_wumpuses_have_the_same_odds_by_tally_as_by_clauses(monkeypatch):
    compared = 0
    for seed in range(20):
        cave = Cave.random((6, 5), seed, pit_rate=0.03, wumpuses=4, arrows=3)
        game, agent = Game(cave), explorer_for(cave, "cautious", tell_size=seed % 2)
        while not game.outcome:
            action, knowledge = agent.act(game.percept), agent.knowledge
            if action in (Action.SHOOT, Action.CLIMB) or game.percept.scream:
                native = Odds(knowledge, Priors())
                with monkeypatch.context() as patch:
                    patch.setattr(odds_module, "count_by_total", lambda *_: None)
                    plain = Odds(knowledge, Priors())
                for square in [*knowledge.frontier, (6, 5)] * plain.exact:
                    assert native.at(square) == pytest.approx(plain.at(square)), (seed, square)
                    compared += 1
            game.step(action)
    assert compared > 150


def test_a_risk_that_is_estimated_has_an_error(monkeypatch):
    knowledge = CaveKnowledge((8, 8), wumpuses=0)
    for square in brute.board((8, 8)):
        if sum(square) % 2 == 0:
            knowledge.visit(square, Percept(breeze=True))
    exact = Odds(knowledge, Priors())
    monkeypatch.setattr(odds_module, "BUDGET", 1000)
    rough = Odds(knowledge, Priors())
    assert (exact.exact, exact.error((4, 5)), rough.exact) == (True, 0, False)
    misses = [abs(rough.at(s).risk - exact.at(s).risk) / rough.error(s) for s in knowledge.frontier]
    assert 0.1 < sorted(misses)[len(misses) // 2] < 2
