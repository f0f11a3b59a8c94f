"""Each variable's probability, from a count's layers: the backward half of forward-backward.

A layer has the weight that leads to each state. Going backward finds the weight that lies ahead of
it. Their product is the weight of all the models that pass through that state.
"""

from collections.abc import Sequence

from kb_agent.logic.counting.variable_order import START, Layer, State, Step, Weight


def share_out(
    steps: list[Step],
    weights: tuple[Weight, ...],
    layers: list[Layer],
    boosts: Sequence[Layer] = (),
) -> tuple[list[float], list[tuple[Step, Layer]]]:
    """The probability of each variable, and the chance of "true" at each step and state.

    An estimate gives `boosts`: at each step, what the states that it kept were multiplied by.
    """
    marginals, choices = [0.0] * len(weights), []
    ahead: dict[State | None, float] = {START: 1.0}  # at the end, too, no clause is under way
    for place, step in reversed(list(enumerate(steps))):
        if boosts and boosts[place]:
            ahead = {state: ahead.get(state, 0.0) * by for state, by in boosts[place].items()}
        if_false, if_true = weights[step.variable - 1]
        onward, chance, true, total = {}, {}, 0.0, 0.0
        for state, so_far in layers[place].items():
            yes = if_true * ahead.get(step.after(state, True), 0.0)
            no = if_false * ahead.get(step.after(state, False), 0.0)
            if either := yes + no:
                onward[state], chance[state] = either, yes / either
                true += so_far * yes
                total += so_far * either
        marginals[step.variable - 1] = true / total
        choices.append((step, chance))
        ahead = {state: weight / total for state, weight in onward.items()}
    return marginals, choices[::-1]
