"""Models, one by one: the truth table of Russell and Norvig's Figure 7.9.

KB ⊨ α just when α is true in every row where KB is true (section 7.4.4).

>>> from kb_agent.logic import KnowledgeBase
>>> KnowledgeBase("Rain => Wet", "Rain").truth_table("Wet | Cold", symbols=["Rain", "Wet"])
Rain   Wet    Cold   Rain => Wet  KB     Wet | Cold
false  false  false  true         false  false
false  false  true   true         false  true
false  true   false  true         false  true
false  true   true   true         false  true
true   false  false  false        false  false
true   false  true   false        false  true
true   true   false  true         true   true        <- a model
true   true   true   true         true   true        <- a model
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count, product

from kb_agent.files import Limit
from kb_agent.logic.literals import YES, Clause, Literal, Variables, variables_in
from kb_agent.logic.sentences import Sentence, Symbol, symbols_in
from kb_agent.logic.solving import Deadline, Solver
from kb_agent.logic.steps.clause_form import Valuation

Model = dict[str, bool]  # each symbol's value, by its name

TABLE = Limit("a truth table", 10, "symbols")


def each_model(
    clauses: list[Clause], numbers: dict[str, int], deadline: Deadline | None
) -> Iterator[Model]:
    """Each way to give some symbols values that extend to a model. One found is then ruled out."""
    spare = count(max([YES, *variables_in(clauses), *numbers.values()]) + 1)
    solver = Solver(clauses, spare.__next__)
    while solver.solve((), deadline):
        true = set(solver.model())
        yield {name: number in true for name, number in numbers.items()}
        solver.add([[-number if number in true else number for number in numbers.values()]])


@dataclass(frozen=True, repr=False)
class TruthTable:
    """`rows` of values under `headings`. The column at place `kb` marks the models."""

    headings: list[str]
    rows: list[list[bool]]
    kb: int

    def __repr__(self) -> str:
        widths = [max(5, len(heading)) for heading in self.headings]
        lines = [[*self.headings, ""]]
        lines += [[*map(_word, row), "<- a model" * row[self.kb]] for row in self.rows]
        return "\n".join("  ".join(map(str.ljust, line, [*widths, 0])).rstrip() for line in lines)

    def _repr_html_(self) -> str:
        marked = ' style="font-weight:bold;background:rgba(40,160,80,.25)"'
        head = "".join(f"<th>{escape(heading)}</th>" for heading in self.headings)
        rows = "".join(
            f"<tr{marked * row[self.kb]}>{''.join(f'<td>{_word(v)}</td>' for v in row)}</tr>"
            for row in self.rows
        )
        return f'<table class="tex2jax_ignore"><thead><tr>{head}</tr></thead>{rows}</table>'


def truth_table(
    names: list[str],
    told: Sequence[Sentence],
    queries: Sequence[Sentence],
    variables: Variables,
    is_model: Callable[[list[Literal]], bool],
) -> TruthTable:
    """A row for each way to give the symbols values, and a column for what that decides."""
    TABLE.check(len(names))
    decided = [s for s in told if not isinstance(s, Symbol) and set(symbols_in([s])) <= set(names)]
    rows = []
    for values in product([False, True], repeat=len(names)):
        numbers = map(variables.named, names)
        literals = [n if value else -n for n, value in zip(numbers, values, strict=True)]
        judge = Valuation(set(literals), variables).judge
        before, after = ([judge(s)[0] for s in part] for part in (decided, queries))
        rows.append([*values, *before, is_model(literals), *after])
    headings = [*names, *map(str, decided), "KB", *map(str, queries)]
    return TruthTable(headings, rows, kb=len(names) + len(decided))


def _word(value: bool) -> str:
    return "true" if value else "false"
