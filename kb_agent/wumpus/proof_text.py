"""Proofs in plain words: "(2,2) is safe: no breeze at (1,2), no stench at (2,1)".

The words must be enough to reach the conclusion by the rules of the game. A sentence can take a
fact for granted just by leaving a square out, as a breeze's axiom leaves out what lies past a
wall. So those facts are said too: the walls, and the arrows that killed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kb_agent.logic import Proof, Sentence
from kb_agent.wumpus.axioms import Fact, pit, wumpus
from kb_agent.wumpus.grid import EAST, NORTH, Facing, Square, named
from kb_agent.wumpus.knowledge import CaveKnowledge

SURVIVED, NO_STENCH = "survived {}", "no stench at {}"
SIGNS = ("a breeze at {}", "a stench at {}")


class Explanation(NamedTuple):
    """A conclusion with its grounds, and the squares where those were learned."""

    text: str
    evidence: list[Square]
    proofs: tuple[tuple[Sentence, Proof, list[Fact]], ...] = ()  # claim, premises and their facts


def explain(
    knowledge: CaveKnowledge, conclusion: str, *proven: Sentence, of_safety: bool = False
) -> Explanation:
    """The facts in the proofs of some sentences. The axioms go without saying.

    A conclusion that is only `of_safety` is about live Wumpuses, whatever became of the others.
    """
    proofs = []
    for claim in proven:
        if (proof := knowledge.kb.why(claim)) is not None:
            facts = [note for note in proof.notes if isinstance(note, Fact)]
            if "P[" not in str(claim):
                facts = list(_with_arrows(knowledge, facts, of_safety))
            facts += [more for fact in facts for more in taken_for_granted(knowledge, fact)]
            proofs.append((claim, proof, sorted(facts, key=_turn)))
    facts = [fact for *_, each in proofs for fact in each]
    evidence = list(dict.fromkeys(fact.square for fact in facts if fact.square))
    text = f"{conclusion}: {in_words(facts)}" if facts else conclusion
    return Explanation(text, evidence, tuple(proofs))


def in_words(facts: Iterable[Fact]) -> str:
    """Some facts as a list. Like facts are said together."""
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for fact in facts:
        places[fact.words][named(fact.square) if fact.square else ""] = None
    return ", ".join(words.format(" and ".join(at)) for words, at in places.items())


def taken_for_granted(knowledge: CaveKnowledge, fact: Fact) -> list[Fact]:
    """The facts that let a fact's sentence leave some squares out."""
    walls = fact.walls
    if fact.square and fact.words in SIGNS:
        x, y = fact.square
        walls = (EAST,) * (x == knowledge.width) + (NORTH,) * (y == knowledge.height)
    facts = [_wall(knowledge, w) for w in walls if w in (EAST, NORTH)]
    if fact.walls and not fact.square:  # the Wumpuses must be somewhere, and not where it was clear
        count = knowledge.count
        for square in [s for s in count.considered if s not in count.suspects]:
            notes = proof.notes if (proof := knowledge.kb.why(~count.alive(square))) else []
            grounds = [note for note in notes if isinstance(note, Fact)]
            facts += _with_arrows(knowledge, grounds, of_safety=False)
            facts += [f for g in grounds if g != fact for f in taken_for_granted(knowledge, g)]
    return facts


def kills(knowledge: CaveKnowledge) -> list[Fact]:
    """The arrows that have killed a Wumpus."""
    count = knowledge.count
    return [count.heard(arrow) for arrow, shot in enumerate(count.shots, 1) if shot.hit]


def _with_arrows(knowledge: CaveKnowledge, facts: list[Fact], of_safety: bool) -> Iterator[Fact]:
    """Facts about Wumpuses, with what tells a dead one from a live one."""
    killers, shots = kills(knowledge), knowledge.count.shots
    for fact in facts:
        if fact.words == SURVIVED and fact.square:
            later = (kill.arrow for kill in killers if kill.arrow > fact.arrow)
            if arrow := next((n for n in later if shots[n - 1].passes(fact.square)), None):
                which = f" arrow {arrow}" if arrow > 1 else ""
                fact = fact._replace(words=f"{SURVIVED} before shooting{which}")
        yield fact
    enough = (NO_STENCH, SURVIVED) if of_safety else (NO_STENCH,)
    if any(fact.words not in enough for fact in facts):
        yield from killers


def _wall(knowledge: CaveKnowledge, side: Facing) -> Fact:
    told = f"{knowledge.width} wide" if side == EAST else f"{knowledge.height} high"
    return knowledge.bumps.get(side, Fact(f"the cave is {told}"))


def _turn(fact: Fact) -> tuple[bool, bool]:
    """What was sensed is said first, then what was not, and last what was told."""
    return fact.square is None, not fact.words.startswith("a ")


def why_safe(knowledge: CaveKnowledge, square: Square) -> Explanation:
    """Why a square that is proven safe is so."""
    claims = ~pit(square), ~knowledge.live_wumpus(square)
    return explain(knowledge, f"{named(square)} is safe", *claims, of_safety=True)


def why_pit(knowledge: CaveKnowledge, square: Square, present: bool) -> Explanation:
    """Why a square is proven to have a pit, or to have none."""
    conclusion = f"{named(square)} has {'a' if present else 'no'} pit"
    return explain(knowledge, conclusion, pit(square) if present else ~pit(square))


def why_wumpus(
    knowledge: CaveKnowledge, square: Square, present: bool | None, alive: bool | None
) -> Explanation:
    """Why what is proven of a square's Wumpus is so: that it is `present`, or is `alive`."""
    has, there, lives = f"{named(square)} has", wumpus(square), knowledge.live_wumpus(square)
    if present is False:
        return explain(knowledge, f"{has} no Wumpus", ~there)
    if present is None:
        return explain(knowledge, f"{has} no live Wumpus", ~lives, of_safety=True)
    if alive is None:
        return explain(knowledge, f"{has} a Wumpus, alive or dead", there)
    if alive:
        return explain(knowledge, f"{has} a {'live ' * bool(kills(knowledge))}Wumpus", lives)
    return explain(knowledge, f"{has} a dead Wumpus", there, ~lives)
