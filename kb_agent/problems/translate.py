"""Turn English into sentences of logic: if, only if, unless, neither, exactly one.

Each English phrase stands beside its meaning, and beside the ways in which it is often misread.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from kb_agent.logic import KnowledgeBase, Sentence, iff, sentence
from kb_agent.logic.sentences import symbols_in
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import Line, by_number, sentence_in
from kb_agent.problems.support.sentences import holds, is_equivalent
from kb_agent.problems.support.writing import bullets, listed, numbered, paragraphs, pretty

Part = tuple[str, list[str]]  # the name of one of the PHRASES, and the adjectives in it
Statement = tuple[str, Part, Part]  # the name of one of the LINKS, and the parts that it links


class Form(NamedTuple):
    """Some English, what it means, and what each slip takes it to mean."""

    english: str
    meaning: str
    misread: dict[str, str]


def _conditional(english: str, premise: str, conclusion: str) -> Form:
    misread = {
        "converse": f"{conclusion} => {premise}",
        "if as iff": f"{premise} <=> {conclusion}",
        "if as and": f"{premise} & {conclusion}",
    }
    return Form(english, f"{premise} => {conclusion}", misread)


LINKS = {
    "if then": _conditional("if {0}, then {1}", "{0}", "{1}"),
    "if": _conditional("{0} if {1}", "{1}", "{0}"),
    "whenever": _conditional("{0} whenever {1}", "{1}", "{0}"),
    "only if": _conditional("{0} only if {1}", "{0}", "{1}"),
    "unless": Form(
        "{0} unless {1}",
        "~{1} => {0}",
        {"unless as if": "{1} => {0}", "converse": "{0} => ~{1}", "if as iff": "~{1} <=> {0}"},
    ),
    "iff": Form("{0} if and only if {1}", "{0} <=> {1}", {"one way": "{1} => {0}"}),
}
PHRASES = {
    "is": Form("{0}", "{0}", {}),
    "not": Form("not {0}", "~{0}", {"lost not": "{0}"}),
    "both": Form("both {0} and {1}", "({0} & {1})", {}),
    "but not": Form("{0} but not {1}", "({0} & ~{1})", {"but as or": "({0} | ~{1})"}),
    "or": Form("{0} or {1}", "({0} | {1})", {"exclusive or": "({0} <=> ~{1})"}),
    "neither": Form("neither {0} nor {1}", "(~{0} & ~{1})", {"neither": "~({0} & {1})"}),
    "not both": Form("not both {0} and {1}", "~({0} & {1})", {"not both": "(~{0} & ~{1})"}),
    "exactly one": Form(
        "exactly one of {0} and {1}",
        "(({0} & ~{1}) | (~{0} & {1}))",
        {"at least one": "({0} | {1})"},
    ),
}
SUBJECTS = {  # no two adjectives have the same initial, which is their symbol
    "the cave": ["cold", "dark", "haunted", "narrow", "quiet", "smelly", "wet"],
    "the Wumpus": ["awake", "cross", "hungry", "lonely", "noisy", "restless", "wounded"],
    "the explorer": ["armed", "brave", "careful", "hungry", "lost", "rich", "sleepy"],
    "the bridge": ["busy", "crooked", "guarded", "icy", "long", "narrow", "safe"],
}
_USAGE = (
    "As usual in logic, *or* includes both, and *unless* means *if not*. The words *if*, *unless* "
    "and *whenever* join two whole clauses."
)


@dataclass(frozen=True, repr=False)
class Translate(Problem[dict[int, Sentence]]):
    """The `statements` are the English, taken apart."""

    subject: str
    statements: list[Statement]

    kind = "translate"
    title = "From English to logic"
    lesson = "ex2"
    rules = (
        f"{_USAGE} Write a line for each statement, such as `1: (A & ~B) => C`. The connectives "
        "are `~` (not), `&` (and), `|` (or), `=>` and `<=>`."
    )
    marking = "Each statement has an equal share, which any sentence with the same meaning earns."
    many_answers = True
    has_closed_form = True
    WORK = {1: range(4, 6), 2: range(9, 12), 3: range(15, 19)}  # connectives in the model answer
    LINES = {1: 3, 2: 3, 3: 4}
    SLIPS = {
        "converse": "That is the converse: 'if' marks the premise, and 'only if' the conclusion.",
        "if as iff": "The English goes one way only, and your sentence goes both.",
        "if as and": "A conditional does not say that its premise is true.",
        "unless as if": "'Unless' means 'if not'.",
        "one way": "'If and only if' goes both ways, and your sentence goes only one.",
        "lost not": "A 'not' has been lost.",
        "but as or": "'But' means 'and'.",
        "exclusive or": "'Or' is true when both are.",
        "neither": "'Neither' says that each is false, which is more than 'not both'.",
        "not both": "'Not both' allows one of the two, so it says less than 'neither'.",
        "at least one": "'Exactly one' also rules out both.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self:
        subject = dice.pick(list(SUBJECTS))
        adjectives = dice.sample(SUBJECTS[subject], 4 + (level == 3))
        simple, compound = ["is", "is", "not"], list(PHRASES)[2:]
        sides = {1: [simple, simple], 2: [simple, compound], 3: [compound, compound]}[level]
        statements = []
        for link in dice.sample(list(LINKS), 3):
            unused, parts = dice.shuffled(adjectives), []
            for phrase in map(dice.pick, dice.shuffled(sides)):
                parts.append((phrase, [unused.pop() for _ in range(1 if phrase in simple else 2)]))
            statements.append((link, parts[0], parts[1]))
        return cls(level, subject, statements)

    @property
    def adjectives(self) -> dict[str, str]:
        """What each symbol says of the subject."""
        words = {word for _, *parts in self.statements for _, said in parts for word in said}
        return {word[0].upper(): word for word in sorted(words)}

    def english(self, statement: Statement) -> str:
        """A statement in words."""
        link, *parts = statement
        one, other = (PHRASES[phrase].english.format(*words) for phrase, words in parts)
        said = LINKS[link].english.format(f"{self.subject} is {one}", f"it is {other}")
        return f"{said[0].upper()}{said[1:]}."

    @property
    def work(self) -> int:
        return sum(map(self.solution.count, ("~", "&", "|", "=>")))

    @property
    def question(self) -> str:
        return paragraphs(
            "Write each statement as a sentence of logic.",
            numbered(map(self.english, self.statements)),
            "Use these symbols.",
            bullets(
                f"{symbol}: {self.subject} is {is_}" for symbol, is_ in self.adjectives.items()
            ),
        )

    @property
    def solution(self) -> str:
        return _typed(map(meaning, self.statements))

    @property
    def working(self) -> str:
        return numbered(
            f"{_gloss(link)} Here X is {pretty(sentence(_part(one)))}, and Y is "
            f"{pretty(sentence(_part(other)))}. So: **{pretty(meaning((link, one, other)))}**"
            for link, one, other in self.statements
        )

    def parse(self, lines: list[Line]) -> dict[int, Sentence]:
        aliases = {word: symbol for symbol, word in self.adjectives.items()}
        return {
            number: sentence_in(text, list(self.adjectives), line, aliases)
            for number, line, text in by_number(lines, len(self.statements), "statement")
        }

    def judge(self, given: dict[int, Sentence]) -> Mark:
        faults = list(self._faults(given).values())
        if not faults:
            return RIGHT
        return self.together(1 - len(faults) / len(self.statements), faults)

    def advise(self, given: dict[int, Sentence]) -> str:
        number = min(self._faults(given))
        lead = "Look again at" if number in given else "Next take"
        gloss = _gloss(self.statements[number - 1][0])
        return f"{lead} statement {number}. {gloss} What are X and Y here?"

    def _faults(self, given: dict[int, Sentence]) -> dict[int, Mark]:
        """For each statement that is not translated, a world that tells the two apart."""
        faults = {}
        for number, statement in enumerate(self.statements, 1):
            right, said = meaning(statement), given.get(number)
            if said is None:
                faults[number] = Mark(0, f"There is no answer for statement {number}.")
            elif world := KnowledgeBase().countermodel(iff(right, said)):
                facts = listed(
                    "not " * (not world[symbol]) + self.adjectives[symbol]
                    for symbol in sorted(symbols_in([right, said]))
                )
                english, yours = ("true", "false") if holds(right, world) else ("false", "true")
                message = (
                    f"Statement {number}: suppose that {self.subject} is {facts}. Then the "
                    f"English is {english}, but your sentence is {yours}."
                )
                misread = _misreadings(statement).items()
                slips = (slip for slip, wrong in misread if is_equivalent(said, wrong))
                faults[number] = Mark(0, message, next(slips, None))
        return faults

    def mistakes(self) -> Iterator[Slip]:
        readings = [(meaning(each), _misreadings(each)) for each in self.statements]
        for name in self.SLIPS:
            yield Slip(name, _typed(misread.get(name, right) for right, misread in readings))

    def closed_form(self) -> Choices:
        return self.one_choice(f"{_USAGE} Which choice has all three right?", show=pretty)


def meaning(statement: Statement, slip: str = "") -> Sentence:
    """What a statement means, or what someone who makes that slip takes it to mean."""
    link, one, other = statement
    form = LINKS[link].misread.get(slip, LINKS[link].meaning)
    return sentence(form.format(_part(one, slip), _part(other, slip)).replace("~~", ""))


def _part(part: Part, slip: str = "") -> str:
    phrase, words = part
    form = PHRASES[phrase].misread.get(slip, PHRASES[phrase].meaning)
    return form.format(*(word[0].upper() for word in words))


def _misreadings(statement: Statement) -> dict[str, Sentence]:
    """What each slip makes of a statement. Of two that come to the same, the first is kept."""
    link, (one, _), (other, _) = statement
    misread: dict[str, Sentence] = {}
    for slip in [*LINKS[link].misread, *PHRASES[one].misread, *PHRASES[other].misread]:
        wrong = meaning(statement, slip)
        if not any(is_equivalent(wrong, each) for each in [meaning(statement), *misread.values()]):
            misread[slip] = wrong
    return misread


def _typed(sentences: Iterable[Sentence]) -> str:
    return "\n".join(f"{number}: {said}" for number, said in enumerate(sentences, 1))


def _gloss(link: str) -> str:
    english, logic = LINKS[link].english.format("X", "Y"), LINKS[link].meaning.format("X", "Y")
    return f"The form '{english}' means {pretty(logic)}."
