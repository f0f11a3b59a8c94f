"""Watching causal links, and the loop that plans again when one breaks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from kb_agent import bridges, planning
from kb_agent.checks import Exam, check
from kb_agent.checks.ex3 import answers
from kb_agent.checks.ex3.answers import Link
from kb_agent.checks.ex3.threats import as_tuple

LIBRARY = planning, bridges, answers
Plan = tuple[list[str], list[Link]]

LINK_CASES: tuple[tuple[list[Link], set[str], set[str], str], ...] = (
    ([("Start", "p", "A")], {"Start"}, set(), "p should hold from Start until A, but it does not"),
    ([("Start", "p", "A")], {"Start"}, {"p"}, "a link whose fact is true is not broken"),
    ([("A", "p", "B")], {"Start"}, set(), "until the producer is done, its fact need not hold"),
    ([("Start", "p", "A")], {"Start", "A"}, set(), "once the consumer is done, the link is spent"),
    ([("A", "p", "B")], {"Start", "A"}, set(), "any step that is done may be the producer"),
    ([("Start", "p", "A"), ("Start", "q", "B")], {"Start"}, set(), "give every broken link"),
)
STORIES = (
    (["n1 n2"], "one plan is enough while its links hold. Is each step added to `done`?"),
    (["n1 n2", "n1 n2", "n2"], "mark each step done, so that a bridge behind you breaks nothing"),
    (["n1 n2", "n1 n2 s1", "n2"], "a change that breaks no link is no reason to plan again"),
    (["n1 n2", "s1 n2"], "planning takes a turn, so look at the links before the first step too"),
    (["n1 n2", "n1 n2", "s2"], "look at the links before every step"),
    (["n1", "n1", "n1", "n1 n2"], "with no plan, wait until the state differs before asking again"),
    (["n1", "n1 n2"], "remember the state that you asked about: it may change during that turn"),
    (["n1 n2", "n1 n2", "", "", "s2"], "a new plan starts with only Start done"),
)
# A spell that is repeated, for longer than any limit that an answer might set itself.
SPELLS = (
    (["n1"], "wait for as long as the state is the same, however long that is"),
    (["n1 n2", "s1 n2"], "plan again as often as a link breaks, however often that is"),
)
REPEATS = 60


class Rivers:
    """Rivers 1, 2, ... to cross in turn, each with a north bridge (n1) and a south one (s1).

    `story` names the bridges that are down on each turn; its last line holds from then on.
    """

    def __init__(self, story: Sequence[str], rivers: int = 2) -> None:
        self.story, self.rivers, self.bank = list(story), rivers, 0
        self.log: list[str] = []

    @property
    def state(self) -> set[str]:
        """The facts that are true now."""
        down = self.story[min(len(self.log), len(self.story) - 1)].split()
        return {f"on bank {self.bank}", *(f"down {bridge}" for bridge in down)}

    @property
    def finished(self) -> bool:
        """Whether every river is crossed."""
        return self.bank == self.rivers

    def plan(self) -> Plan | None:
        """Take a turn to plan for the state as it is now: (steps, links), or None."""
        state, steps, links = self.state, ["Start"], list[Link]()
        self.spend("plan")
        for river in range(self.bank + 1, self.rivers + 1):
            usable = [f"{side}{river}" for side in "ns" if f"down {side}{river}" in state]
            if not usable:
                return None
            steps.append(f"cross {usable[0]}")
            links.append((steps[-2], f"on bank {river - 1}", steps[-1]))
            links.append(("Start", f"down {usable[0]}", steps[-1]))
        return steps[1:], links

    def do(self, step: str) -> None:
        """Take a turn to carry out a step. If it is not possible, the turn is lost."""
        bridge = step.removeprefix("cross ")
        self.bank += f"down {bridge}" in self.state and bridge[1:] == str(self.bank + 1)
        self.spend(step)

    def wait(self) -> None:
        """Take a turn to do nothing."""
        self.spend("wait")

    def spend(self, deed: str) -> None:
        """Note a turn in the log."""
        if len(self.log) >= len(self.story) + 100:
            raise TimeoutError("the bridges stopped moving 100 turns ago, and you are not across")
        self.log.append(deed)


@check
def check_broken_links(exam: Exam, broken_links: Callable[..., Any]) -> None:
    """It gives the links that should hold now, but do not."""
    for links, done, state, hint in (*LINK_CASES, *map(_random_links, exam.draws(15, 50))):
        doing = f"broken_links({links}, {_as_set(done)}, {_as_set(state)})"
        got = exam.call(doing, broken_links, list(links), set(done), set(state), forbid=LIBRARY)
        if isinstance(got, list | set | tuple):
            got = sorted(map(as_tuple, got), key=repr)
        exam.expect(doing, got, sorted(answers.broken_links(links, done, state), key=repr), hint)


@check
def check_escape(exam: Exam, escape: Callable[..., Any]) -> None:
    """It plans, acts and waits on just the right turns."""

    def test() -> None:
        cases = [(str(story), story, 2, hint) for story, hint in STORIES]
        for spell, hint in SPELLS:
            cases.append((f"{spell} * {REPEATS} + ['n1 n2']", [*spell * REPEATS, "n1 n2"], 2, hint))
        cases += [(str(story), story, 3, "") for story in map(_random_story, exam.draws(15, 50))]
        for written, story, rivers, hint in cases:
            world, doing = Rivers(story, rivers), f"escape(Rivers({written}, rivers={rivers}))"
            exam.call(doing, _until_stopped, escape, world, forbid=LIBRARY, hint=hint)
            if fault := _first_fault(world.log, Rivers(story, rivers)):
                exam.fail(f"{doing} {fault}", hint)

    exam.with_stand_ins(escape, test, broken_links=answers.broken_links)


def _until_stopped(escape: Callable[..., Any], world: Rivers) -> None:
    """A run that goes on too long is better explained by its log than by the error."""
    with suppress(TimeoutError):
        escape(world)


def _first_fault(log: list[str], world: Rivers) -> str:
    """Go through a log in a fresh world. The first turn that breaks a rule, in words, or ""."""
    asked: set[str] | None = None  # the state at the last call of the planner
    plan, done = None, ["Start"]
    for turn, deed in enumerate([*log, "stop"]):
        if world.finished:
            due, why = "stop", "it is across"
        elif plan and (broken := answers.broken_links(plan[1], done, world.state)):
            due, why = "plan", f"the link {broken[0]} is broken"
        elif plan:
            due, why = plan[0][len(done) - 1], "no link of its plan is broken"
        elif world.state == asked:
            due, why = "wait", "the state is still the one that had no plan"
        else:
            due, why = "plan", "it has no plan, and has not asked about this state"
        if deed != due:
            before = f", after {', '.join(log[:turn])}" if 0 < turn < 12 else ""
            return f"chose {deed!r} on turn {turn}{before}. Expected {due!r}, as {why}"
        if deed == "plan":
            asked, plan, done = world.state, world.plan(), ["Start"]
        elif deed == "wait":
            world.wait()
        elif deed != "stop":
            world.do(deed)
            done.append(deed)
    return ""


def _random_links(rng: Random) -> tuple[list[Link], set[str], set[str], str]:
    steps = ["Start", *"ABCD"]
    ends = [sorted(rng.sample(range(5), 2)) for _ in range(4)]
    links = list(dict.fromkeys((steps[a], rng.choice("pqr"), steps[b]) for a, b in ends))
    return links, set(steps[: rng.randint(1, 4)]), set(rng.sample("pqr", rng.randint(0, 2))), ""


def _random_story(rng: Random) -> list[str]:
    names = [f"{side}{river}" for river in "123" for side in "ns"]
    down, story = {each: rng.random() < 0.6 for each in names}, []
    for _ in range(rng.randint(3, 8)):
        story.append(" ".join(each for each in names if down[each]))
        down = {each: down[each] != (rng.random() < 0.15) for each in names}
    return [*story, "s1 s2 s3"]


def _as_set(items: set[str]) -> str:
    return "{" + ", ".join(map(repr, sorted(items))) + "}" if items else "set()"
