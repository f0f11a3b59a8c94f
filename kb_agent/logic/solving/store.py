"""The bookkeeping under a knowledge base: its premises, their clauses, and the solver's state."""

from collections import ChainMap
from collections.abc import Iterable
from typing import Any, Self

from kb_agent.files import InputError
from kb_agent.logic.builders import SentenceLike, sentence, symbol_name
from kb_agent.logic.clauses import define
from kb_agent.logic.counting.models import Models
from kb_agent.logic.literals import YES, Clause, Literal, Variables
from kb_agent.logic.model_checking import Model
from kb_agent.logic.notation.slips import clash_with
from kb_agent.logic.proofs import Contradiction, Premise, Proof, Prover
from kb_agent.logic.quota import Quota
from kb_agent.logic.sentences import COUNTS, Compound, Sentence, Symbol, symbols_in
from kb_agent.logic.solving import Deadline, Solver

Symbols = Iterable[SentenceLike] | None


class ClauseStore:
    """Keeps the solver, the prover and the model counter up to date with what has been told."""

    def __init__(self) -> None:
        self.revision = 0  # changes whenever an answer may have
        self._variables = Variables()
        self._declared: list[str] = []  # symbols that count although no sentence has them
        self._restart([])

    def _restart(self, premises: list[Premise]) -> None:
        clauses = [[YES], *(clause for premise in premises for clause in premise.clauses)]
        fresh = (
            Solver.lasting(self._variables.helper),
            Prover(premises),
            Models(self._variables.numbers),
        )
        self._solver, self._prover, self._models = fresh
        self._premises, self._clauses = premises, clauses
        self._countless: tuple[Models, int] = self._models, 0  # and how many premises it has seen
        self._asked: dict[Any, Literal] = {}
        self._in_solver = self._in_models = 0  # how many of the clauses each has been given
        self._consistent: bool | None = None  # None: not checked since the last tell
        self.revision += 1

    def __getstate__(self) -> tuple[Variables, list[Premise], int, list[str]]:
        """A copy gets a solver of its own."""
        return self._variables, self._premises, self.revision, self._declared

    def __setstate__(self, state: tuple[Variables, list[Premise], int, list[str]]) -> None:
        self._variables, premises, self.revision, self._declared = state
        self._restart(list(premises))

    def __copy__(self) -> Self:
        """A copy shares nothing that can change. A quota goes on growing only in the original."""
        twin = object.__new__(type(self))
        premises = [
            Premise(told._copy_for(twin) if isinstance(told, Quota) else told, note, list(clauses))
            for told, note, clauses in self._premises
        ]
        twin.__setstate__((self._variables.copy(), premises, self.revision, self._declared))
        return twin

    def _add(self, clauses: list[Clause], record: list[Any], entries: list[Any]) -> None:
        """Take in clauses, and add to the `record` of where they are from.

        Nothing here is a call, so an interrupt cannot fall between these lines. The solver gets
        the clauses at the next question, and giving it one twice does no harm.
        """
        self._consistent = None
        self._clauses += clauses
        record += entries
        self.revision += 1

    def _extend(self, told: Sentence, clauses: list[Clause]) -> None:
        """Add clauses to a sentence that was told before."""
        for place in reversed(range(len(self._premises))):
            if self._premises[place].told is told:
                self._prover.note_growth(place, clauses)
                return self._add(clauses, self._premises[place].clauses, clauses)
        raise InputError(f"{told} was retracted")

    def _load(self) -> None:
        self._solver.add(self._clauses[self._in_solver :])
        self._in_solver = len(self._clauses)

    def _satisfiable_with(self, literals: list[Literal], deadline: Deadline | None) -> bool:
        """Whether KB ∧ literals has a model. Raises Contradiction if the KB alone has none."""
        if self._consistent is None:
            self._load()
        if self._solver.solve(literals, deadline):
            self._consistent = True
            return True
        if not self._consistent:
            self._insist_on_consistency(deadline)
        return False

    def _is_consistent(self, deadline: Deadline | None) -> bool:
        if self._consistent is None:
            self._load()
            self._consistent = self._solver.solve((), deadline)
        return self._consistent

    def _insist_on_consistency(self, deadline: Deadline | None) -> None:
        if not self._is_consistent(deadline):
            raise Contradiction(self._prover.refute([], deadline))

    def _why(self, query: SentenceLike, deadline: Deadline | None) -> Proof | None:
        if self._satisfiable_with([-self._literal_for(query)], deadline):
            return None
        literal, definition = define(sentence(query), self._variables)
        return self._prover.refute([*definition, [-literal]], deadline)

    def _all_models(self) -> Models:
        if new := self._clauses[self._in_models :]:
            self._models = self._models.narrowed(new)
            self._in_models = len(self._clauses)
        return self._models

    def _models_without_counts(self) -> Models:
        models, seen = self._countless
        if new := [c for p in self._premises[seen:] if not is_count(p.told) for c in p.clauses]:
            models = models.narrowed(new)
        self._countless = models, len(self._premises)
        return models

    def _last_model(self, names: list[str]) -> Model:
        true = set(self._solver.model())
        return {name: self._variables.named(name) in true for name in names}

    def _told_symbols(self) -> list[str]:
        told = symbols_in(sentence(premise.told) for premise in self._premises)
        return list(dict.fromkeys([*self._declared, *told]))

    def _numbers(self, symbols: Symbols) -> dict[str, int]:
        if isinstance(symbols, str):
            raise TypeError(f"give a list of symbols, not the one text {symbols!r}")
        names = self._told_symbols() if symbols is None else map(symbol_name, symbols)
        return {name: self._variables.named(name) for name in names}

    def _read(self, given: SentenceLike) -> Sentence:
        """A sentence. In text, a new symbol is refused if it seems a slip for those in use."""
        read = sentence(given)
        if isinstance(given, str):
            names = dict.fromkeys(symbols_in([read]), 0)
            known = self._variables.numbers
            for name in names:
                if name not in known and (clash := clash_with(name, ChainMap(names, known))):
                    raise InputError(f"{name} {clash}")
        return read

    def _as_literal(self, given: Sentence) -> Literal | None:
        """The literal that a symbol or a negated symbol is."""
        if type(given) is Symbol:
            return self._variables.named(given.name)
        if type(given) is Compound and given.connective == "~":
            (operand,) = given.operands
            if type(operand) is Symbol:
                return -self._variables.named(operand.name)
        return None

    def _literal_for(self, query: SentenceLike) -> Literal:
        """A literal that stands for `query`. Defining one rules out no model, so it can stay."""
        if isinstance(query, Sentence):
            if literal := self._as_literal(query):
                return literal
            if not isinstance(query, Compound) or query.depth > 1:  # too costly to hash
                return self._define(query)
        try:
            return self._asked[query]
        except (KeyError, TypeError):  # new, or not hashable, which `sentence` will explain
            pass
        literal = self._asked[query] = self._define(self._read(query))
        return literal

    def _define(self, query: Sentence) -> Literal:
        literal, definition = define(query, self._variables)
        self._solver.add(definition)
        return literal


def is_count(told: SentenceLike) -> bool:
    """Whether it is a quota, or such a sentence as "exactly 2 of these"."""
    given = sentence(told)
    return isinstance(given, Quota) or (isinstance(given, Compound) and given.connective in COUNTS)


def true_in(model: list[Literal], literals: Iterable[Literal]) -> set[Literal]:
    """Those that `model` makes true. A variable that the solver has never seen counts as false."""
    return {n for n in literals if (model[abs(n) - 1] == n if abs(n) <= len(model) else n < 0)}
