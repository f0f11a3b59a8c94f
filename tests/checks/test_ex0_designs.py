"""Honest designs get every point, shortcuts none, and leaks cost 30%."""

import pytest

from kb_agent.checks.ex0 import check_list, example_transcript, game, lists
from tests.checks import designs
from tests.course.lessons import answers, blank, cells_of, grade, lost
from tools.masters import SOURCE

pytestmark = pytest.mark.slow

LIST, TREE = "ex0/linked_list", "ex0/tree_node"


def whole(notebook, source):
    """The marks of a student who wrote everything in the first answer cell."""
    first, *rest = [c.id for c in cells_of(SOURCE / f"{notebook}.ipynb") if c.is_answer]
    return grade(notebook, {first: source} | dict.fromkeys(rest, ""))


def share(marks):
    return sum(mark.score for mark in marks.values()) / sum(m.points for m in marks.values())


@pytest.mark.parametrize("design", designs.HONEST_LISTS)
def test_an_honest_list_gets_full_marks(design):
    assert not lost(whole(LIST, designs.HONEST_LISTS[design]))


@pytest.mark.parametrize("design", designs.HONEST_TREES)
def test_an_honest_tree_gets_full_marks(design):
    assert not lost(whole(TREE, designs.HONEST_TREES[design]))


@pytest.mark.parametrize("design", designs.SHORTCUTS)
def test_a_class_that_is_not_from_scratch_earns_nothing(design):
    source, words = designs.SHORTCUTS[design]
    marks = whole(LIST if "LinkedList" in source else TREE, source)
    assert share(marks) == 0
    assert all(words in mark.said for name, mark in marks.items() if name[-3:] in ("pop", "pre"))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("node.prev = self.tail", "pass"), "the node of 2 has no link to the previous node"),
        (
            ("        self.tail = node\n", "        self.tail = self.head.prev = node\n"),
            "the node of 1 links to the node of 4, which is not its neighbor",
        ),
        (("self.head = node", "self.head, node.prev = node, Node(None)"), "(a sentinel)"),
    ],
)
def test_nodes_must_be_linked_both_ways_with_none_at_the_ends(edit, words):
    marks = grade(LIST, {"list-enqueue": edit}, ["test-list-enqueue", "test-list-pop"])
    assert share(marks) == 0
    assert words in marks["test-list-enqueue"].said


def test_a_list_that_is_right_but_always_leaks_scores_70_percent():
    keeps_all = ("node = Node(value)", "node = Node(value); node.older = self.__dict__.get('new')")
    marks = grade(
        LIST,
        {"list-enqueue": lambda s: s.replace(keeps_all[0], keeps_all[1] + "; self.new = node")},
    )
    assert share(marks) == pytest.approx(0.7)
    leak = "after enqueue(1), dequeue(): the removed element 1 is still held, by self.new.value"
    assert leak in marks["test-list-memory"].said
    assert leak in marks["test-list-dequeue"].said


def test_a_tree_whose_only_leak_is_in_remove_child_loses_30_percent_of_that_step():
    marks = grade(
        TREE, {"tree-remove": ("return self", "self.was = self.children[:]; return self")}
    )
    assert share(marks) == pytest.approx(1 - 0.3 * 5 / 28, abs=0.001)
    assert (
        "the removed element B is still held, by self.was[0].data" in marks["test-tree-memory"].said
    )


def test_a_leak_in_one_step_costs_30_percent_of_that_step():
    marks = grade(LIST, {"list-clear": ("self.head =", "self.old = self.head; self.head =")})
    assert lost(marks) == {"test-list-memory"}
    assert 1 - share(marks) == pytest.approx(0.3 * worth(marks, "test-list-clear"), abs=1e-3)


def test_a_stale_link_that_no_answer_shows_is_a_leak():
    marks = whole(LIST, designs.SLOTS.replace("self._first.before = None", "pass"))
    assert lost(marks) == {"test-list-memory"}
    assert "still held, by self._first.before.item" in marks["test-list-memory"].said


def test_a_transcript_that_differs_from_the_example_fails_at_its_turn(monkeypatch):
    monkeypatch.setattr(
        game, "example_transcript", lambda: example_transcript().replace("(6,4)", "(9,9)")
    )
    [mark] = grade(LIST, only=["test-list-game"]).values()
    assert mark.score == 0
    assert "in turn 2, the transcript has\n  State: position (6,4)" in mark.said


def worth(marks, cell):
    """A step's part of the whole, its share of the memory test included."""
    steps = sum(mark.points for name, mark in marks.items() if not name.endswith("memory"))
    return marks[cell].points / steps


@pytest.mark.parametrize(
    "cell",
    ["list-iter", "list-dequeue", "list-contains", "tree-remove", "tree-pre"],
)
def test_an_unfinished_step_costs_only_what_it_is_worth(cell):
    marks = grade(LIST if cell.startswith("list") else TREE, {cell: blank})
    steps = lost(marks) - {f"test-{cell[:4]}-memory"}
    assert steps - {f"test-{cell[:4]}-game"} == {f"test-{cell}"}
    assert 1 - share(marks) == pytest.approx(sum(worth(marks, step) for step in steps), abs=1e-3)
    assert "is not written yet" in marks[f"test-{cell}"].said


def test_the_example_has_the_eighteen_turns():
    lines = example_transcript().splitlines()
    actions = [line.removeprefix("  Action: ") for line in lines if "Action: " in line]
    assert ", ".join(actions) == (
        "down, down, down, up, left, up, up, left, down, down, up, left, up, left, down, down, "
        "pick up, shoot"
    )


def test_a_hidden_test_skips_the_small_cases_only_just_after_the_visible_one(monkeypatch):
    kind = answers("ex0/linked_list")["LinkedList"]
    small_cases, asked = lists.ListSubject.small_cases, []

    def noted(step, names):
        asked.append(hidden)
        return small_cases(step, names)

    monkeypatch.setattr(lists.ListSubject, "small_cases", staticmethod(noted))
    for hidden in (False, True, True):
        check_list(kind, "dequeue", hidden=hidden)
    assert asked == [False, True]
