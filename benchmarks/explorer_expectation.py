"""The explorer's expected score on 4x4 caves, size told: python benchmarks/explorer_expectation.py

Nothing is sampled. All 491,520 ways to place the pits and the Wumpus are played, together for as
long as they give the same percepts, and every place of the gold is averaged over. The way home
with the gold is counted as first planned: a shortcut found on the way would add a little.
"""

from collections import defaultdict

from kb_agent.wumpus import Action, Cave, Explorer, Game
from kb_agent.wumpus.grid import ahead, beside, squares
from kb_agent.wumpus.policies import POLICIES
from kb_agent.wumpus.rules import GOLD_REWARD, Shot

SIZE, RATE = (4, 4), 0.2
PLACES = [square for square in squares(SIZE) if square != (1, 1)]
BIT = {square: 1 << n for n, square in enumerate(PLACES)}
CHANCE = [RATE**n * (1 - RATE) ** (len(PLACES) - n) / len(PLACES) for n in range(len(PLACES) + 1)]


def mask(some):
    return sum(BIT.get(square, 0) for square in some)


def chance(layouts):
    return sum(CHANCE[pits.bit_count()] for pits, _ in layouts)


def new_game(layout):
    pits, lair = ([square for square in PLACES if BIT[square] & bits] for bits in layout)
    return Game(Cave(*SIZE, pits=pits, wumpuses=lair, gold=None))


def split(layouts, game, action):
    """The layouts, grouped by what an action would reveal. Their order is kept."""
    groups = defaultdict(list)
    if action is Action.SHOOT:
        line = mask(Shot(game.square, game.facing, hit=False).path(game.cave.__contains__))
        for layout in layouts:
            groups[bool(layout[1] & line)].append(layout)
    else:
        square = ahead(game.square, game.facing) if action else game.square
        here, near, alive = mask([square]), mask(beside(square)), bool(game.alive)
        for layout in layouts:
            pits, lair = layout
            dies = pits & here or (alive and lair & here)
            groups[None if dies else (bool(pits & near), bool(lair & (near | here)))].append(layout)
    return list(groups.values())


def play_together(layouts, known, policy, pending):
    """What the first layout's game adds to the expectation, past its first `known` actions.

    Layouts that part from it go on `pending`. The gold is absent, so that the game goes on; each
    new square adds the games in which the gold would have been there.
    """
    game, agent = new_game(layouts[0]), Explorer(SIZE, policy)
    total, turn, entered, news = 0.0, 0, {game.square}, False
    while not game.outcome:
        action = agent.act(game.percept)
        if news and turn >= known:
            to_go = 1 + len(agent.policy.go_home().actions)
            total += chance(layouts) / len(PLACES) * (game.score - to_go + GOLD_REWARD)
        faced = ahead(game.square, game.facing)
        news = action is Action.FORWARD and faced in game.cave and faced not in entered
        turn += 1
        if turn > known and (news or action is Action.SHOOT):
            layouts, *others = split(layouts, game, action)
            pending += [(other, turn) for other in others]
        game.step(action)
        if not game.outcome:
            entered.add(game.square)
    return total + chance(layouts) * (1 - (len(entered) - 1) / len(PLACES)) * game.score


def expectation(policy):
    layouts = [(pits, lair) for pits in range(1 << len(PLACES)) for lair in BIT.values()]
    pending = [(group, 0) for group in split(layouts, new_game(layouts[0]), None)]
    total = 0.0
    while pending:
        total += play_together(*pending.pop(), policy, pending)
    return total


if __name__ == "__main__":
    for policy in POLICIES:
        print(f"{policy}: {expectation(policy):.2f}", flush=True)
