"""The PDFs are read back by pypdf, as a student and a marker would read them."""

import csv
import io
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from kb_agent.drawing import draw_cave
from kb_agent.grading import Course
from kb_agent.grading.exams.papers import paper_with_code
from kb_agent.grading.exams.typesetting import typeset
from kb_agent.problems import KINDS, problem

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[2] / "compatibility" / "stored" / "exams-1.json"
CLASS = {"kash": "Kim Ash", "lbirch": "Lee Birch"}


@pytest.fixture
def enroll(cli, root):
    def enroll(students):
        with (root / "class.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "name"), *students.items()])
        assert cli("course", "roster", root / "class.csv", "--course", root).status == 0

    return enroll


@pytest.fixture
def exam(cli, root):
    def exam(questions, *flags, name="Midterm"):
        where = "--course", root, "--out", root / "out"
        return cli("course", "exam", name, "--questions", questions, *where, *flags)

    return exam


@pytest.fixture
def mark(cli, root, monkeypatch):
    def mark(code, number, answer):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        return cli("course", "mark", code, number, "--course", root)

    return mark


def pages_by_code(file):
    """The text of each page that has a code at its top."""
    found = {}
    for text in (page.extract_text() for page in PdfReader(file).pages):
        if code := re.search(r"\b[A-Z2-9]{5}$", text.partition("\n")[0]):
            found.setdefault(code[0], []).append(text)
    return found


@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_that_the_key_prints_earn_full_marks(kind, root, exam, mark):
    for level in (1, 2, 3):
        assert exam(f"{kind}:{level}", "--versions", 2).status == 0
        key = pages_by_code(root / "out" / "key.pdf")
        assert list(key) == sorted(pages_by_code(root / "out" / "papers.pdf"))
        for code, pages in key.items():
            answer = re.split(rf"1\. {re.escape(KINDS[kind].title)} ?†?", pages[0])[1]
            answer = answer.replace(" \n", " ")  # a line that was too long for the page
            assert "\n10 of 10 points" in mark(code, 1, answer).out, answer


def test_each_paper_has_its_name_its_rules_and_whole_sheets(root, enroll, exam):
    enroll(CLASS)
    assert exam("tick:3,dpll,dpll,places:1", "--spares", 1, "--paper", "Letter").status == 0
    reader, papers = PdfReader(root / "out/papers.pdf"), pages_by_code(root / "out/papers.pdf")
    assert list(reader.pages[0].mediabox)[2:] == [612, 792]
    assert sum(map(len, papers.values())) == len(reader.pages)
    for pages, name in zip(papers.values(), [*CLASS.values(), "Spare 1"], strict=True):
        assert len(pages) % 2 == 0
        assert all(name in page for page in pages)
        words = " ".join(" ".join(pages).split())
        assert words.count("Do not look for pure symbols") == 1
        assert "The rules are those of question 2" in words
        assert words.count("10 points") == 4


def test_the_same_command_gives_the_same_files_even_in_a_fresh_copy(root, enroll, exam):
    enroll(CLASS)
    made = []
    for _ in range(2):
        exam("odds,cnf")
        made.append([(root / "out" / name).read_bytes() for name in ("papers.pdf", "key.pdf")])
        (root / "exams.json").unlink()
    assert made[0] == made[1]


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_late_student_changes_nobody_elses_paper(root, enroll, exam, is_kept):
    enroll(CLASS)
    exam("entails,resolution")
    before = pages_by_code(root / "out/papers.pdf")
    if not is_kept:
        (root / "exams.json").unlink()
    enroll({**CLASS, "aalder": "Al Alder"})
    exam("entails,resolution")
    after = pages_by_code(root / "out/papers.pdf")
    assert (len(before), len(after)) == (7, 8)
    assert before.items() <= after.items()


def test_the_problems_depend_on_the_secret_the_name_and_the_holder(root, exam):
    drawn = [problem("resolution", 2, seed).data for seed in ("Midterm", "A", 0, 1)]
    for secret, name in [("one", "Midterm"), ("two", "Midterm"), ("two", "Final")]:
        (root / "seed.txt").write_text(secret)
        (root / "exams.json").unlink(missing_ok=True)
        exam("resolution,resolution", "--versions", 2, name=name)
        papers = json.loads((root / "exams.json").read_bytes())["papers"]
        drawn += [data for paper in papers for *_, data in paper["questions"]]
    assert len({json.dumps(data) for data in drawn}) == len(drawn) == 16


def test_papers_that_were_printed_can_be_marked_after_the_questions_change(root, exam, mark):
    exam("traversal", "--versions", 1)
    [old] = pages_by_code(root / "out/papers.pdf")
    exam("chaining", "--versions", 1)
    assert old not in pages_by_code(root / "out/papers.pdf")
    assert "Version A: Traversing a tree" in mark(old.lower(), 1, "A").out


def test_stored_papers_are_printed_and_marked_as_they_were(root, exam):
    shutil.copy(STORED, root / "exams.json")
    [stored] = json.loads(STORED.read_bytes())["papers"]
    assert exam(",".join(kind for kind, *_ in stored["questions"]), "--versions", 1).status == 0
    assert list(pages_by_code(root / "out/papers.pdf")) == [stored["code"]]
    problems = paper_with_code(Course(root), stored["code"]).problems()
    assert [[p.kind, p.level, p.data] for p in problems] == stored["questions"]


def test_names_stay_text_and_one_that_no_font_has_is_reported(root, enroll, exam):
    names = ["Łukasz Wiśniewski", '#panic("x") $a$ *b* <c> @d \\', "Kim \U0010fffd"]
    enroll(dict(zip(["a", "b", "c"], names, strict=True)))
    status, _, err = exam("traversal", "--spares", 0, name="#1 [mid] *term*")
    assert status == 0
    assert err.count("no font here can show the name Kim") == 1
    for file in ("papers.pdf", "key.pdf"):
        text = " ".join(page.extract_text() for page in PdfReader(root / "out" / file).pages)
        assert [name in text for name in names] == [True, True, False]
        assert "#1 [mid] *term*" in text


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_what_gives_an_exam_away_is_its_owners_and_git_ignores_it(root, exam):
    exam("traversal", "--versions", 1)
    for name in ("exams.json", "out/papers.pdf", "out/key.pdf"):
        assert (root / name).stat().st_mode & 0o077 == 0
        assert f"/{name}" in (root / ".gitignore").read_text().splitlines()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["traversal"], "the course has no students"),
        (["resolutoin:2", "--versions", 1], "did you mean resolution?"),
        (["odds:4", "--versions", 1], "the levels of odds are 1, 2, 3"),
        (["odds", "--versions", 27], "over the limit of 26 versions"),
    ],
)
def test_bad_input_is_refused_in_a_line_and_writes_nothing(root, exam, arguments, cause):
    status, _, err = exam(*arguments)
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err
    assert not (root / "out").exists()


def test_there_is_no_exam_without_the_secret(root, exam):
    (root / "seed.txt").unlink()
    status, _, err = exam("odds", "--versions", 1)
    assert (status, "seed.txt" in err) == (2, True)


def test_a_markers_slip_is_refused_and_never_scored(root, exam, mark):
    exam("resolution", "--versions", 1, "--points", 4)
    [code] = pages_by_code(root / "out/papers.pdf")
    assert "0 of 4 points" in mark(code, 1, "1, 2: (empty)").out
    for arguments, cause in [
        ((code, 1, "1, 2: (empty)\nand so on"), "line 2"),
        ((code, 2, ""), "has questions 1 to 1"),
        (("OOOOO", 1, ""), "no paper has the code"),
    ]:
        status, out, err = mark(*arguments)
        assert (status, cause in err, "points" in out) == (2, True, False)


def test_a_picture_keeps_its_colors_outside_a_browser():
    from matplotlib.image import imread

    pixels = imread(io.BytesIO(typeset("picture", draw_cave(4, 4, pits=[(3, 1)]).svg, "png")))
    assert pixels[..., :3].mean() > 0.8


def test_a_student_who_has_left_gets_no_paper(cli, root, enroll, exam):
    enroll(CLASS)
    assert cli("course", "roster", "--drop", "kash", "--course", root).status == 0
    exam("traversal", "--spares", 0)
    [pages] = pages_by_code(root / "out/papers.pdf").values()
    assert "Lee Birch" in pages[0]
