"""The probability of a query, and the error of one that had to be estimated."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from statistics import stdev
from typing import NamedTuple

from kb_agent.files import InputError
from kb_agent.logic.counting.by_total import WithTotal, count_by_total
from kb_agent.logic.counting.models import Distribution, Models, Probability
from kb_agent.logic.literals import Literal
from kb_agent.logic.sentences import Compound, Sentence, Symbol

RUNS = 8  # independent estimates, whose spread gives the error


class Bound(NamedTuple):
    """From `least` to `most` of some symbols are true."""

    names: list[str]
    least: int
    most: int


def bound_of(counts: list[Sentence]) -> Bound | None:
    """The bound that some counts come to, if there is just one, and it counts distinct symbols."""
    match [count.plain() for count in counts]:
        case [Compound(kind, operands, bound)]:
            names = list(dict.fromkeys(s.name for s in operands if isinstance(s, Symbol)))
            if len(names) == len(operands):
                most = len(names) if kind == "at_least" else bound
                return Bound(names, 0 if kind == "at_most" else bound, most)
    return None


def probability_of(
    query: Literal, models: Models, priors: Mapping[str, float], budget: int
) -> Probability:
    """The share of the models' weight in which `query` is true."""
    return _pooled(query, models, lambda side, seed: [side.weighed(priors, budget, seed)])


def bounded_probability_of(
    query: Literal, models: Models, priors: Mapping[str, float], budget: int, bound: Bound
) -> Probability | None:
    """The same among the models that keep a bound; None if that is past the budget."""

    def weigh(side: Models, seed: int) -> list[WithTotal]:
        if (totals := count_by_total(side, priors, bound.names, bound.most, budget, seed)) is None:
            raise _PastBudget
        return [weighed for total, weighed in totals.items() if total >= bound.least]

    with suppress(_PastBudget):
        return _pooled(query, models, weigh)
    return None


class _PastBudget(Exception):
    pass


def _pooled(
    query: Literal,
    models: Models,
    weigh: Callable[[Models, int], Sequence[Distribution | WithTotal]],
) -> Probability:
    sides = [models.narrowed([[literal]]) for literal in (query, -query)]
    yes: list[float] = []
    no: list[float] = []
    for seed in range(RUNS):
        if_true, if_false = (weigh(side, seed) for side in sides)
        yes.append(_log_sum(weighed.log_weight for weighed in if_true))
        no.append(_log_sum(weighed.log_weight for weighed in if_false))
        if all(weighed.exact for weighed in (*if_true, *if_false)):
            return Probability(_share(yes, no))
    # The jackknife: how much does the answer move when each run in turn is left out?
    others = [_share(yes[:n] + yes[n + 1 :], no[:n] + no[n + 1 :]) for n in range(RUNS)]
    return Probability(_share(yes, no), False, stdev(others) * (RUNS - 1) / math.sqrt(RUNS))


def _share(yes: list[float], no: list[float]) -> float:
    if (total := _log_sum([*yes, *no])) == -math.inf:
        raise InputError("the priors give no weight to any model of the knowledge base")
    return math.exp(_log_sum(yes) - total)


def _log_sum(logs: Iterable[float]) -> float:
    logs = [log for log in logs if log > -math.inf]
    most = max(logs, default=-math.inf)
    return most + math.log(sum(math.exp(log - most) for log in logs)) if logs else most
