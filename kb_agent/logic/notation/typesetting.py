r"""Takes the typesetting out of a sentence. The length stays, so that an error's column is right.

>>> plain(r"$\text{Fog} {\;\Rightarrow\;} \alpha$").split()
['Fog', '\\Rightarrow', 'α']
>>> plain("𝑃₁,₂")
'P1,2'
"""

import re
import unicodedata
from functools import cache

_MATH_MODE = re.compile(r"(\s*(?:\$\$?|\\[(\[]))([^$]*?)((?:\$\$?|\\[)\]])\.?\s*)")
_FULL_STOP = re.compile(r"(?<!\.)\.(?=\s*+\Z)")

# After a slash, a backslash is the end of /\ and begins no command.
_LAYOUT = re.compile(
    r"""(?<!/) \\ (?: [,:;!\s]
                    | (?: q?quad | left | right | [bB]igg?[lr]? | displaystyle
                        | (?:math|text)(?:it|rm|sf|tt|bf|sc|normal|cal|bin|rel)?(?=\s*+\{)
                        | mbox | operatorname | emph | it | rm | sf | tt | bf ) (?![A-Za-z]) )""",
    re.VERBOSE,
)
_GREEK = re.compile(
    r"""(?<!/) \\ (?:var)? ( alpha | beta | gamma | delta | epsilon | zeta | eta | theta | kappa
                          | mu | pi | rho | sigma | tau | phi | chi | psi | omega ) (?![A-Za-z])""",
    re.VERBOSE,
)

# Braces around one name or one sign group nothing. After _ or ^ they hold a subscript or a power.
_IDLE_BRACES = re.compile(r"(?<![_^\\])\{\s*+((?:\w|\\_)++|\\[A-Za-z]++|[^\w\s{}\\]{1,3})\s*+\}")
_DEEPEST_BRACES = 5


def plain(text: str) -> str:
    """The same sentence, without LaTeX's spacing, fonts and idle braces, and in plain letters."""
    if not text.isascii():
        text = "".join(map(_plain_character, text))
    if math := _MATH_MODE.fullmatch(text):
        text = _blank(math[1]) + math[2] + _blank(math[3])
    text = _LAYOUT.sub(lambda found: _blank(found[0]), text)
    text = _GREEK.sub(_greek_letter, text)
    for _ in range(_DEEPEST_BRACES):
        text = _IDLE_BRACES.sub(_without_braces, text)
    return _FULL_STOP.sub(" ", text)


def is_raised_or_lowered(character: str) -> bool:
    """Whether it is a superscript, or a subscript that `plain` leaves, as it is no digit."""
    return unicodedata.decomposition(character).startswith(("<super>", "<sub>"))


@cache
def _plain_character(character: str) -> str:
    """An italic, bold or wide character as the ordinary one, and a subscript digit as a digit."""
    if is_raised_or_lowered(character) and character not in "₀₁₂₃₄₅₆₇₈₉":
        return character
    usual = unicodedata.normalize("NFKC", character)
    return usual if len(usual) == 1 else character


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _greek_letter(found: re.Match[str]) -> str:
    return unicodedata.lookup(f"greek small letter {found[1]}").rjust(len(found[0]))


def _without_braces(found: re.Match[str]) -> str:
    """A name meets any subscript that follows it. Anything else is kept apart."""
    inside = found[1].replace(r"\_", "_")
    has_subscript = found.string.startswith(("_", "[", "'"), found.end())
    if not (has_subscript and re.fullmatch(r"\w+", inside)):
        inside += " "
    return inside.rjust(len(found[0]))
