import csv
import random
import shutil

import pytest

from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, find_similar, init_course
from kb_agent.grading.similarity.fingerprints import passages
from tests.checks.test_ex0_designs import LIST, whole
from tests.course.lessons import lost
from tests.grading.classmates import disguised, enroll, hand_in, on_their_own, solution
from tests.grading.sample import submit

pytestmark = pytest.mark.slow

ESSAY = (
    "A stale link keeps the node reachable, so the collector has no right to free it, and whatever "
    "the node holds stays too. Setting the link to None is all it takes, since Python counts "
    "references and frees an object at the moment that nothing leads to it any longer."
)


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("similar")
    shutil.copytree(bundled("course") / "source" / "ex0", folder / "masters" / "ex0")
    init_course(folder / "course", masters=folder / "masters")
    return folder / "course"


@pytest.fixture
def root(empty, tmp_path):
    return shutil.copytree(empty, tmp_path / "course")


def likeness(root):
    return {pair[:2]: pair.similarity for pair in find_similar(Course(root), "ex0").pairs}


@pytest.mark.parametrize("seed", range(2))
def test_the_classmates_and_their_copiers_have_right_answers(seed):
    chance = random.Random(seed)
    code = on_their_own(chance)
    assert not lost(whole(LIST, disguised(code, chance, padded=True) if seed else code))


def test_in_a_class_of_150_every_copy_ranks_above_every_honest_pair(root):
    planted = set(enroll(root, 150).items())
    found = likeness(root)
    assert len(planted) == 17 and len(Course(root).submitters("ex0")) == 150
    honest = [share for (student, _), share in found.items() if student.startswith("own")]
    assert min(found[pair] for pair in planted) > max(honest)


def test_the_master_is_found_even_if_most_of_the_class_handed_it_in(root):
    master, chance = solution(root / "source/ex0/linked_list.ipynb"), random.Random(0)
    for number in range(8):
        hand_in(root, f"s{number}", disguised(master, chance))
    hand_in(root, "own", on_their_own(chance))
    found = likeness(root)
    assert {pair for pair in found if found[pair] > 0.9} == {(f"s{n}", "master") for n in range(8)}


def test_blank_notebooks_and_short_answers_are_not_alike(root):
    for student in ("ada", "bo"):
        shutil.copytree(root / "release/ex0", root / "submitted" / student / "ex0")
    for student in ("cy", "di"):
        hand_in(root, student, "class LinkedList:\n    def is_empty(self): return not self.head")
    assert max(likeness(root).values(), default=0) < 0.3


def test_code_in_a_helper_file_and_written_answers_are_compared(root):
    chance = random.Random(0)
    hand_in(root, "ada", code := on_their_own(chance))
    hand_in(root, "bo", "from mine import LinkedList")
    submit(root, "bo", {"mine.py": disguised(code, chance)}, "ex0")
    hand_in(root, "cy", on_their_own(chance), ESSAY)
    hand_in(root, "di", on_their_own(chance), ESSAY.upper().replace(", ", ",\n"))
    first, second, *_ = find_similar(Course(root), "ex0").pairs
    assert {(*pair[:2], pair.kind) for pair in (first, second)} == {
        ("ada", "bo", "code"),
        ("cy", "di", "written answers"),
    }


def test_a_pair_that_shares_code_and_prose_is_shown_with_both_by_their_steps(root):
    chance = random.Random(0)
    hand_in(root, "ada", code := on_their_own(chance), ESSAY)
    hand_in(root, "bo", disguised(code, chance), ESSAY)
    found = find_similar(Course(root), "ex0")
    row, page = next(csv.DictReader(found.csv().splitlines())), found.html(1)
    assert float(row["code"]) > 0.8 and float(row["written_answers"]) > 0.8
    code, _, prose = page.partition("<h3>Code</h3>")[2].partition("<h3>Written answers</h3>")
    assert "<mark>" in code and "<mark>A stale link" in prose
    assert "ada: linked_list.ipynb, Step " in page


@pytest.mark.parametrize(
    "source",
    ["def f(:\n" + "x = y + 1\n" * 9, "%time f(x)\nf(x)", "x = " + "-" * 9000 + "1", "\0 " * 30],
)
def test_code_that_does_not_parse_is_still_compared(source):
    assert passages(source)[0].features


def test_the_command_keeps_text_as_text_and_changes_no_score(cli, root, tmp_path):
    code = on_their_own(random.Random(0)).replace("self):", "self):  # </pre><script>")
    hand_in(root, "=1+1", code)
    hand_in(root, "a&b", code)
    submit(root, "torn", {"linked_list.ipynb": "{"}, "ex0")
    before = (root / "gradebook.db").read_bytes()
    command = ("course", "similar", "ex0", "--course", root, "--out")
    assert "torn is left out" in cli(*command, tmp_path / "pairs.csv").err
    row = next(csv.DictReader((tmp_path / "pairs.csv").read_text().splitlines()))
    assert (row["student"], row["other"], row["similarity"]) == ("'=1+1", "a&b", "1.000")
    assert cli(*command, tmp_path / "pairs.html").status == 0
    page = (tmp_path / "pairs.html").read_text()
    assert "<b>a&amp;b</b>" in page and "<mark>" in page and "<script" not in page
    assert cli(*command, tmp_path / "pairs.pdf").status == 2
    assert (root / "gradebook.db").read_bytes() == before
