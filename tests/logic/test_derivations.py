import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import sympy

from kb_agent.logic import (
    Contradiction,
    DerivationTooLong,
    KnowledgeBase,
    Symbol,
    any_of,
    at_least,
    at_most,
    draw_refutation,
)
from kb_agent.logic.solving import Solver
from kb_agent.wumpus import Cave, CaveKnowledge, Percept, explorer_for, play
from kb_agent.wumpus.axioms import pit, wumpus
from tests.logic.proof_checker import check
from tests.logic.truth_tables import ALL, MODELS, pigeons, random_sentence


def checked(kb, query, **options):
    derivation = kb.derive(query, **options)
    check(derivation, kb.sentences, query)
    return derivation


def test_random_bases_give_a_sound_derivation_or_a_true_countermodel():
    proofs = countermodels = 0
    for seed in range(400):
        rng = random.Random(seed)
        told = [random_sentence(rng) for _ in range(rng.randint(2, 5))]
        if not (rows := ALL.intersection(*(table for _, table in told))):
            continue
        kb = KnowledgeBase(*(text for text, _ in told))
        queries = [random_sentence(rng) for _ in range(30)]
        follow = [(text, table) for text, table in queries if rows <= table != ALL]
        for query, table in queries[:1] + follow[:3]:
            if rows <= table:
                derivation = checked(kb, query)
                assert not derivation.helpers and kb.countermodel(query) is None
                proofs += derivation.resolutions > 1
            else:
                model = kb.countermodel(query)
                matching = {row for row in ALL if model.items() <= MODELS[row].items()}
                assert kb.derive(query) is None and matching and matching <= rows - table
                countermodels += 1
    assert min(proofs, countermodels) > 100


def test_proofs_that_need_search_are_sound():
    longest = 0
    for seed in range(12):
        rng, kb = random.Random(seed), KnowledgeBase()
        for _ in range(110):
            clause = [rng.choice(["", "~"]) + f"X{n}" for n in rng.sample(range(20), 3)]
            kb.tell(any_of([*clause, "Q"]))
        if kb.entails("Q"):
            longest = max(longest, checked(kb, "Q").resolutions)
    assert 40 < longest < 200


@pytest.mark.parametrize("games", [12, pytest.param(200, marks=pytest.mark.slow)])
def test_every_proof_in_a_game_has_a_sound_derivation(games):
    proofs = 0
    for seed in range(games):
        count = 1 + seed % 3 // 2
        cave = Cave.random((4 + seed % 2, 4), seed, pit_rate=0.1, wumpuses=count, arrows=count)
        explorer = explorer_for(cave, "cautious", tell_size=seed % 4 == 0)
        knowledge, seen = explorer.knowledge, set()

        class Checked:
            def act(self, percept, explorer=explorer, knowledge=knowledge, seen=seen):
                action = explorer.act(percept)
                for square in [*knowledge.visited, *knowledge.frontier]:
                    for symbol in (pit(square), wumpus(square), knowledge.live_wumpus(square)):
                        if symbol not in seen and (answer := knowledge.kb.ask(symbol)) is not None:
                            seen.add(symbol)
                            assert not checked(knowledge.kb, symbol if answer else ~symbol).helpers
                return action

        play(cave, Checked(), record=False)
        proofs += len(seen)
    assert proofs > 12 * games


def test_the_textbooks_wumpus_is_found_in_a_few_steps():
    knowledge = CaveKnowledge((4, 4))
    knowledge.visit((1, 1), Percept())
    knowledge.visit((2, 1), Percept(breeze=True))
    knowledge.visit((1, 2), Percept(stench=True))
    assert checked(knowledge.kb, wumpus((1, 3))).resolutions <= 8


def test_the_checker_refuses_a_false_step():
    told = ["A => B", "A"]
    good = KnowledgeBase(*told).derive("B")
    for place, step in enumerate(good.steps[:-1]):
        steps = [*good.steps]
        steps[place] = step._replace(clause=frozenset({"~C"}))
        with pytest.raises((AssertionError, ValueError)):
            check(replace(good, steps=steps), told, "B")
    with pytest.raises(AssertionError):
        check(good, told, "~B")


def test_a_count_appears_as_clauses_over_the_users_symbols():
    kb = KnowledgeBase(at_most(1, [f"W{n}" for n in range(500)]), "W7")
    assert {"~W7", "~W400"} in [step.clause for step in checked(kb, "~W400").steps]


def test_helper_symbols_come_only_when_needed_and_are_defined_in_words():
    pairs = [f"A{n} & B{n}" for n in range(8)]
    kb = KnowledgeBase(any_of(pairs), *(f"{pair} => H1" for pair in pairs))
    derivation = checked(kb, "H1")
    assert derivation.resolutions < 100 and "H1" not in derivation.helpers
    assert "H2 says that all of these are true: A0, B0" in repr(derivation)
    names = [f"X{n}" for n in range(10)]
    derivation = checked(KnowledgeBase(at_least(5, names)), at_least(4, names))
    assert "at least 4 of these are true: X0, X1, X2, X3, X4" in derivation.helpers.values()


def test_past_its_budget_it_says_so_and_gives_why():
    kb = KnowledgeBase(*(Symbol("Fit") >> rule for rule in pigeons(4)))
    assert checked(kb, "~Fit").resolutions > 60
    with pytest.raises(DerivationTooLong, match=r"budget of 60 .* Fit => ") as raised:
        kb.derive("~Fit", budget=60)
    assert raised.value.why == kb.why("~Fit")


def test_a_long_chain_takes_one_step_a_link():
    kb = KnowledgeBase("A0", *(f"A{n} => A{n + 1}" for n in range(300)))
    assert checked(kb, "A300").resolutions == 301


def test_corner_cases():
    a, b = sympy.symbols("A B")
    kb = KnowledgeBase()
    kb.tell(a >> b, note="rule")
    assert [step.note for step in checked(kb, ~a | b).steps if step.source is not None] == ["rule"]
    assert len(checked(kb, True).steps) == 1
    assert checked(kb, "C | ~C").premises == []
    with pytest.raises(Contradiction):
        KnowledgeBase("A", "~A").derive("B")


def test_a_proof_draws_itself_and_names_stay_text():
    odd = Symbol("<script>")
    page = KnowledgeBase(odd >> Symbol("B"), odd).derive("B")._repr_html_()
    assert "<script>" not in page
    assert len(ElementTree.fromstring(f"<p>{page}</p>").findall(".//*[@data-node]")) == 5
    assert "¬A" in draw_refutation([({"A"}, ()), ({"~A"}, ()), (set(), (0, 1))]).svg
    with pytest.raises(ValueError, match="not earlier places"):
        draw_refutation([({"A"}, (0, 1))])


def chain(size, rng):
    """Rules from A0 to A{size + 1}, with short cuts and side branches, in no order."""
    told = ["A0", "A1", *(f"A{n} & A{n + 1} => A{n + 2}" for n in range(size))]
    told += [f"A{n} & A{n + 2} => A{n + 3}" for n in rng.sample(range(size), size // 8)]
    told += [f"A{n} <=> (A{n + 1} xor B{n})" for n in rng.sample(range(size), size // 8)]
    told += [f"~B{n}" for n in rng.sample(range(size), size // 2)]
    return rng.sample(told, len(told))


def test_a_long_proof_has_no_sentence_to_spare():
    for seed in range(4):
        kb = KnowledgeBase(*chain(45, random.Random(seed)))
        proof = kb.why("A46")
        assert len(proof) > 30 and KnowledgeBase(*proof).entails("A46")
        for place in range(len(proof)):
            assert not KnowledgeBase(*proof[:place], *proof[place + 1 :]).entails("A46")
        checked(kb, "A46")


@pytest.mark.parametrize("question", ["why", "derive"])
def test_a_chain_does_not_ask_the_solver_about_all_its_rules_once_for_each(monkeypatch, question):
    solve, work = Solver.solve, []

    def counting(solver, assumed=(), deadline=None):
        work.append(solver._minisat.nof_vars())
        return solve(solver, assumed, deadline)

    monkeypatch.setattr(Solver, "solve", counting)
    totals = []
    for size in 40, 400:
        kb = KnowledgeBase("A0", "A1", *(f"A{n} & A{n + 1} => A{n + 2}" for n in range(size)))
        work.clear()
        assert getattr(kb, question)(f"A{size + 1}")
        totals.append(sum(work))
    assert totals[1] < 30 * totals[0]
