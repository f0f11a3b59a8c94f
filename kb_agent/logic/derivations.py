"""`derive`: a proof by resolution, step by step, as in Russell and Norvig's section 7.5.2.

To show that KB ⊨ α, put KB ∧ ¬α into clauses, and resolve until the empty clause appears. Only the
sentences that `why` names take part, and only those of their clauses that are needed.

>>> from kb_agent.logic import KnowledgeBase
>>> KnowledgeBase("B11 <=> (P12 | P21)", "~B11").derive("~P12")
~P12 follows, since its negation leads to the empty clause:
1. B11 | ~P12  from B11 <=> (P12 | P21)
2. ~B11        told
3. ~P12        resolve 1 and 2 on B11
4. P12         the query, negated
5. (empty)     resolve 3 and 4 on P12
"""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from itertools import count
from typing import Any, NamedTuple

from kb_agent.drawing import Drawing
from kb_agent.logic.builders import SentenceLike, sentence
from kb_agent.logic.literals import Variables
from kb_agent.logic.proofs import Proof
from kb_agent.logic.sentences import Compound, Sentence
from kb_agent.logic.solving import Deadline
from kb_agent.logic.steps.clause_form import needed_clauses
from kb_agent.logic.steps.clause_learning import refute
from kb_agent.logic.steps.helper_symbols import Abbreviator, TooManyHelpers, in_words
from kb_agent.logic.steps.picture import draw_refutation, in_order

STEPS = 1000  # the resolution steps that a derivation may take, unless it is given a budget
_READABLE = 60  # a proof of no more steps than this is drawn, and never uses helper symbols


class Step(NamedTuple):
    """A clause, and where it comes from."""

    clause: frozenset[str]  # literals, such as "P12" and "~B11"
    parents: tuple[int, ...] = ()  # the places of the two steps that resolve to it
    pivot: str | None = None  # the symbol that they resolve on
    source: "SentenceLike | None" = None  # with no parents: the told sentence that it is part of,
    note: Any = None  # and that sentence's note,
    negates_query: bool = False  # or else it is part of the negated query


@dataclass(frozen=True, repr=False)
class Derivation:
    """A resolution refutation of `query` from `premises`. The last step's clause is empty.

    `definitions` has the sentence that each helper symbol stands for. Most proofs have none.
    """

    query: Sentence
    premises: Proof
    steps: list[Step]
    definitions: dict[str, Compound]

    @property
    def resolutions(self) -> int:
        """How many of the steps are resolvents."""
        return sum(bool(step.parents) for step in self.steps)

    @property
    def helpers(self) -> dict[str, str]:
        """What each helper symbol says, in words."""
        return {name: in_words(meaning) for name, meaning in self.definitions.items()}

    def draw(self) -> Drawing:
        """The proof tree."""
        return draw_refutation(self.steps)

    def __repr__(self) -> str:
        clauses = [" | ".join(in_order(step.clause)) or "(empty)" for step in self.steps]
        digits, width = len(str(len(clauses))), min(48, max(map(len, clauses)))
        lines = [f"{self.query} follows, since its negation leads to the empty clause:"]
        for number, (clause, step) in enumerate(zip(clauses, self.steps, strict=True), 1):
            lines.append(f"{number:{digits}}. {clause:{width}}  {_origin(step, clause)}")
        lines += [f"{name} says that {words}" for name, words in self.helpers.items()]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        tree = self.draw().svg if len(self.steps) <= _READABLE else ""
        lines = f'<pre style="white-space:pre;margin:0 0 1em">{escape(repr(self))}</pre>'
        return f'<div style="overflow-x:auto">{lines}{tree}</div>'


class DerivationTooLong(Exception):
    """The query follows, but no proof was found within the budget. `why` has its premises."""

    def __init__(self, why: Proof, budget: int) -> None:
        super().__init__(why, budget)
        self.why, self.budget = why, budget

    def __str__(self) -> str:
        shown = "; ".join(map(str, self.why[:10])) or "no sentence at all"
        more = f"; and {len(self.why) - 10:,} more, all in this error's `why`"
        return (
            f"the query follows, but no proof was found within the budget of {self.budget:,} "
            f"resolution steps. It rests on: {shown}{more if len(self.why) > 10 else ''}"
        )


def derive(
    query: Sentence, premises: Proof, budget: int, taken: Container[str], deadline: Deadline | None
) -> Derivation:
    """A refutation from premises that prove `query`. No helper gets a name that is `taken`."""
    if len(premises) > budget + 1:  # each is needed, and each step joins only two
        raise DerivationTooLong(premises, budget)
    origins = [
        Step(frozenset(), source=told, note=note)
        for told, note in zip(premises, premises.notes, strict=True)
    ]
    origins.append(Step(frozenset(), negates_query=True))
    given = list(
        zip([*(sentence(told).plain() for told in premises), ~query], origins, strict=True)
    )
    steps = _refutation(given, budget, deadline)

    abbreviator = Abbreviator(most=5 * budget)
    if steps is None or len(steps) > 2 * _READABLE:
        with suppress(TooManyHelpers):
            flat = [(part, origin) for s, origin in given for part in abbreviator.flatten(s)]
            worthwhile = len(steps) // 4 if steps else budget  # half as many resolutions
            if abbreviator.meanings:
                steps = _refutation(flat, worthwhile, deadline) or steps
    if steps is None:
        raise DerivationTooLong(premises, budget)
    return Derivation(query, premises, *_name_helpers(steps, abbreviator.meanings, taken))


def _refutation(
    given: list[tuple[Sentence, Step]], budget: int, deadline: Deadline | None
) -> list[Step] | None:
    """Steps that refute some sentences. Each comes with the origin that its clauses are to have."""
    variables = Variables()
    sources = needed_clauses([s for s, _ in given], variables, 100 + 3 * budget, deadline)
    if sources is None or len(sources) > budget + 1:
        return None
    if (lines := refute(sources, budget, deadline)) is None:
        return None
    text = {number: name for name, number in variables.numbers.items()}
    text |= {-number: f"~{name}" for number, name in text.items()}
    steps = []
    for clause, parents in lines:
        literals = frozenset(text[literal] for literal in clause)
        if parents:
            (pivot,) = lines[parents[0]][0] - clause
            steps.append(Step(literals, parents, text[abs(pivot)]))
        else:
            steps.append(given[sources[clause]][1]._replace(clause=literals))
    return steps


def _name_helpers(
    steps: list[Step], meanings: dict[str, Compound], taken: Container[str]
) -> tuple[list[Step], dict[str, Compound]]:
    """Call the helpers that the steps use H1, H2 and so on."""
    used = {step.pivot for step in steps}
    free: Iterator[str] = (f"H{n}" for n in count(1) if f"H{n}" not in taken)
    if not (names := {helper: next(free) for helper in meanings if helper in used}):
        return steps, {}
    new = names | {f"~{helper}": f"~{name}" for helper, name in names.items()}
    renamed = [
        step._replace(
            clause=frozenset(new.get(literal, literal) for literal in step.clause),
            pivot=step.pivot and new.get(step.pivot, step.pivot),
        )
        for step in steps
    ]
    return renamed, {name: meanings[helper] for helper, name in names.items()}


def _origin(step: Step, clause: str) -> str:
    if step.parents:
        return f"resolve {step.parents[0] + 1} and {step.parents[1] + 1} on {step.pivot}"
    if step.source is None:
        return "the query, negated"
    told = str(sentence(step.source))
    if told == clause:
        return "told"
    return f"from {told if len(told) <= 72 else told[:69] + '...'}"
