"""A result as text and as plain data."""

from typing import Any

from kb_agent.planning.result import Result, counted


def plan_file(result: Result) -> str:
    """One `(action arg ...)` a line, as validators and other planners' tools read it."""
    return "".join(f"{step}\n" for step in result.steps)


def as_text(result: Result, links: bool = False) -> str:
    """The steps, then comments on them and on the search. It can still be read as a plan file."""
    expanded, generated, seconds = result.statistics
    nodes = counted(expanded, "node" if result.search == "forward" else "partial plan")
    work = f"{nodes} expanded, {generated:,} generated, {seconds:.2f} s"
    notes = [
        *(f"{sentence.removesuffix('.')}." for sentence in result.sentences()),
        f"{'Found by' if result.plan else 'In'} the {result.search} search: {work}.",
    ]
    if links and result.plan:
        place = {step.id: number for number, step in enumerate(result.steps, 1)}
        names = [f"{place[s.id]} {s}" if s.id in place else str(s) for s in result.plan.steps]
        notes.append("Causal links:")
        in_turn = sorted(result.plan.links, key=lambda link: place.get(link.consumer, len(names)))
        notes += [f"  {names[a]} --{literal}--> {names[b]}" for a, literal, b in in_turn]
        notes.append("Orderings:")
        pairs = [(a, b) for a, b in result.plan.orderings.pairs() if a in place and b in place]
        notes += [f"  {names[a]} < {names[b]}" for a, b in sorted(pairs, key=lambda p: place[p[0]])]
    return plan_file(result) + "".join(f"; {note}\n" for note in notes)


def as_data(result: Result) -> dict[str, Any]:
    """The result for JSON. Links and orderings name a step by its place in `steps`, from 0."""
    place: dict[int, int | str] = {step.id: number for number, step in enumerate(result.steps)}
    links, pairs = (result.plan.links, result.plan.orderings.pairs()) if result.plan else ((), [])
    return {
        "status": result.status,
        "reason": result.reason,
        "warnings": result.warnings,
        "search": result.search,
        "cost": result.cost,
        "optimal": result.optimal,
        "steps": [str(step) for step in result.steps],
        "links": [
            {
                "producer": place.get(a, "start"),
                "literal": str(p),
                "consumer": place.get(b, "finish"),
            }
            for a, p, b in links
        ],
        "orderings": sorted([place[a], place[b]] for a, b in pairs if a in place and b in place),
        **result.statistics._asdict(),
    }
