"""The clauses that a refutation needs, over the sentences' own symbols.

They are clauses of the textbook's conjunctive normal form, but that form is never written out: for
"at most one of 100" it has 4,950 clauses, and a proof may need one. Instead, take a model of the
clauses so far. Some sentence is false in it, because of a few literals, and the negations of those
are a clause of that sentence. Add it, and go on until there is no model.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing

from kb_agent.logic.clauses import encode
from kb_agent.logic.literals import YES, Literal, Variables
from kb_agent.logic.proofs import Premise, Prover
from kb_agent.logic.resolution import Clause
from kb_agent.logic.sentences import Compound, Sentence, Symbol, symbols_in
from kb_agent.logic.solving import Deadline, Solver

Verdict = tuple[bool, frozenset[Literal]]  # a sentence's value, and true literals that settle it

_MANY = 30  # sentences
_SHORT = 16  # symbols in a sentence, and clauses of it


def needed_clauses(
    sentences: Sequence[Sentence], variables: Variables, most: int, deadline: Deadline | None
) -> dict[Clause, int] | None:
    """A minimal set of clauses with no model, each with the place of the sentence that it is from.

    The sentences must have no model. Gives None after looking at `most` clauses.
    """
    solver, sources = Solver([[YES]]), dict[Clause, int]()
    if len(sentences) > _MANY:  # one model at a time would go through them all for each clause
        for place, sentence in enumerate(sentences):
            for clause in _first_clauses(sentence, variables, deadline):
                sources.setdefault(frozenset(clause), place)
                solver.add([clause])
        most += len(sources)
    settled: dict[int, frozenset[Literal]] = {}  # what made each sentence true, when it last was
    while solver.solve((), deadline):
        if len(sources) > most:
            return None
        model, before = Valuation(set(solver.model()), variables), len(sources)
        for place, sentence in enumerate(sentences):
            if place in settled and settled[place] <= model.true:
                continue
            holds, because = model.judge(sentence)
            if holds:
                settled[place] = because
            else:
                clause = [-literal for literal in sorted(because)]
                sources.setdefault(frozenset(clause), place)
                solver.add([clause])
        if len(sources) == before:
            raise ValueError("these sentences have a model, so they have no refutation")
    solver.close()
    in_order = sorted(sources, key=sources.__getitem__)
    prover = Prover([Premise(True, clause, [sorted(clause)]) for clause in in_order])
    return {clause: sources[clause] for clause in prover.refute([], deadline).notes}


def _first_clauses(
    sentence: Sentence, variables: Variables, deadline: Deadline | None
) -> Iterator[list[Literal]]:
    """The first few clauses of a short sentence, found in that way from its countermodels."""
    own = Variables()
    if len(symbols_in([sentence])) > _SHORT:
        return
    with closing(Solver([[YES], *encode([~sentence], own)])) as solver:
        number = {n: variables.named(name) for name, n in own.numbers.items()}
        for _ in range(_SHORT):
            if not solver.solve((), deadline):
                return
            _, because = Valuation(set(solver.model()), own).judge(sentence)
            solver.add([[-literal for literal in because]])
            yield [-number[n] if n > 0 else number[-n] for n in sorted(because)]


class Valuation:
    """Judges sentences in one model. A variable that is not among the `true` literals is false."""

    def __init__(self, true: set[Literal], variables: Variables) -> None:
        self.true, self._variables = true, variables
        self._done: dict[int, tuple[Sentence, Verdict]] = {}  # by identity, as in the Encoder

    def judge(self, sentence: Sentence) -> Verdict:
        """PL-TRUE?, which also says why."""
        if isinstance(sentence, Symbol):
            variable = self._variables.named(sentence.name)
            holds = variable in self.true
            return holds, frozenset([variable if holds else -variable])
        if id(sentence) not in self._done:
            plain = sentence.plain()
            if isinstance(plain, Symbol):
                return self.judge(plain)
            parts = [self.judge(operand) for operand in plain.operands]
            self._done[id(sentence)] = sentence, _combine(plain, parts)
        return self._done[id(sentence)][1]


def true_range(sentence: Compound) -> tuple[int, int]:
    """The fewest and the most operands that may be true, for "and", "or" or a count."""
    size, bound = len(sentence.operands), sentence.bound
    return {
        "&": (size, size),
        "|": (1, size),
        "at_least": (bound, size),
        "at_most": (0, bound),
        "exactly": (bound, bound),
    }[sentence.connective]


def _combine(sentence: Compound, parts: list[Verdict]) -> Verdict:
    match sentence.connective:
        case "~":
            return not parts[0][0], parts[0][1]
        case "=>":
            return _between(1, 2, [(not parts[0][0], parts[0][1]), parts[1]])
        case "^" | "<=>":
            odd = sum(holds for holds, _ in parts) % 2 == 1
            because = frozenset[Literal]().union(*(why for _, why in parts))
            return odd == (sentence.connective == "^"), because
    return _between(*true_range(sentence), parts)


def _between(low: int, high: int, parts: list[Verdict]) -> Verdict:
    """Whether from `low` to `high` of the parts are true, for as few reasons as will do."""
    true = sorted((why for holds, why in parts if holds), key=len)
    false = sorted((why for holds, why in parts if not holds), key=len)
    if len(true) < low:
        enough = false[: max(0, len(parts) - low + 1)]
    elif len(true) > high:
        enough = true[: high + 1]
    else:
        enough = true[:low] + false[: max(0, len(parts) - high)]
    return low <= len(true) <= high, frozenset[Literal]().union(*enough)
