import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from kb_agent.files import InputError
from kb_agent.problems import KINDS, LEVELS, load_kinds, problem, read_questions, restore
from tests.problems.solvers import SOLVERS
from tools.masters import ROOT

STORED = json.loads(Path(__file__).with_name("stored-0.2.0.json").read_bytes())
EVERYTHING = """
from kb_agent.problems import KINDS, LEVELS, problem
for p in (problem(kind, level, "a seed") for kind in KINDS for level in LEVELS):
    slips = [(p.mark(slip.answer).message, p.hint(slip.answer)) for slip in p.slips()]
    print(ascii([p.data, p.text, p.solution, p.working, slips, p.closed_form()]))
"""


def test_every_kind_has_an_independent_solver():
    assert list(KINDS) == list(SOLVERS)


def test_nothing_depends_on_the_hash_seed():
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", EVERYTHING], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


def test_problems_take_no_chance_but_from_the_one_function_that_python_keeps_the_same(monkeypatch):
    for name in ("getrandbits", "choice", "choices", "randrange", "sample", "shuffle"):
        monkeypatch.setattr(random.Random, name, None)
    assert all(problem(kind, 2, 7) == problem(kind, 2, "7") for kind in KINDS)


@pytest.mark.parametrize("stored", STORED, ids=lambda each: f"{each['kind']}:{each['level']}")
def test_a_stored_problem_opens_whole_and_its_answers_keep_their_scores(stored):
    p = restore(stored["kind"], stored["level"], stored["data"])
    assert p.data == stored["data"]
    assert {answer: round(p.mark(answer).score, 4) for answer in stored["scores"]} == stored[
        "scores"
    ]


@pytest.mark.parametrize("kind", SOLVERS)
def test_the_text_is_markdown_that_paper_can_print_and_the_pictures_are_svg(kind):
    for level in LEVELS:
        p = problem(kind, level, 1)
        for text in (p.text, p.working):
            bare = re.sub("`.*?`", "", text)
            assert not re.search(r"[<>$\\#~`_]", bare), bare
            for block in (block for block in bare.split("\n\n") if "|" in block):
                assert len({row.count("|") for row in block.splitlines()}) == 1 < block.count("\n")
        for picture in filter(None, (p.picture, p.working_picture)):
            assert ElementTree.fromstring(picture.svg).get("aria-label")
        assert ("data:image/svg+xml" in p._repr_markdown_()) == bool(p.picture)


@pytest.mark.parametrize("kind", SOLVERS)
def test_no_text_at_all_makes_marking_raise(kind):
    rng, p = random.Random(kind), problem(kind, 2, 0)
    words = re.findall(r"\w+|\W", p.solution + p.rules + "0 99 ⇔ xor true false ² ٣ \0 \ud800 İ ſ")
    answers = [None, 0.5, "", " \n", "YOUR ANSWER HERE", "(" * 400, "~" * 400, "1 " * 200]
    answers += ["9" * 400, "x" * 10**6, (p.solution + "\n") * 40, p.text, p.working]
    answers += [
        f"{'~' * depth}({p.solution.splitlines()[0].split(': ')[-1]})" for depth in range(190, 201)
    ]
    for _ in range(150):
        parts = re.findall(r"\w+|\W", p.solution)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(parts) + 1)
            parts[place : place + rng.randint(0, 2)] = rng.choices(words, k=rng.randint(0, 2))
        answers.append("".join(parts))
    for answer in answers:
        mark = p.mark(answer)
        assert 0 <= mark.score <= 1 and mark.message.encode() and p.hint(answer)
        assert mark.readable == (p.unreadable(answer) is None)


def test_a_list_of_questions_is_read_as_people_type_it():
    assert read_questions(" Safe_Squares : 1; odds, odds:3,") == [
        ("safe-squares", 1),
        ("odds", 2),
        ("odds", 3),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" , ", "there are no questions"),
        ("odds:1,resolutoin:2", "question 2, 'resolutoin:2'.*did you mean resolution"),
        ("zzz", "the kinds are traversal, tick"),
        ("odds:4", "levels of odds are 1, 2, 3"),
        ("odds:", "levels of odds"),
        ("odds," * 51, "limit of 50"),
    ],
)
def test_a_bad_list_of_questions_gets_its_place_and_a_hint(text, cause):
    with pytest.raises(InputError, match=cause):
        read_questions(text)


def test_data_of_another_kind_is_refused():
    with pytest.raises(InputError, match="not the data of a dpll problem"):
        restore("dpll", 1, problem("odds", 1, 0).data)


@pytest.fixture
def own_kind(tmp_path):
    """Loads the manual's kinds.py, with any change."""
    [source] = re.findall(r"(?s)```py\n(.*?)```", (ROOT / "docs/problems.md").read_text("utf-8"))

    def load(old="", new=""):
        (tmp_path / "kinds.py").write_text(source.replace(old, new), encoding="utf-8")
        load_kinds(tmp_path)

    yield load
    KINDS.pop("counting", None)


def test_the_manuals_own_kind_works_as_ours_do(own_kind):
    own_kind()
    own_kind()  # as when one process runs two commands
    for question in read_questions("counting:1,counting:2,counting:3"):
        p = problem(*question, seed=1)
        assert restore(p.kind, p.level, p.data).mark(p.solution).score == 1
        assert p.mark("99").score == 0 and "whole number" in p.unreadable("many")
        assert p.solution not in p.hint() and p.closed_form() is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def working", "def workings", "kinds.py:7: .*still needs: working"),
        ('"counting"', '"dpll"', "kind called dpll already"),
        ("class Counting(Problem):", "class Counting(Problem)", "kinds.py:9: SyntaxError"),
        ("@dataclass(frozen=True, repr=False)\n", "", "dataclass"),
    ],
)
def test_a_mistake_in_an_instructors_kind_gets_its_line(own_kind, old, new, cause):
    with pytest.raises(InputError, match=cause):
        own_kind(old, new)
