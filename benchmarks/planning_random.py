"""The searches against brute force, on many more random problems than the tests have time for.

python benchmarks/planning_random.py [--count 2000]

Each seed gives one problem in plain ADL, and one with action costs and derived predicates too.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from kb_agent.planning import parse_pddl, plan

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.planning.worlds import RichWorld, World

OPTIONS = {search: {"search": search} for search in ("auto", "forward", "tuned", "textbook")}
OPTIONS["optimal"] = {"optimal": True}


def answer(world, problem, search, best):
    """A search's answer. A plan counts as valid only if it works in three random orders."""
    nodes = 500 if best is None or problem.domain.recursive else 50_000
    is_lifted = search == "textbook" or (search == "tuned" and problem.domain.chained)
    result = plan(problem, node_limit=nodes if is_lifted else 50_000, **OPTIONS[search])
    if not result.solved:
        return result.status
    orders = (result.plan.linearization(random.Random(seed)) for seed in range(3))
    if not all(map(world.accepts, orders)):
        return "INVALID PLAN"
    return "NOT CHEAPEST" if result.optimal and result.cost != best else "valid plan"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=2000)
    counts = Counter()
    for seed in range(parser.parse_args().count):
        plain, rich = World(seed), RichWorld(seed)
        for kind, world, best in ("adl", plain, plain.shortest()), ("rich", rich, rich.cheapest()):
            if best != "unknown":
                problem, truth = (
                    parse_pddl(*world.pddl()),
                    "unsolvable" if best is None else "solvable",
                )
                for search in OPTIONS:
                    counts[kind, search, truth, answer(world, problem, search, best)] += 1
    for (kind, search, truth, said), count in sorted(counts.items()):
        print(f"{kind:5} {search:9} {truth:11} {said:13} {count:6}")


if __name__ == "__main__":
    main()
