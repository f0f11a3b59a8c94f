"""What every lesson must have, and what the students' copies must not."""

import json
import re
import shutil
from collections import Counter

import pytest

from kb_agent.files.bundled import read_support
from kb_agent.grading import init_course
from kb_agent.problems import KINDS
from tests.course.lessons import LESSONS, cells_of, grade, lost, run_examples
from tools.masters import ASSIGNMENTS, HIDDEN, MASTERS, NOTEBOOKS, ROOT, SOLUTION, SOURCE
from tools.publish import handed_out

each_master = pytest.mark.parametrize("master", MASTERS, ids=lambda m: f"{m.parent.name}/{m.stem}")
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def copy_of(master):
    return NOTEBOOKS / master.relative_to(SOURCE)


def test_every_assignment_is_handed_out_and_no_other():
    assert "ex0" in ASSIGNMENTS
    assert sorted(folder.name for folder in NOTEBOOKS.glob("ex*/")) == ASSIGNMENTS


@each_assignment
def test_the_students_copy_is_what_the_masters_give(assignment):
    folder = NOTEBOOKS / assignment
    found = read_support(folder) | {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
    wanted = handed_out(assignment)
    stale = [
        name
        for name in sorted({*found, *wanted})
        if found.get(name, b"").splitlines() != wanted.get(name, b"").splitlines()
    ]
    assert not stale, f"run: python -m tools.publish {assignment}"


@each_master
def test_the_students_copy_has_no_solution_hidden_test_or_rubric(master):
    handed = {cell.id: cell.source for cell in cells_of(copy_of(master))}
    everything = "\n".join(handed.values())
    assert not re.search("BEGIN (SOLUTION|HIDDEN|MARK)|hidden=True", everything)
    for cell in cells_of(master):
        secrets = SOLUTION.findall(cell.source) + HIDDEN.findall(cell.source)
        assert bool(secrets) == bool(cell.is_test or cell.grading.get("solution")), cell.id
        for secret in secrets:
            given = HIDDEN.sub("", SOLUTION.sub("", cell.source))
            assert handed[cell.id].count(secret.strip()) == given.count(secret.strip())
            assert len(secret.strip()) < 80 or secret.strip() not in everything


@each_master
def test_notebooks_are_committed_without_outputs(master):
    for path in (master, copy_of(master)):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@each_master
def test_a_lesson_has_aims_a_time_hints_and_one_written_question(master):
    cells = cells_of(master)
    assert "**Aims.**" in cells[0].source
    assert "**Time.**" in cells[0].source
    assert any("<details>" in cell.source for cell in cells)
    [written] = [cell for cell in cells if cell.kind == "markdown" and cell.grading.get("grade")]
    rubric = written.source.partition("BEGIN MARK SCHEME")[2]
    assert sum(map(int, re.findall(r"^- (\d+) point", rubric, re.M))) == written.grading["points"]


@each_master
def test_a_test_cell_tells_its_check_the_points_that_nbgrader_gives_it(master):
    for cell in filter(lambda cell: cell.is_test, cells_of(master)):
        told = re.findall(r"points=([\d.]+)", cell.source)
        assert set(map(float, told)) == {cell.grading["points"]}, cell.id
        assert "hidden=True" in HIDDEN.search(cell.source)[1]


@pytest.mark.slow
@each_master
def test_the_examples_run_including_those_that_grading_skips(master, capsys):
    run_examples(master)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("lesson", LESSONS)
@pytest.mark.slow
def test_the_master_earns_every_point(lesson):
    assert not lost(grade(lesson))


@each_assignment
def test_cell_ids_are_unique_and_the_points_add_up_to_100(assignment):
    cells = [cell for master in (SOURCE / assignment).glob("*.ipynb") for cell in cells_of(master)]
    ids = Counter(cell.grading["grade_id"] for cell in cells if cell.grading)
    assert max(ids.values()) == 1
    assert sum(cell.grading.get("points", 0) for cell in cells) == 100


@each_master
def test_a_notebook_alone_has_its_figures_and_each_is_described(master):
    assert not read_support(master.parent)
    for cell in cells_of(master):
        assert not re.search(r"!\[.*?\]\(|<img", cell.source), "run: python -m tools.publish"
        for words, name in re.findall(r"!\[(.*?)\]\[(.*?)\]", cell.source):
            assert words
            assert f"\n[{name}]: data:image/svg+xml;base64," in cell.source


@each_master
def test_no_hint_gives_away_a_line_of_the_solution(master):
    cells = cells_of(master)
    hints = re.findall("<details>.*?</details>", "".join(cell.source for cell in cells), re.S)
    quoted = {code for hint in hints for code in re.findall("`(.*?)`", hint) if len(code) > 24}
    solutions = "".join("".join(SOLUTION.findall(cell.source)) for cell in cells if cell.is_answer)
    assert not [code for code in quoted if code in solutions]


@each_master
def test_a_lesson_ends_with_a_challenge_that_carries_no_points(master):
    cells = cells_of(master)
    [place] = [n for n, c in enumerate(cells) if c.source.startswith("## Challenge (optional)")]
    assert not any(cell.grading.get("grade") for cell in cells[place:])
    assert cells[-1].id == "hand-in", "run: python -m tools.publish"


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_practiced_in_its_lesson_but_not_while_grading(kind):
    def tags_in(*paths):
        cells = [c for p in paths for c in json.loads(p.read_text(encoding="utf-8"))["cells"]]
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        return [c["metadata"].get("tags") for c in code if f'Practice("{kind}")' in c["source"]]

    assert tags_in(*(SOURCE / KINDS[kind].lesson).glob("*.ipynb")) == [["skip-execution"]]
    assert tags_in(NOTEBOOKS / "practice.ipynb")


@each_assignment
def test_the_syllabus_has_the_assignment(assignment):
    assert f"| `{assignment}` |" in (ROOT / "docs" / "syllabus.md").read_text(encoding="utf-8")


@each_master
def test_every_file_that_a_lesson_sends_students_to_is_there(master):
    text = "".join(cell.source for cell in cells_of(master))
    paths = re.findall(r"[`\"](kb_agent/[\w/.]+)[`\"]", text)
    assert paths
    assert not [path for path in paths if not (ROOT / path).exists()]


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_grader_passes_the_master_within_gradescopes_memory(assignment, cli, tmp_path):
    shutil.copytree(SOURCE / assignment, tmp_path / "masters" / assignment)
    init_course(root := tmp_path / "course", masters=tmp_path / "masters")
    shutil.copytree(root / "release" / assignment, root / "submitted/ada" / assignment)
    finished = cli("course", "grade", assignment, "--course", root, "--memory-limit", 256)
    assert finished.status == 0 and "1 graded" in finished.out
    assert "master" not in finished.out + finished.err
