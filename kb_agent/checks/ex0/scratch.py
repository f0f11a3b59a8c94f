"""Whether a class was written from scratch, as the exercise asks."""

from collections.abc import Iterator
from typing import Any

from kb_agent.checks.ex0.anatomy import fields, reachable
from kb_agent.checks.ex0.pictures import draw_list
from kb_agent.checks.ex0.subjects import Item
from kb_agent.checks.ex0.trials import Trials
from kb_agent.checks.exam import MISHAPS

_CONTAINERS = ("builtins", "collections")


def insist_on_own_class(trials: Trials) -> None:
    """Fail if the class is ours or a container's heir. The trials see any call of ours."""
    exam, subject, kind = trials.exam, trials.subject, trials.kind
    name = subject.ours.__name__
    if not isinstance(kind, type):
        exam.fail(f"{name} must be a class, but it is a {type(kind).__name__}")
    for base in kind.__mro__[:-1]:
        if base is subject.ours or base.__module__ in _CONTAINERS:
            exam.fail(f"{name} is built on {base.__module__}.{base.__name__}, not from scratch")


def insist_on_linked_nodes(trials: Trials) -> None:
    """Fail unless elements sit in nodes that are linked both ways, with None at both ends."""
    elements = [Item(label=number) for number in range(1, 5)]

    def fill() -> object:
        items = trials.kind()
        for element in elements:
            items.enqueue(element)
        return items

    try:
        items = trials.patiently(fill)
    except MISHAPS:
        return
    if flaw := _flaw(items, elements):
        done = ", ".join(f"enqueue({element})" for element in elements)
        rule = "the list is a chain of your own nodes, linked both ways, with None at both ends."
        trials.exam.fail(f"after {done}: {flaw}", rule, draw_list(items))


def _flaw(items: object, elements: list[Item]) -> str | None:
    things = list(reachable(items))
    nodes = _holders(things, elements)
    if nodes and not any(each is elements[1] for each in _beyond(nodes[0], items, [])):
        outer = _holders(things, nodes)  # the elements may be in boxes, and those in the nodes
        nodes = outer if len(set(map(id, outer))) == len(elements) else nodes
    for path, thing in things:
        if _holds(thing, elements) > 2 or (thing is not items and _holds(thing, nodes) > 3):
            return f"self{path} is a {type(thing).__name__} that holds them all: not from scratch"
    if len(nodes) < len(elements):
        return "some elements cannot be reached from this list's own attributes"
    for place, node in enumerate(nodes):
        if flaw := _link_flaw(place, _linked(node, items), nodes):
            return f"the node of {elements[place]} {flaw}"
    return None


def _link_flaw(place: int, linked: list[object], nodes: list[object]) -> str | None:
    places = [next((n for n, node in enumerate(nodes) if node is each), None) for each in linked]
    for near, which in ((place + 1, "next"), (place - 1, "previous")):
        if 0 <= near < len(nodes) and near not in places:
            return f"has no link to the {which} node"
    if None in places:
        return "links to a node with no element (a sentinel)"
    strays = [n + 1 for n in places if n is not None and abs(n - place) != 1]
    return f"links to the node of {strays[0]}, which is not its neighbor" if strays else None


def _holders(things: list[tuple[str, object]], wanted: list[Any]) -> list[object]:
    """For each wanted object, one that holds it: the list itself only if nothing else does."""
    (_, items), *rest = things
    candidates = [*(thing for _, thing in rest), items]
    found = ([thing for thing in candidates if _holds(thing, [each])] for each in wanted)
    return [holders[0] for holders in found if holders]


def _linked(node: object, items: object) -> list[object]:
    """The nodes that a node links to, directly or through some holder of links."""
    return [thing for thing in _beyond(node, items, [type(node)]) if type(thing) is type(node)]


def _beyond(start: object, items: object, barriers: list[type]) -> Iterator[object]:
    """What `start` leads to, without passing through the list or any object of some types."""
    seen, stack = {id(start), id(items)}, [held for _, held in fields(start)]
    while stack:
        if id(thing := stack.pop()) not in seen:
            seen.add(id(thing))
            yield thing
            stack += [] if type(thing) in barriers else [held for _, held in fields(thing)]


def _holds(thing: object, wanted: list[Any]) -> int:
    """How many of the wanted objects a thing holds directly."""
    return len({id(held) for _, held in fields(thing)} & set(map(id, wanted)))
