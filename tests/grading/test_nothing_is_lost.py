"""Collecting again, and collecting when something goes wrong on our side."""

import errno
import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, collect
from tests.grading.intake import (
    collected,
    disk_full,
    each_step,
    everything,
    files_of,
    stamp_of,
    version,
    zip_file,
)
from tests.grading.sample import write_files, zipped

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("ada_1_10_adding.ipynb", "ada_1_11_adding-1.ipynb"),
        tuple(f"ten_ada_attempt_2030-01-{day}-10-00-00_adding.ipynb" for day in (29, 30)),
        tuple(f"1-7 - Ada - Jan 30, 2030 {time}/adding.ipynb" for time in ("1159 AM", "100 PM")),
    ],
)
def test_an_older_download_does_not_replace_a_newer_upload(root, older, newer):
    (student,) = collected(root, {newer: version(root, "new")})
    before = everything(root)
    done = collected(root, {older: version(root, "old")})[student]
    assert (done.change, done.has_warning) == ("older", True) and everything(root) == before
    assert collected(root, {older: version(root, "old")}, force=True)[student].change == "replaced"


@pytest.mark.parametrize("name", ["Ada_1_assignsubmission_file/adding.ipynb", "Ada/adding.ipynb"])
def test_names_without_an_order_are_ordered_by_what_else_is_known(root, tmp_path, name):
    changes = [collected(root, {name: version(root, n)})["Ada"].change for n in (1, 2, 1, 2)]
    assert changes == ["new", "replaced", "older", "unchanged"]
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo(name, (2001, 1, 1, 0, 0, 0)), version(root, "long ago"))
    assert collect(Course(root), "ten", tmp_path / "submissions.zip")[0].change == "older"
    assert files_of(root, "Ada") == {"adding.ipynb": version(root, 2)}


@pytest.mark.parametrize(
    "name", ["ada_LATE_1_10_adding.ipynb", "ten_ada_attempt_2030-01-29-10-00-00_adding.ipynb"]
)
def test_what_a_person_wrote_or_repaired_outlasts_collecting_again(root, name):
    files = {name: version(root, 1)}
    (student,) = collected(root, files)
    edits = {"timestamp.txt": "2030-02-03 12:00:00 UTC\n", "adding.ipynb": version(root, "mended")}
    write_files(root / "submitted" / student / "ten", edits)
    before = everything(root)
    assert collected(root, files)[student].change == "unchanged" and everything(root) == before


def test_a_written_time_goes_with_new_work_unless_it_would_hide_lateness(root):
    collected(root, {"ada_1_10_adding.ipynb": version(root, 1)})
    write_files(root / "submitted/ada_1/ten", {"timestamp.txt": "2030-01-01 12:00:00 UTC"})
    done = collected(root, {"ada_1_11_adding.ipynb": version(root, 2)})["ada_1"]
    assert done.has_warning and stamp_of(root, "ada_1") == "2030-01-01 12:00:00 UTC"
    done = collected(root, {"ada_LATE_1_12_adding.ipynb": version(root, 3)})["ada_1"]
    assert done.has_warning and stamp_of(root, "ada_1") == ""


@pytest.fixture
def resubmission(root, tmp_path_factory):
    """A download that replaces one student's work and adds another's."""
    collected(root, {"Ada_1_assignsubmission_file/adding.ipynb": version(root, "old")})
    names = ("Ada_1", "Bo_2")
    files = {f"{name}_assignsubmission_file/adding.ipynb": version(root, name) for name in names}
    return zip_file(tmp_path_factory.mktemp("in") / "submissions.zip", files)


def test_a_disk_that_fills_at_any_step_stops_the_command_with_nothing_changed(root, resubmission):
    before, failed = everything(root), set()
    for room in count():
        steps = count()

        def fill(name, room=room, steps=steps):
            if next(steps) == room:
                failed.add(name)
                raise disk_full(name)

        with pytest.MonkeyPatch.context() as patch:
            each_step(patch, fill)
            try:
                collect(Course(root), "ten", resubmission)
                break
            except InputError as error:
                assert os.strerror(errno.ENOSPC) in str(error)
        assert everything(root) == before
    assert failed == {"fsync", "rename", "commit"}
    assert files_of(root, "Ada") == {"adding.ipynb": version(root, "Ada_1")}


def test_after_a_kill_at_any_step_the_next_command_takes_it_all_back(root, resubmission, tmp_path):
    before, copies = everything(root), []

    def freeze(name):  # what a kill would leave
        if name != "fsync":
            copies.append(shutil.copytree(root, tmp_path / str(len(copies))))

    with pytest.MonkeyPatch.context() as patch:
        each_step(patch, freeze)
        collect(Course(root), "ten", resubmission)
    assert any(not files_of(copy, "Ada") for copy in copies)
    for copy in copies:
        with Course(copy).lock(), Course(copy).gradebook():
            assert everything(copy) == before


def test_a_download_that_is_damaged_is_not_held_against_a_student(root, resubmission):
    data, before = bytearray(resubmission.read_bytes()), everything(root)
    data[200] ^= 0xFF
    resubmission.write_bytes(data)
    with pytest.raises(InputError, match="download it again"):
        collect(Course(root), "ten", resubmission)
    assert everything(root) == before


@pytest.mark.parametrize("files", [{"a": "", "a/b": ""}, {"x" * 300: ""}, {"timestamp.txt/a": ""}])
def test_files_that_no_disk_could_hold_stop_only_their_student(root, files):
    work = {"adding.ipynb": version(root, 1)}
    done = collected(root, {"ada_1_10_a.zip": zipped(work | files), "bo_2_11_a.zip": zipped(work)})
    assert (done["ada_1"].change, done["bo_2"].change) == ("refused", "new")


def test_collecting_two_assignments_at_once_mixes_nothing(root, tmp_path):
    downloads = {
        name: zip_file(tmp_path / f"{name}.zip", {f"s{n}/x.ipynb": f"{name}{n}" for n in range(9)})
        for name in ("ten", "pair")
    }
    courses = {name: Course(root) for name in downloads}
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: collect(courses[name], name, downloads[name]), downloads))
    for name in downloads:
        for n in range(9):
            assert files_of(root, f"s{n}", name) == {"x.ipynb": f"{name}{n}".encode()}
