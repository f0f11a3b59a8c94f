"""Trials of what people type and save: sentences, caves, traces, PDDL and maps."""

import json
from pathlib import Path

from benchmarks.limits.trials import trial
from kb_agent import bridges, planning
from kb_agent.bridges import map_format
from kb_agent.bridges.experiment import study
from kb_agent.files import TEXT_SIZE
from kb_agent.logic import (
    KnowledgeBase,
    Symbol,
    at_most,
    cardinality,
    dimacs,
    model_checking,
    parser,
    sentences,
)
from kb_agent.planning.pddl import definitions, scope, syntax
from kb_agent.playback import CaveEditor, editor, page
from kb_agent.quagents import export_map, load_map
from kb_agent.quagents.maps import export, loading
from kb_agent.quagents.maps import text as quake
from kb_agent.trace import Trace, record
from kb_agent.wumpus import Cave, cave, play
from kb_agent.wumpus.formats import lines
from kb_agent.wumpus.temporal import AGENTS, lost
from kb_agent.wumpus.temporal import knowledge as temporal
from kb_agent.wumpus.tournament import programs

GRID = ". . G\nA . .\n"


def saved(text, size=0):
    """A file of `text`, with a line of spaces that brings it up to `size` bytes."""
    Path("input").write_bytes(text.encode().ljust(size))
    return "input"


@trial(TEXT_SIZE, usual=20_000)
def a_padded_cave(size):
    assert play(Cave.load(saved(GRID, size))).outcome == "gold"


@trial(record.TRACE_SIZE, usual=100_000)
def a_padded_trace(size):
    page(Trace.load(saved(play(Cave.load("aima")).trace.to_json(), size)))


@trial(parser.LENGTH, usual=200)
def a_long_conjunction(size):
    text = "&".join(f"(P{n:06}|Q)" for n in range(size // 12))
    assert KnowledgeBase(text.ljust(size), "~Q").entails("P000000")


@trial(sentences.NESTING, usual=5)
def nested_implications(size):
    kb = KnowledgeBase("".join(f"P{n} => " for n in range(size)) + "Q")
    assert not kb.entails("Q")


@trial(cardinality.COUNT_SIZE, usual=1000, margin=100)
def at_most_99_of_many(size):
    kb = KnowledgeBase(at_most(99, [Symbol(f"P{n}") for n in range(size // 100)]))
    kb.tell(" & ".join(f"P{n}" for n in range(99)))
    assert kb.entails("~P99")


@trial(model_checking.TABLE, usual=1)
def a_table_of_a_disjunction(size):
    str(KnowledgeBase(" | ".join(f"P{n}" for n in range(size))).truth_table())


@trial(dimacs.VARIABLES, usual=250)
def a_chain_in_dimacs(size):
    links = "".join(f"-{n} {n + 1} 0\n" for n in range(max(1, size - 100_000), size))
    kb = KnowledgeBase.from_dimacs(saved(f"p cnf {size} {links.count(' 0')}\n{links}"))
    assert kb.entails(f"X{size - 99} => X{size}")


@trial(cave.SIDE, usual=7)
def a_square_cave(size):
    pits = "".join(f"pit {x} {y}\n" for x in range(3, size, 3) for y in range(3, size, 3))
    page(play(Cave.load(saved(f"size {size}\nwumpus 5 5\ngold 2 2\n{pits}")), max_turns=500))


@trial(lines.LENGTH, usual=20)
def a_cave_of_many_pits(size):
    pits = [f"pit {2 + n % 900} {2 + n // 900}" for n in range(size - 3)]
    Cave.load(saved("\n".join(["size 1000", "wumpus 1 3", "gold 2 1", *pits])))


@trial(cave.WUMPUSES, usual=1)
def many_wumpuses(size):
    crowded = Cave.random((100, 100), 1, pit_rate=0.01, wumpuses=size)
    play(crowded, record=False, max_turns=2000)
    play(crowded, max_turns=200)  # a trace has the odds at every step, which costs far more


@trial(cave.ARROWS, usual=1)
def many_arrows(size):
    play(Cave.random((10, 10), 1, pit_rate=0.01, wumpuses=5, arrows=size))


@trial(temporal.AREA, usual=16)
def a_cave_for_the_hybrid_agent(size):
    world = Cave.random((-(-size // 32), 32), 1, pit_rate=0.02)
    run = play(world, AGENTS["hybrid"](world), max_turns=200)
    assert run.outcome not in ("fell", "eaten")


@trial(lost.MAP, usual=16)
def a_map_to_be_lost_in(size):
    world = Cave.random((-(-size // 16), 16), 1, pit_rate=0.05)
    play(world, AGENTS["lost"](world), max_turns=200)


@trial(programs.FILE_SIZE, usual=100_000)
def a_padded_notebook_of_an_agent(size):
    cell = {"cell_type": "code", "source": "class MyAgent: pass"}
    programs.Program.read(saved(json.dumps({"cells": [cell]}), size))


@trial(editor.EDITED_SIDE, usual=4)
def a_cave_to_edit(size):
    CaveEditor(Cave.random((size, size), 1))


def solve(types="", parameters="", condition="(and)", facts="", size=0):
    domain = f"""(define (domain d) (:requirements :adl) (:types {types} thing)
        (:predicates (done) (ready) (next ?a ?b))
        (:action go :parameters ({parameters}) :precondition {condition} :effect (done)))"""
    objects = " ".join(f"o{n}" for n in range(500 if facts else 1))
    problem = f"(define (problem p) (:domain d) (:objects {objects}) (:init (ready) {facts})"
    Path("domain").write_text(domain)
    result = planning.plan(planning.read_pddl("domain", saved(f"{problem} (:goal (done)))", size)))
    assert result.plan, result


@trial(syntax.PDDL_SIZE, usual=10_000)
def many_facts(size):
    solve(facts="".join(f"(next o{n % 500} o{n // 500})" for n in range(size // 18)), size=size)


@trial(syntax.NESTING, usual=7)
def a_deep_condition(size):
    depth = size - 3
    solve(
        condition="".join(("(and ", "(or ")[n % 2] for n in range(depth)) + "(ready)" + ")" * depth
    )


@trial(definitions.TYPES, usual=10)
def a_chain_of_types(size):
    solve(types=" ".join(f"t{n} - t{n + 1}" for n in range(size - 3)))


@trial(scope.VARIABLES, usual=5)
def many_parameters(size):
    solve(parameters=" ".join(f"?v{n}" for n in range(size)))


def escape(rows, size=0):
    world = bridges.Map.load(saved("\n".join(rows) + "\n", size))
    assert bridges.play(bridges.Scenario(world, 1 / 30), "adaptive").outcome == "escaped"


@trial(map_format.MAP_SIZE, usual=1000)
def a_padded_map(size):
    escape(["1.=.>"], size)


@trial(map_format.SIDE, usual=29)
def a_wide_river(size):
    bank, river = ["." * size] * (size // 2 - 1), "~=~".ljust(size, "~")
    escape(["1".ljust(size, "."), *bank, river, *bank[1:], ">".rjust(size, ".")])


@trial(map_format.PLACES, usual=20, margin=2)
def many_bridges(size):
    rows = ["1".ljust(100, ".")]
    for left in range(size // 2, 0, -25):
        rows += [("=~~" * min(left, 25)).ljust(100, "~"), "." * 100, "." * 100]
    escape([*rows, ">".ljust(100, ".")])


@trial(study.RUNS, usual=2160, at_bound=False)
def a_study(size):
    short = [bridges.Scenario(bridges.Map.from_text("1.=.>", name="short"), 1 / 10)]
    assert len(bridges.study(short, ["replan"], range(size), prices=[], jobs=1).runs) == size


@trial(export.MAP_ROOMS, usual=16)
def a_long_quake_map(size):
    height = next(n for n in (100, 73, 10) if size % n == 0)
    drawn = Cave.random((size // height, height), 1)
    assert load_map(saved(export_map(drawn))).cave.pits == drawn.pits


def small_map():
    return export_map(Cave.from_text(GRID))


@trial(loading.MAP_SIZE, usual=30_000)
def a_padded_quake_map(size):
    load_map(saved(small_map(), size))


@trial(quake.LINES, usual=600)
def a_quake_map_of_comments(size):
    load_map(saved(small_map() + "// a note\n" * (size - small_map().count("\n"))))


@trial(quake.BLOCKS, usual=100)
def many_lights(size):
    light = '{\n"classname" "light"\n"origin" "128 128 100"\n}\n'
    load_map(saved(small_map() + light * (size - small_map().count("{"))))


@trial(quake.FACES, usual=6)
def a_brush_of_many_faces(size):
    face = next(line for line in small_map().splitlines(keepends=True) if line.startswith("("))
    load_map(saved(small_map().replace(face, face * (size - 5), 1)))
