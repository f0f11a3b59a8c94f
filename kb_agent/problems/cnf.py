"""Rewrite a sentence into conjunctive normal form, by the steps of the book's section 7.5.2.

A line is judged by its meaning, so steps may be joined, split or taken in another order.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

from kb_agent.logic import KnowledgeBase, Sentence, iff, sentence
from kb_agent.logic.sentences import Compound, Connective, symbols_in
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support import rewriting
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.literals import some_literals, some_symbols
from kb_agent.problems.support.reading import Line, sentence_in
from kb_agent.problems.support.rewriting import is_cnf, misuses, parts_of, rewritten
from kb_agent.problems.support.sentences import holds, is_equivalent, size_of, some_sentence
from kb_agent.problems.support.writing import in_words, paragraphs, pretty, table

STEPS = {
    "Replace α ⇔ β with (α ⇒ β) ∧ (β ⇒ α)": rewriting.remove_iff,
    "Replace α ⇒ β with ¬α ∨ β": rewriting.remove_implies,
    "Move ¬ inward, by De Morgan's laws and double negation": rewriting.move_not_inward,
    "Distribute ∨ over ∧": rewriting.distribute,
}


class Rewrite(NamedTuple):
    """A line of an answer."""

    line: int
    said: Sentence


def next_step(said: Sentence) -> tuple[str, list[Sentence]] | None:
    """The first of the STEPS that applies to a sentence, and the parts that it applies to."""
    for step, rule in STEPS.items():
        if parts := [part for part in parts_of(said) if rule(part) is not None]:
            return step, parts
    return None


def rounds_from(said: Sentence) -> Iterator[tuple[str, Sentence]]:
    """Each step, taken again for as long as it applies, and what it gives each time."""
    for step, rule in STEPS.items():
        while (after := rewritten(said, rule)) != said:
            said = after
            yield step, said


def lines_from(said: Sentence) -> list[Sentence]:
    """What each step that applies gives in the end."""
    return list(dict(rounds_from(said)).values())


@dataclass(frozen=True, repr=False)
class Cnf(Problem[list[Rewrite]]):
    """Every problem needs De Morgan's laws and distribution. Level 3 has a biconditional."""

    sentence: str

    kind = "cnf"
    title = "Conjunctive normal form"
    lesson = "ex2"
    rules = (
        "Write a line for each step, each with the whole sentence, such as `~(A & B) | C`. The "
        "connectives are `~` (not), `&` (and), `|` (or), `=>` and `<=>`. The last line must be "
        "clauses joined by `&`, such as `(A | ~B) & C`. You need not simplify it."
    )
    marking = (
        "Any equivalent sentence in that form earns full marks, if no line changes the meaning. "
        "Otherwise the last right line earns a third for having no arrows, and another third if "
        "also every ¬ is on a symbol."
    )
    many_answers = True
    has_closed_form = True
    WORK = {1: range(10, 15), 2: range(20, 27), 3: range(34, 45)}  # literals to write
    LINES = {1: 4, 2: 6, 3: 8}
    SLIPS = {
        "one way": "α ⇔ β is two implications, one each way.",
        "wrong side": "α ⇒ β is ¬α ∨ β: it is the premise that is negated.",
        "implies as and": "α ⇒ β is ¬α ∨ β, with 'or'.",
        "kept connective": "By De Morgan's laws, as ¬ moves inward, ∧ and ∨ change places.",
        "first only": "As ¬ moves inward it reaches every part, not just the first.",
        "moved brackets": "Brackets cannot just be moved: α ∨ (β ∧ γ) is (α ∨ β) ∧ (α ∨ γ).",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        size = dice.between(*{1: (3, 4), 2: (5, 5), 3: (4, 5)}[level])
        literals = dice.shuffled(some_literals(some_symbols(5, dice), size, dice))
        connectives: list[Connective] = ["=>", "=>", "&", "|"]
        said = some_sentence(literals, [*connectives, "<=>"] if level == 3 else connectives, dice)
        said = ~said if dice.chance(0.25) else said
        if str(said).count("<=>") != (level == 3) or "=>" not in str(said):
            return None
        made = cls(level, str(said))
        return made if len(made.lines) == 3 + (level == 3) else None

    @cached_property
    def given(self) -> Sentence:
        """The sentence to rewrite."""
        return sentence(self.sentence)

    @cached_property
    def lines(self) -> list[Sentence]:
        """The model answer."""
        return lines_from(self.given)

    @property
    def work(self) -> int:
        return sum(map(size_of, self.lines))

    @property
    def question(self) -> str:
        return paragraphs("Put this sentence into conjunctive normal form.", pretty(self.given))

    @property
    def solution(self) -> str:
        return "\n".join(map(str, self.lines))

    @property
    def working(self) -> str:
        rows = [[step, pretty(said)] for step, said in rounds_from(self.given)]
        return table(["Step", "Result"], rows)

    def parse(self, lines: list[Line]) -> list[Rewrite]:
        rewrites = []
        for line in lines:
            text = re.sub(r"^(≡|⇔|<=>|<->|=+>?|\\equiv) ?", "", line.without_number()[1])
            text = re.sub(r"(?i) [(\[]?(by|de morgan|distrib|elim|double neg).*", "", text)
            rewrites.append(Rewrite(line.number, sentence_in(text, symbols_in([self.given]), line)))
        return rewrites

    def judge(self, given: list[Rewrite]) -> Mark:
        last, fault = self._follow(given)
        if fault is None and is_cnf(last):
            return RIGHT
        parts = [part for part in parts_of(last) if isinstance(part, Compound)]
        no_arrows = all(part.connective in ("~", "&", "|") for part in parts)
        nots_are_in = all(is_cnf(part) for part in parts if part.connective == "~")
        score = (1 + nots_are_in) / 3 if no_arrows else 0.0
        unfinished = f"Each line is right, but the last is not in the form yet. {_nudge(last)}"
        return (fault or Mark(0, unfinished))._replace(score=score)

    def advise(self, given: list[Rewrite]) -> str:
        last, fault = self._follow(given)
        return fault.message if fault else _nudge(last)

    def _follow(self, rewrites: list[Rewrite]) -> tuple[Sentence, Mark | None]:
        """The last sentence before one that changes the meaning, and a model that shows that."""
        last = self.given
        for line, said in rewrites:
            if model := KnowledgeBase().countermodel(iff(last, said)):
                was, now = ("true", "false") if holds(last, model) else ("false", "true")
                message = (
                    f"Line {line} changes the meaning. When {in_words(model)}, the sentence "
                    f"before it is {was}, but this line is {now}."
                )
                slips = (name for name, wrong in _slipped(last) if is_equivalent(wrong, said))
                return last, Mark(0, message, next(slips, None))
            last = said
        return last, None

    def mistakes(self) -> Iterator[Slip]:
        lines = [self.given, *self.lines]
        made: dict[str, str] = {}
        meanings = [self.given]
        for done, last in enumerate(lines[:-1]):
            for name, wrong in _slipped(last):
                if name not in made and not any(is_equivalent(wrong, each) for each in meanings):
                    rest = lines_from(wrong)
                    made[name] = "\n".join(map(str, [*lines[1 : done + 1], wrong, *rest]))
                    meanings.append(wrong)
        return (Slip(name, answer) for name, answer in made.items())

    def closed_form(self) -> Choices:
        return self.one_choice("Which is right?", show=lambda text: pretty(text.split("\n")[-1]))


def _slipped(said: Sentence) -> Iterator[tuple[str, Sentence]]:
    """What each slip makes of a sentence, if it is made at one place."""

    def instead(part: Sentence, wrong: Sentence, candidate: Sentence) -> Sentence | None:
        return wrong if candidate is part else None

    for part in parts_of(said):
        for name, wrong in misuses(part).items():
            yield name, rewritten(said, partial(instead, part, wrong))


def _nudge(said: Sentence) -> str:
    if not (found := next_step(said)):
        return "Write it with only ¬, ∧ and ∨."
    step, parts = found
    return f"{step}, in {pretty(parts[0])}."
