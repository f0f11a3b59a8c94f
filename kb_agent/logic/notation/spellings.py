"""The signs and words that the parser reads, and how a text divides into them."""

import re
import unicodedata

from kb_agent.logic.sentences import COUNTS

_SIGNS = {
    "~": r"¬ ! ∼ ˜ - − \neg \lnot \sim",
    "&": r"∧ ⋀ && /\ \land \wedge \&",
    "|": r"∨ ⋁ || \/ \lor \vee",
    "⊕": r"⊻ \oplus \veebar",
    "=>": r"⇒ → ⟹ ⟶ ⊃ -> --> ==> >> \Rightarrow \rightarrow \Longrightarrow \longrightarrow"
    r" \implies \to \supset",
    "<==": r"⇐ ← ⟸ ⟵ <- <-- <= << \Leftarrow \leftarrow \Longleftarrow \longleftarrow"
    r" \impliedby \gets",
    "<=>": r"⇔ ↔ ⟺ ⟷ ≡ <-> <--> <==> \Leftrightarrow \leftrightarrow \Longleftrightarrow"
    r" \longleftrightarrow \iff \equiv",
    "true": r"⊤ \top",
    "false": r"⊥ \bot",
}
USUAL = {other: usual for usual, others in _SIGNS.items() for other in others.split()}

# Each of these is a connective only where a symbol could not stand, so `and | or` is two symbols.
WORDS = {"and": "&", "or": "|", "v": "|", "xor": "⊕", "implies": "=>", "iff": "<=>"}
FUNCTIONS = {"and": "&", "or": "|", "xor": "^", "implies": "=>", "implication": "=>"}
FUNCTIONS |= dict.fromkeys(["iff", "equivalent", "biconditional"], "<=>")

_LONG_SIGNS = sorted((s for s in [*USUAL, *_SIGNS] if not s[-1].isalpha()), key=len, reverse=True)
_INDICES = r"\s*+ -?\w[\w-]*+ \s*+ (?: , \s*+ -?\w[\w-]*+ \s*+ )*+"
TOKEN = re.compile(
    rf"""(?P<ambiguous> \|- | <--(?=[^\s>]) | \b(?i:not)- | \\[A-Za-z]++~ )
      | (?P<name> (?i: {"|".join(["not", *FUNCTIONS, *COUNTS])} ) (?=\[)    # not[A or B]
          | [^\W\d]\w*+
            (?: (?<=_) \{{ \s*+ \w++ \s*+ (?: , \s*+ \w++ \s*+ )*+ \}}      # P_{{1,2}}
              | (?<=[0-9]) (?: , [0-9]++ )++ )?                             # P1,2
            '*+ (?: \[ {_INDICES} \] )? )                                   # P[1,2]
      | (?P<number> [0-9]{{1,9}} )
      | \\[A-Za-z]+ | \|= | == (?!>) | != | :- | \.\.\. | """
    + " | ".join(map(re.escape, _LONG_SIGNS))
    + r" | \S",
    re.VERBOSE,
)


def name_of(token: str) -> str:
    """A symbol's name, without spaces or braces. `P_{1, 2}` is P_1,2, and `L_{x,y}` is L[x,y]."""
    name = unicodedata.normalize("NFKC", "".join(token.split()))
    name = re.sub(r"_\{(\w+|\d+(?:,\d+)+)\}", r"_\1", name)
    return re.sub(r"_\{(.*)\}", r"[\1]", name)
