"""The banks are read back by other people's parsers, and their choices go through `mark`."""

import base64
import html
import io
import os
import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import qti2latex as qti
from moodle_xml_parser.parser import parse_file

from kb_agent.grading import Course
from kb_agent.grading.exams.quiz import write_quiz
from kb_agent.grading.exams.typesetting import MARKDOWN
from kb_agent.problems import KINDS

pytestmark = pytest.mark.slow

WITH_CHOICES = [kind for kind in KINDS if kind not in ("resolution", "odds")]
MOODLES_SHARES = [0, *(sign * 100 / n for n in range(1, 11) for sign in (1, -1))]  # or it refuses


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def canvas_groups(file):
    archive = zipfile.ZipFile(file)
    [name] = [n for n in archive.namelist() if re.search(r"/text2qti_\w+\.xml$", n)]
    [everything, *groups] = qti.findall_anyns(ElementTree.fromstring(archive.read(name)), "section")
    assert len(everything) == len(groups)
    return list(map(qti.get_group, groups))


def canvas_choices(item):
    """Each choice's words, and whether Canvas would give points for it."""
    [scoring] = qti.findall_anyns(item, "resprocessing")
    for condition in qti.childall_anyns(scoring, "respcondition"):
        if qti.child_anyns(condition, "setvar") is None:  # the reader would count its choice too
            scoring.remove(condition)
    right = qti.get_correct_idents(item)
    return [(words(text), ident in right) for ident, text in qti.get_choices(item)]


def assert_marked_alike(problem, stem, choices, several):
    form = problem.closed_form()
    assert words(MARKDOWN.render(problem.question)) in words(stem)
    assert [text for text, _ in choices] == [words(MARKDOWN.render(c.text)) for c in form.choices]
    right = {place for place, (_, is_right) in enumerate(choices) if is_right}
    assert problem.mark(form.answer(right)).score == 1
    assert several == form.several
    assert 2 * len(right) <= len(choices)  # so picking them all earns nothing
    for place in range(len(choices)):
        if (picked := right ^ {place} if several else {place}) != right:
            assert problem.mark(form.answer(picked)).score < 1


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("kind", WITH_CHOICES)
def test_both_systems_give_full_points_for_just_the_right_choices(root, kind, level, monkeypatch):
    monkeypatch.setattr("kb_agent.grading.exams.bank.VARIANTS", 10)
    course, question = Course(root), f"{kind}:{level}"
    [problems] = write_quiz(course, "Quiz", question, root / "quiz.zip", "canvas")
    assert write_quiz(course, "Quiz", question, root / "quiz.xml", "moodle") == [problems]
    [(picked, points, items)] = canvas_groups(root / "quiz.zip")
    assert (picked, points) == (1, 10)
    for problem, item in zip(problems, items, strict=True):
        several = qti.get_qti_metadata(item)["question_type"] == "multiple_answers_question"
        assert_marked_alike(problem, qti.get_item_stem(item), canvas_choices(item), several)
    for problem, each in zip(problems, parse_file(root / "quiz.xml")["multichoice"], strict=True):
        choices = [(words(option.answer), option.score_fraction > 0) for option in each.options]
        assert_marked_alike(problem, each.text_pre_parse, choices, not each.single)
        shares = [option.score_fraction for option in each.options]
        assert all(min(abs(share - known) for known in MOODLES_SHARES) < 0.001 for share in shares)
        assert sum(share for share in shares if share > 0) == pytest.approx(100, abs=0.001)
        assert all(option.feedback for option in each.options if option.score_fraction <= 0)
        assert words(each.general_feedback) == words(MARKDOWN.render(problem.working))


def test_a_number_is_right_in_each_system_just_where_it_is_for_us(root):
    [problems] = write_quiz(Course(root), "Quiz", "odds", root / "quiz.zip", "canvas")
    write_quiz(Course(root), "Quiz", "odds", root / "quiz.xml", "moodle")
    [(_, _, items)] = canvas_groups(root / "quiz.zip")
    answers = ElementTree.parse(root / "quiz.xml").findall("question[@type='numerical']/answer")
    assert len(problems) == 30
    for problem, item, answer in zip(problems, items, answers, strict=True):
        low, high = (float(qti.findall_anyns(item, tag)[0].text) for tag in ("vargte", "varlte"))
        value, tolerance = float(answer.findtext("text")), float(answer.findtext("tolerance"))
        for typed in (n / 100 for n in range(101)):
            is_right = problem.mark(str(typed)).score == 1
            assert (low <= typed <= high) == (abs(typed - value) <= tolerance) == is_right


def test_each_question_has_its_own_variants_with_their_pictures(cli, root):
    name, png = "Q&A <1> $x$ a/b ]]>", b"\x89PNG"
    asked = "course", "quiz", name, "--questions", "traversal:1,traversal:1", "--course", root
    assert cli(*asked, "--canvas", "--out", root / "quiz.zip").status == 0
    assert cli(*asked, "--moodle", "--out", root / "quiz.xml").status == 0

    archive = zipfile.ZipFile(root / "quiz.zip")
    stems = [qti.get_item_stem(i) for *_, items in canvas_groups(root / "quiz.zip") for i in items]
    assert len(set(stems)) == len(stems) == 60
    for stem in stems:
        path = unquote(re.search('src="(.*?)"', stem)[1]).removeprefix("$IMS-CC-FILEBASE$/")
        assert archive.read(path).startswith(png)
        assert path.encode() in archive.read("imsmanifest.xml")
    [meta] = [each for each in archive.namelist() if each.endswith("assessment_meta.xml")]
    assert ElementTree.parse(io.BytesIO(archive.read(meta))).findtext("{*}title") == name

    moodle = ElementTree.parse(root / "quiz.xml")
    paths = [each.text for each in moodle.findall("question/category/text")]
    parts = [part.strip().replace("//", "/") for part in re.split("(?<!/)/(?!/)", paths[1])]
    assert parts == ["$course$", "top", name, "2. Traversing a tree"]
    for stem in moodle.findall("question/questiontext"):
        assert f"@@PLUGINFILE@@/{stem.find('file').get('name')}" in stem.findtext("text")
        assert base64.b64decode(stem.findtext("file")).startswith(png)

    if os.name != "nt":
        assert [(root / file).stat().st_mode & 0o077 for file in ("quiz.zip", "quiz.xml")] == [0, 0]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--questions", "odds,resolution", "--moodle"], "an LMS cannot mark resolution"),
        (["--questions", "odds"], "give one of --canvas and --moodle"),
        (["--questions", "odds", "--canvas", "--moodle"], "give one of --canvas and --moodle"),
    ],
)
def test_what_cannot_be_made_is_refused_by_name(cli, root, flags, cause):
    status, _, err = cli("course", "quiz", "Q", "--course", root, "--out", root / "q", *flags)
    assert (status, cause in err, (root / "q").exists()) == (2, True, False)
