"""The judges and the stand-ins. Each is a call of a library, which an answer may not call."""

from typing import Any

from pysat.solvers import Minisat22
from sympy import And, Equivalent, Or, Symbol
from sympy.logic.boolalg import Exclusive

from kb_agent import logic
from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex2.symbols import around, breeze, pit, stench, wumpus
from kb_agent.logic import KnowledgeBase, Sentence, resolution, sentence
from kb_agent.wumpus import Square, axioms

Model = dict[Any, bool]
Clauses = list[list[int]]


def meanings() -> list[Sentence]:
    """What the English of step 1 means."""
    b11, p12, p21 = map(logic.Symbol, ("B11", "P12", "P21"))
    pits, both_ways = [p12, p21], axioms.breeze_axiom(b11, p12, p21)
    return [logic.at_most(0, pits), logic.implies(p12, b11), both_ways, logic.exactly(1, pits)]


def holds(sentence: Any, model: Model) -> bool:
    """Whether a sentence is true in a model."""
    return bool(sentence.xreplace({symbol: model[symbol] for symbol in sentence.free_symbols}))


def countermodel(claim: Sentence) -> Model | None:
    """A model in which a claim is false, with no symbol true that need not be."""
    kb = KnowledgeBase(~claim)
    if not kb.is_consistent():
        return None
    model = {}
    for name in sorted(kb.symbols):
        symbol = logic.Symbol(name)
        model[Symbol(name)] = value = kb.entails(symbol)
        kb.tell(symbol if value else ~symbol)
    return model


def assign(clauses: Clauses, literal: int) -> Clauses:
    """Each clause that is not yet satisfied, resolved with the unit clause."""
    unit = frozenset([literal])
    unmet = filter(unit.isdisjoint, map(frozenset, clauses))
    return [sorted(resolution.resolve(unit, clause, literal), key=abs) for clause in unmet]


def model_of(clauses: Clauses) -> list[int] | None:
    """MiniSat's model, if there is one."""
    with Minisat22(bootstrap_with=filter(None, clauses)) as solver:
        return list(solver.get_model()) if all(clauses) and solver.solve() else None


def breeze_axiom(square: Square, neighbors: list[Square]) -> Any:
    """The library's, in the lesson's symbols."""
    return _as_sympy(axioms.breeze_axiom(*_ours(breeze(square), *map(pit, neighbors))))


def stench_axiom(square: Square, neighbors: list[Square]) -> Any:
    """The library's, in the lesson's symbols."""
    lairs = map(wumpus, [square, *neighbors])
    return _as_sympy(axioms.stench_axiom(*_ours(stench(square), *lairs)))


def is_safe(kb: KnowledgeBase, square: Square) -> bool:
    """Whether the knowledge base entails what the library means by safe."""
    return kb.entails(axioms.safe(*_ours(pit(square), wumpus(square))))


def one_wumpus(squares: list[Square]) -> Any:
    """sympy's "exactly one"."""
    return And(Or(*map(wumpus, squares)), Exclusive(*map(wumpus, squares)))


def about_pits(known: Evidence) -> list[Sentence]:
    """Sentences that together say all that follows about the pits."""
    breezy = (square for square, felt in known.breezes.items() if felt)
    suspects = ([near for near in around(each) if near not in known.pit_free] for each in breezy)
    free = [~sentence(pit(square)) for square in known.squares if square in known.pit_free]
    return free + [logic.any_of(map(pit, squares)) for squares in suspects]


def about_the_wumpus(known: Evidence) -> list[Sentence]:
    """The same for the Wumpus."""
    free = [~sentence(wumpus(square)) for square in known.squares if square not in known.lairs]
    return [*free, logic.exactly(1, map(wumpus, sorted(known.lairs)))]


def _ours(*symbols: Any) -> list[logic.Symbol]:
    return [logic.Symbol(symbol.name) for symbol in symbols]


def _as_sympy(ours: Sentence) -> Any:
    if isinstance(plain := ours.plain(), logic.Symbol):
        return Symbol(plain.name)
    return {"<=>": Equivalent, "|": Or}[plain.connective](*map(_as_sympy, plain.operands))
