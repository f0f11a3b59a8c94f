"""Words that would pass for one symbol, but were probably not meant as one.

No rule can tell `RainorSnow` from `DoorOpen`. So a word is refused for its looks only if no one
would name a symbol so, as with `AvB`. Otherwise it is refused only if its parts are symbols in use.
"""

import re
from collections.abc import Callable, Container
from functools import lru_cache
from itertools import pairwise

from kb_agent.logic.notation.hints import SUBSCRIPTS
from kb_agent.logic.notation.typesetting import is_raised_or_lowered

_JOINER = "v|or|and|xor|implies|iff"
_LONGEST = 200  # characters of a word that is searched for connectives
_SHORT_SYMBOL = re.compile(r"[A-Zα-ω][0-9_,]*(?:\[[0-9,]+\])?")
_GLUED = re.compile(
    rf"""[0-9] (?:V|AND|OR|{_JOINER}) (?:not)? [A-Z] [a-z]* [0-9]             # Pit12vPit21
       | ^ (?: [a-d](?:v[a-d])+ | [p-s](?:v[p-s])+ | [x-z](?:v[x-z])+ ) $     # pvq
       | ^ (?: [A-C](?:V[A-D])+ | [P-S](?:V[P-S])+ | [X-Z](?:V[X-Z])+ ) $     # PVQ
       | ^ [a-z][0-9]+ (?:v[a-z][0-9]+)+ $                                    # x1vx2
       | ^ (?:not)+ (?: [A-Z] | true | false | (?<=notnot)\[ )                # notRain
       | ^ Not [A-Z][0-9_,]* $                                                # NotA
       | [A-Za-z0-9] (?:xor|implies) (?: [A-Z[] | not | true | false )        # RainxorSnow
       | [A-Za-z0-9] [Λʌᴧν] [A-Za-z]                    # letters that look like ∧ and ∨
       | ^ Ø[A-Z] | ^ [A-Z][0-9]* [ÙÚÞÛ] [A-ZØ]         # ¬ ∧ ∨ ⇒ ⇔, copied from the Symbol font
    """,
    re.VERBOSE,
)
_WORD_IN_V = re.compile(
    "adv|conv|csv|curv|deriv|dev|div|elev|env|equiv|ev|gov|inv|lev|mov|nav|prev|priv|recv|rev|tv"
)
_SEEMS_GLUED = (
    "seems to have a connective in it; put spaces around the connective, or else use ~ & |. "
    "If it is one symbol, part its words with _"
)


@lru_cache(maxsize=4096)
def objection_to(token: str) -> str | None:
    """Why a word cannot be taken for one symbol, if it looks like something else."""
    if not token.isascii() and any(map(is_raised_or_lowered, token)):
        return f"has a raised or lowered character; {SUBSCRIPTS}"
    word = token[:_LONGEST]
    if _GLUED.search(word) or _has_stray_v(word) or _is_joined(word, _SHORT_SYMBOL.fullmatch):
        return _SEEMS_GLUED
    return None


def clash_with(name: str, known: Container[str]) -> str | None:
    """Why a new symbol cannot join those that are known, if it seems a slip for some of them."""
    if indexed := re.fullmatch(r"([^\W\d_]+)(_?)(\d.*)", name):
        letters, underscore, index = indexed.groups()
        if (twin := letters + index if underscore else f"{letters}_{index}") in known:
            return f"seems to be {twin}, spelled in another way; keep to one spelling"
    return _SEEMS_GLUED if _is_joined(name[:_LONGEST], known.__contains__) else None


def _is_joined(word: str, is_symbol: Callable[[str], object]) -> bool:
    """Whether a word divides into two or more operands, with connectives between them."""

    def is_operand(text: str) -> bool:
        bare = re.sub(r"^(?:not|\[)+", "", text)
        bare = bare.removesuffix("]") if bare.count("]") > bare.count("[") else bare
        return bare.lower() in ("true", "false") or bool(is_symbol(bare))

    starts = [0]  # the places at which an operand may begin
    for joiner in re.finditer(f"(?=({_JOINER}))", word):
        if any(is_operand(word[start : joiner.start(1)]) for start in starts):
            starts.append(joiner.end(1))
    return any(is_operand(word[start:]) for start in starts[1:])


def _has_stray_v(word: str) -> bool:
    """Whether it is such as RainvSnow. Few words end in v, and they are short for longer ones."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]|[^A-Za-z]", word)
    return any(
        part.endswith("v") and after[0].isupper() and not _WORD_IN_V.fullmatch(part.lower())
        for part, after in pairwise(parts)
    )
