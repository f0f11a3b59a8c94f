"""Checks for what takes inference: one Wumpus, where the dangers are, and caves that need both."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from sympy.logic.boolalg import Exclusive

from kb_agent.checks.evidence import Evidence
from kb_agent.checks.ex2 import answers, truth
from kb_agent.checks.ex2.cave import READY_MADE
from kb_agent.checks.ex2.symbols import SIZE, pit, wumpus
from kb_agent.checks.ex2.watching import WatchedExplorer, explorer_with
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.replays import MOST_TURNS, ending, to_watch
from kb_agent.checks.wording import NO_RETURN, show
from kb_agent.logic import KnowledgeBase, all_of
from kb_agent.wumpus import Action, Cave, CaveKnowledge, Outcome, Percept, Square, play
from kb_agent.wumpus.grid import squares

Visits = list[tuple[Square, Percept]]
_CALM, _BREEZE, _STENCH = Percept(), Percept(breeze=True), Percept(stench=True)
_BOTH = Percept(breeze=True, stench=True)
_TEXTBOOK: Visits = [((1, 1), _CALM), ((2, 1), _BREEZE), ((1, 2), _STENCH)]
_WALKS: list[Visits] = [
    *([((1, 1), percept)] for percept in (_CALM, _BREEZE, _STENCH)),
    _TEXTBOOK,
    [((1, 1), _CALM), ((2, 1), _STENCH), ((1, 2), _STENCH)],
    [((1, 1), _CALM), ((2, 1), _BREEZE), ((1, 2), _BREEZE)],
    [((1, 1), _CALM), ((1, 2), _CALM), ((2, 1), _BREEZE), ((2, 2), _BREEZE), ((1, 3), _BREEZE)],
    [(square, _CALM) for square in squares(SIZE) if sum(square) < 7],
    [((1, 1), _BREEZE), ((2, 1), _BREEZE)],  # a gamble: only being alive shows that it was safe
    [((1, 1), _STENCH), ((2, 1), _CALM)],
    [((1, 1), _BOTH)],
    *([((1, 1), _CALM), ((2, 1), _BOTH), ((1, 2), x)] for x in (_CALM, _BREEZE, _STENCH, _BOTH)),
]
_PITS_SHARE, _WUMPUS_SHARE = 0.25, 0.5  # the rest is for what is safe with no inference
_SECONDS = 5  # sympy takes a while over the sentence about 16 squares


@lru_cache(maxsize=64)
def tricky_cave(seed: int) -> Cave:
    """A cave whose gold can be reached safely, but only by knowing that there is one Wumpus."""
    rng = random.Random(f"tricky {seed}")
    while True:
        cave = Cave.random(SIZE, rng.getrandbits(32), pit_rate=0.1)
        if (
            cave.gold in Evidence.of(cave, Evidence.is_safe).percepts
            and cave.gold not in Evidence.of(cave, Evidence.is_plainly_safe).percepts
        ):
            return replace(cave, name=f"tricky_cave({seed})")


@check
def check_one_wumpus(exam: Exam, one_wumpus: Callable[[list[Square]], Any]) -> None:
    """one_wumpus(squares) is true just when exactly one of the squares has the Wumpus."""
    exam.seconds, exam.forbidden = _SECONDS, (*truth.READY_MADE, Exclusive)
    lists = [squares(SIZE)[:count] for count in (2, 1, 3, 4, 16)]
    for places in lists + [rng.sample(squares(SIZE), 5) for rng in exam.draws(1, 2)]:
        doing = f"one_wumpus({places})"
        got = exam.call(doing, one_wumpus, places[:])
        hint = "it must be false with no Wumpus, and false with two, three or more."
        truth.insist_on_meaning(exam, doing, got, answers.one_wumpus(places), hint)


@check
def check_locate(exam: Exam, proven: Callable[..., Any], possible: Callable[..., Any]) -> None:
    """They list the squares in which a danger must be, and those in which it may be."""
    exam.forbidden = READY_MADE
    for visits in _WALKS[3:6] + [
        _walk(tricky_cave(rng.randrange(999))) for rng in exam.draws(0, 2)
    ]:
        known = _evidence(visits)
        kb = KnowledgeBase(*answers.about_pits(known), *answers.about_the_wumpus(known))
        for thing, has in ((pit, known.has_pit), (wumpus, known.has_wumpus)):
            for name, theirs, verdicts, hint in (
                ("proven", proven, {True}, "it must be there in every model."),
                ("possible", possible, {True, None}, "it may be there unless kb proves it is not."),
            ):
                places = [*known.frontier, (1, 1)]
                doing = f"{_after(visits)}: {name}(kb, {thing.__name__}, {places})"
                got = exam.call(doing, theirs, kb, thing, places[:])
                right = [square for square in places if has(square) in verdicts]
                if not isinstance(got, list | set | tuple) or {*map(repr, got)} != {
                    *map(repr, right)
                }:
                    message = f"{doing} gave {show(got)}, expected {right}"
                    exam.fail(message, NO_RETURN if got is None else hint)


@check
def check_inference(exam: Exam, kind: Any) -> None:
    """A student's knowledge proves nothing false, finds the pits and the Wumpus, and wins."""
    exam.seconds, exam.forbidden = _SECONDS, READY_MADE
    exam.allowed = (CaveKnowledge.__init__, CaveKnowledge.visit)  # the given code calls these
    seeds = [*exam.once(range(3)), *(rng.randrange(10**6) for rng in exam.draws(0, 2))]
    caves = {'Cave.load("aima")': Cave.load("aima")}
    caves |= {f"ex2.tricky_cave({seed})": tricky_cave(seed) for seed in seeds}

    def test() -> None:
        lost = [story for name in caves if (story := _game(exam, kind, name, caves[name]))]
        walks = [*exam.once(_WALKS), *map(_walk, caves.values())]
        gaps = [gap for visits in walks for gap in _gaps(exam, kind, visits)]
        exam.printout.text = ""
        if pits := [words for thing, words in gaps if thing is pit]:
            hint = "a breeze must tell something too. Which sentence links it to the pits?"
            exam.deduct(_PITS_SHARE, f"{pits[0]}\nHint: {hint}")
        if missed := [words for thing, words in gaps if thing is wumpus][:1] + lost[:1]:
            hint = "that needs both the stench axiom and that there is exactly one Wumpus."
            exam.deduct(_WUMPUS_SHARE, "\n".join([*missed, f"Hint: {hint}"]))

    lent = answers.one_wumpus, answers.breeze_axiom, answers.stench_axiom, answers.is_safe
    exam.with_stand_ins(kind, test, **{function.__name__: function for function in lent})


class _Examined(NamedTuple):
    """An explorer, each of whose turns is one call of the student's code."""

    exam: Exam
    cave: str
    explorer: Any

    def act(self, percept: Percept) -> Action:
        action: Action = self.exam.call(f"playing {self.cave}", self.explorer.act, percept)
        return action


def _game(exam: Exam, kind: Any, name: str, cave: Cave) -> str | None:
    """Fail if the explorer dies. If it only misses the gold, say why."""
    explorer = exam.call("making a MyKnowledge", explorer_with, kind, cave)
    run = play(cave, _Examined(exam, name, explorer), record=False, max_turns=MOST_TURNS)
    if run.outcome is Outcome.GOLD:
        return None
    watched = WatchedExplorer(kind, cave)
    watched.play(record=False)
    story = f"In {name} the explorer {ending(run)}."
    if watched.rash:
        story += f" The first square wrongly called safe was {watched.rash}."
    elif watched.timid:
        story += f" Your is_safe never accepted {watched.timid[0]}, which can be proven safe."
    story += "\n" + to_watch("ex2", kind, name)
    if run.outcome.is_death:
        exam.fail(story)
    return story


def _gaps(exam: Exam, kind: Any, visits: Visits) -> Iterator[tuple[Any, str]]:
    """What could be inferred and is not, about a `pit` or the `wumpus`. Graver faults fail."""
    theirs = exam.call("making a MyKnowledge", kind, SIZE, 1)
    known, after = _evidence(visits), _after(visits)
    for square, percept in visits:
        exam.call(f"{after}: visit({square}, ...)", theirs.visit, square, percept)
    for square in sorted(known.squares, key=lambda each: each not in known.frontier):
        doing = f"{after}: is_safe({square})"
        got = exam.call(doing, theirs.is_safe, square)
        if known.is_plainly_safe(square):
            hint = "tell both axioms, what was and was not perceived, and that the agent survived."
            exam.expect(doing, got, True, hint)
        elif not known.is_safe(square):
            exam.expect(doing, got, False, "the percepts so far do not prove that.")
        for thing, right in ((pit, known.has_pit(square)), (wumpus, known.has_wumpus(square))):
            doing = f"{after}: self.mine.ask({thing(square)})"
            said = exam.call(doing, partial(_ask, theirs, thing(square)))
            if said is not None:
                exam.expect(doing, said, right, "tell only what is true.")
            elif right is not None:
                fact = thing(square) if right else ~thing(square)
                yield thing, f"A{after[1:]}: {fact} follows, but self.mine does not prove it."
    for thing, follow in ((pit, answers.about_pits), (wumpus, answers.about_the_wumpus)):
        for fact in follow(known):
            if not exam.call(f"{after}: self.mine.ask({fact})", _ask, theirs, fact):
                yield thing, f"A{after[1:]}: {fact} follows, but self.mine does not prove it."
    _insist_on_room(exam, theirs, known, after)


def _insist_on_room(exam: Exam, theirs: Any, known: Evidence, after: str) -> None:
    """Fail if the knowledge rules out a cave that fits, with few pits or with many."""
    many = [square for square in known.squares if square not in known.pit_free]
    for pits in ([square for square in many if square in known.frontier], many):
        lair = max(sorted(known.lairs), key=pits.__contains__)
        cave = all_of(
            thing(square) if square in places else ~thing(square)
            for thing, places in ((pit, pits), (wumpus, [lair]))
            for square in known.squares
        )
        if exam.call(f"{after}: self.mine.ask(...)", _ask, theirs, cave) is False:
            exam.fail(
                f"{after}: self.mine rules out a cave that fits, with pits in {pits} and the "
                f"Wumpus in {lair}",
                "tell only what is true." + " The Wumpus may be in a pit." * (lair in pits),
            )


def _ask(knowledge: Any, symbol: Any) -> object:
    return knowledge.mine.ask(symbol)


def _walk(cave: Cave) -> Visits:
    return list(Evidence.of(cave, Evidence.is_safe).percepts.items())


def _evidence(visits: Visits) -> Evidence:
    known = Evidence(SIZE)
    for square, percept in visits:
        known.visit(square, percept)
    return known


def _after(visits: Visits) -> str:
    felt = (f"{at} with {' and '.join(percept.names()) or 'no percept'}" for at, percept in visits)
    return f"after visiting {', then '.join(felt)}"
