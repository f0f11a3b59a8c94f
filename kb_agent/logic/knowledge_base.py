"""A propositional knowledge base: the TELL and ASK of Russell and Norvig's Figure 7.1.

KB ⊨ α just when KB ∧ ¬α is unsatisfiable (section 7.5). So a query is one call of an incremental
SAT solver with ¬α assumed, and all that the solver learns on the way is kept for the next.

>>> kb = KnowledgeBase()
>>> kb.tell("B11 <=> (P12 | P21)")
>>> kb.tell("~B11")
>>> kb.ask("~P12"), kb.ask("P12"), kb.ask("P22")
(True, False, None)
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from kb_agent.files import InputError, write_whole
from kb_agent.logic import derivations, dimacs, model_checking
from kb_agent.logic.builders import SentenceLike, sentence, symbol_name
from kb_agent.logic.clauses import define, encode
from kb_agent.logic.counting.models import BUDGET, Models, Probability
from kb_agent.logic.counting.probability import bound_of, bounded_probability_of, probability_of
from kb_agent.logic.counting.unweighted import count_models
from kb_agent.logic.derivations import STEPS, Derivation
from kb_agent.logic.model_checking import Model, TruthTable
from kb_agent.logic.proofs import Premise, Proof
from kb_agent.logic.quota import Quota
from kb_agent.logic.schemas import Instance
from kb_agent.logic.sentences import symbols_in
from kb_agent.logic.solving import deadline_in
from kb_agent.logic.solving.store import ClauseStore, Symbols, is_count, true_in

Seconds = float | None


class KnowledgeBase(ClauseStore):
    """Sentences, and what follows from them. Each is text, a sympy Boolean or a Sentence.

    From a contradiction everything would follow, so every question then raises Contradiction. Past
    its `time_limit`, in seconds, a question raises TimeoutError. Neither that nor an interrupt
    harms the knowledge base.
    """

    def __init__(self, *sentences: SentenceLike) -> None:
        super().__init__()
        for told in sentences:
            self.tell(told)

    def tell(self, told: SentenceLike, note: Any = None) -> None:
        """Add a sentence. Its `note` comes back with any proof that uses it."""
        given = self._read(told)
        if literal := self._as_literal(given):
            clauses = [[literal]]
        elif isinstance(given, Instance):
            clauses = given.clauses(self._variables)
        else:
            clauses = encode([given], self._variables)
        self._add(clauses, self._premises, [Premise(told, note, clauses)])

    def entails(self, query: SentenceLike, time_limit: Seconds = None) -> bool:
        """Whether `query` is true in every model: KB ⊨ α just when KB ∧ ¬α is unsatisfiable."""
        alpha = self._literal_for(query)
        return not self._satisfiable_with([-alpha], deadline_in(time_limit))

    def ask(self, query: SentenceLike, time_limit: Seconds = None) -> bool | None:
        """True if `query` is entailed, False if its negation is, and None if neither is."""
        alpha, deadline = self._literal_for(query), deadline_in(time_limit)
        if not self._satisfiable_with([-alpha], deadline):
            return True
        if not self._satisfiable_with([alpha], deadline):
            return False
        return None

    def why(self, query: SentenceLike, time_limit: Seconds = None) -> Proof | None:
        """Told sentences that prove `query`, with none to spare; None if it is not entailed."""
        return self._why(query, deadline_in(time_limit))

    def derive(
        self, query: SentenceLike, budget: int = STEPS, time_limit: Seconds = None
    ) -> Derivation | None:
        """A proof of `query` by resolution; None if it is not entailed (see `countermodel`).

        It raises DerivationTooLong if it finds no proof of at most `budget` resolution steps.
        """
        deadline = deadline_in(time_limit)
        if (premises := self._why(query, deadline)) is None:
            return None
        return derivations.derive(
            sentence(query), premises, budget, self._variables.numbers, deadline
        )

    def countermodel(self, query: SentenceLike, time_limit: Seconds = None) -> Model | None:
        """A model of the knowledge base in which `query` is false; None if it is entailed."""
        if self.entails(query, time_limit):
            return None
        return self._last_model([*self.symbols, *symbols_in([sentence(query)])])

    def ask_all(
        self, queries: Iterable[SentenceLike], time_limit: Seconds = None
    ) -> list[bool | None]:
        """`ask` for each query. It is faster, as one model can show that many are undecided."""
        literals = [self._literal_for(query) for query in queries]
        deadline = deadline_in(time_limit)
        self._satisfiable_with([], deadline)
        holding = true_in(self._solver.model(), literals)
        candidates = {literal if literal in holding else -literal for literal in literals}
        entailed, new_model = set(), True
        while candidates:
            if new_model:
                self._solver.prefer([-literal for literal in candidates])
            literal = candidates.pop()
            if new_model := self._solver.solve([-literal], deadline):
                candidates = true_in(self._solver.model(), candidates)
            else:
                entailed.add(literal)
        return [True if n in entailed else False if -n in entailed else None for n in literals]

    # What has been told

    @property
    def sentences(self) -> Proof:
        """All that has been told."""
        return Proof(self._premises)

    @property
    def symbols(self) -> list[str]:
        """The names of the symbols in what has been told."""
        return self._told_symbols()

    def quota(self, bound: int, note: Any = None) -> Quota:
        """Tell that at most `bound` of some sentences are true, naming them later, one by one."""
        quota = Quota(self, bound)
        self._premises.append(Premise(quota, note, []))
        return quota

    def retract(self, told: SentenceLike) -> None:
        """Take back a sentence, such as one side of a contradiction. This restarts the solver."""
        unwanted = sentence(told).plain()
        kept = [p for p in self._premises if sentence(p.told).plain() != unwanted]
        if len(kept) == len(self._premises):
            raise InputError(f"{unwanted} was never told")
        self._restart(kept)

    @classmethod
    def from_dimacs(cls, path: dimacs.File) -> Self:
        """The clauses of a DIMACS CNF file. Variable 7 is the symbol X7."""
        names, clauses = dimacs.read_dimacs(path)
        kb = cls(*clauses)
        kb._declared = names
        return kb

    def to_dimacs(self, path: dimacs.File) -> None:
        """Write the clauses as a DIMACS CNF file. X7 is variable 7; comments name the others."""
        write_whole(path, dimacs.write_dimacs(self._clauses, self._numbers(None)))

    # Models

    def is_consistent(self, time_limit: Seconds = None) -> bool:
        """Whether the sentences can all be true together."""
        return self._is_consistent(deadline_in(time_limit))

    def model(self, time_limit: Seconds = None) -> Model:
        """One way to make every sentence true: a value for each symbol that was told."""
        self._satisfiable_with([], deadline_in(time_limit))
        return self._last_model(self.symbols)

    def each_model(self, symbols: Symbols = None, time_limit: Seconds = None) -> Iterator[Model]:
        """Each way that some symbols, by default all, can be true and false in a model."""
        numbers, deadline = self._numbers(symbols), deadline_in(time_limit)
        return model_checking.each_model(list(self._clauses), numbers, deadline)

    def count_models(self, symbols: Symbols = None, time_limit: Seconds = None) -> int:
        """How many `each_model` would give, found without going through them."""
        told = [sentence(premise.told) for premise in self._premises]
        return count_models(told, self._numbers(symbols).keys(), deadline_in(time_limit))

    def truth_table(self, *queries: SentenceLike, symbols: Symbols = None) -> TruthTable:
        """The truth table over some symbols, by default all, and those of the `queries`."""
        asked = [self._read(query) for query in queries]
        names = list(dict.fromkeys([*self._numbers(symbols), *symbols_in(asked)]))
        told = [sentence(premise.told) for premise in self._premises]
        self._load()
        return model_checking.truth_table(names, told, asked, self._variables, self._solver.solve)

    def probability(
        self,
        query: SentenceLike,
        priors: Mapping[Any, float] | None = None,
        budget: int = BUDGET,
    ) -> Probability:
        """The probability of `query`, given all that was told and some symbols' `priors`.

        It is exact unless counting needs more than `budget` states; then it has an `error`.
        """
        self._insist_on_consistency(None)
        named = {symbol_name(s, "have a prior"): prior for s, prior in (priors or {}).items()}
        literal, definition = define(self._read(query), self._variables)
        extra = [*definition, [literal, -literal]]  # so that both sides count the same symbols
        if bound := bound_of([sentence(p.told) for p in self._premises if is_count(p.told)]):
            models = self.models(counts=False).narrowed(extra)
            answer = bounded_probability_of(literal, models, named, budget, bound)
            if answer is not None:
                return answer
        return probability_of(literal, self.models().narrowed(extra), named, budget)

    def models(self, *given: SentenceLike, counts: bool = True) -> Models:
        """Its models, or those in which some more sentences hold, ready to be weighed.

        Without `counts`, it leaves out quotas and such sentences as "exactly 2 of these".
        """
        models = self._all_models() if counts else self._models_without_counts()
        clauses = encode(map(sentence, given), self._variables)
        return models.narrowed(clauses) if clauses else models

    def __repr__(self) -> str:
        return f"<KnowledgeBase of {len(self._premises)} sentences>"

    def _repr_latex_(self) -> str | None:
        return self.sentences._repr_latex_() if len(self._premises) <= 100 else None
