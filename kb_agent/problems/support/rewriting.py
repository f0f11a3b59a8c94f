"""The rules that lead to conjunctive normal form, and the ways in which they are often misused."""

from collections.abc import Callable, Iterator

from kb_agent.logic import Sentence
from kb_agent.logic.sentences import Compound, Connective, Symbol
from kb_agent.problems.support.sentences import joined

Rule = Callable[[Sentence], Sentence | None]  # what it makes of a sentence, if it applies to it

_DUAL: dict[Connective, Connective] = {"&": "|", "|": "&"}


def remove_iff(said: Sentence) -> Sentence | None:
    match said:
        case Compound("<=>", (a, b)):
            return joined("&", [a >> b, b >> a])
    return None


def remove_implies(said: Sentence) -> Sentence | None:
    match said:
        case Compound("=>", (a, b)):
            return joined("|", [~a, b])
    return None


def move_not_inward(said: Sentence) -> Sentence | None:
    match said:
        case Compound("~", (Compound("~", (a,)),)):
            return a
        case Compound("~", (Compound("&" | "|" as connective, parts),)):
            return joined(_DUAL[connective], [~part for part in parts])
    return None


def distribute(said: Sentence) -> Sentence | None:
    match said:
        case Compound("|", parts):
            for place, part in enumerate(parts):
                if isinstance(part, Compound) and part.connective == "&" and part.operands:
                    before, after = parts[:place], parts[place + 1 :]
                    return joined("&", [joined("|", [*before, a, *after]) for a in part.operands])
    return None


def misuses(said: Sentence) -> dict[str, Sentence]:
    """What each slip that can be made at the top of a sentence makes of it."""
    match said:
        case Compound("<=>", (a, b)):
            return {"one way": a >> b}
        case Compound("=>", (a, b)):
            return {"wrong side": joined("|", [a, ~b]), "implies as and": joined("&", [~a, b])}
        case Compound("~", (Compound("&" | "|" as connective, (first, *rest)),)):
            return {
                "kept connective": joined(connective, [~first, *(~part for part in rest)]),
                "first only": joined(_DUAL[connective], [~first, *rest]),
            }
        case Compound("|", (Compound("&", (*some, last)), *rest)):
            return {"moved brackets": joined("&", [*some, joined("|", [last, *rest])])}
        case Compound("|", (*rest, Compound("&", (first, *some)))):
            return {"moved brackets": joined("&", [joined("|", [*rest, first]), *some])}
    return {}


def parts_of(said: Sentence) -> Iterator[Sentence]:
    """A sentence and all that is in it, from the outside in."""
    yield said
    if isinstance(said, Compound):
        for operand in said.operands:
            yield from parts_of(operand)


def rewritten(said: Sentence, rule: Rule) -> Sentence:
    """A rule, applied at each outermost place where it can be."""
    if (changed := rule(said)) is not None:
        return changed
    if isinstance(said, Compound) and said.connective in ("~", "&", "|", "=>", "<=>"):
        return joined(said.connective, [rewritten(part, rule) for part in said.operands])
    return said


def is_cnf(said: Sentence, inside: str = "") -> bool:
    """Whether it is a conjunction of disjunctions of literals, however they are bracketed."""
    match said:
        case Symbol() | Compound("~", (Symbol(),)) | Compound("&" | "|", ()):
            return True
        case Compound("&", parts) if inside != "|":
            return all(is_cnf(part) for part in parts)
        case Compound("|", parts):
            return all(is_cnf(part, inside="|") for part in parts)
    return False
