"""The steps of a proof, from `derive`, in words.

Most of a run's proofs are one argument about different squares. So each argument is derived and
stored once, with {0}, {1} and so on where its squares go.
"""

import re
from collections.abc import Iterable

from kb_agent.logic import Derivation, DerivationTooLong, Proof, Sentence
from kb_agent.logic.derivations import Step
from kb_agent.trace import Trace
from kb_agent.trace.record import Line
from kb_agent.wumpus.axioms import Fact
from kb_agent.wumpus.grid import Square
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.proof_text import (
    SIGNS,
    Explanation,
    in_words,
    kills,
    taken_for_granted,
)

MOST_STEPS = 60  # of resolution; no one would read more

_SQUARE = re.compile(r"[\[(](\d+),(\d+)[\])]")
_SYMBOL = re.compile(r"(~?)([PWBS]|L(\d+))\[(\d+,\d+)\]")
_PHRASES = {
    "P": "({square}) has {a} pit",
    "W": "({square}) has {a} Wumpus",
    "L": "({square}) has {a} live Wumpus after arrow {arrow}",
    "B": "there is {a} breeze at ({square})",
    "S": "there is {a} stench at ({square})",
}


class ProofWriter:
    """Cites explanations in a trace, each with its steps."""

    def __init__(self, knowledge: CaveKnowledge, trace: Trace) -> None:
        self._knowledge, self._trace = knowledge, trace
        self._derived: dict[str, tuple[int, list[int]] | None] = {}
        self._places: dict[str, int] = {}

    def cite(self, explanation: Explanation) -> int:
        """The place of an explanation among the trace's proofs."""
        known = len(self._trace.proofs)
        place = self._trace.cite(explanation.text, explanation.evidence)
        if place == known:
            arguments = [self._argument(*proof) for proof in explanation.proofs]
            if all(arguments):
                self._trace.proofs[place]["steps"] = [each for each in arguments if each]
        return place

    def _argument(
        self, claim: Sentence, premises: Proof, facts: list[Fact]
    ) -> tuple[int, list[Square]] | None:
        """The place of a claim's derivation in the trace, and the squares that fill it in."""
        squares: dict[Square, int] = {}
        shape = _blanked(f"{claim} {list(premises)} {in_words(facts)}", squares)
        if shape not in self._derived:
            self._derived[shape] = self._derive(claim, squares)
        if (derived := self._derived[shape]) is None:
            return None
        in_order = list(squares)
        return derived[0], [in_order[place] for place in derived[1]]

    def _derive(self, claim: Sentence, squares: dict[Square, int]) -> tuple[int, list[int]] | None:
        """Store a derivation. Returns its place, and which of `squares` it speaks of."""
        try:
            derivation = self._knowledge.kb.derive(claim, budget=MOST_STEPS)
        except DerivationTooLong:
            return None
        assert derivation is not None
        used: dict[Square, int] = {}
        lines: list[Line] = [
            (_blanked(self._said(step, derivation), used), list(step.parents))
            for step in derivation.steps
        ]
        if not used.keys() <= squares.keys():
            return None
        place = self._places.setdefault(str(lines), len(self._trace.derivations))
        if place == len(self._trace.derivations):
            self._trace.derivations.append(lines)
        return place, [squares[square] for square in used]

    def _said(self, step: Step, derivation: Derivation) -> str:
        """One step. The player adds the numbers of the two that a resolvent comes from."""
        helpers = {name: _phrase(words) for name, words in derivation.helpers.items()}
        clause = _clause(step.clause, helpers)
        if not step.clause:
            return f"a contradiction, so {_phrase(str(derivation.query))}"
        if step.parents:
            return clause
        if step.negates_query:
            return f"Suppose that {clause}"
        if not isinstance(fact := step.note, Fact):
            walls = in_words(self._walls_of_rule(step.clause))
            return f"By the rules{walls and f', and {walls}'}: {clause}"
        if "breeze" in fact.words or "stench" in fact.words:
            return f"Perceived: {clause}"
        counted = [] if fact.square else kills(self._knowledge)
        grounds = in_words([fact, *counted, *taken_for_granted(self._knowledge, fact)])
        return f"{grounds[0].upper()}{grounds[1:]}: {clause}"

    def _walls_of_rule(self, clause: Iterable[str]) -> list[Fact]:
        """The walls that shorten a clause such as "if there is a breeze, then a pit is beside"."""
        for literal in clause:
            if literal.startswith(("~B[", "~S[")) and (found := _SQUARE.search(literal)):
                return taken_for_granted(self._knowledge, Fact(SIGNS[0], _square(found)))
        return []


def _clause(literals: Iterable[str], helpers: dict[str, str]) -> str:
    """A clause as a person would say it: "if A and B, then C or D"."""

    def said(literal: str) -> str:
        if (meaning := helpers.get(literal.lstrip("~"))) is None:
            return _phrase(literal)
        return f"it is {'false' if literal[0] == '~' else 'true'} that [{meaning}]"

    conditions = sorted(literal[1:] for literal in literals if literal[0] == "~")
    choices = sorted(literal for literal in literals if literal[0] != "~")
    if conditions and not choices:
        choices = [f"~{conditions.pop()}"]
    then = " or ".join(map(said, choices))
    return f"if {' and '.join(map(said, conditions))}, then {then}" if conditions else then


def _phrase(text: str) -> str:
    """`text` with each of its literals in words."""

    def said(literal: re.Match[str]) -> str:
        no, kind, arrow, square = literal.groups()
        return _PHRASES[kind[0]].format(square=square, a="no" if no else "a", arrow=arrow)

    return _SYMBOL.sub(said, text)


def _blanked(text: str, squares: dict[Square, int]) -> str:
    """`text` with a numbered blank for each square. New ones are added to `squares`."""
    return _SQUARE.sub(lambda at: f"{{{squares.setdefault(_square(at), len(squares))}}}", text)


def _square(found: re.Match[str]) -> Square:
    return int(found[1]), int(found[2])
