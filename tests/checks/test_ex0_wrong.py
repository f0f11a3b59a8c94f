"""Mistakes that students make in ex0: each costs its own step, with a message that points at it."""

from textwrap import dedent, indent

import pytest

from tests.course.lessons import grade, lost

LIST, TREE = "ex0/linked_list", "ex0/tree_node"


def methods(source, kind="LinkedList"):
    """An answer cell that adds some methods to the class."""
    return f"class {kind}({kind}):\n{indent(dedent(source), '    ')}"


def also(source, kind="LinkedList"):
    """The master's answer, with some of its methods replaced."""
    return lambda master: f"{master}\n{methods(source, kind)}"


def error_of_setting_prev_on_none():
    """Python's own words, which are longer from 3.13 on."""
    with pytest.raises(AttributeError, match="'NoneType' object has no attribute 'prev'") as caught:
        None.prev = None
    return caught.value


EVERY_MATCH = """
    def remove(self, value):
        while self.contains(value):
            super().remove(value)
"""
LAST_MATCH = """
    def remove(self, value):
        node = self.tail
        while node and node.value != value:
            node = node.prev
        if node:
            node.value = marker = object()
            super().remove(marker)
"""
WALKS_THE_HEAD = """
    def contains(self, value):
        while self.head is not None:
            if self.head.value == value:
                return True
            self.head = self.head.next
        return False
"""
ITS_OWN_ITERATOR = """
    def __iter__(self):
        self.current = self.head
        return self

    def __next__(self):
        if self.current is None:
            raise StopIteration
        value, self.current = self.current.value, self.current.next
        return value
"""
FORGETS_THE_COUNT = """
    count = 0

    def enqueue(self, value):
        super().enqueue(value)
        self.count += 1

    def __len__(self):
        return self.count
"""
SWALLOWS_EVERYTHING = """
    def contains(self, value):
        while True:
            try:
                print("looking for", value)
            except:
                pass
"""
RECURSIVE_LEVELS = """
    def breadth_first_traverse(self, f, level=None):
        level = [self] if level is None else level
        for node in level:
            f(node.data)
        if level:
            self.breadth_first_traverse(f, [c for node in level for c in node.children])
"""
SAME_VALUE = "return (self.node and self.node.value) == (other.node and other.node.value)"

# The mistake: the answer cell, the edit, and words of the message from that step's test.
MISTAKES = {
    "get_back gives the node": (
        "list-enqueue", ("return self.tail.value", "return self.tail"),
        "get_back() gave a Node object, expected 1\nHint: give the element, not its node",
    ),
    "get_front is None when empty": (
        "list-enqueue", ('raise IndexError("an empty list has no front")', "return None"),
        "on a new list: get_front() gave None, expected IndexError",
    ),
    "the error is returned": (
        "list-enqueue", ("raise IndexError", "return IndexError"), "`raise` the error",
    ),
    "the end is on the last node": (
        "list-end", ("Cursor(None)", "Cursor(self.tail)"), "end() is past the last node",
    ),
    "a child is wrapped in another node": (
        "tree-add", ("append(child)", "append(TreeNode(child))"), "keep the very node",
    ),
    "a traversal prints, and never calls f": (
        "tree-pre", ("f(self.", "print(self."), "call f with its data",
    ),
    "iter drops the last": (
        "list-iter", ("node is not None:", "node is not None and node.next is not None:"),
        "after enqueue(1): list(items) gave [], expected [1]",
    ),
    "iter stops at a false value": (
        "list-iter", ("node is not None:", "node is not None and node.value:"),
        "after enqueue(0): ",
    ),
    "iter never moves on": (
        "list-iter", ("node = node.next", "pass"), "Does it move on?",
    ),
    "the list is its own iterator": (
        "list-iter", also(ITS_OWN_ITERATOR), "each loop needs its own place",
    ),
    "len by way of list": (
        "list-iter", ("sum(1 for _ in self)", "len(list(self))"), "recursed too deeply",
    ),
    "dequeue leaves a stale tail": (
        "list-dequeue", ("self.tail = None", "pass"),
        "after enqueue(1), dequeue(): get_back() gave 1, expected IndexError",
    ),
    "dequeue leaves a stale prev": (
        "list-dequeue", ("self.head.prev = None", "pass"),
        "dequeue(): list(reversed(items)) gave [2, 1], expected [2]\nHint: a link to a previous",
    ),
    "dequeue forgets the one-node case": (
        "list-dequeue", ("self.tail = None", "self.head.prev = None"),
        f"{error_of_setting_prev_on_none()}, expected 1\n  in dequeue, line",
    ),
    "dequeue returns nothing": (
        "list-dequeue", ("return value", "pass"), "dequeue() gave None, expected 1",
    ),
    "dequeue raises the wrong error": (
        "list-dequeue", ("raise IndexError", "raise ValueError"),
        "raised ValueError: cannot dequeue from an empty list, expected IndexError",
    ),
    "pop leaves a stale tail": (
        "list-pop", ("self.tail = self.tail.prev", "if self.tail.prev is None: self.tail = None"),
        "after enqueue(1), enqueue(2), pop(): get_back() gave 2, expected 1",
    ),
    "pop leaves a stale next": (
        "list-pop", ("self.tail.next = None", "pass"),
        "after enqueue(1), enqueue(2), pop(): list(items) gave [1, 2], expected [1]",
    ),
    "pop exits": ("list-pop", ("return value", "raise SystemExit"), "pop() raised SystemExit"),
    "contains compares by identity": (
        "list-contains", ("node.value == value", "node.value is value"), "compared with ==",
    ),
    "contains gives up at once": (
        "list-contains", ("node = node.next", "return False"),
        "after enqueue(1), enqueue(2): contains(2) gave False, expected True",
    ),
    "contains walks the head": (
        "list-contains", also(WALKS_THE_HEAD), "looking must not change the list",
    ),
    "contains never moves on": (
        "list-contains", ("node = node.next", "pass"), "does not end\n  in contains",
    ),
    "contains loops, prints and swallows errors": (
        "list-contains", also(SWALLOWS_EVERYTHING), "Your code printed:\n  looking for 1",
    ),
    "remove takes every match": (
        "list-remove", also(EVERY_MATCH), "after enqueue(1), enqueue(1), remove(1): ",
    ),
    "remove takes the last match": (
        "list-remove", also(LAST_MATCH), "the first equal element, and no other",
    ),
    "remove leaves a stale tail": (
        "list-remove", ("self.tail = node.prev", "pass"), "link to its last node up to date?",
    ),
    "remove leaves a stale prev": (
        "list-remove", ("node.next.prev = node.prev", "pass"), "a link to a previous node",
    ),
    "remove objects to an absent value": (
        "list-remove", ("    return\n", "    raise ValueError(value)\n"),
        "on a new list: remove(1) raised ValueError",
    ),
    "clear forgets the tail": (
        "list-clear", ("self.head = self.tail = None", "self.head = None"),
        "after enqueue(1), clear(): get_back() gave 1, expected IndexError",
    ),
    "advance makes a new cursor": (
        "list-begin", ("return self\n", "return Cursor(self.node)\n"), "this same cursor",
    ),
    "value at the end is None": (
        "list-begin", ('raise IndexError("there is no element at the end")', "return None"),
        "on a new list: begin().value gave None, expected IndexError",
    ),
    "advance at the end stays put": (
        "list-begin", ('raise IndexError("cannot advance past the end")', "return self"),
        "expected IndexError",
    ),
    "cursors are equal by value": (
        "list-end", ("return self.node is other.node", SAME_VALUE),
        "after enqueue(1), enqueue(1): begin() == begin().advance() gave True, expected False",
    ),
    "end is on the last element": (
        "list-end", ("Cursor(None)", "Cursor(self.tail)"),
        "after enqueue(1): begin() == end() gave True, expected False",
    ),
    "false data is dropped": (
        "tree-new", ("self.data = data", "self.data = data or None"),
        "TreeNode(0).get_data() gave None, expected 0",
    ),
    "get_child takes -1": (
        "tree-add", ("not 0 <= index < len(self.children)", "index >= len(self.children)"),
        "after A.add_child(B): A.get_child(-1) gave the node B, expected IndexError",
    ),
    "get_child gives the data": (
        "tree-add", ("self.children[index]", "self.children[index].data"),
        "A.get_child(0) gave B, expected the node B",
    ),
    "remove_child returns nothing": (
        "tree-remove", ("return self.children.pop(index)", "del self.children[index]"),
        "A.remove_child(0) gave None, expected the node B",
    ),
    "remove_child takes the last": (
        "tree-remove", ("pop(index)", "pop()"), "gave the node C, expected the node B",
    ),
    "remove_child destroys the subtree": (
        "tree-remove", ("return self", "self.children[index].children = []\n        return self"),
        "the removed child keeps its own children",
    ),
    "pre-order visits nodes": ("tree-pre", ("f(self.data)", "f(self)"), "call f on the data"),
    "pre-order is one level deep": (
        "tree-pre", ("child.pre_order_traverse(f)", "f(child.data)"),
        "B.add_child(C): A.pre_order_traverse(f) visited [A, B], expected [A, B, C]",
    ),
    "post-order recurses into pre-order": (
        "tree-post", ("child.post_order", "child.pre_order"),
        "Does post-order call pre_order_traverse?",
    ),
    "breadth-first uses a stack": ("tree-breadth", ("popleft", "pop"), "take from the front"),
    "breadth-first queues the root's children": (
        "tree-breadth", ("node.children", "self.children"), "does not end",
    ),
    "breadth-first recurses": (
        "tree-breadth", also(RECURSIVE_LEVELS, "TreeNode"), "a queue and a loop, not recursion",
    ),
}  # fmt: skip
COUNTED = ("dequeue", "pop", "remove", "clear", "memory")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_loses_its_step_and_is_named(mistake):
    cell, edit, words = MISTAKES[mistake]
    lesson = LIST if "list" in cell else TREE
    [mark] = grade(lesson, {cell: edit}, [f"test-{cell}"], hidden=False).values()
    assert mark.score == 0
    assert words in mark.said


@pytest.mark.parametrize(
    "mistake",
    [
        "iter drops the last",
        "dequeue leaves a stale prev",
        "pop leaves a stale tail",
        "contains never moves on",
        "remove takes every match",
        "clear forgets the tail",
        "remove_child takes the last",
    ],
)
def test_a_mistake_costs_no_other_step(mistake):
    cell, edit, _ = MISTAKES[mistake]
    marks = grade(LIST if "list" in cell else TREE, {cell: edit})
    assert lost(marks) == {f"test-{cell}", f"test-{cell[:4]}-memory"}


def test_a_count_that_is_not_kept_up_is_blamed_on_the_steps_that_remove():
    marks = grade(LIST, {"list-iter": also(FORGETS_THE_COUNT)})
    assert lost(marks) == {f"test-list-{step}" for step in COUNTED}
    assert "if you keep a count" in marks["test-list-pop"].said


def test_a_shared_default_list_of_children_is_named():
    def shared(source):
        return source.replace("data=None", "data=None, kids=[]").replace("n = []", "n = kids")

    marks = grade(TREE, {"tree-new": shared}, ["test-tree-add"])
    assert marks["test-tree-add"].score == 0
    assert "share one list of children" in marks["test-tree-add"].said


def test_a_tree_that_breaks_the_game_is_told_which_method_to_mend():
    marks = grade(TREE, {"tree-post": ("child.post_order", "child.pre_order")}, ["test-tree-game"])
    assert marks["test-tree-game"].score == 0
    assert "A.post_order_traverse(f) visited [B, C, A]" in marks["test-tree-game"].said


def test_is_empty_is_marked_once_there_are_elements():
    marks = grade(
        LIST, {"list-new": ("return self.head is None", "return True")}, ["test-list-enqueue"]
    )
    assert "after enqueue(1): is_empty() gave True" in marks["test-list-enqueue"].said


def test_a_node_that_links_to_itself_ends_the_check_with_a_message():
    edit = ("self.tail.next = node", "self.tail.next = self.tail")
    marks = grade(LIST, {"list-enqueue": edit}, ["test-list-iter", "test-list-contains"])
    assert "Is there a circle?" in marks["test-list-iter"].said
    assert "does not end" in marks["test-list-contains"].said


SKIPS_TWINS = (
    "queue.extend(node.children)",
    "queue.extend({child.data: child for child in node.children}.values())",
)
BY_VALUE = (
    "return self.children.pop(index)",
    "data = [child.data for child in self.children]\n"
    "        return self.children.pop(data.index(data[index]))",
)


@pytest.mark.parametrize(
    ("cell", "edit", "words"),
    [
        ("tree-breadth", SKIPS_TWINS, "equal data are still two nodes"),
        ("tree-remove", BY_VALUE, "equal data are still two nodes"),
        ("tree-pre", ("f(self.data)", "self.data and f(self.data)"), "0 is data too"),
        ("tree-new", ("return self.data", "self.data"), "without `return`"),
        ("list-remove", ("node.next is None", "value == self.tail.value"), "first equal element"),
        ("list-begin", ("return self\n", "pass\n"), "returning this same cursor"),
    ],
)
def test_the_visible_test_has_repeated_and_falsy_data_and_names_a_missing_return(cell, edit, words):
    lesson = LIST if "list" in cell else TREE
    [mark] = grade(lesson, {cell: edit}, [f"test-{cell}"], hidden=False).values()
    assert mark.score == 0
    assert words in mark.said


def test_a_leak_in_the_only_remover_costs_only_that_step_s_share():
    hoard = """
class TreeNode(TreeNode):
    def remove_child(self, index):
        self.removed = super().remove_child(index)
        return self.removed
"""
    marks = grade(TREE, {"tree-remove": lambda source: source + hoard})
    assert lost(marks) == {"test-tree-memory"}
    assert marks["test-tree-memory"].score == pytest.approx(12 - 12 * 5 / 28, abs=0.01)


def test_a_step_that_calls_the_library_only_in_a_rare_case_earns_nothing():
    def rarely(source):
        call = "if not self.head: __import__('kb_agent').structures.LinkedList()"
        return source.replace("### BEGIN SOLUTION", call)

    [mark] = grade("ex0/linked_list", {"list-contains": rarely}, ["test-list-contains"]).values()
    assert mark.score == 0
    assert "hands the work to" in mark.said
