import bz2
import gzip
import lzma
import random

import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase
from tests.logic.truth_tables import random_sentence

CLEAN = "p cnf 3 2\n1 -2 0\n2 3 0\n"


def load(tmp_path, content, name="problem.cnf"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return KnowledgeBase.from_dimacs(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "c made by a generator\nc\np cnf 3  2 \n 1 -2 0\n2 3 0\n%\n0\n\n",
        "p cnf 3 2\n1 -2 0\n2 3 0\n0\n",
        "p cnf 3 2\n1\n-2\n0 2\t3",
        "1 -2 0 2 +3 0",
        "c-----\np cnf 3 2\n1 -2 0 c the first\ncomment\n2 3 0\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert str(load(tmp_path, content).sentences) == "[X1 | ~X2, X2 | X3]"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_packed_file_is_read(tmp_path, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert load(tmp_path, packed, f"a.cnf.{suffix}").count_models() == 4
    with pytest.raises(InputError, match="cannot be unpacked"):
        load(tmp_path, packed[:-9], f"a.cnf.{suffix}")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("c\np cnf 3 3\n1 -2 0\n2 3 0\n", 2, "cut short"),
        ("p wcnf 3 2 10\n10 1 0\n", 1, "only plain CNF"),
        ("p cnf 3 2\n1 0\nx 1 2 0\n", 3, "not 'x'"),
        ("p cnf 3 2\n1 2.5 0\n", 2, "whole number"),
        (CLEAN + CLEAN, 4, "once"),
        ("1 99999999999 0", 1, "limit of 1,000,000"),
        ("", None, "no header"),
    ],
)
def test_a_fault_gets_its_file_line_and_cause(tmp_path, content, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        load(tmp_path, content)
    assert (raised.value.line, raised.value.file) == (line, str(tmp_path / "problem.cnf"))


def test_what_the_header_counts(tmp_path):
    assert load(tmp_path, "p cnf 4 1\n2 0\n").count_models() == 8
    assert not load(tmp_path, "p cnf 1 2\n1 0\n0\n").is_consistent()
    with pytest.warns(UserWarning, match="all are read"):
        assert load(tmp_path, "p cnf 1 1\n1 0\n-2 0\n").model() == {"X1": True, "X2": False}


def test_another_solver_finds_the_same_models_in_what_we_write(tmp_path):
    path = tmp_path / "out.cnf"
    for seed in range(60):
        rng = random.Random(seed)
        kb = KnowledgeBase(random_sentence(rng)[0], random_sentence(rng)[0])
        if kb.is_consistent():
            kb.ask("Other & (S | E)")  # a question leaves nothing in the file
        kb.to_dimacs(path)
        assert KnowledgeBase.from_dimacs(path).count_models() == kb.count_models()
        formula = CNF(from_file=str(path))
        numbers = {line.split()[2]: int(line.split()[1]) for line in formula.comments}
        with Glucose4(bootstrap_with=[*formula.clauses, *([n, -n] for n in numbers.values())]) as s:
            theirs = {tuple(n in model for n in numbers.values()) for model in s.enum_models()}
        assert theirs == {tuple(model.values()) for model in kb.each_model(numbers)}


def test_x7_is_written_as_variable_7(tmp_path):
    KnowledgeBase("X7 | ~Rain", "~X2").to_dimacs(tmp_path / "out.cnf")
    lines = (tmp_path / "out.cnf").read_text().splitlines()
    assert (lines[0], lines[2], lines[-2:]) == ("c 8 Rain", "p cnf 8 7", ["7 -8 0", "-2 0"])


@pytest.mark.parametrize(
    ("told", "symbols"),
    [("X7 | A", ["X7", "X8"]), ("X2 | X9 | ~X5", ["X2", "X5", "X9"]), ("X3 | true", ["X3"])],
)
def test_gaps_in_the_numbers_add_no_symbols_and_no_models_here_or_in_another_solver(
    tmp_path, told, symbols
):
    kb, path = KnowledgeBase(told), tmp_path / "out.cnf"
    kb.to_dimacs(path)
    back = KnowledgeBase.from_dimacs(path)
    assert (back.symbols, back.count_models()) == (symbols, kb.count_models())
    top = int(symbols[-1][1:])
    with Glucose4(bootstrap_with=[*CNF(from_file=str(path)).clauses, [top, -top]]) as solver:
        assert len(list(solver.enum_models())) == kb.count_models()


def test_a_file_that_was_edited_to_use_a_gap_is_read_whole(tmp_path):
    KnowledgeBase("X2").to_dimacs(path := tmp_path / "out.cnf")
    assert not load(tmp_path, path.read_text().replace("\n2 0", "\n1 0")).is_consistent()
