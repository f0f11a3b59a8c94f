"""Sentences from text, by precedence climbing over the grammar of Russell and Norvig's Figure 7.7.

From tightest to loosest, the connectives are ~ & xor | => <=>. notation/ has the other ways to
write them. A text that could mean two things is refused.

>>> parse("¬A ∧ B ⇒ C")
(~A & B) => C
>>> parse("P1,2 <== B1,1 and not P2,1")
(B1,1 & ~P2,1) => P1,2
"""

from typing import NamedTuple, NoReturn, cast

from kb_agent.files import InputError, Limit, clean, excerpt
from kb_agent.logic.notation.hints import hint_for
from kb_agent.logic.notation.slips import objection_to
from kb_agent.logic.notation.spellings import FUNCTIONS, TOKEN, USUAL, WORDS, name_of
from kb_agent.logic.notation.typesetting import plain
from kb_agent.logic.sentences import (
    COUNTS,
    FALSE,
    NESTING,
    TRUE,
    Compound,
    Connective,
    Sentence,
    Symbol,
)

LENGTH = Limit("a sentence's length", 1_000_000, "characters")

_STRENGTH = {"<=>": 1, "=>": 2, "<==": 2, "|": 3, "⊕": 4, "&": 5}
_TIGHTEST = 6
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_CONSTANTS = {"true": TRUE, "false": FALSE}


class _Token(NamedTuple):
    text: str  # empty at the end of the sentence
    kind: str | None
    offset: int


def parse(text: str) -> Sentence:
    """The sentence that `text` spells. Raises InputError, with the column, if that is in doubt."""
    LENGTH.check(len(text))
    parser = _Parser(clean(text))
    sentence = parser.sentence(1, 0)
    parser.expect("", "a connective")
    return sentence


class _Parser:
    """Precedence climbing, with one token of look-ahead."""

    def __init__(self, written: str) -> None:
        self.written, self.text = written, plain(written)
        self.matches = TOKEN.finditer(self.text)
        self.token = _Token("", None, 0)
        self.take()

    def sentence(self, weakest: int, depth: int, after: str = "") -> Sentence:
        """Operands joined by connectives that bind at least as tightly as `weakest`."""
        if depth > NESTING.most:
            NESTING.check(depth, None, *self.place())
        left = self.operand(depth)
        while (strength := _STRENGTH.get(sign := self.connective(), 0)) >= weakest:
            if {after, sign} == {"=>", "<=="}:
                self.fail("brackets", "=> and <== point opposite ways, so say which comes first")
            self.take()
            groups_right = sign in ("=>", "<=>")
            operands = [left, self.sentence(strength + (not groups_right), depth + 1, sign)]
            if sign == "<==":
                left, after = operands[1] >> left, sign
                continue
            while self.connective() == sign:
                self.take()
                operands.append(self.sentence(strength + 1, depth + 1))
            left = Compound("^" if sign == "⊕" else cast("Connective", sign), tuple(operands))
        return left

    def connective(self) -> str:
        """The next token, where a connective may stand: there `and` is no symbol."""
        return WORDS.get(self.token.text.lower(), self.token.text)

    def at_operand(self) -> bool:
        return self.token.kind == "name" or self.token.text in ("~", *_CLOSING, *_CONSTANTS)

    def operand(self, depth: int) -> Sentence:
        if not self.at_operand():
            self.fail("a symbol, '~' or '('")
        if objection := objection_to(self.token.text):
            raise InputError(f"{excerpt(self.token.text)} {objection}", None, *self.place())
        text = self.take().text
        if text == "~" or (text.lower() == "not" and self.at_operand()):
            return ~self.sentence(_TIGHTEST, depth + 1)
        if text in _CLOSING:
            # LaTeX does not show braces, so {A | B} & C could be meant either way.
            inside = self.sentence(_TIGHTEST if text == "{" else 1, depth + 1)
            self.expect(
                _CLOSING[text], "'}'" if text == "{" else f"a connective or '{_CLOSING[text]}'"
            )
            return inside
        if self.token.text == "(" and (text in COUNTS or text.lower() in FUNCTIONS):
            return self.call(text, depth)
        if text.lower() in _CONSTANTS:
            return _CONSTANTS[text.lower()]
        return Symbol(name_of(text))

    def call(self, name: str, depth: int) -> Sentence:
        """The rest of `at_most(2, A, B, C)`, or of `Implies(A, B)`."""
        self.take()
        sign = cast("Connective", FUNCTIONS.get(name.lower(), name))
        if sign not in COUNTS:
            bound, operands = 0, [self.sentence(1, depth + 1)]
        elif self.token.kind == "number":
            bound, operands = int(self.take().text), []
        else:
            self.fail("a number", f"the bound comes first, as in {name}(1, A, B)")
        is_pair = sign in ("=>", "<=>")
        while self.token.text == "," and not (is_pair and len(operands) == 2):
            self.take()
            operands.append(self.sentence(1, depth + 1))
        if is_pair and (len(operands) < 2 or self.token.text == ","):
            self.fail("','" if len(operands) < 2 else "')'", f"{name} takes two sentences")
        self.expect(")", "',' or ')'")
        alone = len(operands) == 1 and sign not in COUNTS
        return operands[0] if alone else Compound(sign, tuple(operands), bound)

    def take(self) -> _Token:
        taken = self.token
        if found := next(self.matches, None):
            text = "?" if found.lastgroup == "ambiguous" else USUAL.get(found[0], found[0])
            self.token = _Token(text, found.lastgroup, found.start())
        else:
            self.token = _Token("", None, len(self.text.rstrip()))
        return taken

    def expect(self, text: str, wanted: str) -> None:
        if self.token.text != text:
            self.fail(wanted)
        self.take()

    def place(self) -> tuple[int, int]:
        """The line and column of the next token."""
        before = self.text[: self.token.offset]
        return before.count("\n") + 1, len(before) - before.rfind("\n")

    def fail(self, wanted: str, hint: str = "") -> NoReturn:
        written = TOKEN.match(self.text, self.token.offset)
        found = excerpt(written[0]) if written and self.token.text else "the end"
        cause = f"expected {wanted} but found {found} in {excerpt(self.written.strip(), 60)}"
        hint = hint or hint_for(self.text[: self.token.offset], self.text[self.token.offset :])
        raise InputError(f"{cause}; {hint}", None, *self.place())
