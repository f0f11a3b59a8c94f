"""Takes each student's agent out of the notebook, has it played in the sandbox, and ranks them."""

import ast
import gzip
import json
import math
import pickle
import pkgutil
import random
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from kb_agent.files import InputError, read_text
from kb_agent.files.bundled import bundled
from kb_agent.grading.autograde.handed_in import class_work
from kb_agent.grading.autograde.merge import rebuild
from kb_agent.grading.autograde.sandbox import RunnerError, Sandbox, sandbox_for
from kb_agent.grading.course import Course, inside
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.reports.pages import render
from kb_agent.grading.runner.messages import Display, Job, Step
from kb_agent.grading.scores import results
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.secrecy import private_folder, write_private
from kb_agent.grading.storage.seed import insist_on_seed
from kb_agent.grading.tournament.referee import Card, Fixture
from kb_agent.notebook.cells import Master
from kb_agent.notebook.matching.answers import Answers
from kb_agent.notebook.matching.names import functions
from kb_agent.parallel import cores, with_progress
from kb_agent.playback import bundle, page
from kb_agent.playback.sources import as_trace, for_browser
from kb_agent.wumpus import Action, Cave, Percept, explorer_for, play
from kb_agent.wumpus.cave import PIT_RATE
from kb_agent.wumpus.rules import DEATH_COST
from kb_agent.wumpus.tournament import Program
from kb_agent.wumpus.tournament.leaderboard import Mean

_RUN_MAGIC = re.compile(r"(?m)^%run +(?:-i +)?(\S+\.py) *$")
_EXAMPLE = '"kb_agent": {"tournament": {"agent": "MyAgent", "size": [4, 4], "count": 500}}'

Side = Annotated[int, Meta(ge=2, le=100)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a master's metadata says of its tournament."""

    agent: str = "MyAgent"
    caves: str | None = None  # a function from a seed to a cave; otherwise they are random:
    size: tuple[Side, Side] = (4, 4)
    pit_rate: Annotated[float, Meta(ge=0, le=1)] = PIT_RATE
    count: Annotated[int, Meta(ge=2, le=20_000)] = 500
    max_turns: Annotated[int, Meta(ge=1, le=10_000)] = 1000
    seconds: Annotated[float, Meta(gt=0, le=600)] = 5.0  # for one cave


class Placing(NamedTuple):
    """One agent's line on the leaderboard."""

    rank: int
    student: str
    score: Mean
    behind: Mean  # against the leader, cave by cave, which takes out most of the luck
    card: Card
    note: str


@dataclass(frozen=True)
class Leaderboard:
    """A tournament's result, the best agent first. It changes no score."""

    assignment: str
    caves: list[Cave]
    placings: list[Placing]
    cautious: Mean  # the library's cautious explorer in the same caves

    def write(self, file: str | PathLike[str], *, names: bool = True) -> None:
        """Write the page, and the replays in a folder beside it. Without `names`, none has any."""
        file = Path(file)
        folder = private_folder(file.with_name(f"{file.stem}-replays"))
        for stale in folder.glob("[0-9]*-*st.html"):
            stale.unlink()
        traces = {}
        for number, each in enumerate(
            with_progress(self.placings, len(self.placings), "Replays"), 1
        ):
            for label, (at, actions) in each.card.replays.items():
                agent = _Recorded(each.student if names else f"Agent {number}", iter(actions))
                run = play(self.caves[at], agent, beliefs=False, max_turns=len(actions))
                write_private(folder / f"{number}-{label}.html", page(run))
                traces[f"{number}-{label}"] = for_browser(as_trace(run))
        # The page holds them too, since JupyterLab refuses to follow its links to other files.
        replays = json.dumps({"script": bundle.script("page", ["wumpus"]), "traces": traces})
        packed = b64encode(gzip.compress(replays.encode(), mtime=0)).decode()
        played = [p.score for p in self.placings if p.card.replays] + [self.cautious]
        low, high = min(m.interval[0] for m in played), max(m.interval[1] for m in played)

        def across(score: float) -> float:
            return 100 * min(1.0, max(0.0, (score - low) / (high - low or 1)))

        title = f"{self.assignment}: the tournament"
        facts = {"board": self, "names": names, "folder": folder.name, "across": across}
        write_private(file, render("tournament.html", title=title, packed=packed, **facts))


@dataclass
class _Recorded:
    name: str
    actions: Iterator[Action]

    def act(self, percept: Percept) -> Action:
        return next(self.actions)


def hold_tournament(
    course: Course,
    assignment: str,
    *,
    count: int | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    warn: Callable[[str], None] = lambda message: None,
) -> Leaderboard:
    """Play every student's agent in the same caves, which are drawn from the course's seed."""
    with course.lock():
        task = Assignment.load(course, assignment)
        insist_on_seed(course.root)
        master, settings = _settings(course, task)
        caves = _caves(course, task, settings, count or settings.count)
        counted = {each.submitter for each in results(course, task.name)}
        entries = {}
        for student, choice, helpers in class_work(course, task, warn):
            if master.name not in choice.answers:
                warn(f"{student} is left out: {master.file} was not handed in")
            elif student in counted:
                entries[student] = choice.answers[master.name], helpers | task.public_files
    if not entries:
        raise InputError(f"nobody has handed in {master.file}", course.root)
    if not task.seed:
        warn("the course has no seed.txt, so anyone can work out the caves")
    box = sandbox_for(course, "", sandbox, warn)

    def card(student: str) -> tuple[str, Card]:
        answers, files = entries[student]
        program = _program(answers, settings.agent)
        return student, _play(
            box, Fixture(program, caves, settings.max_turns, settings.seconds), files
        )

    with closing(box.each(card, list(entries), jobs or cores())) as played:
        cards = dict(with_progress(played, len(entries), "Playing"))
    order = sorted(cards, key=lambda student: (-sum(cards[student].scores), student))
    totals, placings = [sum(cards[student].scores) for student in order], []
    for student in order:
        scores = cards[student].scores
        gaps = [own - best for own, best in zip(scores, cards[order[0]].scores, strict=True)]
        is_borrowed = _uses_the_explorer(entries[student][0])
        note = "calls the library's explorer" if is_borrowed else ""
        placings.append(
            Placing(
                totals.index(sum(scores)) + 1,
                student,
                _mean(scores),
                _mean(gaps),
                cards[student],
                note,
            )
        )
    cautious = [play(c, explorer_for(c, "cautious", True), record=False).score for c in caves]
    return Leaderboard(task.name, caves, placings, _mean(cautious))


def _settings(course: Course, task: Assignment) -> tuple[Master, Settings]:
    """Those in a master's metadata. A master from release 0.1.0 has none, and takes ours."""
    found = [(master, master.metadata) for master in task.masters]
    for master in task.masters:
        if (file := bundled("course") / "source" / task.name / master.file).is_file():
            found.append((master, json.loads(read_text(file))["metadata"]))
    for master, metadata in found:
        if isinstance(ours := metadata.get("kb_agent"), dict) and "tournament" in ours:
            try:
                return master, msgspec.convert(json.loads(json.dumps(ours["tournament"])), Settings)
            except msgspec.ValidationError as error:
                file = course.folder("source", task.name) / master.file
                raise InputError(f"the tournament's settings are wrong: {error}", file) from None
    cause = f"{task.name} has no tournament; to a master's notebook metadata, add {_EXAMPLE}"
    raise InputError(cause, course.folder("source", task.name))


def _caves(course: Course, task: Assignment, settings: Settings, count: int) -> list[Cave]:
    """Named by their numbers, since a seed in a replay's title would give a cave away."""
    chance, folder = random.Random(f"{task.seed}/tournament"), course.folder("source", task.name)
    try:
        with inside(folder):
            random_cave = partial(Cave.random, settings.size, pit_rate=settings.pit_rate)
            make = pkgutil.resolve_name(settings.caves) if settings.caves else random_cave
            caves = [make(chance.getrandbits(48)) for _ in range(count)]
        return [replace(cave, name=f"cave {number}") for number, cave in enumerate(caves, 1)]
    except Exception as error:  # it may be the instructor's own code
        raise InputError(f"the tournament's caves cannot be made: {error!r}", folder) from None


def _uses_the_explorer(answers: Answers) -> bool:
    """Whether an answer calls or subclasses it. To name it in a comment or a string is no use."""
    used: list[ast.expr] = []
    for cell in (cell for slot, cell in answers.written.items() if slot.given.kind == "code"):
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(re.sub(r"(?m)^[%!].*", "", cell.source))):
                used += [node.func] if isinstance(node, ast.Call) else getattr(node, "bases", [])
    called = {getattr(each, "id", None) or getattr(each, "attr", None) for each in used}
    own = {name for cell in answers.written.values() for name in functions(cell.source)}
    return bool(called & ({"Explorer", "explorer_for"} - own))


def _program(answers: Answers, agent: str) -> Program:
    """The notebook as it is graded, with every cell that the student added and no test."""
    steps = [step for step in rebuild(answers).all_steps() if not step.is_test]
    cells = tuple(_RUN_MAGIC.sub(r"exec(open('\1').read())", step.source) for step in steps)
    return Program(answers.master.file, "", cells, agent)


def _play(box: Sandbox, fixture: Fixture, files: Files) -> Card:
    source = (
        "from kb_agent.grading.tournament.referee import referee\n"
        f"display({{'text/plain': referee({pickle.dumps(fixture)!r})}}, raw=True)"
    )
    job = Job(
        {"tournament": [Step("referee", source)]},
        files,
        2 * fixture.allowance + 4 * fixture.seconds + 300,
    )
    try:
        (ran,) = box.run(job).notebooks["tournament"]
        if ran.failure is None and isinstance(shown := ran.outputs[-1], Display):
            return msgspec.json.decode(shown.data["text/plain"], type=Card)
        fault = ran.failure.evalue if ran.failure else "its results were too long"
    except RunnerError as error:
        fault = f"the process that ran it failed: {error}"
    return Card([-DEATH_COST] * len(fixture.caves), forfeits=len(fixture.caves), fault=fault)


def _mean(scores: list[int]) -> Mean:
    return Mean(fmean(scores), stdev(scores) / math.sqrt(len(scores)))
