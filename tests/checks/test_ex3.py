import pytest

from tests.course.lessons import blank, grade, lost

SEARCH = "if place not in path and len(path) <= depth:"
EARLY = "if place == goal and len(path) <= depth: return [*path, place]"
OUTSIDE = "precedes(step, producer, orderings) or precedes(consumer, step, orderings)"
DIRECT = "(step, producer) in orderings or (consumer, step) in orderings"
ASK = "asked = world.state\n        plan = world.plan()"
ASK_LATE = "plan = world.plan()\n        asked = world.state"
ANSWER = "bridges[0] in self.percept.down"
SMALLEST, SLICED = "heapq.nsmallest(width, heap)", "heap[:width]"
WITH_A_HEAP = """
import heapq

def bounded(roads, guess, start, goal, depth, width):
    heap, gone = [(guess[start], (start,), 0)], []
    while heap:
        f, path, g = heapq.heappop(heap)
        if path[-1] == goal:
            return path, not any(each < f for each in gone)
        for to in (place for place in roads[path[-1]] if place not in path):
            entry = g + roads[path[-1]][to] + guess[to], path + (to,), g + roads[path[-1]][to]
            gone.append(entry[0]) if len(path) > depth else heapq.heappush(heap, entry)
        gone += [entry[0] for entry in sorted(heap)[width:]]
        heap = heapq.nsmallest(width, heap)
    return None, not gone
"""

# The answer cell, an edit, and words that the failure must have.
MISTAKES = {
    "planning": [
        ("best-first", ("len(path) <= depth", "len(path) < depth"), "exactly `depth`"),
        ("best-first", (" and len(path) <= depth", ""), "expected None"),
        ("best-first", ("place not in path and ", ""), "already on it"),
        ("best-first", ("g + cost + guess[place]", "g + cost"), "bad guesses"),
        ("best-first", ("g + cost + guess[place]", "guess[place]"), "expected ["),
        ("best-first", ("_, g, path", "g, _, path"), "keep g apart from f"),
        (
            "best-first",
            (SEARCH, f"{EARLY}\n            {SEARCH}"),
            "not as it enters",
        ),
        (
            "best-first",
            ("    frontier = [", "    sma_star(0, bool, lambda _: [])\n    frontier = ["),
            "hands the work",
        ),
        ("best-first", ("g + cost + guess[place]", "g + guess[path[-1]]"), "not its parent's"),
        ("best-first", ("frontier.sort()", "frontier = sorted(frontier)[:100]"), "of any size"),
        ("best-first", ("== goal", "is goal"), "gave None, expected ['S', 'G']"),
        (
            "bounded",
            WITH_A_HEAP.replace("sorted(heap)", "heap").replace(SMALLEST, SLICED),
            "A heap",
        ),
        ("bounded", ("g <= lost", "True"), "lowest f"),
        ("bounded", ("g <= lost", "g < lost"), "only equals"),
        ("bounded", ("g <= lost", 'lost == float("inf")'), "only if its f beats"),
        ("bounded", ("> width", ">= width"), "exactly `width`"),
        ("bounded", ("> width", "> 99"), "only the `width` best"),
        ("bounded", ("lost = min(lost, f)", "pass"), "too deep counts"),
        ("bounded", ("min(lost, frontier.pop()[0])", "frontier.pop()[0]"), "to the next"),
        ("precedes", (" or precedes(then, b, orderings)", ""), "its followers"),
        ("precedes", ("in followers)", "in followers[:1])"), "only the first"),
        ("precedes", ("return any", "return a == b or any"), "before itself"),
        ("find-threats", ("step not in (producer, consumer) and ", ""), "its own fact"),
        ("find-threats", ("fact in deletes[step]", "deletes[step]"), "whose fact it deletes"),
        ("find-threats", (OUTSIDE, DIRECT), "by way of others"),
        ("find-threats", (" or precedes(consumer, step, orderings)", ""), "after the consumer"),
        ("resolutions", (" if not precedes(b, a, orderings)", ""), "cannot be put before"),
        ("resolutions", ("(consumer, step)", "(step, consumer)"), "after the consumer"),
        ("resolutions", ("not precedes(b, a, orderings)", "(b, a) not in orderings"), "by way of"),
        ("wind", (" (not (down ?bridge))", ""), "is possible, but must not be"),
        ("wind", (" (not (has ?crank))", ""), "wrongly leaves (has iron) true"),
        ("wind", ("(tied ?bridge ?other)", "(tied ?other ?bridge)"), "(down far)"),
        ("wind", ("(winch ?bridge ?area)", "(wench ?bridge ?area)"), "line 4"),
        ("wind", ("?other))))))", "?other)))))"), "brackets and closes"),
        ("wind", ("(forall (?other - bridge)", "(and"), "needs a `forall`"),
        ("bounded", "def bounded(*given): return ['S', 'G']", "return a pair"),
        (
            "wind",
            ("?crank - crank ?bridge - bridge", "?bridge - bridge ?crank - crank"),
            "no action",
        ),
    ],
    "acting": [
        ("broken-links", ("producer in done and ", ""), "until the producer is done"),
        ("broken-links", ("consumer not in done and ", ""), "the link is spent"),
        ("broken-links", ("producer in done", 'producer == "Start"'), "any step that is done"),
        ("escape", ("done.add(step)", "pass"), "one plan is enough"),
        ("escape", ("if broken_links(links, done, world.state)", "if False"), "before the first"),
        ("escape", ("broken_links(links, done, world.state)", "world.state != asked"), "one plan"),
        ("escape", ("while world.state == asked", "if world.state == asked"), "state differs"),
        ("escape", ("== asked:", "== asked and len(world.log) < 50:"), "however long"),
        (
            "escape",
            ("not world.finished", "not world.finished and world.log.count('plan') < 50"),
            "often",
        ),
        ("escape", (ASK, ASK_LATE), "that you asked about"),
        ("near-sighted", ("] in self", "] not in self"), "should have kept it"),
        ("near-sighted", ("ahead if", "ahead[:1] if"), "the next bridge is further on"),
        ("near-sighted", ("ahead if", "ahead[:15] if"), "the next bridge is further on"),
        ("near-sighted", ("not bridges or ", ""), "IndexError"),
        (
            "near-sighted",
            ("bridges[0] in self.percept.down", "set(bridges) <= self.percept.down"),
            "only the next",
        ),
        ("near-sighted", (ANSWER, f"{ANSWER} or bool(self.drop_plan('up'))"), "a Task acts"),
        ("near-sighted", (ANSWER, "True"), "kept its plan, but should have dropped it"),
        ("near-sighted", "from kb_agent.bridges import Monitor as NearSighted", "hands the work"),
    ],
}


@pytest.mark.parametrize(
    ("lesson", "cell", "edit", "words"),
    [(lesson, *mistake) for lesson, mistakes in MISTAKES.items() for mistake in mistakes],
)
def test_a_mistake_loses_its_points_and_is_pointed_at(lesson, cell, edit, words):
    mark = grade(f"ex3/{lesson}", {cell: edit}, [f"test-{cell}"], hidden=False)[f"test-{cell}"]
    assert mark.score == 0
    assert words in mark.said


@pytest.mark.parametrize(
    ("lesson", "cell", "later"),
    [
        ("planning", "precedes", ["test-find-threats", "test-resolutions"]),
        ("acting", "broken-links", ["test-escape"]),
    ],
)
def test_an_unfinished_step_costs_only_its_own_points(lesson, cell, later):
    marks = grade(f"ex3/{lesson}", {cell: blank}, only=[f"test-{cell}", *later])
    assert lost(marks) == {f"test-{cell}"}


def test_answers_that_are_built_differently_earn_their_points():
    edits = {
        "bounded": WITH_A_HEAP,
        "best-first": "def best_first(*given):\n    return bounded(*given, 10**6)[0]",
        "find-threats": ("return threats", "return set(threats)"),
        "wind": ("(when (tied ?bridge ?other)", "(when (and (down ?other) (tied ?bridge ?other))"),
    }
    edits["best-first"] = WITH_A_HEAP + edits["best-first"]
    assert not lost(grade("ex3/planning", edits))


@pytest.mark.parametrize(
    ("lesson", "cell"),
    [("planning", "find-threats"), ("planning", "resolutions"), ("acting", "broken-links")],
)
def test_pairs_and_links_may_be_lists(lesson, cell):
    name = cell.replace("-", "_")
    as_lists = (
        f"\nimport json\nwith_tuples = {name}"
        f"\ndef {name}(*given): return json.loads(json.dumps(with_tuples(*given)))"
    )
    assert not lost(grade(f"ex3/{lesson}", {cell: lambda s: s + as_lists}, only=[f"test-{cell}"]))


def test_a_fault_that_is_no_known_slip_gets_no_hint():
    edits = {"best-first": ("return path", "return path[::-1]")}
    said = grade("ex3/planning", edits, ["test-best-first"])["test-best-first"].said
    assert "gave ['G', 'S']" in said
    assert "Hint" not in said
