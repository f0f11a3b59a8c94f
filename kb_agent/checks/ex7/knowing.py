"""The agent's knowledge base, and what it asks of it."""

import random
from collections.abc import Callable
from typing import Any

from kb_agent.bridges.grid import FLOOR, Square, beside
from kb_agent.bridges.picture import draw_map
from kb_agent.checks import Exam, check, show
from kb_agent.checks.ex7 import judge, mazes
from kb_agent.checks.ex7.judge import Judge, percept_at
from kb_agent.checks.ex7.watching import SECONDS
from kb_agent.checks.wording import NO_RETURN
from kb_agent.dungeon import Dungeon, World, agent, knowledge, navigation, replanning
from kb_agent.logic import KnowledgeBase
from kb_agent.wumpus import CaveKnowledge
from kb_agent.wumpus.axioms import pit, wumpus

LIBRARY = agent, knowledge, navigation, replanning, CaveKnowledge, judge, mazes
SAID = {True: "is proven", False: "is proven false", None: "is undecided"}

# A dungeon, the squares that are stood on, and the rule that the case is about.
STORIES: list[tuple[str, list[Square], str]] = [
    ("1.>", [], "there are exactly as many Wumpuses as the briefing says"),
    ("1a=.A>\n.#~&#.", [], "hazards lie only on plain floor"),
    ("1..&>", [(1, 1)], "no breeze and no stench is news too"),
    ("1.*>", [(1, 1), (2, 1)], "nothing lies outside the map"),
    ("1#.*>\n.#...", [(3, 2)], "a square that is stood on has no pit"),
    ("1.&.>\n.....", [(2, 2), (2, 1), (2, 2)], "a stench means a Wumpus on or beside the square"),
    ("1&..>", [(2, 1)], "a dead Wumpus can be stood on, and it still smells"),
    ("1&#>", [], "no square has both a pit and a Wumpus"),
    ("1.*#>\n#&#..", [(2, 2)], "the rules work together"),
    ("1..&..\n...#&>\n&.....", [(1, 3), (3, 3), (1, 2)], "there may be several Wumpuses"),
]


@check
def check_knowledge(
    exam: Exam, starting_knowledge: Callable[..., Any], tell_percept: Callable[..., Any]
) -> None:
    """After each percept, the knowledge base entails all that it should, and nothing else."""
    exam.seconds, exam.forbidden = SECONDS, LIBRARY
    cases = [(Dungeon.from_text(text), path, rule) for text, path, rule in STORIES]
    cases += [(*_visits(rng), "") for rng in exam.draws(3, 6)]
    for dungeon, path, rule in cases:
        briefing, truth = World(dungeon).briefing, Judge(dungeon)
        doing = "starting_knowledge(briefing)"
        kb = exam.call(doing, starting_knowledge, briefing)
        if not isinstance(kb, KnowledgeBase):
            exam.fail(
                f"{doing} gave {show(kb)}, expected a KnowledgeBase", NO_RETURN * (kb is None)
            )
        for number, square in enumerate([None, *path]):
            if square:
                truth.visit(square)
                told = kb, dungeon.map, percept_at(dungeon, square)
                exam.call(f"tell_percept at {square}", tell_percept, *told)
            if (rule or number in (0, len(path))) and (wrong := _wrong_belief(kb, truth)):
                where = ", ".join(map(str, path[:number]))
                when = f"after the percepts at {where}" if where else "before any percept"
                hint = f"this case is about the rule that {rule}." * bool(
                    rule and number == len(path)
                )
                exam.fail(f"{when}, {wrong}, in\n{dungeon}", hint, draw_map(dungeon.revealed()))


def _wrong_belief(kb: KnowledgeBase, truth: Judge) -> str:
    if not kb.is_consistent():
        return "your knowledge base contradicts itself"
    for square, verdicts in truth.verdicts().items():
        symbols = {"a pit": pit(square), "a Wumpus": wumpus(square)}
        for (what, symbol), right in zip(symbols.items(), verdicts, strict=True):
            if (got := kb.ask(symbol)) != right:
                return (
                    f"'{what} at {square}' {SAID[got]} for you, but by the rules it {SAID[right]}"
                )
    return ""


def _visits(rng: random.Random) -> tuple[Dungeon, list[Square]]:
    dungeon = Dungeon.random((7, 7), rng.randrange(10**9), pit_rate=0.1, wumpuses=rng.randint(1, 2))
    return dungeon, rng.sample(sorted(dungeon.map.ground - dungeon.pits), rng.randint(4, 14))


@check
def check_doubts(exam: Exam, doubts: Callable[..., Any]) -> None:
    """The doubtful squares are those beside visited ones that are not proven safe."""
    exam.seconds, exam.forbidden = SECONDS, LIBRARY
    for rng in exam.draws(25, 25):
        dungeon, path = _visits(rng)
        terrain, visited = dungeon.map, set(path[: rng.randint(1, 6)])
        floor = [at for at, symbol in terrain.symbols.items() if symbol == FLOOR]
        shot_at = {at for at in floor if rng.random() < 0.3}
        kb, facts = KnowledgeBase(), {}
        for at in terrain.symbols:
            for symbol in pit(at), wumpus(at):
                facts[symbol] = rng.choice([False, False, None, True]) if at in floor else False
                if facts[symbol] is not None:
                    kb.tell(symbol if facts[symbol] else ~symbol)
        near = {each for at in visited for each in beside(at)} & terrain.symbols.keys() - visited
        no_lair = shot_at | {at for at in near if facts[wumpus(at)] is False}
        right = {at for at in near if facts[pit(at)] is not False or at not in no_lair}
        given, told = (set(visited), set(shot_at)), len(kb.sentences)
        got = exam.call("doubts(...)", doubts, kb, terrain, *given)
        if not isinstance(got, set | frozenset):
            exam.fail(f"doubts(...) gave {show(got)}, expected a set", NO_RETURN * (got is None))
        if given != (visited, shot_at) or len(kb.sentences) != told:
            exam.fail("doubts(...) changed what it was given, but it should only ask")
        for at in sorted(got ^ right, key=repr):
            if at in near:
                about = f"a pit {SAID[facts[pit(at)]]} there, a Wumpus {SAID[facts[wumpus(at)]]}"
                why = f"{about}, and it was {'' if at in shot_at else 'not '}shot at"
            elif at in terrain.symbols:
                why = "it is visited" if at in visited else "it is beside no visited square"
            else:
                why = "it is no square of the map"
            exam.fail(f"doubts(...) {'has' if at in got else 'leaves out'} {show(at)}, but {why}")
