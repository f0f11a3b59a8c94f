import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, Symbol, any_of, iff, sentence
from tests.logic.truth_tables import random_sentence


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("~A & B | C => D <=> E", "(((~A & B) | C) => D) <=> E"),
        ("A => B => C", "A => (B => C)"),
        ("A | B xor C & D", "A | (B xor (C & D))"),
        ("¬A ∧ B ⇒ C ∨ D ⇔ E", "((~A & B) => (C | D)) <=> E"),
        ("\ufeff!A\u00a0&& P[1, 2] -> True\r\n", "(~A & P[1,2]) => true"),
    ],
)
def test_precedence_and_spellings(text, meaning):
    assert str(sentence(text)) == meaning


def test_a_printed_sentence_reads_back_the_same():
    for seed in range(300):
        parsed = sentence(random_sentence(random.Random(seed))[0])
        assert sentence(str(parsed)) == parsed


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", (1, 1), "found the end"),
        ("A & (B | C", (1, 11), "or '\\)' but found the end"),
        ("A &\n  & B", (2, 3), "expected a symbol"),
        ("A = B", (1, 3), "write <=>"),
        ("at_most(A)", (1, 9), "expected a number"),
        ("__import__('os')", (1, 11), "expected a connective"),
    ],
)
def test_a_mistake_gets_its_line_column_and_cause(text, place, cause):
    with pytest.raises(InputError, match=cause) as raised:
        sentence(text)
    assert (raised.value.line, raised.value.column) == place


@given(st.text("AB1v_{}- ~&|^=<>()[],¬\n\\$.₁𝑃") | st.text())
def test_only_our_own_error_comes_out(text):
    try:
        parsed = sentence(text)
    except InputError:
        return
    assert sentence(str(parsed)) == parsed


@pytest.mark.parametrize(
    "nest",
    [lambda n: "(" * n + "A" + ")" * n, lambda n: "~" * n + "A", lambda n: "A => " * n + "A"],
)
def test_nesting_works_up_to_its_limit_and_is_refused_past_it(nest):
    kb = KnowledgeBase(nest(200), "A")
    assert kb.why(nest(200)) is not None
    assert "A" in kb._repr_latex_()
    for depth in (201, 100_000):
        with pytest.raises(InputError, match="limit of 200"):
            sentence(nest(depth))


def test_length_is_limited_but_a_long_flat_sentence_is_fine():
    assert KnowledgeBase(" & ".join(f"X{n}" for n in range(5000))).entails("X4999")
    with pytest.raises(InputError, match="1,000,000 characters"):
        sentence("A" * 1_000_001)


def test_latex_has_subscripts_and_no_way_out_of_the_formula():
    assert sentence("~P12 | B[1,1]")._repr_latex_() == r"$\neg P_{12} \lor B_{1,1}$"
    assert Symbol(r"$\x{")._repr_latex_() == r"$\mathit{??x?}$"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("B1,1 <=> (P1,2 | P2,1)", "B1,1 <=> (P1,2 | P2,1)"),
        ("S_2,3 & P_{1, 2} & W₁,₃", "S_2,3 & P_1,2 & W1,3"),
        ("exactly(1,W1,2,W2,1)", "exactly(1, W1,2, W2,1)"),
        ("Ice <== Wet & Cold", "(Wet & Cold) => Ice"),
        ("A <- B <- C", "C => (B => A)"),
        ("A <== B <=> C", "(B => A) <=> C"),
        ("not Ice and not (A OR B) or NOT not C", "(~Ice & ~(A | B)) | ~~C"),
        ("A v B xor C implies D iff E", "((A | (B xor C)) => D) <=> E"),
        ("Implies(And(Wet, Cold, X), Not(Or(A, B)))", "(Wet & Cold & X) => ~(A | B)"),
        ("Biconditional(A, Xor(B, C)) & Equivalent(A, And(B))", "(A <=> (B xor C)) & (A <=> B)"),
        (r"\neg A \land [B \lor -C] \Rightarrow \bot", "(~A & (B | ~C)) => false"),
        (r"A /\ B \/ C --> D <==> E", "(((A & B) | C) => D) <=> E"),
        ("(A ⊃ B) ≡ (B ⇐ A)", "(A => B) <=> (A => B)"),
    ],
)
def test_sentences_as_courses_write_them(text, meaning):
    assert str(sentence(text)) == meaning
    assert sentence(meaning) == sentence(text)


def test_a_connectives_word_is_still_a_symbol_where_one_can_stand():
    kb = KnowledgeBase("not & (and | or) => v", "Implies", "at_most(1, A1,B)")
    assert kb.symbols == ["not", "and", "or", "v", "Implies", "A1", "B"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("TRUE => Ice", "true => Ice"),
        ("~FALSE", "~false"),
        ("not[Rain or Snow]", "~(Rain | Snow)"),
        ("NOT[A] and[B or C]", "~A & (B | C)"),
        ("𝑃 ⇒ 𝑄", "P => Q"),
        ("𝐑𝐚𝐢𝐧 ∧ ￢（Ｑ ∨ 𝑇𝑟𝑢𝑒） ∧ ﬁre", "Rain & ~(Q | true) & fire"),
        ("𝐵₁,₁ ⇔ P₁₂", "B1,1 <=> P12"),
        (r"Rain {\;{\Rightarrow}\;} Wet", "Rain => Wet"),
        (r"\left(\text{Fog} \lor \text{Rain}\right) \to \text{Slow}", "(Fog | Rain) => Slow"),
        (r"${Hail}{\;\;{\Leftrightarrow}\;\;}\lnot {Sun}$", "Hail <=> ~Sun"),
        (r"$$[ {Tea} {\:\;{\Rightarrow}\:\;}{False} ] \land X_{10}\ .$$", "(Tea => false) & X_10"),
        (r"\(\neg{(\alpha \vee \beta_1)} \wedge \text{not }x\)", "~(α | β_1) & ~x"),
        (
            r"\mathit{Pit}_{1,2} \oplus L_{x,y} \oplus \mathrm{No\_Pit}",
            "Pit_1,2 xor L[x,y] xor No_Pit",
        ),
        (r"A/\(B) /\!C", "A & B & ~C"),
    ],
)
def test_sentences_as_they_are_pasted(text, meaning):
    assert str(sentence(text)) == meaning
    assert sentence(meaning) == sentence(text)


def test_what_is_told_in_one_notation_can_be_asked_in_another():
    assert KnowledgeBase("𝑃 ⇒ 𝑄", "𝑃").ask("Q") is True
    assert KnowledgeBase("not[Rain or Snow]").ask("Rain") is False
    assert KnowledgeBase("TRUE => Ice").ask("Ice") is True


def test_pythons_own_caret_is_exclusive_or():
    assert Symbol("A") ^ Symbol("B") == sentence("A xor B")


@pytest.mark.parametrize(
    "text",
    [
        *["AvB", "~AvC", "P12vP21", "pvq", "PVQ", "x1vx2", "AandB", "AornotB", "notA", "notRain"],
        *["RainvSnow", "Pit12orPit21", "AΛB", "ØP", "PÚQ"],
    ],
)
def test_a_connective_that_is_glued_into_a_word_is_refused(text):
    with pytest.raises(InputError, match="put spaces around the connective"):
        sentence(text)


def test_words_that_only_contain_a_connective_are_symbols():
    words = "Cave HaveArrow DoorOpen HandEmpty DoorA PrevState TvOn Eve eve ivy DVD Note notes Nova"
    words += " NotRain v1 Rev2 port WORD Hand_A CliffEdge Øl"
    assert KnowledgeBase(*words.split()).symbols == words.split()


@pytest.mark.parametrize(
    ("told", "slip", "hint"),
    [
        ("Rain | Snow", "RainorSnow", "put spaces"),
        ("P_{1,2}", "P₁,₂", "seems to be P_1,2"),
        ("X1", "A & X_1", "seems to be X1"),
    ],
)
def test_a_slip_for_symbols_in_use_is_refused_and_harms_nothing(told, slip, hint):
    kb = KnowledgeBase(told)
    for use in kb.tell, kb.ask, kb.why:
        with pytest.raises(InputError, match=hint):
            use(slip)
    assert (kb.sentences, kb.entails(told)) == ([told], True)


# Each is the signs for not, and, or, xor, implies, is implied by and iff, and then true and false.
NOTATIONS = [
    "~ & | xor => <== <=> true false",
    "! && || ⊕ -> <- <-> True False",
    r"- /\ \/ ⊻ --> <-- <--> TRUE FALSE",
    "- & | ^ ==> <= <==> true false",
    "¬ ∧ ∨ ⊕ ⇒ ⇐ ⇔ ⊤ ⊥",
    "∼ ^ v xor ⊃ ← ≡ true false",
    "~ & v ⊕ → ← ↔ true false",
    "not and or xor implies <== iff true false",
    r"\neg \land \lor \oplus \to \gets \iff \top \bot",
    r"\lnot \wedge \vee \veebar {\;{\Rightarrow}\;} {\Leftarrow} {\;{\Leftrightarrow}\;}"
    " {True} {False}",
]
SPELLINGS = {
    "A": ["A", "𝐴", "{A}"],
    "Q": ["Q", "𝑄", r"\mathit{Q}"],
    "P12": ["P12", "P₁₂", "𝑃12"],
    "W1,3": ["W1,3", "𝑊₁,₃"],
    "L[2,1]": ["L[2,1]", "L[2, 1]"],
    "Rain": ["Rain", r"\text{Rain}", "𝑅𝑎𝑖𝑛"],
}


def written(rng, signs, names, depth):
    """The tokens of a random sentence, and its meaning."""
    if depth == 0 or rng.random() < 0.2:
        if rng.random() < 0.1:
            return rng.choice([([signs[7]], sentence(True)), ([signs[8]], sentence(False))])
        name = rng.choice(names)
        return [rng.choice(SPELLINGS[name])], Symbol(name)
    parts = []
    for _ in range(2):
        tokens, meaning = written(rng, signs, names, depth - 1)
        if len(tokens) > 2 or rng.random() < 0.1:
            opening, closing = rng.choice(["()", "[]", (r"\left(", r"\right)")])
            tokens = [opening, *tokens, closing]
        parts.append((tokens, meaning))
    (left, a), (right, b) = parts
    place = rng.randrange(7)
    if place == 0:
        return [signs[0], *left], ~a
    meanings = [a & b, a | b, a ^ b, a >> b, b >> a, iff(a, b)]
    if signs[place] == "^":
        meanings[place - 1] = a & b
    return [*left, signs[place], *right], meanings[place - 1]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_random_sentence_glued_or_spaced_is_read_with_its_meaning_or_refused(notation):
    rng, signs, read = random.Random(notation), notation.split(), 0
    for _ in range(250):
        tokens, meaning = written(rng, signs, list(SPELLINGS), depth=rng.randint(1, 3))
        gaps = rng.choice([[" "], [""], ["", " "]])
        text = "".join(token + rng.choice(gaps) for token in tokens)
        try:
            kb = KnowledgeBase(any_of(map(Symbol, SPELLINGS)) | sentence(True), text)
        except InputError:
            assert gaps != [" "] or "^" in tokens, text
            continue
        assert KnowledgeBase().entails(iff(kb.sentences[-1], meaning)), text
        read += 1
    assert read > 60


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("if Wet then Ice", "A => B"),
        ("A == B", "write <=>"),
        ("Wet ^ Cold => Ice", "write & for 'and', or xor"),
        ("Wet^Cold", "write & for 'and', or xor"),
        ("P² & Q", "as a subscript"),
        ("Lᵗ", "as a subscript"),
        (r"{Open}^{t+1}", "as a subscript"),
        ("KB |- A", "for 'proves'"),
        ("not-A", "write ~A"),
        ("A<--B", "if not"),
        ("Pit[A or B]", "one word"),
        ("And[A, B]", "one word"),
        (r"{A \lor B} \land C", "group with"),
        (r"$A \lor B$ and $C$", "around the whole"),
        (r"\neg~A", "is a space"),
        (r"\overline{A}", "write ~A"),
        (r"A_1 \lor \cdots \lor A_n", "every part"),
        (r"A \models B", "entails"),
        (r"A \landB", "not read"),
        ("A + B", r"write \|"),
        ("Pit(1,2)", r"Pit\[1,2\]"),
        ("P1, 2", "no space"),
        ("L1,1^0", "as a subscript"),
        ("KB |= A", "entails"),
        ("∀x P", "no quantifiers"),
        ("A, B", "one sentence at a time"),
        ("It rains", "one word"),
        ("A & 1", "true and false"),
        ("A => B <== C", "opposite ways"),
        ("A <== B => C", "opposite ways"),
        ("Equivalent(A, B, C)", "takes two"),
        ("Implies(A)", "takes two"),
        ("(A | B", "close every bracket"),
    ],
)
def test_what_is_refused_gets_a_hint(text, hint):
    with pytest.raises(InputError, match=hint):
        sentence(text)


def test_pythons_own_connectives_are_refused():
    with pytest.raises(TypeError, match="use ~ &"):
        sentence("A") and sentence("B")
