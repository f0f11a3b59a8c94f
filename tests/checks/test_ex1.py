"""ex1: mistakes lose their step with a message that points at them, and other designs do not."""

import pytest

from tests.course.lessons import blank, grade, lost

LESSON = "ex1/behavior_trees"
GLITTER = 'Sequence("Take", Condition("Glitter?", agent.sees_glitter), Task("Grab", agent.grab)),'
ASKS = 'Condition("Safe?", agent.can_explore), '
PERCEIVE = 'Task("Perceive", agent.process_percepts),'
WITH_MEMORY = """
class Sequence(Behavior):
    at = 0
    def update(self, observer):
        while self.at < len(self.children):
            status = self.children[self.at].tick(observer)
            if status is not SUCCESS:
                self.at *= status is RUNNING
                return status
            self.at += 1
        self.at = 0
        return SUCCESS
"""
TICKS_ALL = """
class Selector(Behavior):
    def update(self, observer):
        statuses = [child.tick(observer) for child in self.children]
        return next((status for status in statuses if status is not FAILURE), FAILURE)
"""


def explores_first(source):
    return source.replace(GLITTER, "").replace('Task("Give up"', GLITTER + 'Task("Give up"')


# The mistake: the answer cell, the edit, the test cell, and words of its message.
MISTAKES = {
    "a walk never starts again": (
        "walk", ("self.taken = 0\n        return", "return"), "walk",
        'Walk("w", 2), given a tick, then a tick, then a tick, gave SUCCESS, expected RUNNING',
    ),
    "a walk is a step too long": (
        "walk", ("<", "<="), "walk", 'Walk("w", 1), given a tick, gave RUNNING, expected SUCCESS',
    ),
    "a sequence goes on past a running child": (
        "sequence", ("is not SUCCESS", "is FAILURE"), "sequence",
        "given a tick (a: RUNNING), gave SUCCESS, expected RUNNING",
    ),
    "a sequence takes a status for a boolean": (
        "sequence", ("status is not SUCCESS", "not status"), "sequence",
        "`if status:` is true even for FAILURE",
    ),
    "a sequence ticks a child twice": (
        "sequence", ("return status", "return child.tick(observer)"), "sequence",
        "ticked a then a, expected a\nHint: tick each child just once",
    ),
    "a sequence has memory": (
        "sequence", WITH_MEMORY, "sequence", "start at the first child on every tick",
    ),
    "a sequence drops the observer": (
        "sequence", ("tick(observer)", "tick()"), "sequence", "use child.tick(observer)",
    ),
    "a selector ticks every child": ("selector", TICKS_ALL, "selector", "a then b, expected a"),
    "a selector falls off its end": (
        "selector", ("return FAILURE", "pass"), "selector", "without `return` gives None",
    ),
    "a selector halts nothing": (
        "selector", ("later.halt()", "pass"), "interruptions", "halted nothing, expected b",
    ),
    "a selector resets in place of halting": (
        "selector", ("later.halt()", "later.reset()"), "interruptions",
        "called reset() on b\nHint: call halt()",
    ),
    "a selector halts only the next child": (
        "selector", ("index + 1 :", "index + 1 : index + 2"), "interruptions", "expected c",
    ),
    "the tree leaves the asking to a task": (
        "tree", (ASKS, ""), "tree", "ran process_percepts then explore, expected",
    ),
    "a selector halts its running child": (
        "selector", ("index + 1 :", "index:"), "interruptions", "halted a, expected nothing",
    ),
    "an inverter turns running into success": (
        "inverter", ("return RUNNING", "pass"), "inverter", "gave SUCCESS, expected RUNNING",
    ),
    "a timeout leaves its child running": (
        "timeout", ("self.children[0].halt()", "pass"), "timeout", "halted nothing, expected a",
    ),
    "a timeout never starts again": (
        "timeout", ("self.reset()", "pass"), "timeout", "The count starts again",
    ),
    "the tree explores before it grabs": (
        "tree", explores_first, "tree",
        "with sees_glitter and can_shoot true, a tick ran process_percepts then shoot, expected",
    ),
    "the tree does not perceive": ("tree", (PERCEIVE, ""), "tree", "expected process_percepts"),
    "the tree calls its conditions": (
        "tree", ("agent.has_gold", "agent.has_gold()"), "tree", "pass the function itself",
    ),
    "the library's sequence": (
        "sequence", "from kb_agent.behavior import Sequence", "sequence", "hands the work to",
    ),
    "an heir of the library's inverter": (
        "inverter", "import kb_agent.behavior as b\nclass Inverter(b.Inverter): pass", "inverter",
        "hands the work to kb_agent.behavior.decorators.Inverter",
    ),
    "the library's tree": (
        "tree", "import kb_agent.wumpus as w\ndef my_tree(agent): return w.explorer_tree(agent)",
        "tree", "hands the work to kb_agent.wumpus.explorer.explorer_tree",
    ),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_loses_its_step_and_is_named(mistake):
    cell, edit, test, words = MISTAKES[mistake]
    [mark] = grade(LESSON, {f"bt-{cell}": edit}, [f"test-bt-{test}"], hidden=False).values()
    assert mark.score == 0
    assert words in mark.said


def test_the_tree_earns_its_points_before_its_nodes_are_written():
    marks = grade(LESSON, {"bt-sequence": blank})
    assert lost(marks) == {"test-bt-sequence", "test-bt-interruptions"}
    assert "given a working Sequence:" in marks["test-bt-tree"].said


def test_forgetting_to_halt_costs_only_the_step_about_halting():
    edits = dict.fromkeys(["bt-sequence", "bt-selector"], ("later.halt()", "pass"))
    assert lost(grade(LESSON, edits)) == {"test-bt-interruptions"}


def test_other_designs_get_full_marks():
    edits = {
        "bt-inverter": "from kb_agent.behavior import Decorator\n"
        "class Inverter(Decorator):\n"
        "    def decorate(self, s): return {SUCCESS: FAILURE, FAILURE: SUCCESS}.get(s, s)",
        "bt-tree": lambda source: source.replace('"Grab"', "agent.grab.__name__"),
    }
    assert not lost(grade(LESSON, edits, ["test-bt-inverter", "test-bt-tree"]))


def test_a_chain_of_ifs_in_one_leaf_is_no_tree():
    edit = """
def my_tree(a):
    def choose():
        ifs = [(a.sees_glitter, a.grab), (a.has_gold, a.go_home), (a.can_explore, a.explore)]
        ifs += [(a.can_shoot, a.shoot), (lambda: True, a.go_home)]
        return next(task for condition, task in ifs if condition())()

    return Sequence("", Task("", a.process_percepts), Task("", choose))
"""
    [mark] = grade(LESSON, {"bt-tree": edit}, ["test-bt-tree"]).values()
    assert mark.score == 0
    assert "leaves its choices to Python" in mark.said
