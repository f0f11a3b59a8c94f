"""Checks for finding a lost explorer, against trying every place in turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from kb_agent.checks.ex6 import answers
from kb_agent.checks.ex6.common import READY_MADE, SECONDS, in_words, listed, moved
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import NO_RETURN, show
from kb_agent.drawing import Cell, Drawing, draw_grid
from kb_agent.logic import KnowledgeBase, Sentence, all_of, any_of, exactly, sentence
from kb_agent.logic.sentences import Compound
from kb_agent.wumpus import Cave, Percept
from kb_agent.wumpus.grid import COMPASS, EAST, NORTH, SOUTH, WEST, Pose, Square, beside, squares
from kb_agent.wumpus.rules import FORWARD, TURN_LEFT, TURN_RIGHT, Action
from kb_agent.wumpus.temporal.fluents import at, bump, does, facing, in_pose

_WITHOUT_AXIOMS = 0.5  # of the points, for places that were worked out in Python
_ARROWS = {WEST: "←", NORTH: "↑", SOUTH: "↓", EAST: "→"}
_MOVES = {"F": FORWARD, "L": TURN_LEFT, "R": TURN_RIGHT}
# At every time, the percept in one of these walks is the only one to rule out some start.
_TELLING = (
    (((2, 2), SOUTH), "FLRRLFLLRLRLRRRF"),
    (((2, 1), NORTH), "LRRRFRFLRFLRFRFL"),
    (((2, 1), NORTH), "RRFFFFRRRFFFRFFR"),
    (((2, 1), WEST), "LFLLLRLFLLLRFFRF"),
    (((2, 1), SOUTH), "LRRFRRRLRLLLFLFL"),
    (((4, 2), SOUTH), "RRLLRRRRFRFFLLRL"),
    (((2, 1), WEST), "LLRLFFLFRRLLRLRR"),
    (((4, 1), SOUTH), "RRLLLLLFFLRRFLLL"),
)


def feels_like(cave: Cave, square: Square) -> tuple[bool, bool] | None:
    """Whether there is a breeze in a square, and whether a stench. None if it is deadly."""
    if square in cave.pits or square in cave.wumpuses:
        return None
    near = set(beside(square))
    return not near.isdisjoint(cave.pits), not near.isdisjoint(cave.wumpuses)


def walk(cave: Cave, start: Pose, actions: Sequence[Action]) -> list[Percept]:
    """The percepts of an explorer that starts in a place and takes some actions, while it lives."""
    return [percept for _, percept in _story(cave, start, actions)]


def draw_places(cave: Cave, places: Iterable[Pose]) -> Drawing:
    """The cave's map, with an arrow for each place that the explorer may be in."""
    places, cells = set(places), {}
    for square in squares(cave.size):
        arrows = "".join(sign for way, sign in _ARROWS.items() if (square, way) in places)
        arrows = "any way" if len(arrows) == len(_ARROWS) else arrows
        icons = ("pit",) * (square in cave.pits) + ("wumpus",) * (square in cave.wumpuses)
        breeze, stench = feels_like(cave, square) or (False, False)
        marks = ("breeze",) * breeze + ("stench",) * stench
        cells[square] = Cell(icons, marks, arrows, "gold-soft" if arrows else "floor")
    return draw_grid(*cave.size, cells, title=f"{len(places)} possible places")


@check
def check_places(exam: Exam, possible_places: Callable[..., Any]) -> None:
    """It gives each square and facing that some model of the knowledge base has at that time."""
    exam.seconds, exam.forbidden = SECONDS, READY_MADE
    for t, floor, times, belief in _beliefs(exam):
        everywhere, kb = list(product(floor, COMPASS)), KnowledgeBase()
        for time in times:
            kb.tell(exactly(1, (at(square, time) for square in floor)))
            kb.tell(exactly(1, (facing(direction, time) for direction in COMPASS)))
        kb.tell(told := any_of(in_pose(pose, t) for pose in belief))
        said = "nothing" if belief == everywhere else show(told)
        doing = f"with kb told {said} of the place at time {t}, possible_places(kb, {t}, floor)"
        before = kb.revision
        got = exam.call(doing, _as_list(possible_places), kb, t, set(floor))
        if not isinstance(got, list) or not all(pose in everywhere for pose in got):
            wanted = "a set of (square, direction) pairs"
            exam.fail(f"{doing} gave {show(got)}, not {wanted}", NO_RETURN if got is None else "")
        if kb.revision != before:
            exam.fail(f"{doing} told kb something. It must only ask.")
        hint = ""
        if not got:
            hint = "a place is possible unless it is ruled out. It need not be proven."
        elif set(got) == set(product({s for s, _ in belief}, {d for _, d in belief})):
            hint = "a possible square and a possible facing need not be possible together."
        if difference := _difference(set(got), set(belief)):
            exam.fail(f"{doing} {difference}", hint)


def _beliefs(exam: Exam) -> Iterator[tuple[int, list[Square], Iterable[int], list[Pose]]]:
    """A time, a floor, the times that the knowledge base speaks of, and the possible places."""
    floor = squares((2, 2))
    everywhere: list[Pose] = list(product(floor, COMPASS))
    beliefs = [[((2, 1), NORTH)], [((1, 1), EAST), ((1, 1), WEST)], everywhere]
    beliefs.append([((1, 1), EAST), ((2, 2), SOUTH)])
    beliefs += [rng.sample(everywhere, rng.randint(1, 9)) for rng in exam.draws(1, 4)]
    for number, belief in enumerate(beliefs):
        yield number % 3, floor, range(3), belief
    floor = [square for square in squares((12, 3)) if sum(square) % 5]
    yield 12, floor, [12], list(product(floor, COMPASS))
    yield 12, floor, [12], list(product(floor, COMPASS))[::3]


@check
def check_history(exam: Exam, knowledge_of: Callable[..., Any]) -> None:
    """The knowledge base allows, at each time, just the places that fit the whole history."""
    exam.seconds, exam.forbidden = SECONDS, (*READY_MADE, walk, _story, moved)

    def test() -> None:
        for cave, start, actions in _walks(exam):
            _knows(exam, knowledge_of, cave, walk(cave, start, actions), actions)
        _knows_how_it_moves(exam, knowledge_of)

    exam.with_stand_ins(knowledge_of, test, **answers.MOTION)


def _knows(
    exam: Exam,
    knowledge_of: Callable[..., Any],
    cave: Cave,
    percepts: list[Percept],
    actions: list[Action],
) -> None:
    felt = ", ".join(" and ".join(percept.names()) or "nothing" for percept in percepts)
    doing = (
        f"in a {cave.width}x{cave.height} cave with pits in {sorted(cave.pits)} and Wumpuses in "
        f"{sorted(cave.wumpuses)}, with the actions {listed(actions)} and the percepts [{felt}], "
        "knowledge_of"
    )
    given = cave, list(percepts), list(actions)
    kb = exam.call(doing, knowledge_of, *given)
    if not isinstance(kb, KnowledgeBase):
        exam.fail(f"{doing} gave {show(kb)}, not a KnowledgeBase", NO_RETURN if kb is None else "")
    if not kb.is_consistent():
        exam.fail(f"{doing} gave a knowledge base with no model. Ask it anything to see the clash.")
    everywhere = list(product(squares(cave.size), COMPASS))
    stories = [_story(cave, start, actions) for start in everywhere]
    stories = [story for story in stories if [percept for _, percept in story] == percepts]
    for t in range(len(percepts)):
        got = {pose for pose in everywhere if not kb.entails(~in_pose(pose, t))}
        if difference := _difference(got, {story[t][0] for story in stories}):
            message = f"{doing} gave a knowledge base that, at time {t}, {difference}"
            exam.fail(
                f"{message}. The picture has the places that yours allows.",
                "",
                draw_places(cave, got),
            )
    somewhere = exactly(1, (in_pose(pose, 0) for pose in everywhere))
    if not kb.entails(somewhere):
        exam.fail(f"{doing} allows the explorer to start in no place at all, or in two at once")


def _knows_how_it_moves(exam: Exam, knowledge_of: Callable[..., Any]) -> None:
    """What it was told must carry any start forward, even one that the percepts rule out.

    So the sentences that speak against such a start are set aside, and the rest are asked.
    """
    cave, actions = Cave(3, 1), [FORWARD, TURN_LEFT]
    percepts = walk(cave, ((1, 1), WEST), actions)
    kb = exam.call("knowledge_of", knowledge_of, cave, percepts, actions[:])
    story = _story(cave, ((1, 1), EAST), actions)
    places = [_only_in(pose, t, cave) for t, (pose, _) in enumerate(story)]
    taken = [
        does(a, t) if a is done else ~does(a, t) for t, done in enumerate(actions) for a in Action
    ]
    felt = [bump(t) if percept.bump else ~bump(t) for t, (_, percept) in enumerate(story)]
    truth = KnowledgeBase(*places, *taken, *felt)
    laws = [
        part
        for told in kb.sentences
        for part in _conjuncts(sentence(told))
        if not truth.entails(~part)
    ]
    supposed = KnowledgeBase(*laws, places[0], *felt)
    if supposed.is_consistent() and not supposed.entails(in_pose(story[-1][0], len(actions))):
        exam.deduct(
            1 - _WITHOUT_AXIOMS,
            "Your knowledge base has the right places, but cannot work out how the explorer moves."
            "\nHint: tell the actions and motion_axioms, and let the logic do the walking.",
        )


def _only_in(pose: Pose, t: int, cave: Cave) -> Sentence:
    one_place = exactly(1, (at(square, t) for square in squares(cave.size)))
    return all_of([in_pose(pose, t), one_place, exactly(1, (facing(way, t) for way in COMPASS))])


def _conjuncts(told: Sentence) -> Iterator[Sentence]:
    if isinstance(plain := told.plain(), Compound) and plain.connective == "&":
        for operand in plain.operands:
            yield from _conjuncts(operand)
    else:
        yield told


def _walks(exam: Exam) -> Iterator[tuple[Cave, Pose, list[Action]]]:
    corridor, room = Cave(3, 1), Cave(3, 3, pits=[(3, 3)], wumpuses=[(1, 3)])
    yield Cave(3, 1, pits=[(3, 1)]), ((1, 1), EAST), []
    yield room, ((1, 2), EAST), []
    yield corridor, ((1, 1), EAST), [FORWARD]
    yield corridor, ((1, 1), WEST), [FORWARD]
    yield room, ((1, 1), EAST), [FORWARD, FORWARD, TURN_LEFT, FORWARD]
    yield room, ((2, 1), NORTH), [TURN_RIGHT, FORWARD, FORWARD, TURN_LEFT, TURN_LEFT, FORWARD]
    yield Cave(3, 1, pits=[(3, 1)]), ((2, 1), NORTH), [FORWARD]  # one does not bump into a pit
    yield Cave(3, 1, wumpuses=[(3, 1)]), ((2, 1), NORTH), [FORWARD]
    yield Cave(4, 1, pits=[(4, 1)]), ((3, 1), WEST), [FORWARD, *[TURN_LEFT] * 10]  # an old breeze
    ends = [(1, 1), (5, 1)]  # a walk across (5,1) would begin and end as these do
    for cave in (Cave(6, 1, pits=ends, start=(2, 1)), Cave(6, 1, wumpuses=ends, start=(2, 1))):
        yield cave, ((2, 1), EAST), [FORWARD, FORWARD]
    both = Cave(3, 2, pits=[(3, 2)], wumpuses=[(1, 2)])  # (2,2) is breezy and smelly
    yield both, ((2, 1), NORTH), [FORWARD, *[TURN_RIGHT] * 6, FORWARD, TURN_LEFT, FORWARD, FORWARD]
    lap = [FORWARD] * 4 + [TURN_LEFT, FORWARD, TURN_LEFT] + [FORWARD] * 4
    long_walk = [*lap, TURN_RIGHT, TURN_RIGHT, FORWARD, TURN_LEFT, FORWARD]
    yield Cave(4, 3, pits=[(4, 3)]), ((1, 1), EAST), long_walk
    for length in exam.once([2, 3, 9]):  # each calm square rules out one more start
        yield Cave(12, 1, pits=[(12, 1)]), ((1, 1), EAST), [FORWARD] * length
    for start, letters in exam.once(_TELLING):
        yield Cave(4, 3, pits=[(3, 3)], wumpuses=[(1, 3)]), start, [_MOVES[x] for x in letters]
    for rng in exam.draws(8, 3):
        size = rng.choice([(3, 3), (4, 3), (6, 2)])
        cave = Cave.random(size, rng.randrange(10**6), pit_rate=0.12)
        start = cave.start, rng.choice(list(COMPASS))
        actions = rng.choices([FORWARD, FORWARD, TURN_LEFT, TURN_RIGHT], k=rng.randint(3, 10))
        yield cave, start, actions[: len(walk(cave, start, actions)) - 1]


def _story(cave: Cave, pose: Pose, actions: Sequence[Action]) -> list[tuple[Pose, Percept]]:
    story: list[tuple[Pose, Percept]] = []
    bumped, coming = False, iter(actions)
    while felt := feels_like(cave, pose[0]):
        story.append((pose, Percept(breeze=felt[0], stench=felt[1], bump=bumped)))
        if (action := next(coming, None)) is None:
            break
        before, pose = pose, moved(pose, action, squares(cave.size))
        bumped = action is FORWARD and pose == before
    return story


def _as_list(function: Callable[..., Any]) -> Callable[..., Any]:
    """So that a set, a list and a generator will all do."""

    def call(*arguments: Any) -> Any:
        got = function(*arguments)
        return list(got) if isinstance(got, Iterable) else got

    return call


def _difference(got: set[Pose], expected: set[Pose]) -> str:
    if missing := expected - got:
        return f"leaves out {in_words(min(missing))}, which is possible"
    return (
        f"allows {in_words(min(got - expected))}, which is not possible" if got - expected else ""
    )
