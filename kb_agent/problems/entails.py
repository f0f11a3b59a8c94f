"""Say which queries follow, with a countermodel for each that does not (the book's section 7.3)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, Self

from kb_agent.logic import KnowledgeBase, Sentence, sentence
from kb_agent.logic.model_checking import Model
from kb_agent.logic.sentences import Compound, Connective, symbols_in
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choice, Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.literals import some_literals, some_symbols, symbol_of
from kb_agent.problems.support.reading import Line, by_number, literals_in
from kb_agent.problems.support.sentences import holds, is_equivalent, some_sentence
from kb_agent.problems.support.writing import bullets, in_words, numbered, paragraphs, pretty, table

_NO = r"no|n|false|not entailed|(?:it )?does ?n[o'’]t(?: follow)?|counter ?-?(?:model|example)"
_YES = r"yes|y|true|entailed|entails|(?:it )?follows"
_FILLER = (
    r"(?i)\b(counter ?-?(model|example)|model|e\.g\.?|when|with|take)(?!\w)[ :=]*|^[ :,.–—]+|- "
)


class Verdict(NamedTuple):
    """Whether a query is said to follow, and if not, the values that are given to show it."""

    follows: bool
    values: Model

    def __str__(self) -> str:
        literals = " ".join("~" * (not value) + symbol for symbol, value in self.values.items())
        return "yes" if self.follows else f"no, {literals}".rstrip(", ")


YES = Verdict(True, {})


@dataclass(frozen=True, repr=False)
class Entails(Problem[dict[int, Verdict]]):
    """None of the `told` sentences is idle, and none proves a query by itself."""

    told: list[str]
    queries: list[str]

    kind = "entails"
    title = "What follows?"
    lesson = "ex2"
    rules = (
        "Write a line for each query: `1: yes` if it follows. If it does not, give a countermodel, "
        "which makes the whole knowledge base true and the query false: `2: no, P ~Q R` says that "
        "P and R are true, and Q is false."
    )
    marking = (
        "A query that follows is worth one share. One that does not is worth two: half a share for "
        "saying so, and the rest for any countermodel."
    )
    many_answers = True
    has_closed_form = True
    WORK = {1: range(10, 17), 2: range(19, 28), 3: range(29, 38)}  # see `work`
    MODELS = {1: range(2, 5), 2: range(3, 6), 3: range(4, 7)}
    LINES = {1: 3, 2: 4, 3: 4}
    SLIPS = {
        "possible is entailed": "To follow, a query must be true in every model, not just in some.",
        "not a model": "A countermodel must make every sentence of the knowledge base true.",
        "query is true": "A countermodel must make the query false.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        symbols = some_symbols(level + 2, dice)

        def some(size: int, *connectives: Connective) -> Sentence:
            literals = dice.shuffled(some_literals(symbols, size, dice))
            return some_sentence(literals, list(connectives), dice)

        sizes = {1: [2, 2], 2: [2, 2, 3], 3: [2, 2, 3, 3, 3]}[level]
        told = [some(size, "=>", "=>", "|", "<=>", "&") for size in dice.shuffled(sizes)]
        if any(isinstance(each, Compound) and each.connective == "&" for each in told):
            return None  # it would give a symbol's value away
        made = cls(level, list(map(str, told)), [])
        if made.symbols != symbols or len(made.models) not in cls.MODELS[level]:
            return None
        if any(KnowledgeBase(*told[:n], *told[n + 1 :]).entails(told[n]) for n in range(len(told))):
            return None
        yeses = 1 if level == 1 else dice.between(1, 2)
        wanted = {True: yeses, False: cls.LINES[level] - yeses}  # by whether it follows
        queries: list[Sentence] = []
        for _ in range(40):
            query = some(dice.pick([1, 2, 2, 2]), "=>", "|", "|", "&")
            values = [holds(query, model) for model in made.models]
            if not any(values) or not wanted[all(values)]:
                continue
            is_plain = all(values) and any(KnowledgeBase(each).entails(query) for each in told)
            if not is_plain and not any(is_equivalent(query, other) for other in queries):
                queries.append(query)
                wanted[all(values)] -= 1
            if not any(wanted.values()):
                return cls(level, made.told, list(map(str, dice.shuffled(queries))))
        return None

    @cached_property
    def symbols(self) -> list[str]:
        """In alphabetical order."""
        return sorted(symbols_in(map(sentence, self.told)))

    @cached_property
    def models(self) -> list[Model]:
        """The knowledge base's models, in the order of a truth table."""
        models = KnowledgeBase(*self.told).each_model(self.symbols)
        return sorted(models, key=lambda model: list(model.values()))

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """A right answer for each query, by its number."""
        return {number: self._first_where(query, False) for number, query in self._queries.items()}

    def _first_where(self, query: Sentence, value: bool) -> Verdict:
        return next((Verdict(False, m) for m in self.models if holds(query, m) == value), YES)

    @cached_property
    def _queries(self) -> dict[int, Sentence]:
        return dict(enumerate(map(sentence, self.queries), 1))

    @property
    def work(self) -> int:
        """The literals to read in the knowledge base, and then each query in each model."""
        literals = sum(letter.isalpha() for told in self.told for letter in told)
        return literals + len(self.models) * len(self.queries)

    @property
    def question(self) -> str:
        return paragraphs(
            "A knowledge base has these sentences.",
            bullets(map(pretty, self.told)),
            "Which of these queries follow from it?",
            numbered(map(pretty, self.queries)),
        )

    @property
    def solution(self) -> str:
        return _typed(self.verdicts)

    @property
    def working(self) -> str:
        headings = [*self.symbols, *(f"{n}: {pretty(query)}" for n, query in self._queries.items())]
        rows = [
            [str(value).lower() for value in model.values()]
            + ["true" if holds(query, model) else "**false**" for query in self._queries.values()]
            for model in self.models
        ]
        return paragraphs(
            f"Of the {2 ** len(self.symbols)} rows of the truth table, only these make every "
            "sentence of the knowledge base true.",
            table(headings, rows),
            "A query follows if it is true in all of them. Any row in which it is false is a "
            "countermodel.",
        )

    def parse(self, lines: list[Line]) -> dict[int, Verdict]:
        said = {}
        for number, line, text in by_number(lines, len(self.queries), "query"):
            if denial := re.match(rf"(?i)({_NO})\b", text):
                rest = re.sub(_FILLER, " ", text[denial.end() :])
                literals = literals_in(rest, self.symbols, line)
                values = {symbol_of(literal): literal in self.symbols for literal in literals}
                if len(values) < len(set(literals)):
                    raise line.error("a model gives each symbol only one value")
                said[number] = Verdict(False, values)
            elif re.match(rf"(?i)({_YES})\b(?!.*\b(no|not)\b)", text):
                said[number] = YES
            else:
                raise line.error("write yes, or else no and a countermodel, as in 2: no, P ~Q R")
        return said

    def judge(self, given: dict[int, Verdict]) -> Mark:
        marks = [self._judge_one(number, given.get(number)) for number in self.verdicts]
        if not (faults := [mark for mark in marks if mark.message]):
            return RIGHT
        shares = sum(1 if verdict.follows else 2 for verdict in self.verdicts.values())
        return self.together(sum(mark.score for mark in marks) / shares, faults)

    def _judge_one(self, number: int, said: Verdict | None) -> Mark:
        """The shares that one line earns, with no message if it is right."""
        right, query = self.verdicts[number], self._queries[number]
        if said is None:
            return Mark(0, f"There is no answer for query {number}.")
        if said.follows and right.follows:
            return Mark(1, "")
        if said.follows:
            why = (
                f"when {in_words(right.values)}, the knowledge base is true and the query is false"
            )
            return Mark(0, f"Query {number} does not follow: {why}.", "possible is entailed")
        share = 0 if right.follows else 0.5
        lead = (
            f"Query {number} {'does follow' if right.follows else 'does not follow, as you say'}."
        )
        if not said.values:
            return Mark(share, f"{lead} To show that a query does not, give a countermodel.")
        for model in self._completions(said.values):  # a symbol left out must not matter
            if false := [told for told in self.told if not holds(sentence(told), model)]:
                why = f"When {in_words(model)}, {pretty(false[0])} is false."
                return Mark(share, f"{lead} {why}", "not a model")
            if holds(query, model):
                why = f"When {in_words(model)}, the query {pretty(query)} is true."
                return Mark(share, f"{lead} {why}", "query is true")
        return Mark(2, "")

    def _completions(self, values: Model) -> Iterator[Model]:
        choices = [[values[s]] if s in values else [False, True] for s in self.symbols]
        return (dict(zip(self.symbols, row, strict=True)) for row in product(*choices))

    def advise(self, given: dict[int, Verdict]) -> str:
        number = next(n for n in self.verdicts if self._judge_one(n, given.get(n)).message)
        lead = "Look again at" if number in given else "Next take"
        return (
            f"{lead} query {number}. Give its symbols values that make "
            f"{pretty(self._queries[number])} false. Can the other symbols then make every "
            "sentence of the knowledge base true?"
        )

    def mistakes(self) -> Iterator[Slip]:
        queries = self._queries.items()
        possible = {n: YES for n, query in queries if self._first_where(query, True) != YES}
        yield Slip("possible is entailed", _typed(self.verdicts | possible))
        yield Slip("not a model", _typed({n: self._ignoring_the_told(q) for n, q in queries}))
        true = {
            n: self._first_where(query, True) for n, query in queries if self.verdicts[n] != YES
        }
        yield Slip("query is true", _typed(self.verdicts | true))

    def _ignoring_the_told(self, query: Sentence) -> Verdict:
        return next(Verdict(False, m) for m in self._completions({}) if not holds(query, m))

    def closed_form(self) -> Choices:
        choices = []
        for number, right in self.verdicts.items():
            denial = Verdict(False, {}) if right.follows else right
            lines = _typed({number: YES}), _typed({number: denial})
            choices.append(Choice(pretty(self._queries[number]), right.follows, *lines))
        return Choices("Choose every query that follows.", choices, several=True)


def _typed(verdicts: dict[int, Verdict]) -> str:
    return "\n".join(f"{number}: {verdict}" for number, verdict in verdicts.items())
