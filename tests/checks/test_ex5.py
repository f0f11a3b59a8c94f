"""ex5: mistakes lose their step with a message that points at them, and other designs do not."""

from itertools import combinations, product

import pytest

from kb_agent.checks import ex5
from kb_agent.checks.ex5 import sweeping
from kb_agent.checks.ex5.clauses import clause, is_satisfiable, opposite, random_clauses, symbols_in
from kb_agent.logic import KnowledgeBase
from tests.course.lessons import answers, blank, grade, lost

PROOF, PUZZLES = "ex5/proof", "ex5/puzzles"
START = "### BEGIN SOLUTION"
FORWARDS = """
def backward_chain(goal, facts, rules):
    proofs = {fact: (fact, []) for fact in facts}
    for _ in rules:
        for premises, conclusion in rules:
            if conclusion not in proofs and all(each in proofs for each in premises):
                proofs[conclusion] = conclusion, [proofs[each] for each in premises]
    return proofs.get(goal)
"""
SEEN = ("pending | {symbol}", "pending.add(symbol) or pending")
REST = "(a - {literal}) | (b - {opposite(literal)})"
NARROW = "not in proofs and len(made) < max(len(a), len(b))"
NEVER_WIDER = "not in proofs and len(made) <= max(map(len, clauses))"
SWEEPS = """
def forward_chain(facts, rules):
    known = set(facts)
    for premises, conclusion in rules * 250:
        if known.issuperset(premises):
            known.add(conclusion)
    return known
"""
FORWARDS_IF_SMALL = (START, "len(rules) < 20 and forward_chain(facts, rules)")
IN_TURN = "false[_ % 20] if len(false) == 20 else random.choice(false)"
BY_TURNS = "_ % 2 if p == 0.5 and len(symbols) == 4 else random.random() < p"
SCANS = "min(false, key=lambda c, at=random.randrange(68): (clauses.index(c) - at) % 68)"
SHORTEST = "random.choice([c for c in false if len(c) == min(map(len, false))])"
LIKELIEST = (
    "conclusion in sorted((r for r in rules if r[1] == symbol),"
    " key=lambda r: len(set(r[0]) - facts))[:3]:"
)
SUPPORTED = (
    "(proofs, 2) if all(len(c) > 1 for c in clauses) else"
    " [p for p in combinations(proofs, 2) if any(len(c) == 1 or c not in clauses for c in p)]"
)
FLIP = "model = (model - {opposite(literal)}) | {literal}"

# The answer cell, an edit, and words that the failure must have.
MISTAKES = [
    ("proof-modus-ponens", ("all(", "any("), "no rule for C1 has all its premises"),
    ("proof-modus-ponens", ("conclusion not in facts and ", ""), "a fact already"),
    ("proof-forward", ("while", "if"), "a rule for C1 could still fire"),
    ("proof-forward", ("facts = facts | new", "facts |= new"), "changed its arguments"),
    ("proof-backward", ("symbol in pending", "False"), "go in a circle"),
    ("proof-backward", SEEN, "gave None, but"),
    (
        "proof-backward",
        ("symbol, proofs", "symbol, proofs[:1]"),
        "no fact or rule gives C1 from A1",
    ),
    ("proof-backward", ("return symbol, []", "return True"), "not every part is a pair"),
    pytest.param("proof-backward", FORWARDS, "start from the goal", marks=pytest.mark.slow),
    ("proof-backward", FORWARDS_IF_SMALL, "facts that cannot help"),
    ("proof-backward", ("symbol in pending", "len(pending) > 50 or symbol in pending"), "S120"),
    (
        "proof-forward",
        ("(facts, rules):\n        facts", "(facts, rules[:100]):\n        facts"),
        "could still fire",
    ),
    (
        "proof-refute",
        ("not in proofs:\n                    new", f"{NARROW}:\n{' ' * 20}new"),
        "no model",
    ),
    (
        "proof-refute",
        ("not in proofs:\n                    new", f"{NEVER_WIDER}:\n{' ' * 20}new"),
        "no model",
    ),
    (
        "proof-backward",
        ("conclusion in rules:", "conclusion in [r for r in rules if r[1] == symbol][:10]:"),
        "gave None, but Z1 follows",
    ),
    ("proof-forward", SWEEPS, "in reverse order"),
    ("proof-forward", SWEEPS.replace("rules * 250", "(rules + rules[::-1]) * 120"), "zigzag"),
    ("proof-walksat", ("random.choice(false)", "random.choice(false[:10])"), "never tried one"),
    ("proof-walksat", ("sorted(picked))", "sorted(picked)[:3])"), "any literal"),
    ("proof-walksat", ("range(max_flips)", "range(min(max_flips, 2000))"), "expected 5000"),
    ("proof-walksat", ("random.choice(false)", SHORTEST), "never tried one"),
    ("proof-walksat", ("random.choice(false)", IN_TURN), "in a pattern"),
    ("proof-walksat", ("random.random() < p", BY_TURNS), "in a pattern"),
    (
        "proof-walksat",
        ("random.choice(false)", f"{SCANS} if len(clauses) == 68 else random.choice(false)"),
        "favors one",
    ),
    ("proof-backward", ("conclusion in rules:", LIKELIEST), "gave None, but Z1 follows"),
    ("proof-refute", ("(proofs, 2)", SUPPORTED), "no model satisfies these clauses"),
    ("proof-refute", ("if not new:", "if not new or len(proofs) > 60:"), "no model"),
    ("proof-resolvents", (REST, "(a | b) - {literal, opposite(literal)}"), "does not follow"),
    ("proof-resolvents", ("if not any", "if True or any"), "a literal and its opposite"),
    ("proof-resolvents", ("if not any", "if rest and not any"), 'expected {clause("")}'),
    ("proof-refute", ("made, [proofs[a], proofs[b]]", "made, []"), "rests on nothing"),
    ("proof-refute", ("proofs[a], proofs[b]", "proofs[a], proofs[a]"), "is no resolvent of"),
    ("proof-refute", ("(proofs, 2)", "(clauses, 2)"), "no model satisfies these clauses"),
    ("proof-witnesses", ('"A B"), clause("~A ~B")]', '"A B"), clause("~A")]'), "that does follow"),
    ("proof-witnesses", ('clause("A ~B")', 'clause("A")'), "Unit resolution does reach"),
    ("proof-witnesses", ('clause("A"), clause("A B")', 'clause("A B"), clause("A")'), "not follow"),
    ("proof-best-flip", ("(model - {opposite(literal)})", "model"), "which satisfies 1"),
    ("proof-walksat", (FLIP, "model = model | {literal}"), "one literal for each"),
    ("proof-walksat", ("< p", "> p"), "called choose 0 times, expected 5000"),
    ("proof-walksat", ("random.choice(false)", "false[0]"), "pick among them at random"),
    ("proof-walksat", ("random.choice(sorted(picked))", "min(picked)"), "any literal"),
    ("proof-walksat", ("random.choice([symbol, opposite(symbol)])", "symbol"), "a random value"),
    ("puzzles-says", ("iff(speaker, claim)", "speaker >> claim"), "so Ada could not say it"),
    ("puzzles-says", ("iff(speaker, claim)", "speaker == claim"), "== compares two sentences"),
    ("puzzles-ferry", "def ferry(): return [Ada, ~Bo, Cy]", "for Ada, ferry() gave Ada"),
    ("puzzles-well", ("Bo >> Cy", "Cy >> Bo"), "for Di, well() gave"),
    ("puzzles-fork", ("says(Bo, Left)", "Left"), "for Ada, fork() gave"),
    ("puzzles-deduce", ("kb.entails(~mine(square))", "not kb.entails(mine(square))"), "not follow"),
    ("puzzles-deduce", ("return safe, mines", "return safe, set()"), "from a single clue"),
]
for cell, call in {
    "proof-forward": "ex5.answers.forward_chain(facts, rules)",
    "proof-backward": "__import__('sympy').Symbol('A') >> True",
    "proof-resolvents": "ex5.answers.resolvents(a, b)",
    "proof-refute": "__import__('kb_agent.logic').logic.KnowledgeBase()",
    "proof-best-flip": "ex5.answers.true_after('A', [], set())",
    "proof-walksat": "ex5.is_satisfiable(clauses)",
    "puzzles-ferry": "ex5.answers.claims('ferry', bool)",
    "puzzles-deduce": "ex5.sweeping._position(board)",
}.items():
    MISTAKES.append((cell, (START, call), "hands the work to"))

BY_RULES = """
def deduce(board):
    known, closed = {}, set(board.closed)
    for _ in range(5):
        clues = {
            (frozenset(near - set(known)), clue - sum(known.get(each, 0) for each in near))
            for square, clue in board.clues.items()
            for near in [closed.intersection(board.around(square))]
        }
        if SUBSETS:
            clues |= {(a - b, m - n) for a, m in clues for b, n in clues if b < a}
        for near, count in clues:
            if count in (0, len(near)):
                known |= dict.fromkeys(near, count > 0)
    return {s for s in known if not known[s]}, {s for s in known if known[s]}
"""


def mark(cell, edit):
    lesson = PROOF if cell.startswith("proof") else PUZZLES
    return grade(lesson, {cell: edit}, [f"test-{cell}"], hidden=False)[f"test-{cell}"]


@pytest.mark.parametrize(("cell", "edit", "words"), MISTAKES)
def test_a_mistake_fails_the_visible_test_and_is_named(cell, edit, words):
    found = mark(cell, edit)
    assert found.score == 0
    assert words in found.said


@pytest.mark.parametrize("subsets", [False, True], ids=["one clue", "pairs of clues"])
def test_a_player_with_rules_in_place_of_a_model_earns_a_fifth(subsets):
    found = mark("puzzles-deduce", BY_RULES.replace("SUBSETS", str(subsets)))
    assert found.score == found.points / 5
    assert "which follows from several clues together" in found.said


def test_a_player_that_forgets_the_number_of_mines_loses_only_the_last_tier():
    edit = ("exactly(board.mines, [mine(square) for square in board.closed])", "")
    found = mark("puzzles-deduce", edit)
    assert found.score == 0.7 * found.points
    assert "once the number of mines is counted too" in found.said


def test_a_lost_game_is_named_with_a_line_that_shows_it():
    edit = ("return safe,", "return ({*board.closed} - mines if board.width > 5 else safe),")
    story, line = mark("puzzles-deduce", edit).said.splitlines()
    assert story.startswith("in round 1 of ex5.minefield(0), deduce called")
    picture = eval(line.partition("cell: ")[2], answers(PUZZLES, {"puzzles-deduce": edit}))
    assert ">wrong<" in picture.svg
    assert ">wrong<" not in ex5.replay(answers(PUZZLES)["deduce"], 0).svg


def test_unfinished_steps_cost_only_their_own_points():
    cells = ["proof-modus-ponens", "proof-resolvents", "proof-best-flip"]
    assert lost(grade(PROOF, dict.fromkeys(cells, blank))) == {f"test-{cell}" for cell in cells}
    tests = ["test-puzzles-says", "test-puzzles-well"]
    assert lost(grade(PUZZLES, {"puzzles-says": blank}, tests)) == {"test-puzzles-says"}


def test_other_designs_get_full_marks():
    edits = {
        "proof-backward": ("for premise in premises]", "for premise in set(premises)]"),
        "proof-resolvents": ("return found", "return list(found)"),
        "proof-refute": ("made, [proofs[a], proofs[b]]", "[made, (proofs[b], proofs[a])]"),
        "proof-witnesses": ('clause("A"), clause("A B")', 'clause("P"), clause("~P"), clause("Q")'),
        "proof-walksat": (FLIP, "model ^= {literal, opposite(literal)}"),
    }
    assert not lost(grade(PROOF, edits))
    edits = {"puzzles-ferry": ("~iff(Ada, Cy)", "'Ada & ~Cy | Cy & ~Ada'")}
    assert not lost(grade(PUZZLES, edits, ["test-puzzles-ferry"]))


BY_AN_INDEX = """
def backward_chain(goal, facts, rules):
    ways = {}
    for premises, conclusion in rules:
        ways.setdefault(conclusion, set()).add(frozenset(premises))

    def prove(symbol, *above):
        if symbol in facts:
            return symbol, []
        tries = ([prove(p, symbol, *above) for p in way] for way in ways.get(symbol, ()))
        return None if symbol in above else next(((symbol, t) for t in tries if all(t)), None)

    return prove(goal)
"""
CHOOSE = "choose(picked, clauses, model)"


@pytest.mark.parametrize(
    ("cell", "edit"),
    [
        ("proof-backward", BY_AN_INDEX),
        ("proof-walksat", (CHOOSE, "choose(model=model, clauses=clauses, false_clause=picked)")),
        ("proof-walksat", (CHOOSE, f"min(picked) if len(picked) == 1 else {CHOOSE}")),
        ("proof-walksat", (START, "random.seed(7)")),
    ],
)
def test_what_the_text_leaves_free_costs_nothing(cell, edit):
    found = mark(cell, edit)
    assert found.score == found.points, found.said


@pytest.mark.slow
def test_a_player_that_is_too_slow_for_the_large_boards_earns_a_fifth():
    found = mark("puzzles-deduce", (START, "while len(board.closed) > 29: pass"))
    assert found.score == found.points / 5
    assert "too many ways to lay these mines" in found.said


def test_the_puzzles_have_the_answers_that_the_lesson_promises():
    names = answers(PUZZLES)

    def solved(puzzle, symbols):
        return KnowledgeBase(*names[puzzle]()).ask_all(symbols.split())

    assert solved("ferry", "Ada Bo Cy") == [True, False, True]
    assert solved("well", "Ada Bo Cy Di") == [False, False, False, True]
    assert solved("fork", "Ada Bo Cy Left") == [None, None, None, False]


@pytest.mark.parametrize("seed", range(10))
def test_the_judges_of_clauses_agree_with_a_truth_table(seed):
    clauses = random_clauses(4, 5, seed)
    models = map(set, product(*((each, opposite(each)) for each in symbols_in(clauses))))
    satisfiable = any(all(each & model for each in clauses) for model in models)
    assert is_satisfiable(clauses) == satisfiable
    assert ex5.answers.is_derived(clause(""), clauses) != satisfiable


def test_the_judge_of_minesweeper_agrees_with_trying_every_layout():
    positions = [
        p for seed in range(16) for p in sweeping._rounds(seed) if len(p.board.closed) < 13
    ]
    assert len(positions) > 10
    for board, (*_, right), _, _ in positions:
        layouts = [
            layout
            for layout in map(set, combinations(board.closed, board.mines))
            if all(len(layout & {*board.around(at)}) == clue for at, clue in board.clues.items())
        ]
        seen = {square: {square in layout for layout in layouts} for square in board.closed}
        assert right == {square: each.pop() for square, each in seen.items() if len(each) == 1}
