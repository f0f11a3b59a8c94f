"""Advice for a text that cannot be read."""

import re

from kb_agent.logic.notation.spellings import TOKEN, USUAL
from kb_agent.logic.notation.typesetting import is_raised_or_lowered

SUBSCRIPTS = "write a time or an index as a subscript, such as L[1,1,0]"
_HINTS = {
    "^": "write & for 'and', or xor for exclusive or",
    "= ==": "write <=> for 'if and only if'",
    "!= ≠ \\neq": "write xor for 'differs from'",
    "+": "write | for 'or'",
    "* · × λ \\cdot": "write & for 'and'",
    ">": "write => for 'implies'",
    "<": "write <== for 'if', or <=> for 'if and only if'",
    "<--": "write A <== B for 'if', or A <== ~B for 'if not'",
    "not-": "write ~A or not A",
    "\\overline \\bar": "write ~A for 'not'",
    ":-": "write a rule as Head <== Body1 & Body2",
    "if then unless only": "write 'if A then B' as A => B",
    "nand nor": "write ~(A & B) or ~(A | B)",
    "|= ⊨ ⊢ \\models \\vdash": "tell the left side, and ask whether it entails the right",
    "|-": "write A | ~B for 'or not'; for 'proves', tell A and ask whether it entails B",
    "∀ ∃ \\forall \\exists": "there are no quantifiers; use all_of or any_of in Python",
    "... … \\ldots \\cdots \\dots \\bigvee \\bigwedge": "write every part, or use all_of or any_of",
    ", ; .": "give one sentence at a time, or join them with &",
    "{ } \\": "group with ( ) or [ ]",
    "$": "put dollar signs around the whole sentence, or leave them out",
    "\" ' ‘ ’ “ ”": "leave out the quotation marks",
    ") ]": "count the brackets, and see that each connective has both its sides",
}
_HINT_FOR_SIGN = {sign: hint for signs, hint in _HINTS.items() for sign in signs.split()}


def hint_for(before: str, rest: str) -> str:
    """Advice for a text that made sense as far as `before`, and then went on with `rest`."""
    before, found = before[-80:], TOKEN.match(rest)
    if found is None:
        return "close every bracket, and give each connective both its sides"
    sign = found[0] if found.lastgroup == "ambiguous" else USUAL.get(found[0], found[0])
    if re.search(r"(?i)\bif\s+$", before):
        return _HINT_FOR_SIGN["if"]
    if re.search(r"\w$", before) and sign in ("(", "-", "[", "{"):
        return "a symbol is one word, such as No_Pit, or has square brackets, such as Pit[1,2]"
    if re.match(r"\^(?:[{0-9]|t\b)", rest) or is_raised_or_lowered(sign[0]):
        return SUBSCRIPTS
    if re.search(r"\d\s*,\s*\d", before[-2:] + rest[:4]):
        return "write subscripts with no space, such as P1,2, or in brackets, such as P[1, 2]"
    if before.count("{") > before.count("}") and sign in ("&", "|", "⊕", "=>", "<==", "<=>"):
        return _HINT_FOR_SIGN["{"]
    if hint := _HINT_FOR_SIGN.get(sign.lower()):
        return hint
    if found.lastgroup == "ambiguous":
        return "in LaTeX ~ is a space; leave it out, and write \\neg for 'not'"
    if sign.startswith("\\"):
        return "that command is not read; the connectives are \\neg \\land \\lor \\to \\iff"
    if found.lastgroup == "number":
        return "a symbol starts with a letter, and the constants are true and false"
    if found.lastgroup == "name" or sign in ("~", "(", "["):
        return "put a connective between two sentences, and write a symbol as one word"
    return "the connectives are ~ & | => <=>, and each but ~ goes between two sentences"
