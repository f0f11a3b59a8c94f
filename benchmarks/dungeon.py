"""The dungeon's published figures.

    python benchmarks/dungeon.py safety [--count 10000]  # against the oracle
    python benchmarks/dungeon.py parts [--count 500]  # against agents that each lack a part
    python benchmarks/dungeon.py scale  # CPU time and memory

The agent was tuned on seeds below 1,000,000, so these start there.
"""

import argparse
import resource
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from kb_agent.behavior import Selector, Sequence, Status, Task
from kb_agent.dungeon import Action, Adventurer, Dungeon, play

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.dungeon.oracle import can_escape

SIZES = (9, 9), (12, 8), (12, 12), (16, 12)


def dungeons(first, count):
    """Four sizes, two to four Wumpuses, and pits on 1% to 5% of the floor."""
    for seed in range(first, first + count):
        options = {"wumpuses": 2 + seed % 3, "pit_rate": (1 + seed % 5) / 100}
        yield seed, Dungeon.random(SIZES[seed % 4], seed, **options)


class Thorough(Adventurer):
    """First explores every safe square but the exit, nearest first, and then plans."""

    exploring = True

    def make_tree(self):
        tell, think, *rest = super().make_tree().children
        explore = Task("Explore", self.explore)
        return Sequence("Escape", tell, think, Selector("Act", explore, Sequence("Leave", *rest)))

    def explore(self):
        now, scout = self.percept, self.scout

        def is_new(square):
            unseen = square not in self.knowledge.visited and self.knowledge.is_safe(square)
            return square != self.knowledge.map.exit and (unseen or scout.key_at(square, now))

        if self.exploring and scout.key_at(now.square, now):
            return self._do(Action("pick up"), "Exploring", None)
        if self.exploring and (step := scout.next_action(now, is_new)):
            return self._do(step, "Exploring", None)
        self.exploring = False
        return Status.FAILURE


class Reckless(Adventurer):
    """Has no knowledge base: it takes every square to be safe."""

    def __init__(self, briefing):
        super().__init__(briefing)
        self.knowledge.rules_out = lambda symbol: True


class OnePlan(Adventurer):
    """Never plans again. It waits for bridges, and if a link breaks it explores to the exit."""

    def make_tree(self):
        self.replanner.weigh_a_detour = lambda: None
        return super().make_tree()

    def make_plan(self):
        return Status.FAILURE if self.follower.dropped else super().make_plan()


def safety(first, count):
    seen = Counter()
    for seed, dungeon in dungeons(first, count):
        run, possible = play(dungeon, seed=seed, record=False), can_escape(dungeon.to_text())
        seen.update([run.outcome.value, (run.escaped, possible)])
        seen["unexplained"] += run.escaped and not possible and not run.shots
        if run.escaped:
            seen.update(
                turns=run.turns, bound=run.optimal_turns, beaten=run.turns < run.optimal_turns
            )
        elif possible or run.outcome != "no safe way":
            print(f"seed {seed}: {run.verdict}")
    print(f"{count:,} dungeons: {seen['escaped']:,} escaped, {seen['no safe way']:,} no safe way")
    print(f"deaths: {seen['fell'] + seen['eaten']}; limits: {seen['limit']}")
    print(
        f"the oracle escapes {seen[True, True] + seen[False, True]:,}; we miss {seen[False, True]}"
    )
    print(f"won beyond the oracle: {seen[True, False]:,} ({seen['unexplained']} with no shot)")
    print(
        f"turns / clairvoyant: {seen['turns'] / seen['bound']:.3f}; beaten {seen['beaten']} times"
    )


def parts(first, count):
    for rate in "medium", "still":
        rows = []
        for seed, dungeon in dungeons(first, count):
            options = {"seed": seed, "rate": rate, "record": False}
            row = {kind: play(dungeon, kind, **options) for kind in (Adventurer, OnePlan)}
            row[Thorough] = play(dungeon, Thorough, price=0, **options)  # to its advantage
            if rate == "medium":
                row[Reckless] = play(dungeon, Reckless, **options)
            rows.append(row)
        print(f"{count:,} dungeons, {rate} bridges")
        for kind in rows[0]:
            outcomes = Counter(row[kind].outcome.value for row in rows)
            both = [row for row in rows if row[kind].escaped and row[Adventurer].escaped]
            ours, theirs = (sum(row[each].turns for row in both) for each in (Adventurer, kind))
            print(f"  {kind.__name__}: {dict(outcomes)}; where both escape, {ours / theirs:.3f}")
            every = sum(r[Adventurer].turns for r in rows) / sum(r[kind].turns for r in rows)
            print(f"    of its turns, and {every:.3f} over all the dungeons")
        escapes = [row for row in rows if row[Adventurer].escaped]
        broken = [row for row in escapes if row[OnePlan].failed_plans and row[OnePlan].escaped]
        ours, theirs = (sum(row[each].turns for row in broken) for each in (Adventurer, OnePlan))
        failed = sum(row[OnePlan].failed_plans for row in escapes)
        print(f"  the first plan fails in {failed} of our {len(escapes)} escapes,")
        print(f"    and there OnePlan takes {theirs / ours:.2f} times our turns")
        bound = sum(row[Adventurer].optimal_turns for row in escapes)
        print(f"  turns / clairvoyant: {sum(r[Adventurer].turns for r in escapes) / bound:.3f}")


def scale(first, _):
    for side, wumpuses, count in (20, 4, 41), (60, 12, 9):
        seconds, escapes = [], 0
        for seed in range(first, first + count):
            dungeon, began = (
                Dungeon.random((side, side), seed, wumpuses=wumpuses),
                time.process_time(),
            )
            escapes += play(dungeon, seed=seed, record=False).escaped
            seconds.append(time.process_time() - began)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(
            f"{count} of {side}x{side} with {wumpuses} Wumpuses ({escapes} escaped): median"
            f" {statistics.median(seconds):.2f} CPU s, most {max(seconds):.2f}; {peak:.0f} MB"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("figure", choices=["safety", "parts", "scale"])
    parser.add_argument("--count", type=int)
    parser.add_argument("--first-seed", type=int, default=1_000_000)
    given = parser.parse_args()
    count = given.count or {"safety": 10_000, "parts": 500, "scale": 0}[given.figure]
    globals()[given.figure](given.first_seed, count)


if __name__ == "__main__":
    main()
