"""`--agent` with a notebook."""

import json

import pytest

CLIMBER = """
class MyAgent:
    def act(self, percept):
        return choose(percept)
"""
SET_UP = "%matplotlib inline\nfrom kb_agent.wumpus import Action, Cave, play\n!echo hello"
CHOOSE = "%%time\ndef choose(percept):\n    return Action.CLIMB"


@pytest.fixture
def notebook(tmp_path):
    def write(*sources, test=""):
        cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
        cells += [{"cell_type": "code", "source": s.splitlines(True)} for s in sources]
        cells += [{"cell_type": "code", "metadata": {"nbgrader": {"grade": True}}, "source": test}]
        (path := tmp_path / "work.ipynb").write_text(json.dumps({"cells": cells, "none": None}))
        return path

    return write


def test_the_agent_plays_whatever_else_the_notebook_does(cli, notebook):
    path = notebook(
        SET_UP,
        "raise NotImplementedError()\nclass Base: pass",
        "this is no Python",
        CHOOSE,
        CLIMBER.replace("MyAgent", "MyAgent(Base)"),
        "while True:\n    play(Cave.load('aima'), MyAgent())",
        test="del MyAgent",
    )
    for name in (path, f"{path}:MyAgent"):
        status, out, err = cli("run", "aima", "--agent", name, "--json")
        assert (status, err, json.loads(out)["actions"]) == (0, "", ["climb"])


def test_a_game_is_played_if_the_agent_needs_its_result(cli, notebook):
    choose = "def choose(percept):\n    return best.actions[-1]"
    path = notebook(SET_UP, "best = play(Cave.load('aima'), record=False)", choose, CLIMBER)
    assert json.loads(cli("run", "aima", "--agent", path, "--json").out)["score"] == -1


@pytest.mark.parametrize(
    ("choose", "fault"),
    [
        ("def choose(percept):\n    raise NotImplementedError()", "cell 3, line 2: NotImplemented"),
        ("def choose(percept:\n    pass", "cell 3, line 1: SyntaxError"),
        ("\nfrom nowhere import choose", "cell 3, line 2: ModuleNotFoundError"),
    ],
)
def test_a_forfeit_names_the_cell_and_line_at_fault(cli, notebook, choose, fault):
    assert fault in cli("run", "aima", "--agent", notebook(SET_UP, choose, CLIMBER)).out


def test_a_notebook_that_gives_no_agent_is_one_line_and_status_2(cli, notebook):
    def error(path):
        status, out, err = cli("run", "aima", "--agent", path)
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    assert "no MyAgent; add :Mine " in error(notebook(CLIMBER.replace("MyAgent", "Mine")))
    path = notebook("class MyAgent(:")
    assert "cell 2, line 1: SyntaxError" in error(path)
    path.write_text('{"cells":\n[')
    assert "work.ipynb:2: this is not a whole notebook" in error(path)
    path.write_text('{"cells": 1}')
    assert "not a Jupyter notebook" in error(path)
