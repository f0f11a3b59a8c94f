"""Say which leaves a behavior tree runs, and what it returns, over a few ticks.

The answers come from ticking ex1's own nodes, and a slip's from ticking a misunderstood tree.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

from kb_agent.behavior import Behavior, Inverter, Selector, Sequence, Status, Task
from kb_agent.drawing import Box, Drawing, draw_tree
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import Line, by_number, name_among
from kb_agent.problems.support.writing import listed, paragraphs, table

Results = list[tuple[int, str]]  # one tick: each node's place and status, as each one finishes

_MEMORY = " with memory"
_LETTERS = "ABCDEGHJKLMNPQTUVWXYZ"  # not S, F or R, which may stand for the statuses
_STATUS = r"(?i)\b(s|succe\w+|f|fail\w*|r|running)\W*$"
_STATUSES = {"s": "success", "f": "failure", "r": "running"}
_NODES = (
    "A Sequence ticks its children from left to right for as long as they return success, and a "
    "Selector for as long as they return failure. Each returns what the last child that it ticked "
    "returned. An Inverter swaps success and failure, and leaves running alone. Every tick starts "
    "afresh, except that a node *with memory* that was running at the last tick resumes at its "
    "running child."
)


class Outcome(NamedTuple):
    """The leaves that a tick runs, in order, and what the root returns."""

    leaves: list[str]
    status: str


@dataclass(frozen=True, repr=False)
class Tick(Problem[dict[int, Outcome]]):
    """`nodes` are in pre-order: a leaf's letter, or else a kind of node. `returns` is by leaf."""

    nodes: list[str]
    parents: list[int | None]
    returns: dict[str, list[str]]

    kind = "tick"
    title = "Ticking a behavior tree"
    lesson = "ex1"
    rules = paragraphs(
        _NODES,
        "Write a line for each tick: the leaves that run, in order, and what the root returns, as "
        "in `1: A B D -> failure`.",
    )
    marking = (
        "Each tick has an equal share. The right leaves with the wrong status earn half of it."
    )
    has_closed_form = True
    WORK = {1: range(6, 8), 2: range(11, 14), 3: range(15, 19)}  # leaves that run
    LINES = {1: 2, 2: 3, 3: 4}
    SLIPS = {
        "swapped": "You have swapped Sequence and Selector: a Sequence stops at a failure.",
        "every leaf": "A node stops as soon as it has its answer, and ticks no later child.",
        "false memory": "Without memory, a node starts from its first child at every tick.",
        "forgot memory": "A node with memory resumes at the child that was running.",
        "ignored Inverter": "An Inverter's parent sees the opposite of what its child returned.",
        "past running": "Running stops a Sequence and a Selector alike, and they return it.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        letters = sorted(dice.sample(_LETTERS, {1: 5, 2: 7, 3: 8}[level]))
        nodes: list[str] = []
        parents: list[int | None] = []

        returns: dict[str, list[str]] = {}
        either = ["success", "failure"] * 2 + ["running"] * (level > 1)
        # By the kind that a leaf stands in for. Its parent goes on more often than not.
        odds = {"Selector": [*either, "success"], "Sequence": [*either, "failure"]}

        def grow(leaves: list[str], kind: str, parent: int | None) -> None:
            if level > 1 and parent is not None and "Inverter" not in nodes and dice.chance(0.2):
                nodes.append("Inverter")
                parents.append(parent)
                parent = len(nodes) - 1
            parents.append(parent)
            if len(leaves) == 1:
                nodes.append(leaves[0])
                returns[leaves[0]] = [dice.pick(odds[kind]) for _ in range(level + 1)]
                return
            nodes.append(kind + _MEMORY * (level == 3 and dice.chance(0.5)))
            place, cuts = len(nodes) - 1, dice.sample(range(1, len(leaves)), dice.between(1, 2))
            for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True):
                grow(leaves[start:end], "Selector" if kind == "Sequence" else "Sequence", place)

        grow(letters, dice.pick(["Sequence", "Selector"]), None)
        made = cls(level, nodes, parents, returns)
        if made.work not in cls.WORK[level] or made.outcomes[1].leaves == made.outcomes[2].leaves:
            return None
        tested = {1: ["swapped"], 2: ["ignored Inverter", "false memory"], 3: ["forgot memory"]}
        matters = (made._outcomes(slip) != made.outcomes for slip in tested[level])
        return made if all(matters) else None

    def _run(self, slip: str = "") -> list[Results]:
        """Each tick of the tree, as someone who makes that slip understands it."""
        ticks: list[Results] = []

        def scripted(leaf: str, go_on: str) -> Status:
            status = self.returns[leaf][len(ticks) - 1]
            return Status(go_on if (slip, status) == ("past running", "running") else status)

        def build(place: int, go_on: str) -> Behavior:
            kind, name = self.nodes[place], str(place)
            if kind in self.returns:
                return Task(name, partial(scripted, kind, go_on))
            if kind == "Inverter":
                child = build(place + 1, go_on)
                return child if slip == "ignored Inverter" else Inverter(name, child)
            composite = Sequence if kind.startswith("Sequence") != (slip == "swapped") else Selector
            children = [build(child, composite.go_on.value) for child in self._children(place)]
            memory = slip == "false memory" or (kind.endswith(_MEMORY) and slip != "forgot memory")
            return composite(name, *children, memory=memory)

        root = build(0, "")
        for _ in next(iter(self.returns.values())):
            ticks.append([])
            root.tick(lambda node, status: ticks[-1].append((int(node.name), status.value)))
        return ticks

    def _outcomes(self, slip: str = "") -> dict[int, Outcome]:
        outcomes = {}
        for number, results in enumerate(self._run(slip), 1):
            ran = [self.nodes[place] for place, _ in results if self.nodes[place] in self.returns]
            leaves = list(self.returns) if slip == "every leaf" else ran
            outcomes[number] = Outcome(leaves, status=results[-1][1])
        return outcomes

    @cached_property
    def outcomes(self) -> dict[int, Outcome]:
        """The right answer for each tick, by its number."""
        return self._outcomes()

    def _children(self, place: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == place]

    def _name(self, place: int) -> str:
        """A leaf's letter, or such a name as "Sequence 2"."""
        if self.nodes[place] in self.returns:
            return self.nodes[place]
        number = sum(node not in self.returns for node in self.nodes[: place + 1])
        return f"{self.nodes[place].removesuffix(_MEMORY)} {number}"

    @property
    def work(self) -> int:
        return sum(len(outcome.leaves) for outcome in self.outcomes.values())

    @property
    def question(self) -> str:
        inner = [
            [
                self._name(place) + _MEMORY * kind.endswith(_MEMORY),
                ", ".join(map(self._name, below)),
            ]
            for place, kind in enumerate(self.nodes)
            if (below := self._children(place))
        ]
        ticks = [f"Tick {number}" for number in self.outcomes]
        return paragraphs(
            f"This tree is ticked {len(ticks)} times. Its root is {self._name(0)}.",
            table(["Node", "Its children, from left to right"], inner),
            "Here is what each leaf would return, if it were run. Which leaves run at each tick, "
            "and what does the root return?",
            table(["Leaf", *ticks], [[leaf, *each] for leaf, each in self.returns.items()]),
        )

    @property
    def picture(self) -> Drawing:
        boxes = [
            Box(self._name(place), shape="pill")
            if kind in self.returns
            else Box(self._name(place), "with memory" * kind.endswith(_MEMORY), tone="accent")
            for place, kind in enumerate(self.nodes)
        ]
        return draw_tree(boxes, self.parents, direction="down", title="A behavior tree")

    @property
    def solution(self) -> str:
        return _typed(self.outcomes)

    @property
    def working(self) -> str:
        return paragraphs(*(f"**Tick {n}.** {' '.join(self._story(n))}" for n in self.outcomes))

    def _story(self, tick: int) -> list[str]:
        """A sentence on how a tick reaches its first leaf, and one on what each leaf leads to."""
        turns: list[Results] = []
        for place, status in self._run()[tick - 1]:
            if self.nodes[place] in self.returns:
                turns.append([])
            turns[-1].append((place, status))
        story = [self._way_down(turns[0][0][0], "The tick starts at")]
        for turn, following in zip(turns, [*turns[1:], None], strict=True):
            said = ", so ".join(f"{self._name(place)} returns {status}" for place, status in turn)
            if following and (parent := self.parents[turn[-1][0]]) is not None:
                lead = f"{said}, and {self._name(parent)} goes on to"
                story.append(self._way_down(following[0][0], lead, parent))
            else:
                story.append(f"{said}.")
        return story

    def _way_down(self, leaf: int, lead: str, top: int | None = None) -> str:
        """A sentence that ends at a leaf, and names any node below `top` that resumes there."""
        place = leaf
        while (parent := self.parents[place]) is not None and parent != top:
            if place != parent + 1:
                return f"{lead} {self._name(leaf)}, as {self._name(parent)} has memory."
            place = parent
        return f"{lead} {self._name(leaf)}."

    def parse(self, lines: list[Line]) -> dict[int, Outcome]:
        said = {}
        for number, line, text in by_number(lines, len(self.outcomes), "tick"):
            if not (status := re.search(_STATUS, text)):
                raise line.error("end with success, failure or running: 1: A B -> failure")
            filler = r"\b(and|then|so|runs?|(the )?root|returns?|(?i:status|leaves))\b"
            letters = re.findall(r"[^\W_]", re.sub(filler, "", text[: status.start()]))
            leaves = [name_among(self.returns, letter, line) for letter in letters]
            said[number] = Outcome(leaves, _STATUSES[status[1][0].lower()])
        return said

    def judge(self, given: dict[int, Outcome]) -> Mark:
        if given == self.outcomes:
            return RIGHT
        earned, faults = 0.0, []
        for tick, right in self.outcomes.items():
            if tick not in given:
                faults.append(f"There is no answer for tick {tick}.")
            elif given[tick] == right:
                earned += 1
            else:
                earned += 0.5 * (given[tick].leaves == right.leaves)
                parting = self._story(tick)[self._leaves_right(tick, given[tick])]
                faults.append(f"Tick {tick} goes another way: {parting}")
        return Mark(earned / len(self.outcomes), "\n".join(faults))

    def advise(self, given: dict[int, Outcome]) -> str:
        tick = next(n for n, right in self.outcomes.items() if given.get(n) != right)
        if tick in given and (done := self._leaves_right(tick, given[tick])):
            leaves = given[tick].leaves[:done]
            return (
                f"Tick {tick} does run {listed(leaves)}. What does {leaves[-1]}'s parent do then?"
            )
        return f"Tick {tick}: {self._story(tick)[0]} What does that leaf's parent do then?"

    def _leaves_right(self, tick: int, said: Outcome) -> int:
        same = [a == b for a, b in zip(said.leaves, self.outcomes[tick].leaves, strict=False)]
        return [*same, False].index(False)

    def mistakes(self) -> Iterator[Slip]:
        return (Slip(name, _typed(self._outcomes(name))) for name in self.SLIPS)

    def closed_form(self) -> Choices:
        prompt = "Each choice gives every tick's leaves and then its status. Which is right?"
        return self.one_choice(paragraphs(_NODES, prompt))


def _typed(outcomes: dict[int, Outcome]) -> str:
    return "\n".join(f"{n}: {' '.join(ran)} -> {status}" for n, (ran, status) in outcomes.items())
