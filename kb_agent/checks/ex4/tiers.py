"""The last step: three kinds of dilemma, each scored against the course's own agent."""

from collections.abc import Callable
from statistics import fmean, stdev
from typing import NamedTuple

from kb_agent.checks.ex4.answers import yardstick
from kb_agent.checks.ex4.caves import dilemma, random_caves
from kb_agent.checks.ex4.families import close_call, guarded
from kb_agent.checks.ex4.games import Caves, Games, NewAgent, play_all
from kb_agent.checks.ex4.luck import blunder, choices, fair_score, tempts_the_wumpus
from kb_agent.checks.ex4.stand_ins import stand_ins_for
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.replays import ending, to_watch
from kb_agent.wumpus import Cave, Run, play
from kb_agent.wumpus.rules import DEATH_COST


class Tier(NamedTuple):
    """A kind of cave, its share of the points, and how many the visible and hidden tests play."""

    title: str
    cave: Callable[[int], Cave]
    share: float
    played: int

    def caves(self, seeds: list[int]) -> Caves:
        """Its caves, by the code that makes each."""
        return {f"ex4.{self.cave.__name__}({seed})": self.cave(seed) for seed in seeds}


TIERS = (
    Tier("Dilemmas", dilemma, 0.2, 40),
    Tier("Close calls", close_call, 0.5, 40),
    Tier("Guarded caves", guarded, 0.3, 20),
)
# Played but not scored: between them, these leave an agent stuck in every way that there is.
_AWKWARD = (4, 8, 21, 24, 58, 89, 93, 175, 253, 591, 627, 1774, 1888)
_ENOUGH = 0.75  # of the course's agent's mean, for all of a tier's points
_BENEFIT = 2  # standard errors, given to the student in the hidden caves
_CLEARLY = 0.5  # of its visible mark. Those caves are to catch tuning, not to add the seed's luck.


@check
def check_tiers(exam: Exam, new_agent: NewAgent) -> None:
    """An agent earns each tier's share in proportion to its mean there, with the luck taken out.

    The hidden caves can only lower that, and only if the agent does clearly worse in them.
    """
    drawn = [rng.randrange(10**9) for rng in exam.draws(0, max(tier.played for tier in TIERS))]
    seen = [tier.caves(list(range(tier.played))) for tier in TIERS]
    unseen = [tier.caves(drawn[: tier.played]) for tier in TIERS]
    every_seen, every_unseen = ({n: c[n] for c in group for n in c} for group in (seen, unseen))
    every_seen |= random_caves(_AWKWARD)

    def test() -> None:
        games = play_all(exam, new_agent, {} if exam.passed else every_seen, may_forfeit=False)
        more = play_all(exam, new_agent, every_unseen, may_forfeit=True)
        exam.printout.text = ""
        exam.remarks += [f"Scored as a death: {failure}" for failure in more.forfeits[:1]]
        for tier, caves, hidden in zip(TIERS, seen, unseen, strict=True):
            earned = 1 if exam.passed else _mark(exam, tier, new_agent, caves, games)
            if hidden and (also := _share(_scores(hidden, more), _BENEFIT)) < _CLEARLY * earned:
                words = (
                    f"{tier.title}: it does clearly worse in hidden ones, which earn {also:.0%}."
                )
                exam.deduct(tier.share * (earned - also), words)
        if exam.share < 1e-9:
            exam.fail("\n".join(["no tier earns points yet.", *exam.remarks]))

    exam.with_stand_ins(new_agent, test, **stand_ins_for(new_agent))


def _mark(exam: Exam, tier: Tier, new_agent: NewAgent, caves: Caves, games: Games) -> float:
    """Score the visible caves of a tier, and tell of one that shows what went wrong."""
    for name, run in games.runs.items() if tier.cave is guarded else ():
        if square := tempts_the_wumpus(run):
            words = f"{tier.title}: 0% of this tier. In {name} the agent stepped into {square}, "
            words += f"where the Wumpus might be, with its arrow unused. It {ending(run)}."
            exam.deduct(tier.share, f"{words}\n  {to_watch('ex4', new_agent, name)}")
            return 0
    scores = _scores(caves, games)
    earned, (theirs, ours) = _share(scores, 0), map(fmean, zip(*scores.values(), strict=True))
    words = f"{tier.title}: {earned:.0%} of this tier. The mean is {theirs:.0f} with the luck "
    words += f"taken out, and the course's agent gets {ours:.0f}."
    if earned == 1:
        exam.remarks.append(words)
        return earned

    def telling(name: str) -> tuple[bool, bool, float]:
        run, (got, due) = games.runs[name], scores[name]
        return got < due and bool(blunder(run)), got < due and run.outcome.is_death, due - got

    run = games.runs[worst := max(caves, key=telling)]
    words += f"\n  In {worst} the agent {ending(run)}. {blunder(run)}".rstrip()
    exam.deduct(tier.share * (1 - earned), f"{words}\n  {to_watch('ex4', new_agent, worst)}")
    return earned


def _scores(caves: Caves, games: Games) -> dict[str, tuple[float, float]]:
    """The student's fair score in each cave, and that of the course's agent."""
    return {name: _pair(cave, games.runs.get(name)) for name, cave in caves.items()}


def _pair(cave: Cave, run: Run | None) -> tuple[float, float]:
    steps = [choice.square for choice in choices(run)] if run else []
    ours = fair_score(play(cave, yardstick(like=steps), record=False))
    return fair_score(run) if run else -DEATH_COST, ours


def _share(scores: dict[str, tuple[float, float]], benefit: float) -> float:
    theirs, ours = map(fmean, zip(*scores.values(), strict=True))
    error = stdev(got - due for got, due in scores.values()) / len(scores) ** 0.5
    mean, target = theirs + benefit * error, min(ours, _ENOUGH * ours)
    return 1 if mean >= target - 1e-6 else max(0, mean / target) if target > 0 else 0
