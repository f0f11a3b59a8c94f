"""Resolution on clauses of text: its rule, its slips, finding a proof, and growing one."""

from collections.abc import Iterator
from contextlib import closing

from kb_agent.logic.resolution import pl_resolution
from kb_agent.logic.solving import Solver
from kb_agent.logic.steps.picture import in_order
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.literals import opposite, symbol_of, symbols_of

Clause = frozenset[str]


def clashes(one: Clause, other: Clause) -> list[str]:
    """The literals of one clause whose opposites are in the other."""
    return [literal for literal in in_order(one) if opposite(literal) in other]


def resolvents(one: Clause, other: Clause) -> list[Clause]:
    """What two clauses give: a resolvent for each clash."""
    return [(one - {literal}) | (other - {opposite(literal)}) for literal in clashes(one, other)]


def grow(query: str, symbols: list[str], count: int, dice: Dice) -> list[Clause] | None:
    """So many clauses that prove the query: split one into two that resolve to it, and repeat."""
    leaves = [([query], [symbol for symbol in symbols if symbol != symbol_of(query)])]
    while len(leaves) < count:
        if not (splittable := [leaf for leaf in leaves if leaf[1]]):
            return None
        clause, unused = leaf = min(dice.sample(splittable, 3), key=lambda leaf: len(leaf[0]))
        pivot = dice.pick(unused)
        one, other = [pivot], [opposite(pivot)]
        for literal in clause:
            for parent in dice.pick([[one], [other], [one], [other], [one, other]]):
                parent.append(literal)
        leaves.remove(leaf)
        leaves += [(parent, [s for s in unused if s != pivot]) for parent in (one, other)]
    clauses = [frozenset(clause) for clause, _ in leaves]
    return clauses if max(map(len, clauses)) <= 3 else None


def misresolved(one: Clause, other: Clause) -> Iterator[tuple[str, Clause]]:
    """What each slip makes of two clauses."""
    both, pivots = one | other, clashes(one, other)
    if len(pivots) > 1:
        yield "two at once", both - {*pivots, *map(opposite, pivots)}
    if len(pivots) == 1:
        [right] = resolvents(one, other)
        for literal in in_order(right):
            yield "lost literal", right - {literal}
        for literal in (pivots[0], opposite(pivots[0])):
            yield "kept pivot", right | {literal}
    for literal in in_order(one & other) if not pivots else []:
        yield "same sign", both - {literal}


def has_model(clauses: list[Clause]) -> bool:
    """Whether some clauses can all be true."""
    numbers = _numbers(clauses)
    with closing(Solver([numbers[literal] for literal in clause] for clause in clauses)) as solver:
        return solver.solve()


def refutation(clauses: list[Clause]) -> list[tuple[Clause, list[Clause]]]:
    """Each clause of a proof by PL-RESOLUTION, with its parents.

    First each clause in turn is dropped if the rest will do, which keeps the search small.
    """
    for clause in list(clauses):
        if not has_model(others := [other for other in clauses if other != clause]):
            clauses = others
    numbers = _numbers(clauses)
    text = {number: literal for literal, number in numbers.items()}
    lines = pl_resolution([numbers[literal] for literal in clause] for clause in clauses) or []
    proof = [frozenset(text[number] for number in clause) for clause, _ in lines]
    return [(proof[n], [proof[place] for place in parents]) for n, (_, parents) in enumerate(lines)]


def _numbers(clauses: list[Clause]) -> dict[str, int]:
    true = {symbol: number for number, symbol in enumerate(symbols_of(clauses), 1)}
    return true | {opposite(symbol): -number for symbol, number in true.items()}
