"""Policies: how the explorer chooses where to go, when to shoot and what to risk.

`Explorer(policy=...)` takes a name from `POLICIES`, or a class. To write one, inherit from either
policy and override `explore`, `shoot` or `gamble`.

cautious.py        enters only squares that are proven safe
rational.py        also takes the step or the shot with the best expected score
least_risk.py      gambles by a rule of thumb instead; ex4 measures agents against it
priors.py          what is expected of a cave before entering it
odds.py            the chances of pits and Wumpuses, by counting models (section 12.7)
expected_score.py  what each step and each shot is worth
sampled_caves.py   caves that fit the percepts, drawn from the odds
rollouts.py        exploring those caves in imagination
"""

from kb_agent.files import InputError
from kb_agent.wumpus.policies.cautious import CautiousPolicy
from kb_agent.wumpus.policies.rational import RationalPolicy

POLICIES: dict[str, type[CautiousPolicy]] = {"cautious": CautiousPolicy, "rational": RationalPolicy}
DEFAULT_POLICY = "rational"


def policy_named(policy: str | type[CautiousPolicy]) -> tuple[str, type[CautiousPolicy]]:
    """A policy's name and its class, given either."""
    if isinstance(policy, str) and policy in POLICIES:
        return policy, POLICIES[policy]
    if isinstance(policy, type) and issubclass(policy, CautiousPolicy):
        return policy.__name__, policy
    raise InputError(f"the policy is {', '.join(POLICIES)} or a subclass, not {policy!r}")
