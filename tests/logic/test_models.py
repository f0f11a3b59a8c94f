import math
import random

import pytest

from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, Symbol, at_least, at_most, exactly, satplan
from kb_agent.logic.counting import unweighted
from tests.logic.truth_tables import ALL, MODELS, NAMES, random_sentence


def test_models_their_number_and_their_table_agree_with_brute_force():
    for seed in range(200):
        rng = random.Random(seed)
        told = [random_sentence(rng) for _ in range(rng.randint(0, 3))]
        kb, names = KnowledgeBase(*(text for text, _ in told)), rng.sample(NAMES, rng.randint(0, 5))
        rows = ALL.intersection(*(table for _, table in told))
        expected = sorted({tuple(MODELS[row][name] for name in names) for row in rows})
        assert sorted(tuple(model.values()) for model in kb.each_model(names)) == expected
        assert kb.count_models(names) == len(expected)
        assert kb.count_models() * 2 ** (len(NAMES) - len(kb.symbols)) == len(rows)
        table = kb.truth_table(symbols=names)
        assert [tuple(row[: len(names)]) for row in table.rows if row[table.kb]] == expected
        query, holds = random_sentence(rng)
        table = kb.truth_table(query, symbols=NAMES)
        assert [row[-2:] for row in table.rows] == [[n in rows, n in holds] for n in sorted(ALL)]


def test_the_textbooks_table_has_three_models():
    kb = KnowledgeBase("~P11", "B11 <=> P12 | P21", "B21 <=> P11 | P22 | P31", "~B11", "B21")
    table = kb.truth_table("~P12")
    assert (len(table.rows), kb.count_models(), repr(table).count("a model")) == (128, 3, 3)
    assert table._repr_html_().count("font-weight") == 3


def test_huge_counts_are_exact():
    names = [f"X{n}" for n in range(25)]
    assert KnowledgeBase(at_most(3, names)).count_models() == sum(
        math.comb(25, k) for k in range(4)
    )
    assert KnowledgeBase(*(f"A{n} | B{n}" for n in range(100))).count_models() == 3**100
    assert KnowledgeBase(*(f"A{n} => A{n + 1}" for n in range(80))).count_models() == 82


@pytest.mark.parametrize("size", [16, 200])
def test_a_wide_count_or_xor_is_counted_without_going_through_its_models(size):
    names, half = [f"X{n}" for n in range(size)], size // 2
    xor, ways = " xor ".join(names), math.comb(size, half)

    def count(*told):
        return KnowledgeBase(*told).count_models(time_limit=20)

    assert count(exactly(half, names)) == ways
    assert count(at_least(half + 1, names)) == (2**size - ways) // 2
    assert count(xor) == count(f"~({xor})") == 2 ** (size - 1)
    assert count(exactly(half, names), "X0 => X1") == ways - math.comb(size - 2, half - 1)
    assert count(Symbol("On") >> exactly(half, names)) == 2**size + ways
    assert count(exactly(half, names) & exactly(half, [f"Y{n}" for n in names])) == ways**2


def test_two_counts_of_the_same_symbols_and_a_count_of_only_some_symbols():
    names = [f"X{n}" for n in range(24)]
    kb = KnowledgeBase(at_least(8, names), at_most(12, names))
    assert kb.count_models(time_limit=20) == sum(math.comb(24, k) for k in range(8, 13))
    assert kb.count_models(names[:23], 20) == sum(math.comb(23, k) for k in range(7, 13))


@pytest.mark.parametrize("trial", [0, 10**6])
def test_wide_sentences_among_others_agree_with_listing_the_models(monkeypatch, trial):
    monkeypatch.setattr(unweighted, "TRIAL", trial)
    monkeypatch.setattr(unweighted, "TRIAL_PER_CLAUSE", 0)
    rng, names = random.Random(trial), [f"X{n}" for n in range(7)]
    operands = [*names, *names, "~X0", "~X3", "(X1 & X2)", "(X4 | ~X5)", "true", "false"]

    def wide():
        parts = rng.choices(operands, k=rng.randint(3, 7))
        count = f"{rng.choice(['at_most', 'at_least', 'exactly'])}({rng.randint(0, 5)}, "
        return rng.choice([f"({' xor '.join(parts)})", count + ", ".join(parts) + ")"])

    for _ in range(120):
        shapes = rng.choices(["{0}", "~{0}", "X6 => {0}", "{0} | {1}", "X1 | ~X2"], k=2)
        kb = KnowledgeBase(*(shape.format(wide(), wide()) for shape in shapes))
        for symbols in None, rng.sample(names, 4):
            assert kb.count_models(symbols) == len(list(kb.each_model(symbols))), kb.sentences


def test_what_cannot_be_tabled_is_refused():
    kb = KnowledgeBase(*(f"X{n}" for n in range(11)))
    with pytest.raises(InputError, match="limit of 10 symbols"):
        kb.truth_table()
    with pytest.raises(InputError, match="only a symbol"):
        kb.count_models(["X1 | X2"])
    with pytest.raises(TypeError, match="a list of symbols"):
        kb.each_model("X1")


def test_satplan_gives_no_plan_when_none_is_needed_or_possible():
    def plan(init, t_max=4):
        def transition(t):  # one coin, to be spent once
            return f"(Buy[{t}] => Coin[{t}]) & ~Coin[{t + 1}] & (Fed[{t + 1}] <=> Buy[{t}])"

        return satplan(init, transition, "Fed[{}]".format, lambda t: {"buy": f"Buy[{t}]"}, t_max)

    assert plan("Fed[0]") == []
    assert plan("~Fed[0] & Coin[0]") == ["buy"]
    assert plan("~Fed[0] & Coin[0]", t_max=0) is None
    assert plan("~Fed[0] & ~Coin[0]") is None
