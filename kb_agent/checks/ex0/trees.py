"""The operations of a TreeNode, and the cases that are made of them.

Nodes are numbered from 0, the root. To a student they are A, B, C, and each holds its own letter,
unless it was added with a third number, which picks its data from `_ODD_DATA`.
"""

import random
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase as letters
from typing import Any, ClassVar

from kb_agent.checks.ex0.pictures import draw_tree
from kb_agent.checks.ex0.subjects import Call, Case, Item, Result, Subject
from kb_agent.checks.wording import NO_RETURN
from kb_agent.drawing import Drawing
from kb_agent.structures import TreeNode

_ORDERS = ("pre_order_traverse", "post_order_traverse", "breadth_first_traverse")
_ODD_DATA: tuple[int | str, ...] = ("X", 0)
_TYPED = {
    "no data": "TreeNode().get_data()",
    "falsy data": "TreeNode(0).get_data()",
    "get_data": "{node}.get_data()",
    "get_child_count": "{node}.get_child_count()",
    "add_child": "{node}.add_child({child})",
    "get_child": "{node}.get_child({index})",
    "remove_child": "{node}.remove_child({index})",
    "subtree": "{node}.remove_child({index}).get_child_count()",
    **{order: f"{{node}}.{order}(f)" for order in _ORDERS},
}
_ORDER_HINTS = {
    "pre_order_traverse": "a node first, then each child's whole subtree, from left to right.",
    "post_order_traverse": "each child's whole subtree, from left to right, and the node last.",
    "breadth_first_traverse": "level by level: take from the front of the queue, add at the back.",
}


class TreeSubject(Subject):
    """A tree under test."""

    ours = TreeNode
    steps: ClassVar = {
        "new": ("no data", "falsy data", "get_data"),
        "add_child": ("add_child", "get_child_count", "get_child"),
        "remove_child": ("remove_child", "subtree"),
        **{order: (order,) for order in _ORDERS},
    }
    builder = "add_child"
    removers = ("remove_child",)
    played_with = ("new", "add_child", *_ORDERS)
    new = "a new node A"

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        self.root = kind(self.item("A"))
        self._nodes = {0: self.root}
        self._children: dict[int, list[int]] = {0: []}

    def do(self, call: Call) -> object:
        if call.name in ("no data", "falsy data"):
            return (self.kind() if call.name == "no data" else self.kind(Item(label=0))).get_data()
        number, *rest = call.arguments
        if number not in self._nodes:  # it was removed, or shrinking the case took it out
            return None
        node = self._nodes[number]
        match call.name:
            case "add_child":
                self._add(number, *rest)
                return None
            case "get_child":
                return self._named(node.get_child(*rest))
            case "remove_child" | "subtree":
                child = node.remove_child(*rest)
                answer = self._named(child) if call.name != "subtree" else child.get_child_count()
                self._forget(self._children[number].pop(*rest) if self._has(number, *rest) else -1)
                return answer
            case order if order in _ORDERS:
                visited: list[object] = []
                getattr(node, order)(visited.append)
                return visited
        return getattr(node, call.name)()

    def _add(self, parent: int, child: int, odd: int | None = None) -> None:
        data = self.item(letters[child] if odd is None else _ODD_DATA[odd])
        self._nodes[child], self._children[child] = self.kind(data), []
        self._children[parent].append(child)
        self._nodes[parent].add_child(self._nodes[child])

    def _has(self, parent: int, index: int) -> bool:
        return 0 <= index < len(self._children[parent])

    def _forget(self, number: int) -> None:
        """Let go of a subtree, so that only the student's links can keep it alive."""
        self._nodes.pop(number, None)
        for child in self._children.pop(number, []):
            self._forget(child)

    def _named(self, answer: object) -> object:
        numbers = (number for number, node in self._nodes.items() if node is answer)
        return next((Item(label=f"the node {letters[number]}") for number in numbers), answer)

    def picture(self) -> Drawing:
        return draw_tree(self.root)

    @classmethod
    def small_cases(cls, step: str, names: set[str]) -> Iterator[Case]:
        plain = list(cls._plain_cases(step, names))
        yield from plain
        for case, odd in product(plain, range(len(_ODD_DATA))):
            if 0 < sum(call.name == "add_child" for call in case) < 3:
                yield [Call(n, (*given, odd) if n == "add_child" else given) for n, given in case]

    @classmethod
    def _plain_cases(cls, step: str, names: set[str]) -> Iterator[Case]:
        for size in range(1, 5 if "add_child" in names else 2):
            for parents in product(*map(range, range(1, size))):
                built = [Call("add_child", (up, new)) for new, up in enumerate(parents, 1)]
                if step != "remove_child":
                    yield built + cls._looks(step, names, range(size))
                    continue
                for name, index in product(cls.steps[step], range(-1, parents.count(0) + 1)):
                    yield [*built, Call(name, (0, index)), *cls._looks(step, names, range(1))]

    @classmethod
    def random_case(cls, step: str, names: set[str], rng: random.Random) -> Case:
        size = rng.randint(6, 16) if "add_child" in names else 1
        case = []
        for new in range(1, size):
            case.append(Call("add_child", (rng.randrange(new), new)))
            if "remove_child" in names and rng.random() < 0.2:
                case.append(Call("remove_child", (rng.randrange(new), rng.randrange(3))))
        return case + cls._looks(step, names, range(min(size, 4)))

    @classmethod
    def _looks(cls, step: str, names: set[str], nodes: range) -> Case:
        """Questions about some nodes. A traversal is made twice, as it must change nothing."""
        looks = []
        for node in nodes:
            looks += [Call(step, (node,))] * 2 if step in _ORDERS else []
            looks += [Call("get_data", (node,)), Call("get_child_count", (node,))]
            if step in ("add_child", "remove_child"):
                looks += [Call("get_child", (node, index)) for index in (0, 1, 2, 3, -1)]
        looks += [Call("no data"), Call("falsy data")] if step == "new" else []
        return [call for call in looks if call.name in names]

    @classmethod
    def emptying(cls, case: Case, remover: str) -> Case:
        added = [call for call in case if call.name == "add_child" and call.arguments[0] == 0]
        return [Call(remover, (0, 0))] * len(added)

    @classmethod
    def words(cls, call: Call) -> str:
        node, other, *_ = (*call.arguments, 0, 0)
        child = letters[other]
        if len(call.arguments) == 3:
            child += f" := TreeNode({_ODD_DATA[call.arguments[2]]})"
        return _TYPED[call.name].format(node=letters[node], child=child, index=other)

    @classmethod
    def hint(cls, case: Case, got: Result, expected: str) -> str:
        last = case[-1]
        if odd := [call.arguments[2] for call in case if len(call.arguments) == 3]:
            if len(odd) == 1:
                return "0 is data too." if _ODD_DATA[odd[0]] == 0 else ""
            return "two nodes that hold equal data are still two nodes. Do you compare them?"
        if last.name == "post_order_traverse" and got.gave == str(cls._post_then_pre(case)):
            return "the subtrees are in pre-order. Does post-order call pre_order_traverse?"
        if last.name in _ORDERS and got.gave == "[]":
            return "to visit a node, call f with its data."
        if last.name in _ORDERS:
            gave_nodes = "node" in got.gave.lower()
            return "call f on the data, not on the node." if gave_nodes else _ORDER_HINTS[last.name]
        hints = (
            (last.arguments[1:] == (-1,), "Python's lists accept -1, but a TreeNode must not."),
            (last.name == "falsy data", "0 is data too. Keep whatever is given."),
            (got.gave == "None" and expected != "IndexError", NO_RETURN),
            (got.gave.endswith("Node object"), "keep the very node that is given, not a new one."),
            (last.name == "subtree", "the removed child keeps its own children."),
            (
                last.name == "get_child_count" and expected == "0",
                "do nodes share one list of children, as a default argument or a class attribute?",
            ),
        )
        return next((hint for applies, hint in hints if applies), "")

    @classmethod
    def _post_then_pre(cls, case: Case) -> list[object]:
        """What a case's last call gives if post-order recurses into pre-order, a common slip."""
        right = cls(TreeNode)
        for call in case[:-1]:
            if call.name == "add_child":
                right.do(call)
        node, visited = right._nodes[case[-1].arguments[0]], list[object]()
        for index in range(node.get_child_count()):
            node.get_child(index).pre_order_traverse(visited.append)
        return [*visited, node.get_data()]
