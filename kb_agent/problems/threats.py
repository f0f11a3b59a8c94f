"""Find a partial plan's threats, and the orderings that resolve each: UCPOP's link protection."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from kb_agent.drawing import Box, Drawing, Edge, draw_graph
from kb_agent.planning.orderings import Orderings
from kb_agent.problems.base import RIGHT, Mark, Problem, Slip
from kb_agent.problems.support.closed_forms import Choice, Choices
from kb_agent.problems.support.dice import Dice
from kb_agent.problems.support.reading import ARROW, Line, name_among
from kb_agent.problems.support.writing import bullets, listed, paragraphs, table

Threat = tuple[str, str]  # a step, and the fact of the link that it may undo
Ordering = tuple[str, str]  # one step before another
Fixes = dict[Threat, frozenset[Ordering]]

FACTS = ["boat", "bread", "coin", "fire", "key", "ladder", "lamp", "map", "oil", "rope", "torch"]
FACTS += ["shield", "water"]
_ORDERING = r"(\w+) ?(<|≺|before|>|after) ?(\w+)"
_WAYS = r"\b(not? )?(demot\w*|promot\w*|both|none|neither|nothing|orderings?)\b"
_FILLER = r"\b(the|link|threatens|threat|deletes|step|on|for|to|from|fix|by|or|and|either|order)\b"
_DEFINITION = (
    "Start comes first and Finish last, and a link's producer comes before its consumer. A step "
    "*threatens* a link if it deletes the link's fact and could come between those two; a link's "
    "own steps are no threat to it. *Demotion* puts the step before the producer, and *promotion* "
    "after the consumer. Neither is allowed if it would make a cycle. Take each threat by itself."
)


@dataclass(frozen=True, repr=False)
class Threats(Problem[Fixes]):
    """A link is its producer, its fact and its consumer. No two links have the same fact."""

    steps: list[str]
    links: list[tuple[str, str, str]]
    deletes: list[Threat]

    kind = "threats"
    title = "Threats in a partial plan"
    lesson = "ex3"
    rules = paragraphs(
        _DEFINITION,
        "Write a line for each threat, with every ordering that is allowed, as in "
        "`C threatens key: C < A or B < C`. If none is, write `C threatens key: none`.",
    )
    marking = (
        "Each threat has an equal share: half for finding it, and half for its orderings. Each "
        "false alarm counts as one more threat, which earns nothing."
    )
    has_closed_form = True
    WORK = {1: range(5, 8), 2: range(9, 12), 3: range(13, 16)}  # deletions, and orderings to try
    LINES = {1: 3, 2: 5, 3: 7}
    SLIPS = {
        "ignored order": "A step that is already ordered outside a link cannot break it.",
        "own link": "A link's consumer may use up the fact that it needs.",
        "direct links only": "Orderings chain: follow the links through the steps between.",
        "only forced": "A step is a threat if it could come between the two, even if it need not.",
        "cycle": "An ordering is not allowed if the plan already has the opposite.",
        "one fix": "When demotion and promotion are both allowed, give both.",
    }

    @classmethod
    def invent(cls, level: int, dice: Dice) -> Self | None:
        steps = list("ABCDEF"[: level + 3])
        order, pairs = ["Start", *dice.shuffled(steps), "Finish"], []
        for place, step in enumerate(order[1:-1], 1):
            pairs.append((dice.pick(order[max(0, place - 3) : place]), step))
        for place, step in enumerate(order[1:-1], 1):
            if all(producer != step for producer, _ in pairs) or dice.chance(0.15):
                pairs.append((step, dice.pick(order[place + 1 :])))
        pairs = list(dict.fromkeys(pairs))
        links = [(a, fact, b) for (a, b), fact in zip(pairs, dice.shuffled(FACTS), strict=False)]
        possible = [(step, fact) for step in steps for a, fact, _ in links if step != a]
        deletes = sorted(dice.sample(possible, 2 * level + 1))
        made = cls(level, steps, sorted(links, key=lambda link: link[1]), deletes)
        is_varied = any(made.fixes.values()) and len(made.fixes) < len(deletes)
        return made if is_varied and max(len(made._deleted_by(s)) for s in steps) <= 2 else None

    @cached_property
    def _names(self) -> list[str]:
        """Each step, at its number in the planner's Orderings."""
        return ["Start", "Finish", *self.steps]

    @cached_property
    def _order(self) -> Orderings:
        order = Orderings.empty()
        for _ in self.steps:
            order = order.with_step()
        for producer, _, consumer in self.links:
            order = order.with_order(self._names.index(producer), self._names.index(consumer))
        return order

    def before(self, one: str, other: str) -> bool:
        """Whether one step must come before another."""
        return self._order.before(self._names.index(one), self._names.index(other))

    def ends(self, fact: str) -> Ordering:
        """The producer and the consumer of a fact's link."""
        return next((producer, consumer) for producer, has, consumer in self.links if has == fact)

    def both_ways(self, threat: Threat) -> tuple[Ordering, Ordering]:
        """Demotion and promotion."""
        step, (producer, consumer) = threat[0], self.ends(threat[1])
        return (step, producer), (consumer, step)

    def harmless(self, threat: Threat) -> str | None:
        """Why a step is no threat to a link, if it is none."""
        step, fact = threat
        if threat not in self.deletes:
            return f"{step} does not delete {fact}"
        if step in self.ends(fact):
            return f"{step} is that link's own consumer"
        for one, other in self.both_ways(threat):
            if self.before(one, other):
                return f"{one} must come before {other} already"
        return None

    def allowed(self, threat: Threat) -> frozenset[Ordering]:
        """The ways to resolve a threat that make no cycle."""
        ways = self.both_ways(threat)
        return frozenset((a, b) for a, b in ways if a != b and not self.before(b, a))

    @cached_property
    def fixes(self) -> Fixes:
        """Each threat, and the orderings that would resolve it."""
        return {each: self.allowed(each) for each in self.deletes if not self.harmless(each)}

    def _deleted_by(self, step: str) -> list[str]:
        return [fact for deleter, fact in self.deletes if deleter == step]

    @property
    def work(self) -> int:
        return len(self.deletes) + 2 * len(self.fixes)

    @property
    def question(self) -> str:
        deletions = [
            f"{s} deletes {listed(facts)}" for s in self.steps if (facts := self._deleted_by(s))
        ]
        return paragraphs(
            f"A partial plan has the steps {listed(['Start', *self.steps, 'Finish'])}, and these "
            "causal links.",
            table(["Fact", "Producer", "Consumer"], [[fact, a, b] for a, fact, b in self.links]),
            f"{'; '.join(deletions)}. Find every threat, and the ways to resolve it.",
        )

    @property
    def picture(self) -> Drawing:
        boxes = {
            step: Box(
                step, f"deletes {', '.join(facts)}" if (facts := self._deleted_by(step)) else ""
            )
            for step in ["Start", *self.steps, "Finish"]
        }
        edges = [Edge(producer, consumer, fact) for producer, fact, consumer in self.links]
        return draw_graph(boxes, edges, direction="down", title="A partial plan")

    @property
    def solution(self) -> str:
        return _typed(self.fixes)

    @property
    def working(self) -> str:
        return bullets(
            f"{self._verdict(each)} {self._ways(each) if each in self.fixes else ''}".strip()
            for each in self.deletes
        )

    def _verdict(self, threat: Threat) -> str:
        """Why it is no threat, or else an order of the steps in which the link breaks."""
        step, fact = threat
        if why := self.harmless(threat):
            return f"{step} is no threat to {fact}, since {why}."
        producer, deleter, consumer = map(
            self._names.index, (self.ends(fact)[0], step, self.ends(fact)[1])
        )
        order = self._order.with_order(producer, deleter).with_order(deleter, consumer)
        steps = sorted(self._names, key=lambda s: order.earlier[self._names.index(s)].bit_count())
        return f"{step} threatens {fact}: the link breaks in the order {', '.join(steps)}."

    def _ways(self, threat: Threat) -> str:
        return " ".join(
            f"{way}, {a} before {b}, "
            + (
                f"is not allowed, as {b} must come before {a}."
                if self.before(b, a)
                else "is allowed."
            )
            for way, (a, b) in zip(("Demotion", "Promotion"), self.both_ways(threat), strict=True)
        )

    def parse(self, lines: list[Line]) -> Fixes:
        said: Fixes = {}
        for line in lines:
            text = re.sub(ARROW, " to ", line.without_number()[1].lower())
            if not re.fullmatch("none|no threats?", text):
                threat = self._threat_in(re.sub(f"{_ORDERING}|{_WAYS}|{_FILLER}", " ", text), line)
                said[threat] = said.get(threat, frozenset()) | self._ways_in(text, threat, line)
        return said

    def _ways_in(self, text: str, threat: Threat, line: Line) -> set[Ordering]:
        """The orderings that are written out, or if none is, those that are named."""
        orderings = set()
        for one, sign, other in re.findall(_ORDERING, text):
            pair = name_among(self._names, one, line), name_among(self._names, other, line)
            orderings.add(pair[::-1] if sign in (">", "after") else pair)
        ways = zip(("demot", "promot"), self.both_ways(threat), strict=True)
        named = {way for word, way in ways if re.search(rf"(?<!no )(?<!not )({word}|both)", text)}
        return orderings or named

    def _threat_in(self, text: str, line: Line) -> Threat:
        """A step, and then a link: by its fact, by its two ends, or by all three."""
        step, *words = re.findall(r"\w+", text) or [""]
        for producer, fact, consumer in self.links:
            ends = [producer.lower(), consumer.lower()]
            if words and [word for word in words if word != fact] in ([], ends):
                return name_among(self.steps, step, line), fact
        raise line.error("name a step, a link's fact and the orderings: C threatens key: C < A")

    def judge(self, given: Fixes) -> Mark:
        if given == self.fixes:
            return RIGHT
        named, earned, faults = sorted({*given, *self.fixes}), 0.0, []
        for threat in named:
            if threat not in given or threat not in self.fixes:
                faults.append(self._verdict(threat))
            elif given[threat] == self.fixes[threat]:
                earned += 1
            else:
                earned += 0.5
                faults.append(f"{threat[0]} does threaten {threat[1]}. {self._ways(threat)}")
        return Mark(earned / len(named), "\n".join(faults))

    def advise(self, given: Fixes) -> str:
        wrong = [each for each in [*given, *self.fixes] if given.get(each) != self.fixes.get(each)]
        step, fact = wrong[0]
        producer, consumer = self.ends(fact)
        if wrong[0] in given and wrong[0] in self.fixes:
            return f"{step} does threaten {fact}. Can it go before {producer}? After {consumer}?"
        return f"Look at {step} and {fact}. Could {step} undo it between {producer} and {consumer}?"

    def mistakes(self) -> Iterator[Slip]:
        def alarms(threats: list[Threat]) -> str:
            return _typed(self.fixes | {threat: self.allowed(threat) for threat in threats})

        own = [each for each in self.deletes if each[0] in self.ends(each[1])]
        others = [each for each in self.deletes if each not in own]
        direct = {(producer, consumer) for producer, _, consumer in self.links}
        yield Slip(
            "direct links only", alarms([t for t in others if not direct & {*self.both_ways(t)}])
        )
        yield Slip("ignored order", alarms(others))
        yield Slip("own link", alarms(own))
        forced = {threat: ways for threat, ways in self.fixes.items() if not ways}
        yield Slip("only forced", _typed(forced))
        yield Slip("cycle", _typed({each: frozenset(self.both_ways(each)) for each in self.fixes}))
        one_each = {threat: frozenset(sorted(ways)[:1]) for threat, ways in self.fixes.items()}
        yield Slip("one fix", _typed(one_each))

    def closed_form(self) -> Choices:
        choices = [
            Choice(
                f"{step} threatens the link for {fact}.",
                (step, fact) in self.fixes,
                ticked=_typed({(step, fact): self.allowed((step, fact))}),
                unticked="",
            )
            for step, fact in self.deletes
        ]
        prompt = "Choose every true statement. You need not resolve the threats here."
        return Choices(paragraphs(_DEFINITION, prompt), choices, several=True)


def _typed(fixes: Fixes) -> str:
    lines = [
        f"{step} threatens {fact}: {' or '.join(f'{a} < {b}' for a, b in sorted(ways)) or 'none'}"
        for (step, fact), ways in sorted(fixes.items())
    ]
    return "\n".join(lines) or "no threats"
