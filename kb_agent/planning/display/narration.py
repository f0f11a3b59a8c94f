"""Refinements in words."""

from kb_agent.planning.formulas import ForAll, Formula, Literal, Or
from kb_agent.planning.orderings import START
from kb_agent.planning.partial_plan import OpenCondition, PartialPlan, Refinement, Threat


def describe(before: PartialPlan, change: Refinement) -> tuple[str, str]:
    """A refinement's flaw and its repair, as they looked in the plan to which it was applied."""
    values = before.bindings.values
    steps = (*before.steps, change.step) if change.step else before.steps

    def step(place: int) -> str:
        args = tuple(values.get(arg, arg) for arg in steps[place].args)
        return str(steps[place]._replace(args=args))

    def said(formula: Formula) -> str:
        return str(formula.substitute(values))

    match change.flaw:
        case OpenCondition(condition, consumer):
            flaw = f"{step(consumer)} needs {said(condition)}."
        case Threat(culprit, link, effect):
            harm = "may undo" if effect else "cannot run while the plan keeps"
            ends = f"{step(link.producer)} gives to {step(link.consumer)}"
            flaw = f"{step(culprit)} {harm} {said(link.literal)}, which {ends}."
        case None:
            flaw = ""

    needs = " and ".join(map(said, (*change.constraints, *(each for each, _ in change.opens))))
    if change.ordering:
        repair = "Put {} before {}.".format(*map(step, change.ordering))
    elif change.step:
        linked = ", and link from it" if change.link else ""
        repair = f"Add the step {step(change.step.id)}{linked}."
    elif change.link:
        assumed = change.link.producer == START and not change.link.literal.positive
        why = ": what it does not give is false" if assumed else ""
        repair = f"Link from {step(change.link.producer)}{why}."
    elif change.kind == "confrontation":
        how = f"require {needs} before it" if needs else "what it already needs sees to that"
        repair = f"Keep that effect from firing: {how}."
    elif change.kind == "expansion":
        whole = isinstance(change.flaw, OpenCondition) and change.flaw.condition
        kinds = {ForAll: "Require it of each object.", Or: "Write out its alternatives."}
        if isinstance(whole, Literal) and whole.atom[0] in before.problem.domain.rules:
            return flaw, f"It is derived: require {needs or 'nothing more'}."
        repair = kinds.get(type(whole), "Put each of its parts on the agenda.")
    else:
        verb = "Choose" if change.kind == "choice" else "Require"
        repair = f"{verb} {needs or 'the alternative that is needed anyway'}."
    return flaw, repair
