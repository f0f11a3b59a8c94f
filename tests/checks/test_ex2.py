"""ex2: mistakes lose their step with a message that points at them, and other designs do not."""

import pytest
from sympy import Equivalent, Xor, false, satisfiable, true

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex2 import truth
from kb_agent.checks.ex2.watching import WatchedExplorer
from kb_agent.wumpus import Cave, CaveKnowledge
from tests.course.lessons import answers, blank, cells_of, grade, lost
from tools.masters import SOURCE

pytestmark = pytest.mark.slow

LESSON = "ex2/logic"
BREEZE = "Equivalent(breeze(square), Or(*[pit(n) for n in neighbors]))"
BY_PYSAT = """
def dpll(clauses):
    with Minisat22(bootstrap_with=clauses) as solver:
        return solver.get_model() if solver.solve() else None
"""
BACKTRACKS = ("min(clauses, key=len)", "[] if [] in clauses else clauses[0]")
ONE_COPY = "n for at, n in enumerate(clause) if n != -literal or n in clause[:at]"
IN_PLACE = """
def assign(clauses, literal):
    clauses[:] = [[n for n in c if n != -literal] for c in clauses if literal not in c]
    return clauses
"""

# The mistake: the step, the edit, and words of the message.
ALL_EQUAL = (
    "len({holds(q, model) for p in sentence.args"
    " for q in (p.args if isinstance(p, Equivalent) else [p])}) == 1"
)
FIRST_ROWS = "in list(all_models(kb.free_symbols | query.free_symbols))[:4000]"
SAMPLE = (
    "in sorted(all_models(kb.free_symbols | query.free_symbols),"
    " key=lambda row: hash((*row.values(), 1)))[:3000]"
)
NO_PIT_IN_THE_LAIR = (
    "if square == (1, 2) and percept.breeze and percept.stench"
    " and self.mine.entails(breeze((2, 1)) & stench((2, 1))): self.mine.tell(~pit((2, 2)))"
)
SHALLOW = """
def has_arrow(s, depth=4):
    deeper = depth and any(has_arrow(part, depth - 1) for part in s.args)
    return isinstance(s, Implies | Equivalent) or deeper

def eliminate_arrows(s):
    if not has_arrow(s):
        return s
    parts = [eliminate_arrows(part) for part in s.args]
    if isinstance(s, Implies):
        return ~parts[0] | parts[1]
    if isinstance(s, Equivalent):
        return (~parts[0] | parts[1]) & (~parts[1] | parts[0])
    return s.func(*parts)
"""
GIVES_UP = """
def dpll(clauses, ends=None):
    ends = [] if ends is None else ends
    if not clauses:
        return []
    if [] in clauses or len(ends) > 5000:
        return ends.append(1)
    first = min(clauses, key=len)[0]
    for literal in (first, -first):
        if (model := dpll(assign(clauses, literal), ends)) is not None:
            return [literal, *model]
"""
MISTAKES = {
    "if the wrong way round": (
        "sentences", ("P12 >> B11", "B11 >> P12"), "true in the model {B11: False, P12: True}",
    ),
    "~ on a bool": (
        "holds", "def holds(s, model): return ~int(model[A]) if s.args else model[s]", "use `not`",
    ),
    "Python's and": ("sentences", ("~P12 & ~P21", "~P12 and ~P21"), "neither() gave ~P21"),
    "Python's ==": (
        "sentences", ("Equivalent(B11, P12 | P21)", "B11 == P12 | P21"), "False, not a sentence",
    ),
    "or for exactly one": ("sentences", (" & ~(P12 & P21)", ""), "true when both sides are"),
    "And has two parts": (
        "holds", ("all(values)", "values[0] and values[1]"), "for And. It has 3 parts here",
    ),
    "implication as conjunction": (
        "holds", ("not values[0] or values[1]", "all(values)"),
        "holds(Implies(A, B), {A: False, B: False}) gave False, expected True",
    ),
    "remembers values in the model": (
        "holds", ("all(values)", "model.setdefault(sentence, all(values))"), "expected True",
    ),
    "And has at most eight parts": ("holds", ("all(values)", "all(values[:8])"), "9 parts here"),
    "a chain of Equivalents says that all are equal": (
        "holds", ("values[0] == values[1]", ALL_EQUAL), "Equivalent(A, Equivalent(C, D))",
    ),
    "only the first rows": (
        "entails", ("in all_models(kb.free_symbols | query.free_symbols)", FIRST_ROWS), "X11",
    ),
    "only a sample of the rows": (
        "entails", ("in all_models(kb.free_symbols | query.free_symbols)", SAMPLE), "gave True",
    ),
    "arrows are sought only four levels down": ("eliminate", SHALLOW, "still has an arrow"),
    "only the first clauses": (
        "distribute", ("in product(*groups)]", "in list(product(*groups))[:250]]"), "W0",
    ),
    "takes a tautology for a unit clause": (
        "dpll", (", -shortest[0]]", ", -shortest[0]][: len({*map(abs, shortest)})]"), "gave None",
    ),
    "clears the Wumpus's square of a pit": (
        "knowledge", ("visited squares\n", f"\n        {NO_PIT_IN_THE_LAIR}\n"), "P31) gave True",
    ),
    "gives up after 5,000 dead ends": ("dpll", GIVES_UP, "gave None, but"),
    "holds by subs": (
        "holds", "def holds(s, model): return bool(s.subs(model))", "hands the work to sympy",
    ),
    "entailment ignores the knowledge base": (
        "entails", ("holds(kb, model) and ", ""), "tt_entails(A, A) gave False, expected True",
    ),
    "entailment forgets the query's symbols": (
        "entails", (" | query.free_symbols", ""), "take the symbols of both sentences",
    ),
    "entailment by satisfiable": (
        "entails", "import sympy\ndef tt_entails(kb, q): return not sympy.satisfiable(kb & ~q)",
        "hands the work to sympy.logic.inference.satisfiable",
    ),
    "arrows go only from the top": (
        "eliminate", ("eliminate_arrows(part) for", "part for"), "which still has an arrow",
    ),
    "an equivalence goes one way": (
        "eliminate", (" & (~parts[1] | parts[0])", ""), "in both directions",
    ),
    "arrows by to_nnf": (
        "eliminate", "def eliminate_arrows(s): return s.to_nnf()", "hands the work to sympy",
    ),
    "De Morgan keeps the connective": (
        "move-not", ("opposite(*", "inner.func(*"), "& and | change places",
    ),
    "distributes only at the top": (
        "distribute", ("distribute(part) for", "part for"), "still has an & inside an |",
    ),
    "CNF by to_cnf": (
        "distribute", "from sympy import to_cnf as distribute", "hands the work to sympy",
    ),
    "assign removes one copy": (
        "assign", ("n for n in clause if n != -literal", ONE_COPY), "every copy must go",
    ),
    "one Wumpus by exclusive or": (
        "one-wumpus", ("return And(", "return Xor(*lairs)\n    And("), "two, three or more",
    ),
    "possible means proven": (
        "locate", ("not kb.entails(~thing", "kb.entails(thing"), "unless kb proves it is not",
    ),
    "assign changes its argument": ("assign", IN_PLACE, "changed its argument"),
    "assign drops empty clauses": (
        "assign", ("not in clause]", "not in clause and clause != [-literal]]"),
        "A clause that becomes empty stays",
    ),
    "an empty model counts as failure": (
        "dpll", ("model is not None", "model"), "dpll([[1]]) gave None, but [1] satisfies",
    ),
    "dpll never tries the opposite": (
        "dpll", (", -shortest[0]]", "]"), "if one value fails, try the other",
    ),
    "dpll forgets its choices": (
        "dpll", ("[literal, *model]", "model"), "gave [], which does not satisfy [1]",
    ),
    "dpll by PySAT's compiled half": (
        "dpll", "import pysolvers\ndef dpll(clauses): pysolvers.minisat22_new()",
        "hands the work to pysolvers.minisat22_new",
    ),
    "dpll by PySAT": ("dpll", BY_PYSAT, "hands the work to pysat"),
    "a one-way breeze axiom": (
        "axioms", (BREEZE, BREEZE.replace("Equivalent", "Implies")),
        "true in the model {B11: False, P12: False, P21: True}, where it should be false.\n"
        "Hint: the axiom must go both ways",
    ),
    "the Wumpus's own square does not smell": (
        "axioms", ("wumpus(square), ", ""), "own square smells too",
    ),
    "not proven deadly passes for safe": (
        "is-safe", ("kb.entails(~pit(square) & ~wumpus(square))", "not kb.entails(pit(square))"),
        "having told kb nothing, is_safe(kb, (1, 2)) gave True, expected False",
    ),
    "safe ignores the Wumpus": ("is-safe", (" & ~wumpus(square)", ""), "Wumpus must be ruled out"),
    "calm squares are not told": (
        "knowledge", ("else ~breeze(square)", "else True"),
        "after visiting (1, 1) with no percept: is_safe((2, 1)) gave False, expected True",
    ),
    "safe by the library's knowledge": (
        "knowledge", ("is_safe(self.mine, square)", "super().is_safe(square)"),
        "hands the work to kb_agent.wumpus.knowledge.CaveKnowledge.is_safe",
    ),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_loses_its_step_and_is_named(mistake):
    step, edit, words = MISTAKES[mistake]
    [mark] = grade(LESSON, {f"logic-{step}": edit}, [f"test-logic-{step}"], False).values()
    assert mark.score == 0
    assert words in mark.said


def test_unfinished_steps_cost_only_their_own_points():
    steps = ["holds", "eliminate", "assign", "axioms", "is-safe", "one-wumpus"]
    marks = grade(LESSON, {f"logic-{step}": blank for step in steps})
    assert lost(marks) == {f"test-logic-{step}" for step in steps}


def test_other_designs_get_full_marks():
    by_cases = "return Or(*[And(a, *[~b for b in lairs if b != a]) for a in lairs])\n    And("
    edits = {
        "logic-sentences": ("(P12 | P21) & ~(P12 & P21)", "P12 ^ P21"),
        "logic-dpll": ("[literal, *model]", "{literal, *model}"),
        "logic-one-wumpus": ("return And(", by_cases),
        "logic-locate": ("not kb.entails(~thing(square))", "kb.ask(thing(square)) is not False"),
        "logic-knowledge": ("~pit(square) & ~wumpus(square)", "~(pit(square) | wumpus(square))"),
    }
    assert not lost(grade(LESSON, edits, [f"test-{cell}" for cell in edits]))


NO_ONE_WUMPUS = ("self.mine.tell(one_wumpus(self.everywhere))", "pass")
RASH = ("is_safe(self.mine, square)", "not self.mine.entails(pit(square) | wumpus(square))")


def rules_of_thumb(source):
    """An answer with no axiom: a square without a percept clears its neighbors."""
    return (
        source.replace(*NO_ONE_WUMPUS)
        .replace("breeze_axiom(square, neighbors)", "percept.breeze or ~Or(*map(pit, neighbors))")
        .replace(
            "stench_axiom(square, neighbors)", "percept.stench or ~Or(*map(wumpus, neighbors))"
        )
    )


def capstone(edit):
    return grade(LESSON, {"logic-knowledge": edit}, ["test-logic-knowledge"])[
        "test-logic-knowledge"
    ]


def test_an_answer_with_no_axiom_earns_a_quarter_and_is_shown_what_it_cannot_prove():
    mark = capstone(rules_of_thumb)
    assert mark.score == mark.points / 4
    assert "P21 | P12 follows, but self.mine does not prove it" in mark.said


def test_without_one_wumpus_it_earns_half_and_is_shown_the_square_that_it_missed():
    mark = capstone(NO_ONE_WUMPUS)
    assert mark.score == mark.points / 2
    assert (
        "In ex2.tricky_cave(0) the explorer climbed out without the gold. Your is_safe" in mark.said
    )


def test_a_death_names_the_cave_the_cause_the_first_wrong_square_and_a_line_that_replays_it():
    mark = capstone(RASH)
    story, line = mark.said.splitlines()
    assert story == (
        'In Cave.load("aima") the explorer fell into a pit at (3, 1). '
        "The first square wrongly called safe was (3, 1), on reaching (2, 1)."
    )
    playback = eval(line.partition("cell: ")[2], answers(LESSON, {"logic-knowledge": RASH}))
    assert playback.step == 1


def test_the_replay_has_the_students_own_proofs():
    kind = answers(LESSON)["MyKnowledge"]
    steps = WatchedExplorer(kind, Cave.load("aima")).play().trace.steps
    claims = {
        tuple(c["square"]): c for step in steps for c in step.get("claims", []) if "safe" in c
    }
    assert (claims[3, 1]["pit"], claims[1, 3]["wumpus"], claims[2, 2]["safe"]) == (True,) * 3
    assert "self.mine proves P31 from" in claims[3, 1]["reason"]


def test_the_given_prover_copes_with_constants_and_exclusive_or(capsys):
    names = answers(LESSON)
    [cell] = [c for c in cells_of(SOURCE / f"{LESSON}.ipynb") if c.id == "logic-try-prover"]
    exec(cell.source, names)
    a, b, c = truth.A, truth.B, truth.C
    odd = [True, false, true, a >> a, a ^ b, Xor(a, b, c), Equivalent(a, b, c), (a ^ b) >> (b ^ a)]
    for one in [*odd, (a ^ b) & Equivalent(a, b), Xor(a, b, c) & a & b & ~c]:
        for sentence in (one, false if one is True else ~one):
            found = names["dpll"](names["to_clauses"](sentence)) is not None
            assert found == bool(satisfiable(sentence)), sentence


@pytest.mark.parametrize("seed", range(40))
def test_the_caves_judge_agrees_with_the_librarys_solver(seed):
    cave = Cave.random((4, 4), seed, pit_rate=0.15)
    known, solver = Evidence.of(cave, Evidence.is_safe), CaveKnowledge((4, 4))
    for square, percept in known.percepts.items():
        solver.visit(square, percept)
    for square in known.frontier:
        assert known.has_pit(square) == solver.has_pit(square)
        assert known.is_safe(square) == solver.is_safe(square)
        assert (known.has_wumpus(square) is False) == (solver.has_wumpus(square) is False)


UNITS_AT_FIRST = """
def dpll(clauses, guessed=False):
    if not clauses or [] in clauses:
        return None if clauses else []
    units = [] if guessed else [c[0] for c in clauses if len(c) == 1]
    for literal in units[:1] or [clauses[0][0], -clauses[0][0]]:
        if (model := dpll(assign(clauses, literal), not units)) is not None:
            return [literal, *model]
"""


@pytest.mark.parametrize(
    ("edit", "hint"),
    [(BACKTRACKS, "choose a unit clause's literal"), (UNITS_AT_FIRST, "after every step")],
    ids=["never", "only at first"],
)
def test_a_dpll_must_follow_unit_clauses_all_the_way(edit, hint):
    [mark] = grade(LESSON, {"logic-dpll": edit}, ["test-logic-dpll"], False).values()
    assert mark.score == 0
    assert hint in mark.said
    assert "loop" not in mark.said


def test_knowledge_that_is_copied_from_the_parent_class_earns_nothing():
    tell = "neighbors = self.neighbors(square)"
    assert "CaveKnowledge.has_pit" in capstone((tell, f"{tell}; self.has_pit(square)")).said


def test_knowledge_may_not_assume_that_the_wumpus_is_not_in_a_pit():
    apart = "; self.mine.tell(And(*[~(pit(s) & wumpus(s)) for s in self.everywhere]))"
    mark = capstone((NO_ONE_WUMPUS[0], NO_ONE_WUMPUS[0] + apart))
    assert mark.score == 0
    assert "The Wumpus may be in a pit" in mark.said


def test_a_fresh_knowledge_base_for_each_question_gets_full_marks():
    mark = capstone(("is_safe(self.mine,", "is_safe(KnowledgeBase(*self.mine.sentences),"))
    assert mark.score == mark.points
