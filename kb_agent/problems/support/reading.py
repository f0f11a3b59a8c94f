"""An answer's lines, and the squares, literals and sentences in them, however they are written."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kb_agent.files import InputError, Limit, clean, excerpt
from kb_agent.logic import Sentence, sentence
from kb_agent.logic.sentences import Compound, symbols_in
from kb_agent.problems.support.literals import opposite
from kb_agent.problems.support.writing import listed

ANSWER = Limit("an answer", 10_000, "characters")
ANSWER_LINE = Limit("a line of an answer", 500, "characters")
_DEEPEST = 40  # marking builds on a sentence, and must stay within the limit on nesting

SQUARE = r"[(\[]?\s*(\d{1,3})\s*[, ]\s*(\d{1,3})\s*[)\]]?"  # (2,3), [2, 3] or 2 3
ARROW = r"(?:-+>|=+>|→|⇒)"

# What a Markdown cell or a word processor puts around an answer, and a comment.
_DRESSING = re.compile(r"^\s*(?:```|~~~$).*|^\s*[-*•>]\s|[`$]|\*\*|<br ?/?>|#.*|YOUR ANSWER HERE")
_NUMBER = re.compile(r"(?i)(?:tick|query|sentence|step|line)?\s*\(?(\d{1,3})(?:\s*[.):]+|\s)\s*")
_LITERAL = re.compile(
    r"""(?ix) (?P<negated> [~¬!−-] | not\b | \\neg | \\lnot )? \s* (?P<symbol> [a-z]\w* ) ['"]?
    (?: \s* (?: [=:] | is\b )? \s* (?: (?P<false> false|f|0 ) | true|t|1 ) \b )?"""
)
_BETWEEN_LITERALS = re.compile(r"""(?i)(?:[\s,;&∧^{}()\[\]'"]|and\b)*""")


class Line(NamedTuple):
    """A line of an answer, without its dressing. Its `number` is its place in what was typed."""

    number: int
    text: str

    def error(self, hint: str) -> InputError:
        """The error to raise if it cannot be read."""
        return InputError(f"cannot read {excerpt(self.text)}: {hint}", line=self.number)

    def without_number(self) -> tuple[int | None, str]:
        """The number that the student put before it, if any, and the rest."""
        found = _NUMBER.match(self.text)
        return (int(found[1]), self.text[found.end() :]) if found else (None, self.text)


def lines_of(answer: object) -> list[Line]:
    """The lines that say something."""
    text = "" if answer is None else str(answer)
    ANSWER.check(len(text))
    lines = []
    for number, typed in enumerate(unicodedata.normalize("NFKC", clean(text)).split("\n"), 1):
        ANSWER_LINE.check(len(typed), None, number)
        if said := " ".join(_DRESSING.sub("", typed).split()).rstrip(".,;\\ "):
            lines.append(Line(number, said))
    return lines


def by_number(lines: list[Line], count: int, thing: str) -> Iterator[tuple[int, Line, str]]:
    """Each line with its number from 1 to `count`, and its rest. One with no number is the next."""
    seen: list[int] = []
    for line in lines:
        number, rest = line.without_number()
        if number is None:
            number = seen[-1] + 1 if seen else 1
        if not 1 <= number <= count:
            raise line.error(f"write one line for each {thing}, numbered from 1 to {count}")
        if number in seen:
            raise line.error(f"{thing} {number} has an answer already: keep only one")
        seen.append(number)
        yield number, line, rest


def each_match(pattern: str, line: Line, hint: str) -> Iterator[re.Match[str]]:
    """The matches that a line is made of. Only punctuation may stand between them."""
    text = re.sub(r"^\d+[.)] ", "", line.text)  # its number in a list
    if re.sub(r"(?i)\band\b|[\W_]", "", re.sub(pattern, "", text, flags=re.IGNORECASE)):
        raise line.error(hint)
    return re.finditer(pattern, text, re.IGNORECASE)


def name_among(names: Iterable[str], word: str, line: Line) -> str:
    """The name that a word is, in whichever case it is written."""
    known = {name.lower(): name for name in names}
    if word.lower() not in known:
        raise line.error(f"{excerpt(word)} is none of {listed(sorted(known.values()))}")
    return known[word.lower()]


def literals_in(text: str, symbols: Sequence[str], line: Line) -> list[str]:
    """The literals in such text as "P ~Q", "P = true, Q = false" or "{P: 1, Q: 0}"."""
    literals = []
    while text := _BETWEEN_LITERALS.sub("", text, count=1):
        if not (found := _LITERAL.match(text)):
            raise line.error(
                f"write a true symbol as {symbols[0]}, and a false one as ~{symbols[0]}"
            )
        symbol = name_among(symbols, found["symbol"], line)
        is_false = bool(found["negated"]) != bool(found["false"])
        literals.append(opposite(symbol) if is_false else symbol)
        text = text[found.end() :]
    return literals


def sentence_in(
    text: str, symbols: Sequence[str], line: Line, aliases: Mapping[str, str] | None = None
) -> Sentence:
    """A sentence over some symbols. `aliases` has other words for them, in small letters."""
    known = {symbol.lower(): symbol for symbol in symbols} | dict(aliases or {})
    text = re.sub(r"(?<=[A-Z)])v(?=[A-Z(~¬])", " | ", text).replace("^", "&")  # as on paper
    text = re.sub(r"\w+", lambda word: known.get(word[0].lower(), word[0]), text)
    try:
        said = sentence(text)
    except InputError as error:
        raise InputError(error.cause, line=line.number) from None
    if isinstance(said, Compound) and said.depth > _DEEPEST:
        raise line.error(f"its connectives are nested more than {_DEEPEST} deep")
    for symbol in symbols_in([said]):
        name_among(symbols, symbol, line)
    return said
