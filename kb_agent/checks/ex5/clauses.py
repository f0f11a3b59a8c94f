"""Clauses as the lesson writes them: frozensets of literals such as "A" and "~B"."""

import random
from collections.abc import Collection, Iterable

from pysat.solvers import Minisat22

from kb_agent.checks.wording import show

Clause = frozenset[str]


def clause(text: str) -> Clause:
    """From literals with spaces between them."""
    return frozenset(text.split())


def clauses_of(text: str) -> list[Clause]:
    """From clauses with commas between them."""
    return [clause(each) for each in text.split(",")]


def opposite(literal: str) -> str:
    """A for ~A, and ~A for A."""
    return literal[1:] if literal.startswith("~") else f"~{literal}"


class Numbering:
    """Literals as the library has them: a number for each symbol, and minus that for "not"."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._literals: dict[int, str] = {}

    def of(self, literals: Iterable[str]) -> list[int]:
        """The numbers of some literals, each once."""
        return [self._numbers.get(each) or self._new(each) for each in dict.fromkeys(literals)]

    def back(self, numbers: Iterable[int]) -> Clause:
        """The literals of some numbers."""
        return frozenset(map(self._literals.__getitem__, numbers))

    def _new(self, literal: str) -> int:
        number = len(self._numbers) // 2 + 1
        self._numbers |= {literal: number, opposite(literal): -number}
        self._literals |= {number: literal, -number: opposite(literal)}
        return number


def symbols_in(clauses: Iterable[Clause]) -> list[str]:
    """The symbols, in order."""
    return sorted({literal.lstrip("~") for each in clauses for literal in each})


def typed(value: object) -> str:
    """A clause, a model or a collection of clauses, as a student would type it."""
    if isinstance(value, frozenset | set) and all(isinstance(each, str) for each in value):
        literals = sorted(value, key=lambda literal: (literal.lstrip("~"), literal))
        if isinstance(value, frozenset):
            return f'clause("{" ".join(literals)}")'
        return "{" + ", ".join(map(repr, literals)) + "}" if literals else "set()"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(typed, value))[:16]) + "}"
    return f"[{', '.join(map(typed, value[:16]))}]" if isinstance(value, list) else show(value)


def random_clauses(symbols: int, ratio: float, seed: int | str = 0) -> list[Clause]:
    """`ratio` times as many clauses as symbols, each with three literals drawn at random."""
    rng = random.Random(f"{symbols} {ratio} {seed}")
    return [
        frozenset(rng.choice(("", "~")) + f"X{n}" for n in rng.sample(range(1, symbols + 1), 3))
        for _ in range(round(ratio * symbols))
    ]


def is_satisfiable(clauses: Collection[Clause]) -> bool:
    """Whether the clauses have a model, according to MiniSat."""
    with Minisat22(bootstrap_with=map(Numbering().of, filter(None, clauses))) as solver:
        return all(clauses) and bool(solver.solve())


def dead_ends(clauses: Collection[Clause]) -> int:
    """How many conflicts MiniSat meets before it knows whether the clauses have a model."""
    numbering = Numbering()
    with Minisat22(bootstrap_with=[numbering.of(sorted(each)) for each in clauses]) as solver:
        solver.solve()
        return int(solver.accum_stats()["conflicts"])


def entails(clauses: Collection[Clause], goal: Clause) -> bool:
    """Whether a clause is true in every model of some others."""
    return not is_satisfiable([*clauses, *(frozenset([opposite(literal)]) for literal in goal)])
