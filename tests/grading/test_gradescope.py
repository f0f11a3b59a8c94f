"""The autograder's zip, unpacked as Gradescope lays it out, beside `course grade`."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import jsonschema
import pytest

from kb_agent.grading import Course, grade, write_autograder
from kb_agent.grading.records import load_record
from kb_agent.grading.storage.seed import seed_for
from tests.grading.sample import Work, submit, zipped

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux"),
]

# The output format of Gradescope's autograder specification, which gives it in prose.
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
VISIBILITY = {"enum": ["hidden", "after_due_date", "after_published", "visible"]}
FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
SHARED = {
    "score": NUMBER,
    "output": TEXT,
    "output_format": FORMAT,
    "visibility": VISIBILITY,
    "extra_data": {"type": "object"},
}
TEST = {"max_score": NUMBER, "status": {"enum": ["passed", "failed"]}, "name": TEXT, "number": TEXT}
TOP = {"test_output_format": FORMAT, "test_name_format": FORMAT, "stdout_visibility": VISIBILITY}
TESTS = {"type": "array", "items": {"properties": SHARED | TEST, "additionalProperties": False}}
SCHEMA = {
    "properties": SHARED | TOP | {"tests": TESTS},
    "additionalProperties": False,
    "required": ["score"],
}


@pytest.fixture(scope="module")
def root(new_course):
    root = new_course()
    tells = ("import os", "print('seed:', os.environ.get('KB_AGENT_SEED'), 'of', x)", "return 3")
    files = {
        "first.ipynb": Work(root, "pair/first").body("double", "return 2 * int(x)"),
        "second.ipynb": Work(root, "pair/second").body("triple", *tells),
    }
    submit(root, "ada", {"Pair.zip": zipped(files)}, "pair")
    submit(root, "torn", {"first.ipynb": "{"}, "pair")
    meddling = Work(root, "pair/second")
    meddling["triple"].source += "\nsame = lambda *_: None"
    submit(root, "meddler", {"second.ipynb": meddling}, "pair")
    grade(Course(root), "pair")
    write_autograder(Course(root), "pair", root / "autograder.zip")
    return root


def unpack(root, home):
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        archive.extractall(home / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copy(home / "source" / "run_autograder", home)
    (home / "results").mkdir()
    return home


def run(root, home, student, environment):
    shutil.copytree(root / "submitted" / student / "pair", home / "submission")
    subprocess.run(["bash", "run_autograder"], cwd=home, env=environment, check=True)
    results = json.loads((home / "results" / "results.json").read_text())
    jsonschema.validate(results, SCHEMA)
    return results


def with_our_libraries():
    return {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])}


def assert_agrees_with_course_grade(root, results):
    marks = load_record(Course(root), "pair", "ada").marks
    scored = [test for test in results["tests"] if "score" in test]
    assert [(test["score"], test["max_score"]) for test in scored] == [(3.5, 5), (0, 3)]
    assert results["score"] == 3.5
    for test in scored:
        mark = marks[test["extra_data"]["notebook"]][test["extra_data"]["cell"]]
        assert test["score"] == mark.score
    assert scored[1]["output"].endswith("A hidden test failed: got …, expected …")


def test_it_scores_as_course_grade_does_and_shows_only_the_visible_tests(root, tmp_path):
    results = run(root, unpack(root, tmp_path), "ada", with_our_libraries())
    assert_agrees_with_course_grade(root, results)
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert [test["status"] for test in shown] == ["passed", "passed"]
    assert "seed: None of 1" in shown[1]["output"] and "of 9" not in json.dumps(shown)
    assert not any("score" in test for test in shown)
    assert seed_for(root, "pair") not in json.dumps(results) and "triple(9)" not in json.dumps(
        results
    )
    assert "marks the other 2 points" in results["output"]


def test_the_zip_holds_no_other_assignment_and_not_the_course_s_seed(root):
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        assert not [name for name in archive.namelist() if name.endswith(".ipynb")]
        packed, needs = archive.read("private/assignment.json"), archive.read("requirements.txt")
    assert (root / "seed.txt").read_bytes().strip() not in packed and b"add_3" not in packed
    assert b"nbgrader" in needs and b"kb-agent" not in needs


def test_work_that_cannot_be_read_is_told_so_at_once(root, tmp_path):
    results = run(root, unpack(root, tmp_path), "torn", with_our_libraries())
    assert results["score"] == 0 and "cut short" in results["output"]


def test_a_score_that_course_grade_would_hold_is_not_written(root, tmp_path):
    with pytest.raises(subprocess.CalledProcessError):
        run(root, unpack(root, tmp_path), "meddler", with_our_libraries())
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert "score" not in results and "until your instructor" in results["output"]


@pytest.mark.skipif("KB_AGENT_INSTALLS" not in os.environ, reason="it installs packages with pip")
def test_from_a_clean_environment(root, tmp_path):
    home = unpack(root, tmp_path)
    settings = {
        name: value for name, value in os.environ.items() if name.startswith(("PIP_", "HOME"))
    }
    subprocess.run(
        ["bash", home / "source/setup.sh"], env=settings | with_our_libraries(), check=True
    )
    assert_agrees_with_course_grade(root, run(root, home, "ada", {"PATH": os.defpath}))
