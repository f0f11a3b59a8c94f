"""A correction reaches a student's folder, and no work is lost on the way."""

import copy
import json

import nbformat
import pytest

from kb_agent.files.bundled import bundled
from kb_agent.notebook import handing_in, learning
from kb_agent.notebook.editions import carry_over, is_outdated, stamped
from tests.grading.sample import write_files

LIST = "ex0/linked_list.ipynb"
RELEASED = json.loads((bundled("notebooks") / LIST).read_bytes())


def cell(notebook, cell_id):
    return next(each for each in notebook["cells"] if each["id"] == cell_id)


def sources(notebook):
    return ["".join(each["source"]) for each in notebook["cells"]]


def corrected():
    notebook = copy.deepcopy(RELEASED)
    notebook["cells"][0]["source"] = "# Corrected"
    cell(notebook, "test-list-new")["source"] = "a_better_test()"
    return notebook


def worked(notebook):
    notebook = copy.deepcopy(notebook)
    cell(notebook, "list-new")["source"] = "my_answer = 1"
    cell(notebook, "list-written")["source"] = "My essay, Zoë."
    at = notebook["cells"].index(cell(notebook, "list-new"))
    notebook["cells"].insert(at + 1, dict(nbformat.v4.new_code_cell("my_own = 2")))
    return notebook


@pytest.mark.parametrize("stamp", [lambda n: stamped(n, LIST), dict], ids=["stamped", "older"])
def test_carrying_over_gives_what_working_in_the_correction_would_have(stamp):
    own, newer = worked(stamp(RELEASED)), stamped(corrected(), LIST)
    assert is_outdated(own, newer) and not is_outdated(own, stamped(RELEASED, LIST))
    carried = carry_over(own, newer).notebook
    assert sources(carried) == sources(worked(corrected()))
    assert not is_outdated(carried, newer)
    nbformat.validate(nbformat.from_dict(carried))


@pytest.mark.parametrize("stamp", [lambda n: stamped(n, LIST), dict], ids=["stamped", "older"])
def test_an_unanswered_step_gets_its_corrected_stub(stamp):
    newer = corrected()
    cell(newer, "list-enqueue")["source"] = "better_stub = ..."
    carried = carry_over(stamp(RELEASED), stamped(newer, LIST)).notebook
    assert sources(carried) == sources(newer)


def test_an_answer_to_a_step_that_was_dropped_or_changed_is_kept_and_named():
    newer = corrected()
    newer["cells"].remove(cell(newer, "list-written"))
    cell(newer, "list-new")["source"] = "better_stub = ..."
    carried = carry_over(worked(stamped(RELEASED, LIST)), stamped(newer, LIST))
    assert {"My essay, Zoë.", "my_answer = 1"} <= set(sources(carried.notebook))
    assert "has changed in list-new" in carried.notes[1] and "list-written" in carried.notes[2]


def test_other_edits_stay_in_place_or_else_beside_the_instructor_s_change():
    own = stamped(copy.deepcopy(RELEASED), LIST)
    own["cells"][0]["source"] = "My notes."
    cell(own, "list-challenge-work")["source"] = "my_experiment()"
    carried = carry_over(own, stamped(corrected(), LIST)).notebook
    assert sources(carried)[:2] == ["# Corrected", "My notes."]
    assert cell(carried, "list-challenge-work")["source"] == "my_experiment()"


def test_a_course_s_notebook_is_not_replaced_by_the_package_s_own():
    assert not is_outdated(stamped(corrected(), LIST, "ai101"), stamped(RELEASED, LIST))


@pytest.fixture
def hand_out(tmp_path, monkeypatch):
    for module in (learning, handing_in):
        monkeypatch.setattr(module, "bundled", lambda name: tmp_path / "wheel")
    monkeypatch.chdir(tmp_path)

    def hand_out(notebook, data="1"):
        text = json.dumps(stamped(notebook, LIST, "ai101"))
        write_files(tmp_path / "wheel", {LIST: text, "ex0/data.txt": data})

    hand_out(RELEASED)
    return hand_out


def test_learn_brings_in_a_correction_once_and_keeps_the_earlier_copies(cli, hand_out, tmp_path):
    cli("learn", "mine", "--no-open")
    own = tmp_path / "mine" / LIST
    own.write_text(before := json.dumps(worked(json.loads(own.read_bytes()))))
    (own.parent / "data.txt").write_text("my own data")
    assert "newer" not in cli("learn", "mine", "--no-open").out and own.read_text() == before

    hand_out(corrected(), data="2")
    assert "not the course's latest" in cli("hand-in", "ex0", "--from", "mine", "--no-run").err
    said = cli("learn", "mine", "--no-open").out
    assert f"There is a newer {LIST}. Answers carried over: 2." in said
    assert sources(json.loads(own.read_bytes())) == sources(worked(corrected()))
    assert (own.parent / "data.txt").read_text() == "2"
    assert {p.read_text() for p in own.parent.glob("earlier/*")} == {before, "my own data"}
    assert "newer" not in cli("learn", "mine", "--no-open").out
    said = cli("hand-in", "ex0", "--from", "mine", "--no-run").err
    assert "latest" not in said and "earlier" not in said


def test_a_damaged_notebook_is_named_and_left(cli, hand_out, tmp_path):
    write_files(tmp_path / "mine", {LIST: '{"cells": ['})
    assert "linked_list.ipynb:1: this is not a whole" in cli("learn", "mine", "--no-open").out
    assert (tmp_path / "mine" / LIST).read_text() == '{"cells": ['
