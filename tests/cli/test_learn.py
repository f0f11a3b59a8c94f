import sys

import pytest

from kb_agent.notebook import learning
from tests.grading.sample import write_files


@pytest.fixture(autouse=True)
def notebooks(tmp_path, monkeypatch):
    files = {"tour.ipynb": "tour", "ex0/a.ipynb": "blank", "ex0/.ipynb_checkpoints/a.ipynb": ""}
    monkeypatch.setattr(learning, "bundled", lambda name: write_files(tmp_path / name, files))
    monkeypatch.chdir(tmp_path)


def test_work_is_kept_and_what_is_absent_is_restored(cli, tmp_path):
    write_files(tmp_path / "mine", {"ex0/a.ipynb": "my work"})
    assert cli("learn", "mine", "--no-open").status == 0
    files = {p.name: p.read_text() for p in (tmp_path / "mine").rglob("*") if p.is_file()}
    assert files == {"tour.ipynb": "tour", "a.ipynb": "my work"}


@pytest.mark.skipif(sys.platform == "win32", reason="there JupyterLab is a child process")
def test_jupyterlab_starts_in_the_folder_at_the_tour(cli, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr("os.execve", lambda _, command, __: started.extend(command) or 0)
    cli("learn", "mine", "--", "--port=8899")
    assert started[-3:] == [
        "jupyterlab",
        "--port=8899",
        "--LabApp.default_url=/lab/tree/tour.ipynb",
    ]
    assert tmp_path.cwd() == tmp_path / "mine"


def test_a_file_is_not_a_folder(cli, tmp_path):
    (tmp_path / "mine").write_text("")
    assert cli("learn", "mine").status == 2


@pytest.mark.parametrize(
    ("folder", "inside", "typed"),
    [
        ("kb-agent-notebooks", ".", []),
        ("mine", ".", []),
        ("mine", "ex0", []),
        ("mine", ".", ["mine"]),
        ("mine", "ex0", ["."]),
    ],
)
def test_run_inside_its_own_folder_it_makes_no_second_copy(
    cli, tmp_path, monkeypatch, folder, inside, typed
):
    cli("learn", folder, "--no-open")
    before = sorted((tmp_path / folder).rglob("*"))
    monkeypatch.chdir(tmp_path / folder / inside)
    assert f"are in {tmp_path / folder}. Nothing" in cli("learn", *typed, "--no-open").out
    assert sorted((tmp_path / folder).rglob("*")) == before


def test_a_fresh_copy_can_still_be_asked_for_by_name(cli, tmp_path, monkeypatch):
    cli("learn", "mine", "--no-open")
    monkeypatch.chdir(tmp_path / "mine")
    cli("learn", "again", "--no-open")
    assert (tmp_path / "mine" / "again" / "tour.ipynb").is_file()
