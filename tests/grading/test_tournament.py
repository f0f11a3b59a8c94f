import base64
import gzip
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from kb_agent.files import InputError
from kb_agent.files.bundled import bundled
from kb_agent.grading import Course, hold_tournament, init_course
from kb_agent.wumpus import Explorer, play
from tests.browser import browser, lab_page  # noqa: F401
from tests.grading.sample import Work, checking_cell, marked, notebook, submit, write_files

pytestmark = pytest.mark.slow

SET_UP = "from kb_agent.wumpus import Action, Explorer"
MASTER = "class Mine:\n    def act(self, percept):\n        ### BEGIN SOLUTION\n        return Action.CLIMB\n        ### END SOLUTION"  # noqa: E501
ACT = "class Mine:\n    def act(self, percept):\n        "
LOOKS = "import gc\n        assert not [o for o in gc.get_objects() if type(o).__name__ == 'Cave']"
AGENTS = {
    "clever": "class Mine:\n    def __new__(cls): return Explorer(policy='cautious')",
    "home&dry": ACT + "'Unlike Explorer(), it stays.'\n        return leave()  # not Explorer()",
    "looks": ACT + f"{LOOKS}\n        return Action.CLIMB",
    "loops": ACT + "while True: pass",
    "spins": ACT + "return Action.TURN_LEFT",
    "typo": "class Mine(:",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tournament")
    master = notebook(
        marked(new_code_cell, "set-up", SET_UP, locked=True),
        marked(new_code_cell, "mine", MASTER, solution=True),
        checking_cell("test", "assert Mine", ""),
    )
    settings = {"agent": "Mine", "size": [4, 3], "count": 12, "max_turns": 200, "seconds": 60}
    master.metadata.kb_agent = {"tournament": settings}
    write_files(folder / "masters", {"hw/agent.ipynb": nbformat.writes(master)})
    init_course(root := folder / "course", masters=folder / "masters")
    for student in AGENTS.keys() - {"loops"}:
        enter(root, student)
    return root


def enter(root, student):
    work = Work(root, "hw/agent")
    work["mine"].source = AGENTS[student]
    work.insert("set-up", new_code_cell("%run mine.py"))
    submit(root, student, {"agent.ipynb": work, "mine.py": "leave = lambda: Action.CLIMB"}, "hw")


def with_settings(root, tmp_path, **settings):
    copy = shutil.copytree(root, tmp_path / "course", ignore=shutil.ignore_patterns("submitted"))
    master = nbformat.read(file := copy / "source/hw/agent.ipynb", 4)
    master.metadata.kb_agent.tournament.update(settings)
    nbformat.write(master, file)
    return copy


@pytest.fixture(scope="module")
def board(root):
    return hold_tournament(Course(root), "hw")


def test_scores_are_those_of_the_same_agents_played_here(board):
    cards = {each.student: each.card for each in board.placings}
    assert {cave.size for cave in board.caves} == {(4, 3)}
    here = [play(cave, Explorer(policy="cautious"), record=False).score for cave in board.caves]
    assert cards["clever"].scores == here
    assert cards["home&dry"].scores == cards["looks"].scores == [-1] * 12
    assert cards["spins"].forfeits == cards["typo"].forfeits == 12
    assert "does not load" in cards["typo"].fault


def test_ties_share_a_rank_and_the_library_s_explorer_is_pointed_out(board):
    placings = {each.student: each for each in board.placings}
    assert placings["home&dry"].rank == placings["looks"].rank < placings["typo"].rank == 4
    assert [student for student in placings if placings[student].note] == ["clever"]


@pytest.mark.parametrize("names", [True, False])
def test_the_page_offers_its_replays_and_has_names_only_if_wanted(board, tmp_path, names):
    board.write(tmp_path / "board.html", names=names)
    page, replays = (tmp_path / "board.html").read_text(), sorted(tmp_path.glob("*/*.html"))
    assert len(replays) == 6
    assert all(f'value="{replay.stem}"' in page for replay in replays)
    assert ("home&amp;dry" in page) == ("clever" in page) == names
    packed = [max(re.findall(r"[\w+/=]+", replay.read_text()), key=len) for replay in replays]
    assert any(b'"clever"' in gzip.decompress(base64.b64decode(text)) for text in packed) == names


def test_a_replay_plays_inside_jupyterlab(board, tmp_path, browser):  # noqa: F811
    board.write(tmp_path / "board.html")
    with lab_page(browser, tmp_path, "lab/tree/board.html") as page:
        page.get_by_text("Trust HTML", exact=True).click()
        leaderboard = page.frame_locator(".jp-HTMLViewer iframe")
        for label in ("best", "worst"):
            leaderboard.get_by_role("button", name=label).first.click()
            replay = leaderboard.frame_locator("dialog iframe")
            replay.get_by_text(board.placings[0].student).first.wait_for()
            assert replay.locator("svg").count()
            leaderboard.get_by_role("button", name="Close").click()


def test_an_agent_that_hangs_is_retired_and_the_seed_decides_the_caves(root, board, tmp_path):
    copy = with_settings(root, tmp_path, seconds=0.1)
    (copy / "seed.txt").write_text("another")
    enter(copy, "loops")
    other = hold_tournament(Course(copy), "hw")
    assert (other.placings[0].card.forfeits, other.placings[0].card.fault) == (
        12,
        "took over 0.1 seconds",
    )
    assert other.caves != board.caves


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"cuont": 5}, "unknown field `cuont`"),
        ({"count": 1}, "count"),
        ({"caves": "no.such"}, "caves cannot be made"),
    ],
)
def test_bad_settings_are_refused(root, tmp_path, settings, words):
    with pytest.raises(InputError, match=words):
        hold_tournament(Course(with_settings(root, tmp_path, **settings)), "hw")


def test_an_assignment_without_a_tournament_is_told_how_to_have_one(cli, new_course):
    finished = cli("course", "tournament", "ten", "--course", new_course())
    assert finished.status == 2 and '"tournament": {"agent"' in finished.err


def test_the_agents_of_ex4(cli, tmp_path):
    shutil.copytree(bundled("course") / "source/ex4", tmp_path / "masters/ex4")
    init_course(root := tmp_path / "course", masters=tmp_path / "masters")
    for student, solved in (("ada", True), ("bo", False)):
        submit(root, student, {"probability.ipynb": Work(root, "ex4/probability", solved)}, "ex4")
    finished = cli("course", "tournament", "ex4", "--course", root, "--count", 100)
    first, second, _ = finished.out.splitlines()
    assert first.split()[:2] == ["1", "ada"] and "forfeits" not in first
    assert "forfeits 100" in second and (root / "tournament/ex4.html").is_file()
