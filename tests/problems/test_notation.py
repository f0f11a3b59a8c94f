"""Answers as people write them, to problems that were worked by hand."""

import pytest

from kb_agent.problems import restore

DATA = {
    "traversal": {"order": "post-order", "nodes": list("RABCD"), "parents": [None, 0, 0, 1, 1]},
    "tick": {
        "nodes": ["Selector", "Sequence with memory", "A", "B", "Inverter", "C"],
        "parents": [None, 0, 1, 1, 0, 4],
        "returns": {"A": ["success", "failure"], "B": ["running", "failure"], "C": ["success"] * 2},
    },
    "translate": {
        "subject": "the cave",
        "statements": [
            ["only if", ["is", ["dark"]], ["neither", ["cold", "wet"]]],
            ["unless", ["is", ["cold"]], ["is", ["dark"]]],
        ],
    },
    "entails": {"told": ["P => Q", "Q => R"], "queries": ["P => R", "R => P"]},
    "cnf": {"sentence": "(A | B) => C"},
    "dpll": {"clauses": [["~P", "Q"], ["~P", "~Q"], ["P", "R"]]},
    "safe-squares": {  # the book's Figure 7.4
        "size": [4, 4],
        "visited": [[1, 1, False, False], [2, 1, True, False], [1, 2, False, True]],
        "asked": [[1, 3], [2, 2], [3, 1]],
    },
    "threats": {
        "steps": ["A", "B", "C"],
        "links": [["A", "key", "B"], ["Start", "map", "C"], ["B", "oil", "Finish"]],
        "deletes": [["B", "key"], ["C", "key"]],
    },
    "odds": {  # the book's Figure 12.5
        "size": [4, 4],
        "visited": [[1, 1, False], [1, 2, True], [2, 1, True]],
        "prior": 0.2,
        "asked": [1, 3],
    },
    "chaining": {
        "facts": ["A"],
        "clauses": [[["A", "B"], "G"], [["A"], "B"], [["A", "X"], "G"], [["X"], "A"]],
        "goal": "G",
    },
    "resolution": {"clauses": [["P", "Q"], ["~P", "Q"], ["P", "~Q", "R"], ["~P", "~Q"], ["~R"]]},
    "places": {
        "size": [3, 2],
        "pits": [[3, 2]],
        "wumpuses": [],
        "facing": None,
        "actions": ["forward"],
        "percepts": [[], ["breeze"]],
    },
}
PROOF = "\n3, 5: P | ~Q\n4, 7: ~Q\n6, 8: (empty)"
RIGHT = {
    "traversal": [
        "C D A B R",
        "cdabr",
        "[C, D, A, B, R]",
        "C -> D -> A -> B -> R.",
        "Post-order: C, D, A, B and R",
        "1. C\n2. D\n3. A\n4. B\n5. R",
        "```\nC D A B R\n```",
        "**C D A B R**  # children first",
        "\ufeffC\u00a0D A B R\r\n",
    ],
    "tick": [
        "1: A B -> running\n2: B C -> failure",
        "Tick 2: B, C; Failure\nTick 1: A, B; Running",
        "ab R\nbc F",
        "1) A then B, root returns RUNNING\n2) B and C => fails",
        "1: [A, B] Status.RUNNING\n2: [B, C] Status.FAILURE",
    ],
    "translate": [
        "1: D => (~C & ~W)\n2: ~D => C",
        "D → ¬(C ∨ W)\nC v D",
        "1. dark implies not (cold or wet)\n2. CvD",
        "(1) d -> !c ^ !w\n(2) c || d",
        r"- $D \Rightarrow \neg C \land \neg W$" + "\n- `C | D`",
    ],
    "entails": [
        "1: yes\n2: no, ~P Q R",
        "Follows\nDoes not follow: P = false, Q = true, R = true",
        "1. Yes, by modus ponens twice\n2. No. Countermodel: {P: 0, Q: 1, R: 1}",
        "1 y\n2 n ¬P R",
        "1: entailed\n2: not entailed (P=F, Q=F, R=T)",
        "1: True\n2: False, {'P': False, 'Q': True, 'R': True}",
        "1: yes\n2: no - when P is false and R is true",
        "1: yes\n2: no ~P Q R",
        "1: yes\n2: no, not P, Q, R",
    ],
    "cnf": [
        "~(A | B) | C\n(~A & ~B) | C\n(~A | C) & (~B | C)",
        "(C v ¬A) ∧ (C v ¬B)",
        "(A | B) => C\n≡ ~(A | B) | C (by elimination)\n= (~A|C)&(~B|C)  [distribute]",
        "1. (not a or c) and (not b or c) and (a or not a)",
    ],
    "dpll": [
        "guess P\nunit Q\nbacktrack ~P\nunit R\nsatisfiable",
        "Guess P = true\nUnit Q = false (2)\nconflict\nbacktrack\nunit R by clause 3\nSAT",
        "guess P; unit Q; dead end, try ~P; unit R; satisfiable: ~P R",
        "1. decide p\n2. conflict\n3. backtrack to P\n4. propagate r\n5. Satisfiable.",
        "guess P\nunit Q\nbacktrack\nguess not P\nunit: R\nsatisfiable",
        "guess P\nunit Q\nbacktrack\nunit ~P\nunit R\nsatisfiable",
    ],
    "safe-squares": [
        "(1,3) wumpus\n(2,2) safe\n(3,1) pit",
        "[3, 1]: Pit; [2, 2]: OK; [1, 3]: W",
        "- 1,3 has the Wumpus\n- 2,2 is safe\n- 3,1 is a pit",
        "1. (1,3) - wumpus\n2. (2,2) -> safe\n3. (3,1) = pit",
        "| (1,3) | wumpus |\n| (2,2) | safe |\n| (3,1) | pit |",
    ],
    "threats": [
        "C threatens key: C < A or B < C",
        "c, key: demotion or promotion",
        "Step C threatens the link A -key-> B: C before A, C after B",
        "C threatens A -> B: both",
        "1. C threatens key: C<A\n2. C threatens key: B<C",
        "C threatens key: demote (C < A) or promote (B < C)",
    ],
    "odds": ["0.31", "31 %", "9/29", ".3103", "0,31", "P(1,3) = 0.072/0.232 ≈ 0.31", "About 0.31."],
    "chaining": [
        "B by 2\nG by 1",
        "b, g",
        "A => B\nA & B => G",
        "1: B\n2: G",
        "1. B (rule 2)\n2. G (rule 1)",
        "A\nB from A by rule 2\nG from A and B by rule 1",
        "Rule 2: B; Rule 1: G",
        "B by 2, G by 1",
    ],
    "resolution": [
        "1, 2: Q" + PROOF,
        "2,1: Q | Q" + PROOF,
        "6. 1 + 2 => q\n7. 3 + 5 => ¬Q ∨ P\n8. 4 + 7 => not Q\n9. 6 + 8 => □",
        "Q from 1 and 2\nP v ~Q (3, 5)\n8. ~Q [4,7]\n{} by 6, 8",
        "Resolve 1 and 2 on P: {Q}\n3 5 {P, -Q}\n(4,7): !Q\n6, 8: empty clause",
        "1, 2: Q\n3, 5: P or ~Q\n4, 7: ~Q\n6, 8: []\n",
        "1, 2: Q" + PROOF.removesuffix(" (empty)"),
    ],
    "places": [
        "(2,2) east\n(2,2) north\n(3,1) east",
        "(2,2) N or E, (3,1) E",
        "((2, 2), 'east'), ((2, 2), 'north'), ((3, 1), 'east')",
        "1. [2,2] facing east\n2. [2,2] ↑\n3. [3,1] right",
    ],
}
WRONG = [
    ("traversal", "R A C D B", 0, "pre-order", "Node 1 should be C"),
    ("traversal", "R A B D C", 0, None, "would fit pre-order"),
    ("traversal", "C D A B R R", 5 / 6, None, "each node comes once"),
    ("tick", "A B -> running\nA C -> failure", 1 / 2, "forgot memory", "Sequence 2 has memory"),
    ("tick", "A B -> running\nB C -> success", 3 / 4, "ignored Inverter", "3 returns failure"),
    ("translate", "(C | W) | D\nC | D", 1 / 2, "converse", "not cold, not dark and not wet"),
    ("translate", "~D | ~C | ~W\nC | D", 1 / 2, "neither", "English is false"),
    ("translate", "D => ~(C | W)\nC | ~D", 1 / 2, "unless as if", "Statement 2"),
    ("entails", "yes\nyes", 1 / 3, "possible is entailed", "P is false"),
    ("entails", "yes\nno, P ~Q R", 1 / 2, "not a model", "P ⇒ Q is false"),
    ("entails", "yes\nno, ~P ~Q", 1 / 2, "query is true", "R is false"),
    ("entails", "yes\nno", 1 / 2, None, "give a countermodel"),
    ("cnf", "~(A | B) | C\n~A | ~B | C", 1 / 3, "kept connective", "Line 2 changes"),
    ("cnf", "(~A & ~B) | C\n\n~A & (~B | C)", 2 / 3, "moved brackets", "Line 3 changes"),
    ("cnf", "A\n(~A | C) & (~B | C)", 0, None, "Line 1 changes"),
    ("cnf", "(A | B) => C", 0, None, "Replace α ⇒ β"),
    ("dpll", "guess P\nguess R", 1 / 5, "missed unit", "clause 1 (¬P ∨ Q) has only Q left"),
    ("dpll", "guess P\nunit Q\nguess R", 2 / 5, "missed conflict", "clause 2 (¬P ∨ ¬Q) is"),
    ("dpll", "guess P\nunit Q\nunsat", 2 / 5, "gave up early", "guess P has not been reversed"),
    ("dpll", "satisfiable", 0, "stopped early", "clause 1"),
    (
        "safe-squares",
        "(1,3) wumpus (2,2) ? (3,1) pit",
        5 / 9,
        "ignored calm",
        "(1,2) has no breeze",
    ),
    ("safe-squares", "(1,3) wumpus (2,2) safe", 2 / 3, None, "no answer for (3,1)"),
    ("safe-squares", "(3,1) safe", 0, None, "a pit in (3,1) fits every percept"),
    ("threats", "C threatens key: B < C", 1 / 2, "one fix", "Demotion, C before A, is allowed"),
    ("threats", "C key both\nB key none", 1 / 2, "own link", "B is no threat"),
    ("threats", "none", 0, "only forced", "Start, A, C, B, Finish"),
    ("odds", "3/5", 0, "counted worlds", "0.128"),
    ("odds", "0.072", 0, "not normalized", "0.232"),
    ("odds", "0.04 / 0.232 = 0.17", 1 / 3, None, "0.072 / 0.232"),
    ("chaining", "G\nB", 0, "too early", "needs B"),
    ("chaining", "B\nG by 3", 1 / 2, "one premise", "needs X"),
    ("chaining", "A => B\nX & A => G", 1 / 2, "one premise", "needs X"),
    ("chaining", "X\nG by 3", 0, "affirmed consequent", "no rule concludes X"),
    ("resolution", "1, 4: (empty)", 0, "two at once", "Line 1"),
    ("resolution", "1, 2: Q\n3, 5: P", 1 / 4, "lost literal", "give P ∨ ¬Q, not P"),
    ("resolution", "1, 2: Q\n6, 9: (empty)", 1 / 4, None, "only clauses 1 to 6"),
    ("resolution", "1, 4: Q | ~Q\n1, 4: P | ~P", 0, None, "not reached"),
    ("resolution", "1, 2: Q" + PROOF.replace("(empty)", "Q"), 3 / 4, "kept pivot", "Line 4"),
    ("places", "(2,2) east (3,1) east", 2 / 3, None, "(2,1) north → (2,2) north"),
    ("places", "(2,2) east north (3,1) east (2,1) east", 3 / 4, None, "sensed nothing"),
]
UNREADABLE = [
    ("traversal", "C D\nA Z", "line 2", "'Z' is none of"),
    ("tick", "1: A B", "line 1", "end with success"),
    ("tick", "1: A B running\n1: B C failure", "line 2", "has an answer already"),
    ("translate", "D => (C\nC", "line 1", "bracket"),
    ("translate", "D\nC\nW", "line 3", "from 1 to 2"),
    ("entails", "yes\nno, P ~P", "line 2", "only one value"),
    ("entails", "yes or no", "line 1", "write yes"),
    ("cnf", "~(A | B) | D", "line 1", "'D' is none of"),
    ("dpll", "guess P\nQ", "line 2", "write unit"),
    ("safe-squares", "(2,2) not safe", "line 1", "write a square"),
    ("safe-squares", "(2,2) safe or pit", "line 1", "write a square"),
    ("safe-squares", "(2,2) safe\n(2,2) pit", "line 2", "has an answer already"),
    ("safe-squares", "(2,3) safe", "line 1", "the squares asked"),
    ("threats", "C threatens", "line 1", "name a step"),
    ("odds", "31", "line 1", "from 0 to 1"),
    ("odds", "0.31 or 0.86", "line 1", "end with the probability"),
    ("odds", "1/0", "line 1", "from 0 to 1"),
    ("chaining", "B by 9", "line 1", "from 1 to 4"),
    ("resolution", "1, 2: Q\n9. 3, 5: P | ~Q", "line 2", "is clause 7"),
    ("resolution", "3, 5: P & ~Q", "line 1", "one clause"),
    ("places", "(2,2)", "line 1", "north, south"),
    ("places", "(2,3) east", "line 1", "to (3,2)"),
]


def made(kind):
    return restore(kind, 1, DATA[kind])


@pytest.mark.parametrize("kind", RIGHT)
def test_other_ways_to_write_the_right_answer_earn_full_marks(kind):
    marks = {answer: made(kind).mark(answer) for answer in RIGHT[kind]}
    assert {answer: mark.message for answer, mark in marks.items() if mark.score < 1} == {}


@pytest.mark.parametrize(("kind", "answer", "score", "slip", "words"), WRONG)
def test_a_wrong_answer_gets_its_part_marks_and_its_reason(kind, answer, score, slip, words):
    mark = made(kind).mark(answer)
    assert (mark.score, mark.slip) == (pytest.approx(score), slip)
    assert words in mark.message
    assert made(kind).unreadable(answer) is None


@pytest.mark.parametrize(("kind", "answer", "line", "hint"), UNREADABLE)
def test_what_cannot_be_read_gets_its_line_and_a_hint(kind, answer, line, hint):
    why = made(kind).unreadable(answer)
    assert why.startswith(line) and hint in why
    assert made(kind).mark(answer) == (0, why, None, None, False)


def test_a_hint_starts_from_the_students_own_steps():
    assert "clause 8 on Q" in made("resolution").hint("1, 2: Q\n3, 5: P | ~Q\n4, 7: ~Q")
    assert "clause 3 (P ∨ R)" in made("dpll").hint("guess P\nunit ~Q\nbacktrack")
    assert "in ¬(A ∨ B)" in made("cnf").hint("C | ~(A | B)")
