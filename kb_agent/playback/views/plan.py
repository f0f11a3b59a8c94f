"""A planner's result as a trace, and the graph on which its refinements are played back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from kb_agent.drawing import Edge, draw_graph
from kb_agent.drawing.arcs import draw_arcs
from kb_agent.drawing.boxes import wrap
from kb_agent.planning import FINISH, START, OpenCondition, Result, Threat
from kb_agent.planning import Step as PlanStep
from kb_agent.planning.display.narration import describe
from kb_agent.planning.display.picture import CROWDED, step_box
from kb_agent.planning.partial_plan import history
from kb_agent.trace import Trace
from kb_agent.trace.kinds.plan import Step

MOST_DRAWN = 150  # nodes; the graph of a larger plan is slow to lay out, and too large to read


def to_trace(source: object) -> Trace | None:
    """The trace of what `plan` returned."""
    if not isinstance(source, Result):
        return None
    problem = source.problem
    setting = {"domain": problem.domain.name, "problem": problem.name, "search": source.search}
    result = {
        "status": source.status,
        "summary": source.summary(),
        "order": [step.id for step in source.steps],
        "expanded": source.statistics.expanded,
        "generated": source.statistics.generated,
    }
    title = f"Planning {problem.name} ({source.search} search)"
    return Trace("plan", title, setting, list(_steps(source)), result=result)


def _steps(result: Result) -> Iterator[Step]:
    goal = result.problem.goal
    repair = "Start gives the initial state, and Finish needs the goal."
    yield {"kind": "empty plan", "flaw": "", "repair": repair, "opens": [(str(goal), FINISH)]}
    opened: list[OpenCondition | None] = [OpenCondition(goal, FINISH)]
    marks = _marks({step.id: str(step) for step in result.steps})

    def marked(step: PlanStep) -> PlanStep:
        return step._replace(args=(*step.args, *marks.get(step.id, ())))

    steps: list[PlanStep] = []
    plans = pairwise(history(result.problem, result.refinements))
    for change, (before, after) in zip(result.refinements, plans, strict=True):
        steps += map(marked, before.steps[len(steps) :])
        shown = before._replace(steps=tuple(steps))
        flaw, repair = describe(shown, change._replace(step=change.step and marked(change.step)))
        step: Step = {"kind": change.kind, "flaw": flaw, "repair": repair}
        if isinstance(change.flaw, OpenCondition):
            step["closes"] = opened.index(change.flaw)
            opened[step["closes"]] = None
        elif isinstance(change.flaw, Threat):
            step["threat"] = change.flaw.step, before.links.index(change.flaw.link)
        if change.step:
            step["node"] = [change.step.name, *change.step.args]
        if change.link and result.plan:
            producer, literal, consumer = result.plan.links[len(before.links)]
            step["link"] = {
                "producer": producer,
                "literal": str(literal),
                "consumer": consumer,
                "fixed": literal.atom[0] not in result.problem.domain.fluents,
            }
        if change.ordering:
            step["ordering"] = change.ordering
        if binds := after.bindings.values.items() - before.bindings.values.items():
            step["binds"] = dict(sorted(binds))
        if change.opens:
            step["opens"] = [(str(condition), node) for condition, node in change.opens]
            opened += change.opens
        yield step


def extras(trace: Trace) -> dict[str, Any]:
    """The finished plan, drawn in layers and in rows. The view hides what is still to come."""
    steps: list[Step] = trace.steps
    values = {name: value for step in steps for name, value in step.get("binds", {}).items()}
    nodes = [[values.get(word, word) for word in step["node"]] for step in steps if "node" in step]
    added = dict(enumerate(nodes, 2))
    order = dict.fromkeys([*(trace.result["order"] if trace.result else ()), *added])
    marks = _marks({node: " ".join(added[node]) for node in order if node in added})
    if len(nodes) + 2 > MOST_DRAWN:
        return {"layouts": None, "edges": [], "marks": marks}
    labels = {node: f"({' '.join([*added[node], *marks.get(node, ())])})" for node in added}
    labels = {START: "Start", FINISH: "Finish"} | labels
    boxes = {node: step_box(node, label) for node, label in labels.items()}
    edges, lines = _edges(steps, len(boxes), wrap)
    layered = draw_graph(boxes, edges, direction="down", title="The partial plan")
    layouts = [{"svg": layered.svg, "lines": lines}]
    edges, lines = _edges(steps, len(boxes), lambda literal: [literal])
    rows = draw_arcs({node: boxes[node] for node in (START, *order, FINISH)}, edges, "The plan")
    layouts.append({"svg": rows.svg, "lines": lines})
    return {"layouts": layouts, "edges": [edge[:2] for edge in edges], "marks": marks}


def still(trace: Trace, step: int | None, hide_cave: bool) -> list[str]:
    """The finished plan."""
    layouts = extras(trace)["layouts"]
    return [layouts[-1]["svg"]] if layouts else []


def _marks(names: dict[int, str]) -> dict[int, list[str]]:
    """A word such as #2 for each step that shares its name, counting in the order given."""
    total, seen, marks = Counter(names.values()), Counter[str](), {}
    for node, name in names.items():
        seen[name] += 1
        if total[name] > 1:
            marks[node] = [f"#{seen[name]}"]
    return marks


def _edges(
    steps: list[Step], nodes: int, lines_of: Callable[[str], list[str]]
) -> tuple[list[Edge], list[list[int]]]:
    """The plan's edges, and for each link, its lines in its edge's label."""
    links = [step["link"] for step in steps if "link" in step]
    texts: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    lines: list[list[int]] = []
    for link in links:
        if link["fixed"] and len(links) > CROWDED:
            lines.append([])
        else:
            label, more = texts[link["producer"], link["consumer"]], lines_of(link["literal"])
            lines.append(list(range(len(label), len(label) + len(more))))
            label += more
    for step in steps:
        if "ordering" in step:
            texts.setdefault(step["ordering"], [])
    _anchor(texts, nodes)
    return [Edge(*pair, "\n".join(label), dashed=not label) for pair, label in texts.items()], lines


def _anchor(edges: dict[tuple[int, int], list[str]], nodes: int) -> None:
    """Add the orderings that keep every node below Start and above Finish."""
    sources, targets = {a for a, _ in edges}, {b for _, b in edges}
    for node in range(nodes):
        if node != START and node not in targets:
            edges.setdefault((START, node), [])
        if node != FINISH and node not in sources:
            edges.setdefault((node, FINISH), [])
