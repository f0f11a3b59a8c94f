"""Propositional logic, after chapter 7 of Russell and Norvig's Artificial Intelligence.

Read it in this order:

sentences.py       what a sentence is, and how it prints (section 7.4.1)
builders.py        `implies`, `any_of`, `exactly` and the other ways to make one
knowledge_base.py  TELL and ASK: entailment as a question for a SAT solver (sections 7.1 and 7.5)
model_checking.py  models one by one, and truth tables (section 7.4.4)
literals.py        variables, literals and clauses, as the solver takes them
clauses.py         from sentences to those clauses (section 7.5.2)
cardinality.py     clauses for "at most", "at least" and "exactly"
proofs.py          `why`: the told sentences that a conclusion rests on
resolution.py      the resolution rule, and PL-RESOLUTION (Figure 7.13)
derivations.py     `derive`: a proof by resolution, step by step
sat_planning.py    SATPLAN: planning as satisfiability (section 7.7.4)
schemas.py         one axiom for every square, turned into clauses only once
quota.py           "at most one Wumpus", when the squares are not all known yet
parser.py          sentences from text
from_sympy.py      sentences from sympy
dimacs.py          clauses from and to other solvers' files

The folders are machinery: solving/ runs the SAT solver, counting/ counts models, steps/ is behind
`derive` (with clause learning), and notation/ has the parser's signs.

>>> kb = KnowledgeBase("Rain => Wet", "Rain")
>>> kb.entails("Wet")
True
"""

from kb_agent.logic.builders import (
    SentenceLike,
    all_of,
    any_of,
    at_least,
    at_most,
    exactly,
    iff,
    implies,
    sentence,
)
from kb_agent.logic.counting.models import Probability
from kb_agent.logic.derivations import Derivation, DerivationTooLong, Step
from kb_agent.logic.knowledge_base import KnowledgeBase
from kb_agent.logic.model_checking import TruthTable
from kb_agent.logic.proofs import Contradiction, Proof
from kb_agent.logic.quota import Quota
from kb_agent.logic.sat_planning import satplan
from kb_agent.logic.schemas import schema
from kb_agent.logic.sentences import Sentence, Symbol
from kb_agent.logic.steps.picture import draw_refutation

__all__ = [
    "Contradiction",
    "Derivation",
    "DerivationTooLong",
    "KnowledgeBase",
    "Probability",
    "Proof",
    "Quota",
    "Sentence",
    "SentenceLike",
    "Step",
    "Symbol",
    "TruthTable",
    "all_of",
    "any_of",
    "at_least",
    "at_most",
    "draw_refutation",
    "exactly",
    "iff",
    "implies",
    "satplan",
    "schema",
    "sentence",
]
