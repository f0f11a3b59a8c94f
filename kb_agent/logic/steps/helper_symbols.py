"""Helper symbols, for a proof that would be too long in the sentences' own.

"At most 10 of these 20" has 167,960 clauses, and a proof about it can need them all. With a symbol
for each "at least j of the first i", a few hundred will do. This is the counter of cardinality.py,
done on sentences, so that each helper keeps a meaning that can be said.
"""

from kb_agent.logic.sentences import COUNTS, FALSE, TRUE, Compound, Sentence, Symbol
from kb_agent.logic.steps.clause_form import true_range


class TooManyHelpers(Exception):
    """Even the helper symbols are too many for a proof that can be read."""


class Abbreviator:
    """Rewrites sentences as flat ones. `meanings` has the sentence that each helper stands for."""

    def __init__(self, most: int) -> None:
        self.meanings: dict[str, Compound] = {}
        self._most = most
        self._flat: list[Sentence] = []
        self._names: dict[Sentence, Symbol] = {}
        self._done: dict[int, tuple[Sentence, Sentence]] = {}  # by identity, as in the Encoder

    def flatten(self, sentence: Sentence) -> list[Sentence]:
        """Sentences that together say the same: its helpers' definitions, and then itself."""
        plain = sentence.plain()
        self._flat = []
        self._flat.append(plain if isinstance(plain, Symbol) else self._over_literals(plain))
        return self._flat

    def _literal(self, sentence: Sentence) -> Sentence:
        plain = sentence.plain()
        if isinstance(plain, Symbol):
            return plain
        if id(sentence) not in self._done:
            flat = self._over_literals(plain)
            literal = flat if plain.connective == "~" else self._name(plain, flat)
            self._done[id(sentence)] = sentence, literal
        return self._done[id(sentence)][1]

    def _over_literals(self, sentence: Compound) -> Sentence:
        parts, literals = sentence.operands, []
        for part in parts:  # a plain loop costs no frame
            literals.append(self._literal(part))
        if sentence.connective in COUNTS:
            return self._count(sentence, literals)
        if sentence.connective == "^" and len(parts) > 2:
            odd = literals[0]
            for n in range(1, len(parts) - 1):
                odd = self._name(Compound("^", parts[: n + 1]), odd ^ literals[n])
            return odd ^ literals[-1]
        return Compound(sentence.connective, tuple(literals))

    def _count(self, count: Compound, literals: list[Sentence]) -> Sentence:
        low, high = true_range(count)
        size = len(literals)
        at_least: dict[int, Sentence] = {0: TRUE}  # of the literals so far
        top = high + 1 if high < size else low
        for n, literal in enumerate(literals, 1):
            for j in range(min(n, top), 0, -1):
                now = at_least.get(j, FALSE) | (at_least[j - 1] & literal)
                meaning = Compound("at_least", count.operands[:n], j)
                at_least[j] = literal if n == 1 else self._name(meaning, now)
        return Compound("&", (at_least.get(low, FALSE), ~at_least.get(high + 1, FALSE)))

    def _name(self, meaning: Compound, flat: Sentence) -> Symbol:
        if flat in self._names:
            return self._names[flat]
        if len(self.meanings) >= self._most:
            raise TooManyHelpers
        helper = self._names[flat] = Symbol(
            f"\0{len(self.meanings)}"
        )  # renamed once a proof has used it
        self.meanings[helper.name] = meaning
        self._flat.append(Compound("<=>", (helper, flat)))
        return helper


def in_words(meaning: Compound) -> str:
    """What a helper symbol says."""
    parts = ", ".join(map(str, meaning.operands))
    verb = "is" if meaning.bound == 1 else "are"
    match meaning.connective:
        case "&" if parts:
            return f"all of these are true: {parts}"
        case "|" if parts:
            return f"at least 1 of these is true: {parts}"
        case "^":
            return f"an odd number of these are true: {parts}"
        case count if count in COUNTS:
            return f"{count.replace('_', ' ')} {meaning.bound} of these {verb} true: {parts}"
    return f"this is true: {meaning}"
