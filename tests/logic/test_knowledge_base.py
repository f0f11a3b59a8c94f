import copy
import pickle
import random
import sys
from itertools import combinations

import psutil
import pytest
import sympy
from sympy.logic import boolalg

from kb_agent.files import InputError
from kb_agent.logic import Contradiction, KnowledgeBase, Symbol, at_most, iff, schema, sentence
from tests.logic.truth_tables import ALL, MODELS, random_sentence, verdict


def assert_sufficient_and_minimal(proof, tables, goal):
    assert ALL.intersection(*(tables[told] for told in proof)) <= goal
    for fewer in combinations(proof, len(proof) - 1) if proof else ():
        assert not ALL.intersection(*(tables[told] for told in fewer)) <= goal


@pytest.mark.parametrize("batch", range(4))
def test_answers_and_proofs_agree_with_truth_tables(batch):
    proofs = clashes = 0
    for seed in range(100 * batch, 100 * batch + 100):
        rng, kb, tables, rows = random.Random(seed), KnowledgeBase(), {}, ALL
        for _ in range(6):
            text, tables[text] = random_sentence(rng)
            kb.tell(text)
            rows &= tables[text]
            if not rows:
                with pytest.raises(Contradiction) as raised:
                    kb.entails("S")
                assert not kb.is_consistent()
                assert_sufficient_and_minimal(raised.value.sentences, tables, frozenset())
                clashes += 1
                break
            queries = [random_sentence(rng, rng.randint(0, 2)) for _ in range(4)]
            assert kb.ask_all(q for q, _ in queries) == [verdict(rows, t) for _, t in queries]
            for query, table in queries:
                assert kb.ask(query) is verdict(rows, table), seed
                assert kb.entails(query) is (rows <= table)
                if (proof := kb.why(query)) is None:
                    assert not rows <= table
                else:
                    assert_sufficient_and_minimal(proof, tables, table)
                    proofs += len(proof) > 1
            model = kb.model()
            assert all(row in rows for row in ALL if model.items() <= MODELS[row].items())
    assert min(proofs, clashes) > 20


def test_the_textbooks_example():
    kb = KnowledgeBase("B11 <=> (P12 | P21)", "B21 <=> (P11 | P22 | P31)", "~B11", "B21")
    assert (kb.ask("~P12"), kb.ask("P12"), kb.ask("P22")) == (True, False, None)
    assert kb.why("~P12") == ["B11 <=> (P12 | P21)", "~B11"]
    assert kb.why("P22 | ~P22") == []
    assert r"\Leftrightarrow" in kb.why("~P12")._repr_latex_()


def test_sympy_booleans_mean_what_sympy_says():
    symbols = a, b, c = sympy.symbols("S E I")
    kinds = [boolalg.Equivalent, boolalg.Xor, boolalg.ITE, boolalg.Nand, boolalg.Nor, boolalg.Xnor]
    for told in [*(kind(a, b, ~c) for kind in kinds), boolalg.Exclusive(a, b, c), (a >> b) & c]:
        kb = KnowledgeBase(told)
        for row in range(8):
            values = {symbol: bool(row >> n & 1) for n, symbol in enumerate(symbols)}
            world = " & ".join(
                f"{'' if value else '~'}{symbol}" for symbol, value in values.items()
            )
            assert (kb.ask(world) is not False) == bool(told.subs(values)), (told, values)
    assert KnowledgeBase(a >> b, a, c).why("E") == [a >> b, a]
    with pytest.raises(InputError, match="not a sentence of propositional logic"):
        KnowledgeBase(a > 1)


@pytest.mark.parametrize("question", ["entails", "ask", "why", "probability", "ask_all"])
def test_a_contradiction_answers_no_question_until_one_side_is_retracted(question):
    kb = KnowledgeBase("A => B", "C", "A", "~B")
    with pytest.raises(Contradiction, match="A => B; A; ~B"):
        getattr(kb, question)(["Z"] if question == "ask_all" else "Z")
    kb.retract("¬B")
    assert kb.model() == {"A": True, "B": True, "C": True}


@pytest.mark.parametrize("bound", range(4))
def test_a_growing_quota_means_the_same_as_a_fixed_count(bound):
    rng, names = random.Random(bound), [f"X{n}" for n in range(6)]
    kb = KnowledgeBase()
    quota = kb.quota(bound, note="few")
    for size, name in enumerate(names, 1):
        quota.include(name)
        for _ in range(20):
            chosen = rng.sample(names[:size], rng.randint(1, size))
            proof = kb.why(f"~({' & '.join(chosen)})")
            assert (proof and proof.notes) == (["few"] if len(chosen) > bound else None)
    assert quota.plain() == at_most(bound, names)


def test_a_schema_means_the_same_as_the_sentence_it_stands_for():
    def shape(a, b, c):
        return iff(a ^ Symbol("N"), b & ~c)

    rng = random.Random(0)
    for _ in range(20):
        symbols = [Symbol(rng.choice("SEIN")) for _ in range(3)]
        fast, plain = schema(shape)(*symbols), shape(*symbols)
        assert KnowledgeBase(fast).entails(plain)
        assert KnowledgeBase(plain).entails(fast)


def test_a_long_chain_has_a_proof_and_a_copy_is_independent():
    chain = [f"A{n} => A{n + 1}" for n in range(300)]
    kb = KnowledgeBase("A0", "Other", *chain)
    assert kb.why("A300") == ["A0", *chain]
    twin = copy.deepcopy(kb)
    twin.tell("Z")
    assert (twin.ask("Z & A300"), kb.ask("Z")) == (True, None)


def test_shared_parts_do_not_blow_up():
    tower = sentence("A | B")
    for level in range(60):
        tower = (tower >> Symbol(f"X{level}")) >> tower
    assert KnowledgeBase(tower).entails("A | B")


def test_a_base_that_was_told_a_schema_can_be_pickled():
    kb = KnowledgeBase(schema(lambda a, b: a >> b)(Symbol("A"), Symbol("B")), "A")
    quota = kb.quota(1)
    quota.include("B")
    twin, twins_quota = pickle.loads(pickle.dumps((kb, quota)))
    twins_quota.include("C")
    assert twin.why("B") == kb.why("B")
    assert (twin.ask("C"), kb.ask("C")) == (False, None)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_and_its_original_each_have_their_own_quota(duplicate):
    kb = KnowledgeBase("A")
    quota = kb.quota(1)
    quota.include("A")
    twin = duplicate(kb)
    quota.include("B")
    twin.tell("B & (D | E & F)")
    twin.sentences[1].include("C")
    assert [kb.ask(name) for name in "BCD"] == [False, None, None]
    assert [twin.ask(name) for name in "BCD"] == [True, False, None]
    assert str(twin.why("~C")) == "['A', at_most(1, A, C)]"
    twin.retract("A")
    assert twin.is_consistent()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports and limits this figure")
def test_hundreds_of_knowledge_bases_reserve_less_than_a_grader_allows():
    before = psutil.Process().memory_info().data
    kept = [KnowledgeBase("A | B", "~A") for _ in range(500)]
    assert all(kb.entails("B") for kb in kept)
    assert psutil.Process().memory_info().data - before < 256 * 2**20
