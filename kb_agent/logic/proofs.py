"""Minimal proofs: which of the told sentences a conclusion really rests on.

By Russell and Norvig's section 7.5, sentences prove a query when they cannot hold together with
its negation. So this looks for a minimal unsatisfiable subset, by deleting one sentence at a time.

>>> from kb_agent.logic import KnowledgeBase
>>> KnowledgeBase("Rain => Wet", "Cold", "Rain").why("Wet")
['Rain => Wet', 'Rain']
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

from kb_agent.files import InputError
from kb_agent.logic.builders import SentenceLike, sentence
from kb_agent.logic.literals import YES, Clause, variables_in
from kb_agent.logic.sentences import as_latex
from kb_agent.logic.solving import Deadline, Solver
from kb_agent.logic.solving.rotation import Rotation

# A count may have thousands of clauses, and most proofs do without it. So a large premise is held
# back until the nearest rings of small ones have been tried.
_LARGE, _NEARBY = 200, 3  # clauses, and rings
_LONG = 30  # premises; a proof of more is worth the bookkeeping of model rotation


class Premise(NamedTuple):
    """A sentence as it was told, the note that came with it, and its clauses."""

    told: SentenceLike
    note: Any
    clauses: list[Clause]


class Proof(list[SentenceLike]):
    """Told sentences, as they were told and in that order. `notes` has each one's note."""

    def __init__(self, premises: Iterable[Premise] = ()) -> None:
        premises = list(premises)
        super().__init__(premise.told for premise in premises)
        self.notes = [premise.note for premise in premises]

    def _repr_latex_(self) -> str:
        lines = r" \\ ".join(as_latex(sentence(told)) for told in self)
        return rf"$\begin{{array}}{{l}}{lines}\end{{array}}$" if self else r"$\varnothing$"


class Contradiction(InputError):
    """The knowledge base has no model. `sentences` is a minimal set of told ones that clash."""

    def __init__(self, sentences: Proof) -> None:
        super().__init__("these sentences cannot all be true: " + "; ".join(map(str, sentences)))
        self.sentences = sentences
        self.args = (sentences,)


class Prover:
    """Finds proofs among a growing list of premises.

    It works on a scratch solver, where each premise has a switch. Switches on the knowledge base's
    own solver would slow every query, and most proofs need only a few premises near the query.
    """

    def __init__(self, premises: list[Premise]) -> None:
        self._premises = premises
        self._mentions: dict[int, list[int]] = defaultdict(list)  # variable -> premises' places
        self._indexed = 0

    def refute(self, denial: list[Clause], deadline: Deadline | None = None) -> Proof:
        """A minimal set of premises that cannot hold with `denial`. There must be one."""
        scratch = _Scratch()
        solver = scratch.solver
        scratch.add(denial, YES)
        switches: dict[int, int] = {}
        for ring in self._outward(denial):
            for place in ring:
                switches[scratch.add_switched(self._premises[place].clauses)] = place
            if not solver.solve(list(switches), deadline):
                break
        places = sorted(switches[switch] for switch in _minimize(scratch, list(switches), deadline))
        solver.close()
        return Proof(self._premises[place] for place in places)

    def note_growth(self, place: int, clauses: list[Clause]) -> None:
        """Learn that a premise has gained clauses."""
        if place < self._indexed:
            self._index(place, clauses)

    def _index(self, place: int, clauses: list[Clause]) -> None:
        for variable in variables_in(clauses):
            self._mentions[variable].append(place)

    def _outward(self, denial: list[Clause]) -> Iterator[list[int]]:
        """The premises' places in ever larger rings, those that share a variable with it first."""
        for place in range(self._indexed, len(self._premises)):
            self._index(place, self._premises[place].clauses)
        self._indexed = len(self._premises)
        taken: set[int] = set()
        ring: list[int] = []
        edge = variables_in(denial)
        held: set[int] = set()
        for depth in count():
            found = {place for v in edge for place in self._mentions[v]} - taken
            if depth < _NEARBY and (small := {p for p in found if self._is_small(p)}):
                found, held = small, held | found - small
            else:
                found, held = found | held, set()
            if not found:
                break
            taken |= found
            ring += sorted(found)
            edge = set().union(*(variables_in(self._premises[place].clauses) for place in found))
            if 4 * len(ring) >= len(taken):  # so a long chain takes few calls of the solver
                yield ring
                ring = []
        yield ring
        yield [place for place in range(len(self._premises)) if place not in taken]

    def _is_small(self, place: int) -> bool:
        return len(self._premises[place].clauses) <= _LARGE


class _Scratch:
    """Renumbers variables from 1, since a solver's work grows with its highest number."""

    def __init__(self) -> None:
        self._numbers = numbers = dict[object, int]({YES: YES})
        self.solver = Solver([[YES]], lambda: numbers.setdefault(object(), len(numbers) + 1))
        self.clauses: dict[int, list[Clause]] = {}  # under each switch; YES is one that stays on

    def add(self, clauses: list[Clause], switch: int) -> None:
        number = self._number
        renumbered = [[number(n) if n > 0 else -number(-n) for n in clause] for clause in clauses]
        self.clauses[switch] = renumbered
        self.solver.add([*clause, -switch] for clause in renumbered)

    def add_switched(self, clauses: list[Clause]) -> int:
        """Add clauses that hold only when the returned variable is assumed."""
        switch = self._number(object())
        self.add(clauses, switch)
        return switch

    def _number(self, variable: object) -> int:
        return self._numbers.setdefault(variable, len(self._numbers) + 1)


def _minimize(scratch: _Scratch, switches: list[int], deadline: Deadline | None) -> list[int]:
    """Drop each switch in turn, farthest first, and keep it only if the proof fails without it."""
    solver = scratch.solver
    core = set(solver.core())
    switches = [switch for switch in switches if switch in core]
    is_long = len(switches) > _LONG
    rotation = Rotation({s: scratch.clauses[s] for s in [YES, *switches]}) if is_long else None
    kept, needed = list[int](), {YES}
    while switches:
        switch = switches.pop()
        if switch in needed:
            kept.append(switch)
        elif solver.solve([*kept, *switches], deadline):
            kept.append(switch)
            if rotation:
                needed.add(switch)
                rotation.extend(needed, switch, set(solver.model()))
        else:
            core = set(solver.core())
            if rotation:
                rotation.dropped.update([switch], set(switches) - core)
            switches = [switch for switch in switches if switch in core]
    return kept
