"""Give a tree's pre-order, post-order or breadth-first order, as ex0's TreeNode visits it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from kb_agent.drawing import Drawing, draw_tree
from kb_agent.drawing.boxes import Box
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import Line, name_among
from kb_agent.problems.support.writing import paragraphs, table
from kb_agent.structures import TreeNode

ORDERS = {
    "pre-order": "In pre-order a node comes before its children's subtrees.",
    "post-order": "In post-order a node comes after its children's subtrees.",
    "breadth-first order": "Breadth-first order finishes each level before the next.",
}


@dataclass(frozen=True, repr=False)
class Traversal(Problem[list[str]]):
    """Each of the `nodes` has its parent's place in `parents`. Parents come before children."""

    order: str
    nodes: list[str]
    parents: list[int | None]

    kind = "traversal"
    title = "Traversing a tree"
    lesson = "ex0"
    rules = paragraphs(
        " ".join([*ORDERS.values(), "Children are taken from left to right."]),
        "Write the nodes on one line, such as `C A B`.",
    )
    marking = "The nodes before the first wrong one earn their share."
    has_closed_form = True
    WORK = {1: range(7, 8), 2: range(11, 12), 3: range(16, 17)}  # nodes
    LINES = {1: 1, 2: 1, 3: 2}
    SLIPS = {
        **{order: f"Your answer is the {order}. {rule}" for order, rule in ORDERS.items()},
        "right to left": "You took the children from right to left.",
        "bottom up": "You went level by level from the bottom, but each subtree is finished first.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        nodes = dice.sample("ABCDEFGHJKLMNPQRSTUVWXYZ", cls.WORK[level][0])
        parents = [None, *(dice.between(max(0, n - 5), n - 1) for n in range(1, len(nodes)))]
        made = cls(level, dice.pick(list(ORDERS)), nodes, parents)
        is_bushy = parents.count(0) > 1 and max(map(parents.count, parents)) <= 3
        is_deep = max(made.depths.values()) == level + 1
        orders_differ = made.visit("pre-order") != made.visit("breadth-first order")
        return made if is_bushy and is_deep and orders_differ else None

    def visit(self, order: str, mirrored: bool = False) -> list[str]:
        """The nodes in one of the ORDERS."""
        trees = {name: TreeNode(name) for name in self.nodes}
        for name, children in self.children.items():
            for child in reversed(children) if mirrored else children:
                trees[name].add_child(trees[child])
        root, visited = trees[self.nodes[0]], list[str]()
        traverse = {
            "pre-order": root.pre_order_traverse,
            "post-order": root.post_order_traverse,
            "breadth-first order": root.breadth_first_traverse,
        }
        traverse[order](visited.append)
        return visited

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """Each node's children, from left to right."""
        pairs = list(zip(self.nodes, self.parents, strict=True))
        return {
            name: [child for child, parent in pairs if parent == place]
            for place, name in enumerate(self.nodes)
        }

    @cached_property
    def depths(self) -> dict[str, int]:
        """How far each node is below the root."""
        depths = {self.nodes[0]: 0}
        for name, children in self.children.items():
            depths |= dict.fromkeys(children, depths[name] + 1)
        return depths

    @property
    def work(self) -> int:
        return len(self.nodes)

    @property
    def question(self) -> str:
        rows = [[name, ", ".join(below)] for name, below in sorted(self.children.items()) if below]
        return paragraphs(
            f"List the nodes of this tree in **{self.order}**. Its root is {self.nodes[0]}.",
            table(["Node", "Its children, from left to right"], rows),
        )

    @property
    def picture(self) -> Drawing:
        return draw_tree(self.nodes, self.parents, direction="down")

    @property
    def solution(self) -> str:
        return " ".join(self.visit(self.order))

    @property
    def working(self) -> str:
        order = self.visit(self.order)
        if self.order == "breadth-first order":
            levels = range(max(self.depths.values()) + 1)
            parts = [[name for name in order if self.depths[name] == n] for n in levels]
            grouped = f"Level by level: {'; '.join(map(' '.join, parts))}."
        else:
            grouped = f"With each subtree in brackets: {self._bracketed(self.nodes[0])}."
        return paragraphs(f"{ORDERS[self.order]} {grouped}", f"So the answer is `{self.solution}`.")

    def _bracketed(self, name: str) -> str:
        below = [self._bracketed(child) for child in self.children[name]]
        parts = [name, *below] if self.order == "pre-order" else [*below, name]
        return f"({' '.join(parts)})" if below else name

    @property
    def working_picture(self) -> Drawing:
        order = self.visit(self.order)
        boxes = [Box(name, caption=str(order.index(name) + 1)) for name in self.nodes]
        return draw_tree(boxes, self.parents, direction="down", title=f"The {self.order}")

    def parse(self, lines: list[Line]) -> list[str]:
        return [
            name_among(self.nodes, letter, line)
            for line in lines
            for letter in re.findall(r"[^\W\d]", re.sub(r"^.*:|\b(and|then)\b", "", line.text))
        ]

    def judge(self, given: list[str]) -> Mark:
        right, done = self.visit(self.order), self._right_so_far(given)
        if given == right:
            return RIGHT
        score = done / max(len(right), len(given))
        if done == len(given):
            return Mark(score, f"Right so far, but the tree has {len(right)} nodes.")
        if done == len(right):
            return Mark(score, f"The traversal ends at {right[-1]}: each node comes once.")
        message = f"Node {done + 1} should be {right[done]}, not {given[done]}."
        fits = [order for order in ORDERS if self.visit(order)[: done + 1] == given[: done + 1]]
        if fits and given not in map(self.visit, ORDERS):
            message += f" Up to there, your answer would fit {fits[0]}."
        return Mark(score, message)

    def advise(self, given: list[str]) -> str:
        done = self._right_so_far(given)
        start = f"You are right as far as {given[done - 1]}, node {done}. " if done else ""
        return start + ORDERS[self.order]

    def _right_so_far(self, given: list[str]) -> int:
        same = [a == b for a, b in zip(given, self.visit(self.order), strict=False)]
        return [*same, False].index(False)

    def mistakes(self) -> Iterator[Slip]:
        for order in ORDERS:
            yield Slip(order, " ".join(self.visit(order)))
        yield Slip("right to left", " ".join(self.visit(self.order, mirrored=True)))
        if self.order == "post-order":
            by_level = sorted(self.visit("breadth-first order"), key=lambda n: -self.depths[n])
            yield Slip("bottom up", " ".join(by_level))

    def closed_form(self) -> Choices:
        return self.one_choice("Which list is right?")
