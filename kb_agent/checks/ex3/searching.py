"""Best-first search within bounds on its depth and on its frontier."""

import sys
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import pairwise, permutations
from math import inf
from random import Random
from typing import Any, NamedTuple

from kb_agent import bridges, planning
from kb_agent.checks import CheckFailed, Exam, check, show
from kb_agent.checks.ex3.threats import Name
from kb_agent.drawing import Box, Drawing, Edge, draw_graph
from kb_agent.planning.beam import beam_search

Roads = dict[str, dict[str, int]]
Path = list[str]
LIBRARY = planning, bridges, sys.modules[__name__], "networkx."


class Case(NamedTuple):
    """A search from S to G."""

    roads: Roads
    guess: dict[str, int]
    depth: int
    width: int = 99
    hint: str = ""  # for an answer that is right in all the cases before this one


def _case(text: str, depth: int, width: int = 99, hint: str = "", /, **guess: int) -> Case:
    """From roads written as "SA1 AG2"."""
    roads: Roads = {place: {} for place in "S" + text + "G" if place.isalpha()}
    for road in text.split():
        roads[road[0]][road[1]] = int(road[2:])
    return Case(roads, dict.fromkeys(roads, 0) | guess, depth, width, hint)


LOWEST = "is the lowest f that was thrown away kept from one expansion to the next?"
SORTED = "is the frontier wholly sorted when you cut it? A heap is not."
LONG = " ".join(f"{a}{b}1" for a, b in pairwise("SABCDEFHIJKLMNOPQRTUVWXYZG")) + " SG30"
WIDE = 150
SEARCHES = (
    _case("SG1", 1),
    _case("SA1", 3),
    _case("SA1 AG1", 1),
    _case("SA1 AG1 SG5", 2),
    _case("SA1 AG1 SG5", 1),
    _case("SA1 AG9 SB2 BG2", 2, B=2),
    _case("SA1 AB1 BG3 SG6", 3, A=4, B=3),
    _case("SA1 AB1 SB5 BG1", 2),
    _case("SA4 AB1 BG1 SG5", 3),
    _case("SA4 AB2 BC1 CG1 SG7", 4),
    _case(LONG, 25),
    _case(LONG, 24),
)
CYCLE = _case("SA1 AS1", 10**9)
HONESTY = (
    _case("SG1", 1),
    _case("SA1", 3),
    _case("SA1 AG1", 1),
    _case("SA1 SB2 BG1", 3, 1),
    _case("SA1 SB2 BG1", 3, 2),
    _case("SA1 SB9 AG1", 3, 1),
    _case("SA1 SB2 SC20 AG5", 3, 1),
    _case("SA1 SB2 AC1 AD20 CG5", 3, 1, LOWEST),
    _case("SA1 SG4 AG3", 1),
    _case("SA1 SB2 AC1 BC20 SG9", 1),
    # The cheapest roads in each order: a frontier that is only partly sorted loses one of them.
    *(_case(f"S{a}1 S{b}2 S{c}3 {b}G9", 2, 2, SORTED) for a, b, c in permutations("ABC")),
    _case("SA1 SC3 SB2 BG9", 2, 2, SORTED),
    _case(LONG, 25, 2),
)
# Common slips. One is named only if the student's search answers every case as that slip would.
SLIPS = {
    "too shallow": "a path of n places has n - 1 steps, and it may have exactly `depth` of them.",
    "too deep": "a path of n places has n - 1 steps, and it may have at most `depth` of them.",
    "no depth": "paths with more than `depth` steps are being kept.",
    "early goal": "test for the goal when a path leaves the frontier, not as it enters.",
    "greedy": "rank a path by its cost so far plus the guess.",
    "g is f": "only the last place's guess counts: keep g apart from f.",
    "old rank": "a longer path's f comes from its own cost and last place, not its parent's.",
    "visited": "a dearer path to a place may be the only one short enough.",
    "too narrow": "the frontier may hold exactly `width` paths.",
    "no width": "after each expansion keep only the `width` best paths.",
    "always sure": "compare the path's cost with the lowest f that was thrown away.",
    "never sure": "what was thrown away matters only if its f beats the answer.",
    "tie": "an f that only equals the answer's cost casts no doubt.",
    "deep is not lost": "a path that is too deep counts as thrown away.",
}


def draw_roads(roads: Roads, guess: dict[str, int], path: Path | None = None) -> Drawing:
    """One-way roads with their costs, each place with its guess, and a path in color."""
    taken = set(pairwise(path or []))
    boxes = {place: Box(place, f"guess {guess[place]}") for place in roads}
    edges = [
        Edge(a, b, str(cost), tone="good" if (a, b) in taken else "plain")
        for a in roads
        for b, cost in roads[a].items()
    ]
    return draw_graph(boxes, edges, direction="right")


@check
def check_best_first(exam: Exam, best_first: Callable[..., Any]) -> None:
    """It finds a cheapest path within the depth, and is guided by the guesses."""
    cases = [*SEARCHES, *map(_random_case, exam.draws(25, 60))]

    def cost(case: Case, path: Any) -> object:
        return _cost(case.roads, path) if path in list(_paths(case.roads, ["S"])) else path

    def has(slip: str) -> bool:
        return all(
            cost(c, _call(exam, "", best_first, c, c.depth))
            == cost(c, _search(c._replace(width=10**6), slip)[0])
            for c in cases[:35]
        )

    for case in cases:
        doing = f"best_first({_arguments(case)})"
        got = _call(exam, doing, best_first, case, case.depth)
        paths = [path for path in _paths(case.roads, ["S"]) if len(path) <= case.depth + 1]
        least = min((_cost(case.roads, path) for path in paths), default=inf)
        right = [path for path in paths if _cost(case.roads, path) == least]
        if got not in right if right else got is not None:
            expected = f"{show(right[0])}, which costs {least}" if right else "None"
            message = f"{doing} gave {show(got)}, expected {expected}"
            exam.fail(message, _diagnosis(exam, has), draw_roads(case.roads, case.guess))
    doing, hint = (
        f"best_first({_arguments(CYCLE)})",
        "never extend a path to a place already on it.",
    )
    exam.expect(doing, _call(exam, doing, best_first, CYCLE, CYCLE.depth, hint=hint), None)
    doing = "best_first, with the goal one road away and a maze of cheap roads with bad guesses,"
    hint = "take the path with the lowest cost plus guess, and stop at the first at the goal."
    exam.expect(doing, _call(exam, doing, best_first, _decoy(), 20, hint=hint), ["S", "G"])
    doing = f"best_first, with {WIDE} roads from S of which only the dearest leads on to G,"
    hint = "this search throws nothing away: the frontier may be of any size."
    if (got := _call(exam, doing, best_first, _fan(), 2)) != (way := ["S", f"P{WIDE}", "G"]):
        exam.fail(f"{doing} gave {show(got)}, expected {way}", hint)


@check
def check_bounded(exam: Exam, bounded: Callable[..., Any]) -> None:
    """It keeps the frontier narrow, and says when that may have cost it the best path."""
    cases = [*HONESTY, *map(_case_without_ties, exam.draws(60, 80))]

    def answer(case: Case) -> tuple[Any, Any]:
        doing = f"bounded({_arguments(case)}, width={case.width})"
        got = _call(exam, doing, bounded, case, case.depth, case.width)
        if not isinstance(got, list) or len(got) != 2 or isinstance(got[0], str):
            exam.fail(f"{doing} gave {show(got)}", "return a pair: (path or None, sure)")
        return list(got[0]) if isinstance(got[0], tuple) else got[0], got[1]

    def has(slip: str) -> bool:
        return all(answer(case) == _search(case, slip) for case in cases[:50])

    for case in cases:
        if (got := answer(case)) != (expected := _search(case)):
            doing = f"bounded({_arguments(case)}, width={case.width})"
            message = f"{doing} gave {show(got)}, expected {show(expected)}"
            hint = _diagnosis(exam, has) or case.hint
            exam.fail(message, hint, draw_roads(case.roads, case.guess))


def _diagnosis(exam: Exam, has: Callable[[str], bool]) -> str:
    """The hint for the slip that the student's search has, if it is a known one."""
    printed = exam.printout.text
    try:
        return "" if has("") else next((hint for slip, hint in SLIPS.items() if has(slip)), "")
    except CheckFailed:
        return ""
    finally:
        exam.printout.text = printed


def _call(
    exam: Exam, doing: str, search: Callable[..., Any], case: Case, *bounds: int, hint: str = ""
) -> Any:
    arguments = deepcopy(case.roads), dict(case.guess), Name("S"), Name("G"), *bounds
    got = exam.call(doing, search, *arguments, forbid=LIBRARY, hint=hint)
    return list(got) if isinstance(got, tuple) else got


def _arguments(case: Case) -> str:
    return f"{case.roads}, {case.guess}, 'S', 'G', depth={case.depth}"


def _decoy() -> Case:
    maze = "ABCDEFHIJKLM"
    text = " ".join(f"{a}{b}1" for a, b in permutations("S" + maze, 2)) + " SG100"
    return _case(text, 20, 99, **dict.fromkeys(maze, 101))


def _fan() -> Case:
    costs = {f"P{n}": n for n in range(1, WIDE + 1)}
    roads: Roads = {place: {} for place in (*costs, "G")} | {"S": costs, f"P{WIDE}": {"G": 1}}
    return Case(roads, dict.fromkeys(roads, 0), 2)


def _random_case(rng: Random) -> Case:
    places = "S" + "ABCD"[: rng.randint(2, 4)] + "G"
    pairs = [pair for pair in permutations(places, 2) if pair[0] != "G" and rng.random() < 0.5]
    case = _case(" ".join(f"{a}{b}{rng.randint(1, 60)}" for a, b in pairs), rng.randint(1, 4))
    for place in case.roads:
        left = min((_cost(case.roads, path) for path in _paths(case.roads, [place])), default=60)
        case.guess[place] = rng.randint(0, left)
    return case._replace(width=rng.randint(1, 3))


def _case_without_ties(rng: Random) -> Case:
    """With no two paths of equal f, every right answer does the same, however it breaks ties."""
    while True:
        case, ranks = _random_case(rng), dict[Sequence[str], float]()
        _search(case, ranks=ranks)
        if len(ranks) == len(set(ranks.values())):
            return case


def _paths(roads: Roads, path: Path) -> Iterator[Path]:
    """Every way on to the goal."""
    if path[-1] == "G":
        yield path
        return
    for place in roads[path[-1]]:
        if place not in path:
            yield from _paths(roads, [*path, place])


def _cost(roads: Roads, path: Sequence[str]) -> int:
    return sum(roads[a][b] for a, b in pairwise(path))


def _search(
    case: Case, slip: str = "", ranks: dict[Sequence[str], float] | None = None
) -> tuple[Path | None, bool]:
    """The library's beam search, as it is or with a slip. `ranks` gets the f of every path."""
    roads, guess, depth, width, _ = case
    depth += {"too shallow": -1, "too deep": 1, "no depth": 99}.get(slip, 0)
    width += {"too narrow": -1, "no width": 10**6}.get(slip, 0)
    ranks, visited = {} if ranks is None else ranks, set[str]()

    def f(path: Sequence[str]) -> float:
        ranked = path[:-1] if slip == "old rank" and path[1:] else path
        guessed = ranked if slip == "g is f" else ranked[-1:]
        ranks[path] = _cost(roads, ranked) * (slip != "greedy") + sum(
            map(guess.__getitem__, guessed)
        )
        return -inf if slip == "early goal" and path[-1] == "G" else ranks[path]

    def successors(path: Sequence[str]) -> list[str]:
        again = slip == "visited" and path[-1] in visited
        visited.add(path[-1])
        return [] if again else list(roads[path[-1]])

    path, dropped = beam_search("S", "G".__eq__, successors, f, depth, width)
    lost = [f(each) for each in dropped if slip != "deep is not lost" or len(each) <= depth + 1]
    if path is None:
        return None, not lost
    margin = {"always sure": -inf, "never sure": inf, "tie": 1}.get(slip, 0)
    return list(path), min(lost, default=inf) >= _cost(roads, path) + margin
