"""A game's score with the luck taken out, and the first decision in it that was unwise.

Each step into a new square counts for what it was worth beforehand, not for how it turned out. Over
many caves that gives the real mean score, but for the cost of the actions, with far less noise.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex4.answers import pit_risks, step_value
from kb_agent.checks.ex4.caves import explored
from kb_agent.wumpus import Action, Game, Outcome, Run, Square
from kb_agent.wumpus.grid import ahead
from kb_agent.wumpus.rules import GOLD_REWARD


class Danger(NamedTuple):
    """The true chances in a square, given the percepts so far."""

    pit: float
    wumpus: float

    @property
    def risk(self) -> float:
        """The chance that either kills."""
        return 1 - (1 - self.pit) * (1 - self.wumpus)


class Choice(NamedTuple):
    """A step into a new square, or with no square the end of a game that was survived."""

    square: Square | None
    dangers: dict[Square, Danger]  # of the whole frontier
    has_arrow: bool
    has_gold: bool


def choices(run: Run) -> Iterator[Choice]:
    """The moments of a game at which something was staked, or could have been."""
    game, known = Game(run.cave), Evidence(run.cave.size)
    known.visit(game.square, game.percept)

    def choice(square: Square | None) -> Choice:
        lair = 1 / max(1, len(known.lairs))
        risks = pit_risks(known.breezes).items()
        dangers = {each: Danger(pit, lair * (each in known.lairs)) for each, pit in risks}
        return Choice(square, dangers, game.arrows > 0, game.cave.gold in known.percepts)

    for action in run.actions:
        shoots = action is Action.SHOOT and game.arrows
        percept, square = game.step(action), game.square
        if square not in known.percepts:
            yield choice(square)
            known.visit(square, percept)
        while shoots and square in game.cave:
            known.lairs -= {*known.lairs} if percept.scream else {square}
            square = ahead(square, game.facing)
    if not run.outcome.is_death:
        yield choice(None)


def fair_score(run: Run) -> float:
    """What a game in a dilemma was worth. There the gold is not where logic alone leads."""
    barren, score = set(explored(run.cave)), 0.0
    found = False
    for square, dangers, _, has_gold in choices(run):
        if square is not None:
            others = run.cave.width * run.cave.height - len(barren)
            gold = 0 if has_gold or square in barren else 1 / others
            risk = dangers[square].risk
            score += step_value(risk, gold) if risk or gold else 0
            barren.add(square)
        found = has_gold
    return score - GOLD_REWARD * (found and run.outcome is not Outcome.GOLD)


def tempts_the_wumpus(run: Run) -> Square | None:
    """The first square that it entered with the arrow unused, though the Wumpus might be there."""
    armed = (choice for choice in choices(run) if choice.has_arrow)
    return next((at for at, dangers, _, _ in armed if at and dangers[at].wumpus), None)


def blunder(run: Run) -> str:
    """The first decision that the true odds speak against, in words, or nothing."""
    for square, dangers, has_arrow, has_gold in choices(run):
        cleared = {each: d.pit if has_arrow else d.risk for each, d in dangers.items()}
        best = min(cleared, key=cleared.__getitem__, default=None)
        if has_gold and run.outcome is not Outcome.GOLD:
            return "It had found the gold, and did not bring it out."
        if square is None:
            if best and not has_gold and step_value(cleared[best], 0.5) > 0:
                shot = ", once a shot had cleared it" * (has_arrow and dangers[best].wumpus > 0)
                return f"The step into {best} had a risk of only {cleared[best]:.0%}{shot}."
        elif best and (words := _against(square, dangers[square], best, cleared[best], has_arrow)):
            return words
    return ""


def _against(square: Square, danger: Danger, best: Square, least: float, has_arrow: bool) -> str:
    step = f"Its step into {square} had a risk of {danger.risk:.0%}"
    unused = ", and the arrow was unused" * has_arrow
    if danger.wumpus == 1:
        return f"The Wumpus was proven to be in {square}{unused}."
    if danger.wumpus:
        step += f": {danger.pit:.0%} for a pit, and {danger.wumpus:.0%} for the Wumpus."
        return f"{step} The Wumpus was not ruled out there{unused}."
    if danger.risk > least + 0.01:
        return f"{step}, when {best} could be entered at {least:.0%}."
    if danger.risk >= 0.5:
        return f"{step}, which no chance of gold can repay."
    if step_value(danger.risk, 0.5) <= 0:
        needed = danger.risk / (1 - danger.risk)
        return f"{step}, which pays only if the chance of the gold is then over {needed:.0%}."
    return ""
