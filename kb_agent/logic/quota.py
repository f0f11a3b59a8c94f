"""A count that grows: "at most k of these", where the list is not complete yet.

An agent that does not know its cave's size cannot name every square when it says that there is
only one Wumpus. The clauses are cardinality.py's counter, made one longer by each member.

>>> from kb_agent.logic import KnowledgeBase
>>> kb = KnowledgeBase("W13")
>>> one_wumpus = kb.quota(1)
>>> one_wumpus.include("W13")
>>> one_wumpus.include("W22")
>>> kb.ask("W22")
False
"""

from typing import Protocol

from kb_agent.logic.builders import SentenceLike, at_most, sentence
from kb_agent.logic.cardinality import count_one_more
from kb_agent.logic.clauses import Encoder
from kb_agent.logic.literals import NO, YES, Clause, Variables
from kb_agent.logic.sentences import Compound, Sentence, Symbol


class _Holder(Protocol):
    """What a quota needs of the knowledge base that was told it."""

    _variables: Variables

    def _extend(self, told: Sentence, clauses: list[Clause]) -> None: ...


class Quota(Sentence):
    """At most `bound` of the `members` are true, where members can be added at any time."""

    def __init__(self, kb: _Holder, bound: int) -> None:
        if bound < 0:
            raise ValueError(f"a quota's bound is a whole number from 0, not {bound!r}")
        self.bound, self._kb, self._counts = bound, kb, [YES]
        self.members: list[Sentence] = []

    def include(self, member: SentenceLike) -> None:
        """Count one more sentence against the bound."""
        encoder, given, counts = Encoder(self._kb._variables), sentence(member), self._counts
        literal = encoder.literal(given)
        if len(counts) > self.bound:  # there are enough already to fill the quota
            encoder.clauses.append([-counts[self.bound], -literal])
        else:
            counts = [*counts, NO]
        counts = count_one_more(encoder, counts, literal)
        self._kb._extend(self, encoder.clauses)
        self.members += [given]
        self._counts = counts

    def _copy_for(self, kb: _Holder) -> "Quota":
        """A quota that is this one so far, and grows apart from it."""
        twin = Quota(kb, self.bound)
        twin.members, twin._counts = list(self.members), self._counts
        return twin

    def plain(self) -> Symbol | Compound:
        return at_most(self.bound, self.members).plain()
