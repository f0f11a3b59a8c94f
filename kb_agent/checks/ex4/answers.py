"""The judges and stand-ins of ex4. Each puts the lesson's question to the library."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from kb_agent.checks.ex4.caves import PIT_RATE, SIZE, Breezes, frontier_of
from kb_agent.logic import KnowledgeBase, Sentence, all_of
from kb_agent.structures import LinkedList
from kb_agent.wumpus import Action, CautiousPolicy, Explorer, Square
from kb_agent.wumpus.axioms import breeze, breeze_axiom, pit
from kb_agent.wumpus.grid import beside
from kb_agent.wumpus.policies.least_risk import LeastRiskPolicy
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.rules import DEATH_COST, GOLD_REWARD

Felt = frozenset[tuple[Square, bool]]  # each visited square, and whether it was breezy


def prior(pits: Collection[Square], frontier: Collection[Square], rate: float) -> float:
    """The probability of one world, to a knowledge base that has been told nothing."""
    priors = {pit(square): rate for square in frontier}
    return float(KnowledgeBase().probability(_world(pits, frontier), priors))


def fits(pits: Collection[Square], breezes: Breezes) -> bool:
    """Whether a knowledge base that is told the breezes leaves that world open."""
    near = frozenset(each for square in breezes for each in beside(square))
    return not _told(frozenset(breezes.items()), near).entails(~_world(pits, near))


def pit_probabilities(
    breezes: Breezes, frontier: Iterable[Square], rate: float
) -> dict[Square, float]:
    """By the library's model counter."""
    names = {square: pit(square).name for square in frontier}
    models = _told(frozenset(breezes.items()), frozenset(names)).models()
    weighed = models.weighed(dict.fromkeys(names.values(), rate))
    return {square: float(weighed.probability(name)) for square, name in names.items()}


def pit_risks(breezes: Breezes) -> dict[Square, float]:
    """The same for the frontier of one of the lesson's caves."""
    return pit_probabilities(breezes, frontier_of(breezes), PIT_RATE)


def step_value(risk: float, gold: float) -> float:
    """Each end's score, by the probability that a knowledge base gives it."""
    kb, priors = KnowledgeBase(), {"Dies": risk, "Gold": gold}
    scores = {"Dies": -DEATH_COST, "~Dies & Gold": GOLD_REWARD}
    return sum(score * kb.probability(end, priors) for end, score in scores.items())


def safe_plan(agent: Any) -> list[Action] | None:
    """What the library's cautious policy would do in the agent's place."""
    policy = CautiousPolicy(agent.state, LinkedList, Priors(PIT_RATE))
    if agent.state.percept.glitter:
        return [*policy.grab().actions, *policy.go_home().actions]
    errand = policy.explore() or policy.shoot()
    return errand.actions if errand else None


def yardstick(like: Sequence[Square | None] = ()) -> Explorer:
    """The course's own agent, against which a student's is measured in the same caves.

    Among equal risks it picks as the agent did that took the steps `like`, so that no one gains or
    loses by how a tie is broken.
    """
    policy = type("Yardstick", (LeastRiskPolicy,), {"favorites": like})
    return Explorer(SIZE, policy, pit_rate=PIT_RATE)


def _world(pits: Collection[Square], squares: Iterable[Square]) -> Sentence:
    return all_of(pit(square) if square in pits else ~pit(square) for square in squares)


@lru_cache(maxsize=256)
def _told(felt: Felt, may_have_pits: frozenset[Square]) -> KnowledgeBase:
    kb = KnowledgeBase()
    for square, breezy in sorted(felt):
        suspects = (pit(near) for near in beside(square) if near in may_have_pits)
        kb.tell(breeze_axiom(breeze(square), *suspects))
        kb.tell(breeze(square) if breezy else ~breeze(square))
    return kb
